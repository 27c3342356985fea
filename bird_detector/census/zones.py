"""The parts of a survey that birds are counted in."""

from __future__ import annotations

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from ..spec.errors import InputError
from ..spec.messages import log
from ..spec.options import StrPath, split_source
from ..spec.text import tidy
from ..storage.birds import BirdLayer
from ..storage.vectors import find_field, only_polygons, read_layer

MAX_ZONES = 50_000
ALL_BIRDS, WHOLE_SURVEY, OUTSIDE, SHARED = "All birds", "Whole survey", "Outside the zones", "Compared ground"

_NAME_FIELDS = ("zone", "name", "colony", "site", "nom", "nombre", "zona")


def read_zones(source: StrPath, layer: BirdLayer, field: str | None = None) -> gpd.GeoSeries:
    """Polygons on the birds' map, by name. Those of one name are one zone, and those without go by their number."""
    file = split_source(source)[0].name
    frame = read_layer(source, "Polygon")
    if not isinstance(frame, gpd.GeoDataFrame) or not (is_area := shapely.area(frame.geometry.array) > 0).any():
        raise InputError(f"{file} holds no polygons. Draw the zones, and save the layer.")
    if is_area.sum() > MAX_ZONES:
        raise InputError(f"{file} is over the limit of {MAX_ZONES:,} zones. Keep those of the site, or join some.")
    column = find_field(frame, *([field] if field else _NAME_FIELDS))
    if field and not column:
        fields = ", ".join(frame.columns.drop("geometry"))
        raise InputError(f"{file} has no field '{field}'. Choose the zones' names from: {fields}.")
    given = frame[column].convert_dtypes() if column else [None] * len(frame)
    names = [tidy("" if pd.isna(name) else str(name)) or f"Zone {i}" for i, name in enumerate(given, 1)]
    zones = frame.geometry.set_axis(pd.Index(names, name="zone"))[is_area]
    if taken := {WHOLE_SURVEY, OUTSIDE, SHARED} & set(zones.index):
        raise InputError(f"A zone of {file} is called '{min(taken)}', which names a row of the result. Rename it.")
    if zones.index.has_duplicates:
        zones = zones.to_frame().dissolve("zone", sort=False).geometry
    zones = layer.place(zones, f"The zones of {file}")
    if frame.crs is None or layer.birds.crs is None:
        site = shapely.box(*shapely.total_bounds([layer.coverage, *layer.birds.geometry]))
        if site and not zones.envelope.intersects(site.buffer(site.length / 100 or 1e-6)).any():
            raise InputError(f"The zones of {file} lie far from the birds, and one of the two has no CRS. Assign it.")
    mixed = zones.geom_type == "GeometryCollection"
    zones[mixed] = [*map(only_polygons, zones[mixed])]
    return zones


def warn_of_overlap(by_zone: pd.Series, total: int | None) -> None:
    """``by_zone`` counts all birds, those outside the zones too."""
    if pd.notna(total) and (extra := by_zone.sum() - total) > 0:
        log.warning("The zones overlap. A bird in several is counted in each, so they sum to %d too many.", extra)


def members(shapes: NDArray[np.object_], xy: NDArray[np.float64]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Pairs of a point and a shape that it is in. A point on a border that shapes share is in the first of them."""
    order = np.argsort(xy[:, 0])
    x, y = np.ascontiguousarray(xy[order].T)
    shapely.prepare(shapes)
    found = [np.empty(0, np.intp)]
    for own, (left, bottom, right, top) in zip(shapes, shapely.bounds(shapes), strict=True):
        first, last = x.searchsorted(left), x.searchsorted(right, "right")
        rows = first + np.flatnonzero((y[first:last] >= bottom) & (y[first:last] <= top))
        found.append(order[rows[shapely.intersects_xy(own, x[rows], y[rows])]])
    point, shape = np.concatenate(found), np.repeat(np.arange(len(shapes)), [*map(len, found[1:])])

    shared = np.flatnonzero(np.bincount(point)[point] > 1)
    inside = shapely.contains_xy(shapes[shape[shared]], xy[point[shared]])
    kept = np.ones(len(point), bool)
    kept[shared] = inside
    on_borders = shared[~np.isin(point[shared], point[shared[inside]])]
    kept[on_borders[np.unique(point[on_borders], return_index=True)[1]]] = True
    return point[kept], shape[kept]


def holder(shapes: NDArray[np.object_], xy: NDArray[np.float64]) -> NDArray[np.intp]:
    """For each point, which of the shapes it is in, or -1. The shapes do not overlap."""
    point, shape = members(shapes, xy)
    found = np.full(len(xy), -1)
    found[point] = shape
    return found
