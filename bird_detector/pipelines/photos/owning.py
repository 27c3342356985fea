"""Giving each piece of ground to one photo."""

from __future__ import annotations

import collections
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from ...imagery.photos.camera import Floats
from ...imagery.photos.terrain import Terrain
from .aligning import TAGS, Placed

#: Shares of a photo's width and height. Its rim, which cuts birds, gets only ground that is inside no photo.
_MIDDLE, _INSIDE, _WHOLE = _ZONES = 0.7, 0.95, 1.0
_RIM = 0.06  #: how far from its own ground a photo's rim is taken, as a share of its side
_SPACING = 0.45  #: a photo is spared if its middle lies within this share of a frame of another's
_OTHER_SCALE = 1.6  #: the ratio of pixel sizes from which two photos, or two parts of one, are not alike
_OBLIQUE = 30
_SLIVER_M = 0.0008
_OUTLINE = shapely.get_coordinates(shapely.box(-0.5, -0.5, 0.5, 0.5).segmentize(1 / 8))


@dataclass(frozen=True)
class Footprint:
    placed: Placed
    zones: dict[float, shapely.Geometry]
    middle: Floats  #: (3,)

    @classmethod
    def of(cls, placed: Placed, terrain: Terrain) -> Footprint:
        shares = np.vstack([*(zone * _OUTLINE for zone in _ZONES), [0, 0]]) + 0.5
        points = terrain.pixel_to_world(placed.camera, shares * placed.camera.lens.size)
        zones = shapely.make_valid(shapely.polygons(points[:-1, :2].reshape(len(_ZONES), -1, 2)), method="structure")
        return cls(placed, dict(zip(_ZONES, zones, strict=True)), points[-1])

    @property
    def whole(self) -> shapely.Geometry:
        return self.zones[_WHOLE]

    @property
    def pixel_cm(self) -> float:
        return 100 * float(self.placed.camera.depths(self.middle)) / self.placed.camera.lens.focal


@dataclass(frozen=True)
class Claim:
    """Ground that one photo answers for, and shows at about one scale."""

    footprint: Footprint
    ground: shapely.Geometry
    pixel_cm: float

    @property
    def placed(self) -> Placed:
        return self.footprint.placed


def share_out(footprints: Sequence[Footprint], terrain: Terrain, area: shapely.Geometry | None) -> list[Claim]:
    """The best photos choose first. Among equals, ground goes to the one whose middle is nearest."""
    parts: dict[int, list[shapely.Geometry]] = collections.defaultdict(list)
    taken = shapely.Polygon()
    for rows, zone in _turns(footprints):
        zones = np.array([footprints[row].zones[zone] for row in rows])
        middles = np.array([footprints[row].middle[:2] for row in rows])
        shapely.prepare(taken)
        free = np.array([_free(each, taken) for each in zones])
        open_rows = np.flatnonzero(shapely.area(free) > 0)
        tree = shapely.STRtree(free)
        for i in open_rows:
            rivals = np.setdiff1d(tree.query(free[i], "intersects"), [i])
            parts[rows[i]].append(_nearest_part(free[i], middles[i], zones[rivals], middles[rivals], rivals < i))
        taken = shapely.union_all([taken, *zones[open_rows]])
    grounds = {row: _without_slivers(parts[row]) for row in reversed(parts)}  # the last to choose lie furthest out
    for reach, row in itertools.product((_RIM, 1), grounds):
        whole = footprints[row].whole
        shapely.prepare(taken)
        if not taken.covers(whole):
            rim = polygonal(whole & grounds[row].buffer(reach * np.sqrt(whole.area), join_style="mitre"))
            grounds[row], taken = _without_slivers([grounds[row], rim - taken]), taken | rim
    claims = []
    for row, ground in grounds.items():
        ground = ground if area is None else polygonal(ground & area)
        if ground.area:
            claims += _by_scale(footprints[row], ground, terrain)
    return claims


def _without_slivers(parts: Sequence[shapely.Geometry]) -> shapely.Geometry:
    whole = shapely.union_all(shapely.buffer(parts, _SLIVER_M / 4, join_style="mitre"))
    return whole.buffer(-1.25 * _SLIVER_M, join_style="mitre").buffer(_SLIVER_M, join_style="mitre")


def polygonal(shape: shapely.Geometry) -> shapely.Geometry:
    """Without the lines and points that an overlay may leave."""
    return shape.buffer(0) if shape.geom_type not in ("Polygon", "MultiPolygon") else shape


def _free(zone: shapely.Geometry, taken: shapely.Geometry) -> shapely.Geometry:
    return shapely.Polygon() if taken.covers(zone) else zone - taken


def _turns(footprints: Sequence[Footprint]) -> list[tuple[list[int], float]]:
    """Who chooses when, and from which zone.

    Photos that are lined up go before those placed by tags, and the usual scale and view before others. Flights go one
    after the other, the longest first: birds move between flights, so these should meet along as few borders as can be.
    """
    usual = np.median([each.pixel_cm for each in footprints])
    sizes = collections.Counter(each.placed.shot.flight for each in footprints)
    tiers: dict[tuple[bool, ...], dict[int, list[int]]] = {}
    for row, each in sorted(enumerate(footprints), key=lambda item: -sizes[item[1].placed.shot.flight]):
        coarse, fine = each.pixel_cm > _OTHER_SCALE * usual, each.pixel_cm < usual / _OTHER_SCALE
        tier = each.placed.method == TAGS, bool(coarse), each.placed.camera.tilt > _OBLIQUE, bool(fine)
        tiers.setdefault(tier, {}).setdefault(each.placed.shot.flight, []).append(row)
    turns = []
    for _, flights in sorted(tiers.items()):
        few = [_thinned(footprints, rows) for rows in flights.values()]
        turns += [(rows, zone) for zone in (_MIDDLE, _INSIDE)[len(few) == 1 :] for rows in few]
        turns += [(rows, _INSIDE) for rows in flights.values()]
    return turns


def _thinned(footprints: Sequence[Footprint], rows: list[int]) -> list[int]:
    """Enough photos to cover the ground with their middles. Fewer photos mean less decoding and fewer borders."""
    middles, chosen = np.array([footprints[row].middle for row in rows]), []
    spared = np.zeros(len(rows), bool)
    for i, row in enumerate(rows):
        if not spared[i]:
            chosen.append(row)
            camera = footprints[row].placed.camera
            spared |= np.abs(camera.world_to_pixel(middles) / camera.lens.size - 0.5).max(axis=1) < _SPACING
    return chosen


def _nearest_part(
    free: shapely.Geometry, middle: Floats, zones: np.ndarray, middles: Floats, earlier: np.ndarray
) -> shapely.Geometry:
    """What is left of ``free`` when each rival has taken the part of its zone that is nearer to it."""
    away = middles - middle + np.where(earlier, -1e-6, 1e-6)[:, None]  # a copy of a photo has the same middle
    order = np.argsort(np.hypot(*away.T))
    sides = _strips(middle + away / 2, away, 0, 1e4)
    for zone, side in zip(zones[order], sides[order], strict=True):
        if free.intersects(side):
            free = polygonal(free - polygonal(zone & side))
    return free


def _strips(origins: Floats, directions: Floats, near: float | Floats, far: float | Floats) -> np.ndarray:
    """Wide rectangles, from ``near`` to ``far`` metres along the directions."""
    along = directions / np.hypot(*directions.T)[..., None]
    across = 1e4 * along[..., ::-1] * [1, -1]
    start, end = (origins + along * np.asarray(distance)[..., None] for distance in (near, far))
    return shapely.polygons(np.stack([start - across, start + across, end + across, end - across], axis=-2))


def _by_scale(footprint: Footprint, ground: shapely.Geometry, terrain: Terrain) -> list[Claim]:
    """An oblique photo's ground is cut into bands, since its far birds are much smaller than its near ones."""
    camera = footprint.placed.camera
    axis = camera.rotation[:, 2]
    along = (shapely.get_coordinates(ground) - footprint.middle[:2]) @ axis[:2]
    middle = float(camera.depths(footprint.middle))
    nearest, farthest = np.maximum(middle + np.array([along.min(), along.max()]), middle / 10)
    pieces = [ground]
    if (count := int(np.ceil(np.log(farthest / nearest) / np.log(_OTHER_SCALE)))) > 1:
        edges = (np.geomspace(nearest, farthest, count + 1) - middle) / np.hypot(*axis[:2])
        edges[[0, -1]] = -1e4, 1e4
        pieces = [polygonal(ground & strip) for strip in _strips(footprint.middle[:2], axis[:2], edges[:-1], edges[1:])]
    pieces = [piece for piece in pieces if piece.area]
    depths = camera.depths(terrain.on(shapely.get_coordinates(shapely.centroid(pieces)))).clip(middle / 10)
    return [
        Claim(footprint, piece, 100 * d / camera.lens.focal) for piece, d in zip(pieces, depths.tolist(), strict=True)
    ]
