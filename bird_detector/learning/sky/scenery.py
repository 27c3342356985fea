"""Drawn things that move and are not birds: cloud, water, rotors, masts and flags.

All work on three float planes, [3, side, side]: before, now and after.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..augment import log_uniform, rotation
from ..scenes import Scene
from .patches import SIDE

Planes = NDArray[np.float32]
TIMES = (-1, 0, 1)
_MARGIN = 16  #: the furthest that a texture drifts


def scenery(backdrops: Sequence[Scene], rng: Generator) -> Scene:
    """A patch without birds: a drawn sky or one of the backdrops, with things in front."""
    if backdrops and rng.random() < 0.2:
        planes = backdrops[int(rng.integers(len(backdrops)))].pixels.transpose(2, 0, 1).astype(np.float32, order="C")
    else:
        planes = _cloud(rng)
    for draw, share in ((_water, 0.22), (_structures, 0.35), (_rotor, 0.33)):
        if rng.random() < share:
            draw(planes, rng)
    return Scene.of_boxes(planes.transpose(1, 2, 0).round().clip(0, 255).astype(np.uint8, order="C"))


def _texture(rng: Generator, finest: float, roughness: float, stretch: float = 1) -> Any:
    """Noise at all scales from the finest up, with a spread of about 1."""
    side = SIDE + 2 * _MARGIN
    total, scales = np.zeros((side, side), np.float32), finest * 2.0 ** np.arange(max(math.log2(128 / finest), 1))
    weights = scales**roughness
    for scale, weight in zip(scales, weights / np.linalg.norm(weights), strict=True):
        coarse = rng.standard_normal((int(side / scale) + 2, int(side / scale / stretch) + 2), np.float32)
        total += float(weight) * cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC)
    return total


def _drifting(texture: Any, velocity: NDArray[Any]) -> Planes:
    middle = np.full(2, len(texture) / 2)
    return np.stack([cv2.getRectSubPix(texture, (SIDE, SIDE), (middle + time * velocity).tolist()) for time in TIMES])


def heading(rng: Generator) -> NDArray[np.float64]:
    return rotation(rng.uniform(0, 2 * math.pi))[:, 0]


def _cloud(rng: Generator) -> Planes:
    planes = np.full((3, SIDE, SIDE), rng.uniform(60, 210), np.float32)
    for _ in range(rng.integers(1, 3)):
        texture = _texture(rng, log_uniform(rng, 2.5, 16), rng.uniform(0.4, 1.2), log_uniform(rng, 1, 2.5))
        if rng.random() < 0.6:  # with edges
            texture = np.tanh((texture - rng.uniform(-1.8, 1.8)) * log_uniform(rng, 1, 4))
        texture *= log_uniform(rng, 4, 45)
        for _ in range(rng.integers(1, 8) * (rng.random() < 0.4)):  # wisps, which are softer than any bird as faint
            spread = log_uniform(rng, 2.3, 9)
            x, y = (np.arange(len(texture)) - rng.uniform(0, len(texture), (2, 1))) / rng.uniform(1, 1.6, (2, 1))
            wisp = np.outer(np.exp(-((y / spread) ** 2) / 2), np.exp(-((x / spread) ** 2) / 2))
            texture += wisp * rng.uniform(-7, 7) * spread
        planes += _drifting(texture, heading(rng) * log_uniform(rng, 0.4, _MARGIN - 1))
    return planes


def _water(planes: Planes, rng: Generator) -> None:
    grain = log_uniform(rng, 1.3, 5), rng.uniform(-0.8, 0.2), log_uniform(rng, 1.5, 6)
    waves = _drifting(_texture(rng, *grain), heading(rng) * [3, 0.7] * rng.random())
    change = rng.uniform(0.2, 1)
    waves = waves * math.sqrt(1 - change**2) + change * np.stack([_texture(rng, *grain)[:SIDE, :SIDE] for _ in TIMES])
    glints = (waves - rng.uniform(1.2, 2.4)).clip(0) * rng.choice([0, 1, 1, -1]) * log_uniform(rng, 10, 120)
    water = planes.mean() * rng.uniform(0.5, 1.05) + waves * log_uniform(rng, 2, 16) + glints
    horizon = max(int(rng.integers(-SIDE // 2, SIDE * 3 // 4)), 0)
    planes[:, horizon:] = water[:, horizon:]


def _fill(plane: Planes, corners: NDArray[Any], grey: float, smooth: bool = True) -> None:
    mask = np.zeros(plane.shape, np.uint8)
    cv2.fillPoly(mask, [(corners * 16).astype(np.int32)], 255, cv2.LINE_AA if smooth else cv2.LINE_8, 4)
    left, top, width, height = cv2.boundingRect(mask)
    part = np.s_[top : top + height, left : left + width]
    plane[part] += (grey - plane[part]) * (mask[part] * np.float32(1 / 255))


def _shade(planes: Planes, rng: Generator) -> float:
    return float(np.clip(planes[1].mean() + rng.choice([-1, -1, 1]) * log_uniform(rng, 12, 150), 0, 255))


def _structures(planes: Planes, rng: Generator) -> None:
    """Poles, wires and buildings, with lamps and flags on them. Some sway."""
    square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2
    for _ in range(rng.integers(1, 6)):
        grey, top = _shade(planes, rng), rng.uniform(10, SIDE - 10, 2)
        turn = rotation(rng.normal(0, 0.05) if rng.random() < 0.65 else rng.uniform(-1.6, 1.6))
        width = log_uniform(rng, 0.1, 3) if rng.random() < 0.8 else rng.uniform(5, 70)
        faded = grey + (planes[1].mean() - grey) * rng.uniform(0, 0.8)
        parts = [((square + np.array([0, 0.5])) * [width, 2 * SIDE], faded, 0.0)]
        for place in range(rng.integers(0, 4)):
            size = np.array([log_uniform(rng, 1.5, 18), log_uniform(rng, 1, 8)])
            outline = square * size + [size[0] * rng.uniform(-0.5, 0.5), place * rng.uniform(5, 30)]
            parts.append((outline, _shade(planes, rng), size.min() * 0.3 * (rng.random() < 0.3)))
        sway = heading(rng) * log_uniform(rng, 0.2, 2.5) * (rng.random() < 0.4)
        for time, plane in zip(TIMES, planes, strict=True):
            for outline, shade, flutter in parts:
                _fill(plane, (outline + rng.normal(0, flutter, (4, 2))) @ turn.T + top + time * sway, shade)


def _rotor(planes: Planes, rng: Generator) -> None:
    """A turbine, near or far, with a blade's tip or its hub in view."""
    radius, angle = log_uniform(rng, 20, 900), rng.uniform(0, 2 * math.pi)
    step = rng.choice([-1, 1]) * log_uniform(rng, 0.02, 0.6)
    along = rng.choice([1, 1, 1, rng.random(), 0]) * radius
    hub = rng.uniform(0.25, 0.75, 2) * SIDE - rotation(angle + step * rng.choice([0, 0, 0, 1, -1]))[:, 0] * along
    root = np.clip(radius * log_uniform(rng, 0.008, 0.05), 0.4, 25)
    tip = root * rng.choice([0, rng.uniform(0.1, 0.5), 1])
    blade = np.array([[0, -0.6 * root], [0.2 * radius, -root], [radius, -tip], [radius + 0.7 * tip, 0]])
    blade = np.vstack([blade, blade[2::-1] * [1, -rng.uniform(0.3, 1)]])
    tower = np.array([[-root, 0], [root, 0], [2 * root, 3 * radius + SIDE], [-2 * root, 3 * radius + SIDE]])
    nacelle = np.array([rotation(turn)[0] for turn in np.arange(12) * math.pi / 6]) * root * rng.uniform(1, 2.5)
    grey, smooth = _shade(planes, rng), bool(rng.random() < 0.7)
    body = grey if rng.random() < 0.5 else _shade(planes, rng)
    for time, plane in zip(TIMES, planes, strict=True):
        _fill(plane, tower + hub, body, smooth)
        for third in range(3):
            _fill(plane, blade @ rotation(angle + time * step + third * 2 * math.pi / 3).T + hub, grey, smooth)
        _fill(plane, nacelle + hub, body, smooth)
