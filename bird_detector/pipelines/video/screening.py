"""Detections that cannot be birds: those under the user's mask, and the tips and edges of rotor blades."""

from __future__ import annotations

import collections
import dataclasses
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ...detectors.detections import Detections
from ...imagery.clips import UNREADABLE, read_picture
from ...imagery.stacks import SPACING_S
from ...imagery.video import Clip, Frame
from ...spec.errors import InputError
from ...spec.messages import log
from ...spec.options import StrPath

_BLACK = 16
_REACH = 48  #: a moving shape that goes on for this many pixels from a detection is no bird
_DOUBT = 0.65  #: the score of a detection on a blade, as a share of the threshold
_NEAR = 6  #: pixels from a detection's centre to what it saw


class Mask:
    def __init__(self, path: StrPath) -> None:
        self.name = Path(path).name
        try:
            picture = read_picture(Path(path))
        except UNREADABLE as error:
            raise InputError(f"The mask {path} is missing, or is not a picture. Choose a PNG file.") from error
        grey, opacity = np.asarray(picture.convert("RGBA").convert("LA")).transpose(2, 0, 1)
        self._hidden = (grey < _BLACK) & (opacity > 127)
        if self._hidden.all() or not self._hidden.any():
            what = "everything" if self._hidden.any() else "nothing"
            raise InputError(f"The mask {self.name} hides {what}. Paint black only what is to be ignored.")
        log.info("The mask hides %.0f %% of the view: what is black in %s.", 100 * self._hidden.mean(), self.name)

    def check(self, clip: Clip) -> None:
        height, width = self._hidden.shape
        if abs(width / height * clip.size[1] / clip.size[0] - 1) > 0.02:
            raise InputError(
                f"The mask {self.name} is {width} x {height} pixels, and {clip.name} is {clip.size[0]} x "
                f"{clip.size[1]}. Paint the mask on a whole frame of that camera."
            )

    def hides(self, boxes: NDArray[np.float64], size: tuple[int, int]) -> NDArray[np.bool_]:
        """Whether each box's centre is hidden, in a frame of this width and height."""
        own = np.array(self._hidden.shape[::-1])
        x, y = ((boxes[..., :2] + boxes[..., 2:]) / 2 / size * own).astype(int).clip(0, own - 1).T
        return self._hidden[y, x]


class Blades:
    """A tip moves as steadily as a bird, so no track can tell them apart. But a blade moves with it."""

    def __init__(self, threshold: float) -> None:
        self._weak = _DOUBT * threshold
        self._earlier: collections.deque[Frame] = collections.deque(maxlen=8)

    def doubt(self, frame: Frame, found: Detections) -> Detections:
        """Detections on a blade are made too weak to confirm a track. A bird that crosses one still keeps its own."""
        earlier, scores = self._earlier, found.scores.copy()
        while len(earlier) > 1 and frame.time_s - earlier[1].time_s >= 0.9 * SPACING_S:
            earlier.popleft()
        for i in np.flatnonzero(scores > self._weak) if earlier else ():
            if _attached(frame, earlier[0], found.boxes[i]):
                scores[i] = self._weak
        earlier.append(frame)
        return dataclasses.replace(found, scores=scores)


def _attached(frame: Frame, earlier: Frame, box: NDArray[np.float64]) -> bool:
    reach = int(max(_REACH, 1.5 * (box[2:] - box[:2]).max()))
    centre = ((box[:2] + box[2:]) / 2).tolist()
    now, before = (_patch(each.pixels, centre, reach) for each in (frame, earlier))
    level = np.median(now[::4, ::4])
    change = now - before * level / max(np.median(before[::4, ::4]), 1)
    near = np.s_[reach - _NEAR : reach + _NEAR + 1, reach - _NEAR : reach + _NEAR + 1]
    y, x = np.add(np.unravel_index(np.abs(change[near]).argmax(), change[near].shape), reach - _NEAR)
    change *= np.sign(change[y, x])
    bar = max(0.5 * change[y, x], 6 * np.median(np.abs(change[::4, ::4])), 6)
    if change[y, x] <= bar:
        return False
    *_, (left, top, width, height) = cv2.floodFill((change > bar).view(np.uint8), None, (x, y), 2, flags=8)
    return min(left, top) == 0 or max(left + width, top + height) > 2 * reach


def _patch(pixels: Any, centre: list[float], reach: int) -> Any:
    patch = cv2.getRectSubPix(pixels, (2 * reach + 1,) * 2, [round(value) for value in centre])
    return cv2.blur((patch if patch.ndim == 2 else cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY)).astype(np.float32), (2, 2))
