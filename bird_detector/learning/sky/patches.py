"""Labelled video to patches of stacks, cut once so that training never waits for a decoder."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray

from ...imagery.resizing import resized
from ...imagery.stacks import SPACING_S, Moment
from ...storage.labels import BIRD, NON_BIRD, UNSURE, boxes_of
from ..augment import log_uniform
from ..metrics import centres
from ..scenes import Scene, boxes_around

SIDE = 160
SPACINGS_S = (SPACING_S / 2, SPACING_S * 1.5)
_MOST_BIRDS = 4  #: patches on birds from one frame
_POINT_PX = 20  #: the box around a point
_CELL = 16


def background_patches(size: Sequence[int]) -> int:
    """How many are cut from a frame of this size."""
    return 2 + size[0] * size[1] // 10**6


def patches(moment: Moment, marks: pd.DataFrame, zoom: float, rng: Generator) -> list[Scene]:
    """Patches on the frame's birds, and on the places that look most like one."""
    stack: Any = resized(moment.stack(log_uniform(rng, *SPACINGS_S)), zoom)
    short = (SIDE - np.array(stack.shape[:2])).clip(0)
    stack = cv2.copyMakeBorder(stack, 0, short[0], 0, short[1], cv2.BORDER_REPLICATE)
    given, birds = boxes_of(marks) * zoom, (marks.kind == BIRD).to_numpy()
    sizes = given[:, 2:] - given[:, :2]
    sized = sizes.min(axis=1) > 0
    boxes = boxes_around(centres(given), np.where(sized[:, None], sizes, _POINT_PX))
    complete = np.ones(stack.shape[:2], bool)
    for box in boxes[marks.kind == UNSURE]:
        complete[_region(box, 8)] = False

    change = np.minimum(cv2.absdiff(stack[..., 1], stack[..., 0]), cv2.absdiff(stack[..., 1], stack[..., 2]))
    now = np.ascontiguousarray(stack[..., 1])
    evidence = cv2.GaussianBlur(change + cv2.absdiff(now, cv2.medianBlur(now, 5)) * np.float32(0.5), (5, 5), 1)
    whole = Scene.of_boxes(stack, [_centred(box, evidence) for box in boxes[birds]])
    for box in boxes[marks.kind != NON_BIRD]:
        evidence[_region(box, 4)] = 0
    rows, columns = (side // _CELL for side in evidence.shape)
    odds = evidence[: rows * _CELL, : columns * _CELL].reshape(rows, _CELL, columns, _CELL).max((1, 3)).ravel() + 0.5
    cells = rng.choice(
        len(odds), background_patches(moment.view.grey.shape), p=odds.astype(float) / odds.sum(dtype=float)
    )
    places = [*rng.permutation(whole.centres)[:_MOST_BIRDS], *np.column_stack(np.divmod(cells, columns)[::-1]) * _CELL]

    cut = []
    for place in places:
        corner = (place - SIDE / 2).clip(0, np.array(now.shape[::-1]) - SIDE).astype(int)
        region = _region(np.hstack([corner, corner + SIDE]))
        known = None if complete[region].all() else complete[region].copy()
        moved = (whole.boxes - np.tile(corner, 2)).astype(np.float32)
        patch = Scene(stack[region].copy(), moved, whole.classes, sized[birds], known)
        cut.append(patch.only((np.abs(patch.centres - SIDE / 2) < SIDE / 2 + 8).all(axis=1)))
    return cut


def _region(box: NDArray[Any], margin: int = 0) -> tuple[slice, slice]:
    left, top, right, bottom = (box + np.array([-1, -1, 1, 1]) * margin).round().astype(int).clip(0)
    return np.s_[top:bottom, left:right]


def _centred(box: NDArray[np.float32], evidence: NDArray[Any]) -> NDArray[np.float32]:
    """Boxes in video are loose, and drift between key frames. This one moves onto what stands out in it."""
    rows, columns = _region(box)
    inside, centre, size = evidence[rows, columns], (box[:2] + box[2:]) / 2, box[2:] - box[:2]
    if not inside.size or inside.max() < 1.5 + 3 * np.median(inside):
        return box
    xy = np.indices(inside.shape)[::-1].transpose(1, 2, 0) + np.array([columns.start, rows.start]) + 0.5
    weights = inside * np.exp(-((3 * (xy - centre) / size) ** 2).sum(axis=2) / 2)
    weights = (weights - 0.4 * weights.max()).clip(0)
    return boxes_around(np.tensordot(weights, xy, 2) / weights.sum(), size)
