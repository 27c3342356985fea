"""Writing the layers and tables of a result."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from pathlib import Path

import geopandas as gpd
import pandas as pd

from ..spec.errors import InputError
from ..spec.options import Kind, Options, split_source
from ..spec.survey import BIRDS, FORMATS
from ..storage.outputs import check_output
from ..storage.vectors import protect_other_layers, write_layer


def check_layers_output(options: Options, tables: Collection[str]) -> Path:
    """The option ``output``. Overwriting may replace an earlier result, but never an input or a user's other layers."""
    values, declared = vars(options), {option.name: option for option in options.declared()}
    path = check_output(values["output"], declared["output"].extensions, values["overwrite"])
    if not path.exists():
        return path
    for name, option in declared.items():
        for source in option.values(values[name]) if option.kind is Kind.VECTOR else ():
            if split_source(source)[0].resolve() == path.resolve():
                raise InputError(f"{path.name} is both an input and the output. Choose another output.")
    protect_other_layers(path, tables)
    return path


def write_layers(tables: Mapping[str, pd.DataFrame], path: Path) -> None:
    """The table ``birds`` holds points. Any other with a geometry holds polygons."""
    driver = FORMATS[path.suffix[1:].lower()]
    for name, table in tables.items():
        spatial = isinstance(table, gpd.GeoDataFrame)
        kind = ("Point" if name == BIRDS else "MultiPolygon") if spatial else None
        layer = name if driver == "GPKG" else None
        write_layer(table, path, layer, driver=driver, geometry_type=kind, promote_to_multi=kind == "MultiPolygon")
