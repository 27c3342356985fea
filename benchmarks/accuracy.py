"""How accurate the bundled models are, through `detect`.

colony  F1 in the tern colony's test areas, and the counts beside the census
alarms  false alarms on bird-free photos that set neither weights nor thresholds
sites   centre-in-box AP and F1 at each site, by the model that was trained without it
"""

import argparse
import dataclasses
import tempfile
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
from PIL import Image

import bird_detector
from bird_detector.detectors.model import load_model
from bird_detector.learning.metrics import CENTRE, DISTANCE, Rule, as_boxes, score

from .scenes import COLONY, ROOT

DATA = COLONY.parents[1]
CORNERS = ["xmin", "ymin", "xmax", "ymax"]
ON_THE_RASTER = 21_100  # 2 % of the census lies outside it
CENSUS = {"Royal Tern": 19_742, "Gull": 975, "Caspian Tern": 450, "Great Cormorant": 72, "Great White Pelican": 43}
BIRD_FREE = {
    "Caliterra": [DATA / "no-birds" / f"caliterra_{number}.jpg" for number in (9384, 9399)],
    "Seneca": [DATA / "mission-sensefly" / f"IMG_0{number}.jpg" for number in (447, 448, 449)],
}
SITES = {
    "albatrosses": ("colony-tiles", "albatross"),
    "chinstraps": ("colony-tiles", "chin"),
    "penguins": ("penguins", ""),
}
FLOOR = 0.05  # AP needs the weak detections too
TERN_REACH_M = 0.15


def marked_terns(split):
    areas, birds = (gpd.read_file(COLONY.with_name("labels.gpkg"), layer=name) for name in ("complete_areas", "birds"))
    return areas[areas.split == split], birds[birds.split == split].get_coordinates().to_numpy()


def birds_within(survey, areas):
    birds = gpd.read_file(survey, layer="birds")
    birds = birds[birds.within(areas.union_all())]
    return birds.get_coordinates().to_numpy(), birds.score


def colony(model, folder):
    result = bird_detector.detect(COLONY, folder / "colony.gpkg", model=model, overwrite=True)
    areas, truth = marked_terns("test")
    tally = score(*birds_within(result.output, areas), truth, Rule(DISTANCE, TERN_REACH_M)).at()
    print(f"  {tally}")
    figures = {
        "F1 within 15 cm, tern colony, test areas": round(tally.f1, 3),
        f"Count of the tern colony (census: about {ON_THE_RASTER:,})": result.count,
    }
    if set(result.counts) & set(CENSUS):
        figures |= {f"Count of {name} (census: {n:,})": result.counts.get(name, 0) for name, n in CENSUS.items()}
    return figures


def alarms(model, folder):
    figures = {}
    for site, photos in BIRD_FREE.items():
        count = bird_detector.detect(photos, folder / "alarms.csv", model=model, overwrite=True).count
        megapixels = sum(np.prod(Image.open(photo).size) for photo in photos) / 1e6
        figures[f"False alarms in 10 MP, on {megapixels:.0f} MP of bird-free photos from {site}"] = round(
            float(10 * count / megapixels), 1
        )
    return figures


def terns_curve(model, folder, given):
    """In the train areas: the test areas take no part in any choice. Each point stands for a box of 30 cm."""
    areas, truth = marked_terns("train")
    areas.to_file(folder / "areas.gpkg")
    options = {"aoi": folder / "areas.gpkg", "score": FLOOR, "bird_size": "28cm" if given else None}
    survey = bird_detector.detect(COLONY, folder / "terns.gpkg", model=model, overwrite=True, **options).output
    boxes = as_boxes(truth) + np.repeat([-TERN_REACH_M, TERN_REACH_M], 2)
    return score(*birds_within(survey, areas), boxes, Rule(CENTRE))


def stills_curve(model, folder, given, source, prefix):
    """The given length is the median box of the picture or, for the penguin tiles, of them all."""
    truth = pd.read_csv(DATA / source / "labels.csv")
    images = sorted((DATA / source).glob(f"{prefix}*.jpg"))
    truth = truth[truth.image.isin([image.name for image in images])]
    lengths = np.maximum(truth.xmax - truth.xmin, truth.ymax - truth.ymin)
    tables = []
    for batch in [images] if source == "penguins" else [[image] for image in images]:
        size = f"{lengths[truth.image.isin([image.name for image in batch])].median()}px" if given else None
        bird_detector.detect(batch, folder / "site.csv", model=model, score=FLOOR, bird_size=size, overwrite=True)
        tables.append(pd.read_csv(folder / "site.csv"))
    found, numbers = pd.concat(tables), {image.name: number for number, image in enumerate(images)}
    groups = (table.image.map(numbers).to_numpy(int) for table in (found, truth))
    return score(found[CORNERS], found.score, truth[CORNERS], Rule(CENTRE), *groups)


def sites(work, folder):
    figures, threshold = {}, load_model("birds").card.threshold
    for scale, prefix in (("given", "judged-"), ("found", "judged-"), ("given", ""), ("found", "")):
        models, given = {site: work / f"{prefix}without-{site}.onnx" for site in ("terns", *SITES)}, scale == "given"
        curves = {"terns": terns_curve(models["terns"], folder, given)}
        curves |= {site: stills_curve(models[site], folder, given, *where) for site, where in SITES.items()}
        mean = round(float(np.mean([curve.ap for curve in curves.values()])), 3)
        scores = (f"{site} {curve.ap:.3f} (F1 {curve.at(threshold).f1:.2f})" for site, curve in curves.items())
        print(f"  scale {scale}{'' if prefix else ', no second look'}: {', '.join(scores)}; mean {mean}")
        if prefix:
            figures[f"Mean centre-in-box AP at four sites left out in turn, scale {scale} (development score)"] = mean
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["colony", "alarms"], help="colony, alarms, sites")
    parser.add_argument("--work", type=Path, default=ROOT / "runs" / "bundled", help="holds the left-out models")
    parser.add_argument("--record", action="store_true", help="write the figures into the models' cards")
    options = parser.parse_args()
    if not COLONY.exists():
        print(f"Skipped: BIRD_DATA has no real surveys ({DATA}).")
        return
    with tempfile.TemporaryDirectory() as name:
        for model in ("birds", "west-african-seabirds"):
            print(model)
            figures = colony(model, Path(name)) if "colony" in options.parts else {}
            figures |= alarms(model, Path(name)) if "alarms" in options.parts else {}
            if model == "birds":
                figures |= sites(options.work, Path(name)) if "sites" in options.parts else {}
            for measure, figure in figures.items():
                print(f"  {measure}: {figure:,}")
            if options.record:
                from bird_detector.learning.bundled.publish import bundle

                known = load_model(model)
                card = dataclasses.replace(known.card, accuracy=known.card.accuracy | figures)
                bundle(known.path, card, known.path.parent)


if __name__ == "__main__":
    main()
