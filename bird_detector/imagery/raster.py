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
from rasterio.enums import MaskFlags
from rasterio.errors import NotGeoreferencedWarning, RasterioError
from rasterio.windows import Window

from ..spec.errors import InputError
from ..spec.options import StrPath
from .blocks import data_blocks
from .colour import read_colour
from .georeference import read_georeference
from .voids import seen_ground

EXTENSIONS = {".tif", ".tiff", ".jpg", ".jpeg", ".png", ".jp2", ".bmp", ".webp"}
MAX_SIDE = 2_000_000
MAX_PIXELS = 200e9

PERIOD = 32
Box = tuple[int, int, int, int]  #: left, top, right, bottom

_GDAL_OPTIONS = {"GDAL_ERROR_ON_LIBJPEG_WARNING": "TRUE", "GDAL_PNG_WHOLE_IMAGE_OPTIM": "NO"}
_MB = 1024**2

# Plain images are ordinary input. The filter is global because catch_warnings is not safe among threads.
warnings.filterwarnings("ignore", category=NotGeoreferencedWarning)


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
        files = [path]
        if path.is_dir():
            files = sorted(
                file
                for file in path.rglob("*")
                if file.suffix.lower() in EXTENSIONS and not any(p[0] == "." for p in file.relative_to(path).parts)
            )
            if not files:
                raise InputError(f"{path} holds no images. Choose a folder of TIFF, JPEG or PNG files.")
        for file in files:
            found.setdefault(file.resolve(), file.absolute())
    return list(found.values())


class Raster:
    """Threads may share one. They take turns to read, so that GDAL's cache decodes each block once."""

    def __init__(self, path: Path, bands: str | None = None, threads: int = 1) -> None:
        self.path = path
        self._lock = threading.Lock()
        with self._reading("is not an image that can be read"):
            with rasterio.Env(GDAL_NUM_THREADS=threads):
                self._dataset = dataset = rasterio.open(path, sharing=False)
            self.width, self.height = dataset.width, dataset.height
            if not dataset.count:
                raise InputError(f"{path.name} has no bands of its own. Export one of its layers as a GeoTIFF.")
            if max(self.width, self.height) > MAX_SIDE or self.width * self.height > MAX_PIXELS:
                raise InputError(f"{path.name} is over the limit of {MAX_PIXELS / 1e9:g} gigapixels. Split it.")
            self.georeference = read_georeference(dataset)
            self.blocks = data_blocks(dataset)
            self.colour = read_colour(dataset, bands, self.blocks)
            self._masked = MaskFlags.per_dataset in dataset.mask_flag_enums[self.colour.bands[0] - 1]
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

    def size(self, zoom: Zoom) -> tuple[int, int]:
        """Width and height in the model's pixels."""
        return -(-self.width * PERIOD // zoom.columns), -(-self.height * PERIOD // zoom.rows)

    def read(self, box: Box, zoom: Zoom = Zoom()) -> Patch | None:
        """The window ``box``, in the model's pixels and inside ``size(zoom)``, or None where it is all empty."""
        first, last = np.array(box[:2]) // PERIOD, -(-np.array(box[2:]) // PERIOD)
        left, top, right, bottom = (np.array([first, last]) * [zoom.columns, zoom.rows]).ravel().tolist()
        window = ((top, min(bottom, self.height)), (left, min(right, self.width)))
        with self._lock, self._reading(f"is damaged near column {left}, row {top}", self._cache_bytes(bottom - top)):
            mask = self._dataset.read_masks(self.colour.bands[0], window=window) if self._masked else None
            if mask is not None and not cv2.hasNonZero(mask):
                return None
            planes = self._read_planes(window, mask)

        width, height = ((last - first) * PERIOD).tolist()

        def resample(plane: NDArray[Any]) -> NDArray[Any]:
            if plane.shape != (bottom - top, right - left):
                missing = bottom - top - plane.shape[0], right - left - plane.shape[1]
                plane = cv2.copyMakeBorder(plane, 0, missing[0], 0, missing[1], cv2.BORDER_REPLICATE)
            return _resize(plane, width, height)

        pixels: NDArray[Any] = cv2.merge([resample(plane) for plane in self.colour.to_bytes(planes)])
        mask = None if mask is None or mask.all() else resample(mask)
        if mask is not None:
            pixels = cv2.copyTo(pixels, mask)  # what lies under a mask is not imagery
        origin = first * PERIOD
        ground = seen_ground(pixels, mask, self._nodata_byte(), origin)
        ground = shapely.clip_by_rect(ground, *box[:2], *np.minimum(box[2:], zoom.factors * [self.width, self.height]))
        if ground.is_empty:
            return None
        x, y = box[0] - origin[0], box[1] - origin[1]
        return Patch(pixels[y : y + box[3] - box[1], x : x + box[2] - box[0]], ground)

    def _read_planes(self, window: tuple[tuple[int, int], ...], mask: NDArray[Any] | None) -> NDArray[Any]:
        """Under a mask it reads, of each row of blocks, only the stretch that shows."""
        if mask is None or mask.all():
            return self._dataset.read(self.colour.bands, window=window)
        (top, _), (left, _) = window
        planes = np.zeros((len(self.colour.bands), *mask.shape), self._dataset.dtypes[self.colour.bands[0] - 1])
        step = max(self._dataset.block_shapes[0][0], 256)
        for start, stop in itertools.pairwise([0, *range(step - top % step, len(mask), step), len(mask)]):
            x, y, width, height = cv2.boundingRect(mask[start:stop])
            if width:
                rows, columns = slice(start + y, start + y + height), slice(x, x + width)
                shown = Window(left + x, top + rows.start, width, height)
                self._dataset.read(self.colour.bands, window=shown, out=planes[:, rows, columns])
        return planes

    def _nodata_byte(self) -> int:
        nodata = np.full((1, 1, 1), self._dataset.nodata or 0).astype(self._dataset.dtypes[0])
        return int(self.colour.to_bytes(nodata)[0, 0, 0])

    def _cache_bytes(self, rows: int) -> int:
        """Room for a row of windows. A striped file needs all of that, or each window decodes every strip again."""
        block_rows, block_columns = self._dataset.block_shapes[0]
        pixel = (self._dataset.count + self._masked) * np.dtype(self._dataset.dtypes[0]).itemsize
        needed = int(1.5 * self.width * (rows + 2 * block_rows) * pixel)
        return min(max(needed, 64 * _MB), (2048 if block_columns >= self.width else 160) * _MB)

    @contextlib.contextmanager
    def _reading(self, fault: str, cache: int = 64 * _MB) -> Iterator[None]:
        try:
            with rasterio.Env(GDAL_CACHEMAX=cache, **_GDAL_OPTIONS):
                yield
        except RasterioError as error:
            cause = str(error.__cause__ or error).rstrip(".")
            raise InputError(f"{self.path.name} {fault} ({cause}). Copy or export it again.") from error


def _resize(plane: NDArray[Any], width: int, height: int) -> NDArray[Any]:
    if plane.shape == (height, width):
        return plane
    # Down to half size, interpolating takes in every pixel as averaging does, and it is four times as quick.
    skips = 2 * width < plane.shape[1] or 2 * height < plane.shape[0]
    return cv2.resize(plane, (width, height), interpolation=cv2.INTER_AREA if skips else cv2.INTER_LINEAR)


def _stat(file: str) -> list[os.stat_result]:
    return [Path(file).stat()] if Path(file).exists() else []
