"""How often the intervals cover the truth, and how wide they are, in simulated surveys.

    python -m benchmarks.intervals [SURVEYS] [SCENARIO ...]

Each survey goes through the real drawing and counting code. A flawless reviewer checks the plots.
"""

from __future__ import annotations

import argparse
from dataclasses import dataclass
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from bird_detector.census.counts import count_birds
from bird_detector.census.drawing import draw
from bird_detector.census.plots import Sample
from bird_detector.census.sample import design_for
from bird_detector.census.zones import holder
from bird_detector.spec.tools.sample import SampleOptions
from bird_detector.storage.birds import BirdLayer

SPECIES = {"Tern": 17_300, "Gull": 2_000, "Caspian": 600, "Pelican": 100}
NAMES = np.array(list(SPECIES))


@dataclass(frozen=True)
class Scenario:
    """Precision and recall are about 90 % in each."""

    side_m: float = 150
    mixed_up: float = 0  #: the share of each species that is taken for another
    flocks_missed: float = 0  #: each flock's chance of being missed whole, without even a candidate
    clustered: bool = False  #: misses and mix-ups vary by flock, and most false alarms lie in heaps
    checked: float = 1  #: how far down the list of plots the reviewer gets
    ground: int | None = None  #: as ``sample`` takes it


SCENARIOS = {
    "independent": Scenario(),
    "clustered": Scenario(mixed_up=0.03, clustered=True),
    "flocks": Scenario(mixed_up=0.03, flocks_missed=0.05, clustered=True),
    "stopped-early": Scenario(mixed_up=0.03, flocks_missed=0.05, clustered=True, checked=0.4),
    "wide": Scenario(side_m=600, mixed_up=0.03, flocks_missed=0.05, clustered=True),
    "wide-independent": Scenario(side_m=600),
    "wide-more-ground": Scenario(side_m=600, ground=450),
}


def simulate(scenario: Scenario, seed: int) -> pd.DataFrame:
    """Birds and false alarms: where each is, its ``truth`` and the ``species`` it was detected as, or ''."""
    rng, side = np.random.default_rng(seed), scenario.side_m

    def heaps(number: int, typical: int) -> tuple[np.ndarray, np.ndarray]:
        """Positions in heaps of very unequal size, three to the square metre, and each one's heap."""
        shares = rng.lognormal(0, 0.8, max(number // typical, 1))
        heap = rng.choice(len(shares), number, p=shares / shares.sum())
        radius = np.sqrt(np.bincount(heap)[heap] / (3 * np.pi) * rng.random(number))
        offset = radius * np.exp(2j * np.pi * rng.random(number))
        middle = rng.uniform(0.05 * side, 0.95 * side, (len(shares), 2))[heap]
        return (middle + np.c_[offset.real, offset.imag]).clip(0.01, side - 0.01), heap

    parts = []
    for index, number in enumerate(SPECIES.values()):
        xy, flock = heaps(number, 200 if index == 0 else 50)
        flocks = flock.max() + 1
        miss, mix = 0.1 - scenario.flocks_missed, scenario.mixed_up
        luck = rng.gamma(1, 1, (2, flocks))[:, flock] if scenario.clustered else np.ones((2, number))
        found = (rng.random(number) > miss * luck[0]) & (rng.random(flocks) >= scenario.flocks_missed)[flock]
        other = (index + rng.choice([1, 2], number, p=[0.7, 0.3])) % 3
        named = NAMES[np.where(rng.random(number) < mix * luck[1], other, index)]
        parts.append((xy, np.full(number, NAMES[index]), np.where(found, named, "")))

    xy = np.concatenate([part[0] for part in parts])
    like = rng.choice(len(xy), len(xy) // 10)
    alarms = (xy[like] + rng.normal(0, 0.3, (len(like), 2))).clip(0.01, side - 0.01)  # shadows, among the birds
    alarms[::2] = rng.uniform(0, side, (len(alarms[::2]), 2))  # stones, anywhere
    if scenario.clustered:
        alarms[400:] = heaps(len(like) - 400, 80)[0]  # wrack and rocks
    parts.append((alarms, np.full(len(like), ""), np.concatenate([part[1] for part in parts])[like]))
    xy, truth, species = map(np.concatenate, zip(*parts, strict=True))
    return pd.DataFrame({"x": xy[:, 0], "y": xy[:, 1], "truth": truth, "species": species})


def as_layer(world: pd.DataFrame, side: float, status: np.ndarray | str = "detected") -> BirdLayer:
    columns = {"species": world.species, "status": status}
    birds = gpd.GeoDataFrame(columns, geometry=shapely.points(world.x, world.y))
    return BirdLayer(Path("simulated"), birds[world.species != ""], shapely.box(0, 0, side, side), [], {})


def check(world: pd.DataFrame, sample: Sample, side: float) -> BirdLayer:
    """The birds after the checked plots, and every bird called a Pelican, have been put right."""
    shapes = np.asarray(sample.plots.geometry.array)[sample.checked]
    seen = (holder(shapes, world[["x", "y"]].to_numpy()) >= 0) | (world.species == "Pelican")
    status = np.where(seen, np.where(world.truth == "", "rejected", "confirmed"), "detected")
    return as_layer(world.assign(species=world.species.mask(seen & (world.truth != ""), world.truth)), side, status)


def survey(scenario: Scenario, seed: int) -> pd.DataFrame:
    world = simulate(scenario, seed)
    layer = as_layer(world, scenario.side_m)
    options = SampleOptions("in", "out", percent=5, ground=scenario.ground, seed=seed)
    sample = draw(layer, np.empty((0, 2)), design_for(layer, options))
    sample.plots["checked"] = sample.plots.plot_id <= scenario.checked * len(sample.plots)
    counts = count_birds(check(world, sample, scenario.side_m), sample=sample)
    table = pd.DataFrame([*counts.species.to_dict("records"), counts.total.to_dict()])
    truth = table.species.map(SPECIES).fillna(sum(SPECIES.values()))
    figures = {
        "species": table.species,
        "covered %": 100.0 * ((table.low <= truth) & (truth <= table.high)),
        "too low %": 100.0 * (table.high < truth),
        "bias %": 100 * (table.estimate / truth - 1),
        "half-width %": 50 * (table.high - table.low) / truth,
        "plots": sample.checked.sum(),
        "birds": sample.plots.detected[sample.checked].sum(),
    }
    return pd.DataFrame(figures)


def summary(scenario: Scenario, surveys: int, first_seed: int = 0) -> pd.DataFrame:
    """Means by species, but the median of the half-width."""
    groups = pd.concat(survey(scenario, first_seed + i) for i in range(surveys)).groupby("species")
    table = groups.mean().assign(**{"half-width %": groups["half-width %"].median()})
    return table.loc[["All birds", *SPECIES]]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("surveys", nargs="?", type=int, default=50)
    parser.add_argument("scenarios", nargs="*", default=list(SCENARIOS))
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    for name in arguments.scenarios:
        print(f"\n{name}: {arguments.surveys} surveys")
        print(summary(SCENARIOS[name], arguments.surveys, arguments.first_seed).round(1).to_string(), flush=True)
