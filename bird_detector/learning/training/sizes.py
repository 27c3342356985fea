"""How long the labelled birds are, and so the scale at which the network is taught."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from numpy.typing import NDArray

from ...detectors.detections import Boxes
from ...imagery.raster import Raster, Zoom
from ...pipelines.scale import MAX_ZOOM, MIN_BIRD_PX, BirdSize, bird_pixels, pixel_cm, zoom_by
from ...spec.errors import InputError
from ...spec.messages import log
from ..metrics import centres, lengths
from .pictures import Picture

_WIDEST_SPREAD = 5  #: of long birds' lengths over short ones', before the user is warned
_POINTS_MEASURED = 60
_RADII = 2 * 2 ** (np.arange(23) / 4)  #: pixels; the discs that a bird is compared with
_RING = 1.6  #: the outer radius of a disc's surroundings
#: A bird's length in radii of the widest disc that still stands out. On 21 images with birds of 5 to 108 px, the true
#: ratio was 1.5 to 3.0.
_RADII_A_BIRD = 2.2
_SQUARE = 0.85  #: the side of the square that stands for a point, in bird lengths


@dataclass(frozen=True)
class Teaching:
    """The scale, as the model's card states it."""

    bird_px: float  #: the usual length in the network's pixels
    resolution_cm: float | None  #: for imagery whose ground size is known
    zoom: float  #: for any other

    def zoom_for(self, raster: Raster) -> Zoom:
        cm = pixel_cm(raster)
        return zoom_by(raster, min(cm / self.resolution_cm, MAX_ZOOM) if cm and self.resolution_cm else self.zoom)


def choose_teaching(pictures: Sequence[Picture], size: BirdSize | None, wanted_px: tuple[float, float]) -> Teaching:
    """``wanted_px`` is the range in which the network wants the usual bird. Short and long birds shift it."""
    mapped = [picture for picture in pictures if picture.pixel_cm and len(picture.boxes)]
    plain = [picture for picture in pictures if not picture.pixel_cm and len(picture.boxes)]
    usual, factors = [], []
    for group in filter(None, (mapped, plain)):
        unit = float(np.median([picture.pixel_cm or 1 for picture in group]))
        measured, how = _lengths(group, size, unit)
        length = float(np.median(measured))
        if length < MIN_BIRD_PX * 0.75:
            raise InputError(
                f"The labelled birds are about {length:.1f} pixels long, too small to learn. "
                "Check that the labels belong to this imagery, or give the birds' length (--bird-size)."
            )
        short, long = np.quantile(measured, [0.05, 0.95]).tolist()
        if long > _WIDEST_SPREAD * short:
            log.warning(
                "The birds range from %.0f to %.0f px, and one model learns one scale. If the images were taken from "
                "different heights, a model for each height will do better.",
                short,
                long,
            )
        factor = min(float(np.clip(length, *wanted_px)) / length, 2.5 * wanted_px[1] / long)
        factor = min(max(factor, wanted_px[0] / 2 / short), 2.5 * factor, MAX_ZOOM)
        factor = float(Zoom.by(factor, factor).factors[0])
        in_cm = f" ({length * unit:.0f} cm)" if group is mapped else ""
        log.info("Birds are about %.0f px long%s, %s. Teaching at %.0f %% size.", length, in_cm, how, 100 * factor)
        usual.append(length * factor)
        factors.append((factor, unit))
    resolution = factors[0][1] / factors[0][0] if mapped else None
    return Teaching(round(usual[0], 1), resolution, factors[-1][0])


def at_scale(picture: Picture, teaching: Teaching) -> Picture:
    """The picture with its zoom, and with a square of the usual size around each point."""
    with Raster(picture.path) as raster:
        zoom, extent = teaching.zoom_for(raster), [raster.width, raster.height] * 2
    return replace(picture, zoom=zoom, boxes=with_squares(picture.boxes, teaching, zoom).clip(0, extent))


def with_squares(boxes: Boxes, teaching: Teaching, zoom: Zoom) -> Boxes:
    half = _SQUARE * teaching.bird_px / zoom.factors / 2
    points = (boxes[:, 2:] <= boxes[:, :2]).any(axis=1, keepdims=True)
    return np.where(points, np.hstack([centres(boxes) - half, centres(boxes) + half]), boxes)


def _lengths(pictures: Sequence[Picture], size: BirdSize | None, unit: float) -> tuple[NDArray[np.float64], str]:
    """Birds' lengths in pixels of ``unit`` centimetres, and where they come from."""
    if size:
        with Raster(pictures[0].path) as raster:
            stated = bird_pixels(raster, size) or 0
        return np.array([stated if size.in_pixels else size.length / unit]), "as given"
    drawn = np.concatenate([lengths(p.boxes[p.sized]) * (p.pixel_cm or 1) / unit for p in pictures])
    if len(drawn) >= min(10, sum(len(picture.boxes) for picture in pictures) / 2):
        return drawn, "by their boxes"
    return np.array([_length_at_points(pictures, unit)]), "by the imagery around the points"


def _length_at_points(pictures: Sequence[Picture], unit: float) -> float:
    """It needs no model, so it works for birds that the starting model cannot see."""
    owners = np.repeat(np.arange(len(pictures)), [len(picture.boxes) for picture in pictures])
    places = np.vstack([picture.centres for picture in pictures])
    chosen = np.unique(np.linspace(0, len(places) - 1, _POINTS_MEASURED).astype(int))
    contrast = np.zeros(len(_RADII))
    for owner in np.unique(owners[chosen]):
        with Raster(pictures[owner].path) as raster:
            for centre in places[chosen[owners[chosen] == owner]]:
                contrast += _contrast(raster, pictures[owner], centre, unit)
    return float(_RADII_A_BIRD * _RADII[np.flatnonzero(contrast >= min(0.8 * contrast.max(), contrast.max()))[-1]])


def _contrast(raster: Raster, picture: Picture, centre: NDArray[np.float64], unit: float) -> NDArray[np.float64]:
    """For each radius, how much more a disc departs from the colour of its surroundings than those do themselves."""
    radii = _RADII * unit / (picture.pixel_cm or 1)
    reach = math.ceil(radii[-1] * _RING)
    left, top = (centre.astype(int) - reach).clip(0).tolist()
    right, bottom = np.minimum(centre.astype(int) + reach + 1, [raster.width, raster.height]).tolist()
    if not (patch := raster.read((left, top, right, bottom))):
        return np.zeros(len(radii))
    rows, columns = np.ogrid[top:bottom, left:right]
    distance = np.hypot(columns + 0.5 - centre[0], rows + 0.5 - centre[1]).ravel()
    order = np.argsort(distance)
    if not picture.ground.covers(shapely.box(left, top, right, bottom)):
        order = order[shapely.intersects_xy(picture.ground, columns + 0.5, rows + 0.5).ravel()[order]]
    pixels = patch.pixels.reshape(-1, 3)[order]
    contrast = np.zeros(len(radii))
    for index, (inner, outer) in enumerate(np.searchsorted(distance[order], radii[:, None] * [1, _RING])):
        if 0 < inner < outer:
            step = 1 + inner // 1000
            disc, ring = pixels[:inner:step], pixels[inner:outer:step]
            colour = np.median(ring, axis=0)
            contrast[index] = np.subtract(*(np.linalg.norm(part - colour, axis=1).mean() for part in (disc, ring)))
    return contrast
