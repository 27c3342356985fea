"""From birds on a map and a species classifier to the columns that name them."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import geopandas as gpd
import numpy as np
import pandas as pd
import pyproj
from numpy.typing import NDArray

from ..detectors.classifier import Classifier, Floats, Network, crop_sides, with_size
from ..imagery.crops import Batch, Crops, crop_batches
from ..spec.messages import log, progress
from ..spec.review import CLASSIFIER, MODEL
from ..spec.species import UNIDENTIFIED
from ..spec.survey import DETECTED, REJECTED
from ..spec.tools.species import BEST_GUESS, NOT_A_BIRD
from ..storage.birds import centres
from ..storage.metres import frame
from ..storage.survey import Survey

Found = TypeVar("Found")


@dataclass(frozen=True)
class Viewer:
    """Describes what imagery shows at points."""

    network: Network
    imagery: Sequence[Path]
    crs: pyproj.CRS | None
    bands: str | None
    stage: tuple[float, float]  #: its part of the progress bar

    def __call__(self, xy: Floats, sides_cm: Floats) -> NDArray[np.float16]:
        """The features of each point. They are NaN where the imagery shows nothing."""
        features = np.full((len(xy), self.network.width), np.nan, np.float16)
        done, (start, end) = 0, self.stage
        for (rows, _), found in in_threads(self.network, self.crops(xy, sides_cm, self.network.pixels)):
            features[rows] = found
            done += len(rows)
            progress(start + (end - start) * done / len(xy), "Looking at the birds")
        return features

    def crops(self, xy: Floats, sides_cm: Floats, pixels: int) -> Iterator[Batch]:
        return crop_batches(self.imagery, np.asarray(xy, np.float64), self.crs, sides_cm, pixels, self.bands)


def in_threads(look: Callable[[Crops], Found], batches: Iterable[Batch]) -> Iterator[tuple[Batch, Found]]:
    from ..detectors.devices import CPU_STREAMS
    from .workers import Workers

    with ThreadPoolExecutor(CPU_STREAMS) as threads:
        yield from Workers(threads, 4 * CPU_STREAMS, 1).run(lambda batch: look(batch[1]), batches)


def in_metres(birds: gpd.GeoDataFrame) -> Floats:
    xy = centres(birds)
    return frame(birds.crs, *np.median(xy, axis=0)).from_map(xy)


def name_birds(birds: gpd.GeoDataFrame, rows: NDArray[np.bool_], classifier: Classifier, features: Floats) -> None:
    """Name or reject the birds of ``rows``, in place. Where the classifier is unsure, a bird stays as it is."""
    if not rows.any():
        return
    names, codes = (np.array([getattr(c, key) for c in classifier.classes], object) for key in ("common_name", "code"))
    is_void = names == NOT_A_BIRD
    is_species = ~is_void & (names != UNIDENTIFIED.common_name)
    features = features[rows]
    chances = classifier.chances(features, in_metres(birds)[rows])
    is_bird = (birds.status[rows] != DETECTED).to_numpy()  # a person has said so
    chances[is_bird] *= ~is_void / (1 - chances[is_bird] @ is_void).clip(1e-9)[:, None]
    best, chance = chances.argmax(axis=1), chances.max(axis=1).clip(0, 1)
    likeness = classifier.linear.likeness(features)[np.arange(len(best)), best]
    chance *= np.where(is_species[best], likeness, 1)  # it may be of a species that nobody labelled
    sure = (chance >= classifier.confidence) & (is_species | is_void)[best]

    index, scored = birds.index[rows], sure | (birds.named_by[rows] != MODEL).to_numpy()
    birds.loc[index, BEST_GUESS] = names[best]
    birds.loc[index[scored], "name_score"] = chance[scored].round(4)
    birds.loc[index[sure], "species"] = np.where(is_void, UNIDENTIFIED.common_name, names)[best[sure]]
    birds.loc[index[sure], "code"] = np.where(is_void, UNIDENTIFIED.code, codes)[best[sure]]
    birds.loc[index[sure], "named_by"] = CLASSIFIER
    birds.loc[index[sure & is_void[best]], "status"] = REJECTED


def sizes_cm(birds: pd.DataFrame) -> Floats:
    """The birds' lengths, and NaN where the layer has none that a bird could have."""
    sizes = pd.to_numeric(birds.get("size_cm", pd.Series(np.nan, birds.index)), errors="coerce").astype(float)
    return sizes.where(sizes.between(1, 1000)).to_numpy()


def classify_survey(survey: Survey, classifier: Classifier, bands: str | None) -> Survey:
    """A fresh detection with its birds named, and those that are no birds rejected."""
    birds: gpd.GeoDataFrame = survey.birds.assign(**{BEST_GUESS: ""})
    sizes = sizes_cm(birds)
    viewer = Viewer(classifier.network, survey.imagery, birds.crs, bands, (0.96, 0.99))
    features = viewer(centres(birds), crop_sides(classifier.side_cm, sizes))
    name_birds(birds, np.isfinite(features[:, 0]), classifier, with_size(features, classifier.side_cm, sizes))
    if gone := (birds.status == REJECTED).sum():
        log.info("The classifier takes %s detections for no birds. They are kept, as rejected.", f"{gone:,}")
    return dataclasses.replace(
        survey, birds=birds, record={**survey.record, "classifier": json.dumps(classifier.report)}
    )
