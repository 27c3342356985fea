"""Labelled imagery, before any pixel is read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import shapely
from affine import Affine
from numpy.typing import NDArray
from rasterio.features import geometry_mask

from ...detectors.detections import Boxes
from ...imagery.raster import Box, Zoom
from ..metrics import centres
from ..scenes import UNKNOWN

NOWHERE = shapely.Polygon()


@dataclass(frozen=True, eq=False)
class Picture:
    """One raster, or the part of it that one split may use. Everything is in the raster's pixels."""

    path: Path
    ground: shapely.Geometry  #: nothing outside it is taught or scored
    complete: shapely.Geometry  #: where unmarked ground is truly empty
    boxes: Boxes
    classes: NDArray[np.int64]
    sized: NDArray[np.bool_]  #: False for a point, whose box is at most a guess
    pixel_cm: float | None = None
    zoom: Zoom = field(default_factory=Zoom)  #: at which the network sees it
    hidden: shapely.Geometry = NOWHERE  #: test ground, which a search of this picture sees as black

    @property
    def centres(self) -> NDArray[np.float64]:
        return centres(self.boxes)

    def birds_in(self, area: shapely.Geometry) -> NDArray[np.bool_]:
        shapely.prepare(area)
        return shapely.intersects_xy(area, self.centres)

    def of_birds(self, kept: NDArray[np.bool_]) -> Picture:
        return replace(self, boxes=self.boxes[kept], classes=self.classes[kept], sized=self.sized[kept])

    def within(self, area: shapely.Geometry) -> Picture:
        ground = polygons(self.ground & area)
        return replace(self.of_birds(self.birds_in(ground)), ground=ground, complete=polygons(self.complete & ground))

    def around(self, area: shapely.Geometry) -> Picture:
        """The same, with a cut that goes round the birds that it meets."""
        if area.covers(self.ground):
            return self
        shapes = shapely.box(*self.boxes.T)
        own, met = self.birds_in(area), shapely.intersects(area.boundary, shapes)
        return self.within(
            shapely.union_all([area, *shapes[met & own]]) - shapely.union_all([NOWHERE, *shapes[met & ~own]])
        )


def covered(shape: shapely.Geometry, box: Box, zoom: Zoom) -> NDArray[np.bool_]:
    """Which pixels of a window, given in the network's pixels, lie in a shape given in the raster's."""
    size = box[3] - box[1], box[2] - box[0]
    if (shape := polygons(shape)).is_empty:
        return np.zeros(size, bool)
    return geometry_mask([shape], size, Affine.scale(*1 / zoom.factors) @ Affine.translation(*box[:2]), invert=True)


def polygons(shape: shapely.Geometry) -> shapely.Geometry:
    """The shape without the lines and points that are left where two areas only touch."""
    return shapely.MultiPolygon([part for part in shapely.get_parts(shapely.get_parts(shape)) if part.area])


def bird_count(pictures: Sequence[Picture]) -> int:
    return sum(len(picture.boxes) for picture in pictures)


def class_counts(pictures: Sequence[Picture], classes: int) -> NDArray[np.intp]:
    named = [picture.classes[picture.classes != UNKNOWN] for picture in pictures]
    return np.bincount(np.concatenate([np.zeros(0, np.int64), *named]), minlength=classes)


def complete_parts(pictures: Sequence[Picture]) -> list[Picture]:
    return [picture.within(picture.complete) for picture in pictures if picture.complete.area]
