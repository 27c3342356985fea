"""Processing's parameters and outputs for the options and results that tools declare."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsMapLayer,
    QgsProcessing,
    QgsProcessingOutputBoolean,
    QgsProcessingOutputDefinition,
    QgsProcessingOutputFile,
    QgsProcessingOutputFolder,
    QgsProcessingOutputNumber,
    QgsProcessingOutputString,
    QgsProcessingOutputVectorLayer,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterCrs,
    QgsProcessingParameterEnum,
    QgsProcessingParameterExtent,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
    QgsProcessingParameterFile,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterFolderDestination,
    QgsProcessingParameterMultipleLayers,
    QgsProcessingParameterNumber,
    QgsProcessingParameterRasterDestination,
    QgsProcessingParameterRasterLayer,
    QgsProcessingParameterString,
    QgsProcessingParameterVectorDestination,
)
from qgis.core import QgsProcessingParameterDefinition as Parameter

from ..spec.options import Kind, Option, Output, Tool, as_list
from .text import tr

Source = QgsProcessing.SourceType

# Parameters that exist only in QGIS. MORE and FOLDER follow the key of the option that they add to.
MORE, FOLDER = "_MORE", "_FOLDER"
EXTENT, PIXEL_SIZE = "EXTENT", "WEB_PIXEL_SIZE"

AOI = "aoi"
LABELS = ("labels", "truth")  #: the options whose formats may have a file for each image
MODEL_WIDGET = f"{__package__}.gui.model_widget.ModelWrapper"
SEPARATOR = ";"  #: between the values of a text parameter that takes many
OUTPUT_KINDS = (Kind.OUTPUT_LAYER, Kind.OUTPUT_FILE, Kind.OUTPUT_FOLDER)


class _Imagery(QgsProcessingParameterRasterLayer):
    """One layer in the dialog. A script may also give a folder or a list, which ``inputs`` and the engine check."""

    def checkValueIsAcceptable(self, value: Any, context: Any = None) -> bool:
        return not isinstance(value, QgsMapLayer) or super().checkValueIsAcceptable(value, context)


class _Vector(QgsProcessingParameterFeatureSource):
    """One layer in the dialog. Labels may also be a file or folder that only the engine can read."""

    def checkValueIsAcceptable(self, value: Any, context: Any = None) -> bool:
        return not isinstance(value, QgsMapLayer) or super().checkValueIsAcceptable(value, context)


class _Choice(QgsProcessingParameterEnum):
    """Takes the command line's words as well as Processing's numbers."""

    def __init__(self, option: Option, labels: list[str], default: Any, optional: bool) -> None:
        super().__init__(option.name.upper(), tr(option.label), labels, option.many, default, optional)
        self.words = option.choices

    def checkValueIsAcceptable(self, value: Any, context: Any = None) -> bool:
        in_words = isinstance(value, (str, list)) and value and all(item in self.words for item in as_list(value))
        return bool(in_words) or super().checkValueIsAcceptable(value, context)


class _LayerDestination(QgsProcessingParameterVectorDestination):
    """Offers only the formats that the tool writes."""

    extensions: tuple[str, ...] = ("gpkg",)

    def defaultFileExtension(self) -> str:
        return self.extensions[0]

    def supportedOutputVectorLayerExtensions(self) -> list[str]:
        return list(self.extensions)


def for_tool(tool: Tool) -> list[Parameter]:
    options = tool.options.declared()
    parameters = []
    for option in options:
        parameters += [for_option(option), *_companions(option)]
    if any(option.kind is Kind.IMAGERY for option in options):
        keys = [parameter.name() for parameter in parameters]
        has_area = AOI.upper() in keys
        at = keys.index(AOI.upper()) + 1 if has_area else len(keys)
        parameters[at:at] = _view_parameters(has_area)
    return parameters


def for_option(option: Option) -> Parameter:
    typed_list = option.many and is_text(option) and option.kind is not Kind.MODEL
    several = f" {tr('Separate several with a semicolon.')}" if typed_list else ""
    return described(_parameter(option), tr(option.help) + several, option.advanced)


def described(parameter: Parameter, help: str, advanced: bool = False) -> Parameter:
    parameter.setHelp(help)
    if advanced:
        parameter.setFlags(parameter.flags() | Parameter.Flag.FlagAdvanced)
    return parameter


def for_output(output: Output) -> QgsProcessingOutputDefinition:
    definition = {
        Kind.NUMBER: QgsProcessingOutputNumber,
        Kind.INTEGER: QgsProcessingOutputNumber,
        Kind.FLAG: QgsProcessingOutputBoolean,
        Kind.VECTOR: QgsProcessingOutputVectorLayer,
        Kind.OUTPUT_LAYER: QgsProcessingOutputVectorLayer,
        Kind.FILE: QgsProcessingOutputFile,
        Kind.OUTPUT_FILE: QgsProcessingOutputFile,
        Kind.FOLDER: QgsProcessingOutputFolder,
        Kind.OUTPUT_FOLDER: QgsProcessingOutputFolder,
    }.get(output.kind, QgsProcessingOutputString)
    return definition(output.name.upper(), tr(output.label))


def is_raster(option: Option) -> bool:
    return option.extensions[:1] == ("tif",)


def is_text(option: Option) -> bool:
    """Whether its parameter is a line of text. So are lists of things for which QGIS has no list widget."""
    listed_as_text = option.many and option.kind in (Kind.NUMBER, Kind.INTEGER, Kind.CRS, Kind.FOLDER)
    return listed_as_text or option.kind in (Kind.TEXT, Kind.MODEL)


def _parameter(option: Option) -> Parameter:
    key, label, kind = option.name.upper(), tr(option.label), option.kind
    defaults = [] if option.required else option.values(option.default)
    default = defaults[0] if defaults else None
    optional = not option.required and not defaults
    if kind in OUTPUT_KINDS:
        return _destination(option)
    if is_text(option):
        text = QgsProcessingParameterString(key, label, SEPARATOR.join(map(str, defaults)) or None, optional=optional)
        if kind is Kind.MODEL:
            text.setMetadata({"widget_wrapper": {"class": MODEL_WIDGET}, "many": option.many})
        return text
    if kind is Kind.IMAGERY:
        return _Imagery(key, label, optional=optional)
    if kind is Kind.VECTOR:
        types = [Source.TypeVectorPolygon if option.name == AOI else Source.TypeVector]
        return _Vector(key, label, types, optional=optional)
    if kind is Kind.FIELD:
        return QgsProcessingParameterField(
            key, label, defaults if option.many else default, option.parent.upper(),
            allowMultiple=option.many, optional=optional,
        )  # fmt: skip
    if kind is Kind.CHOICE:
        numbers = [option.choices.index(value) for value in defaults]
        chosen = numbers if option.many else next(iter(numbers), None)
        return _Choice(option, [tr(choice) for choice in option.choices], chosen, optional)
    if kind is Kind.FLAG:
        return QgsProcessingParameterBoolean(key, label, bool(default))
    if kind is Kind.CRS:
        return QgsProcessingParameterCrs(key, label, default, optional)
    if kind in (Kind.NUMBER, Kind.INTEGER):
        return _number(option, default, optional)
    if option.many:
        return QgsProcessingParameterMultipleLayers(key, label, Source.TypeFile, optional=optional)
    behaviours = QgsProcessingParameterFile.Behavior
    behaviour = behaviours.Folder if kind is Kind.FOLDER else behaviours.File
    patterns = " ".join(f"*.{extension}" for extension in option.extensions)
    file_filter = f"{label} ({patterns});;{tr('All files')} (*)" if patterns else ""
    return QgsProcessingParameterFile(key, label, behaviour, "", default, optional, file_filter)


def _number(option: Option, default: Any, optional: bool) -> Parameter:
    types = QgsProcessingParameterNumber.Type
    number_type = types.Integer if option.kind is Kind.INTEGER else types.Double
    number = QgsProcessingParameterNumber(option.name.upper(), tr(option.label), number_type, default, optional)
    if option.minimum is not None:
        number.setMinimum(option.minimum)
    if option.maximum is not None:
        number.setMaximum(option.maximum)
    return number


def _destination(option: Option) -> Parameter:
    key, label, optional = option.name.upper(), tr(option.label), not option.required
    if option.kind is Kind.OUTPUT_FOLDER:
        return QgsProcessingParameterFolderDestination(key, label, optional=optional, createByDefault=not optional)
    if option.kind is Kind.OUTPUT_FILE:
        formats = ";;".join(f"{extension.upper()} (*.{extension})" for extension in option.extensions)
        shown = not optional or ("html" in option.extensions and not option.advanced)
        return QgsProcessingParameterFileDestination(key, label, formats, optional=optional, createByDefault=shown)
    if is_raster(option):
        return QgsProcessingParameterRasterDestination(key, label, optional=optional)
    layer = _LayerDestination(key, label, optional=optional)
    layer.extensions = option.extensions or layer.extensions
    return layer


def _companions(option: Option) -> list[Parameter]:
    """One layer is the usual case and gets the plain widget. The rest of an option that takes many is folded away."""
    key, label, companions = option.name.upper(), tr(option.label), []
    if option.many and option.kind in (Kind.IMAGERY, Kind.VECTOR):
        source = Source.TypeRaster if option.kind is Kind.IMAGERY else Source.TypeVector
        more = QgsProcessingParameterMultipleLayers(
            key + MORE, tr("{}: more layers").format(label), source, optional=True
        )
        companions.append(described(more, tr("Layers or files to use together with the one chosen above."), True))
    if (option.many and option.kind is Kind.IMAGERY) or option.name in LABELS:
        folder = QgsProcessingParameterFile(
            key + FOLDER, tr("{}: a whole folder instead").format(label),
            QgsProcessingParameterFile.Behavior.Folder, optional=True,
        )  # fmt: skip
        companions.append(described(folder, tr("Use the files of this folder, and not the layer above."), True))
    return companions


def _view_parameters(has_area: bool) -> list[Parameter]:
    label = tr("Search only this extent") if has_area else tr("Extent of a web layer")
    extent = QgsProcessingParameterExtent(EXTENT, label, optional=True)
    pixel = QgsProcessingParameterNumber(
        PIXEL_SIZE, tr("Pixel size of a web layer, in cm"), QgsProcessingParameterNumber.Type.Double,
        optional=True, minValue=0.1,
    )  # fmt: skip
    return [
        described(extent, tr("A web layer needs one: that part of it is saved beside the result."), not has_area),
        described(pixel, tr("Left empty, it is the finest that the layer has, or else 2 cm."), advanced=True),
    ]
