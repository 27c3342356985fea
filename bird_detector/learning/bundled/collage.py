"""Flocks and clutter pasted into crops, with their shadows."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..augment import log_uniform, rotation, warp
from ..scenes import UNKNOWN, Scene
from . import drawing

T = TypeVar("T")

_LENGTHS = (48, 28, 16)  #: each sprite is kept at these lengths, so that pasting never shrinks it much
_CAMOUFLAGE = 0.2  #: a bird is lost on ground of which this share has its colour


class Sprite:
    """A cut-out or a drawing. ``rgba`` is black wherever it is transparent."""

    def __init__(self, rgba: NDArray) -> None:
        points = cv2.convexHull(np.argwhere(rgba[..., 3] > 127)[:, ::-1].astype(np.int32))[:, 0] + 0.5
        centre, radius = cv2.minEnclosingCircle(points.astype(np.float32))
        self.outline = (points - centre) / (2 * radius + 1)
        plumage = rgba[rgba[..., 3] > 200][:, :3]
        self.colour, self.pattern = plumage.mean(0), plumage.std(0).mean()
        self.levels = []
        for length in _LENGTHS:
            zoom = length / (2 * radius + 1)
            picture = cv2.resize(rgba, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
            self.levels.append((length, picture, np.array(centre) * zoom))

    def paint(self, layer: NDArray, place: NDArray, linear: NDArray, length: float) -> None:
        """Add it to an RGBA layer. ``linear`` turns and stretches it."""
        own, picture, centre = self.levels[(length < 32) + (length < 18)]
        side = int(length * 1.25) + 3
        left, top = int(place[0] - side / 2), int(place[1] - side / 2)
        linear = linear * (length / own)
        patch = warp(picture, linear, place - (left, top) - linear @ centre, side, cv2.INTER_LINEAR)
        under = layer[max(top, 0) : top + side, max(left, 0) : left + side]
        np.maximum(under, patch[max(-top, 0) :, max(-left, 0) :][: under.shape[0], : under.shape[1]], out=under)


@dataclass(frozen=True)
class Kind:
    """Sprites that occur together."""

    sprites: Sequence[Sprite]
    flying: bool = False


def cut_outs(scene: Scene, most: int, rng: Generator) -> list[Sprite]:
    """Some of a scene's boxed birds, cut from their ground with GrabCut. Those that come out ragged are dropped."""
    sprites: list[Sprite] = []
    for index in rng.permutation(np.flatnonzero(scene.sized))[:most]:
        zoom, side = 44 / scene.sizes[index].max(), 72
        patch = warp(scene.pixels, np.eye(2) * zoom, side / 2 - scene.centres[index] * zoom, side, cv2.INTER_LINEAR)
        width, height = scene.sizes[index] * zoom
        down, across = np.mgrid[:side, :side] + 0.5 - side / 2
        reach = np.hypot(across / width, down / height)
        zones = [reach < 0.1, reach < 0.36, (abs(across) < width / 2 + 2) & (abs(down) < height / 2 + 2)]
        mask = np.select(zones, [cv2.GC_FGD, cv2.GC_PR_FGD, cv2.GC_PR_BGD], cv2.GC_BGD).astype(np.uint8)
        cv2.setRNGSeed(0)
        cv2.grabCut(patch, mask, (0, 0, 0, 0), np.zeros((1, 65)), np.zeros((1, 65)), 2, cv2.GC_INIT_WITH_MASK)
        parts = cv2.connectedComponents(cv2.morphologyEx(mask & 1, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)))[1]
        bird = (parts == parts[side // 2, side // 2]).astype(np.float32)
        if 0.2 < bird.sum() / (width * height) < 0.8 and max(cv2.boundingRect(bird.astype(np.uint8))[2:]) > 30:
            cast = patch[bird > 0].mean(0) + 1  # the site's light, which would look wrong elsewhere
            patch = (patch * (cast.mean() / cast) ** rng.uniform(0.4, 1)).clip(0, 255)
            alpha = cv2.GaussianBlur(bird, (0, 0), 0.8)[..., None]
            sprites.append(Sprite((np.dstack([patch, np.full((side, side), 255)]) * alpha).astype(np.uint8)))
    return sprites


def drawn_birds(count: int, rng: Generator) -> list[Kind]:
    flights = rng.random(count) < 0.15
    return [Kind([Sprite(rgba) for rgba in drawing.species(rng, 4, flying)], flying) for flying in flights]


def drawn_clutter(count: int, rng: Generator) -> list[Kind]:
    return [Kind([Sprite(rgba) for rgba in drawing.clutter(rng, 4)]) for _ in range(count)]


@dataclass(frozen=True)
class Collage:
    """A ``Retouch`` that pastes into a share of the crops."""

    birds: Sequence[Sequence[Kind]]  #: each of these groups is drawn from equally often
    clutter: Sequence[Kind]
    lengths: tuple[float, float]  #: of pasted birds, in pixels
    share: float = 0.5

    def __call__(self, crop: Scene, rng: Generator) -> Scene:
        sun = rotation(rng.uniform(0, 2 * math.pi))[0] * log_uniform(rng, 0.06, 0.6)
        shade = rng.uniform(0.15, 0.85) if rng.random() < 0.7 else 0.0
        if self.clutter and rng.random() < self.share / 2:
            kind = _any(self.clutter, rng)
            crop = _paste(crop, kind, log_uniform(rng, 6, 40), sun, shade, rng, are_birds=False)
        if self.birds and rng.random() < self.share * (0.35 if len(crop.boxes) else 1.3):
            group = _any(self.birds, rng)
            length = math.sqrt(log_uniform(rng, *self.lengths) * log_uniform(rng, *self.lengths))
            kind = _any(group, rng)
            crop = _paste(crop, kind, length * (1.3 if kind.flying else 1), sun, shade, rng, are_birds=True)
        return crop


def _any(items: Sequence[T], rng: Generator) -> T:
    return items[int(rng.integers(len(items)))]


def _places(crop: Scene, length: float, rng: Generator) -> NDArray:
    """Places for a few loners or a tight flock, clear of each other and of the crop's own birds."""
    side = len(crop.pixels)
    if rng.random() < 0.7:
        places = rng.uniform(0, side, (rng.integers(1, 7), 2))
    else:
        count = int(rng.integers(8, 50))
        places = rng.uniform(0.2, 0.8, 2) * side + rng.uniform(-1, 1, (count, 2)) * length * count**0.5 * 0.55
        places = places[((places > 0) & (places < side)).all(1)]
    if crop.complete is not None:  # elsewhere, birds would be all that such ground is ever seen to hold
        places = places[crop.complete[places[:, 1].astype(int), places[:, 0].astype(int)]]
    clear = np.linalg.norm(places[:, None] - crop.centres, axis=2) > (length + crop.sizes.max(1)) / 2
    places = places[clear.all(1)]
    crowded = np.linalg.norm(places[:, None] - places, axis=2) < max(length * rng.uniform(0.55, 1), 9)
    kept: list[int] = []
    for index in range(len(places)):
        if not crowded[index, kept].any():
            kept.append(index)
    return places[kept]


def _hidden(pixels: NDArray, place: NDArray, length: float, colour: NDArray, pattern: float) -> bool:
    """Whether nobody could see a bird there. Taught as a bird, it would make one of every gap in the leaves."""
    left, top = (place - length).astype(int).clip(0)
    right, bottom = (place + length).astype(int)
    around = pixels[top:bottom:3, left:right:3]
    return bool((np.abs(around - colour).max(2) < 42 - pattern / 2).mean() > _CAMOUFLAGE)


def _paste(
    crop: Scene, kind: Kind, length: float, sun: NDArray, shade: float, rng: Generator, *, are_birds: bool
) -> Scene:
    side = len(crop.pixels)
    layer, boxes = np.zeros((side, side, 4), np.uint8), []
    heading, scatter = rng.uniform(0, 2 * math.pi), rng.choice([0.3, 3.0])
    tint = rng.normal(1, 0.04, 3) * log_uniform(rng, 0.7, 1.2)
    for place in _places(crop, length, rng):
        sprite = _any(kind.sprites, rng)
        if are_birds and _hidden(crop.pixels, place, length, sprite.colour * tint, sprite.pattern):
            continue
        linear = rotation(rng.normal(heading, scatter)) * [1, rng.uniform(0.85, 1.15)]
        own = length * (rng.uniform(0.85, 1.15) if are_birds else log_uniform(rng, 0.4, 1.4))
        sprite.paint(layer, place, linear, own)
        outline = sprite.outline @ linear.T * own + place
        boxes.append([*outline.min(0) - 0.5, *outline.max(0) + 0.5])
    if not boxes:
        return crop

    layer = np.asarray(cv2.GaussianBlur(layer, (3, 3), rng.uniform(0.3, 0.8)), np.uint8)
    alpha = cv2.extractChannel(layer, 3)
    cover = alpha
    if shade:
        throws = [rng.uniform(3, 8)] if kind.flying else [0.5, 1.0]
        shadow = np.max([warp(alpha, np.eye(2), sun * length * k, side, cv2.INTER_LINEAR) for k in throws], axis=0)
        shadow = cv2.GaussianBlur(shadow, (5, 5), rng.uniform(0.4, 1.5))
        cover = np.asarray(cv2.addWeighted(cv2.subtract(shadow, alpha), shade, alpha, 1, 0), np.uint8)
    ground = cv2.multiply(crop.pixels, cv2.cvtColor(255 - cover, cv2.COLOR_GRAY2RGB), scale=1 / 255)
    pixels = np.asarray(cv2.add(ground, cv2.transform(layer, np.eye(3, 4) * tint[:, None])), np.uint8)
    crop = replace(crop, pixels=pixels)
    return crop.plus(Scene.of_boxes(pixels, boxes, UNKNOWN)) if are_birds else crop
