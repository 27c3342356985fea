"""Maps as pictures: north up, in true metres, with a scale bar."""

from __future__ import annotations

import io
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pyproj
import rasterio
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFont
from rasterio.errors import RasterioError
from rasterio.windows import Window

from ...imagery.georeference import apply
from ...imagery.photos.album import Album
from ...imagery.raster import Raster
from ...spec.errors import InputError
from ...storage.metres import frame
from ..density import round_up
from .content import FONT, font_file

SEARCHED = "#e3e7ea"
_WIDTH, _HEIGHTS, _FOOT = 1400, (500, 1150), 56  #: pixels
_INK = "#1c2329"
_PATCH, _CACHE_BYTES = 16, 256 * 1024**2
_SHIFT = 4  #: the bits of a pixel's fraction, for OpenCV


class Map:
    """Shapes and points are given in ``crs``."""

    def __init__(self, bounds: NDArray[np.float64], crs: pyproj.CRS | None) -> None:
        self._crs = crs
        self._metres = frame(crs, *bounds.reshape(2, 2).mean(axis=0))
        corners = self._metres.from_map(bounds[[[0, 1], [0, 3], [2, 1], [2, 3]]])
        sides = np.ptp(corners, axis=0).clip(5) * 1.06
        height = int(np.clip(_WIDTH * sides[1] / sides[0], *_HEIGHTS))
        self._pixel_m = float((sides / [_WIDTH, height]).max())
        self._step = np.array([self._pixel_m, -self._pixel_m])
        self._origin = (corners.min(axis=0) + corners.max(axis=0)) / 2 - self._step * [_WIDTH / 2, height / 2]
        self._pixels: NDArray[Any] = np.full((height, _WIDTH, 3), 255, np.uint8)

    def imagery(self, paths: Sequence[Path], coverage: shapely.Geometry | None) -> None:
        """The first file lies on top. Only the searched ground is shown."""
        height = len(self._pixels)
        searched = np.full((height, _WIDTH), 255 * (coverage is None), np.uint8)
        if coverage is not None:
            cv2.fillPoly(searched, self._rings(coverage), (255,), shift=_SHIFT)
        if isinstance(paths, Album):
            picture = np.zeros_like(self._pixels)
            self._lay(picture, paths.paint(picture, *self._ways(paths.crs)), searched)
            return
        for path in reversed(paths):
            if found := self._thumbnail(path):
                picture, seen = (cv2.warpAffine(part, found[2], (_WIDTH, height)) for part in found[:2])
                self._lay(picture, seen, searched)

    def fill(self, shape: shapely.Geometry, colour: str, opacity: float = 1) -> None:
        painted = cv2.fillPoly(self._pixels.copy(), self._rings(shape), ImageColor.getrgb(colour), cv2.LINE_AA, _SHIFT)
        self._pixels = cv2.addWeighted(painted, opacity, self._pixels, 1 - opacity, 0)

    def outline(self, shape: shapely.Geometry, colour: str = _INK, width: int = 2) -> None:
        cv2.polylines(self._pixels, self._rings(shape), True, ImageColor.getrgb(colour), width, cv2.LINE_AA, _SHIFT)

    def dots(self, xy: NDArray[np.float64], colour: str, least_pixels: int) -> None:
        column, row = self._place(xy).astype(int).clip(0, [_WIDTH - 1, len(self._pixels) - 1]).T
        marked = np.zeros(self._pixels.shape[:2], np.uint8)
        marked[row, column] = 1
        size = int(np.clip(0.25 / self._pixel_m, least_pixels, 9)) | 1
        grown = cv2.dilate(marked, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (size, size)))
        self._pixels[grown > 0] = ImageColor.getrgb(colour)

    def jpeg(self, labels: Sequence[tuple[str, shapely.Geometry]] = ()) -> bytes:
        """Each label goes on its shape, unless it would cover an earlier one."""
        height = len(self._pixels)
        picture = Image.fromarray(np.pad(self._pixels, ((0, _FOOT), (0, 0), (0, 0)), constant_values=255))
        draw, font = ImageDraw.Draw(picture), ImageFont.truetype(font_file(FONT), 22)
        taken = shapely.Polygon()
        for text, shape in labels:
            spot = tuple(self._place(shapely.get_coordinates(shape.representative_point()))[0])
            room = shapely.box(*draw.textbbox(spot, text, font, "mm", stroke_width=3))
            if not room.intersects(taken):
                draw.text(spot, text, _INK, font, "mm", stroke_width=3, stroke_fill="white")
                taken |= room
        draw.rectangle((0, 0, _WIDTH - 1, height), outline="#9aa5ae", width=2)
        metres = round_up(self._pixel_m * _WIDTH / 8)
        length, y = metres / self._pixel_m, height + _FOOT // 2
        draw.rectangle((24, y - 5, 24 + length, y + 5), "white", _INK, 2)
        draw.rectangle((24, y - 5, 24 + length / 2, y + 5), _INK)
        draw.text((16, y), "0", _INK, font, "rm")
        draw.text((34 + length, y), f"{metres:g} m" if metres < 1000 else f"{metres / 1000:g} km", _INK, font, "lm")
        if self._crs and self._crs.geodetic_crs:
            draw.polygon(
                [(_WIDTH - 16, y - 16), (_WIDTH - 26, y + 14), (_WIDTH - 16, y + 7), (_WIDTH - 6, y + 14)], _INK
            )
            draw.text((_WIDTH - 34, y), "N", _INK, font, "rm")
        return as_jpeg(picture)

    def _lay(self, picture: NDArray[Any], seen: NDArray[Any], searched: NDArray[Any]) -> None:
        paler = cv2.convertScaleAbs(picture, alpha=0.75, beta=45)  # so that the birds stand out
        cv2.copyTo(paler, ((seen == 255) & (searched > 0)).view(np.uint8), self._pixels)

    def _ways(self, crs: pyproj.CRS | None) -> tuple[Callable[[Any], Any], Callable[[Any], Any]]:
        """From places in another CRS to the map's pixels, and back."""
        same = not (self._crs and crs) or self._crs == crs
        move = (
            pyproj.Transformer.from_pipeline("+proj=noop")
            if same
            else pyproj.Transformer.from_crs(self._crs, crs, always_xy=True)
        )
        return (
            lambda xy: self._place(np.column_stack(move.transform(xy[:, 0], xy[:, 1], direction="INVERSE"))),
            lambda pixels: np.column_stack(move.transform(*self._metres.to_map(self._origin + pixels * self._step).T)),
        )

    def _place(self, xy: NDArray[np.float64]) -> NDArray[np.float64]:
        return (self._metres.from_map(xy) - self._origin) / self._step

    def _rings(self, shape: shapely.Geometry) -> list[NDArray[np.int32]]:
        rings = shapely.get_rings(shapely.get_parts(shapely.get_parts(shape)))
        return [(self._place(shapely.get_coordinates(ring)) * 2**_SHIFT).astype(np.int32) for ring in rings]

    def _thumbnail(self, path: Path) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]] | None:
        """The raster's part under the map at about the map's scale, its mask, and the way from it to the map."""
        with Raster(path) as raster:
            place, size = raster.georeference, np.array([raster.width, raster.height])
        if place is None:
            raise InputError(f"{path.name} has no georeference. Choose the orthomosaic that the birds lie on.")
        corners = np.array([[0, 0], [_WIDTH, 0], [0, len(self._pixels)], [_WIDTH, len(self._pixels)]], float)
        seen = apply(~place.transform, self._ways(place.crs)[1](corners))
        first, last = np.floor(seen.min(axis=0)).clip(0, size), np.ceil(seen.max(axis=0)).clip(0, size)
        if not (last > first).all():
            return None
        shrunk = np.ceil((last - first) / max(np.hypot(*(seen[1] - seen[0])) / _WIDTH, 1)).astype(int)
        planes = _read_shrunk(raster, first, (last - first) / shrunk, shrunk)
        empty = (planes == 0).all(axis=0)  # reading the mask would double the time, and coverage cuts the rest
        source = (seen[:3] - first) * shrunk / (last - first) - 0.5
        to_map = cv2.getAffineTransform(source.astype(np.float32), corners[:3].astype(np.float32) - 0.5)
        return cv2.merge(list(raster.colour.to_bytes(planes))), np.where(empty, 0, 255).astype(np.uint8), to_map


def _read_shrunk(
    raster: Raster, origin: NDArray[np.float64], step: NDArray[np.float64], size: NDArray[np.int_]
) -> NDArray[Any]:
    """``size`` pixels, each ``step`` of the raster's. Most of a mosaic is often empty, and is not decoded."""
    wanted = np.zeros(-(-size[::-1] // _PATCH), np.int8)
    corners = ((raster.blocks.reshape(-1, 2, 2) - origin) / step / _PATCH).clip(0)
    for left, top, right, bottom in np.hstack([np.floor(corners[:, 0]), np.ceil(corners[:, 1])]).astype(int).tolist():
        wanted[top:bottom, left:right] = 1
    rows, columns = np.nonzero(np.diff(wanted, prepend=0, append=0))  # where each run of patches starts and ends
    try:
        with rasterio.Env(GDAL_CACHEMAX=_CACHE_BYTES), rasterio.open(raster.path) as dataset:
            planes = np.zeros((len(raster.colour.bands), *size[::-1]), raster.dtype)
            for row, start, end in zip(rows[::2], columns[::2], columns[1::2], strict=True):
                first, last = np.array([[start, row], [end, row + 1]]).clip(0, size / _PATCH) * _PATCH
                window = Window(*(origin + first * step), *((last - first) * step))
                part = planes[:, int(first[1]) : int(last[1]), int(first[0]) : int(last[0])]
                part[:] = dataset.read(raster.colour.bands, window=window, out_shape=part.shape)
    except RasterioError as error:
        raise InputError(f"{raster.path.name} is damaged ({error}). Copy or export it again.") from error
    return planes


def as_jpeg(picture: Image.Image) -> bytes:
    data = io.BytesIO()
    picture.save(data, "JPEG", quality=85, subsampling=0)
    return data.getvalue()
