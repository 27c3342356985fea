"""QGIS styles that travel with the exported layers, for people who do not have the plugin."""

from __future__ import annotations

from collections.abc import Mapping

from .markup import xml


def species_style(field: str, colours: Mapping[str, str], points: bool, opacity: float = 0.3) -> str:
    categories, symbols = [], []
    for number, (name, colour) in enumerate(colours.items()):
        rgb = ",".join(map(str, bytes.fromhex(colour[1:])))
        if points:
            kind, drawn = ("marker", "SimpleMarker"), {"color": f"{rgb},255", "size": 1.2, "outline_style": "no"}
        else:
            fill = f"{rgb},{round(255 * opacity)}"
            kind, drawn = ("fill", "SimpleFill"), {"color": fill, "outline_color": f"{rgb},255", "outline_width": 0.5}
        settings = "".join(f'<Option type="QString" name="{key}" value="{value}"/>' for key, value in drawn.items())
        categories.append(f'<category symbol="{number}" value="{xml(name)}" label="{xml(name)}" render="true"/>')
        symbols.append(
            f'<symbol name="{number}" type="{kind[0]}"><layer class="{kind[1]}">'
            f'<Option type="Map">{settings}</Option></layer></symbol>'
        )
    return (
        f'<qgis version="3.22.0" styleCategories="Symbology"><renderer-v2 type="categorizedSymbol" attr="{xml(field)}">'
        f"<categories>{''.join(categories)}</categories><symbols>{''.join(symbols)}</symbols></renderer-v2></qgis>\n"
    )
