"""Showing a raster's doubtful detections to the model's judge."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import shapely
from numpy.typing import NDArray

from ..detectors.detections import Detections
from ..detectors.judge import FEATURES, SIDE, Floats, Judge, bundled_eye
from ..imagery.raster import Raster, Zoom
from ..spec.card import Card
from ..spec.messages import log, progress
from .tiling import Window
from .workers import Toolkit, Workers

if TYPE_CHECKING:
    from ..imagery.photos.pixels import Part

_A_TASK = 96
_WORTH_TELLING = 1000


@dataclass(frozen=True)
class Doubts:
    """Detections in the model's pixels, of which some, or none, await a second look."""

    found: Detections
    judge: Judge | None
    rows: NDArray[np.intp]  #: window by window, the order in which the raster is quickest to read

    @classmethod
    def of(cls, found: Detections, judge: Judge | None, windows: Sequence[Window]) -> Doubts:
        if not judge or not len(rows := judge.doubts(found.scores)):
            return cls(found, None, np.empty(0, np.intp))
        cores = shapely.STRtree(shapely.box(*np.array([window.core for window in windows]).T))
        centres = found.centres[rows]
        return cls(found, judge, rows[np.lexsort((centres[:, 1], cores.nearest(shapely.points(centres))))])

    @property
    def centres(self) -> NDArray[np.float64]:
        return self.found[self.rows].centres

    def settle(self, features: Floats) -> Detections:
        if not self.judge:
            return self.found
        return dataclasses.replace(self.found, scores=self.judge.scores(self.found, self.rows, features))


@dataclass(frozen=True)
class Case:
    """Doubts, and where to look."""

    path: Path
    part: Part | None
    zoom: Zoom
    doubts: Doubts


@dataclass(frozen=True)
class _Task:
    case: int
    start: int  #: among its case's doubts
    centres: NDArray[np.float64]
    path: Path
    part: Part | None
    zoom: Zoom


def see(raster: Raster, centres: NDArray[np.float64], zoom: Zoom) -> Floats:
    """The judge's features of these places, which are in the model's pixels."""
    from ..imagery.crops import raster_crops  # it loads the readers of photos, which most searches are spared

    features = np.zeros((len(centres), FEATURES), np.float32)
    inside = np.minimum(centres / zoom.factors, [raster.width - 0.5, raster.height - 0.5]).clip(0)
    for rows, crops in raster_crops(raster, inside, np.broadcast_to(SIDE / zoom.factors, centres.shape), SIDE):
        features[rows] = bundled_eye()(crops)
    return features


def reconsider(raster: Raster, found: Detections, card: Card, windows: Sequence[Window], zoom: Zoom) -> Detections:
    """The whole second look at one raster, in this thread."""
    doubts = Doubts.of(found, Judge.needed(card, [found]), windows)
    return doubts.settle(see(raster, doubts.centres, zoom))


def settle_all(
    cases: Sequence[Case], toolkit: Toolkit, workers: Workers, span: tuple[float, float]
) -> list[Detections]:
    """Each case's detections with their final scores. ``span`` is this work's part of the progress bar."""
    features = [np.empty((len(case.doubts.rows), FEATURES), np.float32) for case in cases]
    done, total = 0, sum(map(len, features))
    if total > _WORTH_TELLING:
        log.info("The model is unsure of this imagery, so %s spots get a second look.", f"{total:,}")
    for task, seen in workers.run(functools.partial(_see, toolkit), _tasks(cases, _A_TASK * workers.chunk)):
        features[task.case][task.start : task.start + len(seen)] = seen
        done += len(seen)
        progress(span[0] + (span[1] - span[0]) * done / total, "Taking a second look")
    return [case.doubts.settle(own) for case, own in zip(cases, features, strict=True)]


def _tasks(cases: Sequence[Case], size: int) -> Iterator[_Task]:
    for number, case in enumerate(cases):
        centres = case.doubts.centres
        step = max(size, len(centres) if case.part else 0)  # a photo is decoded once
        for start in range(0, len(centres), step):
            yield _Task(number, start, centres[start : start + step], case.path, case.part, case.zoom)


def _see(toolkit: Toolkit, task: _Task) -> Floats:
    return see(toolkit.raster(task.path, task.part), task.centres, task.zoom)
