"""How result layers are drawn. An output option's ``style`` is a name in ``STYLES``."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsFillSymbol,
    QgsMapLayer,
    QgsMarkerSymbol,
    QgsProject,
    QgsProperty,
    QgsRendererCategory,
    QgsSymbol,
    QgsSymbolLayer,
    QgsVectorLayer,
    QgsWkbTypes,
)
from qgis.PyQt.QtXml import QDomDocument

from ..spec.errors import BirdDetectorError
from ..spec.species import UNIDENTIFIED, Species, lookup
from ..spec.survey import REJECTED
from ..spec.watch import BEARINGS, BEARINGS_STYLE
from . import census_styles
from .review.style import draw_plots
from .species_lists import load_list
from .text import tr

PROPERTY = "bird_detector/style"  #: the custom property in which a layer remembers its style's name
SPECIES_LIST = "bird_detector/species_list"  #: and the one for the list that gives its species their colours
GREY, WHITE = "#8c8c8c", "#ffffff"
_UNLESS_REJECTED = f"""if("status" = '{REJECTED}', '{REJECTED}', "species")"""


class Category(NamedTuple):
    value: str
    label: str
    colour: str


def _listed(layer: QgsVectorLayer) -> tuple[Species, ...]:
    name = layer.customProperty(SPECIES_LIST, "")
    try:
        return load_list(name) if name else ()
    except BirdDetectorError:  # the file has gone since
        return ()


def _birds(layer: QgsVectorLayer) -> None:
    _rings(layer, "species" if layer.fields().lookupField("status") < 0 else _UNLESS_REJECTED, _species(layer))


def _species(layer: QgsVectorLayer) -> list[Category]:
    fields, listed = layer.fields(), _listed(layer)
    names = sorted(str(name) for name in layer.uniqueValues(fields.lookupField("species")) if name)
    categories = [
        Category(
            name, tr("Unidentified bird") if name == UNIDENTIFIED.common_name else name, lookup(name, listed).colour
        )
        for name in names
    ]
    if REJECTED in layer.uniqueValues(fields.lookupField("status")):
        categories.append(Category(REJECTED, tr("Rejected, not counted"), GREY))
    categories.append(Category("", tr("Other"), WHITE))  # so that a bird stays in sight whatever it is renamed to
    return categories


def _matches(layer: QgsVectorLayer) -> None:
    categories = [
        Category("hit", tr("Hit"), "#42d4f4"),
        Category("miss", tr("Miss"), "#ffe119"),
        Category("false alarm", tr("False alarm"), "#f032e6"),
    ]
    _rings(layer, "result", categories)


def _bearings(layer: QgsVectorLayer) -> None:
    style = QDomDocument()
    style.setContent(BEARINGS_STYLE)
    layer.importNamedStyle(style)


#: Each draws a layer of the kind that its tool writes.
STYLES: dict[str, Callable[[Any], None]] = {
    "birds": _birds,
    "matches": _matches,
    BEARINGS: _bearings,
    "plots": draw_plots,
    **census_styles.STYLES,
}


def apply(layer: QgsMapLayer, style: str, species_list: str = "") -> None:
    """Colour the layer, and show live counts in its legend. Tables and unknown styles are left as they are."""
    if style not in STYLES or not layer.isSpatial():
        return
    if species_list:
        layer.setCustomProperty(SPECIES_LIST, species_list)
    STYLES[style](layer)
    layer.setCustomProperty(PROPERTY, style)
    layer.triggerRepaint()
    if (node := QgsProject.instance().layerTreeRoot().findLayer(layer.id())) is not None:
        node.setCustomProperty("showFeatureCount", True)


def is_by_species(layer: QgsVectorLayer) -> bool:
    """Whether it still has the birds' style, in whatever colours."""
    renderer = layer.renderer()
    return isinstance(renderer, QgsCategorizedSymbolRenderer) and renderer.classAttribute() == _UNLESS_REJECTED


def refresh(layer: QgsMapLayer, species_list: str = "") -> None:
    """After its content has changed. Birds keep the style that the user gave them, and only gain new species."""
    style = layer.customProperty(PROPERTY, "")
    if style != "birds" or species_list:
        apply(layer, style, species_list)
    elif is_by_species(layer):
        renderer = layer.renderer().clone()
        for value, label, colour in _species(layer):
            if value and renderer.categoryIndexForValue(value) < 0:
                last = len(renderer.categories())
                renderer.addCategory(QgsRendererCategory(value, _symbol(layer, colour), label))
                renderer.moveCategory(last, max(last - 1, 0))  # before "Other"
        layer.setRenderer(renderer)
        layer.triggerRepaint()


def _rings(layer: QgsVectorLayer, expression: str, categories: list[Category]) -> None:
    drawn = [QgsRendererCategory(value, _symbol(layer, colour), label) for value, label, colour in categories]
    layer.setRenderer(QgsCategorizedSymbolRenderer(expression, drawn))


def _symbol(layer: QgsVectorLayer, colour: str) -> QgsSymbol:
    """An outline that leaves the bird in sight. From afar it is a dot; from near, a dark edge sets it off."""
    is_point = layer.geometryType() == QgsWkbTypes.GeometryType.PointGeometry
    create = (QgsMarkerSymbol if is_point else QgsFillSymbol).createSimple
    hollow = {"color": "0,0,0,0", "size": "3"}
    symbol = create({**hollow, "outline_color": "0,0,0,170", "outline_width": "0.9"})
    symbol.appendSymbolLayer(create({**hollow, "outline_color": colour, "outline_width": "0.5"}).takeSymbolLayer(0))
    length_cm = 'coalesce("size_cm", 40)' if layer.fields().lookupField("size_cm") >= 0 else "40"
    on_screen_mm = f"{length_cm} * 10 / @map_scale"
    properties = QgsSymbolLayer.Property
    edge, line = symbol.symbolLayers()
    edge.setDataDefinedProperty(properties.PropertyLayerEnabled, QgsProperty.fromExpression("@map_scale < 150"))
    if is_point:
        for part in (edge, line):
            size = QgsProperty.fromExpression(f"max(0.6, {on_screen_mm})")
            part.setDataDefinedProperty(properties.PropertySize, size)
    return symbol
