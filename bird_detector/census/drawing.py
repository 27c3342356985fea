"""Drawing plots, with the detections as a guide. docs/counts.md gives the method."""

from __future__ import annotations

import dataclasses
import json
from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from scipy.optimize import brentq

from ..spec.errors import InputError
from ..spec.plots import CHECKED, RARE
from ..spec.tools.sample import MOST_PLOTS
from ..storage.birds import BirdLayer, centres
from ..storage.metres import Metres
from .frame import Frame, cut
from .intervals import Floats
from .plots import Sample, stamp

_CANDIDATE = 0.25  #: a detection just under the threshold, in birds
_BESIDE_A_FLOCK = 3.0  #: the pull of a plot that was halved, in birds, since birds are missed where birds are
_SPARSE = 8  #: a plot this many times the size of the typical bird's has scattered birds, which are oftener false


@dataclass(frozen=True)
class Design:
    birds: float  #: how many the plots should hold
    ground: int | None  #: how many plots are spread by area
    side_m: float
    seed: int


def draw(layer: BirdLayer, candidates: Floats, design: Design) -> Sample:
    """A new sample. ``candidates`` are the positions of detections just under the threshold."""
    birds = layer.counted
    xy = np.concatenate([centres(birds), candidates])
    names = pd.array([*birds.species, *[None] * len(candidates)], "string")
    baseline = gpd.GeoDataFrame({"species": names}, geometry=shapely.points(xy), crs=birds.crs)
    lottery = _Lottery(layer, baseline, design)
    baseline["sparse"] = lottery.sparse().astype(np.int16)
    return Sample(lottery.first(round(lottery.guide.clip(max=1).sum())), baseline)


def extend(layer: BirdLayer, sample: Sample, more: int) -> Sample:
    """The sample that the same draw would have given, had it gone on for ``more`` plots."""
    old = sample.plots
    plots = _Lottery(layer, sample.baseline, Design(**json.loads(old.design[0]))).first(len(old) + more)
    if len(plots) < len(old) or not np.allclose(plots.turn[: len(old)], old.turn):
        raise InputError("The ground searched has changed since these plots were drawn. Draw new plots instead.")
    if len(plots) == len(old):
        raise InputError("The plots already cover the whole survey. Check those that are left.")
    plots.loc[: len(old) - 1, CHECKED] = sample.checked.astype(np.int16)
    return Sample(plots, sample.baseline)


class _Lottery:
    """Priority sampling: each plot's turn is a random number over its guide, and the earliest are drawn."""

    def __init__(self, layer: BirdLayer, baseline: gpd.GeoDataFrame, design: Design) -> None:
        self.layer, self.design, self.is_bird = layer, design, baseline.species.notna().to_numpy()
        xy = centres(baseline)
        known = shapely.multipoints(xy) if layer.coverage is None else layer.coverage
        self.metres = Metres.around(baseline.crs, *known.centroid.coords[0])
        self.ground = self.metres.from_map(known).buffer(0) if known.area else self._around(known)
        rng = np.random.Generator(np.random.PCG64(design.seed))  # named, so that a later NumPy continues the same draw
        self.frame = cut(self.ground, design.side_m, rng.random(2), self.metres.from_map(xy), self.is_bird)
        self.detected = _sum_by_plot(self.frame, self.is_bird.astype(float))
        self.guide = self._guide(baseline.species)
        with np.errstate(divide="ignore"):
            self.turn = (1 - rng.random(len(self.guide))) / self.guide

    def _around(self, birds: shapely.Geometry) -> shapely.Geometry:
        return self.metres.from_map(birds.convex_hull).buffer(self.design.side_m / 2, quad_segs=2)

    def _guide(self, species: pd.Series) -> Floats:
        """Each plot's chance, before it is capped at 1. A scarcer species pulls harder, unless it is rare."""
        area = self.frame.area
        numbers = species.map(species.value_counts()).to_numpy(float, na_value=0)
        pull = np.where(numbers > RARE, np.sqrt(numbers.max(initial=0) / numbers.clip(1)), 1)
        pull = _sum_by_plot(self.frame, np.where(self.is_bird, pull, _CANDIDATE))
        sides = np.diff(self.frame.boxes.reshape(-1, 2, 2), axis=1)[:, 0] / self.design.side_m
        pull = np.where(area > 0, np.maximum(pull, _BESIDE_A_FLOCK * (sides.prod(1) < 0.75)), 0)
        squares = self.design.ground or np.clip(area.sum() / 10, 60, 200)
        even = np.sqrt(area * sides.prod(1)) * squares / area.sum()  # slivers of coast are not left out

        def excess(scale: float) -> float:
            return np.maximum(even, scale * pull).clip(max=1) @ self.detected - self.design.birds

        least = self.design.birds / 2 / max(float(pull @ self.detected), 1)  # flocks keep half of the effort
        scale = least if excess(least) >= 0 else 1.0 if excess(1) <= 0 else brentq(excess, least, 1)
        return np.maximum(even, scale * pull)

    def sparse(self) -> np.ndarray:
        """For each point of the baseline, whether its plot is one of scattered birds."""
        room = np.append(self.frame.area / self.detected.clip(1), 0)[self.frame.home]
        return room > _SPARSE * np.median(room[self.is_bird]) if self.is_bird.any() else room > 0

    def first(self, number: int) -> gpd.GeoDataFrame:
        order = np.argsort(self.turn, kind="stable")
        rows = order[: min(max(number, 2), np.count_nonzero(self.guide))]
        if len(rows) > MOST_PLOTS:
            raise InputError(f"That takes {len(rows):,} plots, and the limit is {MOST_PLOTS:,}. Check fewer birds.")
        cutoff = np.append(self.turn[order], np.inf)[len(rows)]
        shapes = shapely.intersection(shapely.box(*self.frame.boxes[rows].T), self.ground).tolist()
        columns = {
            "plot_id": np.arange(1, len(rows) + 1, dtype=np.int32),
            CHECKED: np.int16(0),
            "prob": (self.guide[rows] * cutoff).clip(max=1),
            "detected": self.detected[rows].astype(np.int32),
            "guide": self.guide[rows],
            "turn": self.turn[rows],
            "survey": stamp(self.layer),
            "design": json.dumps(dataclasses.asdict(self.design)),
        }
        polygons = self.metres.to_map(shapely.buffer(shapes, 0))  # without the lines where a plot only touches
        return gpd.GeoDataFrame(columns, geometry=polygons, crs=self.layer.birds.crs)


def _sum_by_plot(frame: Frame, values: Floats) -> Floats:
    return np.bincount(frame.home + 1, values, len(frame.boxes) + 1)[1:].astype(float)
