"""Colonies of one species, from its birds' spacing. Everything here is in metres. docs/colonies.md gives the method."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import Delaunay, KDTree

from ..storage.vectors import only_polygons

Points = NDArray[np.float64]  #: (n, 2)
Rows = NDArray[np.intp]

_NEIGHBOURS = 8  #: a bird's reach is the distance that takes in so many others
_LEAST_REACH, _WIDEST_LINK, _STEP = 0.05, 50.0, 1.2
_SETTLED = 1.8  #: a group is whole once links this many times its mean reach add nobody
_CONTRAST = 4  #: times the density of the species' other birds
_CROWDED = 0.1  #: birds a square metre
_EVEN, _CHANCE = 0.35, 0.45  #: nearest neighbour over reach, which is 0.32 at random, and its play in a group of one
_LOOSER_BESIDE, _LOOSER_APART = 3, 6  #: times the reach in the species' denser colonies
_SPAN = 2.4  #: the longest side of an outline's triangles, in reaches
_MARGIN = 0.33  #: of the ground's side that one bird has


@dataclass(frozen=True)
class Colony:
    outline: shapely.Polygon | shapely.MultiPolygon
    count: int
    neighbour_m: float  #: the median distance from its birds to their nearest neighbours


def find_colonies(
    xy: Points, extent_m2: float, searched: shapely.Geometry | None, gap: float | None, min_birds: int
) -> list[Colony]:
    """The largest first. ``extent_m2`` is the ground over which the survey's birds of every species are spread."""
    if len(xy) < min_birds:
        return []
    xy = xy[np.lexsort(xy.T[::-1])]  # neighbours lie near in memory, and a colony's birds in one slice
    k = min(_NEIGHBOURS, min_birds - 1)
    distances, neighbours = KDTree(xy, balanced_tree=False).query(xy, range(2, k + 2))
    nearest, reach = distances[:, 0], distances[:, -1].clip(_LEAST_REACH)
    groups = [np.arange(len(xy))] if gap else _groups(nearest, reach, neighbours, extent_m2, min_birds)
    shapes = []
    for rows in groups:
        usual = float(np.median(reach[rows]))
        margin = _MARGIN * usual * np.sqrt(np.pi / k)
        shapes.append(_outline(xy[rows], gap or _SPAN * usual, min(margin, gap / 2) if gap else margin))
    colonies = []
    x, y = np.ascontiguousarray(xy.T)
    for outline in shapely.get_parts(shapely.union_all(shapes)):
        left, bottom, right, top = outline.bounds
        first, last = np.searchsorted(x, [left, right])
        rows = first + np.flatnonzero((y[first:last] >= bottom) & (y[first:last] <= top))
        shapely.prepare(outline)
        rows = rows[shapely.contains_xy(outline, xy[rows])]
        if len(rows) >= min_birds:
            if searched and searched.boundary.intersects(outline) and shapely.intersects_xy(searched, xy[rows]).all():
                outline = only_polygons(outline & searched)  # nothing is known of the ground beyond
            colonies.append(Colony(outline, len(rows), float(np.median(nearest[rows]))))
    return sorted(colonies, key=lambda colony: -colony.count)


def _groups(nearest: Points, reach: Points, neighbours: Rows, extent_m2: float, min_birds: int) -> Iterator[Rows]:
    """Link birds at growing distances, and take out each group as soon as it is whole and looks like a colony."""
    free = np.ones(len(reach), bool)
    k = neighbours.shape[1]
    for link in np.exp(np.arange(np.log(_SETTLED * _LEAST_REACH), np.log(_WIDEST_LINK), np.log(_STEP))):
        linked = free & (reach <= link)
        rows = np.flatnonzero(linked)
        if len(rows) < min_birds or np.partition(reach[rows], min_birds - 1)[:min_birds].mean() * _SETTLED > link:
            continue
        ends = neighbours[rows]
        start, column = np.nonzero(linked[ends])
        pairs = start, (np.cumsum(linked) - 1)[ends[start, column]]
        group = connected_components(coo_array((np.ones(len(start), bool), pairs), (len(rows),) * 2), False)[1]
        size = np.bincount(group)
        usual = np.bincount(group, reach[rows]) / size
        density = k / (np.pi * usual**2)
        evenness = np.bincount(group, nearest[rows]) / size / usual * np.sqrt(k / _NEIGHBOURS)
        even = evenness >= _EVEN + _CHANCE / np.sqrt(size)
        found = (size >= min_birds) & (link >= _SETTLED * usual)
        found &= even | (density >= _CROWDED) | (density * extent_m2 >= _CONTRAST * free.sum())
        if found.any() and not free.all():  # loafers stand much further apart than the nests that were found
            beside = np.bincount(group, ~free[ends].all(axis=1)) > 0
            limit = np.where(beside, _LOOSER_BESIDE, _LOOSER_APART) * np.median(reach[~free])
            found &= (usual <= limit) | (size > (~free).sum())
        members = np.split(rows[np.argsort(group, kind="stable")], np.cumsum(size)) if found.any() else []
        for index in np.flatnonzero(found):
            own, touched = members[index], neighbours[members[index]]
            yield np.union1d(own, touched[~free[touched]])
            free[own] = False


def _outline(xy: Points, span: float, margin: float) -> shapely.Geometry:
    """The triangles between birds with no side over ``span``, and the lines of birds that stick out, with a margin."""
    middle, radius = xy.mean(axis=0), np.ptp(xy, axis=0).max() + 2 * span
    frame = middle + 2 * radius * np.array([[-1, -1], [-1, 1], [1, 1], [1, -1]])  # so that one row of birds will do
    xy = np.concatenate([xy, frame])
    mesh = Delaunay(xy - middle)
    sides = mesh.simplices[:, [[1, 2], [2, 0], [0, 1]]]  # each lies opposite a corner, as its neighbours do
    short = np.abs(np.diff((xy @ [1, 1j])[sides])[..., 0]) <= span
    kept = short.all(axis=1)
    beyond = np.append(kept, False)[mesh.neighbors]
    rim = shapely.multilinestrings(shapely.linestrings(xy[sides[kept[:, None] & ~beyond]]))
    loose = sides[short & ~kept[:, None] & ~beyond]
    lines = shapely.line_merge(shapely.multilinestrings(shapely.linestrings(xy[loose[loose[:, 0] < loose[:, 1]]])))
    piles = shapely.points(xy[np.setdiff1d(mesh.coplanar[:, 2], sides[short])])  # birds on one spot, far from others
    parts = np.concatenate([shapely.get_parts(shapely.build_area(rim)), shapely.get_parts(lines), piles])
    return shapely.union_all(shapely.buffer(parts, margin, quad_segs=3))
