"""Matching detections to labels, and the figures that follow. It works on arrays, with numpy and scipy alone.

Boxes are (n, 4): xmin, ymin, xmax, ymax. A point is a box without size, and may be given as (n, 2).
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import KDTree

from ..detectors.boxes import area, centres, intersection, iou, lengths
from ..spec.errors import InputError

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

IOU, DISTANCE, CENTRE = "iou", "distance", "centre"
MAX_PAIRS = 30_000_000


@dataclass(frozen=True)
class Rule:
    """When a detection may be a labelled bird.

    ``iou``: their boxes overlap by at least ``limit``. ``distance``: their centres are at most ``limit`` apart.
    ``centre``: the detection's centre is in the label's box or, if the label is a point, that is in the detection's.
    """

    kind: str = CENTRE
    limit: float = 0.5


def match(
    found: ArrayLike,
    scores: ArrayLike,
    truth: ArrayLike,
    rule: Rule = Rule(),
    found_groups: ArrayLike = 0,
    truth_groups: ArrayLike = 0,
) -> Indices:
    """The label that each detection is, or -1. Only those of one group (a number for an image, say) can match.

    From the highest score down, each takes the best label that is still free, as in COCO. So dropping the detections
    below any threshold leaves the others' matches as they are.
    """
    found, truth, scores = as_boxes(found), as_boxes(truth), np.asarray(scores, float)
    matched = [-1] * len(found)
    if len(found) and len(truth):
        f, t, cost = _pairs(found, truth, rule, np.asarray(found_groups), np.asarray(truth_groups))
        # Among equal scores COCO goes by the order given. The other rules take the closest pair first.
        order = np.lexsort((-t, cost, f, -scores[f]) if rule.kind == IOU else (t, f, cost, -scores[f]))
        taken = [False] * len(truth)
        for detection, label in zip(f[order].tolist(), t[order].tolist(), strict=True):
            if matched[detection] < 0 and not taken[label]:
                matched[detection], taken[label] = label, True
    return np.array(matched, np.intp)


def covered(
    found: ArrayLike, regions: ArrayLike, rule: Rule = Rule(), found_groups: ArrayLike = 0, region_groups: ArrayLike = 0
) -> NDArray[np.bool_]:
    """The detections that lie in regions such as crowds: for ``iou`` by its share of their area, else by the centre."""
    found, regions = as_boxes(found), as_boxes(regions)
    inside = np.zeros(len(found), bool)
    if len(found) and len(regions):
        reach = (lengths(regions) + lengths(found).max()) / 2
        r, f = _near(centres(regions), np.asarray(region_groups), reach, centres(found), np.asarray(found_groups))
        if rule.kind == IOU:
            inside[f[area(intersection(found[f], regions[r])) >= rule.limit * area(found[f])]] = True
        else:
            inside[f[_inside(centres(found[f]), regions[r])]] = True
    return inside


@dataclass(frozen=True)
class Tally:
    hits: int
    false_alarms: int
    misses: int

    @property
    def precision(self) -> float:
        return self.hits / max(self.hits + self.false_alarms, 1)

    @property
    def recall(self) -> float:
        return self.hits / max(self.hits + self.misses, 1)

    @property
    def f1(self) -> float:
        return 2 * self.hits / max(2 * self.hits + self.false_alarms + self.misses, 1)

    @property
    def count_error(self) -> float | None:
        """Too many birds (positive) or too few, as a share of those labelled."""
        return (self.false_alarms - self.misses) / (self.hits + self.misses) if self.hits + self.misses else None


@dataclass(frozen=True)
class Curve:
    """Accuracy as the threshold falls, with one step for each detection."""

    scores: Floats  #: the highest first
    hits: Indices  #: so far
    labelled: int

    @classmethod
    def of(cls, scores: ArrayLike, is_hit: ArrayLike, labelled: int) -> Curve:
        """``is_hit`` is ``match(...) >= 0``. Join the arrays of several images to score them together."""
        scores = np.asarray(scores, float)
        order = np.argsort(-scores, kind="stable")
        return cls(scores[order], np.cumsum(np.asarray(is_hit, bool)[order], dtype=np.intp), labelled)

    @property
    def precision(self) -> Floats:
        return self.hits / np.arange(1, len(self.hits) + 1)

    @property
    def recall(self) -> Floats:
        return self.hits / max(self.labelled, 1)

    @property
    def f1(self) -> Floats:
        return 2 * self.hits / (np.arange(1, len(self.hits) + 1) + self.labelled)

    @property
    def steps(self) -> Indices:
        """The places that a threshold can reach: the last of each run of equal scores."""
        return np.flatnonzero(np.diff(self.scores, append=-np.inf))

    @property
    def ap(self) -> float:
        """Average precision at 101 levels of recall, as in COCO."""
        reached = np.searchsorted(self.recall, np.linspace(0, 1, 101))
        return float(np.append(self._envelope, 0)[reached].mean())

    @property
    def ap_all_points(self) -> float:
        """The area under the curve, as in Pascal VOC from 2010."""
        return float(np.diff(self.recall, prepend=0) @ self._envelope)

    @property
    def best_threshold(self) -> float | None:
        """The lowest score that is counted where F1 is highest."""
        steps = self.steps
        return float(self.scores[steps[self.f1[steps].argmax()]]) if len(steps) else None

    def at(self, threshold: float | None = None) -> Tally:
        """The detections from this score up, or all of them."""
        count = len(self.scores) if threshold is None else int((self.scores >= threshold).sum())
        hits = int(self.hits[count - 1]) if count else 0
        return Tally(hits, count - hits, self.labelled - hits)

    @property
    def _envelope(self) -> Floats:
        if len(self.steps) == 1:  # detections without scores have no order to reward
            return np.full(len(self.hits), self.precision[-1])
        return np.maximum.accumulate(self.precision[::-1])[::-1]


def score(
    found: ArrayLike,
    scores: ArrayLike,
    truth: ArrayLike,
    rule: Rule = Rule(),
    found_groups: ArrayLike = 0,
    truth_groups: ArrayLike = 0,
) -> Curve:
    """``match`` and ``Curve.of`` in one."""
    return Curve.of(scores, match(found, scores, truth, rule, found_groups, truth_groups) >= 0, len(as_boxes(truth)))


def as_boxes(shapes: ArrayLike) -> Floats:
    array = np.asarray(shapes, float)
    return np.tile(array, 2) if array.shape[1:] == (2,) else array.reshape(-1, 4)


def _pairs(
    found: Floats, truth: Floats, rule: Rule, found_groups: NDArray[Any], truth_groups: NDArray[Any]
) -> tuple[Indices, Indices, Floats]:
    """The detections and labels that the rule allows together, and how poorly each pair fits."""
    a, b = centres(found), centres(truth)
    if rule.kind == IOU:
        # At that overlap, the two boxes together span at most the label's side over the limit.
        t, f = _near(b, truth_groups, lengths(truth) * (1 / rule.limit - 1) / 2, a, found_groups)
        overlap = iou(found[f], truth[t])
        allowed = overlap >= rule.limit
        return f[allowed], t[allowed], -overlap[allowed]
    if rule.kind == DISTANCE:
        t, f = _near(b, truth_groups, np.full(len(b), rule.limit), a, found_groups)
        allowed = np.hypot(*(a[f] - b[t]).T) <= rule.limit
    else:
        t, f = _near(b, truth_groups, lengths(truth) / 2, a, found_groups)
        allowed = _inside(a[f], truth[t])
        points = np.flatnonzero(lengths(truth) == 0)
        around, point = _near(
            a, found_groups, lengths(found) / 2, b[points], np.broadcast_to(truth_groups, len(b))[points]
        )
        f, t = np.append(f, around), np.append(t, points[point])
        allowed = np.append(allowed, _inside(b[points[point]], found[around]))
    f, t = f[allowed], t[allowed]
    return f, t, np.hypot(*(a[f] - b[t]).T)


def _inside(xy: Floats, boxes: Floats) -> NDArray[np.bool_]:
    return np.all((boxes[:, :2] <= xy) & (xy <= boxes[:, 2:]), axis=1)


def _near(
    xy: Floats, groups: NDArray[Any], reach: Floats, others: Floats, other_groups: NDArray[Any]
) -> tuple[Indices, Indices]:
    """Each point with the others of its group that lie in a square of its reach, and a little beyond."""
    reach = reach * (1 + 1e-6) + 1e-7
    apart = 2 * reach.max() + 1  # groups are layers, too far apart to reach each other
    points = np.column_stack([xy, np.broadcast_to(groups, len(xy)) * apart])
    tree = KDTree(np.column_stack([others, np.broadcast_to(other_groups, len(others)) * apart]), balanced_tree=False)
    classes = np.ceil(2 * np.log2(reach))  # those of about one reach are searched together, tree against tree
    parts, count = [], 0
    for rows in (np.flatnonzero(classes == each) for each in np.unique(classes)):
        own, limit = KDTree(points[rows], balanced_tree=False), reach[rows].max()
        if (count := count + own.count_neighbors(tree, limit, np.inf)) > MAX_PAIRS:
            raise InputError(
                f"Over {MAX_PAIRS:,} pairs of detections and labels could match. Match more strictly, or check their "
                "units."
            )
        pairs = own.sparse_distance_matrix(tree, limit, np.inf, "ndarray")
        pairs = pairs[pairs["v"] <= reach[rows[pairs["i"]]]]
        parts.append((rows[pairs["i"]], pairs["j"]))
    point, other = map(np.concatenate, zip(*parts, strict=True))
    return point, other
