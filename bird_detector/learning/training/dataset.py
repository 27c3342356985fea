"""From imagery and labels to pictures: their species, their complete ground, and what the user set aside."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from ...imagery.raster import Raster, find_imagery
from ...pipelines.scale import BirdSize, pixel_cm
from ...spec.errors import InputError
from ...spec.messages import log, progress
from ...spec.options import as_list
from ...spec.species import UNIDENTIFIED
from ...spec.tools.train import TrainOptions
from ...storage.labels import BIRD, MAP, NON_BIRD, UNSURE, VIDEO, Labels, Placed, boxes_of, read_labels
from ...storage.vectors import in_crs
from ..metrics import centres, lengths
from ..scenes import UNKNOWN
from .pictures import NOWHERE, Picture, bird_count, polygons
from .sizes import Teaching, at_scale, choose_teaching, with_squares

ANY_BIRD, OTHER = "bird", "Other"
FEWEST_BIRDS = 3
MOST_CLASSES = 200
_NO_NAME = {"", UNIDENTIFIED.common_name.casefold(), "unknown", "unidentified"}
_MOSTLY_NAMED = 0.9


@dataclass(frozen=True)
class _Source:
    picture: Picture
    placed: Placed

    def marks(self, kind: str) -> pd.DataFrame:
        return self.placed.marks[self.placed.marks.kind == kind]

    def area(self, split: str) -> shapely.Geometry:
        return shapely.union_all([NOWHERE, *self.placed.areas.geometry[self.placed.areas.split == split]])


@dataclass(frozen=True)
class Dataset:
    """``validation`` and ``test`` are what the labels themselves set aside. No ground is in two of the lists."""

    pictures: list[Picture]
    validation: list[Picture]
    test: list[Picture]
    teaching: Teaching


class Labelled:
    """The labels, placed on the imagery. Those of the test split decide nothing here."""

    def __init__(self, options: TrainOptions) -> None:
        self._size = BirdSize.parse(options.bird_size) if options.bird_size else None
        paths = find_imagery(as_list(options.input))
        labels = read_labels(options.labels, paths, options.species_field, options.areas)
        if labels.space == VIDEO:
            raise InputError(
                f"{labels.path.name} labels video frames, and the imagery holds pictures. Give only the videos or, for "
                "folders of frames, a video method (--method temporal)."
            )
        if strange := set(labels.splits) - {"train", "val", "test"}:
            raise InputError(f"{labels.path.name} has the split '{min(strange)}'. Use train, val or test, or none.")
        self.name, self._marking = labels.path.name, _marking(labels, options.marking)
        if labels.space == MAP and options.marking == "complete":  # the user vouches for the unreviewed birds
            labels = replace(labels, marks=labels.marks.replace({"kind": {UNSURE: BIRD}}))
        sources = _place(labels, paths)
        birds = pd.concat([labels.birds[:0], *(source.marks(BIRD) for source in sources)])
        _check_birds(labels, birds)
        self.classes, numbers = _classes(birds.species[birds.split != "test"], options.fold_below)
        self._sources = [_named(source, numbers, self.classes) for source in sources]
        self.unnamed = any((_untested(source).classes == UNKNOWN).any() for source in self._sources)

    def at_scale(self, wanted_px: tuple[float, float]) -> Dataset:
        teaching = choose_teaching([_untested(source) for source in self._sources], self._size, wanted_px)
        parts: tuple[list[Picture], ...] = [], [], []
        for source in self._sources:
            for part, picture in zip(parts, self._divide(source, teaching), strict=True):
                part += [picture] * bool(picture.ground.area)
        if bird_count(parts[0]) < FEWEST_BIRDS:
            raise InputError(f"{self.name} leaves too few birds to train on. Mark more in the 'train' split.")
        return Dataset(parts[0], parts[1], parts[2], teaching)

    def _divide(self, source: _Source, teaching: Teaching) -> tuple[Picture, Picture, Picture]:
        """The ground for training, for validation and for the test."""
        picture, areas = at_scale(source.picture, teaching), source.placed.areas

        def shapes(marks: pd.DataFrame, times: float = 1) -> shapely.Geometry:
            boxes = with_squares(boxes_of(marks), teaching, picture.zoom)
            margin = (times - 1) / 2 * np.tile(boxes[:, 2:] - boxes[:, :2], 2) * [-1, -1, 1, 1]
            return shapely.union_all([NOWHERE, *shapely.box(*(boxes + margin).T)])

        stated = [*areas.geometry[areas.complete]] if self._marking == "stated" else []
        complete = shapely.union_all([picture.ground if self._marking == "complete" else NOWHERE, *stated])
        complete = (complete | shapes(source.marks(NON_BIRD))) - shapes(source.marks(UNSURE))
        picture = replace(picture, complete=polygons(complete & picture.ground))
        held = []
        for split in ("test", "val"):
            own, area = source.marks(BIRD)[lambda marks, split=split: marks.split == split], source.area(split)
            area |= shapes(own[~shapely.intersects_xy(area, centres(boxes_of(own)))], times=3)
            held.append(picture.around(area))
            picture = picture.within(picture.ground - area - held[-1].ground)
        return picture, held[1], held[0]


def _marking(labels: Labels, asked: str) -> str:
    """Whether all the ground is ``complete``, or what the labels have ``stated``, or none (``partial``)."""
    if asked == "complete" or labels.space == MAP:
        return "complete" if asked == "complete" else "stated"
    drawn = lengths(boxes_of(labels.birds)) > 0
    return "complete" if asked == "auto" and drawn.sum() > len(drawn) / 2 else "partial"


def _place(labels: Labels, paths: Sequence[Path]) -> list[_Source]:
    """The rasters that have labels. Ground that two of them show belongs to the first, so a bird is used once."""
    sources: list[_Source] = []
    taken = NOWHERE  # in the labels' CRS
    for number, path in enumerate(paths):
        progress(0.01 * number / len(paths), "Reading the labels")
        if labels.space != MAP and str(path) not in labels.images.index:
            continue
        with Raster(path) as raster:
            placed, ground = _on_data(labels.on(raster), raster), shapely.box(0, 0, raster.width, raster.height)
        if placed.marks.empty and placed.areas.empty:
            continue
        if labels.space == MAP and len(paths) > 1:
            if not (place := raster.georeference):
                raise InputError(
                    f"{path.name} has no georeference, so a layer can label no image but it. Give it alone."
                )
            own = place.pixel_to_map(shapely.union_all(shapely.box(*raster.blocks.T)))
            ground -= place.map_to_pixel(in_crs(gpd.GeoSeries([taken], crs=labels.crs), place.crs, path.name).iloc[0])
            taken |= in_crs(gpd.GeoSeries([own], crs=place.crs), labels.crs, path.name).iloc[0]
        boxes = boxes_of(placed.marks[placed.marks.kind == BIRD])
        sized = (boxes[:, 2:] - boxes[:, :2]).min(axis=1) > 0
        picture = Picture(path, ground, NOWHERE, boxes, np.zeros(len(boxes), np.int64), sized, pixel_cm(raster))
        sources.append(_Source(picture, placed))
    if sources and len(sources) < len(paths):
        log.info("%d of the %d images have no labels, and are left out.", len(paths) - len(sources), len(paths))
    return sources


def _on_data(placed: Placed, raster: Raster) -> Placed:
    """Without the marks in its empty parts, which belong to another mosaic or another flight."""
    blocks = shapely.STRtree(shapely.box(*raster.blocks.T))
    shown = blocks.query(shapely.points(centres(boxes_of(placed.marks))))[0]
    return replace(placed, marks=placed.marks.iloc[np.unique(shown)])


def _check_birds(labels: Labels, placed: pd.DataFrame) -> None:
    name, marked = labels.path.name, len(labels.birds)
    if marked and placed.empty:
        raise InputError(
            f"None of the birds of {name} lies on the imagery. Check that they belong together, and the CRS."
        )
    if len(placed) < marked:
        log.warning(
            "%d of the %d labelled birds lie outside the imagery, and are left out.", marked - len(placed), marked
        )
    if (usable := (placed.split != "test").sum()) < FEWEST_BIRDS:
        raise InputError(
            f"{name} has {usable} birds to train on, outside any test areas. Mark or confirm at least {FEWEST_BIRDS}; "
            "about 100 make a good model."
        )


def _classes(species: pd.Series, fold_below: int) -> tuple[tuple[str, ...], dict[str, int]]:
    """The model's classes, and the class of each name in the labels."""
    counts = species[~species.str.casefold().isin(_NO_NAME)].value_counts().sort_index()
    taught = {str(name): str(name) if count >= fold_below else OTHER for name, count in counts.items()}
    if folded := [name for name in taught if taught[name] != name]:
        log.info("These species have under %d labels, and become '%s': %s.", fold_below, OTHER, ", ".join(folded))
    classes = tuple(sorted(set(taught.values()), key=lambda name: (name == OTHER, name)))
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"The labels name {len(classes):,} species, and the limit is {MOST_CLASSES}. Check the species field "
            f"(--species-field), or fold the rare ones into '{OTHER}' (--fold-below)."
        )
    if len(classes) == 1 and (counts.sum() < _MOSTLY_NAMED * len(species) or classes == (OTHER,)):
        log.warning("Only '%s' is named, and nothing to tell it from, so the model will not name birds.", classes[0])
        classes = ()
    return classes or (ANY_BIRD,), {name: classes.index(own) for name, own in taught.items() if classes}


def _named(source: _Source, numbers: dict[str, int], classes: tuple[str, ...]) -> _Source:
    names = source.marks(BIRD).species
    own = np.array([numbers.get(name, UNKNOWN if len(classes) > 1 else 0) for name in names], np.int64)
    return replace(source, picture=replace(source.picture, classes=own))


def _untested(source: _Source) -> Picture:
    picture = source.picture.of_birds((source.marks(BIRD).split != "test").to_numpy())
    return picture.within(picture.ground - source.area("test"))
