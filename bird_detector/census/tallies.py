"""The counts of a visit: those of its layers, each on the ground that it owns, added up."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import geopandas as gpd
import numpy as np
import pandas as pd

from ..spec.species import fold
from .counts import CORRECTED, NOT_SURVEYED, UNCORRECTED, count_birds, without_false_zeros
from .visits import Visit, are_unnamed
from .zones import ALL_BIRDS, OUTSIDE, WHOLE_SURVEY

FIGURES = ["count", "estimate", "low", "high"]


def species_of(visits: Iterable[Visit]) -> list[str]:
    """Every species that was seen, in one spelling, the commonest first."""
    counts = pd.concat([visit.birds.species.value_counts() for visit in visits]).sort_index(kind="stable")
    counts = counts.sort_values(ascending=False, kind="stable")
    keys = counts.index.map(fold)
    names = counts.index.to_series().groupby(keys).first()
    return list(names[counts.groupby(keys).sum().sort_values(ascending=False, kind="stable").index])


def tally(visit: Visit, species: Sequence[str], zones: gpd.GeoSeries | None = None) -> pd.DataFrame:
    """``FIGURES`` and ``basis``, indexed by zone and species, with a row of ``ALL_BIRDS`` for each zone."""
    spelling = {fold(name): name for name in species}
    names, parts = [WHOLE_SURVEY] if zones is None else list(zones.index), []
    for layer, own in zip(visit.layers, visit.owned, strict=True):
        if zones is None and own is None:
            counts = count_birds(layer, species=species)
            part = pd.concat([counts.species, counts.total.to_frame().T])
        else:
            shapes = gpd.GeoSeries([own]) if zones is None else layer.place(zones, "The zones").reset_index(drop=True)
            counts = count_birds(layer, shapes if own is None else shapes.intersection(own), species)
            part = pd.concat([counts.zones, counts.zone_totals])
            part = part[part.zone != OUTSIDE]
            part["zone"] = part.zone.map({str(number): name for number, name in enumerate(names)})
        parts.append(part.assign(species=[spelling.get(fold(name), name) for name in part.species]))
    rows = pd.concat(parts).set_index(["zone", "species"])
    seen = rows[rows.basis != NOT_SURVEYED]
    figures, keys = seen[FIGURES].astype("Float64").astype(float), ["zone", "species"]
    # Independent errors add in squares, on each side of the estimate.
    figures["low"], figures["high"] = (figures.estimate - figures.low) ** 2, (figures.high - figures.estimate) ** 2
    table = figures.groupby(keys).sum().mask(figures.isna().groupby(keys).any())
    table["low"] = np.floor(table.estimate - np.sqrt(table.low)).clip(lower=0)
    table["high"] = np.ceil(table.estimate + np.sqrt(table.high))
    basis = seen.basis.groupby(keys)
    table["basis"] = basis.first().where(basis.nunique() == 1, CORRECTED).where(table.estimate.notna(), UNCORRECTED)
    table = table.reindex(pd.MultiIndex.from_product([names, [*species, ALL_BIRDS]], names=keys))
    table["basis"] = table.basis.fillna(NOT_SURVEYED)
    if are_unnamed(visit.birds):
        table = without_false_zeros(table.reset_index()).set_index(keys)
    return table.astype(dict.fromkeys(FIGURES, "Int64"))
