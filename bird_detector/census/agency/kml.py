"""Birds and colonies as KML, for Google Earth."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from ...spec.survey import BIRDS
from ...spec.tools._census import COLONIES
from .markup import DECLARATION, xml

_FIELDS = {
    BIRDS: ["site", "date", "species", "code", "status", "coarse_m"],
    COLONIES: ["site", "date", "species", "code", "unit", "count", "area_m2", "density", "nn_dist_m", "coarse_m"],
}
_KINDS = {"i": "int", "f": "double"}
_DOT = "http://maps.google.com/mapfiles/kml/shapes/placemark_circle.png"


def write_kml(
    title: str,
    layers: Mapping[str, gpd.GeoDataFrame],
    names: Mapping[str, Mapping[str, str]],
    colours: Mapping[str, str],
    path: Path,
) -> None:
    """A folder for each layer. ``names`` holds, for each layer, what its fields are to be called."""
    styles = {name: f"s{number}" for number, name in enumerate(colours)}
    with path.open("w", encoding="utf-8") as file:
        file.write(f'{DECLARATION}<kml xmlns="http://www.opengis.net/kml/2.2"><Document><name>{xml(title)}</name>\n')
        file.writelines(_style(styles[name], colour) for name, colour in colours.items())
        for layer, fields in _FIELDS.items():
            kinds = {names[layer][field]: _KINDS.get(layers[layer][field].dtype.kind, "string") for field in fields}
            declared = (f'<SimpleField name="{xml(name)}" type="{kind}"/>' for name, kind in kinds.items())
            file.write(f'<Schema name="{layer}" id="{layer}_fields">{"".join(declared)}</Schema>\n')
        for layer in _FIELDS:
            file.write(f"<Folder><name>{layer}</name>\n")
            file.writelines(_placemarks(layer, layers[layer], names[layer], styles))
            file.write("</Folder>\n")
        file.write("</Document></kml>\n")


def _style(name: str, colour: str) -> str:
    blue_first = colour[5:7] + colour[3:5] + colour[1:3]
    return (
        f'<Style id="{name}"><IconStyle><color>ff{blue_first}</color><scale>0.4</scale><Icon><href>{_DOT}</href></Icon>'
        f"</IconStyle><LabelStyle><scale>0</scale></LabelStyle><LineStyle><color>ff{blue_first}</color><width>2</width>"
        f"</LineStyle><PolyStyle><color>40{blue_first}</color></PolyStyle></Style>\n"
    )


def _placemarks(
    layer: str, table: gpd.GeoDataFrame, names: Mapping[str, str], styles: Mapping[str, str]
) -> Iterator[str]:
    shapes = np.asarray(table.geometry.to_crs(4326).array)
    for _, rows in table.groupby(_FIELDS[layer], dropna=False, sort=False).indices.items():
        values = table.iloc[rows[0]][_FIELDS[layer]]
        data = "".join(
            f'<SimpleData name="{xml(names[f])}">{xml(v)}</SimpleData>' for f, v in values.items() if pd.notna(v)
        )
        start = (
            f"<Placemark><name>{xml(values.species)}</name><styleUrl>#{styles[values.species]}</styleUrl>"
            f'<ExtendedData><SchemaData schemaUrl="#{layer}_fields">{data}</SchemaData></ExtendedData>'
        )
        if layer == BIRDS:
            for x, y in _degrees(shapes[rows]):
                yield f"{start}<Point><coordinates>{x:.8f},{y:.8f}</coordinates></Point></Placemark>\n"
        else:
            for shape in shapely.orient_polygons(shapes[rows]):
                polygons = "".join(map(_polygon, shapely.get_parts(shape)))
                yield f"{start}<MultiGeometry>{polygons}</MultiGeometry></Placemark>\n"


def _degrees(shapes: Any) -> list[list[float]]:
    """KML has no longitude over 180."""
    xy = shapely.get_coordinates(shapes)
    xy[:, 0] = (xy[:, 0] + 180) % 360 - 180
    return xy.tolist()


def _polygon(polygon: shapely.Polygon) -> str:
    parts = []
    for side, ring in [("outer", polygon.exterior), *(("inner", hole) for hole in polygon.interiors)]:
        text = " ".join(f"{x:.8f},{y:.8f}" for x, y in _degrees(ring))
        parts.append(f"<{side}BoundaryIs><LinearRing><coordinates>{text}</coordinates></LinearRing></{side}BoundaryIs>")
    return f"<Polygon>{''.join(parts)}</Polygon>"
