"""An orthomosaic or a plain image, read window by window at the scale that a model wants."""

from __future__ import annotations

import contextlib
import itertools
import os
import threading
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import cv2
import numpy as np
import rasterio
import shapely
from numpy.typing import NDArray
from rasterio._err import CPLE_BaseError
from rasterio.enums import MaskFlags
from rasterio.errors import NodataShadowWarning, NotGeoreferencedWarning, RasterioError
from rasterio.windows import Window

from ..spec.errors import InputError
from ..spec.imagery import IMAGE_EXTENSIONS
from ..spec.options import StrPath
from .blocks import open_dataset, read_index
from .colour import read_colour
from .damage import Checks, heeding_warnings
from .facing import AS_STORED, Facing
from .folders import files_in
from .georeference import read_georeference
from .resizing import resized
from .voids import seen_ground

PERIOD = 32
Box = tuple[int, int, int, int]  #: left, top, right, bottom

_Resampled = tuple[NDArray[Any], NDArray[Any] | None]  #: pixels, and their mask unless all are imagery

_GDAL_OPTIONS = {"GDAL_PNG_WHOLE_IMAGE_OPTIM": "NO"}  #: or the missing end of a PNG goes unnoticed
_MAX_SHRINKING = 256
_MAX_READ = 4096**2  #: a window of more of the raster's pixels is shrunk piece by piece
_MB = 1024**2

# Both are about ordinary input. The filters are global because catch_warnings is not safe among threads.
warnings.filterwarnings("ignore", category=NotGeoreferencedWarning)
warnings.filterwarnings("ignore", category=NodataShadowWarning)


@dataclass(frozen=True)
class Zoom:
    """A resampling: ``columns`` by ``rows`` of the raster's pixels become PERIOD by PERIOD of the model's.

    Whole numbers put every window on one grid, so a pixel's value does not depend on the window that it is read in.
    """

    columns: int = PERIOD
    rows: int = PERIOD

    @classmethod
    def by(cls, x: float, y: float) -> Zoom:
        return cls(max(1, round(PERIOD / x)), max(1, round(PERIOD / y)))

    @property
    def factors(self) -> NDArray[np.float64]:
        """Model pixels to a raster pixel, across and down."""
        return PERIOD / np.array([self.columns, self.rows])


@dataclass(frozen=True)
class Patch:
    pixels: NDArray[np.uint8]  #: (height, width, 3), RGB
    ground: shapely.Geometry  #: the part that holds data, in the model's pixels of the whole raster


def find_imagery(inputs: Iterable[StrPath]) -> list[Path]:
    """The files named, and the images in the folders named, each once."""
    found: dict[Path, Path] = {}
    for path in map(Path, inputs):
        if not path.exists():
            raise InputError(f"{path} does not exist. Check its name, and that its drive is connected.")
        if not (files := sorted(files_in(path, IMAGE_EXTENSIONS)) if path.is_dir() else [path]):
            raise InputError(f"{path} holds no images. Choose a folder of TIFF, JPEG or PNG files.")
        for file in files:
            found.setdefault(file.resolve(), file.absolute())
    return list(found.values())


class Raster:
    """Threads may share one. They take turns to read, so that GDAL's cache decodes each block once."""

    facing = AS_STORED

    def __init__(self, path: Path, bands: str | None = None, threads: int = 1, north_up: bool = False) -> None:
        """With ``north_up`` its size, blocks, georeference and windows are all as ``facing`` turns them."""
        self.path = path
        self._lock = threading.Lock()
        with self._reading("is not an image that can be read"):
            with rasterio.Env(GDAL_NUM_THREADS=threads):
                self._dataset = dataset = open_dataset(path)
            blocks, encoded = read_index(dataset)
            self._checks = Checks(dataset, encoded)
            if north_up:
                self.facing = Facing.north(dataset.transform, dataset.width, dataset.height)
            self.width, self.height = self.facing.size(dataset.width, dataset.height)
            self.blocks = self.facing.as_read(blocks)
            self.georeference = read_georeference(dataset, self.facing.to_stored)
            self.colour = read_colour(dataset, bands, blocks)
            self.dtype = np.dtype(dataset.dtypes[self.colour.bands[0] - 1])
            # Not the mask that GDAL derives from nodata, which would hide white birds.
            self._masked = dataset.mask_flag_enums[self.colour.bands[0] - 1] == [MaskFlags.per_dataset]
            nodata = np.nan_to_num(np.full((1, 1, 1), dataset.nodatavals[self.colour.bands[0] - 1] or 0))
            self._nodata_byte = int(self.colour.to_bytes(nodata.astype(self.dtype))[0, 0, 0])
            #: Changes when any of its files does.
            self.identity = [(file, s.st_size, s.st_mtime_ns) for file in dataset.files for s in _stat(file)]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._dataset.close()

    @property
    def pixel_cm(self) -> tuple[float, float] | None:
        return self.georeference.pixel_cm if self.georeference else None

    @property
    def is_masked(self) -> bool:
        """Whether a mask or an alpha band says where its imagery is."""
        return self._masked or self.colour.alpha is not None

    @property
    def is_measurements(self) -> bool:
        """Whether it has one band of decimals, as a model of the terrain or a vegetation index has."""
        return len(self.colour.bands) == 1 and self._dataset.count < 3 and self.dtype.kind == "f"

    def size(self, zoom: Zoom) -> tuple[int, int]:
        """Width and height in the model's pixels."""
        return -(-self.width * PERIOD // zoom.columns), -(-self.height * PERIOD // zoom.rows)

    def read(self, box: Box, zoom: Zoom = Zoom()) -> Patch | None:
        """The window ``box``, in the model's pixels and inside ``size(zoom)``, or None where it is all empty."""
        if max(zoom.columns, zoom.rows) > _MAX_SHRINKING * PERIOD:
            raise InputError(
                f"{self.path.name} would be shrunk over {_MAX_SHRINKING} times to suit the model. Check its CRS, and "
                "the model's pixel size."
            )
        first, last = np.array(box[:2]) // PERIOD, -(-np.array(box[2:]) // PERIOD)
        if (resampled := self._resample(first, last, zoom)) is None:
            return None
        pixels, mask = resampled
        origin = first * PERIOD
        ground = seen_ground(pixels, mask, self._nodata_byte, origin)
        ground = shapely.clip_by_rect(ground, *box[:2], *np.minimum(box[2:], zoom.factors * [self.width, self.height]))
        if ground.is_empty:
            return None
        x, y = box[0] - origin[0], box[1] - origin[1]
        return Patch(pixels[y : y + box[3] - box[1], x : x + box[2] - box[0]], ground)

    def _resample(self, first: NDArray[np.int_], last: NDArray[np.int_], zoom: Zoom) -> _Resampled | None:
        """The periods from ``first`` up to ``last``, or None where a mask hides them all."""
        left, top, right, bottom = (np.array([first, last]) * [zoom.columns, zoom.rows]).ravel().tolist()
        width, height = ((last - first) * PERIOD).tolist()
        if (right - left) * (bottom - top) > max(_MAX_READ, width * height, zoom.columns * zoom.rows):
            return self._resample_in_pieces(first, last, zoom)
        inside = np.array([left, top, min(right, self.width), min(bottom, self.height)])
        planes, mask = self._read_stored(*self.facing.stored(inside)[0].astype(int).tolist())
        if planes is None:
            return None

        def resample(plane: NDArray[Any]) -> NDArray[Any]:
            plane = self.facing.turned(plane)
            if plane.shape != (bottom - top, right - left):
                missing = bottom - top - plane.shape[0], right - left - plane.shape[1]
                plane = cv2.copyMakeBorder(plane, 0, missing[0], 0, missing[1], cv2.BORDER_REPLICATE)
            return resized(plane, *zoom.factors.tolist())

        pixels = cv2.merge([resample(plane) for plane in self.colour.to_bytes(planes)])
        if mask is None or mask.all():
            return pixels, None
        mask = resample(mask)
        return cv2.copyTo(pixels, mask), mask  # what lies under a mask is not imagery

    def _resample_in_pieces(self, first: NDArray[np.int_], last: NDArray[np.int_], zoom: Zoom) -> _Resampled:
        width, height = (last - first) * PERIOD
        pixels, mask = np.zeros((height, width, 3), np.uint8), np.zeros((height, width), np.uint8)
        across = min(last[0] - first[0], max(1, _MAX_READ // (zoom.columns * zoom.rows)))
        step = np.array([across, max(1, _MAX_READ // (across * zoom.columns * zoom.rows))])
        for row, column in itertools.product(range(first[1], last[1], step[1]), range(first[0], last[0], step[0])):
            start = np.array([column, row])
            if piece := self._resample(start, np.minimum(start + step, last), zoom):
                (left, top), (right, bottom) = (start - first) * PERIOD, (start + step - first) * PERIOD
                pixels[top:bottom, left:right] = piece[0]
                mask[top:bottom, left:right] = 255 if piece[1] is None else piece[1]
        return pixels, mask

    def _read_stored(
        self, left: int, top: int, right: int, bottom: int
    ) -> tuple[NDArray[Any] | None, NDArray[np.uint8] | None]:
        """The bands, unless the mask hides them all, and the mask if there is one."""
        window = (top, bottom), (left, right)
        with self._lock, self._reading(f"is damaged near column {left}, row {top}", self._cache_bytes(bottom - top)):
            mask = self._read_mask(window)
            planes = self._read_planes(window, mask) if mask is None or cv2.hasNonZero(mask) else None
            self._checks.check(left, top, right, bottom)
        return planes, mask

    def _read_mask(self, window: tuple[tuple[int, int], ...]) -> NDArray[np.uint8] | None:
        if self._masked:
            return self._dataset.read_masks(self.colour.bands[0], window=window)
        if self.colour.alpha is None:
            return None
        alpha = self._dataset.read(self.colour.alpha, window=window)
        return alpha if alpha.dtype == np.uint8 else (alpha > 0) * np.uint8(255)

    def _read_planes(self, window: tuple[tuple[int, int], ...], mask: NDArray[Any] | None) -> NDArray[Any]:
        """Under a mask it reads, of each row of blocks, only the stretch that shows."""
        if mask is None or mask.all():
            return self._dataset.read(self.colour.bands, window=window)
        (top, _), (left, _) = window
        planes = np.zeros((len(self.colour.bands), *mask.shape), self.dtype)
        step = max(self._dataset.block_shapes[0][0], 256)
        for start, stop in itertools.pairwise([0, *range(step - top % step, len(mask), step), len(mask)]):
            x, y, width, height = cv2.boundingRect(mask[start:stop])
            if width:
                rows, columns = slice(start + y, start + y + height), slice(x, x + width)
                shown = Window(left + x, top + rows.start, width, height)
                self._dataset.read(self.colour.bands, window=shown, out=planes[:, rows, columns])
        return planes

    def _cache_bytes(self, rows: int) -> int:
        """Room for a row of windows. A striped file needs all of that, or each window decodes every strip again."""
        block_rows, block_columns = self._dataset.block_shapes[0]
        pixel = (self._dataset.count + self._masked) * self.dtype.itemsize
        needed = int(1.5 * self._dataset.width * (rows + 2 * block_rows) * pixel)
        return min(max(needed, 64 * _MB), (2048 if block_columns >= self._dataset.width else 160) * _MB)

    @contextlib.contextmanager
    def _reading(self, fault: str, cache: int = 64 * _MB) -> Iterator[None]:
        try:
            with rasterio.Env(GDAL_CACHEMAX=cache, **_GDAL_OPTIONS), heeding_warnings():
                yield
        except (RasterioError, CPLE_BaseError, OSError, UnicodeError) as error:
            cause = str(error.__cause__ or error).partition(" (this ")[0].rstrip(".")  # less GDAL's own advice
            raise InputError(f"{self.path.name} {fault} ({cause}). Copy or export it again.") from error


def _stat(file: str) -> list[os.stat_result]:
    return [Path(file).stat()] if Path(file).exists() else []
