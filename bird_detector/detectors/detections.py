"""Detections as arrays, and the suppression of their duplicates."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from .boxes import Boxes, centres, iou, lengths

Indices = NDArray[np.intp]

_AT_ONCE = 2048  #: boxes, whose pairs fit in memory even if all overlap


@dataclass(frozen=True)
class Detections:
    boxes: Boxes
    scores: NDArray[np.float32]
    classes: NDArray[np.int32]  #: positions in the card's classes
    class_scores: NDArray[np.float32]  #: how sure the class is

    @classmethod
    def of(
        cls, boxes: ArrayLike, scores: ArrayLike, classes: ArrayLike = 0, class_scores: ArrayLike | None = None
    ) -> Detections:
        scores = np.asarray(scores, np.float32)
        return cls(
            np.asarray(boxes, np.float64).reshape(-1, 4),
            scores,
            np.broadcast_to(classes, scores.shape).astype(np.int32),
            scores if class_scores is None else np.asarray(class_scores, np.float32),
        )

    @classmethod
    def join(cls, parts: Iterable[Detections]) -> Detections:
        columns = zip(*(part.columns() for part in [cls.of([], []), *parts]), strict=True)
        return cls(*map(np.concatenate, columns))

    def columns(self) -> tuple[NDArray[Any], ...]:
        return self.boxes, self.scores, self.classes, self.class_scores

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, selection: Any) -> Detections:
        return Detections(*(column[selection] for column in self.columns()))

    @property
    def centres(self) -> NDArray[np.float64]:
        return centres(self.boxes)

    @property
    def lengths(self) -> NDArray[np.float64]:
        return lengths(self.boxes)

    def with_boxes(self, boxes: Boxes) -> Detections:
        return dataclasses.replace(self, boxes=boxes)


def touching(boxes: Boxes) -> tuple[Indices, Indices]:
    """Every pair of boxes that touch, the earlier one first."""
    shapes = shapely.box(*boxes.T)
    first, second = shapely.STRtree(shapes).query(shapes)
    return first[first < second], second[first < second]


def survivors(count: int, better: Indices, worse: Indices) -> NDArray[np.bool_]:
    """Greedy suppression: of each pair of duplicates the worse one goes, unless the better one has gone itself."""
    kept = np.ones(count, bool)
    while len(better):
        contested = np.zeros(count, bool)
        contested[worse] = True
        kept[worse[~contested[better]]] = False
        undecided = kept[better] & kept[worse]
        better, worse = better[undecided], worse[undecided]
    return kept


def ranking(found: Detections) -> Indices:
    """Best first. Position settles ties, so that the order of arrival does not."""
    return np.lexsort((found.boxes[:, 0], found.boxes[:, 1], -found.scores))


def nms(found: Detections, threshold: float) -> Detections:
    """Non-maximum suppression across classes, best first."""
    found, kept = found[ranking(found)], Detections.join([])
    for start in range(0, len(found), _AT_ONCE):
        kept = Detections.join([kept, found[start : start + _AT_ONCE]])
        better, worse = touching(kept.boxes)
        same = iou(kept.boxes[better], kept.boxes[worse]) > threshold
        kept = kept[survivors(len(kept), better[same], worse[same])]
    return kept
