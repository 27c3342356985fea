"""Labels on a map: any layer of points or polygons, and reviewed surveys."""

from __future__ import annotations

import contextlib
import dataclasses
import re
import zipfile
from pathlib import Path
from typing import IO

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from ...spec.errors import InputError
from ...spec.messages import log
from ...spec.options import StrPath
from ...spec.plots import CHECKED
from ...spec.survey import BIRDS, DETECTED, PLOTS, REJECTED
from ..birds import BirdLayer, read_birds
from ..vectors import (
    MAX_LAYER_BYTES,
    areas_in_crs,
    check_layer_size,
    layer_names,
    read_layer,
    spatial_layers,
    split_source,
)
from .marks import BIRD, BOX, MAP, NON_BIRD, UNSURE, Labels, area_table, mark_table, within

COMPLETE_AREAS = "complete_areas"
_MAIN_LAYERS = (BIRDS, "labels")
_POINTERS = (b"<ogrvrtdatasource", b"<ogrwfsdatasource", b"wfs_capabilities", b"gdal_streamed_alg")
_LINKED_CRS = re.compile(rb'"(crs|CRS)"\s*:\s*\{[^}]{0,1000}"(href|url)"')


def read_map_labels(source: StrPath, species_field: str | None, complete_areas: StrPath | None) -> Labels:
    path, name = split_source(source)
    names = layer_names(path)
    others = [other for other in spatial_layers(path) if other.lower() != COMPLETE_AREAS]
    main = next((n for n in others if n.lower() in _MAIN_LAYERS), others[0] if len(others) == 1 else None)
    name = name or main
    if name and name.lower() == COMPLETE_AREAS:
        raise InputError(f"'{name}' holds areas, not birds. Choose the layer of birds as the labels.")
    layer = read_birds(f"{path}|layername={name}" if name else source, species_field)
    labels = Labels(path, MAP, layer_marks(layer.birds), crs=layer.birds.crs)

    found = [area_table(crs=labels.crs)]
    if complete_areas:
        found.append(read_areas(complete_areas, labels, layer.record.get("created")))
    else:
        if beside := _areas_beside(path, names):
            # They speak for the main layer. Another layer of the file only takes their splits.
            found.append(read_areas(beside, labels).assign(complete=main in (name, None)))
        if layer.record and PLOTS in names:
            found.append(
                read_areas(f"{path}|layername={PLOTS}", labels, layer.record.get("created"), may_be_empty=True)
            )
    return _reviewed(with_areas(labels, pd.concat(found, ignore_index=True)), layer)


def refuse_pointer(path: Path) -> None:
    """Whatever a file is called, GDAL would follow these to other files, or to a server."""
    check_layer_size(path)
    with contextlib.ExitStack() as stack, contextlib.suppress(OSError, RuntimeError, ValueError, zipfile.BadZipFile):
        files: list[IO[bytes]] = [stack.enter_context(path.open("rb"))]
        if zipfile.is_zipfile(path):
            archive = stack.enter_context(zipfile.ZipFile(path))
            files += map(archive.open, archive.infolist())
        for file in files:
            start = file.read(8192).lower()
            whole = start + file.read(MAX_LAYER_BYTES) if re.match(rb"\W*\{", start) else b""
            if any(pointer in start for pointer in _POINTERS) or _LINKED_CRS.search(whole):
                raise InputError(f"{path.name} points to data elsewhere. Save the layer as a GeoPackage.")


def layer_marks(birds: gpd.GeoDataFrame) -> pd.DataFrame:
    """One mark a row. A survey's point keeps its box, unless the layer has since been moved to another CRS."""
    columns = {name.casefold(): birds[name] for name in birds.columns}
    boxes = shapely.bounds(birds.geometry.array)
    if all(f"box_{side}" in columns for side in BOX):
        kept = np.column_stack([pd.to_numeric(columns[f"box_{side}"], errors="coerce") for side in BOX]).astype(float)
        half = (kept[:, 2:] - kept[:, :2]) / 2
        is_point = (boxes[:, :2] == boxes[:, 2:]).all(axis=1)
        own = is_point & (np.abs(kept[:, :2] + half - boxes[:, :2]) < 10 * half).all(axis=1)
        boxes[own] += np.hstack([-half, half])[own]
    marks = pd.DataFrame(boxes, birds.index, BOX).assign(
        species=birds.species,
        kind=np.where(birds.status == REJECTED, NON_BIRD, BIRD),
        score=pd.to_numeric(columns.get("score", columns.get("confidence", np.nan)), errors="coerce"),
        split=columns.get("split", ""),
    )
    return mark_table(marks)


def read_areas(source: StrPath, labels: Labels, run: str | None = None, may_be_empty: bool = False) -> gpd.GeoDataFrame:
    """A layer's polygons, in the labels' CRS. Of plots, only those that were checked, for this detection ``run``."""
    refuse_pointer(split_source(source)[0])
    frame = read_layer(source, "Polygon", prefer=COMPLETE_AREAS).rename(columns=str.casefold)
    name = split_source(source)[0].name
    if not isinstance(frame, gpd.GeoDataFrame):
        raise InputError(f"The complete areas of {name} have no geometry. Choose a layer of polygons.")
    frame = frame[shapely.area(frame.geometry.array) > 0]
    if CHECKED in frame:
        frame = frame[~frame[CHECKED].astype(str).fillna("").str.lower().isin(["", "0", "0.0", "false", "no"])]
        frame = frame[frame["survey"] == run] if run and "survey" in frame else frame
    elif may_be_empty:  # a user's own layer called "plots"
        frame = frame[:0]
    if frame.empty and not may_be_empty:
        raise InputError(f"{name} has no complete area. Draw polygons where every bird is marked, or check some plots.")
    shapes = areas_in_crs(frame.geometry, labels.crs, "The complete areas", labels.near)
    return area_table(shapes, frame["split"].to_numpy() if "split" in frame else "", crs=labels.crs)


def with_areas(labels: Labels, areas: gpd.GeoDataFrame) -> Labels:
    """Marks take the split of their area, and an area without one that of its marks, if they agree."""
    marks, areas = labels.marks.copy(), areas.copy()
    centres = shapely.points((marks.xmin + marks.xmax).to_numpy() / 2, (marks.ymin + marks.ymax).to_numpy() / 2)
    area, mark = shapely.STRtree(centres).query(areas.geometry.to_numpy(), "intersects")
    pairs = pd.DataFrame({"own": marks.split.to_numpy()[mark], "area": area, "mark": mark})
    for number, splits in pairs[pairs.own != ""].groupby("area").own.unique().items():
        if len(splits) == 1 and not areas.split[number]:
            areas.loc[number, "split"] = splits[0]
    pairs["split"] = areas.split.to_numpy()[area]
    pairs = pairs[pairs.split != ""].drop_duplicates(["mark", "split"])
    if pairs.mark.duplicated().any():
        raise InputError(
            f"Birds of {labels.path.name} lie in areas of two splits. Redraw the areas so as not to overlap."
        )
    marks.loc[pairs.mark, "split"] = pairs.split.to_numpy()
    return dataclasses.replace(labels, marks=marks, areas=areas, partial=len(areas) > 0)


def _areas_beside(path: Path, names: list[str]) -> str | None:
    if name := next((name for name in names if name.lower() == COMPLETE_AREAS), None):
        return f"{path}|layername={name}"
    beside = path.with_stem(COMPLETE_AREAS)
    if path.suffix.lower() == ".gpkg" or not beside.is_file():  # other formats hold one layer a file
        return None
    log.info("Taking the complete areas from %s.", beside.name)
    return str(beside)


def _reviewed(labels: Labels, layer: BirdLayer) -> Labels:
    """A detection that nobody has looked at is a label only inside a complete area."""
    unseen = (layer.birds.status == DETECTED).to_numpy()
    if "named_by" in layer.birds:  # a threshold or a classifier can reject birds too
        unseen = unseen | layer.birds.named_by.isin(["classifier", "score"]).to_numpy()
    if labels.areas.empty and unseen.any() and unseen.all():
        log.warning("Nobody has reviewed the birds of %s, so the labels are a model's own.", labels.path.name)
        return labels
    unseen = unseen & ~within(labels.areas[labels.areas.complete].union_all(), labels.marks)
    marks = labels.marks.assign(kind=labels.marks.kind.mask(unseen, UNSURE))
    return dataclasses.replace(labels, marks=marks, partial=labels.partial or bool(unseen.any()))
