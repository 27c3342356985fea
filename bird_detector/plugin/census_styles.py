"""How colonies, their density and their change are drawn."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsColorRampShader,
    QgsFillSymbol,
    QgsPalLayerSettings,
    QgsRasterLayer,
    QgsRasterShader,
    QgsRendererCategory,
    QgsSingleBandPseudoColorRenderer,
    QgsTextFormat,
    QgsVectorLayer,
    QgsVectorLayerSimpleLabeling,
)
from qgis.PyQt.QtGui import QColor

from ..spec.species import lookup
from ..spec.tools._census import GAINED, GROUND_COLOURS, KEPT, LOST, NOT_COMPARED
from .text import tr

#: The upper end of each class, as a share of the highest density, and its colour.
_DENSITY_CLASSES = ((0.1, "#fde725"), (0.25, "#5ec962"), (0.5, "#21918c"), (0.75, "#3b528b"), (1.0, "#440154"))


def draw_colonies(layer: QgsVectorLayer) -> None:
    names = sorted(map(str, layer.uniqueValues(layer.fields().lookupField("species"))))
    _fill(layer, "species", [(name, name, lookup(name).colour) for name in names], opacity=0.12, width=0.6)
    text = QgsTextFormat()
    text.setSize(8)
    text.buffer().setEnabled(True)
    labels = QgsPalLayerSettings()
    labels.fieldName, labels.isExpression = 'format_number("count", 0)', True
    labels.setFormat(text)
    layer.setLabeling(QgsVectorLayerSimpleLabeling(labels))
    layer.setLabelsEnabled(True)


def draw_ground(layer: QgsVectorLayer) -> None:
    labels = {GAINED: tr("Gained"), KEPT: tr("Kept"), LOST: tr("Lost"), NOT_COMPARED: tr("Not compared")}
    _fill(layer, "ground", [(fate, labels[fate], colour) for fate, colour in GROUND_COLOURS.items()], 0.6, 0.2)


def draw_density(layer: QgsRasterLayer) -> None:
    """Ground without birds is clear, so that the imagery shows."""
    provider, item = layer.dataProvider(), QgsColorRampShader.ColorRampItem
    top = max(provider.bandStatistics(1).maximumValue, 0.0)
    items = [item(0, QColor(0, 0, 0, 0), "0")]
    for share, colour in _DENSITY_CLASSES if top else ():
        label = tr("up to {} a square metre").format(f"{share * top:.3g}")
        items.append(item(share * top if share < 1 else float("inf"), QColor(colour), label))
    ramp, shader = QgsColorRampShader(0, top), QgsRasterShader(0, top)
    ramp.setColorRampType(QgsColorRampShader.Type.Discrete)
    ramp.setColorRampItemList(items)
    shader.setRasterShaderFunction(ramp)
    renderer = QgsSingleBandPseudoColorRenderer(provider, 1, shader)
    renderer.setOpacity(0.75)
    layer.setRenderer(renderer)


def _fill(
    layer: QgsVectorLayer, field: str, classes: Iterable[tuple[str, str, str]], opacity: float, width: float
) -> None:
    categories = []
    for value, label, colour in classes:
        inside = ",".join(map(str, [*QColor(colour).getRgb()[:3], round(255 * opacity)]))
        symbol = QgsFillSymbol.createSimple({"color": inside, "outline_color": colour, "outline_width": str(width)})
        categories.append(QgsRendererCategory(value, symbol, label))
    layer.setRenderer(QgsCategorizedSymbolRenderer(field, categories))


STYLES: dict[str, Callable[[Any], None]] = {"colonies": draw_colonies, "ground": draw_ground, "density": draw_density}
