"""From Processing's parameter values to the option values that the engine takes, in which every layer is a file."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingUtils,
    QgsProperty,
    QgsReferencedRectangle,
)
from qgis.PyQt.QtCore import QFileInfo, QVariant

from ..spec.errors import InputError
from ..spec.options import Kind, Option
from . import rasters, vectors
from .parameters import AOI, EXTENT, FOLDER, MORE, OUTPUT_KINDS, PIXEL_SIZE, SEPARATOR, is_text
from .text import tr


def given(value: Any, context: QgsProcessingContext) -> list[Any]:
    """A parameter's value as a list without blanks, with expressions worked out and paths as text."""
    if isinstance(value, QgsProperty):
        value = value.value(context.expressionContext())[0]
    if isinstance(value, (list, tuple)):
        return [item for part in value for item in given(part, context)]
    if value is None or isinstance(value, QVariant) or (isinstance(value, str) and not value.strip()):
        return []  # only a null is left as a QVariant
    return [os.fspath(value) if isinstance(value, os.PathLike) else value]


def split(texts: list[Any]) -> list[str]:
    """The values of a text parameter that takes many."""
    lists = [[text] if QFileInfo(text).isFile() else text.split(SEPARATOR) for text in map(str, texts)]
    return [item.strip() for items in lists for item in items if item.strip()]


class Inputs:
    """Reads and checks the parameters at once. What takes time, copying layers into files, is left to ``files``."""

    def __init__(
        self, algorithm: QgsProcessingAlgorithm, parameters: dict[str, Any], context: QgsProcessingContext
    ) -> None:
        self.algorithm, self.parameters = algorithm, parameters
        self.options = [option for option in algorithm.tool.options.declared() if option.kind not in OUTPUT_KINDS]
        self.extent = self._extent(context)
        self.values = {option.name: self._read(option, context) for option in self.options}
        for option in self.options:
            if option.required and not self.values[option.name]:
                raise InputError(tr("'{}' is empty. Choose a value for it.").format(tr(option.label)))

    @property
    def imagery(self) -> list[str | rasters.Copy]:
        return [item for option in self.options if option.kind is Kind.IMAGERY for item in self.values[option.name]]

    @contextlib.contextmanager
    def files(
        self, context: QgsProcessingContext, feedback: QgsProcessingFeedback, beside: Path | None
    ) -> Iterator[dict[str, Any]]:
        """The option values. Copies of imagery go beside the result, which refers to them, unless the run fails."""
        beside = beside or Path(QgsProcessingUtils.generateTempFilename("layer"))
        with contextlib.ExitStack() as undo:
            values: dict[str, Any] = {}
            for option in self.options:
                items = list(self.values[option.name])
                for index, item in enumerate(items):
                    if isinstance(item, rasters.Copy):
                        items[index] = path = rasters.free_name(beside)
                        undo.callback(path.unlink, missing_ok=True)
                        item.write(path, feedback)
                    elif option.kind is Kind.VECTOR:
                        items[index] = vectors.as_file(self.algorithm, option.name.upper(), item, context, feedback)
                values[option.name] = items if option.many else next(iter(items), None)
            if self.extent is not None and AOI in values:
                values[AOI] = vectors.area_within(self.extent, values[AOI], context)
            yield values
            undo.pop_all()

    def _extent(self, context: QgsProcessingContext) -> QgsReferencedRectangle | None:
        if not given(self.parameters.get(EXTENT), context) or not self.algorithm.parameterDefinition(EXTENT):
            return None
        rectangle = self.algorithm.parameterAsExtent(self.parameters, EXTENT, context)
        crs = self.algorithm.parameterAsExtentCrs(self.parameters, EXTENT, context)
        if rectangle.isEmpty() or not crs.isValid():
            raise InputError(tr("The extent has no area or no CRS. Take it from the map, or leave it empty."))
        return QgsReferencedRectangle(rectangle, crs)

    def _read(self, option: Option, context: QgsProcessingContext) -> list[Any]:
        key, kind = option.name.upper(), option.kind
        items = given(self.parameters.get(key), context)
        if kind in (Kind.IMAGERY, Kind.VECTOR):
            items = given(self.parameters.get(key + FOLDER), context) or items
            items += given(self.parameters.get(key + MORE), context)
        if not items:
            return []  # the engine knows the default
        if len(items) > 1 and not option.many:
            raise InputError(tr("'{}' takes one value, and was given several.").format(tr(option.label)))
        if kind is Kind.IMAGERY:
            pixel_cm = self.algorithm.parameterAsDouble(self.parameters, PIXEL_SIZE, context)
            definition = self.algorithm.parameterDefinition(key)
            return [rasters.resolve(definition, item, context, self.extent, pixel_cm) for item in items]
        if is_text(option):
            return split(items) if option.many else items
        if kind is Kind.CHOICE:
            return chosen(option, items)
        if kind is Kind.FIELD:
            return split(items) if option.many else items
        if kind is Kind.CRS:
            return [_crs_text(self.algorithm.parameterAsCrs(self.parameters, key, context))]
        reader = {
            Kind.FLAG: self.algorithm.parameterAsBoolean,
            Kind.INTEGER: self.algorithm.parameterAsInt,
            Kind.NUMBER: self.algorithm.parameterAsDouble,
        }.get(kind)
        return [reader(self.parameters, key, context)] if reader else items


def chosen(option: Option, items: list[Any]) -> list[str]:
    """The words of a choice that was given in words or in numbers."""
    by_number = {str(number): choice for number, choice in enumerate(option.choices)}
    words = [part if part in option.choices else by_number.get(part, part) for i in items for part in str(i).split(",")]
    for word in words:
        option.check(word)
    return words


def _crs_text(crs: QgsCoordinateReferenceSystem) -> str:
    return crs.authid() if crs.authid().startswith("EPSG:") else crs.toWkt()
