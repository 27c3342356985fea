"""Visits compared on the ground that all of them saw."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from ..spec.errors import InputError
from ..spec.species import fold
from ..spec.tools._census import GAINED, KEPT, LOST, NOT_COMPARED, OutlineOptions
from ..storage.birds import centres
from ..storage.metres import frame
from ..storage.vectors import only_polygons
from .colonies import outline_colonies
from .tallies import FIGURES, species_of, tally
from .visits import Visit, are_unnamed, moved, surroundings
from .zones import ALL_BIRDS, OUTSIDE, SHARED, holder


@dataclass(frozen=True)
class Comparison:
    """Tables have rows for ``SHARED`` and ``ALL_BIRDS`` too. Shapes are in the first visit's CRS."""

    visits: Sequence[Visit]
    shared: shapely.Geometry
    change: pd.DataFrame  #: from the first visit to the last, by zone and species
    trend: pd.DataFrame  #: by zone, species and date
    ground: gpd.GeoDataFrame  #: what became of each species' colonies
    cautions: list[str]


def compare(visits: Sequence[Visit], zones: gpd.GeoSeries | None, options: OutlineOptions) -> Comparison:
    crs, cautions = visits[0].birds.crs, []
    shared = _shared_ground(visits)
    metres = frame(crs, *shared.centroid.coords[0])
    unknown = [layer.path.name for visit in visits for layer in visit.layers if layer.coverage is None]
    if unknown:
        cautions.append(
            f"The ground that was searched is unknown for {', '.join(unknown)}, so a change may only be a difference "
            "in where birds were looked for."
        )
    species = species_of(visits)
    if len({are_unnamed(visit.birds) for visit in visits if len(visit.birds)}) > 1:
        cautions.append("Not every survey names its species, so only all birds together are compared.")
        species = []

    areas = {SHARED: shared}
    if zones is not None:
        areas |= {name: only_polygons(shape & shared) for name, shape in zones.items()}
        rest = only_polygons(shared - zones.union_all())
        if any((holder(np.array([moved(rest, crs, v.layers[0])]), centres(v.birds)) == 0).any() for v in visits):
            areas[OUTSIDE] = rest
    parts = gpd.GeoSeries(areas, crs=crs)
    tables = [tally(visit, species, parts) for visit in visits]
    for table in tables:  # a zone that one visit missed is compared in none
        table.loc[parts.index[parts.is_empty], FIGURES] = pd.NA

    ground = _ground(visits[0], visits[-1], shared, species, options)
    ground.insert(2, "area_m2", shapely.area(metres.from_map(np.asarray(ground.geometry.array))).round(2))
    change = _change(tables[0], tables[-1])
    known = any(visit.coverage is not None for visit in visits)
    hectares = {name: round(metres.from_map(shape).area / 1e4, 4) if known else np.nan for name, shape in areas.items()}
    change["shared_ha"] = change.zone.map(hectares)
    for fate in (GAINED, KEPT, LOST):
        shapes = dict(ground.loc[ground.ground == fate, ["species", "geometry"]].to_numpy())
        shapes[ALL_BIRDS] = shapes.get(ALL_BIRDS, shapely.Polygon()) if not species else None
        cut = shapely.intersection(
            [shapes.get(name, shapely.Polygon()) for name in change.species], parts[change.zone].array
        )
        change[f"{fate}_m2"] = pd.Series(shapely.area(metres.from_map(np.asarray(cut))).round(1)).where(
            change.change.notna()
        )
    return Comparison(visits, shared, change, _trend(visits, tables), ground, cautions)


def _shared_ground(visits: Sequence[Visit]) -> shapely.Geometry:
    first = visits[0].layers[0]
    known = [moved(visit.coverage, visit.birds.crs, first) for visit in visits if visit.coverage is not None]
    if known:
        shared = only_polygons(functools.reduce(shapely.intersection, known))
    else:
        boxes = [moved(surroundings(layer), layer.birds.crs, first) for visit in visits for layer in visit.layers]
        shared = shapely.union_all(boxes).envelope
    if not shared.area:
        raise InputError("The surveys share no searched ground. Check that they are of one site, and the CRS of each.")
    return shared


def _change(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """The interval combines each estimate's own limits (Zou and Donner's MOVER), for surveys checked independently."""
    old, new = (table[FIGURES].astype("Float64").astype(float) for table in (before, after))
    change, estimate = new["count"] - old["count"], new.estimate - old.estimate
    whole = {
        "before": old["count"],
        "after": new["count"],
        "change": change,
        "est_before": old.estimate,
        "est_after": new.estimate,
        "est_change": estimate,
        "low": np.floor(estimate - np.hypot(new.estimate - new.low, old.high - old.estimate)),
        "high": np.ceil(estimate + np.hypot(new.high - new.estimate, old.estimate - old.low)),
    }
    table = pd.DataFrame(whole).astype("Int64")
    table.insert(3, "change_pct", (100 * change / old["count"].where(old["count"] > 0)).round(1))
    return table.reset_index()


def _trend(visits: Sequence[Visit], tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    first = tables[0]["count"].astype("Float64").astype(float)
    rows = []
    for visit, table, earlier in zip(visits, tables, [None, *tables], strict=False):
        change = pd.NA if earlier is None else table["count"] - earlier["count"]
        share = (100 * table["count"].astype("Float64").astype(float) / first.where(first > 0)).round(1)
        rows.append(table.assign(date=visit.fact("date"), change=change, index_pct=share, order=range(len(table))))
    trend = pd.concat(rows).sort_values("order", kind="stable").reset_index().astype({"change": "Int64"})
    return trend[["zone", "species", "date", *FIGURES, "basis", "change", "index_pct"]]


def _ground(
    before: Visit, after: Visit, shared: shapely.Geometry, species: Sequence[str], options: OutlineOptions
) -> gpd.GeoDataFrame:
    first = before.layers[0]
    outlines = [outline_colonies(visit, options, "" if species else ALL_BIRDS) for visit in (before, after)]
    rows = []
    for name in species or [ALL_BIRDS]:
        old, new = (moved(own[own.species.map(fold) == fold(name)].union_all(), own.crs, first) for own in outlines)
        unseen = only_polygons(old | new) - shared
        old, new = only_polygons(old & shared), only_polygons(new & shared)
        fates = {GAINED: new - old, KEPT: new & old, LOST: old - new, NOT_COMPARED: unseen}
        rows += [(name, fate, only_polygons(shape)) for fate, shape in fates.items() if shape.area]
    table = pd.DataFrame(rows, columns=["species", "ground", "geometry"]).astype({"species": str, "ground": str})
    return gpd.GeoDataFrame(table, geometry=gpd.array.from_shapely(table.geometry.to_numpy(), first.birds.crs))
