"""Reading detections and labels, and bringing them onto the same ground."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import pyproj
import shapely

from ...imagery.georeference import Georeference, apply
from ...imagery.raster import Raster, find_imagery
from ...pipelines.photos.reopening import imagery_of
from ...spec.errors import InputError
from ...spec.options import as_list, split_source
from ...spec.survey import ADDED, BIRDS, CANDIDATES, REJECTED
from ...spec.tools.evaluate import EvaluateOptions
from ...storage.birds import BirdLayer, read_birds
from ...storage.labels import BOX, IMAGE, MAP, VIDEO, Labels, boxes_of, read_labels
from ...storage.labels.layers import layer_marks
from ...storage.labels.marks import area_table, image_table, mark_table, moved, moved_to_crs, within
from ...storage.labels.names import pair_names
from ...storage.labels.reading import is_layer
from ...storage.metres import Metres
from ...storage.vectors import in_crs, layer_names, read_layer
from ..metrics import Floats, lengths
from .scoring import CM, PX


@dataclass(frozen=True)
class Ground:
    """Where every bird is labelled, and the flat coordinates in which birds are compared: centimetres, on a map."""

    labels: Labels
    area: shapely.Geometry | None = None  #: on a map, in the labels' CRS; None is everywhere
    metres: Metres | None = None
    all_frames: bool = True

    @property
    def unit(self) -> str:
        return CM if self.metres else PX

    @property
    def truth(self) -> pd.DataFrame:
        return self.admit(self.labels.marks)

    def admit(self, marks: pd.DataFrame) -> pd.DataFrame:
        """The marks that are centred on this ground, in its coordinates and with its splits."""
        if not (metres := self.metres):
            marks = marks[marks.image.isin(self.labels.images.index)]
            if not self.all_frames:
                frames = [pd.MultiIndex.from_frame(table[["image", "frame"]]) for table in (marks, self.labels.marks)]
                marks = marks[frames[0].isin(frames[1])]
            return marks.assign(split=marks.image.map(self.labels.images.split))
        marks = (marks if self.area is None else marks[within(self.area, marks)]).assign(image="", split="")
        for split, shapes in self.labels.areas.groupby("split").geometry:
            marks.loc[within(shapes.union_all(), marks), "split"] = split
        return moved(marks, lambda xy: metres.from_map(xy) * 100)

    def restore(self, marks: pd.DataFrame) -> pd.DataFrame:
        """The reverse of ``admit``'s change of coordinates."""
        metres = self.metres
        return moved(marks, lambda xy: metres.to_map(xy / 100)) if metres else marks


@dataclass(frozen=True)
class Detected:
    labels: Labels  #: the candidates too
    threshold: float | None = None
    coverage: shapely.Geometry | None = None
    imagery: Sequence[Path] = ()
    record: dict[str, Any] = field(default_factory=dict)

    @property
    def settings(self) -> dict[str, Any]:
        """The options that ``detect`` was run with."""
        return json.loads(self.record.get("options", "{}"))


def read_inputs(options: EvaluateOptions, notes: list[str]) -> tuple[Detected, Ground]:
    """The detections are named and placed as the ground's labels are. ``notes`` gets what the user should know."""
    imagery = find_imagery(as_list(options.imagery))
    found = _read_detections(options, imagery)
    truth = read_labels(options.truth, found.imagery, options.species_field, options.areas)
    truth_split = truth.only(options.split) if options.split else truth
    if (truth.space == VIDEO) != (found.labels.space == VIDEO):
        video, other = (truth, found.labels) if truth.space == VIDEO else (found.labels, truth)
        raise InputError(
            f"{video.path.name} has frames, and {other.path.name} has none. Choose files that belong together."
        )
    if MAP not in (truth.space, found.labels.space):
        return _in_images(found, truth, truth_split, options, notes)
    if found.labels.space != MAP:
        placed = _to_map(_every_image(found.labels, found.imagery), found.imagery)
        found = dataclasses.replace(found, labels=placed, coverage=placed.areas.union_all())
    truth = truth_split if truth.space == MAP else _to_map(truth_split, found.imagery)
    return found, _on_map(found, truth.to_crs(found.labels.crs or truth.crs, found.labels.near), notes)


def to_map(marks: pd.DataFrame, place: Georeference, crs: pyproj.CRS | None, name: str) -> pd.DataFrame:
    """Marks in a raster's pixels, on a map."""
    return moved_to_crs(moved(marks, lambda xy: apply(place.transform, xy)), place.crs, crs, name)


def _read_detections(options: EvaluateOptions, imagery: Sequence[Path]) -> Detected:
    path = split_source(options.input)[0]
    if not is_layer(options.input):
        return Detected(read_labels(options.input), options.score, imagery=imagery)
    layer = read_birds(options.input, imagery=imagery)
    truth, name = split_source(options.truth)
    marks, threshold = _survey_marks(layer, truth.exists() and truth.samefile(path) and name in (None, BIRDS))
    files = [*imagery] or [file.resolve() for file in layer.imagery if file.exists()]
    shown = imagery_of(dataclasses.replace(layer, imagery=files))
    labels = Labels(path, MAP, marks, crs=layer.birds.crs)
    return Detected(labels, threshold if options.score is None else options.score, layer.coverage, shown, layer.record)


def _survey_marks(layer: BirdLayer, against_itself: bool) -> tuple[pd.DataFrame, float | None]:
    """The birds as they stand, and below them the candidates. Against its own review, a survey is taken as detected."""
    birds = layer.birds
    if against_itself and layer.record:
        birds = birds[birds.status != ADDED].assign(status="", species=lambda rows: rows.model_cls.fillna(""))
    marks = layer_marks(birds[birds.status != REJECTED])
    points = lengths(boxes_of(marks)) == 0  # a bird that a reviewer added among boxes gets one like theirs
    marks.loc[points, BOX] += _usual_box(marks[~points])
    if not layer.record or CANDIDATES not in layer_names(layer.path):
        return marks, None
    candidates = read_layer(f"{layer.path}|layername={CANDIDATES}")
    candidates = candidates[~candidates.bird_id.isin(layer.birds.get("bird_id", []))]
    threshold = float(np.nanmin([layer.record.get("threshold", 1), *marks.score]))
    doubtful = layer_marks(candidates.assign(species=candidates.species.fillna("")))
    # Those that lost an ensemble's vote may have high scores.
    doubtful = doubtful.assign(score=doubtful.score.fillna(0).clip(upper=threshold - 1e-4))
    return pd.concat([marks, doubtful], ignore_index=True), threshold


def _usual_box(marks: pd.DataFrame) -> Floats:
    """Around the origin. Its sides may differ, as degrees of longitude and latitude do."""
    boxes = boxes_of(marks)
    half = np.median(boxes[:, 2:] - boxes[:, :2], axis=0) / 2 if len(boxes) else np.zeros(2)
    return np.hstack([-half, half])


def _in_images(
    found: Detected, truth: Labels, chosen: Labels, options: EvaluateOptions, notes: list[str]
) -> tuple[Detected, Ground]:
    """``chosen`` is the part of ``truth`` that is to be scored."""
    what = "video" if truth.space == VIDEO else "image"
    names = found.labels.images.index
    paired = pair_names(names, truth.images.index)
    unnamed = found.labels.path.stem in names or truth.path.stem in truth.images.index  # it goes by its file's name
    if unnamed and len(names) == len(truth.images) == 1:
        paired = {names[0]: truth.images.index[0]}
    marks = found.labels.marks
    marks = marks.assign(image=marks.image.map({name: paired.get(name, name) for name in names}).astype(str))
    strangers = [name for name in names if name not in paired]
    if options.unlabelled == "empty" and not options.split:
        files = pair_names(strangers, map(str, found.imagery))
        marks = marks.assign(image=marks.image.replace(files))
        others = [*map(str, found.imagery)] or strangers
        extra = image_table({"image": [name for name in others if name not in truth.images.index]})
        chosen = dataclasses.replace(chosen, images=pd.concat([chosen.images, extra]))
    elif chosen.images.empty:
        raise InputError(f"{truth.path.name} labels no {what}. If they hold no birds, say so (--unlabelled empty).")
    elif strangers and len(marks) and not paired:
        raise InputError(
            f"The detections are in '{strangers[0]}' and the labels in '{truth.images.index[0]}': no {what} is in "
            "both. Choose files that belong together or, if those hold no birds, say so (--unlabelled empty)."
        )
    elif left_out := int(marks.image.isin(strangers).sum()):
        notes.append(
            f"{left_out:,} detections in {len(strangers):,} {what}(s) without labels, such as '{strangers[0]}', are "
            "not scored. If those hold no birds, say so (--unlabelled empty)."
        )
    silent = sorted(set(chosen.birds.image) - set(paired.values()))
    if silent and not found.imagery:
        notes.append(
            f"{len(silent):,} labelled {what}(s), such as '{Path(silent[0]).name}', have no detections, so all their "
            "birds are missed. If they were not searched, name those that were (--imagery)."
        )
    ground = Ground(chosen, all_frames=truth.space == IMAGE or options.unlabelled != "skip")
    return dataclasses.replace(found, labels=dataclasses.replace(found.labels, marks=marks)), ground


def _every_image(found: Labels, imagery: Sequence[Path]) -> Labels:
    """Detections in pixels, named by their rasters, all of which were searched."""
    names = pair_names(found.images.index, map(str, imagery))
    marks = found.marks.assign(image=found.marks.image.map(names))
    return dataclasses.replace(found, marks=marks, images=image_table({"image": [*map(str, imagery)]}))


def _to_map(labels: Labels, imagery: Sequence[Path]) -> Labels:
    marks, areas, crs = [], [], None
    for path in (path for path in imagery if str(path) in labels.images.index):
        with Raster(path) as raster:
            if not (place := raster.georeference):
                raise InputError(f"{path.name} has no georeference, so its pixels and a map cannot be compared.")
            placed, crs = labels.on(raster), crs or place.crs
        marks.append(to_map(placed.marks, place, crs, path.name))
        shapes = gpd.GeoSeries(place.pixel_to_map(placed.areas.geometry.to_numpy()), crs=place.crs)
        areas.append(area_table(in_crs(shapes, crs, path.name), placed.areas.split.to_numpy(), crs=crs))
    if not marks:
        raise InputError(
            f"{labels.path.name} is in pixels and the other file is on a map. Give the orthomosaic too (--imagery)."
        )
    return Labels(labels.path, MAP, mark_table(pd.concat(marks)), areas=pd.concat(areas, ignore_index=True), crs=crs)


def _on_map(found: Detected, truth: Labels, notes: list[str]) -> Ground:
    name, complete = truth.path.name, truth.areas[truth.areas.complete]
    area = complete.make_valid().union_all() if len(complete) else None
    if area is None and truth.partial:
        raise InputError(
            f"{name} marks only some of the birds, and no area as complete. Check some plots, or give polygons in "
            "which every bird is labelled (--areas)."
        )
    if area is None:
        notes.append(
            f"{name} marks no area as complete, so every detection without a label is a false alarm. If only part "
            "of the ground is labelled, give polygons around that part (--areas)."
        )
    labelled = truth.birds if area is None else truth.birds[within(area, truth.birds)]
    if found.coverage is not None:
        area = found.coverage if area is None else area & found.coverage
        unsearched = int((~within(area, labelled)).sum())
        if not area.area or 0 < unsearched == len(labelled):
            raise InputError(f"The labels of {name} lie outside the ground that was searched. Check the CRS of each.")
        if unsearched:
            notes.append(f"{unsearched:,} labelled birds lie outside the ground that was searched, and are not scored.")
    elif len(labelled) and len(found.labels.marks) and _far_apart(labelled, found.labels.marks):
        raise InputError(f"The labels of {name} lie far from all the detections. Check the files, and the CRS of each.")
    anywhere = [*pd.concat([labelled, found.labels.marks])[["xmin", "ymin"]].to_numpy()[:1], np.zeros(2)][0]
    x, y = anywhere if area is None else area.bounds[:2]
    return Ground(truth, area, Metres.around(truth.crs, x, y))


def _far_apart(a: pd.DataFrame, b: pd.DataFrame) -> bool:
    """Whether the gap between them is a thousand times their size: no miss, but another place or another CRS."""
    one, other = (shapely.box(t.xmin.min(), t.ymin.min(), t.xmax.max(), t.ymax.max()) for t in (a, b))
    return 0 < 1000 * max(one.length, other.length) / 4 < one.distance(other)
