"""The surveyed ground, cut into plots that are each quick to check."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray

from ..spec.errors import InputError
from .intervals import Floats

BIRDS_A_PLOT = 10  #: a plot with more is halved
_HALVINGS = 12
_MOST_SQUARES = 1_000_000


@dataclass(frozen=True)
class Frame:
    """Every plot that could be drawn, in metres."""

    boxes: Floats  #: (plots, 4): xmin, ymin, xmax, ymax
    area: Floats  #: the surveyed part of each, in whole squares
    home: NDArray[np.intp]  #: each point's plot, or -1


def cut(ground: shapely.Geometry, side: float, shift: Floats, xy: Floats, is_bird: NDArray[np.bool_]) -> Frame:
    """Lay squares over the ground, moved by ``shift`` squares, and halve them until none holds many birds."""
    origin = np.array(ground.bounds[:2]) - shift * side
    columns, rows = np.ceil((ground.bounds[2:] - origin) / side).astype(int)
    squares = _squares(ground, origin, side, int(max(columns, rows)))
    boxes = np.hstack([origin + squares * side, origin + (squares + 1) * side])
    keys, wanted = squares @ [1, 1j], np.floor((xy - origin) / side) @ [1, 1j]
    order = np.argsort(keys)
    home = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
    home[(keys[home] != wanted) | ~shapely.intersects_xy(ground, *xy.T)] = -1

    for halving in range(_HALVINGS):
        axis = halving % 2
        full = np.flatnonzero(np.bincount(home[is_bird & (home >= 0)], minlength=len(boxes)) > BIRDS_A_PLOT)
        middle = (boxes[full, axis] + boxes[full, axis + 2]) / 2
        halves = boxes[full]
        halves[:, axis] = boxes[full, axis + 2] = middle
        points = np.flatnonzero(np.isin(home, full))
        which = np.searchsorted(full, home[points])
        home[points] = np.where(xy[points, axis] < middle[which], home[points], len(boxes) + which)
        boxes = np.vstack([boxes, halves])

    shapes = shapely.box(*boxes.T)
    area = shapely.area(shapes)
    for edge in np.flatnonzero(~shapely.contains_properly(ground, shapes)):
        area[edge] = shapely.clip_by_rect(ground, *boxes[edge]).area
    return Frame(boxes, area / side**2, home)


def _squares(ground: shapely.Geometry, origin: Floats, side: float, across: int) -> NDArray[np.int_]:
    """The column and row of each square on the ground, found coarse to fine, since islands may lie far apart."""
    shapely.prepare(ground)
    squares = np.zeros((1, 2), int)
    for level in reversed(range(across.bit_length())):
        squares = (squares[:, None] * 2 + [[0, 0], [0, 1], [1, 0], [1, 1]]).reshape(-1, 2)
        corner = origin + squares * side * 2**level
        squares = squares[shapely.intersects(ground, shapely.box(*corner.T, *(corner + side * 2**level).T))]
        if max(len(squares), ground.area / side**2) > _MOST_SQUARES:
            raise InputError(
                f"The survey holds over {_MOST_SQUARES:,} plots of {side:g} m. Give larger plots (--plot-size), or "
                "the ground that was really searched (--coverage)."
            )
    return squares
