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

PIXELS = 48  #: the side of a scene
Picture = NDArray[Any]  #: colours from 0 to 1

_CANVAS = 64
_LENGTH = 48  #: of a standing bird on its canvas


@dataclass(frozen=True)
class Sprite:
    pixels: Picture  #: RGB multiplied by opacity, then opacity; the head points right
    is_bird: bool


def sketch(dice: Generator, photos: Sequence[NDArray[np.uint8]], others: Sequence[Sprite]) -> NDArray[np.uint8]:
    """A new bird or a false alarm among ``others``: RGB, its mask, and the same mask if it is a bird."""
    own = bird(dice) if dice.random() < 0.84 else _debris(dice)
    length = PIXELS * np.exp(np.clip(dice.normal(-0.58, 0.25), -1.5, 0.1))
    if not own.is_bird:
        length *= dice.uniform(0.25, 1.1)
    heading, middle = dice.uniform(0, 360), PIXELS / 2 + dice.normal(0, 0.06 * length + 0.5, 2)
    placed = []
    for _ in range(dice.integers(1, 7) * (dice.random() < 0.5)):
        bearing, spot = dice.uniform(0, 2 * np.pi), dice.uniform(0.5, 1.1) * max(length, 0.45 * PIXELS)
        sprite = own if dice.random() < 0.4 else others[int(dice.integers(len(others)))]
        centre = middle + spot * np.array([np.cos(bearing), np.sin(bearing)])
        placed.append(_place(sprite, centre, length * dice.uniform(0.75, 1.25), heading + dice.normal(0, 60)))
    placed.append(_place(own, middle, length, heading))
    scene = _photograph(dice, _light(dice, _ground(dice, photos), placed))

    mask = 255 * placed[-1][..., 3]
    return np.dstack([scene, mask, mask * own.is_bird]).astype(np.uint8)


def bird(dice: Generator) -> Sprite:
    back = _plumage(dice)
    wings = back if dice.random() < 0.75 else _plumage(dice)
    neck = dice.choice([back, back + (1 - back) * dice.uniform(0.2, 0.9), _plumage(dice)], p=[0.35, 0.45, 0.2])
    crown = dice.choice([neck, _dark(dice), _plumage(dice)], p=[0.45, 0.38, 0.17])
    tips = dice.choice([back, _dark(dice), _plumage(dice)], p=[0.3, 0.55, 0.15])
    bill = dice.choice([_dark(dice), np.array([0.85, dice.uniform(0.15, 0.7), 0.15])])
    breadth, tail, bill_length = dice.uniform(0.11, 0.24), dice.uniform(0.05, 0.32), dice.uniform(0.03, 0.16)
    reach = dice.uniform(0.1, 0.25) if dice.random() < 0.2 else dice.uniform(-0.08, 0.06)  # of the neck
    cap, fork = dice.uniform(0.6, 1.25), dice.uniform(0, 0.09) * (dice.random() < 0.6)
    flying, mottled = dice.random() < 0.07, dice.uniform(0, 0.2) * (dice.random() < 0.25)

    canvas = np.zeros((_CANVAS, _CANVAS, 4), np.uint8)
    scale = _LENGTH * (0.6 if flying else 1)

    def shape(points: object, colour: NDArray[np.float64]) -> None:
        corners = ((np.array(points) * scale + _CANVAS / 2) * 16).astype(np.int32)
        cv2.fillPoly(canvas, [corners], [*(255 * colour.clip(0, 1)).tolist(), 255], cv2.LINE_AA, 4)

    def oval(x: float, y: float, along: float, across: float, colour: NDArray[np.float64]) -> None:
        turn = np.linspace(0, 2 * np.pi, 16, endpoint=False)
        shape(np.column_stack([x + along * np.cos(turn), y + across * np.sin(turn)]), colour)

    head, aside = 0.42 - bill_length, dice.normal(0, 0.025)
    chest, rump = min(head - reach, head + 0.08), tail - 0.5
    for side in (-1, 1):
        shape([(rump + 0.15, side * breadth * 0.6), (-0.55, side * fork + aside), (rump + 0.1, -side * 0.01)], tips)
        if flying:
            sweep, span = dice.normal(-0.15, 0.1), side * dice.uniform(0.8, 1.05)
            shape([(chest - 0.05, 0), (chest, span / 2), (sweep, span), (-0.03, span / 2), (-0.1, 0)], wings)
    along, taper = np.linspace(0, 1, 12), dice.uniform(1, 1.9)
    outline = np.column_stack([rump - 0.05 + (chest - rump + 0.05) * along, np.sin(np.pi * along**taper) ** 0.65])
    for width, colour in ((breadth, wings), (0.5 * breadth, back)):
        shape(np.concatenate([outline * [1, width], outline[::-1] * [1, -width]]), colour)
    oval(chest - 0.11, 0, 0.12, breadth * dice.uniform(0.5, 0.85), neck)
    shape([(chest - 0.1, 0.05), (head, aside + 0.035), (head, aside - 0.035), (chest - 0.1, -0.05)], neck)
    shape([(head, aside + 0.03), (head + 0.08 + bill_length, 3 * aside), (head, aside - 0.03)], bill)
    oval(head, aside, 0.09, 0.07, neck)
    oval(head - dice.uniform(0, 0.04), aside, 0.095 * cap, 0.06 * cap, crown)

    pixels = canvas.astype(np.float32) / 255
    grain = 0.06 * _noise(dice, _CANVAS, 10) + mottled * _noise(dice, _CANVAS, 3)
    pixels[..., :3] *= 1 + grain[..., None]
    return Sprite(pixels, True)


def _debris(dice: Generator) -> Sprite:
    """A rock, a stick, a patch of glare, or nothing at all."""
    canvas = np.zeros((_CANVAS, _CANVAS, 4), np.uint8)
    colour, pieces = _plumage(dice) if dice.random() < 0.5 else _earth(dice), dice.choice([0, 1, 1, 1, 3, 12])
    for _ in range(pieces):
        turn = np.sort(dice.uniform(0, 2 * np.pi, dice.integers(5, 12)))
        radii = dice.uniform(0.6, 1, (len(turn), 1)) * [1, dice.uniform(0.15, 1)] * _LENGTH / 2 / pieces**0.6
        corners = np.column_stack([np.cos(turn), np.sin(turn)]) * radii + dice.normal(_CANVAS / 2, 2 * pieces, 2)
        cv2.fillPoly(canvas, [corners.astype(np.int32)], [*(255 * colour).tolist(), 255], cv2.LINE_AA)
    pixels = canvas.astype(np.float32) / 255
    pixels[..., :3] *= 1 + dice.uniform(0, 0.2) * _noise(dice, _CANVAS, int(dice.integers(4, 20)))[..., None]
    return Sprite(pixels, False)


def _plumage(dice: Generator) -> NDArray[np.float64]:
    kind = dice.random()
    if kind < 0.72:  # white, grey or black
        return (dice.uniform(0.1, 0.97) ** 0.7 + dice.normal(0, 0.015, 3)).clip(0, 1)
    return _earth(dice) if kind < 0.9 else dice.uniform(0.15, 0.95, 3)


def _dark(dice: Generator) -> NDArray[np.float64]:
    return dice.uniform(0.04, 0.28) * np.array([1.15, 1, 0.9])


def _earth(dice: Generator) -> NDArray[np.float64]:
    tint = dice.uniform(0, 1) * np.array([0.3, dice.normal(0, 0.12), -0.6]) + dice.normal(0, 0.07, 3)
    return (dice.uniform(0.12, 0.8) * (1 + tint)).clip(0, 1)


def _noise(dice: Generator, side: int, grain: float) -> Picture:
    cells = int(side / grain) + 2
    return cv2.resize(dice.standard_normal((cells, cells), np.float32), (side, side), interpolation=cv2.INTER_CUBIC)


def _ground(dice: Generator, photos: Sequence[NDArray[np.uint8]]) -> Picture:
    colour = (_earth(dice) if dice.random() < 0.85 else _plumage(dice)).astype(np.float32)
    if dice.random() < 0.35:
        photo, side = photos[int(dice.integers(len(photos)))], dice.integers(40, 200)
        top, left = dice.integers(np.array(photo.shape[:2]) - side)
        piece = cv2.resize(photo[top : top + side, left : left + side], (PIXELS, PIXELS), interpolation=cv2.INTER_AREA)
        return (piece / (piece.mean(axis=(0, 1), dtype=np.float32) + 8)) ** dice.uniform(0.7, 2) * colour
    ground = np.broadcast_to(colour, (PIXELS, PIXELS, 3))
    for _ in range(dice.integers(4)):  # plants, pebbles, guano
        cover = _noise(dice, PIXELS, 2 ** dice.uniform(1.2, 5)) * dice.uniform(0.3, 2) - dice.uniform(0, 2.5)
        other = _earth(dice) if dice.random() < 0.7 else _plumage(dice)
        ground = ground + cover.clip(0, dice.uniform(0.3, 1))[..., None] * (other.astype(np.float32) - ground)
    grain = sum(dice.uniform(0, 0.5) ** 2 * _noise(dice, PIXELS, size) for size in (dice.uniform(1.5, 3), 6))
    return ground * (1 + np.asarray(grain)[..., None])


def _place(sprite: Sprite, centre: NDArray[np.float64], length: float, heading: float) -> Picture:
    move: Picture = cv2.getRotationMatrix2D((_CANVAS / 2, _CANVAS / 2), heading, length / _LENGTH)
    move[:, 2] += centre - _CANVAS / 2
    return cv2.warpAffine(sprite.pixels, move, (PIXELS, PIXELS))


def _light(dice: Generator, ground: Picture, placed: Sequence[Picture]) -> Picture:
    """The ground with things on it, which cast shadows and are brighter on the side of the sun."""
    sun = dice.uniform(0, 1) ** 0.7
    dx, dy = dice.normal(0, 3, 2)
    opacity = np.maximum.reduce([thing[..., 3] for thing in placed])
    shifted = [cv2.warpAffine(opacity, np.array([[1, 0, k * dx], [0, 1, k * dy]]), opacity.shape) for k in (0.5, 1)]
    scene = ground * (1 - 0.8 * sun * cv2.GaussianBlur(np.maximum(*shifted), (0, 0), 2.2 - 1.6 * sun))[..., None]
    height = cv2.GaussianBlur(opacity, (0, 0), 2)
    slope = np.gradient(height)
    shading = 1 + 1.6 * sun * (slope[1] * dx + slope[0] * dy) / np.hypot(dx, dy) - dice.uniform(0, 0.5) * (0.8 - height)
    for thing in placed:
        scene = scene * (1 - thing[..., 3:]) + thing[..., :3] * shading[..., None]
    warmth = dice.normal(0.08, 0.08)
    return (scene * np.exp(dice.normal(0, 0.17) + warmth * np.array([1, 0, -1.3]))).astype(np.float32)


def _photograph(dice: Generator, scene: Picture) -> Picture:
    """As a camera and a mosaic leave it: coarser, blurred or sharpened, and compressed."""
    side = int(PIXELS * dice.uniform(0.35, 1) ** 0.6)
    small = cv2.resize(scene, (side, side), interpolation=cv2.INTER_AREA)
    small = small + dice.uniform(-1, 0.8) * (small - cv2.GaussianBlur(small, (0, 0), dice.uniform(0.6, 1.3)))
    pixels = (255 * small + dice.normal(0, dice.uniform(0, 4), (side, side, 1))).clip(0, 255).astype(np.uint8)
    jpeg = cv2.imencode(".jpg", pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, int(dice.integers(55, 100))])[1]
    return cv2.resize(np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)), (PIXELS, PIXELS))[..., ::-1]
