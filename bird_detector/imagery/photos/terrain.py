"""The ground's height: level or a terrain model, corrected by the points that photos share."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pyproj
import rasterio
from affine import Affine
from numpy.typing import NDArray
from rasterio.errors import RasterioError
from rasterio.windows import Window
from scipy.spatial import KDTree

from ...spec.errors import InputError
from .. import georeference
from .camera import Camera, Floats

#: Rays further than this from straight down, in degrees, show birds too small and too many deep to place.
MAX_OBLIQUITY = 70
_MOST_CELLS = 25e6
_NEAREST, _SMOOTHED_OVER = 4, 7
_REACH_M = 300  #: a point's say in the height fades at about this distance
_CLOSE_ENOUGH_M = 0.01


@dataclass(frozen=True)
class Dem:
    """The part of a terrain model under a flight, in metres. Its holes and surroundings take the nearest height."""

    heights: NDArray[np.float32]
    to_cells: Affine
    to_crs: pyproj.Transformer

    @classmethod
    def read(cls, path: Path, crs: pyproj.CRS, bounds: Floats) -> Dem:
        try:
            with rasterio.open(path) as file:
                if not file.crs or file.count > 2:
                    raise InputError(f"{path.name} is no terrain model. Choose a raster of heights that has a CRS.")
                own = pyproj.CRS(file.crs.to_wkt())
                to_crs = pyproj.Transformer.from_crs(crs, own.to_2d(), always_xy=True)
                corners = np.column_stack(to_crs.transform(bounds[[0, 0, 2, 2]], bounds[[1, 3, 1, 3]]))
                cells, size = georeference.apply(~file.transform, np.nan_to_num(corners)), (file.width, file.height)
                first, last = (
                    np.floor(cells.min(axis=0) - 1).clip(0, size),
                    np.ceil(cells.max(axis=0) + 1).clip(0, size),
                )
                shape = np.ceil((last - first) / max(np.sqrt((last - first).prod() / _MOST_CELLS), 1)).astype(int)
                heights = np.empty((0, 0), np.float32)
                if shape.all():
                    stored = file.read(
                        1, window=Window(*first, *(last - first)), out_shape=(*shape[::-1].tolist(),), masked=True
                    )
                    heights = stored.astype(np.float32).filled(np.nan) * file.scales[0] + file.offsets[0]
                transform, unit = file.transform, (file.units[0] or "").lower()
        except (RasterioError, pyproj.exceptions.ProjError) as error:
            raise InputError(f"{path.name} cannot be read as a terrain model ({error}). Export it again.") from error
        heights *= _metres_up(unit, own)
        holes = ~((heights > -500) & (heights < 9000))  # a nodata value often goes undeclared
        if holes.all():
            raise InputError(f"{path.name} has no heights under the photos. Check its CRS, or leave it out.")
        nearest = cv2.distanceTransformWithLabels(holes.view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL)
        to_cells = Affine.scale(*(shape / (last - first))) @ Affine.translation(*-first) @ ~transform
        return cls(heights[~holes][np.asarray(nearest[1], np.int32) - 1], to_cells, to_crs)

    def __call__(self, xy: Floats) -> Floats:
        last = np.array(self.heights.shape[::-1]) - 1
        cells = georeference.apply(self.to_cells, np.column_stack(self.to_crs.transform(xy[:, 0], xy[:, 1]))) - 0.5
        first, share = np.divmod(np.nan_to_num(cells).clip(0, last), 1)
        (left, top), (right, bottom) = first.astype(int).T, np.minimum(first + 1, last).astype(int).T
        upper, lower = (
            self.heights[row, left] * (1 - share[:, 0]) + self.heights[row, right] * share[:, 0]
            for row in (top, bottom)
        )
        return upper * (1 - share[:, 1]) + lower * share[:, 1]


def _metres_up(unit: str, crs: pyproj.CRS) -> float:
    """The unit that the band declares, or else that of the vertical axis, or else of a projected map's other axes."""
    if re.search(r"f(ee|oo)?t", unit):
        return 0.3048
    if re.fullmatch(r"m|met(re|er)s?", unit):
        return 1
    return crs.axis_info[-1].unit_conversion_factor if crs.is_projected or len(crs.axis_info) == 3 else 1


@dataclass(frozen=True)
class Ties:
    """Places on the ground, which may include some in trees."""

    points: Floats  #: (n, 3)
    slopes: Floats  #: (n, 2): how the ground around each rises above the terrain model, in general
    reach: float  #: how far past the last of them that slope goes on


class Terrain:
    def __init__(self, dem: Dem | None = None, ties: Ties | None = None) -> None:
        self.dem, self._tree = dem, None
        if ties and len(ties.points) >= _SMOOTHED_OVER:
            xy, self._ties = ties.points[:, :2], ties
            self._rises = ties.points[:, 2] - self.height(xy)
            self._tree = KDTree(xy)
            self._rises = np.median(self._rises_at(xy, *self._tree.query(xy, _SMOOTHED_OVER)), axis=1)

    def _rises_at(self, xy: Floats, distances: Floats, nearest: NDArray[np.intp]) -> Floats:
        """What each of the nearest ties makes of the height at each place."""
        climbs = ((xy[:, None] - self._ties.points[nearest, :2]) * self._ties.slopes[nearest]).sum(axis=2)
        return self._rises[nearest] + climbs / np.maximum(distances / self._ties.reach, 1)

    def height(self, xy: Floats) -> Floats:
        base = self.dem(xy) if self.dem else np.zeros(len(xy))
        if self._tree is None:
            return base
        distances, nearest = self._tree.query(xy, _NEAREST + 1)
        weights = 1 / (distances**2 + 0.25)
        weights = weights[:, :-1] - 0.99 * weights[:, -1:]  # so that no step appears where the nearest points change
        rises = self._rises_at(xy, distances[:, :-1], nearest[:, :-1])
        return base + (weights * rises).sum(axis=1) / (weights.sum(axis=1) + _REACH_M**-2 / 100)

    def on(self, xy: Floats) -> Floats:
        """(n, 2) to (n, 3)."""
        return np.column_stack([xy, self.height(xy)])

    def pixel_to_world(self, camera: Camera, pixels: Floats, level: float | None = None) -> Floats:
        """(n, 3): where the pixels' rays meet the ground, or the height ``level``. Level rays are bent down."""
        rays, (x, y, z) = camera.rays(pixels), camera.position
        drop = np.maximum(-rays[:, 2], np.hypot(*rays[:, :2].T) / np.tan(np.radians(MAX_OBLIQUITY)) + 1e-9)
        run = rays[:, :2] / drop[:, None]

        def ground_below(fall: Floats, rows: NDArray[np.intp]) -> Floats:
            return np.maximum(z - self.height((x, y) + run[rows] * fall[:, None]), 0.1)

        rows, start = np.arange(len(run)), self.height(camera.position[None, :2])[0] if level is None else level
        fall = np.full(len(run), max(z - start, 0.1))
        # Each step goes to the height last found. Where that overshoots, as on steep ground, it halves the bracket.
        least, most = np.zeros(len(run)), np.full(len(run), np.inf)
        for step in range(20 if level is None else 0):
            found = ground_below(fall[rows], rows)
            above, settled = found > fall[rows], np.abs(found - fall[rows]) < _CLOSE_ENOUGH_M
            least[rows[above]], most[rows[~above]] = fall[rows[above]], fall[rows[~above]]
            halve = np.isfinite(most[rows]) & ~settled & ((found <= least[rows]) | (found >= most[rows]) | (step > 3))
            fall[rows] = np.where(halve, (least[rows] + most[rows]) / 2, found)
            if not len(rows := rows[~settled]):
                break
        return np.column_stack([(x, y) + run * fall[:, None], z - fall])
