"""Drawn birds of made-up species on random ground, each with its outline.

In a real colony each species keeps to its own ground, so a network that sees the ground learns that. Here the ground,
the neighbours, the heading and the light say nothing about the bird.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..bundled import drawing

PIXELS = 48  #: the side of a scene
Picture = NDArray[Any]  #: colours from 0 to 1

_LENGTH = 0.66 * drawing.SIDE  #: of a standing bird on its canvas


@dataclass(frozen=True)
class Sprite:
    pixels: Picture  #: RGB multiplied by opacity, then opacity; the head points right
    is_bird: bool

    @classmethod
    def of(cls, rgba: NDArray[np.uint8], is_bird: bool) -> Sprite:
        pixels = rgba.astype(np.float32) / 255
        pixels[..., :3] *= pixels[..., 3:]
        return cls(pixels, is_bird)


def sketch(rng: Generator, photos: Sequence[NDArray[np.uint8]], others: Sequence[Sprite]) -> NDArray[np.uint8]:
    """A new bird or a false alarm among ``others``: RGB, its mask, and the same mask if it is a bird."""
    own = bird(rng) if rng.random() < 0.84 else Sprite.of(drawing.clutter(rng, 1)[0], is_bird=False)
    length = PIXELS * np.exp(np.clip(rng.normal(-0.58, 0.25), -1.5, 0.1))
    if not own.is_bird:
        length *= rng.uniform(0.25, 1.1)
    heading, middle = rng.uniform(0, 360), PIXELS / 2 + rng.normal(0, 0.06 * length + 0.5, 2)
    placed = []
    for _ in range(rng.integers(1, 7) * (rng.random() < 0.5)):
        bearing, spot = rng.uniform(0, 2 * np.pi), rng.uniform(0.5, 1.1) * max(length, 0.45 * PIXELS)
        sprite = own if rng.random() < 0.4 else others[int(rng.integers(len(others)))]
        centre = middle + spot * np.array([np.cos(bearing), np.sin(bearing)])
        placed.append(_place(sprite, centre, length * rng.uniform(0.75, 1.25), heading + rng.normal(0, 60)))
    placed.append(_place(own, middle, length, heading))
    scene = _photograph(rng, _light(rng, _ground(rng, photos), placed))

    mask = 255 * placed[-1][..., 3]
    return np.dstack([scene, mask, mask * own.is_bird]).astype(np.uint8)


def bird(rng: Generator) -> Sprite:
    return Sprite.of(drawing.species(rng, 1, flying=rng.random() < 0.07)[0], is_bird=True)


def _any_colour(rng: Generator) -> NDArray[np.float64]:
    kind = rng.random()
    if kind < 0.72:  # white, grey or black
        return (rng.uniform(0.1, 0.97) ** 0.7 + rng.normal(0, 0.015, 3)).clip(0, 1)
    return _earth(rng) if kind < 0.9 else rng.uniform(0.15, 0.95, 3)


def _earth(rng: Generator) -> NDArray[np.float64]:
    tint = rng.uniform(0, 1) * np.array([0.3, rng.normal(0, 0.12), -0.6]) + rng.normal(0, 0.07, 3)
    return (rng.uniform(0.12, 0.8) * (1 + tint)).clip(0, 1)


def _ground(rng: Generator, photos: Sequence[NDArray[np.uint8]]) -> Picture:
    colour = (_earth(rng) if rng.random() < 0.85 else _any_colour(rng)).astype(np.float32)
    if rng.random() < 0.35:
        photo, side = photos[int(rng.integers(len(photos)))], rng.integers(40, 200)
        top, left = rng.integers(np.array(photo.shape[:2]) - side)
        piece = cv2.resize(photo[top : top + side, left : left + side], (PIXELS, PIXELS), interpolation=cv2.INTER_AREA)
        return (piece / (piece.mean(axis=(0, 1), dtype=np.float32) + 8)) ** rng.uniform(0.7, 2) * colour
    ground = np.broadcast_to(colour, (PIXELS, PIXELS, 3))
    for _ in range(rng.integers(4)):  # plants, pebbles, guano
        cover = drawing.noise(rng, PIXELS, 2 + 2 ** rng.uniform(0.6, 4.4)) * rng.uniform(0.3, 2) - rng.uniform(0, 2.5)
        other = _earth(rng) if rng.random() < 0.7 else _any_colour(rng)
        ground = ground + cover.clip(0, rng.uniform(0.3, 1))[..., None] * (other.astype(np.float32) - ground)
    grain = sum(rng.uniform(0, 0.5) ** 2 * drawing.noise(rng, PIXELS, cells) for cells in (rng.uniform(18, 34), 10))
    return ground * (1 + np.asarray(grain)[..., None])


def _place(sprite: Sprite, centre: NDArray[np.float64], length: float, heading: float) -> Picture:
    move: Picture = cv2.getRotationMatrix2D((drawing.SIDE / 2, drawing.SIDE / 2), heading, length / _LENGTH)
    move[:, 2] += centre - drawing.SIDE / 2
    return cv2.warpAffine(sprite.pixels, move, (PIXELS, PIXELS))


def _light(rng: Generator, ground: Picture, placed: Sequence[Picture]) -> Picture:
    """The ground with things on it, which cast shadows and are brighter on the side of the sun."""
    sun = rng.uniform(0, 1) ** 0.7
    dx, dy = rng.normal(0, 3, 2)
    opacity = np.maximum.reduce([thing[..., 3] for thing in placed])
    shifted = [cv2.warpAffine(opacity, np.array([[1, 0, k * dx], [0, 1, k * dy]]), opacity.shape) for k in (0.5, 1)]
    scene = ground * (1 - 0.8 * sun * cv2.GaussianBlur(np.maximum(*shifted), (0, 0), 2.2 - 1.6 * sun))[..., None]
    height = cv2.GaussianBlur(opacity, (0, 0), 2)
    slope = np.gradient(height)
    shading = 1 + 1.6 * sun * (slope[1] * dx + slope[0] * dy) / np.hypot(dx, dy) - rng.uniform(0, 0.5) * (0.8 - height)
    for thing in placed:
        scene = scene * (1 - thing[..., 3:]) + thing[..., :3] * shading[..., None]
    warmth = rng.normal(0.08, 0.08)
    return (scene * np.exp(rng.normal(0, 0.17) + warmth * np.array([1, 0, -1.3]))).astype(np.float32)


def _photograph(rng: Generator, scene: Picture) -> Picture:
    """As a camera and a mosaic leave it: coarser, blurred or sharpened, and compressed."""
    side = int(PIXELS * rng.uniform(0.35, 1) ** 0.6)
    small = cv2.resize(scene, (side, side), interpolation=cv2.INTER_AREA)
    small = small + rng.uniform(-1, 0.8) * (small - cv2.GaussianBlur(small, (0, 0), rng.uniform(0.6, 1.3)))
    pixels = (255 * small + rng.normal(0, rng.uniform(0, 4), (side, side, 1))).clip(0, 255).astype(np.uint8)
    jpeg = cv2.imencode(".jpg", pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 100))])[1]
    return cv2.resize(np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)), (PIXELS, PIXELS))[..., ::-1]
