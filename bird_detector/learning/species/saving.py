"""Writing the named birds, with all else that their survey holds."""

from __future__ import annotations

import json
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
from ...spec.survey import BIRDS, FORMATS, SURVEY, TABLES
from ...spec.tools.species import BEST_GUESS
from ...storage import typed
from ...storage.birds import BirdLayer, centres, read_birds
from ...storage.labels.marks import BOX
from ...storage.outputs import check_output, staged
from ...storage.survey import Survey, check_survey_output, relative_path, write_survey
from ...storage.vectors import copy_geopackage, layer_names, read_layer, split_source, write_layer
from .labels import FROM_LABELS, own_labels, text

#: What GDAL would tell of a table of coordinates, which is not read through it.
_TYPED: dict[str, Any] = {"fields": (), "dtypes": (), "geometry_type": "Point"}


def check_named_output(output: StrPath, layer: BirdLayer, labels: StrPath | None, overwrite: bool) -> Path:
    """It may replace the input or an earlier result, but not the labels, another review, or a user's other layers."""
    path = check_output(output, FORMATS, overwrite)
    check_survey_output(path, overwrite)
    if path.exists() and not _same(path, layer.path):
        if labels and _same(path, split_source(labels)[0]):
            raise InputError(f"{path.name} is both the labels and the output. Choose another output.")
        _protect_other_review(path, layer)
        is_filled = path.suffix.lower() == ".gpkg" and path.stat().st_size
        if is_filled and (others := set(layer_names(path)) - {*TABLES, *layer_names(layer.path)}):
            raise InputError(
                f"{path.name} holds the layer '{min(others)}', which would be lost. Choose another output."
            )
    return path


def write_named(birds: gpd.GeoDataFrame, layer: BirdLayer, source: StrPath, path: Path, report: dict[str, Any]) -> None:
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
        _protect_other_review(path, layer)  # again: the run may have been long
        write_survey(Survey(birds, birds[:0], birds[:0], kind, layer.imagery, layer.record), path, overwrite=True)
        return

    with staged(path) as fresh:
        if layer.record or _same(path, layer.path):
            copy_geopackage(layer.path, fresh)
            ids = pyogrio.read_dataframe(layer.path, own, columns=[], read_geometry=False, fid_as_index=True).index
            birds = birds.assign(fid=ids) if len(ids) == len(birds) else birds  # joins and selections rest on them
        write_layer(birds, fresh, BIRDS, geometry_type=kind)
        if layer.record:
            imagery = json.dumps([relative_path(file.resolve(), path.parent.resolve()) for file in layer.imagery])
            record: pd.DataFrame = read_layer(f"{layer.path}|layername={SURVEY}")
            write_layer(record.assign(imagery=imagery, classifier=json.dumps(report)), fresh, SURVEY)


def _protect_other_review(path: Path, layer: BirdLayer) -> None:
    """An earlier result may be replaced, if all of people's work in it came from the input or from labels."""
    try:
        protect_review(path, layer.path)
    except InputError as error:
        old = read_birds(path).birds
        old = old[text(old, BEST_GUESS) != FROM_LABELS + own_labels(old, ())]
        if lost := _edited_spots(old) - _edited_spots(layer.birds):
            raise InputError(
                f"{path.name} holds a review: people have edited {len(lost):,} of its birds. Choose another output, "
                f"or make {path.name} the input."
            ) from error


def _edited_spots(birds: gpd.GeoDataFrame) -> set[tuple[float, ...]]:
    """Birds are alike by the thousand in the columns that show an edit, so one of each kind is tested."""
    table = pd.DataFrame(birds).drop(
        columns=list(TOOL_FIELDS - {"status", "named_by", "species", "model_cls"}), errors="ignore"
    )
    _, first, kind = np.unique(pd.util.hash_pandas_object(table, index=False), return_index=True, return_inverse=True)
    rows = table.iloc[first].astype(object)
    edited = np.array([is_edited(bird) for bird in rows.where(rows.notna(), None).to_dict("records")], bool)
    return set(map(tuple, centres(birds)[edited[kind]].round(7).tolist()))


def _same(path: Path, other: Path) -> bool:
    return path.exists() and other.exists() and path.samefile(other)
