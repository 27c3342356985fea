"""Where results go. The engine writes only files that QGIS does not hold; they are put in place and loaded here."""

from __future__ import annotations

import contextlib
import os
import uuid
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsDataProvider,
    QgsMapLayer,
    QgsProcessing,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingLayerPostProcessorInterface,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingUtils,
    QgsProject,
    QgsProviderRegistry,
    QgsVectorLayer,
)

from ..spec.errors import BirdDetectorError, InputError
from ..spec.options import Kind, Option
from ..spec.replacing import replace_files
from ..spec.survey import BASELINE, BIRDS, PLOTS, SURVEY, TABLES
from ..spec.tools._census import CHANGE, GROUND, TREND
from . import geopackage, rasters, styles, vectors
from .inputs import Inputs, given
from .parameters import OUTPUT_KINDS, is_raster
from .review.protect import protect_review
from .text import tr

MEMORY = "memory:"
DENSITY = "density"  #: the one raster that a tool writes unasked


class _Styler(QgsProcessingLayerPostProcessorInterface):
    def __init__(self, style: str, species_list: str) -> None:
        super().__init__()
        self.style, self.species_list = style, species_list

    def postProcessLayer(self, layer: QgsMapLayer, context: Any, feedback: Any) -> None:
        styles.apply(layer, self.style, self.species_list)


_stylers: list[_Styler] = []  # QGIS would let their Python halves be collected before it calls them


class Destination:
    """One output of a run. It refuses at once what could not be written at the end."""

    def __init__(
        self,
        algorithm: QgsProcessingAlgorithm,
        option: Option,
        value: Any,
        context: QgsProcessingContext,
        inputs: Inputs,
    ) -> None:
        self.option, self.key = option, option.name.upper()
        self.overwrite = any(inputs.values.get("overwrite", ()))
        self.species_list = str(next(iter(inputs.values.get("species_list", ())), ""))
        self.project, self.layer_name = None, ""
        if isinstance(value, QgsProcessingOutputLayerDefinition):
            self.project, self.layer_name = value.destinationProject, value.destinationName
            value = next(iter(given(value.sink, context)), QgsProcessing.TEMPORARY_OUTPUT)
        self.in_memory = str(value).startswith(MEMORY)
        value = QgsProcessing.TEMPORARY_OUTPUT if self.in_memory else value
        self.path = Path(algorithm.parameterAsFileOutput({self.key: value}, self.key, context)).absolute()

        temporary = Path(QgsProcessingUtils.tempFolder()) in self.path.parents
        is_layer = option.kind is Kind.OUTPUT_LAYER
        if temporary and is_layer and "csv" in option.extensions and any(map(rasters.is_plain, inputs.imagery[:1])):
            self.path = self.path.with_suffix(".csv")
        self.layer_name = self.layer_name or (tr(option.label) if temporary else self.path.stem)

        self.would_be_missed = temporary and option.required and (self.project is not None or not is_layer)

        self.is_geopackage = self.path.suffix.lower() == ".gpkg"
        self.fresh, self.kept = self.path, set()
        if self.path.is_file():
            if self.is_geopackage and option.table == PLOTS and self._is_read_as("input", inputs, context):
                self.kept = set(TABLES) - {PLOTS, BASELINE}  # plots join their own survey
            open_layers = self._open_layers(context.project())
            self._check_replaceable(open_layers)
            if is_layer or self.is_geopackage or open_layers:
                self.fresh = self.path.with_name(f"{self.path.stem}-new-{uuid.uuid4().hex[:6]}{self.path.suffix}")
                # The engine reads an earlier review at its end, with the edits that were saved until then.
                self.seen = None if self._is_read_as("review", inputs, context) else self._stamps()

    def _is_read_as(self, name: str, inputs: Inputs, context: QgsProcessingContext) -> bool:
        values = inputs.values.get(name, ())
        layers = (vectors.layer_of(inputs.algorithm, name.upper(), value, context) for value in values)
        return any(map(self._holds, filter(None, layers)))

    def _stamps(self) -> dict[str, Any]:
        """When each of its tables, or else each of its files, last changed."""
        if self.is_geopackage:
            return geopackage.tables(self.path)
        files = [self.path, *([self.path.with_suffix(".dbf")] if self.path.suffix == ".shp" else [])]
        return {file.name: file.stat().st_mtime_ns for file in files if file.exists()}

    def _holds(self, layer: QgsMapLayer) -> bool:
        path = _parts(layer).get("path", "")
        return bool(path) and os.path.realpath(path) == os.path.realpath(self.path)

    def _open_layers(self, project: QgsProject | None) -> list[QgsMapLayer]:
        return list(filter(self._holds, project.mapLayers().values())) if project else []

    def _check_replaceable(self, open_layers: list[QgsMapLayer]) -> None:
        if not os.access(self.path, os.W_OK):
            raise InputError(tr("{} is read-only. Choose another file.").format(self.path))
        taken = True
        if self.is_geopackage:
            coming = geopackage.replaced_by([SURVEY if self.option.table in TABLES else self.option.table])
            taken = bool((coming - self.kept) & set(geopackage.tables(self.path))) or not self.option.table
        if taken and not self.overwrite:
            raise InputError(self._taken())
        self._check_not_edited(open_layers)

    def _check_not_edited(self, open_layers: list[QgsMapLayer]) -> None:
        for layer in open_layers:
            if layer.isEditable():
                message = tr("The layer '{}' of {} is being edited. Save or discard the edits, then run again.")
                raise InputError(message.format(layer.name(), self.path.name))

    def _taken(self) -> str:
        message = tr(
            "{} already holds a result. Choose another file, or tick 'Overwrite' under the advanced parameters to "
            "replace that result."
        )
        return message.format(self.path)

    def put_in_place(self, project: QgsProject | None) -> None:
        """The run may have been long, and the user or another job may have worked on the old file meanwhile."""
        if self.fresh == self.path:
            return
        try:
            self._check_not_edited(self._open_layers(project))
            merging = self.is_geopackage and self.path.exists()
            now = self._stamps() if self.path.exists() else {}
            coming = set(geopackage.tables(self.fresh) if merging else ())
            if self.option.table in TABLES:  # a survey brings copies of the user's tables, which must replace none
                self.kept |= now.keys() & coming - set(TABLES)
            lost = now.keys() & (geopackage.replaced_by(coming) - self.kept if merging else now)
            if lost and not self.overwrite:
                raise InputError(self._taken())
            if self.seen is not None and any(now[name] != self.seen.get(name) for name in lost):
                raise InputError(tr("It was edited during the run."))
            if merging:
                geopackage.merge(self.fresh, self.path, self.kept)
                self.discard()
            else:
                ending = slice(len(self.fresh.stem), None)
                moves = {file: file.with_name(self.path.stem + file.name[ending]) for file in self._fresh_files()}
                replace_files(moves, self.path)
        except (OSError, InputError) as error:
            message = tr("{} could not be changed, so the result was kept as {}. The cause: {}")
            raise BirdDetectorError(message.format(self.path, self.fresh.name, error)) from error

    def discard(self) -> None:
        """Remove what the engine wrote under the passing name."""
        for file in self._fresh_files() if self.fresh != self.path else ():
            with contextlib.suppress(OSError):  # on Windows, a virus scanner may hold it
                file.unlink()

    def _fresh_files(self) -> list[Path]:
        return [file for file in self.path.parent.iterdir() if file.name.startswith(self.fresh.stem)]

    def hand_over(self, context: QgsProcessingContext) -> str:
        """Have Processing load the layer, if that was asked, and give the value that later steps can open."""
        result = source = str(self.path)
        if self.option.kind is not Kind.OUTPUT_LAYER:
            return result
        if self.is_geopackage and self.option.table:
            source = f"{self.path}|layername={self.option.table}"
            if not set(geopackage.tables(self.path)) <= {self.option.table, *TABLES} or self.fresh != self.path:
                result = source  # the bare path might open another of the file's layers
        if self.in_memory and not is_raster(self.option):
            layer = QgsVectorLayer(source, self.layer_name, "ogr")
            context.temporaryLayerStore().addMapLayer(layer)
            result = source = layer.id()
        if self.project is not None:
            details = QgsProcessingContext.LayerDetails(self.layer_name, self.project, self.key)
            details.forceName = True
            # Birds go on top and rasters beneath. QGIS before 3.32 ignores this.
            details.layerSortKey = 0 if is_raster(self.option) else 2 if self.option.table == BIRDS else 1
            _stylers.append(_Styler(self.option.style, self.species_list))
            details.setPostProcessor(_stylers[-1])
            context.addLayerToLoadOnCompletion(self._points_of_table(context) or source, details)
            if self.is_geopackage and self.option.table == GROUND:
                for table in {CHANGE, TREND} & set(geopackage.tables(self.path)):
                    details = QgsProcessingContext.LayerDetails(f"{self.layer_name}: {table}", self.project, self.key)
                    details.forceName = True
                    context.addLayerToLoadOnCompletion(f"{self.path}|layername={table}", details)
        return result

    def _points_of_table(self, context: QgsProcessingContext) -> str:
        """The id of a point layer, for a CSV file that has longitudes and latitudes."""
        if self.path.suffix.lower() != ".csv":
            return ""
        points = "xField=longitude&yField=latitude&crs=EPSG:4326"
        layer = QgsVectorLayer(f"{self.path.as_uri()}?type=csv&{points}", self.layer_name, "delimitedtext")
        return context.temporaryLayerStore().addMapLayer(layer).id() if layer.isValid() else ""

    def refresh_open_layers(self, project: QgsProject | None) -> None:
        """Show the new result in the layers that showed the old one. For the main thread only."""
        if self.fresh == self.path:
            return
        for layer in self._open_layers(project):
            if not layer.isEditable() and _parts(layer).get("layerName") in (None, self.option.table, *TABLES):
                was_styled = isinstance(layer, QgsVectorLayer) and styles.is_by_species(layer)
                layer.reload()
                layer.setDataSource(
                    layer.source(), layer.name(), layer.providerType(), QgsDataProvider.ProviderOptions()
                )
                if was_styled and not styles.is_by_species(layer):  # QGIS drops it when points become boxes
                    styles.apply(layer, "birds", self.species_list)
                else:
                    styles.refresh(layer, self.species_list)


def _parts(layer: QgsMapLayer) -> dict[str, Any]:
    parts = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())
    return {key: value for key, value in parts.items() if value}


def destinations(
    algorithm: QgsProcessingAlgorithm, parameters: dict[str, Any], context: QgsProcessingContext, inputs: Inputs
) -> list[Destination]:
    """The outputs that were asked for. One that the tool requires is temporary unless it is named."""
    found = []
    for option in algorithm.tool.options.declared():
        if option.kind in OUTPUT_KINDS:
            values = given(parameters.get(option.name.upper()), context)
            goes_beside = option.name == DENSITY or ("html" in option.extensions and not option.advanced)
            if values or option.required or goes_beside:  # there, the engine might touch a file that is open
                value = next(iter(values), QgsProcessing.TEMPORARY_OUTPUT)
                found.append(Destination(algorithm, option, value, context, inputs))
                if option.table in TABLES:
                    protect_review(found[-1].path, algorithm, parameters, context)
    return found
