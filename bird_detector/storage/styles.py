"""QGIS styles kept inside a GeoPackage."""

from __future__ import annotations

from collections.abc import Mapping

import pandas as pd


def style_table(styles: Mapping[str, str]) -> pd.DataFrame:
    """The table ``layer_styles``, in which QGIS looks for the styles of a GeoPackage's layers."""
    empty = dict.fromkeys(("f_table_catalog", "f_table_schema", "styleSLD", "description", "owner", "ui"), "")
    table = pd.DataFrame({"f_table_name": list(styles), "styleName": list(styles), "styleQML": list(styles.values())})
    return table.assign(f_geometry_column="geom", useAsDefault=True, update_time=pd.NaT, **empty)
