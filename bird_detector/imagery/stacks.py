"""Three frames as the channels of one picture, aligned so that only what moves in the scene differs among them."""

from __future__ import annotations

import functools
import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from .video import PAUSE_S, Frame

#: From a frame to its neighbours. It is the interval of wind-farm cameras, so faster video gives the same stacks.
SPACING_S = 0.2
_MOST_AHEAD = 16  #: frames held on each side, however fast they come
_SMALL = 480  #: the longest side of the copies on which the camera's motion is measured
_FEWEST_CORNERS = 8
_STILL_PX = 0.25
_MOST_TWIST = 0.05  #: more turning or zooming than this is a rotor's, not the camera's

Pixels = NDArray[np.uint8]


class View:
    """A frame, with what is worked out from it once for all of its stacks."""

    def __init__(self, frame: Frame) -> None:
        self.frame, self.time_s = frame, frame.time_s
        self.shrink = math.ceil(max(frame.pixels.shape) / _SMALL)

    @functools.cached_property
    def grey(self) -> Any:
        pixels = self.frame.pixels
        return pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)

    @functools.cached_property
    def small(self) -> Any:
        height, width = (max(side // self.shrink, 1) for side in self.grey.shape)
        whole = self.grey[: height * self.shrink, : width * self.shrink]
        return cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA)

    @functools.cached_property
    def corners(self) -> Any:
        """Points on large structures only: a flock in a blank sky must not be taken for the scenery."""
        edges = cv2.morphologyEx(self.small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 8
        _, parts, stats, _ = cv2.connectedComponentsWithStats(edges.view(np.uint8))
        large = stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1) > max(self.small.shape) / 8
        large[0] = False
        if not large.any():
            return None
        return cv2.goodFeaturesToTrack(self.small, 80, 0.01, 8, mask=large.view(np.uint8).take(parts))


def _small_motion(view: View, other: View) -> NDArray[np.float64] | None:
    """The 2 x 3 matrix from the view's small copy to the other's. None if the camera kept still, or nothing tells."""
    if view.corners is None or len(view.corners) < _FEWEST_CORNERS:
        return None
    moved, followed, _ = cv2.calcOpticalFlowPyrLK(
        view.small, other.small, view.corners, np.empty_like(view.corners), winSize=(15, 15), maxLevel=4
    )
    start, end = view.corners[followed == 1], moved[followed == 1]
    # A fixed camera sees cloud drift and rotors turn, so a minority of still points is enough.
    still = np.hypot(*(end - start).T) < max(_STILL_PX / view.shrink, 0.08)
    if len(start) < _FEWEST_CORNERS or still.mean() > 0.3:
        return None
    matrix, agree = cv2.estimateAffinePartial2D(start, end, ransacReprojThreshold=0.7, maxIters=200)
    if matrix is None or agree.sum() < max(_FEWEST_CORNERS, 0.3 * len(start)):
        return None
    return None if np.abs(matrix[:, :2] - np.eye(2)).max() > _MOST_TWIST else np.asarray(matrix, np.float64)


def _enlarged(matrix: NDArray[np.float64], shrink: int) -> NDArray[np.float64]:
    middle = np.full(2, (shrink - 1) / 2)  # of a small pixel, in full ones
    return np.column_stack([matrix[:, :2], matrix[:, 2] * shrink + middle - matrix[:, :2] @ middle])


def camera_motion(view: View | None, other: View) -> NDArray[np.float64]:
    """The 2 x 3 matrix that takes the scenery from its pixels in one frame to those in the other."""
    matrix = _small_motion(view, other) if view and view.grey.shape == other.grey.shape else None
    return np.eye(2, 3) if matrix is None else _enlarged(matrix, other.shrink)


def aligned(view: View, other: View) -> tuple[Pixels, float]:
    """The other frame from this one's viewpoint and at its gain, and the grey levels by which they still differ.

    What it did not see is filled in from this one.
    """
    matrix = _small_motion(view, other)
    small = other.small if matrix is None else _warp(other.small, matrix, view.small)
    ratios = np.sort((view.small[::8, ::8] + 1.0) / (small[::8, ::8] + 1.0), axis=None)
    gain = ratios[len(ratios) // 4 : len(ratios) - len(ratios) // 4].mean()
    pixels: Any = other.grey if abs(gain - 1) < 0.004 else cv2.convertScaleAbs(other.grey, alpha=gain)
    misfit = float(np.abs(view.small[::4, ::4] - gain * small[::4, ::4]).mean())
    return pixels if matrix is None else _warp(pixels, _enlarged(matrix, view.shrink), view.grey), misfit


def _warp(pixels: Pixels, matrix: NDArray[np.float64], fill: Pixels) -> Any:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(pixels, matrix, fill.shape[::-1], fill.copy(), flags, cv2.BORDER_TRANSPARENT)


@dataclass(frozen=True)
class Moment:
    """A frame among those around it."""

    view: View
    earlier: Sequence[View] = ()
    later: Sequence[View] = ()

    def stack(self, spacing_s: float = SPACING_S) -> Pixels:
        """(height, width, 3): before, now and after. At an end, a gap or a jolt, one neighbour stands for both."""

        def wait(other: View) -> float:
            return abs(other.time_s - self.view.time_s)

        sides = [min(side, key=lambda v: abs(wait(v) - spacing_s)) for side in (self.earlier, self.later) if side]
        longest = max(PAUSE_S, 3 * min(map(wait, sides), default=0))
        fits = [aligned(self.view, other) for other in sides if wait(other) <= longest] or [(self.view.grey, 0)]
        around = [pixels for pixels, misfit in fits if misfit < 1.5 + 3 * min(fit[1] for fit in fits)]
        merged: Any = cv2.merge([around[0], self.view.grey, around[-1]])
        return merged


def moments(
    frames: Iterable[Frame], reach_s: float = SPACING_S, only: Collection[int] | None = None
) -> Iterator[Moment]:
    """Each frame, or those of some indices, as soon as the one that is ``reach_s`` later has come."""
    last = math.inf if only is None else max(only, default=-1)
    for moment in _all_moments(frames, reach_s) if reach_s else (Moment(View(frame)) for frame in frames):
        if only is None or moment.view.frame.index in only:
            yield moment
        if moment.view.frame.index >= last:
            return


def _all_moments(frames: Iterable[Frame], reach_s: float) -> Iterator[Moment]:
    earlier: list[View] = []
    waiting: list[View] = []

    def release() -> Moment:
        view = waiting.pop(0)
        while len(earlier) > _MOST_AHEAD or (len(earlier) > 1 and view.time_s - earlier[1].time_s >= reach_s):
            del earlier[0]
        moment = Moment(view, tuple(earlier), tuple(waiting))
        earlier.append(view)
        return moment

    for frame in frames:
        if waiting and frame.pixels.shape != waiting[-1].frame.pixels.shape:
            yield from (release() for _ in range(len(waiting)))
            earlier.clear()
        step_s = frame.time_s - waiting[-1].time_s if waiting else 0
        waiting.append(View(frame))
        # Once the next frame would be further from the reach than this one, there is nothing to wait for.
        while len(waiting) > _MOST_AHEAD or (waiting[1:] and frame.time_s + step_s / 2 - waiting[0].time_s >= reach_s):
            yield release()
    yield from (release() for _ in range(len(waiting)))
