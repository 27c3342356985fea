"""The ``species`` tool: names for all birds from a few that people have labelled."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from ...detectors.classifier import Classifier, Floats, Network, crop_sides, with_size
from ...imagery.raster import find_imagery
from ...pipelines.classifying import Viewer, name_birds
from ...pipelines.photos.reopening import imagery_of
from ...spec.errors import InputError
from ...spec.messages import log, progress
from ...spec.options import as_list, takes
from ...spec.review import PERSON
from ...spec.species import UNIDENTIFIED, Species, lookup
from ...spec.survey import DETECTED, REJECTED
from ...spec.tools.species import LABEL_NEXT, LOOK_ALIKE, NOT_A_BIRD, SpeciesOptions
from ...storage.birds import BirdLayer, centres, read_birds
from ...storage.outputs import check_output, staged
from ...storage.species_lists import load_list
from . import fitting, suggest
from .cache import Cache
from .columns import crop_side_cm, detections, lengths_cm, start_afresh, take_labels
from .labels import match, own_labels, read_marks, rejected_by_classifier
from .saving import check_named_output, write_named
from .space import Space, sample
from .summary import assess, summarise

Flags = NDArray[np.bool_]

#: Neighbours change a bird's odds at most fivefold: too little to turn one sure name into another.
NEIGHBOURS_SAY = 4.0
_REACH = 0.35  #: of a crop's side: how far a label may be from its bird
_MANY = 100  #: detections that show how birds differ, without those that people added
_PRESUMED = 200  #: unlabelled birds that stand for "bird" when people have only rejected


@dataclass(frozen=True)
class SpeciesResult:
    output: Path
    counts: dict[str, int]  #: by species, the commonest first, without rejected birds
    accuracy: float | None  #: the cross-validated share of labels that it gets right; None without enough labels
    classes: dict[str, dict[str, Any]]  #: for each, its ``labels``, and its cross-validated ``f1``
    not_birds: int  #: the detections that the classifier rejected
    save_classifier: Path | None


@takes(SpeciesOptions)
def species(options: SpeciesOptions) -> SpeciesResult:
    """Learn species from the labelled birds, name the others, and write them all to ``output``."""
    listed = load_list(options.species_list) if options.species_list else ()
    layer = _read(options)
    output = check_named_output(options, layer, listed)
    saved = None
    if options.save_classifier:
        saved = check_output(options.save_classifier, ["classifier"], options.overwrite)
    birds = start_afresh(layer.birds, listed)
    with threadpool_limits(1):  # the sums are small, and NumPy's and SciPy's threads would only wait for each other
        classifier = _classify(birds, layer, listed, options) if len(birds) else None

    progress(0.96, "Writing the birds")
    report = classifier.report if classifier else {}
    with contextlib.ExitStack() as together:  # both files, or neither
        if saved and classifier:
            together.enter_context(staged(saved)).write_bytes(classifier.to_bytes())
        elif saved:
            log.warning("No classifier is saved, since nothing was learnt.")
            saved = None
        write_named(birds, layer, options.input, output, report, listed)
    counts = {str(name): int(n) for name, n in birds.species[birds.status != REJECTED].value_counts().items()}
    not_birds = int(rejected_by_classifier(birds).sum())
    progress(1, "Done")
    summarise(counts, not_birds, report)
    for path in filter(None, (output, saved)):
        log.info("Wrote %s", path)
    return SpeciesResult(output, counts, report.get("accuracy"), report.get("classes", {}), not_birds, saved)


def _read(options: SpeciesOptions) -> BirdLayer:
    layer = read_birds(options.input, options.species_field, imagery=find_imagery(as_list(options.imagery)))
    if not layer.imagery:
        raise InputError(f"{layer.path.name} does not say which imagery its birds are in. Give it (--imagery).")
    if lost := [file for file in layer.imagery if not file.exists()]:
        raise InputError(f"The survey's imagery is no longer at {lost[0]}. Say where it is (--imagery).")
    return layer


def _classify(
    birds: gpd.GeoDataFrame, layer: BirdLayer, listed: Sequence[Species], options: SpeciesOptions
) -> Classifier | None:
    """Fill in the birds' columns, and give the classifier if there are labels enough for one."""
    sizes = lengths_cm(birds)
    side_cm, strays = crop_side_cm(birds, sizes), birds[:0]
    if options.labels:
        spellings = [*listed, *(lookup(name, listed) for name in birds.species.unique())]
        marks = read_marks(options.labels, options.label_field, birds, layer.imagery, list(dict.fromkeys(spellings)))
        matched = match(marks, birds, _REACH * side_cm / 100)
        take_labels(birds, matched.names, listed)
        strays = matched.strays
    labels = np.array([*own_labels(birds, listed), *strays.species], object)
    xy, sizes = np.vstack([centres(birds), centres(strays)]), np.append(sizes, np.full(len(strays), np.nan))

    bands = json.loads(layer.record.get("options", "{}")).get("bands")
    viewer = Viewer(Network.bundled(), imagery_of(layer), birds.crs, bands, (0.03, 0.8))
    cache, sides = Cache(viewer), crop_sides(side_cm, sizes)
    features = with_size(cache.features(xy, sides), side_cm, sizes)
    shown = np.isfinite(features[:, 0])
    _check_shown(shown[: len(birds)], shown[len(birds) :])
    progress(0.8, "Learning the species")
    detected = np.flatnonzero(detections(birds, shown[: len(birds)]))
    rows = detected if len(detected) >= _MANY else np.flatnonzero(shown)
    space = cache.space(features, rows, xy, sides, options.ignore_ground)
    free = shown[: len(birds)] & ((birds.named_by != PERSON) & (birds.status != REJECTED)).to_numpy()
    labels[~shown] = ""
    if set(labels) - {""} == {NOT_A_BIRD}:
        labels[_presumed_birds(birds, free)] = UNIDENTIFIED.common_name

    classifier = None
    rows = np.flatnonzero(labels != "")
    names, classes = np.unique(labels[rows], return_inverse=True)
    if len(names) > 1:
        given, kept = np.bincount(classes), fitting.thinned(classes)
        rows, classes = rows[kept], classes[kept]
        others = features[sample(np.flatnonzero(free & (labels[: len(birds)] == "")))]
        guesses = fitting.cross_validate(features[rows], classes, xy[rows], others, space)
        report = assess(names, given, classes, guesses)
        linear = fitting.fit(features[rows], classes, others, space)
        known = tuple(lookup(name, listed) for name in names)
        neighbours = 0 if options.ignore_ground else NEIGHBOURS_SAY
        classifier = Classifier(viewer.network, side_cm, known, linear, neighbours, options.confidence, report)
        name_birds(birds, free, classifier, features[: len(birds)])
    elif len(names):
        log.warning("All labels are '%s', so there is nothing to tell apart. Label another kind too.", names[0])
    _suggest(birds, features[: len(birds)], space, shown[: len(birds)], free, classifier, options.groups)
    return classifier


def _check_shown(birds: Flags, strays: Flags) -> None:
    if not birds.any():
        raise InputError("The imagery shows none of the birds. Check that it is theirs, and the CRS of each.")
    if not birds.all():
        log.warning("%d birds lie outside the imagery, and get no name.", (~birds).sum())
    if not strays.all():
        log.warning("%d labels lie outside the imagery, and are left out. Check their CRS.", (~strays).sum())
    if strays.any():
        log.info("%d labels are on no bird of the layer. They teach the classifier, and are not counted.", strays.sum())


def _presumed_birds(birds: pd.DataFrame, free: Flags) -> NDArray[np.intp]:
    """Those that people confirmed, and a spread of the detections with the better scores."""
    scores = pd.to_numeric(birds.get("score", pd.Series(1, birds.index)), errors="coerce").fillna(1).to_numpy()
    better = np.flatnonzero(free & (scores >= np.median(scores)))
    confirmed = np.flatnonzero(free & (birds.status != DETECTED).to_numpy())
    return np.union1d(confirmed, np.random.default_rng(0).permutation(better)[:_PRESUMED])


def _suggest(
    birds: pd.DataFrame,
    features: Floats,
    space: Space,
    shown: Flags,
    free: Flags,
    classifier: Classifier | None,
    count: int,
) -> None:
    looks = space.first(suggest.AXES)(features)[shown]
    groups, distances = suggest.look_alikes(looks, count)
    birds.loc[shown, LOOK_ALIKE] = groups
    among = free[shown]
    if classifier:
        best = suggest.doubtful(looks[among], birds.name_score[free].fillna(0).to_numpy())
    else:
        best = suggest.typical(groups[among], distances[among])
    birds.loc[birds.index[free][best], LABEL_NEXT] = np.arange(1, len(best) + 1)
