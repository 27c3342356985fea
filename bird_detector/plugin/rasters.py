"""Raster layers as files that the engine can read. A layer without such a file, like a web map, is copied to one."""

from __future__ import annotations

import itertools
import math
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsDistanceArea,
    QgsPointXY,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingParameterDefinition,
    QgsProcessingParameters,
    QgsRasterBlockFeedback,
    QgsRasterFileWriter,
    QgsRasterLayer,
    QgsRasterPipe,
    QgsRectangle,
    QgsReferencedRectangle,
)
from qgis.PyQt.QtCore import QFileInfo, Qt

from ..spec.errors import BirdDetectorError, InputError
from ..spec.imagery import IMAGE_EXTENSIONS
from .engine.process import Cancelled
from .text import tr
from .vectors import reprojected

ONLY_QGIS_READS = (".ecw", ".sid")
MARGIN_PX = 96  # around the extent, so that a bird on its edge is seen whole
WEB_PIXEL_CM = 2.0
WEB_MAX_PIXELS = 1e9
DIRECT = Qt.ConnectionType.DirectConnection  # the worker thread has no event loop


class Copy:
    """A part of a layer, on the layer's own pixel grid, that is to be written to a GeoTIFF."""

    def __init__(
        self,
        layer: QgsRasterLayer,
        extent: QgsReferencedRectangle | None,
        pixel_cm: float,
        context: QgsProcessingContext,
    ) -> None:
        self.name, self.crs, self.transforms = layer.name(), layer.crs(), context.transformContext()
        provider, whole = layer.dataProvider(), layer.extent()
        on_web = not provider.xSize()
        if on_web and extent is None:
            message = tr("'{}' is a web layer. Give the extent to search, such as the current map view.")
            raise InputError(message.format(self.name))
        part = whole if extent is None else whole.intersect(reprojected(extent, self.crs, context).boundingBox())
        if part.isEmpty():
            raise InputError(tr("The extent lies outside the layer. Move the map to the imagery."))
        if on_web:
            finest = min(provider.nativeResolutions(), default=0) if not pixel_cm else 0
            width = height = finest or (pixel_cm or WEB_PIXEL_CM) / 100 / self._metres_per_unit(part)
        else:
            width, height = layer.rasterUnitsPerPixelX(), layer.rasterUnitsPerPixelY()
        part = whole.intersect(part.buffered(MARGIN_PX * width))
        left = whole.xMinimum() + math.floor((part.xMinimum() - whole.xMinimum()) / width) * width
        top = whole.yMaximum() - math.floor((whole.yMaximum() - part.yMaximum()) / height) * height
        self.columns = max(1, round((part.xMaximum() - left) / width))
        self.rows = max(1, round((top - part.yMinimum()) / height))
        self.extent = QgsRectangle(left, top - self.rows * height, left + self.columns * width, top)
        if on_web and self.columns * self.rows > WEB_MAX_PIXELS:
            message = tr("That extent of '{}' is too large to download. Zoom in, or set a larger pixel size.")
            raise InputError(message.format(self.name))
        self.pipe = QgsRasterPipe()
        self.pipe.set(provider.clone())  # a layer's own provider must stay in the main thread

    def _metres_per_unit(self, part: QgsRectangle) -> float:
        ruler = QgsDistanceArea()
        ruler.setSourceCrs(self.crs, self.transforms)
        ruler.setEllipsoid("EPSG:7030")
        middle = part.center()
        return ruler.measureLine(middle, QgsPointXY(middle.x(), part.yMaximum())) / (part.height() / 2)

    def write(self, path: Path, feedback: QgsProcessingFeedback) -> None:
        feedback.setProgressText(tr("Saving the imagery of '{}' as {}").format(self.name, path))
        watcher = QgsRasterBlockFeedback()
        watcher.progressChanged.connect(feedback.setProgress, DIRECT)
        feedback.canceled.connect(watcher.cancel, DIRECT)
        writer = QgsRasterFileWriter(str(path))
        writer.setCreateOptions(["TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1", "BIGTIFF=IF_SAFER"])
        failure = writer.writeRaster(
            self.pipe, self.columns, self.rows, self.extent, self.crs, self.transforms, watcher
        )
        if feedback.isCanceled():
            raise Cancelled
        if failure or watcher.errors():
            message = tr("The imagery of '{}' could not be saved. Check that it shows on the map, and try again.")
            raise BirdDetectorError(" ".join([message.format(self.name), *watcher.errors()[:1]]))


def resolve(
    definition: QgsProcessingParameterDefinition,
    value: Any,
    context: QgsProcessingContext,
    extent: QgsReferencedRectangle | None,
    pixel_cm: float,
) -> str | Copy:
    """The path that the engine can open, or the copy that will give one."""
    if isinstance(value, str) and QFileInfo(value).exists():
        return value
    layer = QgsProcessingParameters.parameterAsRasterLayer(definition, {definition.name(): value}, context)
    if layer is None or not layer.isValid():
        name = value.name() if isinstance(value, QgsRasterLayer) else value
        raise InputError(tr("The imagery '{}' cannot be found. Choose a raster layer or a file.").format(name))
    source = layer.source()
    readable = QFileInfo(source).isFile() and not source.lower().endswith(ONLY_QGIS_READS)
    crs_is_the_files = layer.crs() == layer.dataProvider().crs()  # and was not set in QGIS
    if readable and (crs_is_the_files or _has_no_grid(layer)):
        return source
    return Copy(layer, extent, pixel_cm, context)


def _has_no_grid(layer: QgsRasterLayer) -> bool:
    return layer.extent() == QgsRectangle(0, -layer.height(), layer.width(), 0)


def is_plain(imagery: str | Copy) -> bool:
    """Whether it is an image with no place on the map, or a folder that starts with one."""
    if isinstance(imagery, Copy):
        return False
    path = Path(imagery)
    if path.is_dir():
        path = next((file for file in path.rglob("[!.]*") if file.suffix.lower() in IMAGE_EXTENSIONS), path)
    layer = QgsRasterLayer(str(path), "", "gdal")
    return layer.isValid() and _has_no_grid(layer)


def free_name(beside: Path) -> Path:
    names = (beside.with_name(f"{beside.stem}-imagery-{number}.tif") for number in itertools.count(1))
    return next(name for name in names if not name.exists())
