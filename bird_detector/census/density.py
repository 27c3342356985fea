"""A raster of birds a square metre."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import pyproj
import rasterio
import shapely
from affine import Affine
from numpy.typing import NDArray
from rasterio.features import geometry_mask

from ..spec.errors import InputError
from ..storage.metres import frame

MAX_CELLS = 50_000_000
NO_DATA = -1.0
_USUAL_CELLS = 2000  #: along the longer side, at most, unless the user asks for more
_BIRDS_IN_A_CELL = 6


def round_up(value: float) -> float:
    """The next of 1, 2, 5, 10, 20 and so on."""
    decade = 10.0 ** np.floor(np.log10(value))
    return float(next(step * decade for step in (1, 2, 5, 10) if step * decade >= value))


class Grid:
    """Cells that are square on the ground, in the birds' own CRS."""

    def __init__(
        self, bounds: NDArray[np.float64], crs: pyproj.CRS | None, cell_m: float | None, birds_m2: float
    ) -> None:
        """Without ``cell_m``, a cell holds a handful of birds where they stand at ``birds_m2``."""
        self.crs, middle = crs, bounds.reshape(2, 2).mean(axis=0)
        self._metres = frame(crs, *middle)
        step = 1e-5 if crs and crs.is_geographic else 1.0
        around = self._metres.from_map(middle + np.array([[0, 0], [step, 0], [0, step]]))
        unit_m = np.hypot(*(around[1:] - around[0]).T) / step
        sides_m = (bounds[2:] - bounds[:2]) * unit_m
        self.cell_m = cell_m or round_up(max(np.sqrt(_BIRDS_IN_A_CELL / birds_m2), sides_m.max() / _USUAL_CELLS))
        self.columns, self.rows = (sides_m // self.cell_m + 2).astype(int).tolist()
        if self.columns * self.rows > MAX_CELLS:
            raise InputError(
                f"Cells of {self.cell_m:g} m would number over {MAX_CELLS:,}. Choose larger ones (--cell)."
            )
        width, height = self.cell_m / unit_m
        self.transform = Affine(width, 0, bounds[0] - width / 2, 0, -height, bounds[3] + height / 2)

    def write(self, xy: NDArray[np.float64], coverage: shapely.Geometry | None, path: Path) -> None:
        """Each cell's birds over its area, so that the raster sums to the count. Unsearched ground has no data."""
        t, shape = self.transform, (self.rows, self.columns)
        column, row = ((xy - [t.c, t.f]) / [t.a, t.e]).astype(int).T
        values = np.zeros(shape, np.float32)
        np.add.at(values, (row, column), np.float32(1))
        tops = t.f + t.e * np.arange(self.rows)  # a cell's area changes with latitude
        left = t.c + t.a * (self.columns // 2)
        values /= shapely.area(self._metres.from_map(shapely.box(left, tops + t.e, left + t.a, tops)))[:, None]
        if coverage is not None:
            unsearched = coverage.is_empty or geometry_mask([coverage], shape, t, all_touched=True)
            values[unsearched & (values == 0)] = NO_DATA
        crs = self.crs and self.crs.to_wkt()
        layout = self.columns, self.rows, 1, crs, t, "float32", NO_DATA
        with rasterio.MemoryFile() as memory:  # GDAL would only log a full disk
            with memory.open("GTiff", *layout, compress="deflate", tiled=True) as raster:
                raster.write(values, 1)
                raster.set_band_description(1, "birds per m2")
            path.write_bytes(memory.getbuffer())
