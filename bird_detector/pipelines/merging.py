"""Joining the windows' detections, so that a bird on a seam counts once and its neighbour still counts."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..detectors.boxes import intersection, iou
from ..detectors.detections import Detections, ranking, survivors, touching
from .tiling import Window

_EDGE = 1.5  #: a box this many pixels from a window's edge was probably cut by it
_SAME_PIECE_IOU = 0.5
_SAME_BIRD_IOU = 0.8  #: two windows' views of one bird agree this well, however lax the user's threshold
_OUTWARD = np.array([-1, -1, 1, 1])


def merge(windows: Sequence[Window], parts: Sequence[Detections], nms_iou: float) -> Detections:
    """``parts`` are the windows' detections in the picture's pixels, each already free of its own duplicates."""
    found = Detections.join(parts)
    source = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    view = np.array([window.box for window in windows], float).reshape(-1, 4)[source]
    core = np.array([window.core for window in windows], float).reshape(-1, 4)[source]
    halo = (view - core) * _OUTWARD  # on each side; 0 where there is no neighbour
    gap = (view - found.boxes) * _OUTWARD

    # Two windows can each place a bird just on the other's side of a seam, so each keeps a margin past its core.
    trusted = ((halo == 0) | ((view - np.tile(found.centres, 2)) * _OUTWARD >= halo / 2)).all(axis=1)
    shared = ((halo > 0) & (gap <= 2 * halo + 1)).any(axis=1)
    cut = ((halo > 0) & (gap < _EDGE)).any(axis=1)

    order = np.flatnonzero(trusted & shared)
    order = order[ranking(found[order])]
    order = order[np.argsort(cut[order], kind="stable")]  # a whole view beats a cut one, whatever their scores
    seam, view, cut, source = found[order], view[order], cut[order], source[order]

    better, worse = touching(seam.boxes)
    apart = source[better] != source[worse]
    better, worse = better[apart], worse[apart]
    a, b = seam.boxes[better], seam.boxes[worse]
    both_saw = intersection(view[better], view[worse])
    pieces = cut[worse] & (iou(intersection(a, both_saw), intersection(b, both_saw)) > _SAME_PIECE_IOU)
    same = pieces | (iou(a, b) > min(nms_iou, _SAME_BIRD_IOU))
    kept = survivors(len(seam), better[same], worse[same])

    # A bird longer than the overlap is whole in no window: its box spans its pieces.
    mend = pieces & cut[better] & kept[better]
    boxes = seam.boxes.copy()
    np.minimum.at(boxes[:, :2], better[mend], b[mend, :2])
    np.maximum.at(boxes[:, 2:], better[mend], b[mend, 2:])
    return Detections.join([found[trusted & ~shared], seam.with_boxes(boxes)[kept]])
