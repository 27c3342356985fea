"""True metres on the ground, whatever a layer's CRS."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyproj
import shapely
from numpy.typing import NDArray
from pyproj.crs import ProjectedCRS
from pyproj.crs.coordinate_operation import LambertAzimuthalEqualAreaConversion
from pyproj.enums import TransformDirection


@dataclass(frozen=True)
class Metres:
    """A flat frame around a site. Its methods take (n, 2) coordinates, a geometry, or an array of geometries."""

    transformer: pyproj.Transformer

    @classmethod
    def around(cls, crs: pyproj.CRS | None, x: float, y: float) -> Metres:
        """The frame centred on a point of ``crs``. A layer without a CRS is taken to be in metres."""
        if crs is None or crs.geodetic_crs is None:
            unit = crs.axis_info[0].unit_conversion_factor if crs else 1
            return cls(pyproj.Transformer.from_pipeline(f"+proj=affine +s11={unit} +s22={unit}"))
        longitude, latitude = pyproj.Transformer.from_crs(crs, crs.geodetic_crs, always_xy=True).transform(x, y)
        local = ProjectedCRS(LambertAzimuthalEqualAreaConversion(latitude, longitude), geodetic_crs=crs.geodetic_crs)
        return cls(pyproj.Transformer.from_crs(crs, local, always_xy=True))

    def from_map(self, shapes: Any) -> Any:
        return self._move(shapes, TransformDirection.FORWARD)

    def to_map(self, shapes: Any) -> Any:
        return self._move(shapes, TransformDirection.INVERSE)

    def _move(self, shapes: Any, direction: TransformDirection) -> Any:
        def move(xy: NDArray[np.float64]) -> NDArray[np.float64]:
            return np.column_stack(self.transformer.transform(xy[:, 0], xy[:, 1], direction=direction))

        is_coordinates = isinstance(shapes, np.ndarray) and shapes.dtype != object
        return move(shapes) if is_coordinates else shapely.transform(shapes, move)
