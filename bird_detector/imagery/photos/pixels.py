"""A photo's pixels. A JPEG file cannot be read in part, so each use decodes it once, as small as will do."""

from __future__ import annotations

import contextlib
import math
import threading
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import rasterio
from affine import Affine
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError
from rasterio.errors import RasterioError

from ...spec.errors import InputError
from ..colour import Colour, read_band_numbers
from ..damage import heeding_warnings, jpeg_is_whole
from ..georeference import Georeference
from ..raster import PERIOD, Box, Raster, Zoom
from ..resizing import resized

Pixels = NDArray[np.uint8]
RGB = (1, 2, 3)

_SHRINKING = {
    1: 0,
    2: cv2.IMREAD_REDUCED_GRAYSCALE_2,
    4: cv2.IMREAD_REDUCED_GRAYSCALE_4,
    8: cv2.IMREAD_REDUCED_GRAYSCALE_8,
}
_DAMAGED = "is cut short or damaged"
_DECODERS = threading.Semaphore(4)  # a whole photo of 45 megapixels takes 134 MB
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)  # survey cameras reach 150 megapixels


class Unreadable(InputError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.args[0].name} {self.cause}. Copy it from the card again."


@contextlib.contextmanager
def opened(path: Path) -> Iterator[Image.Image]:
    try:
        with Image.open(path, formats=("JPEG", "TIFF", "PNG")) as image:
            yield image
    except Image.DecompressionBombError as error:
        raise Unreadable(path, "is too large for a photo") from error
    except UnidentifiedImageError as error:
        raise Unreadable(path, "is not an image that can be read") from error
    except (OSError, ValueError, SyntaxError) as error:
        system = getattr(error, "strerror", None)
        raise Unreadable(path, f"cannot be read ({system})" if system else _DAMAGED) from error


def decode(
    path: Path, box: Box | None = None, zoom: float = 1, grey: bool = False
) -> tuple[Pixels, NDArray[np.float64], int]:
    """The box, halved as often as leaves it at least ``zoom`` of its size; its corner; and the shrinking, 1 to 8."""
    step = _step(zoom)
    flags = _SHRINKING[step] | cv2.IMREAD_IGNORE_ORIENTATION | (0 if grey else cv2.IMREAD_COLOR)
    with _DECODERS:
        try:
            pixels = cv2.imdecode(np.frombuffer(path.read_bytes(), np.uint8), flags)
        except OSError as error:
            raise Unreadable(path, f"cannot be read ({error.strerror})") from error
        except cv2.error:
            pixels = None
        if pixels is None:
            raise Unreadable(path, _DAMAGED)
        left, top = (side // step for side in box[:2]) if box else (0, 0)
        part = pixels[top : -(-box[3] // step), left : -(-box[2] // step)] if box else pixels
        if not part.size:
            raise Unreadable(path, "is smaller than when its birds were found")
        part = part if grey else cv2.cvtColor(part, cv2.COLOR_BGR2RGB)
    return np.asarray(part, np.uint8), np.array([left, top], float) * step, step


def _step(zoom: float) -> int:
    return max(step for step in _SHRINKING if step == 1 or step * zoom <= 1)


def quick_zoom(factor: float) -> Zoom:
    """About that zoom, and one at which a JPEG file can be decoded small, if any is near."""
    step = _step(0.95 * factor)
    side = step * max(round(PERIOD / factor / step), PERIOD if step > 1 else 1)
    return Zoom(side, side)


def check_whole(path: Path) -> None:
    """OpenCV decodes a damaged JPEG file into grey or shifted pixels, and tells nothing. GDAL passes the warning on."""
    with opened(path) as image:
        if image.format not in ("JPEG", "MPO"):
            return
        shrink = 8 if max(image.size) >= 1024 else 1  # of a smaller picture, GDAL would read the thumbnail
        shape = -(-image.height // shrink), -(-image.width // shrink)
        if not jpeg_is_whole(path):
            raise Unreadable(path, _DAMAGED)
    try:
        with rasterio.Env(GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR"), heeding_warnings(), rasterio.open(path) as file:
            file.read(1, out_shape=shape)
    except RasterioError as error:
        raise Unreadable(path, _DAMAGED) from error


def parse_bands(text: str | None) -> tuple[int, ...]:
    return read_band_numbers(text, len(RGB), "the photos") if text else RGB


def in_bands(pixels: Pixels, bands: tuple[int, ...]) -> Pixels:
    return pixels if bands == RGB else pixels.take(np.resize(bands, 3) - 1, axis=-1)


@dataclass(frozen=True)
class Part:
    """A box of a photo that is to be searched."""

    box: Box  #: its corner is a multiple of 8, which a JPEG file's shrinking keeps whole
    blocks: tuple[Box, ...]  #: what matters of it, in its own pixels
    pixel_cm: float
    bands: tuple[int, ...] = RGB


class Cutout(Raster):
    """A part of a photo, for whatever searches rasters. It is decoded when it is first read."""

    def __init__(self, path: Path, part: Part, pixels: Pixels | None = None) -> None:
        """``pixels`` stand in for the file's."""
        self.path, self._part, self._given = path, part, pixels is not None
        self.width, self.height = part.box[2] - part.box[0], part.box[3] - part.box[1]
        self.georeference = Georeference(Affine.identity(), None, (part.pixel_cm, part.pixel_cm))
        self.blocks = np.array(part.blocks, float).reshape(-1, 4)
        self.colour, self._nodata_byte = Colour(part.bands), 0
        self._decoded = {} if pixels is None else {1: pixels}
        try:
            status = path.stat()
        except OSError as error:
            raise Unreadable(path, f"cannot be read ({error.strerror})") from error
        self.identity = [(f"{path} {part.box}", status.st_size, status.st_mtime_ns)]

    def _resample(self, first: NDArray[np.int_], last: NDArray[np.int_], zoom: Zoom) -> tuple[Pixels, None] | None:
        step = 1 if self._given else math.gcd(_step(zoom.factors.max()), zoom.columns, zoom.rows)
        if step not in self._decoded:
            self._decoded = {step: decode(self.path, self._part.box, 1 / step)[0]}
        (left, top), (right, bottom) = np.array([first, last]) * [zoom.columns, zoom.rows] // step
        window = self._decoded[step][top:bottom, left:right]
        if not window.size:
            return None
        missing = bottom - top - window.shape[0], right - left - window.shape[1]
        whole = cv2.copyMakeBorder(window, 0, missing[0], 0, missing[1], cv2.BORDER_REPLICATE)
        return in_bands(resized(np.asarray(whole, np.uint8), *(zoom.factors * step).tolist()), self._part.bands), None
