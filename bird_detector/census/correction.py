"""Corrected totals from checked plots: a model-assisted Horvitz-Thompson estimator. See docs/counts.md."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from ..spec.review import PERSON
from ..spec.survey import ADDED, REJECTED
from ..storage.birds import centres
from .intervals import Floats, Spread
from .plots import Sample, judged
from .zones import holder

Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

_DENSE, _SPARSE, _SETTLED = _KINDS = range(3)  #: a group is a species in one of these
_PLOTS_FOR_A_RATE = 5
_SMALL_FLOCK = 40  #: the birds that the interval allows for in one more plot of open ground
_FLOCK_SHARE = 0.6  #: a power of a species' share. A flock is of one species, so a scarce one needs more than its share


@dataclass(frozen=True)
class Estimates:
    """One column for each species, and a last one for them all."""

    value: Floats
    least: Floats  #: the birds that a person has seen
    spread: Spread

    def limits(self) -> tuple[Floats, Floats]:
        below, above = self.spread.margins()
        return np.floor(np.maximum(self.value - below, self.least)), np.ceil(self.value + above)


class Correction:
    """Compares the birds now in the checked plots with those that were there when the plots were drawn.

    It starts from the baseline, not from today's birds: an error that was since put right outside the plots would
    otherwise be corrected twice.
    """

    def __init__(self, birds: gpd.GeoDataFrame, sample: Sample, species: Sequence[str]) -> None:
        """``birds`` has the rejected ones too. ``species`` holds every name of theirs and of the baseline's."""
        baseline = sample.baseline[sample.baseline.species.notna()]
        names = pd.Index(species)
        self._size = len(names)
        self._weights = sample.weights()
        shapes = np.asarray(sample.plots.geometry.array)[sample.checked]

        area = shapely.area(shapes)
        self._ground_weight = float(np.median(self._weights[area >= area.max() / 2]))  # that of the largest plots

        self.now_xy, self.then_xy = centres(birds), centres(baseline)
        self._counted = (birds.status != REJECTED).to_numpy()
        self._species = names.get_indexer(birds.species)
        self._plot, self._then_plot = holder(shapes, self.now_xy), holder(shapes, self.then_xy)
        becomes = _same_place(self.then_xy, self.now_xy)
        # Points without a status are read as "added", though another detector may have made them.
        unsigned = (birds.status == ADDED) & (birds.get("named_by", "") != PERSON)
        unsigned &= np.isin(np.arange(len(birds)), becomes)
        self._seen = (judged(birds) & ~unsigned.to_numpy()) | (self._plot >= 0)

        # A species whose every bird has since been looked at needs no estimate of its false alarms and mix-ups.
        was = names.get_indexer(baseline.species)
        unseen = ~np.append(self._seen, True)[becomes]
        settled = np.bincount(was, unseen, self._size)[was] == 0
        self._kept = ~settled | np.append(self._counted, False)[becomes]
        kind = np.where(settled, _SETTLED, np.where(baseline["sparse"], _SPARSE, _DENSE))
        self._group = kind * self._size + np.where(settled, np.append(self._species, 0)[becomes], was)
        self._rates = self._fit(becomes)

    def within(self, now: Mask, then: Mask) -> Estimates:
        """The estimates for the birds of a zone, given as masks of ``now_xy`` and ``then_xy``."""
        now, others = now & self._counted, self._weights - 1
        found = self._by_plot(self._plot[now], self._species[now], self._size)[:-1]
        groups = self._groups(then)
        expected = groups[:-1] @ self._rates
        value = found.sum(0) + groups[-1] @ self._rates + others @ (found - expected)
        least = np.bincount(self._species[now & self._seen], minlength=self._size)
        value = _with_total(np.maximum(value, least))

        # One more plot stands for the unchecked birds over the number of plots that vouch for them.
        unsettled = slice(_SETTLED * self._size)
        doubtful = _with_total(groups[:, unsettled] @ self._rates[unsettled])
        shares = others[:, None] * doubtful[:-1]
        vouching = shares.sum(0) ** 2 / np.maximum((shares**2).sum(0), 1e-12)
        loss = doubtful[-1] / np.maximum(vouching, 1)
        one_bird = others @ others / max(others.sum(), 1e-12)
        unchecked = value - _with_total(found).sum(0)
        gain = np.maximum(loss, unchecked / len(others)).clip(one_bird)
        flock = _SMALL_FLOCK * (value / max(self._counted.sum(), value[-1], 1)) ** _FLOCK_SHARE
        spread = Spread(self._weights, _with_total(found - expected), loss, gain, flock, self._ground_weight)
        return Estimates(value, _with_total(least), spread)

    def _by_plot(self, plot: Indices, column: Indices, columns: int) -> Floats:
        """Birds by checked plot and column, with a last row for those in none."""
        table = np.zeros((len(self._weights) + 1, columns))
        np.add.at(table, (plot, column), 1)
        return table

    def _groups(self, chosen: Mask) -> Floats:
        chosen = chosen & self._kept
        return self._by_plot(self._then_plot[chosen], self._group[chosen], len(_KINDS) * self._size)

    def _fit(self, becomes: Indices) -> Floats:
        """(groups, species): the real birds that one detection of each group stands for, in the checked plots."""
        groups, others = self._groups(self._kept)[:-1], self._weights - 1
        origin = np.full(len(self._species) + 1, -1)
        origin[becomes] = self._group
        rows = np.flatnonzero(self._counted & (self._plot >= 0))
        plot, species, origin = self._plot[rows], self._species[rows], origin[rows]
        for kind in _DENSE, _SPARSE:  # a missed bird goes with the detections of its species beside it
            group = kind * self._size + species
            origin = np.where((origin < 0) & (groups[plot, group] > 0), group, origin)
        flows = np.zeros((groups.shape[1] + 1, self._size))
        np.add.at(flows, (origin, species), others[plot])
        rates = self._names_today(becomes)
        measured = np.count_nonzero(others[:, None] * groups, axis=0) >= _PLOTS_FOR_A_RATE
        measured[_SETTLED * self._size :] = False
        rates[measured] = flows[:-1][measured] / (others @ groups)[measured, None]
        return rates

    def _names_today(self, becomes: Indices) -> Floats:
        """The rates of groups that too few plots measure: what their birds outside the plots are called by now."""
        still = np.append(self._counted, False)[becomes] & (self._then_plot < 0)
        names = np.zeros((len(_KINDS) * self._size, self._size))
        np.add.at(names, (self._group[still], self._species[becomes[still]]), 1)
        totals = names.sum(axis=1, keepdims=True)
        return np.where(totals > 0, names / totals.clip(1), np.tile(np.eye(self._size), (len(_KINDS), 1)))


def _with_total(by_species: NDArray[np.number]) -> Floats:
    return np.concatenate([by_species, by_species.sum(-1, keepdims=True)], axis=-1).astype(float)


def _same_place(then: Floats, now: Floats) -> Indices:
    """For each earlier bird, the row of the one now at its place, or -1 where it was deleted or moved."""
    unique, place = np.unique(np.concatenate([then, now]) @ [1, 1j], return_inverse=True)
    keys = [part + len(unique) * pd.Series(part).groupby(part).cumcount() for part in np.split(place, [len(then)])]
    return pd.Index(keys[1]).get_indexer(keys[0])
