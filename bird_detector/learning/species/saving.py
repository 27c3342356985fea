"""Writing the named birds, with all else that their survey holds."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio

from ...pipelines.carry_over import protect_review
from ...spec.errors import InputError
from ...spec.options import StrPath
from ...spec.review import TOOL_FIELDS, is_edited
from ...spec.species import Species
from ...spec.survey import BIRDS, FORMATS
from ...spec.tools.species import BEST_GUESS, SpeciesOptions
from ...storage import typed
from ...storage.birds import BirdLayer, centres, read_birds
from ...storage.labels.marks import BOX
from ...storage.outputs import check_output, staged
from ...storage.survey import Survey, check_copy_output, check_survey_output, copy_survey, write_survey
from ...storage.vectors import layer_names, split_source, write_layer
from .labels import FROM_LABELS, own_labels, text

#: What GDAL would tell of a table of coordinates, which is not read through it.
_TYPED: dict[str, Any] = {"fields": (), "dtypes": (), "geometry_type": "Point"}


def check_named_output(options: SpeciesOptions, layer: BirdLayer, listed: Sequence[Species]) -> Path:
    """It may replace the input or an earlier result, but not the labels, another review, or a user's other layers."""
    path = check_output(options.output, FORMATS, options.overwrite)
    check_survey_output(path, options.overwrite)
    if _same(path, layer.path):
        if split_source(options.input)[1] not in (None, BIRDS) and BIRDS in layer_names(path):
            raise InputError(f"{path.name} holds the layer '{BIRDS}', which would be lost. Choose another output.")
    elif options.labels and _same(path, split_source(options.labels)[0]):
        raise InputError(f"{path.name} is both the labels and the output. Choose another output.")
    _protect_other_review(path, layer, listed)
    check_copy_output(path, layer)
    return path


def write_named(
    birds: gpd.GeoDataFrame,
    layer: BirdLayer,
    source: StrPath,
    path: Path,
    report: dict[str, Any],
    listed: Sequence[Species],
) -> None:
    own = split_source(source)[1] or (BIRDS if BIRDS in layer_names(layer.path) else None)
    info = _TYPED if layer.path.suffix.lower() in typed.EXTENSIONS else pyogrio.read_info(layer.path, layer=own)
    kinds = zip(info["fields"], info["dtypes"], strict=True)
    whole = {name: kind.capitalize() for name, kind in kinds if kind.startswith("int") and name in birds}
    birds = birds.astype({name: kind for name, kind in whole.items() if birds[name].dtype == float})  # had empty cells
    birds = birds.drop(columns=[name for name in birds if name.lower() == "fid"])
    shapes = birds.geom_type.unique()
    kind = shapes[0] if len(shapes) == 1 else "Unknown" if len(shapes) else info["geometry_type"]
    if path.suffix.lower() != ".gpkg":
        boxes = {f"box_{side}": values for side, (_, values) in zip(BOX, birds.bounds.items(), strict=True)}
        birds = birds.assign(**{name: birds.get(name, values).fillna(values) for name, values in boxes.items()})
        _protect_other_review(path, layer, listed)  # again: the run may have been long
        write_survey(Survey(birds, birds[:0], birds[:0], kind, layer.imagery, layer.record), path, overwrite=True)
        return

    with staged(path) as fresh:
        if layer.record or _same(path, layer.path):
            copy_survey(layer, fresh, path, classifier=json.dumps(report))
            ids = pyogrio.read_dataframe(layer.path, own, columns=[], read_geometry=False, fid_as_index=True).index
            birds = birds.assign(fid=ids) if len(ids) == len(birds) else birds  # joins and selections rest on them
        write_layer(birds, fresh, BIRDS, geometry_type=kind)


def _protect_other_review(path: Path, layer: BirdLayer, listed: Sequence[Species]) -> None:
    """An earlier result may be replaced, if all of people's work in it came from the input or from labels."""
    try:
        protect_review(path, layer.path)
    except InputError as error:
        result = read_birds(path).birds
        old = _edits(result[text(result, BEST_GUESS) != FROM_LABELS + own_labels(result, ())], listed)
        new = _edits(layer.birds, listed)
        lost = old.keys() - new.keys()
        if _changed(path) > _changed(layer.path):  # so where the two differ, the result has the later word
            lost |= {spot for spot, label in old.items() if new.get(spot) != label}
            if (left := {*_spots(result)}) < (given := {*_spots(layer.birds)}):
                lost |= given - left  # deleted
        if lost:
            raise InputError(
                f"{path.name} holds a review: people have edited {len(lost):,} of its birds. Choose another output, "
                f"or make {path.name} the input."
            ) from error


def _edits(birds: gpd.GeoDataFrame, listed: Sequence[Species]) -> dict[tuple[float, ...], str]:
    """The label of each edited bird, by its place. Birds are alike by the thousand, so one of each kind is tested."""
    table = pd.DataFrame(birds).drop(
        columns=list(TOOL_FIELDS - {"status", "named_by", "species", "model_cls"}), errors="ignore"
    )
    _, first, kind = np.unique(pd.util.hash_pandas_object(table, index=False), return_index=True, return_inverse=True)
    rows = table.iloc[first].astype(object)
    edited = np.array([is_edited(bird) for bird in rows.where(rows.notna(), None).to_dict("records")], bool)
    birds = birds[edited[kind]]
    return dict(zip(_spots(birds), own_labels(birds, listed), strict=True))


def _spots(birds: gpd.GeoDataFrame) -> list[tuple[float, ...]]:
    return [*map(tuple, centres(birds).round(7).tolist())]


def _changed(path: Path) -> int:
    """A shapefile's names are in a file of their own, and a GeoPackage that QGIS holds has its edits in one."""
    files = path, path.with_suffix(".dbf"), Path(f"{path}-wal")
    return max(file.stat().st_mtime_ns for file in files if file.exists() and file.stat().st_size)


def _same(path: Path, other: Path) -> bool:
    return path.exists() and other.exists() and path.samefile(other)
