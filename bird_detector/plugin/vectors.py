"""Vector layers as files that the engine can read, whatever their provider, selection or unsaved edits."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsCsException,
    QgsFeature,
    QgsFields,
    QgsGeometry,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingFeedback,
    QgsProcessingUtils,
    QgsReferencedRectangle,
    QgsVectorFileWriter,
    QgsVectorLayer,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QFileInfo

from ..spec.errors import InputError
from ..spec.options import split_source
from ..spec.survey import FORMATS
from .review.survey import Survey, copy_survey, is_survey
from .text import tr


def layer_of(
    algorithm: QgsProcessingAlgorithm, key: str, value: Any, context: QgsProcessingContext
) -> QgsVectorLayer | None:
    source = value.source if isinstance(value, QgsProcessingFeatureSourceDefinition) else value
    return algorithm.parameterAsVectorLayer({key: source}, key, context)


def as_file(
    algorithm: QgsProcessingAlgorithm,
    key: str,
    value: Any,
    context: QgsProcessingContext,
    feedback: QgsProcessingFeedback,
) -> str:
    """The layer's own file where that holds just what QGIS shows, and a temporary copy otherwise."""
    layer = layer_of(algorithm, key, value, context)
    if layer is None:
        if isinstance(value, str):
            return value  # a label format that QGIS cannot read, or a mistake that the engine will name
        raise InputError(tr("A layer cannot be read. Add it to the project again."))
    differs = layer.isModified() or layer.crs() != layer.dataProvider().crs() or layer.vectorJoins()
    differs = differs or "|geometrytype=" in layer.source()  # one kind of shape, of a file that mixes them
    if isinstance(value, str) and not differs and not layer.subsetString() and _is_plain_source(value):
        return value
    is_part = layer.subsetString() or getattr(value, "selectedFeaturesOnly", False)
    if (layer.isModified() or layer.vectorJoins()) and not is_part and is_survey(layer):  # with its plots and coverage
        copy = Path(QgsProcessingUtils.generateTempFilename(Survey(layer).path.name))
        copy_survey(layer, copy)
        return str(copy)
    path, table = algorithm.parameterAsCompatibleSourceLayerPathAndLayerName(
        {key: value}, key, context, [] if differs else list(FORMATS), "gpkg", feedback
    )
    is_copy = QFileInfo(path) != QFileInfo(layer.source().split("|")[0])  # whose one layer has another name
    return f"{path}|layername={table}" if table and not is_copy else path


def _is_plain_source(source: str) -> bool:
    """Whether it is a file and at most a layer's name, which is all that the engine understands."""
    path, table = split_source(source)
    return "|" not in (table or "") and QFileInfo(str(path)).exists()


def area_within(extent: QgsReferencedRectangle, area: str | None, context: QgsProcessingContext) -> str:
    """A file with the part of the area of interest that lies in the extent, or with the extent alone."""
    shape, crs = QgsGeometry.fromRect(extent).densifyByCount(20), extent.crs()
    if area is not None:
        layer = QgsVectorLayer(area, "area", "ogr")
        if not layer.isValid():
            raise InputError(tr("A layer cannot be read. Add it to the project again."))
        shape, crs = reprojected(extent, layer.crs(), context), layer.crs()
        shape = shape.intersection(QgsGeometry.unaryUnion([f.geometry().makeValid() for f in layer.getFeatures()]))
        if shape.area() <= 0:
            raise InputError(tr("The extent and the area of interest do not overlap. Leave one of them empty."))
    path = QgsProcessingUtils.generateTempFilename("extent.gpkg")
    writer = QgsVectorFileWriter.create(
        path, QgsFields(), QgsWkbTypes.Type.Unknown, crs, context.transformContext(),
        QgsVectorFileWriter.SaveVectorOptions(),
    )  # fmt: skip
    for part in shape.asGeometryCollection():
        if part.area() > 0:
            feature = QgsFeature()
            feature.setGeometry(part)
            writer.addFeature(feature)
    del writer  # closes the file
    return path


def reprojected(
    extent: QgsReferencedRectangle, crs: QgsCoordinateReferenceSystem, context: QgsProcessingContext
) -> QgsGeometry:
    shape = QgsGeometry.fromRect(extent).densifyByCount(20)
    try:
        shape.transform(QgsCoordinateTransform(extent.crs(), crs, context.transformContext()))
    except QgsCsException as error:
        raise InputError(tr("The extent lies outside the layer. Move the map to the imagery.")) from error
    return shape
