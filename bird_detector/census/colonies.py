"""The ``colonies`` tool: birds to outlines and a density raster."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from ..spec.messages import log, progress
from ..spec.options import as_list, takes
from ..spec.tools._census import COLONIES, OutlineOptions
from ..spec.tools.colonies import ColoniesOptions
from ..storage.birds import centres
from ..storage.outputs import check_output, staged
from .layers import check_layers_output, write_layers
from .outlines import find_colonies
from .sources import read_sources
from .stages import FLYING, birds_are
from .visits import Visit

_COLUMNS = {"species": str, "count": int, "area_m2": float, "density": float, "nn_dist_m": float}


@dataclass(frozen=True)
class ColoniesResult:
    output: Path
    density: Path
    colonies: int
    count: int  #: the birds in colonies
    strays: int  #: the birds in none


@takes(ColoniesOptions)
def colonies(options: ColoniesOptions) -> ColoniesResult:
    """Outline each species' colonies, and write the density of all birds as a raster."""
    from .density import Grid  # the tools that only want outlines do without rasterio

    output = check_layers_output(options, [COLONIES])
    beside = output.with_name(f"{output.stem}-density.tif")
    density = check_output(options.density or beside, ["tif", "tiff"], options.overwrite)
    visit = Visit.of(read_sources([options.input], options.species_field, as_list(options.coverage)))
    bounds, ground = (np.zeros(4), shapely.Polygon()) if visit.bounds is None else (visit.bounds, visit.coverage)
    if options.cell:
        Grid(bounds, visit.birds.crs, options.cell, 1)  # refuses too fine a cell before the long work
    progress(0.2, "Outlining colonies")
    table = outline_colonies(visit, options)
    progress(0.8, "Mapping density")
    inside = int(table["count"].sum())
    grid = Grid(bounds, visit.birds.crs, options.cell, inside / table.area_m2.sum() if inside else 0.1)
    with staged(density) as fresh_density, staged(output) as fresh:
        grid.write(centres(visit.birds), ground, fresh_density)
        write_layers({COLONIES: table}, fresh)

    for name, own in table.groupby("species", sort=False):
        many = "one colony" if len(own) == 1 else f"{len(own)} colonies"
        log.info("%s: %d birds in %s, on %.0f m2", name, own["count"].sum(), many, own.area_m2.sum())
    log.info("%d birds are in no colony.", len(visit.birds) - inside)
    if table.empty and len(visit.birds):
        log.warning("No birds stand close enough for a colony. To loosen the rule, set --gap or --min-birds.")
    if ground is None:
        log.info("The ground that was searched is unknown (--coverage), so all ground without birds has density 0.")
    log.info("Wrote %s, and %s with cells of %g m", output, density.name, grid.cell_m)
    return ColoniesResult(output, density, len(table), inside, len(visit.birds) - inside)


def outline_colonies(visit: Visit, options: OutlineOptions, as_one: str = "") -> gpd.GeoDataFrame:
    """A row for each colony, the largest first, in the birds' CRS. ``as_one`` is a name to give every bird."""
    birds = visit.birds[~birds_are(FLYING, visit.birds)]
    xy = visit.metres.from_map(centres(birds))
    extent = shapely.convex_hull(shapely.linestrings(xy)).area if len(xy) > 2 else 0
    searched = visit.metres.from_map(visit.coverage)
    shapely.prepare(searched)
    rows, outlines = [], []
    for name, own in ({as_one: np.arange(len(xy))} if as_one else birds.groupby("species").indices).items():
        for colony in find_colonies(xy[own], extent, searched, options.gap, options.min_birds):
            area = colony.outline.area
            rows.append((name, colony.count, round(area, 2), colony.count / area, round(colony.neighbour_m, 3)))
            outlines.append(colony.outline)
    shapes = visit.metres.to_map(np.array(outlines, object))
    table = pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS).round({"density": 5})
    table = gpd.GeoDataFrame(table, geometry=gpd.array.from_shapely(shapes, birds.crs))
    table = table.sort_values("count", ascending=False, kind="stable", ignore_index=True)
    table.insert(0, "colony_id", table.index + 1)
    return table
