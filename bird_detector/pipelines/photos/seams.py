"""Birds on the map, each once: those that two photos saw are matched, and the ground's owner keeps them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.spatial import KDTree

from ...detectors.detections import Detections, Indices, iou, ranking, survivors, touching
from ...imagery.photos.camera import Floats
from ...imagery.photos.terrain import Terrain
from .views import REACH, View

Flags = NDArray[np.bool_]

_SAME_BIRD = 0.6  #: two photos put one bird within this share of its length, once their offset is taken off
_QUORUM = 3  #: birds that must agree on an offset
_VOTERS, _NEIGHBOURS = 200, 7


@dataclass(frozen=True)
class Seen:
    """The detections of all views, in their photos' pixels and on the map."""

    found: Detections
    view: Indices
    counted: Flags  #: or else it is a candidate
    corners: Floats  #: (n, 4, 2)
    sides: Floats  #: (n, 2): its box's, in metres

    @property
    def xy(self) -> Floats:
        return self.corners.mean(axis=1)


def place(views: Sequence[View], verdicts: Sequence[tuple[Detections, Detections]], terrain: Terrain) -> Seen:
    """``verdicts`` are each view's birds and candidates, in its own pixels."""
    parts, counted, corners, sides = [], [], [], []
    for view, (birds, candidates) in zip(views, verdicts, strict=True):
        found, camera = Detections.join([birds, candidates]), view.camera
        found = found.with_boxes(found.boxes + np.tile(view.part.box[:2], 2))
        middles, half = terrain.pixel_to_world(camera, found.centres), (found.boxes[:, 2:] - found.boxes[:, :2]) / 2
        # A box lies level at its bird's height, so that a cliff's edge cannot tear it.
        across, down = (camera.rays(found.centres + half * axis) - camera.rays(found.centres) for axis in np.eye(2))
        ray, depth = camera.rays(found.centres), camera.depths(middles)[:, None]
        slope = ray[:, :2] / np.minimum(ray[:, 2:], -0.1)
        steps = np.stack([(step[:, :2] - slope * step[:, 2:]) * depth for step in (across, down)], axis=1)
        corners.append(middles[:, None, :2] + np.array([[-1, -1], [-1, 1], [1, 1], [1, -1]]) @ steps)
        sides.append(2 * depth * np.linalg.norm([across, down], axis=2).T)
        parts.append(found)
        counted.append(np.arange(len(found)) < len(birds))
    numbers = np.repeat(np.arange(len(views)), [len(part) for part in parts])
    return Seen(Detections.join(parts), numbers, *map(np.concatenate, (counted, corners, sides)))


def settle(seen: Seen, views: Sequence[View], nms_iou: float) -> Flags:
    """Which detections to keep. A bird's fate rests on one photo's score, as it would in an orthomosaic."""
    xy, grounds = seen.xy, np.array([view.claim.ground for view in views])
    shapely.prepare(grounds)
    bird = _birds(seen, views)
    sums = np.column_stack([np.bincount(bird, values, len(bird)) for values in xy.T])
    middle = sums[bird] / np.bincount(bird)[bird, None]
    worth = 2 * shapely.intersects_xy(grounds[seen.view], middle) + shapely.intersects_xy(grounds[seen.view], xy)
    frames = np.array([view.camera.lens.size for view in views])[seen.view]
    cut = (np.hstack([seen.found.boxes[:, :2], frames - seen.found.boxes[:, 2:]]) < 1).any(axis=1)
    order = np.lexsort((-worth, cut))
    best = order[np.unique(bird[order], return_index=True)[1]]
    best = best[np.bincount(bird, worth, len(bird))[bird[best]] > 0]

    best = best[ranking(seen.found[best])]
    best = best[np.argsort(~seen.counted[best], kind="stable")]
    borders = shapely.boundary(grounds)
    shapely.prepare(borders)
    edge = best[shapely.dwithin(borders[seen.view[best]], shapely.points(xy[best]), seen.sides[best].max(axis=1))]
    boxes = np.hstack([xy[edge] - seen.sides[edge] / 2, xy[edge] + seen.sides[edge] / 2])
    better, worse = touching(boxes)
    same = (seen.view[edge[better]] != seen.view[edge[worse]]) & (iou(boxes[better], boxes[worse]) > nms_iou)
    kept = np.zeros(len(xy), bool)
    kept[best] = True
    kept[edge] = survivors(len(edge), better[same], worse[same])
    return kept


def _birds(seen: Seen, views: Sequence[View]) -> Indices:
    """A number for each detection, which those of one bird share. No view has two of one bird."""
    xy, lengths = seen.xy, seen.sides.max(axis=1)
    lengths = lengths.clip(np.median(lengths) if len(lengths) else 0)  # a photo's edge may leave little of a bird
    rows = np.split(np.arange(len(xy)), np.searchsorted(seen.view, np.arange(1, len(views))))
    zones = np.array([view.zone for view in views])
    shapely.prepare(zones)
    matches = []
    for a, b in shapely.STRtree(zones).query(zones, "intersects").T.tolist():
        if a >= b or not (len(rows[a]) and len(rows[b])):
            continue
        one, other = views[a].claim.placed, views[b].claim.placed
        error = 0 if one is other else one.error_against(other)
        ours, theirs = (
            rows[i][shapely.dwithin(zones[j], shapely.points(xy[rows[i]]), error)] for i, j in ((a, b), (b, a))
        )
        if len(ours) and len(theirs):
            matches += match(xy, lengths, seen.counted, ours, theirs, error)
    bird = np.arange(len(xy))
    members: dict[int, list[int]] = {}
    for _, first, second in sorted(matches):
        groups = [members.get(bird[row], [row]) for row in (first, second)]
        joined = [*groups[0], *groups[1]]
        if len(set(seen.view[joined].tolist())) == len(joined):
            bird[joined] = bird[first]
            members[bird[first]] = joined
    return bird


Match = tuple[float, int, int]  #: its cost and its two rows


def match(xy: Floats, lengths: Floats, counted: Flags, ours: Indices, theirs: Indices, error: float) -> list[Match]:
    """Two views' detections, one to one. Where enough birds agree on how the views are offset, that is taken off."""

    def paired(ours: Indices, theirs: Indices, shift: Floats, slack: float) -> list[Match]:
        gates = np.maximum(_SAME_BIRD * lengths[ours], slack)
        spots = xy[ours] + shift
        i, j = shapely.STRtree(shapely.points(xy[theirs])).query(shapely.points(spots), "dwithin", gates)
        first, second = ours[i], theirs[j]
        costs = np.hypot(*(spots[i] - xy[second]).T) / np.maximum(
            _SAME_BIRD * lengths[[first, second]].min(axis=0), slack
        )
        doubts = 1 - (counted[first].astype(int) + counted[second]) / 2
        chosen, used = [], set[int]()
        for pair in sorted(
            zip(*(each[costs <= 1].tolist() for each in (costs + doubts / 2, first, second)), strict=True)
        ):
            if used.isdisjoint(pair[1:]):
                used.update(pair[1:])
                chosen.append(pair)
        return chosen

    length, still = float(np.median(lengths[ours])), np.zeros(2)
    if REACH * error < _SAME_BIRD * length:
        return paired(ours, theirs, still, 0)
    sure = ours[counted[ours]], theirs[counted[theirs]]
    spread = max(length / 3, error / 5)
    shift = _commonest_offset(xy[sure[0]], xy[sure[1]], REACH * error, spread)
    if shift is None:  # with nothing to go by, only sure birds are taken for each other from afar
        far = paired(*sure, still, REACH * error)
        used = [row for pair in far for row in pair[1:]]
        return far + paired(np.setdiff1d(ours, used), np.setdiff1d(theirs, used), still, 0)
    _, first, second = np.array(paired(*sure, shift, 2 * spread)).reshape(-1, 3).T.astype(int)
    if len(first) > _NEIGHBOURS:  # the offset changes along a border, with the relief or an error in yaw
        shift = np.median((xy[second] - xy[first])[KDTree(xy[first]).query(xy[ours], _NEIGHBOURS)[1]], axis=1)
    return paired(ours, theirs, shift, 2 * spread)


def _commonest_offset(ours: Floats, theirs: Floats, reach: float, spread: float) -> Floats | None:
    voters = ours[:: len(ours) // _VOTERS + 1]
    i, j = shapely.STRtree(shapely.points(theirs)).query(shapely.points(voters), "dwithin", reach)
    offsets = theirs[j] - voters[i]
    if len(offsets) < _QUORUM:
        return None
    bins = int(np.ceil(reach / spread)) + 1
    edges = np.arange(-bins, bins + 1) * spread
    votes = np.histogram2d(offsets[:, 0], offsets[:, 1], (edges, edges))[0]
    votes = votes[1:, 1:] + votes[:-1, 1:] + votes[1:, :-1] + votes[:-1, :-1]
    peak = edges[1:-1][np.array(np.unravel_index(votes.argmax(), votes.shape))]
    near = (np.abs(offsets - peak) <= spread).all(axis=1)
    return np.median(offsets[near], axis=0) if min(len(set(i[near])), len(set(j[near]))) >= _QUORUM else None
