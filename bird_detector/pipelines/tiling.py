"""Cutting a picture into overlapping windows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import shapely

from ..detectors.boxes import Boxes, intersection
from ..imagery.facing import AS_STORED, Facing
from ..imagery.raster import PERIOD, Box

#: With less, two windows share too little of a bird on their seam to tell that it is one bird.
MIN_OVERLAP = 16


@dataclass(frozen=True)
class Window:
    box: Box  #: what the model sees
    core: Box  #: what it answers for. Cores tile the picture; the rest of the box is shared with neighbours


def _spans(start: int, stop: int, tile: int, overlap: int) -> list[tuple[int, int, int, int]]:
    """Along one axis: each window's start and stop, then its core's."""
    starts = range(start, max(stop - overlap, start + 1), tile - overlap)
    seams = [start, *(first + overlap // 2 for first in starts[1:]), stop]
    return [(first, min(first + tile, stop), seams[i], seams[i + 1]) for i, first in enumerate(starts)]


def cut(box: Box, tile: int, overlap: int) -> list[Window]:
    """Windows that cover the box, row by row."""
    columns = _spans(box[0], box[2], tile, overlap)
    return [
        Window((x[0], y[0], x[1], y[1]), (x[2], y[2], x[3], y[3]))
        for y in _spans(box[1], box[3], tile, overlap)
        for x in columns
    ]


def plan(
    size: tuple[int, int],
    tile: int,
    overlap: int,
    blocks: Boxes,
    area: shapely.Geometry | None,
    facing: Facing = AS_STORED,
) -> list[Window]:
    """The windows that answer for some data, in ``blocks``, inside the area; each trimmed to that data.

    They come row by row as the raster is stored, so that a striped file or a JPEG is decoded once.
    """
    windows = cut((0, 0, *size), tile, overlap)
    cores = np.array([window.core for window in windows], float)
    near, block = shapely.STRtree(shapely.box(*blocks.T)).query(shapely.box(*cores.T))
    held = intersection(cores[near], blocks[block])
    real = (held[:, 2:] > held[:, :2]).all(axis=1)
    if area is not None:
        shapely.prepare(area)
        real &= shapely.intersects(area, shapely.box(*held.T))
    data = np.tile([np.inf, np.inf, -np.inf, -np.inf], (len(windows), 1))
    np.minimum.at(data[:, :2], near[real], held[real, :2])
    np.maximum.at(data[:, 2:], near[real], held[real, 2:])
    wanted = np.unique(near[real])
    wanted = wanted[np.lexsort(facing.stored(cores[wanted])[:, :2].T)]
    return [_trimmed(windows[i], data[i], overlap) for i in wanted]


def _trimmed(window: Window, data: Boxes, overlap: int) -> Window:
    """It shrinks in whole periods, so that the network's grid falls on the same pixels as before."""
    box = np.array(window.box)
    spare = np.concatenate([data[:2] - box[:2], box[2:] - data[2:]]) - overlap // 2
    left, top, right, bottom = (box + (spare.clip(0) // PERIOD * PERIOD).astype(int) * [1, 1, -1, -1]).tolist()
    core = window.core
    return Window(
        (left, top, right, bottom),
        (max(core[0], left), max(core[1], top), min(core[2], right), min(core[3], bottom)),
    )
