"""Detecting in windows of a raster."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from ..detectors.detections import Detections, nms
from ..detectors.detector import Detector, Image
from ..imagery.raster import Raster, Zoom
from ..spec.messages import log
from .merging import merge
from .tiling import MIN_OVERLAP, Window, cut

_SMALLEST_SPLIT = 4 * MIN_OVERLAP


@dataclass(frozen=True)
class Sighting:
    """What one window held, in the model's pixels of the whole raster."""

    found: Detections
    ground: shapely.Geometry  #: the part of its core that was searched
    device: str = ""  #: empty if the model had nothing to look at


def look(
    raster: Raster, detector: Detector, windows: Sequence[Window], zoom: Zoom, floor: float, nms_iou: float
) -> list[Sighting]:
    patches = {i: patch for i, window in enumerate(windows) if (patch := raster.read(window.box, zoom))}
    results = detect_images(detector, [patch.pixels for patch in patches.values()], floor, nms_iou)
    sightings = [Sighting(Detections.join([]), shapely.Polygon())] * len(windows)
    for (i, patch), found in zip(patches.items(), results, strict=True):
        found = found.with_boxes(found.boxes + np.tile(windows[i].box[:2], 2))
        found = found[shapely.intersects_xy(patch.ground, found.centres)]
        sightings[i] = Sighting(found, shapely.clip_by_rect(patch.ground, *windows[i].core), detector.description)
    return sightings


def detect_images(detector: Detector, images: Sequence[Image], floor: float, nms_iou: float) -> list[Detections]:
    """Each image's birds. One that reaches the model's cap on boxes is searched again in quarters."""
    results = []
    for image, found in zip(images, detector(images, floor), strict=True):
        height, width = image.shape[:2]
        inside = np.isfinite(found.boxes).all(axis=1) & (found.centres <= [width, height]).all(axis=1)
        # Where most boxes lie in the padding, smaller parts would only have more of it.
        full = len(found) >= (detector.card.max_boxes or np.inf) and inside.mean() > 0.5
        if full and (side := max(height, width)) > _SMALLEST_SPLIT:
            overlap = int(np.clip(1.5 * np.median(found.lengths), MIN_OVERLAP, side // 4))
            quarters = cut((0, 0, width, height), -(-(side + overlap) // 2), overlap)
            crops = [image[top:bottom, left:right] for left, top, right, bottom in (q.box for q in quarters)]
            parts = zip(quarters, detect_images(detector, crops, floor, nms_iou), strict=True)
            results.append(merge(quarters, [p.with_boxes(p.boxes + np.tile(q.box[:2], 2)) for q, p in parts], nms_iou))
        else:
            if full:
                _warn_of_cap(detector.model.path.name)
            results.append(nms(found[inside & detector.is_bird[found.classes]], nms_iou))
    return results


@functools.cache  # once a model
def _warn_of_cap(model: str) -> None:
    log.warning("%s fills its cap on boxes even in the smallest tiles, so its count is unreliable.", model)
