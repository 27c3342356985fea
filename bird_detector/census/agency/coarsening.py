"""Hiding where sensitive birds are. Positions move to a grid that is fixed on the globe, so repeats reveal no more."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyproj
import shapely
from numpy.typing import NDArray

from ...spec.errors import InputError
from ...storage.metres import beside

_METRES_A_DEGREE = 111_195.0


@dataclass(frozen=True)
class Squares:
    """One for each position. Coordinates are in the CRS that the positions had."""

    middles: NDArray[np.float64]
    shapes: NDArray[np.object_]
    within_m: float  #: no position is further than this from its square's middle


def coarsen(xy: NDArray[np.float64], crs: pyproj.CRS | None, side_m: float) -> Squares:
    """Positions that would fit one square all go to one: to split them would put the colony on a line of the grid."""
    if crs is None or crs.geodetic_crs is None:
        raise InputError("The birds have no CRS on the globe, so they cannot be coarsened. Assign the layer its CRS.")
    transformer = pyproj.Transformer.from_crs(crs, 4326, always_xy=True)
    lonlat = np.column_stack(transformer.transform(*xy.T))
    lonlat[:, 0] = beside(lonlat[:, 0], lonlat[:, 0].max(), 360)
    scale = _METRES_A_DEGREE * np.array([np.cos(np.radians(lonlat[0, 1])), 1])
    together = (np.ptp(lonlat, axis=0) * scale < side_m).all()
    longitude, latitude = (np.tile(np.median(lonlat, axis=0), (len(xy), 1)) if together else lonlat).T
    height = side_m / _METRES_A_DEGREE
    latitude = (np.floor(latitude / height) + 0.5) * height
    longitude = (np.floor(longitude / (width := height / np.cos(np.radians(latitude)))) + 0.5) * width
    furthest = np.hypot(*((np.column_stack([longitude, latitude]) - lonlat) * scale).T).max()

    cells, cell = np.unique(longitude + 1j * latitude, return_inverse=True)
    half = np.column_stack([height / np.cos(np.radians(cells.imag)), np.full(len(cells), height)]) / 2
    spots = np.column_stack([cells.real, cells.imag])[:, None] + half[:, None] * [
        [0, 0],
        [-1, -1],
        [1, -1],
        [1, 1],
        [-1, 1],
    ]
    placed = np.stack(transformer.transform(spots[..., 0], spots[..., 1], direction="INVERSE"), axis=-1)
    return Squares(placed[cell, 0], shapely.polygons(placed[:, 1:])[cell], float(side_m * np.ceil(furthest / side_m)))
