"""A table with coordinates, as a layer."""

from __future__ import annotations

from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pyproj
import shapely
from numpy.typing import NDArray

from ..spec.errors import InputError
from ..spec.options import StrPath, split_source
from .cells import EMPTY, refuse
from .rows import Column, MissingColumns, read_text
from .typed import read_table

DEGREES, WKT = ["longitude", "latitude"], "wkt"
PLACE_COLUMNS = (
    Column("x", float, ("easting", "point_x", "xcoord"), required=False),
    Column("y", float, ("northing", "point_y", "ycoord"), required=False),
    Column("longitude", float, ("lon", "long", "lng", "decimalLongitude", "longitud"), required=False, unit="deg"),
    Column("latitude", float, ("lat", "decimalLatitude", "latitud"), required=False, unit="deg"),
    Column(WKT, str, ("geometry", "geom", "wkt_geom"), required=False),
)
IMAGE_COLUMN = Column("image", str, ("image_path", "image_name", "filename", "file", "photo"), required=False)


def read_places(source: StrPath) -> gpd.GeoDataFrame:
    """Its other columns stay text. Only degrees, or a .prj file beside it, give it a CRS."""
    path = split_source(source)[0]
    try:
        table = read_table(source, PLACE_COLUMNS, others=True)
    except MissingColumns:
        table = pd.DataFrame()
    in_pixels = {IMAGE_COLUMN.name, *IMAGE_COLUMN.aliases, "frame"} & set(map(str.lower, table))
    if WKT in table:
        shapes, crs = read_shapes(path, table[WKT]), crs_beside(path)
    elif set(DEGREES) <= set(table):
        check_degrees(path, table)
        shapes, crs = _points(path, table[DEGREES]), pyproj.CRS(4326)
    elif {"x", "y"} <= set(table) and not in_pixels:
        shapes, crs = _points(path, table[["x", "y"]]), crs_beside(path)
    else:
        raise InputError(
            f"{path.name} has no places on a map. Give it the columns longitude and latitude, or x and y, or choose a "
            "layer, such as a survey GeoPackage."
        )
    fields = table.drop(columns=[column.name for column in PLACE_COLUMNS], errors="ignore").reset_index(drop=True)
    return gpd.GeoDataFrame(fields.mask(fields == ""), geometry=gpd.array.from_shapely(shapes, crs))


def read_shapes(path: Path, texts: pd.Series) -> NDArray[np.object_]:
    shapes = shapely.from_wkt(texts.to_numpy(object), on_invalid="ignore")
    refuse(path, texts, ~np.isfinite(shapely.bounds(shapes)).all(axis=1), "is no point or polygon in WKT. Correct it.")
    return shapely.force_2d(shapes)


def check_degrees(path: Path, table: pd.DataFrame) -> None:
    for name, limit in zip(DEGREES, (360, 90), strict=True):
        refuse(path, table[name], table[name].abs() > limit, "is not in degrees. Correct it.")


def crs_beside(path: Path) -> pyproj.CRS | None:
    """QGIS can write it beside a CSV file."""
    if not (file := path.with_suffix(".prj")).is_file() or path.with_suffix(".shp").exists():
        return None
    try:
        return pyproj.CRS.from_wkt(read_text(file))
    except pyproj.exceptions.CRSError as error:
        raise InputError(f"{file.name} describes no CRS. Save the layer again, or delete that file.") from error


def _points(path: Path, xy: pd.DataFrame) -> NDArray[np.object_]:
    for name in xy:
        refuse(path, pd.Series("", xy.index, name=name), xy[name].isna(), EMPTY)
    return shapely.points(xy.to_numpy(float))
