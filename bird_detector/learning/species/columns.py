"""The columns of a layer of birds, before the classifier fills them in."""

from __future__ import annotations

from collections.abc import Sequence

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from ...detectors.classifier import CROP_LENGTHS, Floats
from ...pipelines.classifying import sizes_cm
from ...spec.messages import log
from ...spec.review import CLASSIFIER, MODEL, PERSON
from ...spec.species import UNIDENTIFIED, Species, lookup
from ...spec.survey import ADDED, CONFIRMED, CORRECTED, DETECTED, REJECTED
from ...spec.tools.species import BEST_GUESS, LABEL_NEXT, LOOK_ALIKE, NOT_A_BIRD
from ...storage.birds import centres
from ...storage.metres import frame
from .labels import FROM_LABELS, own_labels, rejected_by_classifier, text

_WRITTEN = ("species", "status", "code", "named_by", "name_score", BEST_GUESS, LABEL_NEXT, LOOK_ALIKE)
_USUAL_CM = 35  #: a bird's length, where the layer gives none


def start_afresh(given: gpd.GeoDataFrame, listed: Sequence[Species]) -> gpd.GeoDataFrame:
    """A copy with all the tool's columns, in which an earlier run is undone and people's labels are marked theirs."""
    # A GeoPackage cannot hold both "Species" and "species".
    birds = given.rename(columns={n: f"{n[:8]}_0" for n in given if n.lower() in _WRITTEN and n not in _WRITTEN})
    labels, by = own_labels(birds, listed), text(birds, "named_by")
    if "named_by" not in birds:  # a bare layer: nobody has vouched for its nameless points
        birds["status"] = birds.status.mask((birds.status == ADDED) & (labels == ""), DETECTED)
    birds.loc[rejected_by_classifier(birds), "status"] = DETECTED
    birds["code"] = text(birds, "code").mask(by.isin([MODEL, CLASSIFIER]) & (labels != ""), "")
    birds["code"] = birds.code.mask((birds.code == UNIDENTIFIED.code) & (labels != "") & (labels != NOT_A_BIRD), "")
    birds["named_by"] = by
    birds["name_score"] = pd.to_numeric(text(birds[by == MODEL], "name_score"), errors="coerce").astype(float)
    undone = (by == CLASSIFIER) & (labels == "")
    birds.loc[undone, ["species", "code", "named_by"]] = UNIDENTIFIED.common_name, UNIDENTIFIED.code, ""
    birds[BEST_GUESS] = ""
    birds[LABEL_NEXT] = birds[LOOK_ALIKE] = pd.Series(pd.NA, birds.index, "Int32")
    _label(birds, labels[labels != ""], listed, CORRECTED)
    return birds


def take_labels(birds: gpd.GeoDataFrame, names: pd.Series, listed: Sequence[Species]) -> None:
    """Give birds the labels of a file, in place. What a person said in the layer itself stands."""
    names, own = names.set_axis(birds.index[names.index]), own_labels(birds, listed)
    taken = own[names.index] != ""
    if differing := (taken & (own[names.index] != names)).sum():
        log.warning("%d labels differ from what a person said in the layer, which is kept.", differing)
    names = names[~taken]
    birds.loc[names.index[names != NOT_A_BIRD], "code"] = ""
    birds.loc[names.index[birds.status[names.index] == REJECTED], "status"] = DETECTED  # only by their score
    birds.loc[names.index, BEST_GUESS] = FROM_LABELS + names
    _label(birds, names, listed, CONFIRMED)


def lengths_cm(birds: gpd.GeoDataFrame) -> Floats:
    """From ``size_cm``, or else from the boxes. NaN where neither tells."""
    if "size_cm" in birds:
        return sizes_cm(birds)
    metres = frame(birds.crs, *np.median(centres(birds), axis=0))
    bounds = shapely.bounds(metres.from_map(birds.geometry.to_numpy()))
    return sizes_cm(pd.DataFrame({"size_cm": 100 * (bounds[:, 2:] - bounds[:, :2]).max(axis=1).round(3)}))


def detections(birds: pd.DataFrame, among: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Those of ``among`` that no person added, if there are any. A review leaves them be, so the cache stays of use."""
    detected = among & (birds.status != ADDED).to_numpy()
    return detected if detected.any() else among


def crop_side_cm(birds: pd.DataFrame, sizes: Floats) -> float:
    known = detections(birds, np.isfinite(sizes))
    return float(round(CROP_LENGTHS * (np.median(sizes[known]) if known.any() else _USUAL_CM)))


def _label(birds: pd.DataFrame, names: pd.Series, listed: Sequence[Species], status: str) -> None:
    """Mark these birds as a person's. Those that were unreviewed get ``status``."""
    birds.loc[names.index, ["named_by", "name_score"]] = PERSON, np.nan
    birds.loc[names.index[names == NOT_A_BIRD], "status"] = REJECTED
    names = names[names != NOT_A_BIRD]
    codes = names.map({name: lookup(name, listed).code for name in names.unique()})
    birds.loc[names.index, "species"] = names
    birds.loc[codes.index[codes != ""], "code"] = codes[codes != ""]
    birds.loc[names.index[birds.status[names.index] == DETECTED], "status"] = status
