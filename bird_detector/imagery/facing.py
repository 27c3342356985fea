"""Reading a raster north-up where it is stored upside down, mirrored or on its side."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from affine import Affine
from numpy.typing import NDArray

from .georeference import apply

_ASKEW = 0.02  #: radians. Grid north and true north differ by about this much


@dataclass(frozen=True)
class Facing:
    """Flips and quarter turns only move pixels, so a model sees the same picture however it was stored."""

    to_stored: Affine  #: from the columns and rows as they are read

    @classmethod
    def north(cls, to_map: Affine, width: int, height: int) -> Facing:
        """For a stored raster. One that has no georeference, or lies at another angle, stays as it is."""
        steps = np.array([[to_map.a, -to_map.d], [to_map.b, -to_map.e]])  # east and south, of a column and of a row
        turn = np.where(np.abs(steps) > _ASKEW * np.hypot(*steps.T)[:, None], np.sign(steps), 0)
        if to_map.is_identity or (turn @ turn.T != np.eye(2)).any():
            return AS_STORED
        return cls(Affine(*np.column_stack([turn, (turn.sum(axis=1) < 0) * [width, height]]).ravel().tolist()))

    def size(self, width: int, height: int) -> tuple[int, int]:
        """Of the stored raster, as it is read; or the other way round."""
        return (height, width) if self.to_stored.b else (width, height)

    def stored(self, boxes: NDArray[Any]) -> NDArray[np.float64]:
        """(n, 4) boxes as they are read, in the stored pixels."""
        return _moved(self.to_stored, boxes)

    def as_read(self, boxes: NDArray[Any]) -> NDArray[np.float64]:
        return _moved(~self.to_stored, boxes)

    def turned(self, planes: NDArray[Any]) -> NDArray[Any]:
        """Stored (..., rows, columns), as they are read."""
        a, b, _, d, e, _ = map(int, tuple(self.to_stored)[:6])
        planes = planes[..., :: d + e, :: a + b]
        return np.ascontiguousarray(planes.swapaxes(-1, -2) if b else planes)


AS_STORED = Facing(Affine.identity())


def _moved(transform: Affine, boxes: NDArray[Any]) -> NDArray[np.float64]:
    return np.sort(apply(transform, boxes.reshape(-1, 2, 2)), axis=1).reshape(-1, 4)
