"""No run from QGIS replaces birds that people have edited. The engine cannot see to it: it is given a fresh name."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import QgsProcessingAlgorithm, QgsProcessingContext, QgsVectorLayer

from ...spec.errors import InputError
from ...spec.review import WRITTEN_BY_A_TOOL, count_edits
from ...spec.survey import BIRDS
from ..text import tr
from .columns import plain
from .survey import file_of, table_of

_CARRIERS = ("INPUT", "REVIEW")  #: the parameters whose birds go into a tool's result


def protect_review(
    path: Path, algorithm: QgsProcessingAlgorithm, parameters: dict[str, Any], context: QgsProcessingContext
) -> None:
    if not path.is_file() or path.suffix.lower() == ".csv":
        return
    is_single = path.suffix.lower() != ".gpkg"
    for key in _CARRIERS:
        value = parameters.get(key)
        if value and not getattr(value, "selectedFeaturesOnly", False) and algorithm.parameterDefinition(key):
            source = value.source if hasattr(value, "selectedFeaturesOnly") else value
            layer = algorithm.parameterAsVectorLayer({key: source}, key, context)
            if layer is None or layer.subsetString() or not (is_single or table_of(layer) == BIRDS):
                continue
            if (file := file_of(layer)) and file.samefile(path):
                return
    birds = QgsVectorLayer(str(path) if is_single else f"{path}|layername={BIRDS}", "", "ogr")
    names = birds.fields().names()
    if not set(names) >= WRITTEN_BY_A_TOOL:
        return
    rows = {feature.id(): dict(zip(names, plain(feature.attributes()))) for feature in birds.getFeatures()}
    if edits := count_edits(list(rows.values()), max(rows, default=0)):
        message = tr(
            "{} holds a review: people have edited {:,} of its birds. Choose another file, or keep the review by "
            "choosing this one as 'Earlier review' in 'Detect birds'."
        )
        raise InputError(message.format(path.name, edits))
