"""A survey, written as a GeoPackage, or its birds in another format."""

from __future__ import annotations

import contextlib
import json
import os
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import geopandas as gpd
import pandas as pd

from ..spec.errors import InputError
from ..spec.options import StrPath
from ..spec.survey import (
    BASELINE,
    BIRDS,
    CANDIDATES,
    COVERAGE,
    FOOTPRINTS,
    FORMAT_VERSION,
    FORMATS,
    PLOTS,
    SURVEY,
    TABLES,
)
from .birds import BirdLayer
from .outputs import check_output, staged
from .tables import write_csv
from .vectors import copy_geopackage, layer_names, protect_other_layers, read_layer, write_layer


@dataclass(frozen=True)
class Survey:
    birds: gpd.GeoDataFrame
    candidates: gpd.GeoDataFrame
    coverage: gpd.GeoDataFrame
    geometry_type: str  #: "Point" or "Polygon", which an empty layer cannot tell
    imagery: Sequence[Path]
    record: dict[str, Any]  #: the other columns of the ``survey`` table
    footprints: gpd.GeoDataFrame | None = None  #: of raw photos


def check_survey_output(output: StrPath, overwrite: bool) -> Path:
    """A survey may join other layers in a GeoPackage. It replaces tables of its own names only with ``overwrite``."""
    joining = Path(output).suffix.lower() == ".gpkg" and Path(output).is_file()
    path = check_output(output, FORMATS, overwrite or joining)
    if not joining:
        return path
    if not _is_geopackage(path):
        return check_output(output, FORMATS, overwrite)
    if not overwrite and (taken := {BIRDS, CANDIDATES, COVERAGE, SURVEY} & {n.lower() for n in layer_names(path)}):
        raise InputError(
            f"{path} already exists, with a '{min(taken)}' layer. Choose another name, or allow overwriting "
            "(--overwrite)."
        )
    return path


def write_survey(survey: Survey, path: Path, overwrite: bool) -> None:
    extension = path.suffix[1:].lower()
    check_survey_output(path, overwrite)  # again: the run may have been long
    with staged(path) as fresh:
        try:
            if extension == "gpkg":
                _write_geopackage(survey, fresh, path)
            elif extension == "csv":
                write_csv(_with_coordinates(survey.birds), fresh)
            else:
                write_layer(survey.birds, fresh, driver=FORMATS[extension], geometry_type=survey.geometry_type)
        except sqlite3.Error as error:
            raise OSError(str(error)) from error


def check_copy_output(path: Path, layer: BirdLayer) -> None:
    """Refuse to replace another GeoPackage with a copy of these birds, if that would lose a layer or its edits."""
    if path.suffix.lower() != ".gpkg" or not path.exists() or not _is_geopackage(path) or path.samefile(layer.path):
        return
    copied = _last_changes(layer.path) if layer.record else {}
    unedited = [name for name, changed in _last_changes(path).items() if changed <= copied.get(name, "")]
    protect_other_layers(path, [*TABLES, *unedited])


def copy_survey(layer: BirdLayer, fresh: Path, path: Path, **notes: str) -> None:
    """Copy the birds' GeoPackage to ``fresh``, with a record that finds the imagery from ``path``."""
    copy_geopackage(layer.path, fresh)
    if layer.record:
        names = [relative_path(file.resolve(), path.parent.resolve()) for file in layer.imagery]
        record: pd.DataFrame = read_layer(f"{layer.path}|layername={SURVEY}")
        write_layer(record.assign(imagery=json.dumps(names, ensure_ascii=False), **notes), fresh, SURVEY)


def _last_changes(path: Path) -> dict[str, str]:
    with contextlib.closing(sqlite3.connect(path, timeout=1)) as database:
        return dict(database.execute("SELECT table_name, CAST(last_change AS TEXT) FROM gpkg_contents"))


def _is_geopackage(path: Path) -> bool:
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=1)) as database:
            return bool(database.execute("SELECT 1 FROM sqlite_master WHERE name = 'gpkg_contents'").fetchone())
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
            return False
        raise InputError(f"{path} cannot be changed ({error}). Close it elsewhere, or choose another name.") from error


def _write_geopackage(survey: Survey, fresh: Path, path: Path) -> None:
    if path.exists() and _is_geopackage(path):
        copy_geopackage(path, fresh)
        with contextlib.closing(sqlite3.connect(fresh)) as database:
            _drop_stale(database)
    imagery = json.dumps([relative_path(file, path.parent) for file in survey.imagery], ensure_ascii=False)
    record = pd.DataFrame([{"format": FORMAT_VERSION, "imagery": imagery, **survey.record}])
    for name, table, geometry_type in (
        (BIRDS, survey.birds, survey.geometry_type),
        (CANDIDATES, survey.candidates, survey.geometry_type),
        (COVERAGE, survey.coverage, "MultiPolygon"),
        (FOOTPRINTS, survey.footprints, "MultiPolygon"),
        (SURVEY, record, None),
    ):
        if table is not None:
            multi = geometry_type == "MultiPolygon"
            write_layer(table, fresh, name, geometry_type=geometry_type, promote_to_multi=multi)


def _drop_stale(database: sqlite3.Connection) -> None:
    """Plots and footprints belong to the detection that they were made for, and to no other."""
    tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
    stale = tables & ({PLOTS, BASELINE, FOOTPRINTS} if PLOTS in tables else {FOOTPRINTS})
    if SURVEY not in tables:
        return
    registers = tables & {"gpkg_extensions", "gpkg_geometry_columns", "gpkg_ogr_contents", "gpkg_contents"}
    with database:
        for name in stale:
            database.execute(f"DROP TABLE {name}")
            database.execute(f"DROP TABLE IF EXISTS rtree_{name}_geom")
            for register in registers:
                database.execute(f"DELETE FROM {register} WHERE table_name = ?", [name])  # nosec B608


def _with_coordinates(birds: gpd.GeoDataFrame) -> pd.DataFrame:
    """A CSV file has no CRS, so it gets longitude and latitude too."""
    x, y = (birds.box_xmin + birds.box_xmax) / 2, (birds.box_ymin + birds.box_ymax) / 2
    table = pd.DataFrame(birds.drop(columns="geometry")).assign(x=x, y=y)
    if birds.crs and birds.crs.geodetic_crs:
        degrees = gpd.points_from_xy(x, y, crs=birds.crs).to_crs(4326)
        table = table.assign(longitude=degrees.x.round(9), latitude=degrees.y.round(9))
    return table


def relative_path(file: Path, folder: Path) -> str:
    same_drive = file.anchor == folder.anchor
    return (Path(os.path.relpath(file, folder)) if same_drive else file).as_posix()
