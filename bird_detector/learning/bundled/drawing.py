"""Drawn birds, and drawn things that are not birds, as RGBA pictures.

The survey data shows a dozen species. These supply the other shapes and plumages, and the stones, foam and glare that
are mistaken for them.
"""

from __future__ import annotations

import math

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..augment import log_uniform, rotation

SIDE = 64
_Y, _X = np.mgrid[-0.7 : 0.7 : SIDE * 1j, -0.7 : 0.7 : SIDE * 1j].astype(np.float32)  # a bird is about 1 long

_WHITE, _PALE, _GREY, _SLATE, _BLACK = (245, 245, 243), (195, 198, 204), (135, 138, 145), (72, 76, 88), (24, 23, 27)
_BROWN, _BUFF, _CHESTNUT, _GREEN, _PINK = (88, 68, 54), (165, 142, 115), (120, 62, 40), (25, 62, 50), (238, 175, 180)
#: Each part's usual colours, repeated as they are common.
_BACKS = (*[_WHITE] * 4, *[_PALE, _GREY, _SLATE, _BROWN] * 2, *[_BLACK] * 4, _BUFF, _BUFF, _PINK)
_HEADS = (*[_WHITE, _BLACK] * 4, _BROWN, _CHESTNUT, _GREEN, _GREY)
_TRIMS = (*[_WHITE, _BLACK] * 3, _BROWN, _GREY)
_BILLS = ((230, 170, 50), (215, 90, 45), _BLACK, _BLACK, _GREY)


def noise(rng: Generator, side: int, across: float, down: float | None = None) -> NDArray[np.float32]:
    """Smooth noise of about unit spread, with this many features across and down."""
    grid = rng.standard_normal((max(round(down or across), 2), max(round(across), 2)), np.float32)
    return np.asarray(cv2.resize(grid, (side, side), interpolation=cv2.INTER_CUBIC), np.float32)


def _colour(rng: Generator, palette: tuple[tuple[int, int, int], ...]) -> NDArray:
    return np.array(palette[rng.integers(len(palette))]) * rng.uniform(0.8, 1.12) * rng.normal(1, 0.025, 3)


def _lit(height: NDArray, colours: NDArray, sun: NDArray) -> NDArray:
    """A relief's colours in sunlight, which comes from the direction ``sun`` and is as harsh as that is long."""
    down, across = np.gradient(cv2.GaussianBlur(height, (0, 0), 0.8))
    return colours * (1 + np.tanh(across * sun[0] + down * sun[1]) * 0.6).clip(0.35, 1.25)[..., None]


class _Relief:
    """A shape seen from above, built of rounded parts."""

    def __init__(self) -> None:
        self.height = np.zeros((SIDE, SIDE), np.float32)
        self.colours = np.zeros((SIDE, SIDE, 3), np.float32)

    def add(
        self, start: NDArray, end: NDArray, width: float, colour: NDArray, lift: float = 0.0, taper: float = 0.0
    ) -> None:
        """A spindle, which ``taper`` narrows towards its end."""
        middle, half = (start + end) / 2, (end - start) / 2
        dx, dy, reach = _X - middle[0], _Y - middle[1], max(math.hypot(*half), 1e-3)
        along, across = (dx * half[0] + dy * half[1]) / reach**2, (dy * half[0] - dx * half[1]) / reach
        inside = 1 - along**2 - (across / (width / 2 * (1 - taper * along).clip(0.05))) ** 2
        height = np.sqrt(inside.clip(0)) * width / 2 + lift + 1e-3
        above = (inside > 0) & (height > self.height)
        self.height[above], self.colours[above] = height[above], colour

    def picture(self, rng: Generator, grain: NDArray) -> NDArray[np.uint8]:
        sun = rotation(rng.uniform(0, 2 * math.pi))[0] * rng.uniform(5, 55)
        colours = _lit(self.height, self.colours * (1 + grain[..., None]), sun)
        return np.dstack([colours, (self.height > 0) * 255]).clip(0, 255).astype(np.uint8)


def species(rng: Generator, poses: int, flying: bool) -> list[NDArray[np.uint8]]:
    """Several birds of one made-up species."""
    back = _colour(rng, _BACKS)
    plain = 0.75 if rng.random() < 0.35 else 0.3
    head, breast, tail, flank, tips, cap = (
        back if rng.random() < plain else _colour(rng, palette) for palette in (_HEADS, *[_TRIMS] * 5)
    )
    bill, girth = _colour(rng, _BILLS), rng.uniform(0.26, 0.44)
    neck, beak = log_uniform(rng, 0.09, 0.32), log_uniform(rng, 0.05, 0.16)
    mottle = log_uniform(rng, 0.02, 0.25) * (0.3 if back.mean() > 190 else 1)
    upright = 0.7 if rng.random() < 0.25 else 0.05
    chord, folded = rng.uniform(0.1, 0.2), rng.uniform(0.5, 0.7)

    def draw() -> NDArray[np.uint8]:
        bird, size = _Relief(), rng.uniform(0.45, 0.6) if flying else 1.0
        wide = girth * size * (0.65 if flying else rng.uniform(0.9, 1.15))
        chest, rump = np.array([0.27, 0.0]) * size, np.array([-rng.uniform(0.28, 0.42), 0.0]) * size
        bird.add(chest, rump, wide, flank, taper=0.2)
        bird.add(chest * 1.08, chest * 0.0, wide * 0.8, breast, lift=0.02)
        bird.add(rump * 0.5, rump * rng.uniform(1.1, 1.35), wide * rng.uniform(0.3, 0.6), tail, taper=0.3)
        sweep, span = rng.uniform(-0.22, 0.03), rng.uniform(0.35, 0.58)
        for side in (-1, 1):
            if flying:
                wrist = np.array([rng.uniform(0.04, 0.12), side * span * 0.55])
                tip = np.array([sweep, side * span * rng.uniform(0.85, 1.05)])
                shade = rng.uniform(0.7, 1.1)
                bird.add(wrist * [0.3, -0.3], wrist * 1.25, chord, back * shade)
                bird.add(wrist * 0.7, tip, chord * 0.8, back * shade, taper=0.4)
                bird.add((wrist + tip) / 2, tip, chord * 0.5, tips, lift=0.03, taper=0.3)
            else:
                shoulder = np.array([0.17, side * wide * 0.17])
                bird.add(shoulder, rump * 1.05, wide * folded, back, lift=wide * 0.26, taper=0.3)
                bird.add(rump * 0.6 + [0, side * 0.05], rump * 1.25, 0.07, tips, lift=wide * 0.36, taper=0.4)
        turn = rng.normal(0, 0.1 if flying else 0.55) if flying or rng.random() < 0.85 else rng.normal(3, 0.4)
        facing = rotation(turn)[0] * size
        crown = chest * 0.7 + facing * neck * rng.uniform(0.4, 1.1)
        bird.add(chest * 0.45, crown + facing * 0.04, 0.11 * size, head, lift=wide * 0.55)
        bird.add(crown, crown + facing * (0.07 + beak), 0.045 * size, bill, lift=wide * 0.6, taper=0.4)
        bird.add(crown - facing * 0.09, crown + facing * 0.09, 0.14 * size, head, lift=wide * 0.6)
        bird.add(crown - facing * 0.08, crown + facing * 0.06, 0.1 * size, cap, lift=wide * 0.6 + 0.03)
        picture = bird.picture(rng, mottle * noise(rng, SIDE, 12, 26) + 0.05 * noise(rng, SIDE, 6))
        if not flying and rng.random() < upright:  # it looks short from above
            picture = np.asarray(cv2.resize(picture, None, fx=rng.uniform(0.5, 0.75), fy=1), np.uint8)
        return picture

    return [draw() for _ in range(poses)]


def _outline(rng: Generator, corners: int, roughness: float) -> NDArray:
    angles = (np.arange(corners) + rng.uniform(-0.4, 0.4, corners)) * 2 * math.pi / corners
    radii = rng.uniform(1 - roughness, 1, (corners, 1))
    return np.column_stack([np.cos(angles), np.sin(angles)]) * radii * [1, rng.uniform(0.5, 1)]


def clutter(rng: Generator, pieces: int) -> list[NDArray[np.uint8]]:
    """Several of one kind of thing that is no bird: stones, sticks, foam, flowers or litter."""
    kind = rng.choice(["stone", "stick", "fleck", "litter"], p=[0.5, 0.15, 0.25, 0.1])
    colour = _colour(rng, (_WHITE, _PALE, _PALE, _GREY, _GREY, _SLATE, _BROWN, _BUFF, _BUFF))
    if kind == "litter" or rng.random() < 0.1:
        colour = rng.uniform(20, 255, 3) if rng.random() < 0.6 else colour

    def draw() -> NDArray[np.uint8]:
        thing, mask = _Relief(), np.zeros((SIDE, SIDE), np.uint8)
        if kind == "stone":
            cv2.fillPoly(mask, [(_outline(rng, int(rng.integers(4, 10)), 0.35) * 28 + 32).astype(np.int32)], 1)
        elif kind == "litter":
            half = int(rng.integers(6, 22))
            mask[32 - half : 32 + half, 10:54] = 1
        elif kind == "stick":
            for _ in range(rng.integers(1, 4)):
                path = (_outline(rng, 3, 0.8) * 29 + 32).astype(np.int32)
                cv2.polylines(mask, [path], False, 1, int(rng.integers(2, 7)))
        else:
            mask[noise(rng, SIDE, rng.uniform(8, 20)) + 1.1 > (_X**2 + 2 * _Y**2) * 11] = 1
            mask[30:34, 30:34] = 1
        depth = cv2.distanceTransform(mask, cv2.DIST_L2, 3).clip(0, rng.uniform(2, 12)) / 60
        facets = np.abs(noise(rng, SIDE, 5)) * (0.05 if kind == "stone" else 0.0)
        thing.height, thing.colours = (depth + facets) * mask, (colour * mask[..., None]).astype(np.float32)
        return thing.picture(rng, rng.uniform(0.02, 0.14) * (noise(rng, SIDE, 24) + noise(rng, SIDE, 7)))

    return [draw() for _ in range(pieces)]


def ground(rng: Generator, side: int = 384) -> NDArray[np.uint8]:
    """Bird-free RGB ground: a field of stones, or water with waves and glare."""
    pixels = _stones(rng, side) if rng.random() < 0.5 else _water(rng, side)
    return pixels.clip(0, 255).astype(np.uint8)


def _stones(rng: Generator, side: int) -> NDArray:
    base = _colour(rng, (_PALE, _PALE, _GREY, _GREY, _BUFF, _BROWN, _SLATE, _WHITE))
    soil = base * rng.uniform(0.45, 1) * rng.normal(1, 0.06, 3)
    pixels = np.full((side, side, 3), soil, np.float32)
    sun, dark = rotation(rng.uniform(0, 2 * math.pi))[0], rng.uniform(0.1, 0.8)
    throw, largest, variety = rng.uniform(0.1, 0.7), rng.uniform(8, 26), rng.uniform(0.05, 0.3)
    for _ in range(int(log_uniform(rng, 150, 2500))):
        radius = 2 + largest * rng.random() ** 3
        centre = rng.uniform(0, side, 2)
        outline = _outline(rng, int(rng.integers(4, 9)), 0.4) @ rotation(rng.uniform(0, 3.2)) * radius + centre
        colour = base * rng.normal(1, variety)
        ridge = centre + rng.normal(0, radius / 4, 2)
        faces = [(outline + sun * radius * throw, soil * dark), (outline, colour)]
        faces += [(np.vstack([outline[k : k + 3], ridge]), colour * rng.uniform(0.6, 1.25)) for k in (0, 2)]
        for corners, shade in faces:
            cv2.fillPoly(pixels, [corners.round().astype(np.int32)], shade.tolist())
    grain = sum(noise(rng, side, side / scale) for scale in (1.5, 5, 20)) * rng.uniform(0.03, 0.09)
    return cv2.GaussianBlur(pixels * (1 + np.atleast_3d(grain)), (0, 0), 0.7)


def _water(rng: Generator, side: int) -> NDArray:
    base = _colour(rng, ((18, 32, 48), (50, 80, 105), (70, 90, 70), (105, 95, 72), (115, 135, 150), (70, 140, 135)))
    length, stretch = log_uniform(rng, 5, 40), rng.uniform(1, 4)
    waves = sum(noise(rng, side, side / length / stretch * k, side / length * k) / k**0.6 for k in (0.3, 1, 2.3, 5))
    waves = np.atleast_3d(waves / np.std(waves))
    pixels = base * (1 + 0.12 * noise(rng, side, 4)[..., None]) + waves * log_uniform(rng, 2, 22)
    if rng.random() < 0.65:  # glints, or the foam of breaking crests
        sparkle = waves + noise(rng, side, side / rng.uniform(1.5, 4))[..., None] * rng.uniform(0.5, 1)
        pixels += (sparkle - rng.uniform(2, 3.8)).clip(0) * rng.uniform(120, 500)
    return pixels
