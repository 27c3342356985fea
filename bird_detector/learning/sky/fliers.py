"""Drawn birds in flight, and specks that stay where they are."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..augment import log_uniform, rotation
from .scenery import TIMES, Planes, heading

_FINE = 4  #: outlines are drawn this many times larger, then averaged
_CIRCLE = np.array([rotation(turn)[0] for turn in np.arange(16) * math.pi / 8])


@dataclass(frozen=True)
class Flier:
    poses: Planes  #: how much of each pixel it covers, at the three times. The middle pose's weight is centred
    span: float  #: in pixels
    blur: float
    strength: float  #: the root of its summed squares: how well it stands out of noise, for each level of contrast

    @classmethod
    def drawn(cls, rng: Generator) -> Flier:
        span = log_uniform(rng, 2, 24) if rng.random() < 0.88 else rng.uniform(24, 56)
        side = 2 * math.ceil(0.7 * span + 4) + 1
        winged = rng.random() < 0.7
        shape = rotation(rng.normal(0, 0.4) if rng.random() < 0.5 else rng.uniform(0, 2 * math.pi)) * span / 2
        body = _CIRCLE * ([rng.uniform(0.1, 0.35), rng.uniform(0.12, 0.6)] if winged else [1, rng.uniform(0.3, 1)])
        body = body[:, ::-1] if winged and rng.random() < 0.3 else body
        chord, taper, bend = rng.uniform(0.06, 0.35), rng.random(), rng.uniform(0, 0.8)
        phase, beat = rng.uniform(0, 2 * math.pi), rng.uniform(0, 3) * (rng.random() < 0.7)
        blur = log_uniform(rng, 0.3, 1.1) if winged or rng.random() < 0.7 else min(0.2 * span + 0.3, 2.5)
        poses = []
        for time in TIMES:
            lift = 0.8 * math.sin(phase + time * beat)
            reach = math.sqrt(1 - 0.8 * lift**2)
            edge = np.array([[0, 0], [0.5 * reach, lift * (0.5 + bend / 2)], [reach, lift * (1 - bend)]])
            depth = np.array([[0, 1], [0, 0.5 + taper / 2], [0, taper / 2]]) * chord / 2
            wing = np.vstack([edge - depth, (edge + depth)[::-1]])
            outlines = [body, wing, wing * [-1, 1]] if winged else [body * [1, 1 - 0.3 * abs(lift)]]
            fine = np.zeros((side * _FINE, side * _FINE), np.uint8)
            for outline in outlines:
                cv2.fillPoly(fine, [((outline @ shape.T + side / 2) * _FINE).astype(np.int32)], 255)
            cover = cv2.resize(fine, (side, side), interpolation=cv2.INTER_AREA) / np.float32(255)
            poses.append(cv2.GaussianBlur(cover, (0, 0), blur))
        weight = cv2.moments(poses[1])
        middle = weight["m10"] / weight["m00"], weight["m01"] / weight["m00"]
        centred = np.stack([cv2.getRectSubPix(pose, (side, side), middle) for pose in poses]) / poses[1].max()
        if span > 4 and rng.random() < 0.15:  # a gull: part lighter than the sky, and part darker
            across = np.tensordot(heading(rng), np.indices((side, side)) - side // 2, 1)
            centred *= np.tanh(across * 6 / span + rng.uniform(0.3, 1.2)).astype(np.float32)
        return cls(centred, span, blur, float(np.linalg.norm(centred[1])))

    def paste(self, planes: Planes, places: NDArray[Any], contrast: float, frozen: bool = False) -> None:
        """At its three places. It hides what is behind it."""
        side, size = self.poses.shape[1], planes.shape[1]
        for plane, pose, (x, y) in zip(planes, self.poses, (places - side / 2).tolist(), strict=True):
            left, top = round(x), round(y)
            if min(left, top) <= -side or max(left, top) >= size:
                continue
            middle = side // 2 + left - x, side // 2 + top - y
            cover = cv2.getRectSubPix(self.poses[1] if frozen else pose, (side, side), middle)
            cover = cover[max(-top, 0) : size - top, max(-left, 0) : size - left]
            behind = plane[max(top, 0) : top + side, max(left, 0) : left + side]
            behind += cover * contrast + np.abs(cover) * (cv2.mean(behind)[0] - behind)

    def least_contrast(self, planes: Planes, place: NDArray[Any], noise: float, moving: bool) -> tuple[float, float]:
        """The contrast at which it can be told from the noise and clutter at this place, and that clutter."""
        reach = int(self.span / 2) + 7
        left, top = (place.clip(0, planes.shape[1] - 1).astype(int) - reach).clip(0)
        near = planes[:, top : top + 2 * reach, left : left + 2 * reach]
        clutter = cv2.meanStdDev(near[1] - cv2.blur(near[1], (13, 13)))[1].item()
        change = cv2.meanStdDev(near[1] - near[0])[1].item()
        hiding = min(1.5 * clutter + 4 * change, 6 * clutter) if moving else 6 * clutter
        unlike_cloud = 4 + 0.9 * self.span + 14 * max(self.blur - 1, 0)
        return max(unlike_cloud, noise * (2 + 7 / self.strength)) + 0.8 * hiding, clutter


def flight(place: NDArray[Any], velocity: NDArray[Any], rng: Generator) -> NDArray[np.float64]:
    """The three places of a bird that does not fly quite straight."""
    return place + np.outer(TIMES, velocity) + rng.normal(0, 0.12 * math.hypot(*velocity), (3, 2)) * [[1], [0], [1]]
