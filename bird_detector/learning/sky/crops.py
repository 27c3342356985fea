"""Endless, varied crops of stacks: real patches and drawn scenery, with drawn birds added, through other cameras."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from ..augment import log_uniform, rotation
from ..scenes import Scene, boxes_around
from .fliers import Flier, flight
from .patches import SIDE
from .scenery import TIMES, Planes, heading, scenery

_ON_BIRDS, _ON_BACKGROUND = 0.28, 0.26  #: shares of the crops; the rest are of drawn scenery
_CLUTTERED = 1.3  #: grey levels of fine detail around a bird, at which it is half as plain
_FAINTEST = 4.0  #: grey levels, of a bird that can be seen
_LEAST_BOX = 20  #: around a drawn bird. It teaches no size, as only the labels know how loose a box should be


@dataclass(frozen=True)
class Props:
    """What is drawn once for many crops."""

    scenery: Sequence[Scene]
    fliers: Sequence[Flier]
    noise: Planes

    @classmethod
    def drawn(cls, count: int, backdrops: Sequence[Scene], rng: Generator) -> Props:
        noise = rng.standard_normal((3, 512, 512), np.float32)
        noise[:, 384:] = np.stack([cv2.GaussianBlur(plane, (0, 0), 0.7) * 1.7 for plane in noise[:, 384:]])
        patchy = cv2.resize(rng.lognormal(-0.3, 0.5, (3, 16, 64)).astype(np.float32).reshape(48, 64), (512, 384))
        noise[:, 256:384] *= patchy.reshape(3, 128, 512)  # a codec keeps the noise of some blocks only
        return cls([scenery(backdrops, rng) for _ in range(count)], [Flier.drawn(rng) for _ in range(count)], noise)


class Crop(NamedTuple):
    scene: Scene
    plain: list[float]  #: how plain each of its birds is
    drawn: bool  #: then no bird in it can have been overlooked


class StackCropper:
    def __init__(self, patches: Sequence[Scene], props: Props) -> None:
        self._props = props
        self._pools = [[patch for patch in patches if bool(len(patch.boxes)) == birds] for birds in (True, False)]
        self._scenery_odds = np.cumsum([patch.weight or 1 for patch in props.scenery])

    def draw(self, size: int, still: bool, rng: Generator) -> Crop:
        """A ``still`` crop shows one frame three times."""
        kind = int(np.searchsorted([_ON_BIRDS, _ON_BIRDS + _ON_BACKGROUND], rng.random()))
        if drawn := kind == len(self._pools) or not self._pools[kind]:
            patch = self._props.scenery[np.searchsorted(self._scenery_odds, rng.random() * self._scenery_odds[-1])]
        else:
            patch = self._pools[kind][rng.integers(len(self._pools[kind]))]
        # Alignment is never exact, and sometimes fails.
        slip = log_uniform(rng, 0.1, 1.5 if rng.random() < 0.75 else 12) * (rng.random() < 0.3)
        planes, crop = _cut(patch, size, heading(rng) * slip, still, rng)
        sign = -1 if rng.random() < 0.15 else 1
        calm = drawn and rng.random() < 0.25  # nearly blank, as much of a real sky is
        contrast = log_uniform(rng, 0.01, 0.2) if calm else log_uniform(rng, 0.7, 2)
        level = cv2.mean(planes[1])[0]
        planes = planes * (sign * contrast) + (rng.uniform(90, 170) - sign * contrast * level)
        noise = log_uniform(rng, 0.4, 2.5 if calm else 7) * (rng.random() < (0.8 if drawn else 0.35))
        if len(crop.boxes):
            crop, faintest = _visible(planes[1], crop)
            noise = min(noise, (faintest - _FAINTEST) / 6)

        if not still and slip < 0.4 and kind and rng.random() < 0.3:
            speck = self._flier(rng)
            speck.paste(planes, np.tile(rng.uniform(0, size, 2), (3, 1)), _signed(log_uniform(rng, 8, 120), rng), True)
        if rng.random() < (0.6 if kind else 0.25):
            crop = self._add_birds(planes, crop, noise, still, rng)
        plain = [_plainness(planes[1], box, noise) for box in crop.boxes]
        return Crop(replace(crop, pixels=self._filmed(planes, noise, still, rng)), plain, drawn)

    def _flier(self, rng: Generator) -> Flier:
        return self._props.fliers[int(rng.integers(len(self._props.fliers)))]

    def _add_birds(self, planes: Planes, crop: Scene, noise: float, still: bool, rng: Generator) -> Scene:
        taken, spans = crop.centres.tolist(), []
        flock = heading(rng) * log_uniform(rng, 1, 40) if rng.random() < 0.06 else None
        for _ in range(rng.integers(1, 3) if flock is None else rng.integers(4, 10)):
            flier, place = self._flier(rng), rng.uniform(0, planes.shape[1], 2)
            velocity = heading(rng) * log_uniform(rng, 0.8, 90) if flock is None else flock
            moving = not still and math.hypot(*velocity) > 0.5 * flier.span + 1
            least, clutter = flier.least_contrast(planes, place, noise, moving)
            crowded = any(math.dist(place, other) < 9 + 0.7 * flier.span for other in taken)
            if crowded or least > 110 or (clutter > 4 and rng.random() < 0.5):  # birds are mostly seen against sky
                continue
            contrast = _signed(log_uniform(rng, least, 150), rng)
            behind = planes[1, int(place[1]), int(place[0])]
            if abs(np.clip(behind + contrast, 0, 255) - behind) < least:
                contrast = -contrast
            flier.paste(planes, flight(place, velocity, rng), contrast)
            taken.append(place.tolist())
            spans.append(max(flier.span, _LEAST_BOX))
        if not spans:
            return crop
        boxes = boxes_around(np.array(taken[-len(spans) :]), np.array(spans)[:, None])
        return crop.plus(Scene(crop.pixels, boxes, np.zeros(len(spans), np.int64), np.zeros(len(spans), bool)))

    def _filmed(self, planes: Planes, noise: float, still: bool, rng: Generator) -> Any:
        size = planes.shape[1]
        if noise:
            top, left = rng.integers(self._props.noise.shape[1] - size, size=2)
            planes += self._props.noise[:, top : top + size, left : left + size] * noise
        if rng.random() < 0.3:  # what is left of a change in gain
            planes *= rng.normal(1, 0.012, (3, 1, 1)).astype(np.float32)
        strip: Any = cv2.convertScaleAbs(np.maximum(planes.reshape(-1, size), 0))
        if rng.random() < 0.25:
            encoded = cv2.imencode(".jpg", strip, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 95))])[1]
            strip = cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE)
        # Time runs either way, and at a clip's end one neighbour stands for both.
        order = (1, 1, 1) if still else ((0, 1, 2), (2, 1, 0), (0, 1, 0))[int(rng.random() * 2.12)]
        return cv2.merge([strip[time * size : (time + 1) * size] for time in order])


def _square(pixels: Any, box: Any, reach: int) -> Any:
    x, y = ((box[:2] + box[2:]) / 2).clip(0, len(pixels) - 1).astype(int).tolist()
    return pixels[max(y - reach, 0) : y + reach, max(x - reach, 0) : x + reach]


def _visible(plane: Planes, crop: Scene) -> tuple[Scene, float]:
    """The crop without the birds that cannot be seen, and the contrast of the faintest that is left.

    Labels follow a bird through frames that do not show it, and those would teach the network to imagine birds.
    """
    peaks = np.array([np.abs(near - np.median(near)).max() for near in (_square(plane, box, 12) for box in crop.boxes)])
    seen, complete = peaks >= _FAINTEST, crop.complete
    for box in crop.boxes[~seen]:
        complete = np.ones(plane.shape, bool) if complete is None else complete
        _square(complete, box, 16)[:] = False
    return replace(crop.only(seen), complete=complete), float(peaks[seen].min(initial=255))


def _plainness(plane: Planes, box: Any, noise: float) -> float:
    """From 0, for a bird that is faint or among trees and waves, to 1 for a strong one in open sky."""
    energy = float(np.linalg.norm(_square(plane, box, 6) - np.median(_square(plane, box, 12))))
    detail = np.abs(plane - cv2.blur(plane, (5, 5)))
    _square(detail, box, max(int((box[2:] - box[:2]).max() * 0.6), 12))[:] = 0
    return energy / (energy + 25 + 6 * noise) / (1 + float(_square(detail, box, 32).mean() / _CLUTTERED) ** 2)


def _signed(contrast: float, rng: Generator) -> float:
    return contrast if rng.random() < 0.3 else -contrast


def _cut(patch: Scene, size: int, slip: Any, still: bool, rng: Generator) -> tuple[Planes, Scene]:
    """Planes from the patch, mostly upright, with its marks on them."""
    zoom = log_uniform(rng, max(0.7, size / SIDE), 1.9 if still else 1.45)
    angle = rng.normal(0, 0.08) if rng.random() < 0.8 else rng.uniform(0, 2 * math.pi)
    if rng.random() < 0.3:  # resampling softens a real camera's noise and blocks
        zoom, angle = 1, 0
    linear = rotation(angle) * [zoom * (1 if rng.random() < 0.5 else -1), zoom]
    middle = SIDE / 2 + rng.uniform(-1, 1, 2) * max(SIDE - size / zoom, 0) / 2
    if len(patch.boxes):
        bird = patch.centres[rng.integers(len(patch.boxes))]
        middle = middle.clip(bird - 0.48 * size / zoom, bird + 0.48 * size / zoom)
    shift = (size / 2 - linear @ middle).round()

    def warped(pixels: Any, time: int = 0, flags: int = cv2.INTER_LINEAR) -> Any:
        matrix = np.column_stack([linear, shift + time * slip + linear.sum(1) / 2 - 0.5])
        return cv2.warpAffine(pixels, matrix, (size, size), flags=flags, borderMode=cv2.BORDER_REPLICATE)

    planes = np.array([warped(*pair) for pair in zip(cv2.split(patch.pixels), TIMES, strict=True)], np.float32)
    complete = None if patch.complete is None else warped(patch.complete.view(np.uint8), 0, cv2.INTER_NEAREST) > 0
    boxes = boxes_around(patch.centres @ linear.T + shift, np.sqrt(patch.sizes**2 @ linear.T**2))
    return planes, Scene(patch.pixels, boxes, patch.classes, patch.sized, complete)
