"""Reading birds: a survey, an export of one, or points that somebody digitised."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from ..spec.errors import InputError
from ..spec.options import StrPath
from ..spec.species import UNIDENTIFIED
from ..spec.survey import ADDED, BIRDS, COVERAGE, FORMAT_VERSION, REJECTED, SURVEY
from .vectors import in_crs, layer_names, read_area, read_layer, split_source

_SPECIES_FIELDS = ("species", "label", "common_name", "class", "especie", "espece", "espèce")


@dataclass(frozen=True)
class BirdLayer:
    path: Path
    birds: gpd.GeoDataFrame  #: every row, rejected ones too; ``species`` and ``status`` are never empty
    coverage: shapely.Geometry | None  #: the ground that was searched, in the birds' CRS, if that is known
    imagery: list[Path]
    record: dict[str, Any]  #: the ``survey`` table's row, without its empty values; empty for a bare layer

    @property
    def counted(self) -> gpd.GeoDataFrame:
        return self.birds[self.birds.status != REJECTED]


def read_birds(
    source: StrPath, species_field: str | None = None, coverage: StrPath | None = None, imagery: Sequence[StrPath] = ()
) -> BirdLayer:
    """``coverage`` and ``imagery`` stand in for a survey's own."""
    path, layer = split_source(source)
    names = layer_names(path)
    record = _record(path) if SURVEY in names and layer in (None, BIRDS) else {}
    birds = read_layer(source, prefer=BIRDS)
    if not isinstance(birds, gpd.GeoDataFrame):
        raise InputError(f"{path.name} has no geometry. Choose a survey GeoPackage, or a layer of points or boxes.")
    if (birds.geom_type == "MultiPoint").any():
        birds = birds.explode(ignore_index=True)
    if lost := int((birds.geometry.isna() | birds.is_empty).sum()):
        raise InputError(f"{lost} features of {path.name} have no position. Place them, or delete them.")
    birds["species"] = _texts(birds, _species_column(birds, species_field, path), UNIDENTIFIED.common_name)
    birds["status"] = _texts(birds, _column(birds, ["status"]), ADDED).str.lower()

    ground = None
    if coverage:
        ground = in_crs(read_area(coverage), birds.crs, "The coverage").iloc[0]
    elif record and COVERAGE in names:
        ground = read_layer(f"{path}|layername={COVERAGE}").union_all()
    files = [Path(file) for file in imagery] or [path.parent / file for file in json.loads(record.get("imagery", "[]"))]
    return BirdLayer(path, birds, ground, files, record)


def centres(birds: gpd.GeoDataFrame) -> np.ndarray:
    """(n, 2): where each bird is, be it a point or a box."""
    bounds = shapely.bounds(birds.geometry.array)
    return (bounds[:, :2] + bounds[:, 2:]) / 2


def _record(path: Path) -> dict[str, Any]:
    table = read_layer(f"{path}|layername={SURVEY}")
    if "format" not in table or table.empty:  # a user's own table of that name
        return {}
    if table.format.iloc[0] > FORMAT_VERSION:
        raise InputError(f"{path.name} was made by a newer Bird Detector. Update Bird Detector to open it.")
    return table.iloc[0].dropna().to_dict()


def _column(birds: pd.DataFrame, names: Sequence[str]) -> str | None:
    columns = {column.casefold(): column for column in birds.columns}
    return next((columns[name.casefold()] for name in names if name.casefold() in columns), None)


def _species_column(birds: pd.DataFrame, asked: str | None, path: Path) -> str | None:
    column = _column(birds, [asked] if asked else _SPECIES_FIELDS)
    if asked and not column:
        fields = ", ".join(birds.columns.drop("geometry"))
        raise InputError(f"{path.name} has no field '{asked}'. Choose its species field from: {fields}.")
    return column


def _texts(birds: pd.DataFrame, column: str | None, default: str) -> pd.Series:
    """Tidy text. Spellings that differ only in case or spaces become the commonest of them."""
    if column is None:
        return pd.Series(default, birds.index, dtype=str)
    codes, values = pd.factorize(birds[column].convert_dtypes())
    tidy = [" ".join(str(value).split()) or default for value in values]
    commonest_last = np.argsort(np.bincount(codes[codes >= 0], minlength=len(tidy)), kind="stable")
    spelling = {tidy[i].casefold(): tidy[i] for i in commonest_last}
    return pd.Series(np.array([*(spelling[text.casefold()] for text in tidy), default])[codes], birds.index, dtype=str)
