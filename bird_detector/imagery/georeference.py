"""Where a raster's pixels are, and how large they are on the ground."""

from __future__ import annotations

import contextlib
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyproj
import shapely
from affine import Affine
from numpy.typing import NDArray
from rasterio.io import DatasetReader

from ..spec.errors import InputError


def apply(transform: Affine, xy: NDArray[np.float64]) -> NDArray[np.float64]:
    """The transform of (..., 2) coordinates."""
    a, b, c, d, e, f = tuple(transform)[:6]
    return np.stack([a * xy[..., 0] + b * xy[..., 1] + c, d * xy[..., 0] + e * xy[..., 1] + f], axis=-1)


@dataclass(frozen=True)
class Georeference:
    transform: Affine  #: column and row to map coordinates
    crs: pyproj.CRS | None  #: a world file alone names none
    pixel_cm: tuple[float, float] | None  #: a pixel's width and height on the ground, where the CRS tells

    def pixel_to_map(self, geometry: shapely.Geometry) -> shapely.Geometry:
        return shapely.transform(geometry, lambda xy: apply(self.transform, xy))

    def map_to_pixel(self, geometry: shapely.Geometry) -> shapely.Geometry:
        return shapely.transform(geometry, lambda xy: apply(~self.transform, xy))


def read_georeference(dataset: DatasetReader, to_stored: Affine) -> Georeference | None:
    """``to_stored`` leads from the pixels as they are read to the file's own."""
    transform = dataset.transform
    if transform.is_identity or transform.is_degenerate:
        return None
    if not np.isfinite(tuple(transform)).all():
        raise InputError(f"The georeference of {dataset.name} is damaged. Export it again.")
    transform, crs = transform @ to_stored, _crs(dataset)
    if crs is None:
        return Georeference(transform, None, None)
    middle = apply(~to_stored, np.array([dataset.width / 2, dataset.height / 2]))
    x, y = apply(transform, middle + np.array([[0, 0], [1, 0], [0, 1]])).T
    try:
        metres = _steps_in_metres(crs, x, y)
    except pyproj.exceptions.ProjError as error:
        raise InputError(f"The CRS of {dataset.name}, {crs.name}, cannot be used. Assign the right CRS.") from error
    if not np.all(np.isfinite(metres) & (metres > 0)):
        raise InputError(f"The coordinates of {dataset.name} do not fit its CRS, {crs.name}. Assign the right CRS.")
    return Georeference(transform, crs, (float(metres[0]) * 100, float(metres[1]) * 100))


def _steps_in_metres(crs: pyproj.CRS, x: NDArray[np.float64], y: NDArray[np.float64]) -> NDArray[np.float64]:
    """On the ground, from the first of three points to each of the others."""
    if crs.geodetic_crs is None:  # a local grid
        return np.hypot(x[1:] - x[0], y[1:] - y[0]) * crs.axis_info[0].unit_conversion_factor
    to_degrees = math.degrees(crs.geodetic_crs.axis_info[0].unit_conversion_factor)
    lonlat = pyproj.Transformer.from_crs(crs, crs.geodetic_crs, always_xy=True).transform(x, y)
    lon, lat = np.multiply(lonlat, to_degrees)
    return pyproj.CRS(crs.geodetic_crs).get_geod().inv(lon[[0, 0]], lat[[0, 0]], lon[1:], lat[1:])[2]  # type: ignore[union-attr]


def _crs(dataset: DatasetReader) -> pyproj.CRS | None:
    """Photogrammetry programs write a .prj file beside a world file, and GDAL does not read it."""
    with contextlib.suppress(OSError, pyproj.exceptions.CRSError):
        if dataset.crs:
            return pyproj.CRS.from_wkt(dataset.crs.to_wkt(version="WKT2_2019"))
        with Path(dataset.name).with_suffix(".prj").open(encoding="utf-8-sig", errors="replace") as file:
            return pyproj.CRS.from_wkt(file.read(2**16))
    return None
