"""The photos of a survey, laid on its map: for crops of its birds, and for pictures of its ground."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pyproj
import shapely
from affine import Affine
from numpy.typing import NDArray
from rasterio.features import geometry_mask

from ..resizing import resized
from .pixels import Pixels, decode

Floats = NDArray[np.float64]

_LATTICE = 32  #: a picture's pixels between the places that are worked out exactly
_SAME_SPOT_M = 0.001
_AT_ONCE = 4


@dataclass(frozen=True)
class Leaf:
    """One photo."""

    source: str
    path: Path
    size: tuple[int, int]
    ground: shapely.Geometry  #: what it owns
    grid: Floats  #: (n, 4): columns and rows over that ground, with their x and y on the map

    @functools.cached_property
    def _spline(self) -> Any:
        from scipy.interpolate import RBFInterpolator

        return RBFInterpolator(self.grid[:, 2:] - self.grid[0, 2:], self.grid[:, :2])

    def map_to_pixel(self, xy: Floats) -> Floats:
        return self._spline(xy - self.grid[0, 2:])

    def pixels_a_metre(self, xy: Floats) -> Floats:
        """Across the line of sight, where an oblique view does not foreshorten."""
        here, east, north = (self.map_to_pixel(xy + step) for step in np.array([[0, 0], [1, 0], [0, 1]]))
        return np.asarray(np.linalg.matrix_norm(np.stack([east - here, north - here], axis=1), ord=2))

    def draw(self, lattice: Floats, shape: tuple[int, int]) -> Pixels:
        """A picture of ``shape``, whose ``_lattice`` lies at these (rows, columns, 2) places on the map."""
        spots = self.map_to_pixel(lattice.reshape(-1, 2)).reshape(lattice.shape)
        zoom = min(_LATTICE / np.median(np.hypot(*np.diff(spots, axis=1).T)), 1)
        first = np.minimum(spots.min(axis=(0, 1)).clip(0), np.array(self.size) - 8).astype(int)
        last = np.ceil(spots.max(axis=(0, 1))).clip(first + 8, self.size).astype(int)
        pixels, corner, step = decode(self.path, (first[0], first[1], last[0], last[1]), zoom)
        rest = max(zoom * step, 1 / min(pixels.shape[:2])) if zoom * step < 0.5 else 1
        coarse = ((spots - corner) * rest / step - 0.5).astype(np.float32)
        fine = cv2.resize(coarse, None, fx=_LATTICE, fy=_LATTICE)
        alone: Any = None  # the one map holds both coordinates
        drawn = cv2.remap(resized(pixels, rest), fine, alone, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        return np.asarray(drawn[_LATTICE:, _LATTICE:][: shape[0], : shape[1]], np.uint8)


def _lattice(shape: tuple[int, int]) -> Floats:
    """(rows, columns, 2): columns and rows, spread over a picture and just past it."""
    rows, columns = ((np.arange(-(-side // _LATTICE) + 2) - 0.5) * _LATTICE for side in shape)
    return np.stack(np.meshgrid(columns, rows), axis=-1)


@dataclass(frozen=True)
class Album(Sequence[Path]):
    """It stands wherever a survey's imagery does, as a sequence of its files."""

    leaves: Sequence[Leaf]
    crs: pyproj.CRS
    #: (n, 5): each bird's x and y on the map, and its leaf, column and row. These are exact where a grid is not.
    birds: Floats

    def __len__(self) -> int:
        return len(self.leaves)

    def __getitem__(self, index: Any) -> Any:
        return [leaf.path for leaf in self.leaves][index]

    def __iter__(self) -> Iterator[Path]:
        return (leaf.path for leaf in self.leaves)

    def paint(self, canvas: Pixels, from_map: Callable[[Floats], Floats], to_map: Callable[[Floats], Floats]) -> Pixels:
        """Draw each photo's own ground on a picture, and return where: 255 or 0. Both functions take (n, 2)."""
        shown, jobs = np.zeros(canvas.shape[:2], np.uint8), []
        for leaf in self.leaves:
            outline = shapely.transform(leaf.ground, from_map).buffer(0.7, quad_segs=1)
            first, last = (np.add(outline.bounds, [0, 0, 1, 1]).reshape(2, 2)).clip(0, shown.shape[::-1]).astype(int)
            if (last > first).all():
                width, height = (last - first).tolist()
                lattice = _lattice((height, width)) + first
                jobs.append(
                    (leaf, to_map(lattice.reshape(-1, 2)).reshape(lattice.shape), (height, width), outline, first)
                )

        def draw(job: Any) -> None:
            leaf, lattice, (height, width), outline, (left, top) = job
            own = geometry_mask([outline], (height, width), Affine.translation(left, top), invert=True)
            pixels, window = leaf.draw(lattice, (height, width)), np.s_[top : top + height, left : left + width]
            np.copyto(canvas[window], pixels, where=own[..., None])
            shown[window][own] = 255

        with ThreadPoolExecutor(_AT_ONCE) as threads:
            list(threads.map(draw, jobs))
        return shown

    def find(self, xy: Floats) -> Iterator[tuple[Leaf, NDArray[np.intp], Floats]]:
        """Each photo that shows some of the points, with their rows and their pixels."""
        from scipy.spatial import KDTree

        known = np.flatnonzero(np.isfinite(xy).all(axis=1))
        owners, pixels = np.full(len(xy), -1), np.full((len(xy), 2), np.nan)
        point, leaf = shapely.STRtree([leaf.ground for leaf in self.leaves]).query_nearest(shapely.points(xy[known]), 1)
        owners[known[point]] = leaf
        distance, bird = KDTree(self.birds[:, :2]).query(xy[known], distance_upper_bound=_SAME_SPOT_M)
        rows, birds = known[np.isfinite(distance)], self.birds[bird[np.isfinite(distance)]]
        owners[rows], pixels[rows] = birds[:, 2], birds[:, 3:]
        for number in np.unique(owners[owners >= 0]):
            rows = np.flatnonzero(owners == number)
            own = self.leaves[number]
            yield own, rows, np.where(np.isnan(pixels[rows]), own.map_to_pixel(xy[rows]), pixels[rows])
