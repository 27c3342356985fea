"""How sample plots are drawn."""

from __future__ import annotations

from qgis.core import QgsCategorizedSymbolRenderer, QgsFillSymbol, QgsRendererCategory, QgsVectorLayer

from ...spec.plots import CHECKED
from ..text import tr


def draw_plots(layer: QgsVectorLayer) -> None:
    def category(value: int, text: str, colour: str) -> QgsRendererCategory:
        symbol = QgsFillSymbol.createSimple({"color": "0,0,0,0", "outline_color": colour, "outline_width": "0.5"})
        return QgsRendererCategory(value, symbol, text)

    categories = [category(0, tr("To check"), "#ff7f0e"), category(1, tr("Checked"), "#2ecc71")]
    layer.setRenderer(QgsCategorizedSymbolRenderer(CHECKED, categories))
    layer.triggerRepaint()
