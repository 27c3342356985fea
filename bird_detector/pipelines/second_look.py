"""Showing a raster's doubtful detections to the model's judge."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray

from ..detectors.detections import Detections
from ..detectors.judge import FEATURES, SIDE, Floats, Judge, bundled_eye
from ..imagery.raster import Raster, Zoom
from ..spec.card import Card
from .tiling import Window


@dataclass(frozen=True)
class Doubts:
    """Detections in the model's pixels, of which some await a second look."""

    found: Detections
    judge: Judge
    rows: NDArray[np.intp]  #: window by window, the order in which the raster is quickest to read

    @classmethod
    def of(cls, found: Detections, card: Card, windows: Sequence[Window]) -> Doubts | None:
        if not (judge := Judge.of(card)) or not len(rows := judge.doubts(found.scores)):
            return None
        cores = shapely.STRtree(shapely.box(*np.array([window.core for window in windows]).T))
        centres = found.centres[rows]
        return cls(found, judge, rows[np.lexsort((centres[:, 1], cores.nearest(shapely.points(centres))))])

    @property
    def centres(self) -> NDArray[np.float64]:
        return self.found.centres[self.rows]

    def settle(self, features: Floats) -> Detections:
        return dataclasses.replace(self.found, scores=self.judge.scores(self.found, self.rows, features))


def see(raster: Raster, centres: NDArray[np.float64], zoom: Zoom) -> Floats:
    """The judge's features of these places, which are in the model's pixels."""
    from ..imagery.crops import raster_crops  # it loads pyproj, which a run with no doubts is spared

    eye, features = bundled_eye(), np.zeros((len(centres), FEATURES), np.float32)
    inside = np.minimum(centres / zoom.factors, [raster.width - 0.5, raster.height - 0.5]).clip(0)
    for rows, crops in raster_crops(raster, inside, np.broadcast_to(SIDE / zoom.factors, centres.shape), SIDE):
        features[rows] = eye(crops)
    return features


def reconsider(raster: Raster, found: Detections, card: Card, windows: Sequence[Window], zoom: Zoom) -> Detections:
    """The whole second look, in this thread."""
    doubts = Doubts.of(found, card, windows)
    return doubts.settle(see(raster, doubts.centres, zoom)) if doubts else found
