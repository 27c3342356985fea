"""Which photos to match, and the points that their matches make."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import Delaunay, KDTree

from ...imagery.photos.camera import Floats
from ...imagery.photos.terrain import Terrain
from ..workers import Workers
from .adjusting import Indices, Sights
from .features import Features, Link, link, ranks_within
from .shots import Shot

Pair = tuple[int, int]
Links = dict[Pair, Link]

_SECOND_TRIES = 8
_WELL_LINKED = 2
_PAIRS_A_TASK = 8
_CELLS, _FOR_A_LINK = 6, 8  #: the adjustment takes a point in each of a photo's cells, and some for each link


def link_photos(shots: Sequence[Shot], features: Sequence[Features], workers: Workers) -> Links:
    """Each photo is matched with those around it. If that leaves it apart or barely linked, it gets more tries."""
    middles = np.array([_middle(shot) for shot in shots])
    reach = np.array([each.span * (4 if shot.guessed else 1) for shot, each in zip(shots, features, strict=True)])
    reach = 0.65 * reach + [shot.tags.position_error for shot in shots]
    tried: set[Pair] = set()

    def matched(pairs: Iterable[Pair]) -> Links:
        near = {(min(p), max(p)) for p in pairs if np.hypot(*(middles[p[0]] - middles[p[1]])) < reach[list(p)].sum()}
        fresh = sorted((a, b) for a, b in near - tried if a != b)
        tried.update(fresh)
        jobs = [((a, b), features[a], features[b], _apart(shots[a], shots[b])) for a, b in fresh]
        tasks = (jobs[start : start + _PAIRS_A_TASK] for start in range(0, len(jobs), _PAIRS_A_TASK))
        return {pair: found for _, results in workers.run(_link_all, tasks) for pair, found in results if found}

    flights = np.array([shot.flight for shot in shots])
    groups = [np.arange(len(shots)), *(np.flatnonzero(flights == number) for number in np.unique(flights))]
    links = matched([*itertools.pairwise(range(len(shots))), *(p for rows in groups for p in _around(middles, rows))])

    block, degree = blocks(len(shots), links), np.bincount(np.array([*links], int).ravel(), minlength=len(shots))
    nearest = KDTree(middles).query(middles, range(1, min(_SECOND_TRIES + 1, len(shots)) + 1))[1].tolist()
    links |= matched(
        (a, b) for a, row in enumerate(nearest) for b in row if block[a] != block[b] or degree[a] < _WELL_LINKED
    )
    return dict(sorted(links.items()))


def _middle(shot: Shot) -> Floats:
    camera = shot.camera
    return Terrain().pixel_to_world(camera, np.array([camera.lens.size]) / 2, camera.position[2] - shot.height)[0, :2]


def _apart(one: Shot, other: Shot) -> bool:
    return bool(np.linalg.norm(one.camera.position - other.camera.position) > 2 * one.tags.position_error + 1)


def _around(middles: Floats, rows: Indices) -> Iterable[Pair]:
    """Neighbours on every side, so that flight lines are joined however close the photos along them are."""
    if len(rows) < 5:
        return itertools.combinations(rows.tolist(), 2)
    jitter = np.random.default_rng(0).normal(0, 0.01, (len(rows), 2))  # photos may lie on one line or one spot
    triangles = rows[Delaunay(middles[rows] - middles[rows[0]] + jitter).simplices].tolist()
    return (pair for triangle in triangles for pair in itertools.combinations(triangle, 2))


def _link_all(jobs: list[tuple[Pair, Features, Features, bool]]) -> list[tuple[Pair, Link | None]]:
    return [(pair, link(first, second, apart)) for pair, first, second, apart in jobs]


def blocks(count: int, pairs: Iterable[Pair] | Indices) -> Indices:
    """A number for each item, which those share that pairs join."""
    ends = np.array(pairs if isinstance(pairs, np.ndarray) else [*pairs], np.intp).reshape(-1, 2)
    return connected_components(sparse.coo_array((np.ones(len(ends)), ends.T), (count, count)), directed=False)[1]


def make_points(features: Sequence[Features], links: Links) -> tuple[Sights, list[Indices]]:
    """Matches chained into points; and each link's matches as (n, 2) rows of those sights, or -1 where dropped."""
    counts = [len(each.pixels) for each in features]
    starts, shot = np.cumsum([0, *counts]), np.repeat(np.arange(len(features)), counts)
    matches = [found.rows + starts[list(pair)] for pair, found in links.items()]
    point = blocks(starts[-1], np.concatenate(matches))
    _, same, repeats = np.unique(point * len(features) + shot, return_inverse=True, return_counts=True)
    kept = (np.bincount(point[repeats[same] == 1], minlength=point.max() + 1)[point] > 1) & (repeats[same] == 1)
    row = np.where(kept, np.cumsum(kept) - 1, -1)
    return Sights(shot, point, np.concatenate([each.pixels for each in features]))[kept], [row[m] for m in matches]


def spread(sights: Sights, matches: Sequence[Indices], shots: Sequence[Shot]) -> Sights:
    """Few enough points to adjust quickly: those that most photos see, over all of each photo."""
    worth = np.bincount(sights.point) + np.random.default_rng(0).random(sights.point.max() + 1)
    order = np.argsort(-worth[sights.point], kind="stable")
    cells = (sights.pixels / np.array([shot.tags.size for shot in shots])[sights.shot] * _CELLS).astype(int)
    cell = cells.clip(0, _CELLS - 1) @ [1, _CELLS] + sights.shot * _CELLS**2
    chosen = np.zeros(len(worth), bool)
    chosen[sights.point[order[ranks_within(cell[order]) == 0]]] = True
    for rows in matches:
        points = sights.point[rows[(rows >= 0).all(axis=1), 0]]
        chosen[points[~chosen[points]][: max(_FOR_A_LINK - chosen[points].sum(), 0)]] = True
    return sights[chosen[sights.point]]
