"""The tables of a survey that was made from photos."""

from __future__ import annotations

import collections
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import pyproj
import shapely

from ...imagery.photos.camera import heading_of
from ...imagery.photos.terrain import Terrain
from ...spec.survey import GRID, OWN_PIXELS, PIXEL_BOX, REJECTED
from ..naming import Jury
from ..placing import bird_table, numbered, polygons
from .folder import Folder
from .owning import Footprint
from .seams import Flags, Seen
from .views import View, to_map, to_pixels

LEFT_OUT, MISSING = "left out", "missing"
_GRID_SIDE = 10
_WELD_M = 0.001  #: neighbours overlap by this much, so that their union has no cracks
_COLUMNS = {
    **dict.fromkeys(["source", "placed_by", "reason", "taken"], "string"),
    **dict.fromkeys(["birds", "flight", "block", "matches", "width", "height"], "Int32"),
    **dict.fromkeys(["area_m2", "pixel_cm", "seam_m", "error_m", "x", "y", "height_m", "heading", "tilt"], float),
    **dict.fromkeys(["camera", GRID, OWN_PIXELS], "string"),
}


def bird_tables(
    seen: Seen, kept: Flags, sources: Sequence[str], jury: Jury, boxes: bool, crs: pyproj.CRS
) -> tuple[gpd.GeoDataFrame, gpd.GeoDataFrame]:
    """Birds and candidates, photo by photo. ``sources`` name the views' photos."""
    names, tables = np.array(sources, object), []
    rank = np.unique(names, return_inverse=True)[1]
    for rows in np.flatnonzero(kept & seen.counted), np.flatnonzero(kept & ~seen.counted):
        rows = rows[np.argsort(rank[seen.view[rows]], kind="stable")]
        found, sizes_cm = seen.found[rows], 100 * seen.sides[rows].max(axis=1)
        table = bird_table(found, seen.corners[rows], sizes_cm, names[seen.view[rows]], jury, boxes)
        tables.append(table.assign(**dict(zip(PIXEL_BOX, found.boxes.round(2).T, strict=True))))
    return numbered(tables[:1], crs, 1), numbered(tables[1:], crs, len(tables[0]) + 1)


def coverage_table(
    views: Sequence[View], searched: Sequence[shapely.Geometry], folder: Folder, terrain: Terrain, crs: pyproj.CRS
) -> gpd.GeoDataFrame:
    """Each photo's own ground, less what was blank in it. ``searched`` is in the views' pixels."""
    pieces = collections.defaultdict(list)
    for view, shown in zip(views, searched, strict=True):
        ground = view.claim.ground
        blank = (view.area - shown).buffer(-2, join_style="mitre").buffer(4, join_style="mitre")
        if blank.area:
            ground -= to_map(shapely.affinity.translate(blank, *view.part.box[:2]), view.camera, terrain)
        if ground.area:
            pieces[view.path].append((polygons(ground), view.claim.pixel_cm))
    rows = []
    for path in sorted(pieces):
        grounds, sizes = zip(*pieces[path], strict=True)
        areas, welded = shapely.area(grounds), shapely.union_all(shapely.buffer(grounds, _WELD_M, join_style="mitre"))
        rows.append((folder.names[path], areas.sum(), np.average(sizes, weights=areas), polygons(welded)))
    table = pd.DataFrame(rows, columns=["source", "area_m2", "pixel_cm", "geometry"])
    return gpd.GeoDataFrame(table.astype({"area_m2": float, "pixel_cm": float}), geometry="geometry", crs=crs)


def footprint_table(
    folder: Folder, footprints: Sequence[Footprint], views: Sequence[View], terrain: Terrain, coverage: gpd.GeoDataFrame
) -> gpd.GeoDataFrame:
    """A row for every file, without its count of birds."""
    own = collections.defaultdict(list)
    for view in views:
        own[view.path].append(view)
    rows: dict[Path, dict[str, Any]] = {
        path: {"placed_by": MISSING if path in folder.missing else LEFT_OUT, "reason": f"It {reason}."}
        for path, reason in folder.reasons.items()
    }
    blocks = collections.Counter(each.placed.block for each in footprints)
    numbers = {block: number for number, (block, _) in enumerate(blocks.most_common(), 1)}
    for each in footprints:
        path = each.placed.shot.tags.path
        rows[path] = _placed_row(each, own[path], terrain) | {"block": numbers[each.placed.block]}
    table = pd.DataFrame([{"source": name, **rows[path]} for path, name in folder.names.items()])
    owned = table.source.map(dict(zip(coverage.source, coverage.area_m2.round(2), strict=True)))
    table["area_m2"] = owned.astype(float).fillna(0).where(table.geometry.notna())
    shapes = gpd.GeoSeries(table.geometry.where(table.geometry.notna(), None), crs=coverage.crs)
    return gpd.GeoDataFrame(table.reindex(columns=[*_COLUMNS]).astype(_COLUMNS), geometry=shapes)


def with_counts(footprints: gpd.GeoDataFrame, birds: pd.DataFrame) -> gpd.GeoDataFrame:
    """A photo that was left out has no count, which is not a count of 0."""
    counts = footprints.source.map(birds.source[birds.status != REJECTED].value_counts()).astype(float)
    return footprints.assign(birds=counts.fillna(0).where(footprints.geometry.notna()).astype("Int32"))


def _placed_row(footprint: Footprint, views: Sequence[View], terrain: Terrain) -> dict[str, Any]:
    placed = footprint.placed
    camera, tags = placed.camera, placed.shot.tags
    row = {
        "placed_by": placed.method,
        "reason": "Its yaw was wrong, and was found from its matches." if placed.turned else None,
        "taken": tags.time and tags.time.isoformat(),
        "flight": placed.shot.flight + 1,
        "matches": placed.matches,
        "width": tags.size[0],
        "height": tags.size[1],
        "pixel_cm": round(footprint.pixel_cm, 3),
        "seam_m": round(placed.seam_error, 3),
        "error_m": round(placed.map_error, 2),
        "x": round(camera.position[0], 3),
        "y": round(camera.position[1], 3),
        "height_m": round(camera.position[2] - footprint.middle[2], 2),
        "heading": round(heading_of(camera.rotation), 2),
        "tilt": round(camera.tilt, 2),
        "camera": tags.camera,
        "geometry": polygons(footprint.whole),
    }
    if boxes := [view.part.box for view in views]:
        first, last = np.min(boxes, axis=0)[:2], np.max(boxes, axis=0)[2:]
        pixels = np.stack(np.meshgrid(*np.linspace(first, last, _GRID_SIDE).T), axis=-1).reshape(-1, 2).round(1)
        grid = np.hstack([pixels, terrain.pixel_to_world(camera, pixels)[:, :2].round(4)])
        row[GRID] = json.dumps(grid.tolist(), separators=(",", ":"))
        outline = to_pixels(shapely.union_all([view.claim.ground for view in views]), camera, terrain)
        row[OWN_PIXELS] = shapely.to_wkt(polygons(shapely.set_precision(outline.buffer(3, quad_segs=1).simplify(1), 1)))
    return row
