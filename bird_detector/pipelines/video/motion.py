"""The ``motion`` method: what differs from a fixed camera's background. It needs no model."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ...detectors.detections import Detections
from ...imagery.video import Frame
from .tracking import MOST

_BLUR = 9
_MEMORY_S = 2.0  #: how long the background takes to absorb a change
_FAINTEST = 3.0  #: the least rise of the blurred gradient that makes a blob, in grey levels
_SPREADS = 4.0  #: and the least in multiples of that pixel's usual rise
_CLEAR = 4.0  #: a blob that rises this many times higher than it must scores a half
_KERNEL = np.ones((3, 3), np.uint8)


class MotionFinder:
    """It serves as a ``Finder`` does."""

    classes = ("bird",)
    colour = False
    description = "CPU"

    def __init__(self, min_area: float, max_area: float, score: float | None = None) -> None:
        self._areas, self.threshold = (min_area, max_area), score or 0.5

    def __call__(self, frames: Iterable[Frame]) -> Iterator[tuple[Frame, Detections, NDArray[np.float64]]]:
        """The first frame has no background, and so no detections."""
        background: Any = None
        for count, frame in enumerate(frames):
            # Edges stay much the same when the gain changes the whole picture.
            gradient = cv2.morphologyEx(frame.pixels, cv2.MORPH_GRADIENT, _KERNEL)
            edges = cv2.GaussianBlur(gradient, (_BLUR, _BLUR), 0)
            light = frame.pixels[::16, ::16].mean() + 1
            if background is None:
                background, usual = edges.astype(np.float32), np.zeros(edges.shape, np.float32)
                first_light, time_s = light, frame.time_s
            edges = cv2.convertScaleAbs(edges, alpha=first_light / light)
            rise = cv2.subtract(edges, cv2.convertScaleAbs(background))
            bar = cv2.convertScaleAbs(usual, alpha=_SPREADS, beta=_FAINTEST)
            yield frame, self._blobs(rise, bar, gradient), np.eye(2, 3)
            share = max(1 / (count + 1), min((frame.time_s - time_s) / _MEMORY_S, 0.2))
            cv2.accumulateWeighted(edges, background, share)
            cv2.accumulateWeighted(cv2.min(rise, bar), usual, share)
            time_s = frame.time_s

    def _blobs(self, rise: Any, bar: Any, gradient: Any) -> Detections:
        outlines, _ = cv2.findContours(cv2.compare(rise, bar, cv2.CMP_GT), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        rectangles = sorted(map(cv2.boundingRect, outlines), key=lambda box: -box[2] * box[3])[:MOST]
        boxes, scores = [], []
        for left, top, width, height in rectangles:
            part = np.s_[top : top + height, left : left + width]
            clearness = (float(rise[part].max()) / bar[part].mean() / _CLEAR) ** 2
            if clearness < 0.15:
                continue
            # The blur spreads a blob, so its box is taken from the sharp edges, which lie a pixel outside the bird.
            x, y, width, height = cv2.boundingRect((gradient[part] >= gradient[part].max() / 2).view(np.uint8))
            corner, sides = np.array([left + x, top + y]), np.array([width, height])
            inset = np.minimum(1, (sides - 1) / 2)
            if self._areas[0] <= np.prod(sides - 2 * inset) <= self._areas[1]:
                boxes.append([*corner + inset, *corner + sides - inset])
                scores.append(clearness / (clearness + 1))
        return Detections.of(boxes, scores)
