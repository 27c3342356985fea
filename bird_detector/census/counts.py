"""Counts by species and zone, corrected where plots have been checked."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from ..spec.messages import log
from ..spec.plots import RARE
from ..spec.species import UNIDENTIFIED, fold, lookup
from ..spec.survey import DETECTED, REJECTED
from ..spec.text import tidy
from ..storage.birds import BirdLayer, centres, own_codes
from ..storage.metres import frame
from .correction import Correction, Indices
from .intervals import Floats
from .plots import Sample, read_sample
from .zones import ALL_BIRDS, OUTSIDE, WHOLE_SURVEY, members

#: What a row's figures rest on.
UNCORRECTED, CORRECTED, REVIEWED, NOT_SURVEYED = "uncorrected", "corrected", "reviewed in full", "not surveyed"
NOT_IDENTIFIED = "not identified"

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
    everywhere = counter.table([counter.rows(WHOLE_SURVEY, layer.coverage, np.arange(len(counter.xy)), precision)])
    by_zone = everywhere[:0] if zones is None else counter.table(counter.by_zone(zones))
    is_total = by_zone.index == len(counter.names)
    return Counts(
        everywhere[:-1],
        everywhere.iloc[-1],
        by_zone[~is_total].reset_index(drop=True),
        by_zone[is_total].reset_index(drop=True),
        checked,
        len(sample.plots) if sample else 0,
    )


def without_false_zeros(table: pd.DataFrame) -> pd.DataFrame:
    """For birds that nobody told apart: how many there are of any species is then not known."""
    unknown = ~table.species.isin([UNIDENTIFIED.common_name, ALL_BIRDS]) & (table.basis != NOT_SURVEYED)
    figures = table.columns.intersection([*_WHOLE_NUMBERS, "per_ha"])
    blanks = {name: table[name].mask(unknown) for name in figures}
    return table.assign(**blanks, basis=table.basis.mask(unknown, NOT_IDENTIFIED))


class _Counter:
    def __init__(self, layer: BirdLayer, wanted: Sequence[str], sample: Sample | None) -> None:
        self.layer, birds = layer, layer.birds
        names = list(
            layer.counted.species.value_counts().sort_index().sort_values(ascending=False, kind="stable").index
        )
        names += list(sample.baseline.species.dropna().unique()) if sample else []
        known = {fold(name) for name in names}
        names += {fold(name): tidy(name) for name in wanted if fold(name) not in {*known, ""}}.values()
        self.names = list(dict.fromkeys(names)) or [UNIDENTIFIED.common_name]
        self.species = pd.Index(self.names).get_indexer(birds.species)
        self.counted, self.unreviewed = (birds.status != REJECTED).to_numpy(), (birds.status == DETECTED).to_numpy()
        own = own_codes(birds)
        self.codes = [lookup(name).code or own.get(name, "") for name in self.names]

        self._metres = frame(birds.crs, *layer.coverage.bounds[:2]) if layer.coverage else frame(None, 0, 0)
        self.correction = Correction(birds, sample, self.names) if sample else None
        #: Today's birds, then the baseline's.
        self.xy = np.concatenate([centres(birds), self.correction.then_xy if self.correction else np.empty((0, 2))])

    def by_zone(self, zones: gpd.GeoSeries) -> list[dict[str, Any]]:
        shapes, coverage = np.asarray(zones.array), self.layer.coverage
        point, zone = members(shapes, self.xy)
        times = np.bincount(point, minlength=len(self.xy))
        own = times[: len(self.counted)][self.counted]
        inside = np.split(point[np.argsort(zone)], np.cumsum(np.bincount(zone, minlength=len(shapes))))
        tables = [self.rows(str(name), shapes[i], inside[i]) for i, name in enumerate(zones.index)]
        if (own == 0).any():
            rest = None if coverage is None else coverage - shapely.union_all(shapes)
            tables.append(self.rows(OUTSIDE, rest, np.flatnonzero(times == 0)))
        return tables

    def rows(self, zone: str, shape: shapely.Geometry | None, inside: Indices, precision: float = 0) -> dict[str, Any]:
        """The columns of a row for each species, and of a last one for them all."""
        now = inside[inside < len(self.counted)]
        count, unreviewed = self._tally(now[self.counted[now]]), self._tally(now[self.unreviewed[now]])
        hectares, share = self._surveyed(shape)
        columns: dict[str, Any] = {"count": count, "unreviewed": unreviewed, "basis": UNCORRECTED}
        if hectares == 0 and not count[-1]:
            columns = {"basis": NOT_SURVEYED}
        elif self.correction:
            chosen = np.bincount(inside, minlength=len(self.xy)) > 0
            found = self.correction.within(*np.split(chosen, [len(self.counted)]))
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
        return columns

    def table(self, parts: Sequence[dict[str, Any]]) -> pd.DataFrame:
        size = len(self.names) + 1
        columns = {name: [np.broadcast_to(part.get(name, np.nan), size) for part in parts] for name in COLUMNS}
        table = pd.DataFrame({name: np.concatenate(own) for name, own in columns.items()})
        return table.set_axis(table.index % size).astype(dict.fromkeys(_WHOLE_NUMBERS, "Int64"))

    def _tally(self, chosen: Indices) -> Floats:
        return np.append(np.bincount(self.species[chosen], minlength=len(self.names)), len(chosen)).astype(float)

    def _surveyed(self, shape: shapely.Geometry | None) -> tuple[float, float]:
        """The hectares of the shape that were searched, and their share of it. NaN for what is not known."""
        coverage, crs = self.layer.coverage, self.layer.birds.crs
        if coverage is None or shape is None:
            return np.nan, np.nan
        shapely.prepare(coverage)
        searched = shape if shape is coverage or coverage.contains(shape) else shape & coverage
        if not searched.area:
            return 0, 0
        return self._metres.from_map(searched).area / 1e4 if crs else np.nan, searched.area / shape.area
