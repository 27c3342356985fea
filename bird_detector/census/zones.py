"""The parts of a survey that birds are counted in."""

from __future__ import annotations

import geopandas as gpd
import numpy as np
import pandas as pd
import pyproj
import shapely
from numpy.typing import NDArray

from ..spec.errors import InputError
from ..spec.options import StrPath
from ..storage.vectors import in_crs, read_layer, split_source

_NAME_FIELDS = ("zone", "name", "colony", "site", "nom", "nombre", "zona")


def read_zones(source: StrPath, crs: pyproj.CRS | None, field: str | None = None) -> gpd.GeoSeries:
    """Polygons in ``crs``, indexed by name. Those of one name are one zone, and those without go by their number."""
    file = split_source(source)[0].name
    frame = read_layer(source, "Polygon")
    if not isinstance(frame, gpd.GeoDataFrame) or not (is_area := shapely.area(frame.geometry.array) > 0).any():
        raise InputError(f"{file} holds no polygons. Draw the zones, and save the layer.")
    columns = {column.casefold(): column for column in frame.columns.drop("geometry")}
    if field and field.casefold() not in columns:
        raise InputError(f"{file} has no field '{field}'. Choose the zones' names from: {', '.join(columns.values())}.")
    column = next((columns[name] for name in ([field.casefold()] if field else _NAME_FIELDS) if name in columns), None)
    given = frame[column].convert_dtypes() if column else [None] * len(frame)
    names = [" ".join(("" if pd.isna(n) else str(n)).split()) or f"Zone {i}" for i, n in enumerate(given, 1)]
    zones = frame[["geometry"]].assign(zone=names)[is_area].dissolve("zone", sort=False).geometry
    if zones.crs != crs:  # long edges bend in another CRS
        zones = in_crs(zones.segmentize(shapely.length(zones.array) / 400), crs, "The zones")
    if not np.isfinite(zones.total_bounds).all():
        raise InputError(f"The zones of {file} cannot be placed on the birds' map. Check the CRS of each.")
    return zones.make_valid()


def members(shapes: NDArray[np.object_], xy: NDArray[np.float64]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Pairs of a point and a shape that it is in. A point on a border that shapes share is in the first of them."""
    points = shapely.points(xy)
    tree = shapely.STRtree(points)
    shape, point = tree.query(shapes, "contains")
    edge_shape, edge_point = tree.query(shapely.boundary(shapes), "intersects")
    first = np.unique(edge_point, return_index=True)[1]
    first = first[~np.isin(edge_point[first], point)]
    return np.r_[point, edge_point[first]], np.r_[shape, edge_shape[first]]


def holder(shapes: NDArray[np.object_], xy: NDArray[np.float64]) -> NDArray[np.intp]:
    """For each point, which of the shapes it is in, or -1. The shapes do not overlap."""
    point, shape = members(shapes, xy)
    found = np.full(len(xy), -1)
    found[point] = shape
    return found
