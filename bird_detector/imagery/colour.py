"""From a raster's bands, of any order and type, to red, green and blue bytes."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from rasterio.enums import ColorInterp
from rasterio.io import DatasetReader
from rasterio.windows import Window

from ..spec.errors import InputError
from .blocks import Boxes

_RGB = ("red", "green", "blue")
_SAMPLE_SIDE = 256
_GLANCE, _CLOSE_LOOK = 32, 256  #: samples
_MOST_SAMPLES = 512  #: where most of a raster is empty
_BIRD_SHARE = 16 / _SAMPLE_SIDE**2  #: of a sample. Less may be hot pixels
_EVEN_BITS, _ODD_BITS = ([2**bits - 1 for bits in range(first, 17, 2)] for first in (8, 9))
_REFLECTANCE = 10_000  #: its top, in whole numbers
_COMMON_TOPS = 1, 255, 4095, 65535
_GLARE = 8  #: how far above 1 the reflectance of a glint may be


@dataclass(frozen=True)
class Colour:
    bands: tuple[int, ...]  #: three, or one for grey or a palette
    white: float = 255  #: the value that becomes 255
    palette: tuple[tuple[int, ...], ...] = ()
    alpha: int | None = None  #: the band that is 0 where there is no imagery

    def to_bytes(self, planes: NDArray[Any]) -> NDArray[np.uint8]:
        """(bands, height, width) as read, to (3, height, width)."""
        if self.palette:
            return np.array(self.palette, np.uint8).T.take(planes[0], axis=1, mode="clip")
        if planes.dtype != np.uint8:
            if planes.dtype != np.uint16:
                planes = np.fmax(planes, 0).clip(max=float(self.white)).astype(np.float32, copy=False)  # NaN is 0
            planes = cv2.convertScaleAbs(planes.reshape(-1, planes.shape[2]), alpha=255 / self.white).reshape(
                planes.shape
            )
        return np.broadcast_to(planes, (3, *planes.shape[1:]))


def read_colour(dataset: DatasetReader, bands: str | None, blocks: Boxes) -> Colour:
    """``bands`` is the user's choice, and ``blocks`` are the boxes that may hold data."""
    chosen = read_band_numbers(bands, dataset.count, dataset.name) if bands else _declared_bands(dataset)
    if len({dataset.dtypes[band - 1] for band in chosen}) > 1:
        raise InputError(f"The colour bands of {dataset.name} have different types. Export it with one.")
    alpha = _alpha(dataset, chosen, blocks)
    if dataset.colorinterp[chosen[0] - 1] is ColorInterp.palette:
        return Colour(chosen[:1], palette=tuple(rgba[:3] for rgba in dataset.colormap(chosen[0]).values()), alpha=alpha)
    return Colour(chosen, _white(dataset, chosen, blocks), alpha=alpha)


def read_band_numbers(text: str, count: int, owner: str) -> tuple[int, ...]:
    words = re.split(r"[\s,;]+", text.strip())
    if len(words) not in (1, 3) or not set(words) <= set(map(str, range(1, count + 1))):
        raise InputError(f"'{text}' names no bands of {owner}. Give three numbers from 1 to {count}.")
    return tuple(map(int, words))


def _declared_bands(dataset: DatasetReader) -> tuple[int, ...]:
    """Cameras and programs describe the red band as 'Red', 'Red-668', 'Band 3: red (668 nm)' or 'R'."""
    described = [re.sub(r"band|nm|[^a-z]", "", (text or "").lower()) for text in dataset.descriptions]
    for names, wanted in (described, _RGB), (described, "rgb"), ([kind.name for kind in dataset.colorinterp], _RGB):
        if set(wanted) <= set(names):
            return tuple(names.index(name) + 1 for name in wanted)
    return (1, 2, 3) if dataset.count >= 3 else (1,)


def _alpha(dataset: DatasetReader, chosen: tuple[int, ...], blocks: Boxes) -> int | None:
    """GDAL heeds alpha only as the second or fourth band, and writes a TIFF's infrared band as alpha by default."""
    kinds = zip(dataset.indexes, dataset.colorinterp, strict=True)
    band = next((band for band, kind in kinds if kind is ColorInterp.alpha and band not in chosen), None)
    if band is None or dataset.driver not in ("GTiff", "VRT"):
        return band
    varies = False
    for values in itertools.islice(_samples(dataset, (band,), blocks, np.inf, _GLANCE), 8):
        if not (varies := bool((values == values.max()).mean() < 0.5)):
            break
    return None if varies else band


def _white(dataset: DatasetReader, bands: tuple[int, ...], blocks: Boxes) -> float:
    """The top of the range in use, since the type's own range says little.

    Half the light loses a model few birds, and twice the light nearly all. So a rare top is believed only if a closer
    look, which may meet the few white birds of a dark scene, finds nothing brighter.
    """
    kind = np.dtype(dataset.dtypes[bands[0] - 1])
    if kind == np.uint8:
        return 255
    collar = 1e30 if kind.kind == "f" else np.iinfo(kind).max  # which few files declare as nodata
    brightest = 0.0
    for count in _GLANCE, _CLOSE_LOOK:
        for values in _samples(dataset, bands, blocks, collar, count):
            brightest = max(brightest, float(np.quantile(values, 1 - _BIRD_SHARE)))
        top = _top(brightest, is_fraction=kind.kind == "f" and brightest <= _GLARE)
        if top in _COMMON_TOPS:
            break
    return top


def _top(brightest: float, is_fraction: bool) -> float:
    """The first usual top that holds it, or a lower, rare one that it just reaches. Resampling overshoots a little."""
    usual, rare = ((1 / 16, 1 / 4, 1), (1 / 8, 1 / 2)) if is_fraction else (_EVEN_BITS, (*_ODD_BITS, _REFLECTANCE))
    tops = [*usual, *(top for top in rare if brightest >= 0.85 * top)]
    return min((top for top in tops if brightest <= 1.1 * top), default=1 if is_fraction else brightest)


def _samples(
    dataset: DatasetReader, bands: tuple[int, ...], blocks: Boxes, below: float, count: int
) -> Iterator[NDArray[Any]]:
    """The values above 0 of up to ``count`` windows all over the raster, for each window that has some."""
    striped = dataset.block_shapes[0][1] >= dataset.width
    size = (dataset.width, -(-(_SAMPLE_SIDE**2) // dataset.width)) if striped else (_SAMPLE_SIDE, _SAMPLE_SIDE)
    rng, seen, found = np.random.default_rng(0), set[tuple[int, int]](), 0
    for _ in range(_MOST_SAMPLES // count if len(blocks) else 0):
        boxes = rng.choice(blocks, count)
        corners = (rng.uniform(boxes[:, :2], boxes[:, 2:]) // size * size).astype(int).tolist()
        for top, left in sorted({(top, left) for left, top in corners} - seen):  # downwards, as a PNG is decoded
            seen.add((top, left))
            values = dataset.read(bands, window=Window(left, top, *size), masked=True).compressed()
            if (values := values[(values > 0) & (values < below)]).size:
                found += 1
                yield values
        if found >= count / 4:
            return
