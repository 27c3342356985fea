"""Running a finished model on held-out ground, and choosing its threshold there."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import shapely

from ...detectors.detections import Boxes, Detections
from ...detectors.detector import Detector
from ...detectors.model import load_model
from ...imagery.raster import PERIOD, Box, Patch, Raster, Zoom
from ...pipelines.merging import merge
from ...pipelines.second_look import reconsider
from ...pipelines.tiling import plan
from ...pipelines.windows import look
from ...pipelines.workers import open_workers
from ..metrics import Curve, match
from .pictures import Picture, bird_count, complete_parts, covered
from .splits import FEWEST_TO_VALIDATE, HELD_OUT

FLOOR = 0.05  #: the lowest score that is looked at
_NMS_IOU = 0.5
_NEAR_MARKS = 200  #: the network's pixels around each mark that are searched, where marking is partial
_CELL = 1536  #: the side of the pieces that too much ground is sampled in
_THRESHOLDS = np.arange(10, 91) / 100
_AS_GOOD = 0.02  #: of F1. Held-out birds are few, so the middle of the good thresholds is safer than the best one


@dataclass(frozen=True)
class Ground:
    """Held-out ground. Unless it is ``complete``, a detection off the marks may be a bird all the same."""

    pictures: list[Picture]
    complete: bool

    @classmethod
    def of(cls, pictures: Sequence[Picture], most_pixels: float) -> Ground:
        complete = complete_parts(pictures)
        if bird_count(complete) >= min(max(bird_count(pictures), 1), FEWEST_TO_VALIDATE * HELD_OUT / 2):
            return cls(_sample(complete, most_pixels), True)
        near = [_near_marks(picture) for picture in pictures if len(picture.boxes)]
        return cls(_sample(near, most_pixels), False)

    def search(self, model: Path, device: str) -> list[Detections]:
        """Each picture's detections, as ``detect`` finds them."""
        detector = Detector(load_model(model), "cpu" if device == "cpu" else "auto")
        return [_search(picture, detector) for picture in self.pictures]

    @staticmethod
    def truth(picture: Picture) -> Boxes:
        """The labels as the user drew them: a point is a point again."""
        return np.where(picture.sized[:, None], picture.boxes, np.tile(picture.centres, 2))

    def curve(self, found: Sequence[Detections]) -> Curve:
        hits = [
            match(own.boxes, own.scores, self.truth(picture)) >= 0
            for picture, own in zip(self.pictures, found, strict=True)
        ]
        return Curve.of(Detections.join(found).scores, np.concatenate([[], *hits]), bird_count(self.pictures))


def _near_marks(picture: Picture) -> Picture:
    reach = _NEAR_MARKS / picture.zoom.factors
    return picture.within(shapely.union_all(shapely.box(*(picture.centres - reach).T, *(picture.centres + reach).T)))


def _pixels(picture: Picture) -> float:
    return float(picture.ground.area * picture.zoom.factors.prod())


def _sample(pictures: list[Picture], most: float) -> list[Picture]:
    """All the ground or, where that would take long, pieces of it: three with birds for each without."""
    if sum(map(_pixels, pictures)) <= most:
        return pictures
    cells = []
    for index, picture in enumerate(pictures):
        (left, top, right, bottom), (across, down) = picture.ground.bounds, _CELL / picture.zoom.factors
        for x, y in itertools.product(np.arange(left, right, across), np.arange(top, bottom, down)):
            cell = shapely.box(x, y, x + across, y + down)
            pixels = (cell & picture.ground).area * picture.zoom.factors.prod()
            cells.append((index, cell, pixels, picture.birds_in(cell).any()))
    generator = np.random.default_rng(0)
    chosen: dict[int, list[shapely.Geometry]] = {}
    for peopled, left in ((True, 0.75 * most), (False, 0.25 * most)):
        for index, cell, pixels, holds_birds in (cells[i] for i in generator.permutation(len(cells))):
            if holds_birds == peopled and pixels and left > 0:
                chosen.setdefault(index, []).append(cell)
                left -= pixels
    return [pictures[index].around(shapely.union_all(own)) for index, own in sorted(chosen.items())]


class _Veiled(Raster):
    """A picture's raster, with its hidden ground black."""

    def __init__(self, picture: Picture) -> None:
        super().__init__(picture.path)
        self._hidden = picture.hidden

    def read(self, box: Box, zoom: Zoom = Zoom()) -> Patch | None:  # noqa: B008 - it is frozen
        patch = super().read(box, zoom)
        return patch and replace(patch, pixels=patch.pixels * ~covered(self._hidden, box, zoom)[..., None])


def _search(picture: Picture, detector: Detector) -> Detections:
    zoom, scale = picture.zoom, np.tile(picture.zoom.factors, 2)
    # Windows shrink to the ground's own pieces, which are often far smaller than the raster's blocks.
    pieces = shapely.bounds(shapely.get_parts(picture.ground)) * scale
    area = shapely.transform(picture.ground, lambda xy: xy * zoom.factors)
    with _Veiled(picture) as raster, open_workers(None) as workers:
        windows = plan(raster.size(zoom), detector.tile, detector.card.overlap or 4 * PERIOD, pieces, area)
        seen = dict(workers.run(lambda window: look(raster, detector, [window], zoom, FLOOR, _NMS_IOU), windows))
        found = merge(windows, [seen[window][0].found for window in windows], _NMS_IOU)
        found = reconsider(raster, found, detector.card, windows, zoom)
    found = found.with_boxes(found.boxes / scale)
    return found[shapely.intersects_xy(picture.ground, found.centres)]


def merit(curve: Curve, complete: bool) -> np.ndarray:
    """How good each threshold is, from 0 to 1.

    That is F1 on complete ground. Elsewhere, precision is known only up to the share of birds that are marked, which is
    the same at every threshold. So the geometric mean of recall and that precision peaks where the true one does
    (Lee and Liu, 2003).
    """
    tallies = [curve.at(threshold) for threshold in _THRESHOLDS]
    return np.array([tally.f1 if complete else np.sqrt(tally.precision * tally.recall) for tally in tallies])


def choose_threshold(curve: Curve, complete: bool) -> float:
    merits = merit(curve, complete)
    # Partial marks are a small sample of the birds, so their merit is only good to its standard error.
    slack = _AS_GOOD if complete else max(_AS_GOOD, curve.labelled**-0.5)
    good = _THRESHOLDS[merits >= merits.max() * (1 - slack)]
    return float(good[(len(good) - 1) // 2])
