"""Small pictures of birds, drawn from the imagery as the map draws it."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsProject,
    QgsRasterLayer,
    QgsRectangle,
)
from qgis.PyQt.QtGui import QColor, QImage, QPainter

from .birds import Bird, Birds
from .photo_crops import LENGTHS, MOST_PIXELS, SNUG, PhotoCrops, spot


class _Source:
    def __init__(self, raster: QgsRasterLayer, crs: QgsCoordinateReferenceSystem) -> None:
        self.provider, self.renderer = raster.dataProvider().clone(), raster.renderer().clone()
        self.renderer.setInput(self.provider)
        self.extent, self.pixel = raster.extent(), (raster.rasterUnitsPerPixelX(), raster.rasterUnitsPerPixelY())
        self.move = QgsCoordinateTransform(crs, raster.crs(), QgsProject.instance())

    def picture(self, area: QgsRectangle) -> QImage | None:
        """Whole pixels of the raster, which the gallery enlarges smoothly."""
        area = area if self.move.isShortCircuited() else self.move.transformBoundingBox(area)
        if not self.extent.contains(area.center()):
            return None
        (across, up), left, top = self.pixel, self.extent.xMinimum(), self.extent.yMaximum()
        width, height = max(round(area.width() / across), 1), max(round(area.height() / up), 1)
        left += round((area.xMinimum() - left) / across) * across
        top -= round((top - area.yMaximum()) / up) * up
        window = QgsRectangle(left, top - height * up, left + width * across, top)
        return self.renderer.block(1, window, min(width, MOST_PIXELS), min(height, MOST_PIXELS)).image()


class Crops:
    def __init__(self, birds: Birds, rasters: Sequence[QgsRasterLayer], photos: PhotoCrops) -> None:
        self._birds, self.photos = birds, photos
        self._sources = [_Source(raster, birds.layer.crs()) for raster in rasters]
        self._read = functools.lru_cache(maxsize=1500)(self._draw)

    def of(self, bird: Bird) -> QImage | None:
        """All at one scale, so that sizes can be compared, unless the bird would not fit."""
        if self.photos.has(place := spot(bird.x, bird.y)):
            return self.photos.at(place)
        relative = (bird.size_cm or 0) / self._birds.length_cm
        return self._read(bird.x, bird.y, max(LENGTHS, SNUG * relative))

    def _draw(self, x: float, y: float, lengths: float) -> QImage | None:
        area = self._birds.around(x, y, lengths)
        pictures = [picture for source in self._sources if (picture := source.picture(area)) is not None]
        if not pictures or pictures[0].isNull():
            return None
        crop = QImage(pictures[0].size(), QImage.Format.Format_RGB32)
        crop.fill(QColor("black"))
        painter = QPainter(crop)
        for picture in reversed(pictures):  # where mosaics overlap, the first is on top
            painter.drawImage(crop.rect(), picture)
        painter.end()
        return crop
