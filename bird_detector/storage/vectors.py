"""Reading the vector layers that users bring, and writing ours."""

from __future__ import annotations

import contextlib
import sqlite3
import warnings
from pathlib import Path
from typing import Any

import geopandas as gpd
import pandas as pd
import pyogrio
import pyproj
import shapely
from pyogrio.errors import DataLayerError, DataSourceError

from ..spec.errors import InputError
from ..spec.options import StrPath


def split_source(source: StrPath) -> tuple[Path, str | None]:
    """The file and the layer of ``path|layername=name``."""
    path, _, layer = str(source).partition("|layername=")
    return Path(path), layer or None


def layer_names(path: Path, geometry: str = "") -> list[str]:
    """The file's layers, or those whose geometry type can hold ``geometry``, such as "Polygon"."""
    if not path.exists():
        raise InputError(f"{path} does not exist. Check its name, and that its drive is connected.")
    try:
        layers = pyogrio.list_layers(path)
    except DataSourceError as error:
        raise InputError(f"{path.name} is not a vector file that can be read. Save it as a GeoPackage.") from error
    return [name for name, kind in layers if not geometry or (kind and (geometry in kind or kind == "Unknown"))]


def read_layer(source: StrPath, geometry: str = "", prefer: str = "") -> gpd.GeoDataFrame:
    """The named layer, else the one called ``prefer``, else the only one with such geometry; made flat and valid."""
    path, layer = split_source(source)
    names = layer_names(path, "" if layer else geometry)
    if not names:
        raise InputError(f"{path.name} has no {geometry.lower() or 'vector'} layer. Choose another file.")
    layer = layer or (prefer if prefer in names else names[0] if len(names) == 1 else None)
    if layer not in names:
        raise InputError(f"Say which layer of {path.name} to use, as '{path.name}|layername=NAME': {', '.join(names)}.")
    try:
        frame = pyogrio.read_dataframe(path, layer=layer, force_2d=True, on_invalid="fix")
    except (DataSourceError, DataLayerError) as error:
        raise InputError(f"{path.name} is damaged ({error}). Save it again.") from error
    if isinstance(frame, gpd.GeoDataFrame):
        frame.geometry = frame.geometry.make_valid()
    return frame


def in_crs(shapes: gpd.GeoSeries, crs: pyproj.CRS | None, name: str) -> gpd.GeoSeries:
    """The shapes in another CRS. Where either has none, their coordinates are taken to agree."""
    if shapes.crs is None or crs is None or shapes.crs == crs:
        return shapes
    try:
        return shapes.to_crs(crs)
    except pyproj.exceptions.ProjError as error:
        raise InputError(f"{name} cannot be moved from {shapes.crs.name} to {crs.name}. Give both one CRS.") from error


def read_area(source: StrPath) -> gpd.GeoSeries:
    """A layer's polygons as one shape, with enough vertices to keep its course in another CRS."""
    frame = read_layer(source, "Polygon")
    parts = shapely.get_parts(shapely.get_parts(frame.geometry.array)) if isinstance(frame, gpd.GeoDataFrame) else []
    area = shapely.union_all([part for part in parts if part.geom_type == "Polygon"])
    if area.is_empty:
        raise InputError(f"{split_source(source)[0].name} holds no polygons. Draw the area, and save the layer.")
    return gpd.GeoSeries([area.segmentize(area.length / 400)], crs=frame.crs)


def write_layer(table: pd.DataFrame, path: Path, layer: str | None = None, **options: Any) -> None:
    """Write a layer in the format of the path's extension, with pyogrio's options. Any failure is an OSError."""
    if path.suffix.lower() == ".gpkg":
        options["dataset_options"] = {"VERSION": "1.2"}  # older QGIS warns about later ones
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "'crs' was not provided")
            pyogrio.write_dataframe(table, path, layer=layer, **options)
        # GDAL does not report a full disk for every format, so look for the last row.
        if len(table) and len(pyogrio.read_dataframe(path, layer=layer, skip_features=len(table) - 1)) != 1:
            raise OSError("it came out cut short")
    except (DataLayerError, DataSourceError) as error:
        raise OSError(str(error)) from error


def copy_geopackage(source: Path, target: Path) -> None:
    """Through SQLite, since edits that QGIS has saved may still lie in its write-ahead log."""
    try:
        with contextlib.closing(sqlite3.connect(source)) as old, contextlib.closing(sqlite3.connect(target)) as new:
            old.backup(new)
    except sqlite3.Error as error:
        raise OSError(str(error)) from error
