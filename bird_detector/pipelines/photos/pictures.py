"""Pictures of a flight's result: a quick mosaic, and the photos with their birds drawn in."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import geopandas as gpd
import numpy as np
import rasterio
import shapely
from affine import Affine
from PIL import Image
from rasterio.enums import Resampling

from ...imagery import georeference
from ...imagery.photos.album import Album, Leaf
from ...imagery.photos.camera import Floats
from ...imagery.photos.pixels import decode
from ...spec.survey import PIXEL_BOX, REJECTED
from ...storage.outputs import staged
from .folder import annotated_name

_MOSAIC_PIXELS = 64e6
_BIRD, _BORDER = (255, 0, 255), (255, 230, 0)
_AT_ONCE = 3


def write_mosaic(album: Album, bounds: Floats, pixel_cm: float, path: Path) -> None:
    """Each photo's own ground, as finely as a quick picture allows. Colours are not blended, so borders show."""
    sides = bounds[2:] - bounds[:2]
    pixel = max(pixel_cm / 100, float(np.sqrt(sides.prod() / _MOSAIC_PIXELS)), sides.max() / 30_000)
    width, height = np.ceil(sides / pixel).astype(int).clip(1).tolist()
    transform = Affine(pixel, 0, bounds[0], 0, -pixel, bounds[3])
    canvas = np.zeros((height, width, 3), np.uint8)
    shown = album.paint(canvas, *(functools.partial(georeference.apply, each) for each in (~transform, transform)))
    layout = {"tiled": True, "compress": "jpeg", "photometric": "ycbcr", "jpeg_quality": 90}
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=True), rasterio.MemoryFile() as memory:  # GDAL hides a full disk
        with memory.open("GTiff", width, height, 3, album.crs.to_wkt(), transform, "uint8", **layout) as file:
            file.write(canvas.transpose(2, 0, 1))
            file.write_mask(shown)
            file.build_overviews([4**i for i in range(1, 4) if 4**i * 100 < max(width, height)], Resampling.average)
        path.write_bytes(memory.getbuffer())


def write_annotated(album: Album, birds: gpd.GeoDataFrame, folder: Path, together: contextlib.ExitStack) -> None:
    """They take their places when ``together`` ends, with the other outputs."""
    groups = birds[birds.status != REJECTED].dropna(subset=[*PIXEL_BOX]).groupby("source")[[*PIXEL_BOX]]
    boxes = {source: rows.to_numpy(float) for source, rows in groups}
    paths = [folder / annotated_name(leaf.source) for leaf in album.leaves]
    one_each = {path.parent: path for path in paths}
    fresh = {parent: together.enter_context(staged(path)).parent for parent, path in one_each.items()}

    def write(leaf: Leaf, path: Path) -> None:
        _annotated(leaf, boxes.get(leaf.source, ())).save(fresh[path.parent] / path.name, quality=88)

    with ThreadPoolExecutor(_AT_ONCE) as threads:
        list(threads.map(write, album.leaves, paths))


def _annotated(leaf: Leaf, boxes: Iterable[Floats]) -> Image.Image:
    """The photo with the border of its own ground, and a box on each bird that was counted there."""
    pixels, line = decode(leaf.path)[0], max(round(max(leaf.size) / 2500), 1)
    rings = shapely.get_rings(shapely.get_parts(leaf.ground.segmentize(leaf.ground.length / 100)))
    borders = [leaf.map_to_pixel(shapely.get_coordinates(ring)).astype(np.int32) for ring in rings]
    cv2.polylines(pixels, borders, True, _BORDER, 2 * line, cv2.LINE_AA)
    for box in boxes:
        left, top, right, bottom = box.round().astype(int).tolist()
        cv2.rectangle(pixels, (left, top), (right, bottom), _BIRD, line)
    return Image.fromarray(pixels)
