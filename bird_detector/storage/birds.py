"""Reading birds: a survey, an export of one, or points that somebody digitised."""

from __future__ import annotations

import functools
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
from ..spec.options import StrPath, split_source
from ..spec.review import CLASSIFIER, MODEL
from ..spec.species import SPECIES_FIELDS, UNIDENTIFIED, UNNAMED, fold
from ..spec.survey import ADDED, BIRDS, COVERAGE, FORMAT_VERSION, REJECTED, STATUSES, SURVEY
from ..spec.text import tidy
from ..spec.tools.species import BEST_GUESS
from .vectors import areas_in_crs, find_field, layer_names, made_valid, read_area, read_layer, read_stored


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

    @functools.cached_property
    def near(self) -> float | None:
        """An x of the site, as ``vectors.in_crs`` takes it."""
        return next(iter(shapely.get_coordinates([*self.birds.geometry[:1], self.coverage])[:1, 0]), None)

    def place(self, areas: gpd.GeoSeries, name: str) -> gpd.GeoSeries:
        """Polygons, on the birds' map."""
        return areas_in_crs(areas, self.birds.crs, name, self.near)


def read_birds(
    source: StrPath, species_field: str | None = None, coverage: StrPath | None = None, imagery: Sequence[StrPath] = ()
) -> BirdLayer:
    """Each part of a feature is a bird. ``coverage`` and ``imagery`` stand in for a survey's own."""
    path, name = split_source(source)
    names = layer_names(path)
    record = _record(path) if SURVEY in names and name in (None, BIRDS) else {}
    birds = read_stored(source, prefer=BIRDS)
    if not isinstance(birds, gpd.GeoDataFrame):
        raise InputError(f"{path.name} has no geometry. Choose a survey GeoPackage, or a layer of points or boxes.")
    if lost := int((~np.isfinite(centres(birds)).all(axis=1)).sum()):
        raise InputError(f"{lost} features of {path.name} have no position. Place them, or delete them.")
    while (shapely.get_type_id(birds.geometry.array) >= shapely.GeometryType.MULTIPOINT).any():
        birds = birds.explode().loc[lambda parts: ~parts.is_empty].reset_index(drop=True)
    birds = made_valid(birds)
    unnamed = dict.fromkeys(UNNAMED, UNIDENTIFIED.common_name)
    birds["species"] = _texts(birds, _species_column(birds, species_field, path), UNIDENTIFIED.common_name, unnamed)
    birds["status"] = _texts(birds, find_field(birds, "status"), ADDED, {status: status for status in STATUSES})

    files = [Path(file) for file in imagery] or [path.parent / file for file in _imagery(path, record)]
    layer = BirdLayer(path, birds, None, files, record)
    if coverage:
        ground = layer.place(read_area(coverage), "The coverage").iloc[0]
        shapely.prepare(ground)
        if len(birds) and not shapely.intersects_xy(ground, centres(birds)).any():
            file = split_source(coverage)[0].name
            raise InputError(
                f"No bird of {path.name} lies on the ground of {file}. Check the files, and each one's CRS."
            )
    elif record and COVERAGE in names:
        ground = layer.place(read_layer(f"{path}|layername={COVERAGE}").geometry, "The coverage").union_all()
    else:
        return layer
    return BirdLayer(path, birds, ground, files, record)


def centres(birds: gpd.GeoDataFrame) -> np.ndarray:
    """(n, 2): where each bird is, be it a point or a box."""
    bounds = shapely.bounds(birds.geometry.array)
    return (bounds[:, :2] + bounds[:, 2:]) / 2


def own_codes(birds: pd.DataFrame) -> dict[str, str]:
    """The layer's code for each species. One that a tool wrote is no code for a name that was typed over the tool's."""
    names = ["species", find_field(birds, "code") or "code", "named_by", "model_cls", BEST_GUESS]
    rows = birds.reindex(columns=names).drop_duplicates().convert_dtypes().astype("string").fillna("")
    codes: dict[str, str] = {}
    for species, code, named_by, *machines in rows.to_numpy():
        left = dict(zip((MODEL, CLASSIFIER), machines, strict=True)).get(named_by) or species
        if tidy(code) not in ("", UNIDENTIFIED.code) and fold(left) == fold(species):
            codes.setdefault(species, tidy(code))
    return codes


def _record(path: Path) -> dict[str, Any]:
    table = read_layer(f"{path}|layername={SURVEY}")
    if "format" not in table or table.empty or table.format.dtype.kind not in "if":  # a user's own table of that name
        return {}
    if table.format.iloc[0] > FORMAT_VERSION:
        raise InputError(f"{path.name} was made by a newer Bird Detector. Update Bird Detector to open it.")
    return table.iloc[0].dropna().to_dict()


def _imagery(path: Path, record: dict[str, Any]) -> list[Path]:
    try:
        return [*map(Path, json.loads(record.get("imagery") or "[]"))]
    except (ValueError, TypeError) as error:
        raise InputError(
            f"""The 'imagery' in the 'survey' table of {path.name} is no list of files. Write it as ["mosaic.tif"]."""
        ) from error


def _species_column(birds: pd.DataFrame, asked: str | None, path: Path) -> str | None:
    column = find_field(birds, *([asked] if asked else SPECIES_FIELDS))
    if asked and not column:
        fields = ", ".join(birds.columns.drop("geometry"))
        raise InputError(f"{path.name} has no field '{asked}'. Choose its species field from: {fields}.")
    return column


def _texts(birds: pd.DataFrame, column: str | None, default: str, fixed: dict[str, str]) -> pd.Series:
    """Tidy text. Spellings that fold alike become the ``fixed`` one, or else the commonest of them."""
    if column is None:
        return pd.Series(default, birds.index, dtype=str)
    codes, values = pd.factorize(birds[column].convert_dtypes())
    texts = [tidy(str(value)) or default for value in values]
    commonest_last = np.argsort(np.bincount(codes[codes >= 0], minlength=len(texts)), kind="stable")
    spelling = {fold(texts[i]): texts[i] for i in commonest_last} | fixed
    chosen = np.array([*(spelling[fold(text)] for text in texts), default], object)
    return pd.Series(chosen[codes], birds.index, dtype=str)
