"""What people have said about birds: in the layer itself, and in a file of labels."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from ...imagery.raster import Raster
from ...spec.errors import InputError
from ...spec.messages import log
from ...spec.options import StrPath
from ...spec.review import CLASSIFIER, MODEL, SCORE
from ...spec.species import UNIDENTIFIED, Species, lookup
from ...spec.survey import CONFIRMED, CORRECTED, REJECTED
from ...spec.tools.species import BEST_GUESS, NOT_A_BIRD
from ...storage.birds import centres, read_birds
from ...storage.labels.marks import MAP, NON_BIRD, boxes_of, mark_table
from ...storage.labels.reading import is_layer, read_labels
from ...storage.metres import frame
from ...storage.vectors import in_crs, split_source

#: Before its name, in ``best_guess``, for a bird that took its label from a file: that is no review to protect.
FROM_LABELS = "Label: "

_AREA_BIRDS = 4  #: a polygon around this many birds is an area and no bird's box,
_AREA_M = 3.0  #: and so is one this long


@dataclass(frozen=True)
class Matched:
    names: pd.Series  #: by the position of the bird that it is for
    strays: gpd.GeoDataFrame  #: ``species`` and a point, for labels on no bird of the layer


def text(birds: pd.DataFrame, column: str) -> pd.Series:
    """A column that the layer may lack, with "" where it is empty."""
    if column not in birds:
        return pd.Series("", birds.index, dtype=str)
    codes, values = pd.factorize(birds[column])  # few of them differ
    return pd.Series(np.array([*(str(value).strip() for value in values), ""], object)[codes], birds.index, str)


def listed_names(names: pd.Series, listed: Sequence[Species]) -> pd.Series:
    """Names as the lists spell them, and "" for a bird without one."""
    codes, given = pd.factorize(names)
    return pd.Series(np.array([_listed_name(name, listed) for name in given], object)[codes], names.index, str)


def _listed_name(name: str, listed: Sequence[Species]) -> str:
    species = lookup(name, listed)
    return NOT_A_BIRD if _is_no_bird(name) else "" if species is UNIDENTIFIED else species.common_name


@functools.lru_cache(4096)
def _is_no_bird(name: str) -> bool:
    return mark_table({"species": [name]}).kind[0] == NON_BIRD


def rejected_by_classifier(birds: pd.DataFrame) -> pd.Series:
    by_it = text(birds, "named_by") == CLASSIFIER
    return by_it & (birds.status == REJECTED) & (text(birds, BEST_GUESS) == NOT_A_BIRD)


def own_labels(birds: pd.DataFrame, listed: Sequence[Species]) -> pd.Series:
    """Each bird's class as a person gave it, or "".

    A name that was typed into the attribute table is a person's too: it is not the one that the machine left.
    """
    names, by = listed_names(birds.species, listed), text(birds, "named_by")
    left = text(birds, BEST_GUESS).where(by == CLASSIFIER, text(birds, "model_cls"))
    untouched = ((left == "") | (listed_names(left, listed) == names)) & (birds.status != CORRECTED)
    by_machine = untouched & ((by == CLASSIFIER) | ((by == MODEL) & (birds.status != CONFIRMED)))
    rejected = (birds.status == REJECTED) & ~rejected_by_classifier(birds)
    return names.mask(by_machine, "").mask(rejected, NOT_A_BIRD).mask(rejected & (by == SCORE), "")


def read_marks(
    source: StrPath, field: str | None, birds: gpd.GeoDataFrame, imagery: Sequence[Path], listed: Sequence[Species]
) -> gpd.GeoDataFrame:
    """The labels that name something, as ``species`` and a shape on the birds' map."""
    path = split_source(source)[0]
    if is_layer(path):
        layer = read_birds(source, field).birds
        marks = gpd.GeoDataFrame({"species": own_labels(layer, listed)}, geometry=layer.geometry)
        parts = [marks]
    else:
        labels = read_labels(source, imagery, field)
        parts = [_shapes(labels.marks, labels.crs)] if labels.space == MAP else []
        for file in [] if parts else imagery:
            with Raster(file) as raster:
                if place := raster.georeference:
                    marks = _shapes(labels.on(raster).marks, place.crs)
                    parts.append(marks.set_geometry(place.pixel_to_map(marks.geometry.to_numpy()), crs=place.crs))
    names = [name for part in parts for name in listed_names(part.species, listed)]
    shapes = [shape for part in parts for shape in in_crs(part.geometry, birds.crs, path.name, centres(birds)[0, 0])]
    marks = gpd.GeoDataFrame({"species": names}, geometry=shapes, crs=birds.crs)
    if not (marks.species != "").any():
        raise InputError(f"{path.name} names no species. Name its birds, or say which field does (--label-field).")
    return marks[(marks.species != "") & np.isfinite(centres(marks)).all(axis=1)].reset_index(drop=True)


def match(marks: gpd.GeoDataFrame, birds: gpd.GeoDataFrame, reach_m: float) -> Matched:
    """An area names the counted birds in it. A point or a box names the nearest in reach, and overrules an area."""
    xy = centres(birds)
    metres = frame(birds.crs, *np.median(xy, axis=0))
    points, shapes = shapely.points(metres.from_map(xy)), metres.from_map(marks.geometry.to_numpy())
    tree, species = shapely.STRtree(points), marks.species.to_numpy()
    bounds = shapely.bounds(shapes)
    lengths = (bounds[:, 2:] - bounds[:, :2]).max(axis=1)

    mark, bird = tree.query(shapes, "contains")
    is_area = (shapely.area(shapes) > 0) & (
        (np.bincount(mark, minlength=len(marks)) >= _AREA_BIRDS) | (lengths > _AREA_M)
    )
    too_faint = ((birds.status == REJECTED) & (text(birds, "named_by") == SCORE)).to_numpy()
    inside = pd.DataFrame({"bird": bird, "species": species[mark]})[is_area[mark] & ~too_faint[bird]].drop_duplicates()
    if disputed := inside.bird[inside.bird.duplicated()].nunique():
        log.warning("%d birds lie in areas of two species, and take the name of neither.", disputed)
    by_area = inside.drop_duplicates("bird", keep=False).set_index("bird").species

    singles = np.flatnonzero(~is_area)
    middles = shapely.centroid(shapes[singles])
    mark, bird = tree.query(middles, "dwithin", np.maximum(reach_m, lengths[singles] / 3))
    pairs = _nearest_pairs(singles[mark], bird, shapely.distance(middles[mark], points[bird]))
    by_mark = pd.Series(species[list(pairs.values())], pd.Index(list(pairs), dtype=int), dtype=str)
    strays = marks.iloc[np.setdiff1d(singles, list(pairs.values()))]
    strays = strays.set_geometry(shapely.points(centres(strays)), crs=birds.crs)
    return Matched(pd.concat([by_mark, by_area.drop(by_mark.index, errors="ignore")]), strays)


def _shapes(marks: pd.DataFrame, crs: object) -> gpd.GeoDataFrame:
    boxes = boxes_of(marks)
    is_point = (boxes[:, :2] == boxes[:, 2:]).any(axis=1)
    shapes = np.where(is_point, shapely.points(boxes[:, :2]), shapely.box(*boxes.T))
    names = marks.species.mask(marks.kind == NON_BIRD, NOT_A_BIRD)
    return gpd.GeoDataFrame({"species": names.to_numpy()}, geometry=shapes, crs=crs)


def _nearest_pairs(marks: NDArray[np.intp], birds: NDArray[np.intp], distances: NDArray[np.float64]) -> dict[int, int]:
    """Each bird's mark, the closest pairs first, with no mark used twice."""
    pairs: dict[int, int] = {}
    used = set()
    order = np.argsort(distances, kind="stable")
    for mark, bird in zip(marks[order].tolist(), birds[order].tolist(), strict=True):
        if bird not in pairs and mark not in used:
            pairs[bird] = mark
            used.add(mark)
    return pairs
