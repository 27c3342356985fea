"""Keeping people's review of a survey when its birds are detected again."""

from __future__ import annotations

import dataclasses
import json
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio
import shapely
from numpy.typing import NDArray
from pyogrio.errors import DataLayerError, DataSourceError

from ..spec.errors import InputError
from ..spec.messages import log
from ..spec.options import StrPath
from ..spec.review import PERSON, TOOL_FIELDS, WRITTEN_BY_A_TOOL, count_edits, is_edited, is_judged, is_renamed
from ..spec.species import UNIDENTIFIED, lookup
from ..spec.survey import BIRDS, CORRECTED, FIELDS, REJECTED
from ..storage.birds import BirdLayer, centres, read_birds
from ..storage.survey import Survey
from ..storage.vectors import in_crs, split_source

_BOX = ["box_xmin", "box_ymin", "box_xmax", "box_ymax"]


def protect_review(output: Path, carried: StrPath | None) -> None:
    """Refuse to replace birds that people have edited, unless it is they that are ``carried`` into the new file."""
    source = split_source(carried)[0] if carried else None
    if not output.exists() or (source and source.exists() and source.samefile(output)):
        return
    if edits := _edits(output):
        raise InputError(
            f"{output.name} holds a review: people have edited {edits:,} of its birds. Choose another output, or keep "
            f"the review by giving {output.name} as the earlier review (--review)."
        )


def read_review(source: StrPath) -> BirdLayer:
    """The birds of an earlier survey that hold people's work."""
    layer = read_birds(source)
    edited = np.array([is_edited(bird) for bird in _rows(layer.birds)], bool)
    if (deleted := _edits(layer.path) - edited.sum()) > 0:
        log.warning(
            "%d birds were deleted from %s, and may be found again. Reject them instead.", deleted, layer.path.name
        )
    elif not edited.any():
        log.warning("%s holds no review to carry over.", layer.path.name)
    return dataclasses.replace(layer, birds=layer.birds[edited])


def carry_over(survey: Survey, review: BirdLayer) -> Survey:
    """The new survey, in which each reviewed bird is what people said, whether or not it was detected again."""
    new = survey.birds
    ground = survey.coverage.union_all()
    near = None if ground.is_empty else ground.bounds[0]
    old = review.birds.set_geometry(in_crs(review.birds.geometry, new.crs, "The earlier review", near))
    outside = ~shapely.intersects_xy(ground, *centres(old).T)
    if len(old) and outside.all():
        raise InputError(f"The review of {review.path.name} lies outside the imagery. Choose a review of this flight.")
    if outside.any():  # this may become their only copy
        log.warning("%d reviewed birds lie outside the ground now searched. They are kept, and counted.", outside.sum())
    flown = {Path(name).name for name in json.loads(review.record.get("imagery", "[]"))}
    if flown and not flown & {file.name for file in survey.imagery}:
        log.warning(
            "The review was made on other imagery (%s). It fits only the same flight.", ", ".join(sorted(flown))
        )
    old = _as_birds(old, survey, same_crs=review.birds.crs == new.crs)

    before, after = _pairs(old, new)
    found, new = old.iloc[before].set_axis(new.index[after]), new.copy()
    for columns, rows in (
        (["status"], found.judged),
        (["named_by"], found.named_by == PERSON),
        (["species", "code", "name_score"], found.renamed),
    ):
        new.loc[found.index[rows], columns] = found.loc[rows, columns]
    own = [column for column in old.columns.drop(["judged", "renamed"]) if column not in TOOL_FIELDS]
    lost = old.drop(old.index[before])
    last_id = max([0, *new.bird_id[-1:], *survey.candidates.bird_id[-1:]])
    lost = lost.assign(bird_id=np.arange(len(lost), dtype=np.int32) + np.int32(last_id + 1))
    birds = pd.concat([new.join(found[own]), lost[[*FIELDS, *own, "geometry"]]], ignore_index=True)
    log.info("Carried the review over: %d birds were detected again, and %d kept as they were.", len(found), len(lost))
    candidates = survey.candidates.drop(survey.candidates.index[_pairs(lost, survey.candidates)[1]])
    return dataclasses.replace(survey, birds=birds, candidates=candidates)


def _edits(path: Path) -> int:
    try:
        layer = BIRDS if path.suffix.lower() == ".gpkg" else None
        birds = pyogrio.read_dataframe(path, layer=layer, read_geometry=False, fid_as_index=True)
    except (DataSourceError, DataLayerError):  # no birds in it
        return 0
    if path.suffix.lower() == ".csv" or not set(birds) >= WRITTEN_BY_A_TOOL:
        return 0
    return count_edits(_rows(birds), int(birds.index.to_numpy().max(initial=0)))


def _rows(birds: pd.DataFrame) -> list[dict[str, Any]]:
    table = pd.DataFrame(birds).drop(columns=["geometry", *_BOX], errors="ignore").astype(object)
    return table.where(table.notna(), None).to_dict("records")


def _as_birds(old: gpd.GeoDataFrame, survey: Survey, same_crs: bool) -> gpd.GeoDataFrame:
    """With the new survey's columns and kind of geometry. Names that were typed in become a person's."""
    rows = _rows(old)
    judged = np.array([is_judged(bird["status"], bird.get("named_by")) for bird in rows], bool)
    renamed = np.array([is_renamed(b["species"], b.get("named_by"), b.get("model_cls")) for b in rows], bool)
    renamed &= (old.species != UNIDENTIFIED.common_name).to_numpy()
    old = old.reindex(columns=list(dict.fromkeys([*FIELDS, *old.columns])))
    old = old.astype({name: "string" if kind is str else float for name, kind in FIELDS.items()})
    typed = renamed & (old.named_by.fillna("") != PERSON)
    old.loc[typed, "code"] = [lookup(name).code for name in old.species[typed]]
    old.loc[renamed & ~judged, "status"] = CORRECTED
    old.loc[renamed | (judged & (old.status == REJECTED)), "named_by"] = PERSON
    old["named_by"] = old.named_by.fillna("")

    sides = old[_BOX[2:]].to_numpy() - old[_BOX[:2]].to_numpy()
    known = survey.birds if len(survey.birds) else survey.candidates
    typical = np.median(_lengths(known)) if len(known) else 0
    half = np.where(np.isfinite(sides) & same_crs, sides, typical) / 2
    xy = centres(old)
    old[_BOX] = boxes = np.hstack([xy - half, xy + half])
    shapes = shapely.points(xy) if survey.geometry_type == "Point" else shapely.box(*boxes.T)
    return old.assign(judged=judged | renamed, renamed=renamed).set_geometry(shapes, crs=survey.birds.crs)


def _lengths(birds: pd.DataFrame) -> NDArray[np.float64]:
    return np.maximum(birds.box_xmax - birds.box_xmin, birds.box_ymax - birds.box_ymin).to_numpy(float)


def _pairs(old: gpd.GeoDataFrame, new: gpd.GeoDataFrame) -> tuple[list[int], list[int]]:
    """The rows that are one bird: within half its length, the closest first, each used once."""
    here, there = shapely.points(centres(old)), shapely.points(centres(new))
    before, after = shapely.STRtree(there).query(here, "dwithin", _lengths(old) / 2)
    pairs: dict[int, int] = {}
    taken = set()
    for i in np.argsort(shapely.distance(here[before], there[after]), kind="stable"):
        if before[i] not in pairs and after[i] not in taken:
            pairs[before[i]] = after[i]
            taken.add(after[i])
    return list(pairs), list(pairs.values())
