"""True metres on the ground, whatever a layer's CRS."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyproj
import shapely
from numpy.typing import NDArray
from pyproj.crs import ProjectedCRS
from pyproj.crs.coordinate_operation import LambertAzimuthalEqualAreaConversion
from pyproj.enums import TransformDirection

REGION = 1 / 12  #: of the way round the globe: no site is as large
_WEB_RADIUS_M = 6_378_137


@dataclass(frozen=True)
class Metres:
    """A flat frame around a site. Its methods take (n, 2) coordinates, a geometry, or an array of geometries."""

    transformer: pyproj.Transformer
    turn: float = 0  #: as ``full_turn`` gives it
    x: float = 0  #: of the middle, on the map

    @classmethod
    def around(cls, crs: pyproj.CRS | None, x: float, y: float) -> Metres:
        """The frame centred on a point of ``crs``. A layer without a CRS is taken to be in metres."""
        if crs is None or crs.geodetic_crs is None:
            unit = crs.axis_info[0].unit_conversion_factor if crs else 1
            return cls(pyproj.Transformer.from_pipeline(f"+proj=affine +s11={unit} +s22={unit}"))
        globe = crs.geodetic_crs.to_2d()
        longitude, latitude = pyproj.Transformer.from_crs(crs, globe, always_xy=True).transform(x, y)
        local = ProjectedCRS(LambertAzimuthalEqualAreaConversion(latitude, longitude), geodetic_crs=globe)
        return cls(pyproj.Transformer.from_crs(crs, local, always_xy=True), full_turn(crs), x)

    def from_map(self, shapes: Any) -> Any:
        return self._move(shapes, TransformDirection.FORWARD)

    def to_map(self, shapes: Any) -> Any:
        return self._move(shapes, TransformDirection.INVERSE)

    def _move(self, shapes: Any, direction: TransformDirection) -> Any:
        def move(xy: NDArray[np.float64]) -> NDArray[np.float64]:
            x, y = self.transformer.transform(xy[:, 0], xy[:, 1], direction=direction)
            return np.column_stack([x if direction == TransformDirection.FORWARD else beside(x, self.x, self.turn), y])

        is_coordinates = isinstance(shapes, np.ndarray) and shapes.dtype != object
        return move(shapes) if is_coordinates else shapely.transform(shapes, move)


def frame(crs: pyproj.CRS | None, x: float, y: float) -> Metres:
    """True metres near a point. Points within about a kilometre share a frame, so no one bird decides it."""
    digits = 2 if crs and crs.is_geographic else -3
    return _frame(crs, round(float(x), digits), round(float(y), digits))


_frame = functools.lru_cache(16)(Metres.around)


def full_turn(crs: pyproj.CRS | None) -> float:
    """How far x runs once round the globe, on a map that has a seam at the antimeridian. 0 on any other."""
    if crs and crs.is_geographic:
        return round(math.tau / crs.axis_info[0].unit_conversion_factor, 6)
    is_web = crs and crs.coordinate_operation and "Pseudo Mercator" in crs.coordinate_operation.method_name
    return math.tau * _WEB_RADIUS_M if is_web else 0


def beside(x: Any, near: float, turn: float) -> Any:
    """Those x that lie just across the seam from ``near`` move to its side, as 179.9 W becomes 180.1 E."""
    if not turn:
        return x
    with np.errstate(invalid="ignore"):
        moved = x - turn * np.round((x - near) / turn)
    return np.where(np.abs(moved - near) < turn * REGION, moved, x)
