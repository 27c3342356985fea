"""Endless, varied training crops from a few scenes."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .scenes import UNKNOWN, Scene, boxes_around

#: Changes a crop before the camera's effects are added, as by pasting birds into it.
Retouch = Callable[[Scene, Generator], Scene]

_SHORTEST_BIRD = 5.0  #: pixels; a crop is never coarsened so far that its birds are shorter
_LUMA = np.array([0.299, 0.587, 0.114])
_LEVELS = np.linspace(0, 1, 256)


@dataclass(frozen=True)
class Variety:
    """How crops are drawn."""

    size: int = 160  #: a crop's side in pixels, a multiple of 16
    on_birds: float = 0.6  #: the share of crops placed on a bird, not at random
    oversample: float = 0.5  #: 0 draws classes as often as they occur, 1 draws them all equally often
    colour: float = 0.5  #: the strength of changes in light and colour, from 0 to 1
    coarsen: float = 0.1  #: the share of crops that lose resolution, as if taken from higher up
    grey: float = 0.0  #: the share of crops with no colour
    splice: float = 0.0  #: the share of crops with a piece of another in them, so that surroundings tell less
    retouch: Retouch | None = None


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return low * (high / low) ** rng.random()


def rotation(angle: float) -> NDArray[np.float64]:
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


class Cropper:
    """Draws crops, each a small scene of its own."""

    def __init__(self, scenes: Sequence[Scene], variety: Variety) -> None:
        self.scenes, self.variety = scenes, variety
        self._pyramids = [_pyramid(scene) for scene in scenes]
        self._ground = [_complete_ground(scene) for scene in scenes]
        shares = np.array(
            [_megapixels(scene) if scene.weight is None else scene.weight for scene in scenes], np.float64
        )
        self._scene_odds = np.cumsum(shares)

        # A scene's share of the crops on birds is split among its birds; rare classes then get more.
        counts = np.array([len(scene.boxes) for scene in scenes])
        weighted = np.array([scene.weight is not None for scene in scenes])
        odds = np.repeat(np.where(weighted, shares / counts.clip(1), 1.0), counts)
        classes = np.concatenate([scene.classes for scene in scenes]) - UNKNOWN
        if len(odds):
            totals = np.bincount(classes, odds)
            totals[0] = totals.max()  # unnamed birds are not a rare class
            odds /= totals[classes] ** variety.oversample
        self._bird_odds = np.cumsum(odds)
        self._bird_scenes = np.repeat(np.arange(len(scenes)), counts)
        self._bird_centres = np.concatenate([scene.centres for scene in scenes])

    def _plain(self, rng: Generator) -> Scene:
        if len(self._bird_odds) and rng.random() < self.variety.on_birds:
            bird = _pick(self._bird_odds, rng)
            index, place = int(self._bird_scenes[bird]), self._bird_centres[bird]
        else:
            index = _pick(self._scene_odds, rng)
            place = self._ground[index][rng.integers(len(self._ground[index]))]
        return _cut(self.scenes[index], self._pyramids[index], place, self.variety.size, rng)

    def draw(self, rng: Generator) -> Scene:
        crop = self._plain(rng)
        if self.variety.splice and rng.random() < self.variety.splice:
            crop = _splice(crop, self._plain(rng), rng)
        if self.variety.retouch:
            crop = self.variety.retouch(crop, rng)
        pixels = _relight(crop.pixels, self.variety.colour, rng)
        if self.variety.grey and rng.random() < self.variety.grey:
            pixels = cv2.transform(pixels, np.tile(_LUMA, (3, 1)))
        length = float(np.median(crop.sizes.max(1))) if len(crop.boxes) else 20.0
        coarsest = max(length / _SHORTEST_BIRD, 1) if rng.random() < self.variety.coarsen else 1
        return replace(crop, pixels=_rephotograph(pixels, rng.uniform(1, min(coarsest, 5)), rng))


def _pick(cumulative_odds: NDArray[np.float64], rng: Generator) -> int:
    return int(np.searchsorted(cumulative_odds, rng.random() * cumulative_odds[-1]))


def _megapixels(scene: Scene) -> float:
    area = scene.pixels.size / 3 if scene.complete is None else scene.complete.sum()
    return max(float(area), 1.0) / 1e6


def _complete_ground(scene: Scene, step: int = 16) -> NDArray[np.floating]:
    """Places worth a crop: a grid over the completely marked ground or, failing that, the birds."""
    if scene.places is not None:
        return scene.places
    complete = np.broadcast_to(True, scene.pixels.shape[:2]) if scene.complete is None else scene.complete
    places = np.argwhere(complete[::step, ::step])[:, ::-1].astype(np.float32) * step
    return next((found for found in (places, scene.centres) if len(found)), np.zeros((1, 2)))


def _pyramid(scene: Scene) -> list[NDArray]:
    """The pixels halved again and again, so that shrinking averages them as it does in a real run."""
    levels: list[NDArray] = [scene.pixels]
    while scene.zoom[0] * 2 ** (len(levels) - 1) < 0.6 and min(levels[-1].shape[:2]) > 1:
        levels.append(cv2.resize(levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    return levels


def warp(pixels: NDArray, linear: NDArray, shift: NDArray, size: int, flags: int, border: float = 0) -> NDArray:
    """A square picture in which the point xy of ``pixels`` lies at ``linear @ xy + shift``."""
    # OpenCV counts from the middle of the first pixel, and boxes from its corner.
    matrix = np.column_stack([linear, shift + linear.sum(1) / 2 - 0.5])
    return cv2.warpAffine(pixels, matrix, (size, size), flags=flags, borderValue=(border,) * 4)


def _cut(scene: Scene, pyramid: list[NDArray], place: NDArray, size: int, rng: Generator) -> Scene:
    """A crop that holds the place: turned, mirrored, magnified and a little stretched."""
    zoom, stretch = log_uniform(rng, *scene.zoom), log_uniform(rng, 0.88, 1.14)
    angle = rng.uniform(0, 2 * math.pi) if rng.random() < 0.7 else rng.integers(4) * math.pi / 2
    linear = rotation(float(angle)) * [zoom * stretch * (1 if rng.random() < 0.5 else -1), zoom / stretch]
    extent = np.array(scene.pixels.shape[1::-1])
    inset = np.minimum(0.35 * size / zoom, extent / 2)  # so that little of the crop falls off the scene
    middle = (place + rng.uniform(-0.33, 0.33, 2) * size / zoom).clip(inset, extent - inset)
    shift = size / 2 - linear @ middle

    level = min(max(math.ceil(math.log2(0.6 / zoom)), 0), len(pyramid) - 1)
    border = float(rng.choice([0, 128, 255]))
    pixels = warp(pyramid[level], linear * 2**level, shift, size, cv2.INTER_LINEAR, border)
    complete = None
    if scene.complete is not None:
        complete = warp(scene.complete.view(np.uint8), linear, shift, size, cv2.INTER_NEAREST).view(bool)

    centres = scene.centres @ linear.T + shift
    near = np.flatnonzero((np.abs(centres - size / 2) < size / 2 + 16).all(1))
    sizes = np.sqrt(scene.sizes[near] ** 2 @ linear.T**2)  # the box of the ellipse that fills the old box
    return Scene(pixels, boxes_around(centres[near], sizes), scene.classes[near], scene.sized[near], complete)


def _splice(crop: Scene, other: Scene, rng: Generator) -> Scene:
    """The crop with a rectangle of the other in it."""
    size = len(crop.pixels)
    extent = rng.integers(size // 3, size, 2)
    start = rng.integers(0, size - extent + 1)
    piece = np.s_[start[1] : start[1] + extent[1], start[0] : start[0] + extent[0]]
    pixels, complete = crop.pixels.copy(), crop.complete_mask()
    pixels[piece], complete[piece] = other.pixels[piece], other.complete_mask()[piece]
    covered, added = (np.all(np.abs(each.centres - start - extent / 2) < extent / 2, axis=1) for each in (crop, other))
    return replace(crop.only(~covered).plus(other.only(added)), pixels=pixels, complete=complete)


def _relight(pixels: NDArray, strength: float, rng: Generator) -> NDArray:
    """Other light and another camera's colours: saturation, hue, white balance, exposure, contrast and gamma."""
    strength *= min(rng.uniform(0.2, 1.6), 1)
    saturation, exposure, contrast, gamma = np.exp(strength * rng.uniform(-1, 1, 4) * [0.8, 0.45, 0.35, 0.45])
    hue = strength * rng.normal(0, 0.25 if rng.random() < 0.85 else 1.8)
    mix = saturation * np.eye(3) + (1 - saturation) * _LUMA
    mix = cv2.Rodrigues(np.full(3, hue / math.sqrt(3)))[0] @ mix  # about the grey axis
    mix *= np.exp(strength * rng.normal(0, 0.08, (3, 1))) * exposure * contrast
    offset = np.full(3, (1 - contrast) * exposure * pixels[::8, ::8].mean())
    return cv2.LUT(cv2.transform(pixels, np.column_stack([mix, offset])), (_LEVELS**gamma * 255.5).astype(np.uint8))


def _rephotograph(pixels: NDArray, coarseness: float, rng: Generator) -> NDArray:
    """Another lens, sensor and JPEG encoder, with pixels ``coarseness`` times as wide."""
    size = len(pixels)
    if (coarse := round(size / coarseness)) < size:
        pixels = cv2.resize(pixels, (coarse, coarse), interpolation=cv2.INTER_AREA)
    if rng.random() < 0.35:
        sharpness = rng.uniform(-1, 1)  # -1 is the blurred picture itself
        blurred = cv2.GaussianBlur(pixels, (5, 5), rng.uniform(0.6, 1.3))
        pixels = cv2.addWeighted(pixels, 1 + sharpness, blurred, -sharpness, 0)
    if rng.random() < 0.25:
        noise = np.frombuffer(rng.bytes(pixels.size), np.uint8).reshape(pixels.shape)
        amount = rng.uniform(0, 0.08)
        pixels = cv2.addWeighted(pixels, 1, noise, amount, -127.5 * amount)
    if rng.random() < 0.25:
        encoded = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 95))])[1]
        pixels = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))
    return cv2.resize(pixels, (size, size))
