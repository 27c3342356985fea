"""What training achieves.

adapt     100 points from a site that the starting model has not seen, scored on the site's other areas or photos
networks  Bird Detector's network, Faster R-CNN and RetinaNet on the tern colony: accuracy and speed through `detect`
tail      a drawn colony of 16 species with a long tail, with and without oversampling

Each run trains for 5 minutes, unless --minutes or --steps says otherwise.
"""

import argparse
import tempfile
import time
from pathlib import Path

import cv2
import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

import bird_detector
from bird_detector.detectors.model import load_model
from bird_detector.learning.evaluation.scoring import compare
from bird_detector.learning.metrics import CENTRE, Rule, score
from bird_detector.storage.labels import BOX
from bird_detector.storage.labels.marks import mark_table

from .scenes import COLONY

LABELS = COLONY.with_name("labels.gpkg")
PENGUINS = COLONY.parents[1] / "penguins"
POINTS = 100
TERN_REACH_M = 0.15  # the colony's points are good to this
#: Penguin photos. Choices about the method are made on the development ones, never on the scored ones.
LABELLED_PHOTOS, DEVELOPMENT_PHOTOS = (0, 3, 6, 9, 12, 15), (4, 7, 8)


class Terns:
    """Points come from the train areas, and the test areas are scored. For development: from area d, scored on a."""

    bird_size = "28cm"

    def __init__(self, folder, development=False):
        self.folder, self.imagery = folder, COLONY
        self.areas, self.birds = (gpd.read_file(LABELS, layer=name) for name in ("complete_areas", "birds"))
        if development:
            self.areas.loc[self.areas["area"] == "a", "split"] = "test"
        self.scored = self.areas[self.areas["area"] == "a" if development else self.areas.split == "test"]

    def labels(self, marking, points=POINTS):
        """The test areas are listed too, without their birds, so that training stays off them."""
        areas = self.areas[self.areas.split == "train"]
        birds = self.birds[self.birds["area"].isin(areas["area"])][["geometry"]]
        if marking == "partial":
            birds, areas = birds.sample(points, random_state=0), areas[:0]
        elif points:  # the areas from the north, as far as the last point
            birds = birds.iloc[np.argsort(-birds.geometry.y.to_numpy())]
            left, _, right, top = areas.total_bounds
            areas = areas.clip(shapely.box(left, birds.geometry.y.iloc[points - 1 : points + 1].mean(), right, top))
            birds = birds[:points]
        path = self.folder / f"terns-{marking}.gpkg"
        birds.to_file(path, layer="birds")
        pd.concat([areas, self.areas[self.areas.split == "test"]]).to_file(path, layer="complete_areas")
        return {"input": COLONY, "labels": path}

    def score(self, model, **options):
        aoi, output = self.folder / "scored.gpkg", self.folder / "found.gpkg"
        self.scored.to_file(aoi)
        bird_detector.detect(COLONY, output, model=model, aoi=aoi, score=0.05, overwrite=True, **options)
        found = gpd.read_file(output, layer="birds")
        truth = self.birds[self.birds["area"].isin(self.scored["area"])].buffer(TERN_REACH_M).bounds
        return score(found.get_coordinates(), found.score, truth)


class Penguins:
    bird_size = "6px"

    def __init__(self, folder, development=False):
        self.folder, table = folder, pd.read_csv(PENGUINS / "labels.csv")
        photo = table.image.str[5:7].astype(int)
        self.pool = table[photo.isin(LABELLED_PHOTOS)]
        self.truth = table[
            photo.isin(DEVELOPMENT_PHOTOS) if development else ~photo.isin(LABELLED_PHOTOS + DEVELOPMENT_PHOTOS)
        ]

    def labels(self, marking):
        birds = self.pool.sample(POINTS, random_state=0)
        if marking == "complete":  # whole tiles, the emptiest first, as many as stay within the points
            counts = self.pool.image.value_counts().sort_index().sort_values(kind="stable")
            birds = self.pool[self.pool.image.isin(counts.index[counts.cumsum() <= POINTS])]
        x, y = (birds.xmin + birds.xmax) / 2, (birds.ymin + birds.ymax) / 2
        path = self.folder / f"penguins-{marking}.csv"
        birds.assign(xmin=x, xmax=x, ymin=y, ymax=y).to_csv(path, index=False)
        return {"input": [PENGUINS / name for name in birds.image.unique()], "labels": path, "marking": marking}

    def score(self, model, **options):
        names, output = pd.Index(self.truth.image.unique()), self.folder / "found.csv"
        bird_detector.detect(
            [PENGUINS / name for name in names], output, model=model, score=0.05, overwrite=True, **options
        )
        found = pd.read_csv(output)
        groups = {"found_groups": names.get_indexer(found.image), "truth_groups": names.get_indexer(self.truth.image)}
        return score(found[BOX], found.score, self.truth[BOX], **groups)


def budget(arguments):
    return {"steps": arguments.steps} if arguments.steps else {"minutes": arguments.minutes}


def row(name, curve, model, *more):
    tally = curve.at(threshold := load_model(model).card.threshold)
    print(f"{name:28} {curve.ap:6.3f} {threshold:9.2f} {tally.f1:6.3f} {tally.count_error:+7.1%}", *more, flush=True)


def adapt(arguments, folder):
    site = {"terns": Terns, "penguins": Penguins}[arguments.site](folder, arguments.development)
    print(f"{arguments.site:28}     AP threshold     F1   count  CPU s")
    row("before, with the size given", site.score(arguments.start, bird_size=site.bird_size), arguments.start)
    for marking in arguments.marking:
        started, model = time.process_time(), folder / f"{marking}.onnx"
        bird_detector.train(**site.labels(marking), output=model, model=arguments.start, **budget(arguments))
        spent = time.process_time() - started
        row(f"{POINTS} points, {marking}", site.score(model), model, f"{spent:6.0f}")


def networks(arguments, folder):
    """Each learns from all the points of the train areas."""
    site = Terns(folder)
    print(f"{'':28}     AP threshold     F1   count  CPU s  detect: CPU s a megapixel")
    for network in arguments.network:
        started, model = time.process_time(), folder / f"{network}.onnx"
        labels = site.labels("complete", points=None)
        own = {"model": arguments.start} if network == "centres" else {"tile": arguments.tile}
        bird_detector.train(**labels, output=model, network=network, **own, **budget(arguments))
        trained = time.process_time()
        curve = site.score(model)
        megapixels = site.scored.area.sum() / 0.01061**2 / 1e6
        row(network, curve, model, f"{trained - started:6.0f}", f"{(time.process_time() - trained) / megapixels:7.1f}")


SPECIES = [f"species {number:02d}" for number in range(16)]
#: Each species is a back and a head of these colours, so that only the two together tell it.
BACKS = [(225, 225, 222), (150, 155, 165), (120, 90, 65), (45, 45, 50)]
HEADS = [(30, 30, 30), (245, 245, 240), (200, 70, 45), (225, 190, 60)]


def draw_species(path, counts, seed):
    """Photos of sand with birds scattered on it, and their labels."""
    random, rows = np.random.default_rng(seed), []
    path.mkdir()
    kinds = random.permutation(np.repeat(np.arange(16), counts))
    grid = np.stack(np.meshgrid(*[np.arange(40, 640, 80)] * 2), axis=-1).reshape(-1, 2)
    for number, start in enumerate(range(0, len(kinds), 24)):
        mottle = cv2.resize(random.normal(1, 0.08, (32, 32, 1)), (640, 640))[..., None]
        picture = (
            (np.array([172, 146, 108]) * mottle + random.normal(0, 5, (640, 640, 3))).clip(0, 255).astype(np.uint8)
        )
        for kind, spot in zip(kinds[start : start + 24], random.permutation(grid), strict=False):
            centre, angle, length = spot + random.uniform(-22, 22, 2), random.uniform(0, 360), random.uniform(22, 27)
            forward = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
            for place, axes, colour in (
                (centre + 3, (length, length / 2), (95, 78, 56)),
                (centre, (length, length / 2), BACKS[kind % 4]),
                (centre + 0.36 * length * forward, (7, 6), HEADS[(kind + kind // 4) % 4]),
            ):
                shade = np.clip(colour + random.normal(0, 8, 3), 0, 255).tolist()
                cv2.ellipse(picture, (place.tolist(), axes, angle), shade, cv2.FILLED, cv2.LINE_AA)
            half = length / 2 * np.hypot(forward, forward[::-1] / 2) + 1
            rows.append((f"{number}.png", *(centre - half), *(centre + half), SPECIES[kind]))
        cv2.imwrite(str(path / f"{number}.png"), cv2.GaussianBlur(picture, (0, 0), 0.7)[..., ::-1])
    table = pd.DataFrame(rows, columns=["image", *BOX, "label"])
    table.to_csv(path / "labels.csv", index=False)
    return table


def tail(arguments, folder):
    """From 1,000 birds of the commonest species to 6 of the rarest. Other photos, with 20 of each, are scored."""
    counts = np.geomspace(1000, 6, 16).round().astype(int)
    draw_species(folder / "colony", counts, 0)
    truth = draw_species(folder / "scored", np.full(16, 20), 1)
    groups = {"common": range(4), "middle": range(4, 10), "rare": range(10, 16)}
    print(
        "Mean F1 of the species",
        *(f"{name} ({counts[own[0]]} to {counts[own[-1]]} birds)" for name, own in groups.items()),
        "all",
        sep="  ",
    )
    for oversample in arguments.oversample:
        model, found = folder / f"{oversample}.onnx", folder / f"{oversample}.csv"
        labels = folder / "colony" / "labels.csv"
        bird_detector.train(
            labels.parent, labels, model, model=arguments.start, oversample=oversample, **budget(arguments)
        )
        bird_detector.detect(folder / "scored", found, model=model)
        tables = (mark_table(table.rename(columns={"label": "species"})) for table in (pd.read_csv(found), truth))
        classes = compare(*tables, rule=Rule(CENTRE)).figures["classes"]
        f1 = np.array([classes[name]["f1"] for name in SPECIES])
        print(
            f"oversample {oversample:<11}",
            *(f"{f1[list(own)].mean():24.3f}" for own in groups.values()),
            f"{f1.mean():8.3f}",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    parsers = {run: commands.add_parser(run.__name__) for run in (adapt, networks, tail)}
    for run, command in parsers.items():
        command.set_defaults(run=run)
        command.add_argument(
            "--start", required=run is adapt, default="birds", help="a model that has not seen the site"
        )
        command.add_argument("--minutes", type=float, default=5, help="of each training run")
        command.add_argument("--steps", type=int, help="in place of minutes, on a busy machine")
    parsers[adapt].add_argument("--site", choices=["terns", "penguins"], default="terns")
    parsers[adapt].add_argument(
        "--marking", nargs="+", choices=["complete", "partial"], default=["complete", "partial"]
    )
    parsers[adapt].add_argument("--development", action="store_true", help="score other ground, to compare methods")
    parsers[networks].add_argument("--network", nargs="+", default=["centres", "faster-rcnn", "retinanet"])
    parsers[networks].add_argument("--tile", type=int, default=640)
    parsers[tail].add_argument("--oversample", nargs="+", type=float, default=[0, 0.5, 1])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        arguments.run(arguments, Path(folder))


if __name__ == "__main__":
    main()
