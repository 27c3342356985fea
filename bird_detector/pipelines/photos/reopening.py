"""The imagery of a stored survey, which for raw photos includes where each lies."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd

from ...imagery.photos.album import Album, Leaf
from ...spec.survey import COVERAGE, FOOTPRINTS, GRID, PIXEL_BOX, photo_files
from ...storage.birds import BirdLayer
from ...storage.vectors import layer_names, read_layer

_MAP_BOX = ("box_xmin", "box_ymin", "box_xmax", "box_ymax")


def imagery_of(layer: BirdLayer) -> Sequence[Path]:
    """An album if the layer's imagery is the photos that it was counted in, and otherwise that imagery as it is."""
    if not layer.record or not {FOOTPRINTS, COVERAGE} <= set(layer_names(layer.path)):
        return layer.imagery
    footprints, coverage = (read_layer(f"{layer.path}|layername={name}") for name in (FOOTPRINTS, COVERAGE))
    return make_album(footprints, coverage, layer.birds, layer.imagery) or layer.imagery


def make_album(
    footprints: gpd.GeoDataFrame, coverage: gpd.GeoDataFrame, birds: pd.DataFrame, files: Sequence[Path]
) -> Album:
    """Of those photos that own ground, and are among the files."""
    ground = dict(zip(coverage.source, coverage.geometry, strict=True))
    paths = photo_files(ground, files)
    rows = footprints[footprints.source.isin(paths)].to_dict("records")
    leaves = [
        Leaf(
            r["source"],
            paths[r["source"]],
            (int(r["width"]), int(r["height"])),
            ground[r["source"]],
            np.array(json.loads(r[GRID])),
        )
        for r in rows
    ]
    table = birds.reindex(columns=["source", *_MAP_BOX, *PIXEL_BOX])
    leaf = table.source.map({row["source"]: number for number, row in enumerate(rows)}).to_numpy(float)
    on_map, in_photo = (
        table[list(box)].to_numpy(float).reshape(-1, 2, 2).mean(axis=1) for box in (_MAP_BOX, PIXEL_BOX)
    )
    known = np.column_stack([on_map, leaf, in_photo])
    return Album(leaves, footprints.crs, known[np.isfinite(known).all(axis=1)])
