"""Telling imagery from the empty ground around it."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np
import shapely
from affine import Affine
from numpy.typing import NDArray
from rasterio.features import shapes

CELL = 8  #: coverage is traced in squares of this many of the model's pixels
_COLLAR = np.ones((9, 9), np.uint8)  #: in cells: larger than any bird
_STREAK = np.ones((1, 17), np.uint8)


def seen_ground(
    pixels: NDArray[Any], mask: NDArray[Any] | None, nodata: int, origin: NDArray[np.integer]
) -> shapely.Geometry:
    """The part of a window that shows the ground. Its sides are multiples of CELL, and ``origin`` is its corner.

    A mask is believed. The nodata value, white and black are void only in patches larger than a bird, since a
    sunlit egret is pure white too. Black is also void in thin streaks, as lost bytes leave in an uncompressed file.
    """
    height, width = pixels.shape[:2]
    void = np.zeros((height // CELL, width // CELL), bool) if mask is None else ~_any_in_cell(mask)
    sample = np.ascontiguousarray(pixels[::CELL, ::CELL])
    for value in {0, 255, nodata}:
        low, high = (max(value - 1, 0),) * 3, (min(value + 1, 255),) * 3
        forms = (_COLLAR,) if value else (_COLLAR, _STREAK, _STREAK.T)
        if np.any(_holding(cv2.inRange(sample, low, high), forms) & ~void):
            plain = ~_any_in_cell(cv2.bitwise_not(cv2.inRange(pixels, low, high)))
            void |= _holding(plain.view(np.uint8), forms)
    left, top = origin.tolist()
    if not void.any():
        return shapely.box(left, top, left + width, top + height)
    outlines = shapes((~void).view(np.uint8), ~void, transform=Affine(CELL, 0, left, 0, CELL, top))
    return shapely.MultiPolygon([shapely.geometry.shape(outline) for outline, _ in outlines])


def _any_in_cell(flags: NDArray[Any]) -> NDArray[np.bool_]:
    words = np.ascontiguousarray(flags).view(np.uint64)  # a cell's row of eight bytes at a time
    return words.reshape(-1, CELL, words.shape[1]).max(axis=1) > 0


def _holding(cells: NDArray[Any], forms: tuple[NDArray[np.uint8], ...]) -> NDArray[np.bool_]:
    """The parts of the marked cells in which one of the forms fits."""
    return np.any([cv2.morphologyEx(cells, cv2.MORPH_OPEN, form) for form in forms], axis=0)
