"""Reading the vector layers that users bring, and writing ours."""

from __future__ import annotations

import contextlib
import functools
import os
import re
import sqlite3
import struct
import warnings
from collections.abc import Collection
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio
import pyproj
import shapely
from pyogrio.errors import DataLayerError, DataSourceError

from ..spec.errors import InputError
from ..spec.messages import log
from ..spec.options import StrPath
from ..spec.options import split_source as split_source
from ..spec.text import heading_key
from .metres import REGION, beside, full_turn
from .places import read_places
from .rows import MAX_ROWS, read_bytes
from .typed import EXTENSIONS
from .workbooks import unpacked_size

#: GDAL reads the whole of these to open them, so their size is limited. That of others is told by their features.
_READ_WHOLE = (".geojson", ".json", ".kml", ".kmz", ".gml", ".gpx", ".zip")
MAX_LAYER_BYTES = 1024**3
_ANY = ("Unknown", "GeometryCollection")
_STRAIGHT_M, _STRAIGHT_DEGREES = 50, 0.0005  #: an edge this short is straight in any CRS


def layer_names(path: Path, geometry: str = "") -> list[str]:
    """The file's layers, or those whose geometry type can hold ``geometry``, such as "Polygon"."""
    return [name for name, kind in _layers(path) if not geometry or (kind and (geometry in kind or kind in _ANY))]


def spatial_layers(path: Path) -> list[str]:
    """QGIS keeps styles and the like in the other tables."""
    return [name for name, kind in _layers(path) if kind]


def protect_other_layers(path: Path, own: Collection[str]) -> None:
    """Refuse to replace a whole GeoPackage that holds more than the result's ``own`` layers."""
    is_filled = path.suffix.lower() == ".gpkg" and path.exists() and path.stat().st_size
    if is_filled and (others := set(layer_names(path)) - set(own)):
        raise InputError(f"{path.name} holds the layer '{min(others)}', which would be lost. Choose another output.")


def check_layer_size(path: Path) -> None:
    if path.suffix.lower() in _READ_WHOLE and path.is_file() and unpacked_size(path) > MAX_LAYER_BYTES:
        raise InputError(f"{path.name} is over the limit of {MAX_LAYER_BYTES // 1024**3} GB. Save it as a GeoPackage.")


def read_layer(source: StrPath, geometry: str = "", prefer: str = "") -> gpd.GeoDataFrame:
    """The named layer, else the one called ``prefer``, else the only one with such geometry; made flat and valid."""
    frame = read_stored(source, geometry, prefer)
    return made_valid(frame) if isinstance(frame, gpd.GeoDataFrame) else frame


def read_stored(source: StrPath, geometry: str = "", prefer: str = "") -> gpd.GeoDataFrame:
    """As ``read_layer``, with invalid shapes left as they are."""
    path, layer = split_source(source)
    frame = read_places(source) if path.suffix.lower() in EXTENSIONS else _read(path, layer, geometry, prefer)
    if not isinstance(frame, gpd.GeoDataFrame):
        return frame
    if frame.crs and not _means_its_crs(frame, path):
        frame = frame.set_crs(None, allow_override=True)
    return frame.set_geometry(_on_one_side(frame.geometry, None)) if full_turn(frame.crs) else frame


def made_valid(frame: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """Parts that overlap are joined, so that the ground they share stays inside."""
    shapes = frame.geometry
    if (invalid := (shapely.get_dimensions(shapes.array) > 0) & ~shapely.is_valid(shapes.array)).any():
        frame.loc[invalid, shapes.name] = shapes[invalid].make_valid(method="structure")
    return frame


def find_field(table: pd.DataFrame, *names: str) -> str | None:
    """The first of these that the table has, whatever its case, accents and punctuation."""
    keys = {heading_key(column): column for column in table.columns[::-1]}
    return next(filter(None, (name if name in table else keys.get(heading_key(name)) for name in names)), None)


def in_crs(shapes: gpd.GeoSeries, crs: pyproj.CRS | None, name: str, near: float | None = None) -> gpd.GeoSeries:
    """The shapes in another CRS. Where either has none, their coordinates are taken to agree.

    At the antimeridian they come to lie on one side: that of the x ``near``, if it is given.
    """
    try:
        shapes = shapes if shapes.crs is None or crs is None or shapes.crs == crs else shapes.to_crs(crs)
    except pyproj.exceptions.ProjError as error:
        raise InputError(f"{name} cannot be moved out of {shapes.crs.name}. Give the layers one CRS.") from error
    return _on_one_side(shapes, near)


def areas_in_crs(areas: gpd.GeoSeries, crs: pyproj.CRS | None, name: str, near: float | None = None) -> gpd.GeoSeries:
    """``in_crs`` for polygons, whose long edges bend in another CRS."""
    areas = in_crs(areas if areas.crs == crs else _with_vertices(areas), crs, name, near)
    if np.isinf(areas.total_bounds).any():
        raise InputError(f"{name} cannot be placed on the birds' map. Check the CRS of each.")
    return areas.make_valid(method="structure")


def read_area(source: StrPath) -> gpd.GeoSeries:
    """A layer's polygons as one shape, with enough vertices to keep its course in another CRS."""
    frame = read_layer(source, "Polygon")
    area = shapely.union_all(only_polygons(frame.geometry.array).geoms) if "geometry" in frame else shapely.Polygon()
    if area.is_empty:
        raise InputError(f"{split_source(source)[0].name} holds no polygons. Draw the area, and save the layer.")
    return _with_vertices(gpd.GeoSeries([area], crs=frame.crs))


def only_polygons(shapes: Any) -> shapely.MultiPolygon:
    """Without the lines and points that are left where shapes only touch."""
    parts = shapely.get_parts(shapely.get_parts(shapes))
    return shapely.MultiPolygon(list(parts[shapely.area(parts) > 0]))


def write_layer(table: pd.DataFrame, path: Path, layer: str | None = None, **options: Any) -> None:
    """Write a layer in the format of the path's extension, with pyogrio's options. Any failure is an OSError."""
    if path.suffix.lower() == ".gpkg":
        options["dataset_options"] = {"VERSION": "1.2"}  # older QGIS warns about later ones
    crs = table.crs if isinstance(table, gpd.GeoDataFrame) and path.suffix.lower() == ".geojson" else None
    if crs and crs.geodetic_crs and not crs.to_epsg():  # GeoJSON can only name a CRS by its code
        table = table.to_crs(4326)
    try:
        earlier = pyogrio.read_info(path, layer)["features"] if options.get("append") and path.exists() else 0
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "'crs' was not provided")
            pyogrio.write_dataframe(table, path, layer=layer, **options)
        if not _is_whole(table, path, layer, earlier + len(table)):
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


def _is_whole(table: pd.DataFrame, path: Path, layer: str | None, features: int) -> bool:
    """GDAL does not report a full disk for every format, so look for what it writes last."""
    if path.suffix.lower() == ".shp":
        with path.with_suffix(".dbf").open("rb") as file:
            rows, header, row = struct.unpack("<4xIHH", file.read(12).ljust(12, b"\0"))
            if not row or rows != features or file.seek(0, os.SEEK_END) < header + rows * row:
                return False
        with path.open("rb") as file:
            if 2 * int.from_bytes(file.read(28)[24:]) != file.seek(0, os.SEEK_END):  # the length that its header gives
                return False
    is_indexed = path.suffix.lower() == ".gpkg" and isinstance(table, gpd.GeoDataFrame)
    if is_indexed and not pyogrio.read_info(path, layer)["capabilities"]["fast_spatial_filter"]:
        return False
    try:
        return table.empty or len(pyogrio.raw.read(path, layer, skip_features=features - 1, return_fids=True)[1]) == 1
    except ValueError:  # FlatGeobuf, where it is cut short
        return False


def _layers(path: Path) -> list[tuple[str, str | None]]:
    """Each one's name and geometry type."""
    if not path.exists():
        raise InputError(f"{path} does not exist. Check its name, and that its drive is connected.")
    suffix, status = path.suffix.lower(), path.stat()
    if suffix in EXTENSIONS:
        return [(path.stem, "Unknown")]
    for part in (".shx", ".dbf") if suffix == ".shp" else ():  # GDAL would read on, without the species
        if not any(path.with_suffix(each).exists() for each in (part, part.upper())):
            raise InputError(f"{path.stem}{part} is missing. A shapefile is several files: copy them all.")
    check_layer_size(path)
    return _list_once(path.absolute(), status.st_mtime_ns, status.st_size) if suffix in _READ_WHOLE else _list(path)


def _list(path: Path, *_version: int) -> list[tuple[str, str | None]]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of the measures and heights that are dropped
            return [(name, kind) for name, kind in pyogrio.list_layers(_for_gdal(path))]
    except (DataSourceError, DataLayerError, UnicodeError) as error:
        raise InputError(f"{path.name} is not a vector file that can be read. Save it as a GeoPackage.") from error


_list_once = functools.lru_cache(16)(_list)


def _for_gdal(path: Path) -> Path | bytes:
    """GML is read from memory, or GDAL would write a file beside it."""
    with contextlib.suppress(OSError), path.open("rb") as file:
        if re.match(rb"\W*<.*opengis.net/gml", file.read(4096), re.DOTALL):
            return read_bytes(path, MAX_LAYER_BYTES)
    return path


def _read(path: Path, layer: str | None, geometry: str, prefer: str) -> gpd.GeoDataFrame:
    names = layer_names(path, "" if layer else geometry)
    names = names if layer or geometry else spatial_layers(path) or names
    if not names:
        raise InputError(f"{path.name} has no {geometry.lower() or 'vector'} layer. Choose another file.")
    layer = layer or next((name for name in names if name.lower() == prefer or len(names) == 1), None)
    if layer not in names:
        raise InputError(f"Say which layer of {path.name} to use, as '{path.name}|layername=NAME': {', '.join(names)}.")
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            file = _for_gdal(path)
            if path.suffix.lower() not in _READ_WHOLE and pyogrio.read_info(file, layer)["features"] > MAX_ROWS:
                raise InputError(f"{path.name} is over the limit of {MAX_ROWS:,} features. Split it by site.")
            return pyogrio.read_dataframe(file, layer, force_2d=True, on_invalid="fix")
    except (DataSourceError, DataLayerError, UnicodeError, pyproj.exceptions.CRSError) as error:
        raise InputError(f"{path.name} is damaged ({error}). Save it again.") from error


def _means_its_crs(frame: gpd.GeoDataFrame, path: Path) -> bool:
    """A layer that was saved without one says "undefined" in a GeoPackage, and WGS 84 in GeoJSON."""
    if frame.crs.name.startswith("Undefined"):
        return False
    beyond = (np.abs(shapely.bounds(frame.geometry.array)) > [400, 100, 400, 100]).any(axis=1)
    if not frame.crs.is_geographic or not beyond.any():
        return True
    if beyond.mean() < 0.5:
        raise InputError(f"Some coordinates of {path.name} do not fit its CRS, {frame.crs.name}. Correct them, or it.")
    log.warning("%s claims to be in degrees and is not, so it is read as having no CRS.", path.name)
    return False


def _with_vertices(areas: gpd.GeoSeries) -> gpd.GeoSeries:
    straight = _STRAIGHT_DEGREES if areas.crs and areas.crs.is_geographic else _STRAIGHT_M
    return areas.segmentize(np.fmax(shapely.length(areas.array) / 400, straight))


def _on_one_side(shapes: gpd.GeoSeries, near: float | None) -> gpd.GeoSeries:
    """Of the antimeridian. Shapes as large as a continent stay as they are."""
    if not (turn := full_turn(shapes.crs)):
        return shapes
    bounds = shapely.bounds(shapes.array)
    with np.errstate(invalid="ignore"):
        local = bounds[:, 3] - bounds[:, 1] < turn * REGION
    x = bounds[:, 2][local].max(initial=-turn) if near is None else near
    if not (across := local & (np.abs(bounds[:, ::2] - x) > turn / 2).any(axis=1)).any():
        return shapes
    moved = shapes.transform(lambda xy: np.column_stack([beside(xy[:, 0], x, turn), xy[:, 1]]))
    return moved.where(across, shapes)
