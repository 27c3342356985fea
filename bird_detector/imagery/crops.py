"""Square pictures of the ground around points: birds for a classifier, a gallery or a report."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
import pyproj
import shapely
from numpy.typing import ArrayLike, NDArray

from ..spec.errors import InputError
from .georeference import apply
from .photos.album import Album
from .photos.pixels import Cutout, Part, parse_bands
from .raster import Raster, Zoom

Crops = NDArray[np.uint8]  #: (n, pixels, pixels, 3), RGB, upright as the raster is, and black off its edge
Batch = tuple[NDArray[np.intp], Crops]  #: the rows of the points, and their crops

_CELL = 768  #: points this near, in resampled pixels, are cut from one window
_BATCH = 256


def cut_crops(
    paths: Sequence[Path], xy: NDArray[np.float64], crs: pyproj.CRS | None, side_cm: ArrayLike, pixels: int
) -> tuple[Crops, NDArray[np.bool_]]:
    """A crop for each of a few points, and whether the imagery shows that point. ``crop_batches`` suits many."""
    crops, shown = np.zeros((len(xy), pixels, pixels, 3), np.uint8), np.zeros(len(xy), bool)
    for rows, batch in crop_batches(paths, xy, crs, side_cm, pixels):
        crops[rows], shown[rows] = batch, True
    return crops, shown


def crop_batches(
    paths: Sequence[Path],
    xy: NDArray[np.float64],
    crs: pyproj.CRS | None,
    side_cm: ArrayLike,
    pixels: int,
    bands: str | None = None,
) -> Iterator[Batch]:
    """Crops ``side_cm`` across (one figure, or one a point), each from the first raster that shows its point."""
    sides, waiting = np.broadcast_to(side_cm, len(xy)), np.ones(len(xy), bool)
    if isinstance(paths, Album):
        yield from _photo_crops(paths, _moved(xy, crs, paths.crs, "the photos"), sides, pixels, bands)
        return
    for path in paths:
        rows = np.flatnonzero(waiting)
        if not len(rows):
            return
        with Raster(path, bands) as raster:
            centres, pixel_cm = _in_pixels(raster, xy[rows], crs)
            for found, crops in raster_crops(raster, centres, sides[rows, None] / pixel_cm, pixels):
                waiting[rows[found]] = False
                yield rows[found], crops


def _photo_crops(
    album: Album, xy: NDArray[np.float64], sides_cm: NDArray[np.float64], pixels: int, bands: str | None
) -> Iterator[Batch]:
    for leaf, rows, centres in album.find(xy):
        sides = np.repeat((sides_cm[rows] / 100 * leaf.pixels_a_metre(xy[rows]))[:, None], 2, axis=1)
        first = (np.minimum((centres - sides).min(axis=0), leaf.size) - 8).clip(0).astype(int) // 8 * 8
        last = (centres + sides).max(axis=0).clip(first + 8, leaf.size).astype(int)
        part = Part((first[0], first[1], last[0], last[1]), (), 1, parse_bands(bands))
        for found, crops in raster_crops(Cutout(leaf.path, part), centres - first, sides, pixels):
            yield rows[found], crops


def raster_crops(
    raster: Raster, centres: NDArray[np.float64], sides: NDArray[np.float64], pixels: int
) -> Iterator[Batch]:
    """The crops at (n, 2) columns and rows, with (n, 2) widths and heights in the raster's pixels."""
    rows = np.flatnonzero(((centres >= 0) & (centres < [raster.width, raster.height])).all(axis=1))
    # Windows are shrunk by halves first, so that the last step never skips pixels.
    halvings = np.log2(sides[rows].min(axis=1) / pixels).clip(0, 6).round().astype(int)
    cells = (centres[rows] // (_CELL << halvings[:, None])).astype(int)
    windows, window = np.unique(np.column_stack([halvings, cells[:, ::-1]]), axis=0, return_inverse=True)
    for number, scale in enumerate(0.5 ** windows[:, 0]):
        own = rows[window.ravel() == number]
        for start in range(0, len(own), _BATCH):
            part = own[start : start + _BATCH]
            shown, crops = _cut(raster, Zoom.by(scale, scale), centres[part] * scale, sides[part] * scale, pixels)
            if len(shown):
                yield part[shown], crops


def _in_pixels(
    raster: Raster, xy: NDArray[np.float64], crs: pyproj.CRS | None
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The points' columns and rows, and a pixel's size. A map without a CRS is taken to be in metres."""
    place = raster.georeference
    if place is None:
        raise InputError(f"{raster.path.name} has no georeference. Choose the orthomosaic that the birds lie on.")
    xy = _moved(xy, crs, place.crs, raster.path.name)
    a, b, _, d, e, _ = tuple(place.transform)[:6]
    placed = np.where(np.isfinite(xy), xy, np.nan)
    return apply(~place.transform, placed), np.array(place.pixel_cm or 100 * np.hypot([a, b], [d, e]))


def _moved(xy: NDArray[np.float64], crs: pyproj.CRS | None, to: pyproj.CRS | None, name: str) -> NDArray[np.float64]:
    if not (crs and to and crs != to):
        return xy
    try:
        return np.column_stack(pyproj.Transformer.from_crs(crs, to, always_xy=True).transform(*xy.T))
    except pyproj.exceptions.ProjError as error:
        raise InputError(f"The birds cannot be moved to the CRS of {name}. Give both one.") from error


def _cut(raster: Raster, zoom: Zoom, centres: NDArray[np.float64], sides: NDArray[np.float64], pixels: int) -> Batch:
    first = np.floor((centres - sides / 2).min(axis=0) - 1).clip(0).astype(int)
    last = np.minimum(np.ceil((centres + sides / 2).max(axis=0) + 1), raster.size(zoom)).astype(int)
    patch = raster.read((first[0], first[1], last[0], last[1]), zoom)
    if patch is None:
        return np.empty(0, np.intp), np.empty((0, pixels, pixels, 3), np.uint8)
    shown = np.flatnonzero(shapely.dwithin(patch.ground, shapely.points(centres), sides.min(axis=1) / 5))
    crops = np.empty((len(shown), pixels, pixels, 3), np.uint8)
    window, steps = np.ascontiguousarray(patch.pixels), sides[shown] / pixels
    corners = centres[shown] - first - sides[shown] / 2 + steps / 2 - 0.5  # OpenCV counts from a pixel's middle
    for crop, (across, down), (left, top) in zip(crops, steps, corners, strict=True):
        to_window = np.array([[across, 0, left], [0, down, top]])
        cv2.warpAffine(window, to_window, (pixels, pixels), crop, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    return shown, crops
