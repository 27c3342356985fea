"""Pictures cut into overlapping tiles, at the scale that the network sees."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from numpy.typing import NDArray

from ...detectors.boxes import area, intersection
from ...imagery.raster import Box, Raster
from ..scenes import UNKNOWN, Scene
from .pictures import NOWHERE, Picture, covered, polygons

STRIDE_SHARE = 400 / 640  #: of a tile's side, for the large networks and for export
KEPT_INSIDE = 0.8  #: a box is kept when more than this much of it is inside the tile
_EMPTY_SHARE = 0.25  #: at most, of the tiles drawn


@dataclass(frozen=True, eq=False)
class Tile:
    picture: Picture
    box: Box  #: in the network's pixels
    birds: NDArray[np.intp]  #: the picture's birds that it keeps
    cut: NDArray[np.intp]  #: those of which it shows too little
    complete: bool  #: whether any of its ground is completely marked

    @property
    def marked(self) -> bool:
        return self.complete or bool(len(self.birds))


def starts(first: int, last: int, size: int, stride: int, limit: int) -> list[int]:
    """Where tiles start, to cover ``first`` to ``last``. One that would pass an edge is shifted inward."""
    return sorted(
        {max(min(start, limit - size), 0) for start in [*range(first, last - size, stride), max(last - size, first)]}
    )


def lay_tiles(pictures: Iterable[Picture], size: int, stride: int) -> list[Tile]:
    """Every tile that shows some of the pictures' ground."""
    tiles = []
    for picture in pictures:
        with Raster(picture.path) as raster:
            (width, height), data = raster.size(picture.zoom), shapely.STRtree(shapely.box(*raster.blocks.T))
        scale = np.tile(picture.zoom.factors, 2)
        left, top, right, bottom = np.round(picture.ground.bounds * scale).astype(int).tolist()
        corners = itertools.product(starts(top, bottom, size, stride, height), starts(left, right, size, stride, width))
        boxes = np.array([(x, y, min(x + size, width), min(y + size, height)) for y, x in corners])
        frames = shapely.box(*(boxes / scale).T)
        shapely.prepare([picture.ground, picture.complete])
        seen = np.unique(data.query(frames)[0])
        birds = shapely.STRtree(shapely.box(*picture.boxes.T))
        for index in seen[_overlap(picture.ground, frames[seen])]:
            near = np.sort(birds.query(frames[index]))
            inside = area(intersection(picture.boxes[near], boxes[index] / scale)) / area(picture.boxes[near])
            kept = inside > KEPT_INSIDE
            complete = bool(_overlap(picture.complete, frames[index]))
            tiles.append(Tile(picture, tuple(boxes[index].tolist()), near[kept], near[~kept], complete))
    return tiles


def _overlap(shape: shapely.Geometry, frames: NDArray[np.object_]) -> NDArray[np.bool_]:
    return shapely.intersects(shape, frames) & ~shapely.touches(shape, frames)


def tile_odds(classes: Sequence[NDArray[np.int64]], oversample: float) -> NDArray[np.float64]:
    """How often to draw each tile, from its birds' classes: the more often, the fewer tiles hold its rarest class."""
    kinds = [np.unique(own) - UNKNOWN for own in classes]
    holders = np.bincount(np.concatenate(kinds), minlength=1)
    holders[0] = holders.max()  # unnamed birds are not a rare class
    odds = np.array([(holders.max() / holders[own].min()) ** oversample if len(own) else 0 for own in kinds], float)
    if (empty := odds == 0).any():
        odds[empty] = min(1, _EMPTY_SHARE / (1 - _EMPTY_SHARE) * odds.sum() / empty.sum()) or 1
    return odds / odds.sum()


def some_tiles(tiles: Sequence[Tile], most: int, oversample: float, generator: np.random.Generator) -> list[Tile]:
    """All of them, or as many as may be held in memory, in their order."""
    if len(tiles) <= most:
        return list(tiles)
    odds = tile_odds([tile.picture.classes[tile.birds] for tile in tiles], oversample)
    return [tiles[index] for index in np.sort(generator.choice(len(tiles), most, replace=False, p=odds))]


def read_tiles(tiles: Sequence[Tile]) -> Iterator[tuple[Tile, Scene]]:
    """Ground that belongs to another split is black. Tiles with no imagery in them are passed over."""
    for path, own in itertools.groupby(tiles, lambda tile: tile.picture.path):
        with Raster(path) as raster:
            for tile in own:
                if patch := raster.read(tile.box, tile.picture.zoom):
                    yield tile, _scene(tile, patch.pixels)


def _scene(tile: Tile, pixels: NDArray[np.uint8]) -> Scene:
    picture, box = tile.picture, np.array(tile.box)
    scale = np.tile(picture.zoom.factors, 2)
    frame = shapely.box(*box / scale)
    boxes = (picture.boxes[tile.birds] * scale - np.tile(box[:2], 2)).clip(0, np.tile(box[2:] - box[:2], 2))
    cut = shapely.union_all([NOWHERE, *shapely.box(*picture.boxes[tile.cut].T)])
    return Scene(
        pixels * covered(picture.ground & frame, tile.box, picture.zoom)[..., None],
        boxes.astype(np.float32),
        picture.classes[tile.birds],
        picture.sized[tile.birds],
        covered(polygons(picture.complete & frame) - cut, tile.box, picture.zoom),
    )


def boxed_pictures(pictures: Iterable[Picture], unnamed: int = UNKNOWN) -> list[Picture]:
    """The pictures for programs that take all unmarked ground as empty, and need a class for every bird.

    Only completely marked ground is left. Birds that nobody named get the class ``unnamed``.
    """
    parts = (picture.around(picture.complete) for picture in pictures if picture.complete.area)
    return [replace(part, classes=np.where(part.classes == UNKNOWN, unnamed, part.classes)) for part in parts]
