"""From a raster's bands, of any order and type, to red, green and blue bytes."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rasterio.enums import ColorInterp
from rasterio.io import DatasetReader
from rasterio.windows import Window

from ..spec.errors import InputError

_SAMPLES = 64
_SAMPLE_SIDE = 128


@dataclass(frozen=True)
class Colour:
    bands: tuple[int, ...]  #: three, or one for grey or a palette
    white: float = 255  #: the value that becomes 255
    palette: tuple[tuple[int, ...], ...] = ()

    def to_bytes(self, planes: NDArray[Any]) -> NDArray[np.uint8]:
        """(bands, height, width) as read, to (3, height, width)."""
        if self.palette:
            return np.array(self.palette, np.uint8).T.take(planes[0], axis=1, mode="clip")
        if planes.dtype != np.uint8:
            planes = np.rint(np.nan_to_num(planes.clip(0, None) * np.float32(255 / self.white)).clip(0, 255))
        return np.broadcast_to(planes.astype(np.uint8, copy=False), (3, *planes.shape[1:]))


def read_colour(dataset: DatasetReader, bands: str | None, blocks: NDArray[np.float64]) -> Colour:
    """``bands`` is the user's choice, and ``blocks`` are the boxes that may hold data."""
    chosen = _parse_bands(dataset, bands) if bands else _declared_bands(dataset)
    if dataset.colorinterp[chosen[0] - 1] is ColorInterp.palette:
        return Colour(chosen[:1], palette=tuple(rgba[:3] for rgba in dataset.colormap(chosen[0]).values()))
    if dataset.dtypes[chosen[0] - 1] == "uint8":
        return Colour(chosen)
    return Colour(chosen, _white(dataset, chosen, blocks))


def _parse_bands(dataset: DatasetReader, text: str) -> tuple[int, ...]:
    words = re.split(r"[\s,;]+", text.strip())
    if len(words) not in (1, 3) or not all(word.isdecimal() and int(word) in dataset.indexes for word in words):
        raise InputError(f"'{text}' names no bands of {dataset.name}. Give three numbers from 1 to {dataset.count}.")
    return tuple(map(int, words))


def _declared_bands(dataset: DatasetReader) -> tuple[int, ...]:
    described = [(text or "").strip().lower() for text in dataset.descriptions]
    for names in (described, [kind.name for kind in dataset.colorinterp]):
        if {"red", "green", "blue"} <= set(names):
            return tuple(names.index(name) + 1 for name in ("red", "green", "blue"))
    return (1, 2, 3) if dataset.count >= 3 else (1,)


def _white(dataset: DatasetReader, bands: tuple[int, ...], blocks: NDArray[np.float64]) -> float:
    """The top of the range in use: of 8, 10, 12, 14 or 16 bits, or of 0 to 1. The type's own range says little."""
    brightest = 0.0
    rng = np.random.default_rng(0)
    for block in rng.choice(blocks, _SAMPLES) if len(blocks) else ():
        left, top = rng.uniform(block[:2], np.maximum(block[:2], block[2:] - _SAMPLE_SIDE)).astype(int)
        values = dataset.read(bands, window=Window(left, top, _SAMPLE_SIDE, _SAMPLE_SIDE), masked=True).compressed()
        if (values := values[np.isfinite(values)]).size:
            brightest = max(brightest, float(np.quantile(values, 0.999)))
    fractions = [1 / 16, 1 / 4, 1] if dataset.dtypes[0].startswith("float") else []
    tops = [*fractions, *(2**bits - 1 for bits in range(8, 18, 2))]
    return next((top for top in tops if brightest <= top * 1.1), brightest)
