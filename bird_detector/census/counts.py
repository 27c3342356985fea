"""Counts by species and zone, corrected where plots have been checked."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from ..spec.messages import log
from ..spec.plots import RARE
from ..spec.species import UNIDENTIFIED, lookup
from ..spec.survey import DETECTED, REJECTED
from ..storage.birds import BirdLayer, centres
from ..storage.metres import Metres
from .correction import Correction, Mask
from .intervals import Floats
from .plots import Sample, read_sample
from .zones import members

ALL_BIRDS, WHOLE_SURVEY, OUTSIDE = "All birds", "Whole survey", "Outside the zones"

#: What a row's figures rest on.
UNCORRECTED, CORRECTED, REVIEWED, NOT_SURVEYED = "uncorrected", "corrected", "reviewed in full", "not surveyed"

_WHOLE_NUMBERS = ("count", "estimate", "low", "high", "unreviewed", "more_plots")
COLUMNS = (
    *("zone", "species", "code", "count", "estimate", "low", "high", "basis"),
    *("surveyed_ha", "surveyed_pct", "per_ha", "unreviewed", "more_plots"),
)


@dataclass(frozen=True)
class Counts:
    """Tables with the columns ``COLUMNS``.

    ``count`` is the birds observed, less the rejected; it is null where nothing was surveyed. ``estimate`` and its
    95 % interval, ``low`` to ``high``, are null without checked plots. ``per_ha`` is of the estimate, if there is one.
    """

    species: pd.DataFrame  #: the whole survey: a row for each species, the commonest first
    total: pd.Series  #: the whole survey: all birds
    zones: pd.DataFrame  #: a row for each zone and species, zeros included; empty without zones
    zone_totals: pd.DataFrame  #: a row for each zone
    plots_checked: int
    plots_drawn: int


def count_birds(
    layer: BirdLayer,
    zones: gpd.GeoSeries | None = None,
    species: Sequence[str] = (),
    sample: Sample | None = None,
    precision: float = 0.05,
) -> Counts:
    """Count the birds, with the plots of their own file unless another ``sample`` is given.

    ``zones`` are polygons in the birds' CRS, indexed by name, as ``zones.read_zones`` gives them. ``species`` get a
    row even if there are none. ``more_plots`` aims at a half-width of ``precision`` times the estimate.
    """
    sample = sample or read_sample(layer)
    checked = int(sample.checked.sum()) if sample else 0
    if sample and sample.reached > checked:
        log.warning(
            "%d plots were skipped. Check them too: if they were the hard ones, the estimate is biased.",
            sample.reached - checked,
        )
    counter = _Counter(layer, species, sample if checked else None)
    everywhere = counter.rows(WHOLE_SURVEY, layer.coverage, np.ones(len(counter.xy), bool), precision)
    parts = [everywhere[:0], *(counter.by_zone(zones) if zones is not None else ())]
    by_zone = pd.concat(parts)
    is_total = by_zone.index == len(counter.names)
    return Counts(
        everywhere[:-1],
        everywhere.iloc[-1],
        by_zone[~is_total].reset_index(drop=True),
        by_zone[is_total].reset_index(drop=True),
        checked,
        len(sample.plots) if sample else 0,
    )


class _Counter:
    def __init__(self, layer: BirdLayer, wanted: Sequence[str], sample: Sample | None) -> None:
        self.layer, birds = layer, layer.birds
        names = list(
            layer.counted.species.value_counts().sort_index().sort_values(ascending=False, kind="stable").index
        )
        names += list(sample.baseline.species.dropna().unique()) if sample else []
        known = {name.casefold() for name in names}
        names += [name for name in (" ".join(each.split()) for each in wanted) if name.casefold() not in known]
        self.names = list(dict.fromkeys(names)) or [UNIDENTIFIED.common_name]
        self.species = pd.Index(self.names).get_indexer(birds.species)
        self.counted, self.unreviewed = (birds.status != REJECTED).to_numpy(), (birds.status == DETECTED).to_numpy()
        own = birds[birds.code.fillna("") != ""].groupby("species").code.first() if "code" in birds else {}
        self.codes = [lookup(name).code or own.get(name, "") for name in self.names]

        self.correction = Correction(birds, sample, self.names) if sample else None
        #: Today's birds, then the baseline's.
        self.xy = np.concatenate([centres(birds), self.correction.then_xy if self.correction else np.empty((0, 2))])

    def by_zone(self, zones: gpd.GeoSeries) -> list[pd.DataFrame]:
        shapes, coverage = np.asarray(zones.array), self.layer.coverage
        point, zone = members(shapes, self.xy)
        times = np.bincount(point, minlength=len(self.xy))
        own = times[: len(self.counted)][self.counted]
        if (own > 1).any():
            log.warning("The zones overlap: %d birds are in several, and are counted in each.", (own > 1).sum())
        tables = []
        for index, (name, shape) in enumerate(zones.items()):
            inside = np.zeros(len(self.xy), bool)
            inside[point[zone == index]] = True
            tables.append(self.rows(str(name), shape, inside))
        if (own == 0).any():
            rest = None if coverage is None else coverage - shapely.union_all(shapes)
            tables.append(self.rows(OUTSIDE, rest, times == 0))
        return tables

    def rows(self, zone: str, shape: shapely.Geometry | None, inside: Mask, precision: float = 0) -> pd.DataFrame:
        """A row for each species, and a last one for them all."""
        now, then = np.split(inside, [len(self.counted)])
        count, unreviewed = self._tally(now & self.counted), self._tally(now & self.unreviewed)
        hectares, share = self._surveyed(shape)
        columns = {"count": count, "unreviewed": unreviewed, "basis": UNCORRECTED}
        if hectares == 0 and not count[-1]:
            columns = {"basis": NOT_SURVEYED}
        elif self.correction:
            found = self.correction.within(now, then)
            low, high = found.limits()
            in_full = (found.least == count) & (count > 0) & (count <= RARE)
            basis = np.where(in_full, REVIEWED, CORRECTED)
            columns |= {"estimate": found.value.round(), "low": low, "high": high, "basis": basis}
            if precision:
                more = found.spread.more_plots(precision * found.value)
                columns["more_plots"] = np.where(found.value > RARE, more, np.nan)
        best = np.asarray(columns.get("estimate", count), float)
        columns |= {"zone": zone, "species": [*self.names, ALL_BIRDS], "code": [*self.codes, ""]}
        columns |= {"surveyed_ha": round(hectares, 6), "surveyed_pct": round(100 * share, 1)}
        columns["per_ha"] = (best / hectares).round(3) if hectares else np.nan
        table = pd.DataFrame({name: columns.get(name, np.nan) for name in COLUMNS})
        return table.astype(dict.fromkeys(_WHOLE_NUMBERS, "Int64"))

    def _tally(self, chosen: Mask) -> Floats:
        return np.append(np.bincount(self.species[chosen], minlength=len(self.names)), chosen.sum()).astype(float)

    def _surveyed(self, shape: shapely.Geometry | None) -> tuple[float, float]:
        """The hectares of the shape that were searched, and their share of it. NaN for what is not known."""
        coverage, crs = self.layer.coverage, self.layer.birds.crs
        if coverage is None or shape is None:
            return np.nan, np.nan
        searched = shape if shape is coverage else shape & coverage
        if not searched.area:
            return 0, 0
        metres = Metres.around(crs, *searched.centroid.coords[0])
        return metres.from_map(searched).area / 1e4 if crs else np.nan, searched.area / shape.area
