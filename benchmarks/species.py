"""Species from 20 labels each on the tern colony: how right, what it looks at, and how long it takes.

The features and settings were chosen on every other single-species tile. Nothing is scored on those.
"""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import geopandas as gpd
import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from benchmarks.scenes import COLONY
from bird_detector.detectors.classifier import Classifier, Network, crop_sides, with_size
from bird_detector.imagery.crops import cut_crops
from bird_detector.learning.species import fitting
from bird_detector.learning.species.cache import Cache
from bird_detector.learning.species.columns import crop_side_cm, lengths_cm
from bird_detector.learning.species.tool import NEIGHBOURS_SAY
from bird_detector.pipelines.classifying import Viewer
from bird_detector.storage.birds import centres, read_birds

LABELS = COLONY.with_name("labels.gpkg")
SPECIES = ("Royal Tern", "Gull", "Caspian Tern")
EACH, DRAWS, ALTERED = 20, 8, 120
#: Whether the ground is ignored, and the neighbours' say.
WAYS = {"default": (False, NEIGHBOURS_SAY), "without neighbours": (False, 0), "--ignore-ground": (True, 0)}


def timings(folder):
    def run(*arguments):
        start, before = time.perf_counter(), sum(os.times()[2:4])
        subprocess.run([sys.executable, "-m", "bird_detector", *map(str, arguments)], check=True, capture_output=True)
        return time.perf_counter() - start, sum(os.times()[2:4]) - before

    boxes = gpd.read_file(LABELS, layer="example_boxes").dropna()
    boxes.groupby("species").head(EACH).to_file(folder / "few.gpkg")
    boxes.to_file(folder / "more.gpkg")
    survey, named = folder / "survey.gpkg", folder / "named.gpkg"
    detection = run("detect", COLONY, "-o", survey)
    first = run("species", survey, "--labels", folder / "few.gpkg", "-o", named)
    rerun = run("species", named, "--labels", folder / "more.gpkg", "-o", folder / "again.gpkg")
    print(f"{'':24} {'wall':>7} {'CPU':>7}  detections")
    for name, (wall, cpu) in (("detect", detection), ("species, first run", first), ("species, more labels", rerun)):
        print(f"{name:24} {wall:6.1f}s {cpu:6.1f}s  {wall / detection[0]:.2f}")
    print(f"The rerun takes {rerun[0] / first[0]:.2f} of the first run.")
    return survey


def truths(birds):
    """Two sets of detections, each with a class, a tile, and whether that tile is kept for scoring."""
    tiles = gpd.read_file(LABELS, layer="single_species_areas")
    tiles["scored"] = tiles.groupby("species").cumcount() % 2 == 1
    points = birds[["score", "geometry"]]
    tiled = points.sjoin(tiles).groupby(level=0).first().rename(columns={"index_right": "tile"})
    boxes = gpd.read_file(LABELS, layer="example_boxes").dropna()
    boxed = boxes.set_geometry(boxes.centroid).sjoin_nearest(points, max_distance=0.15).groupby("index_right").first()
    side = tiles.area.iloc[0] ** 0.5
    boxed["tile"] = (centres(birds)[boxed.index] - tiles.total_bounds[:2]) // side @ [1, 1000]
    boxed["scored"] = tiled.scored.reindex(boxed.index).ne(False)
    sets = [table[table.species.isin(SPECIES)] for table in (tiled, boxed)]
    return [table.assign(number=table.species.map(SPECIES.index)) for table in sets]


def from_other_tiles(table, rng):
    """Labels from the tiles that are not scored. A person would label clear birds, so they have the better scores."""
    pool = table[~table.scored]
    clear = pool[pool.groupby("number").score.rank(ascending=False, pct=True) <= 0.6]
    return clear.sample(frac=1, random_state=rng).groupby("number").head(EACH), table[table.scored]


def from_some_tiles(table, rng):
    """Labels from the first tiles of a shuffled list; the others are scored."""
    order = {tile: rng.random() for tile in table.tile.unique()}
    shuffled = table.assign(order=table.tile.map(order)).sort_values(["scored", "order"])
    labels = shuffled.groupby("number").head(EACH)
    used = pd.MultiIndex.from_frame(table[["number", "tile"]]).isin(labels[["number", "tile"]].to_numpy().tolist())
    return labels, table[table.scored & ~used]


def altered(crops, others):
    """Each crop with its bird painted out, and with its bird on the ground of the crop that ``others`` gives for it.

    The outline is GrabCut's, so that it owes nothing to the network under test.
    """
    radii = np.hypot(*(np.indices(crops.shape[1:3]) / crops.shape[1] - 0.49))
    seeds = np.select([radii < 0.06, radii < 0.2, radii < 0.4], [cv2.GC_FGD, cv2.GC_PR_FGD, cv2.GC_PR_BGD], cv2.GC_BGD)
    masks, grounds = np.zeros(crops.shape[:3], np.uint8), []
    for crop, mask in zip(crops, masks, strict=True):
        cv2.setRNGSeed(0)
        cut = cv2.grabCut(crop, seeds.astype(np.uint8), None, None, None, 1, cv2.GC_INIT_WITH_MASK)[0] & 1
        parts = cv2.connectedComponents(cut)[1]
        own = (parts == parts[len(parts) // 2, len(parts) // 2]).astype(np.uint8)
        cv2.fillConvexPoly(mask, cv2.convexHull(cv2.findNonZero(cv2.dilate(own, np.ones((3, 3))))), 1)
        grounds.append(cv2.inpaint(crop, cv2.dilate(mask, np.ones((7, 7))) | (radii < 0.25), 3, cv2.INPAINT_TELEA))
    grounds = np.array(grounds)
    opacity = np.array([cv2.GaussianBlur(mask.astype(np.float32), (0, 0), 0.7) for mask in masks])[..., None]
    return grounds, (crops * opacity + grounds[others] * (1 - opacity)).astype(np.uint8)


class Colony:
    def __init__(self, survey):
        self.birds, self.network = read_birds(survey).birds, Network.bundled()
        self.xy, self.sizes = centres(self.birds), lengths_cm(self.birds)
        self.side = crop_side_cm(self.birds, self.sizes)
        self.sides = crop_sides(self.side, self.sizes)
        cache = Cache(Viewer(self.network, [COLONY], self.birds.crs, None, (0, 1)))
        self.features = with_size(cache.features(self.xy, self.sides), self.side, self.sizes)
        rows = np.arange(len(self.xy))
        self.spaces = [cache.space(self.features, rows, self.xy, self.sides, ignore) for ignore in (False, True)]

    def trials(self, some):
        """The colony with some birds masked, on another species' ground, and also among that species' birds."""
        rng, numbers, rows = np.random.default_rng(0), some.number.to_numpy(), some.index
        others = [rng.choice(np.flatnonzero(numbers == (0 if number else 1))) for number in numbers]
        crops = cut_crops([COLONY], self.xy[rows], self.birds.crs, self.sides[rows], self.network.pixels)[0]
        masked, swapped, moved = self.features.copy(), self.features.copy(), self.xy.copy()
        masked[rows, :-1], swapped[rows, :-1] = map(self.network, altered(crops, others))
        moved[rows] = self.xy[rows[others]] + rng.normal(0, 0.5, (len(rows), 2))
        return [(masked, self.xy), (swapped, self.xy), (swapped, moved)]

    def learn(self, labels, ignore_ground, neighbours):
        linear = fitting.fit(
            self.features[labels.index], labels.number.to_numpy(), self.features, self.spaces[ignore_ground]
        )
        return Classifier(self.network, self.side, (), linear, neighbours, 0, {})


def accuracy(survey):
    colony = Colony(survey)
    tiled, boxed = truths(colony.birds)
    surer = tiled[~tiled.scored | (tiled.groupby("number").score.rank(pct=True) > 0.5)]  # fewer false alarms
    some = tiled[tiled.scored].sample(frac=1, random_state=0).groupby("number").head(ALTERED)
    print(f"\n{'macro-F1, every bird named':54} scored          all | sample masked swapped moved")
    for title, table, split, trials in (
        ("tiles", tiled, from_other_tiles, [(colony.features, colony.xy), *colony.trials(some)]),
        ("tiles, surer half", surer, from_other_tiles, []),
        ("drawn boxes", boxed, from_some_tiles, []),
    ):
        for count, (way, settings) in itertools.product((2, 3), WAYS.items()):
            rng, kept, rows = np.random.default_rng(0), some[some.number < count], []
            for _ in range(DRAWS):
                labels, scored = split(table[table.number < count], rng)
                classifier = colony.learn(labels, *settings)
                cases = [(scored, (colony.features, colony.xy)), *((kept, trial) for trial in trials)]
                named = [(birds, classifier.chances(*case).argmax(axis=1)[birds.index]) for birds, case in cases]
                rows.append([len(scored), *(f1_score(birds.number, guess, average="macro") for birds, guess in named)])
            (n, whole, *parts), spread = np.mean(rows, axis=0), np.std(rows, axis=0)[1]
            name = f"{title}, {count} species, {way}"
            print(f"{name:54} {n:6.0f} {whole:6.3f}±{spread:.3f} |", *(f"{part:6.2f}" for part in parts), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["BIRD_DETECTOR_CACHE"] = scratch
        accuracy(timings(Path(scratch)))
