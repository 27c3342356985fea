"""The steps after detection: their time beside detection's, how it grows with the birds, and the outlines' accuracy."""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import shapely

from bird_detector.census.outlines import find_colonies

from .measure import best, tool

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))
from agency import simulated  # noqa: E402

COLONY = Path(os.environ.get("BIRD_DATA") or ROOT.parent / "shared/data") / "tern-colony/colony.tif"
FACTS = ("--site", "Island", "--date", "2026-05-01")


def steps(survey, folder):
    return {
        "colonies": lambda: tool("colonies", survey, "-o", folder / "colonies.gpkg"),
        "export": lambda: tool("export", survey, "-o", folder / "agency.zip", *FACTS),
        "report": lambda: tool("report", survey, "-o", folder / "r.html", "--pdf", folder / "r.pdf", *FACTS),
    }


def after_detection(folder):
    survey = folder / "colony.gpkg"
    runs = best({"detect": lambda: tool("detect", COLONY, "-o", survey), **steps(survey, folder)}, rounds=2)
    for name, run in runs.items():
        print(f"{name:10}{run.seconds:7.1f} s{run.megabytes:7.0f} MB")
    detect = runs.pop("detect").seconds
    print(f"The steps after detection take {sum(run.seconds for run in runs.values()) / detect:.2f} times as long\n")


def growth(folder):
    """Two species in one colony each, at random, among strays."""
    runs = []
    for count in (100_000, 1_000_000):
        side = np.sqrt(count / 4)
        ground = shapely.box(0, 0, 3 * side, side)
        birds = {
            "Royal Tern": simulated.scatter(shapely.box(0, 0, side, side), 3.5),
            "Gull": np.vstack(
                [simulated.scatter(shapely.box(2 * side, 0, 3 * side, side), 0.494), simulated.scatter(ground, 0.002)]
            ),
        }
        survey = simulated.write_survey(folder / f"{count}.gpkg", birds, ground)
        change = {"change": lambda survey=survey: tool("change", survey, survey, "-o", folder / "change.gpkg")}
        runs.append(best(steps(survey, folder) | change, rounds=1))
    print(f"{'birds':10}{'100,000':>9}{'1,000,000':>11}{'ratio':>7}{'memory':>10}")
    for name, few in runs[0].items():
        many = runs[1][name]
        ratio = many.seconds / few.seconds
        print(f"{name:10}{few.seconds:7.1f} s{many.seconds:9.1f} s{ratio:7.1f}{many.megabytes:7.0f} MB")


def accuracy():
    """Three shapes and five seeds each, among 180 strays."""
    print(f"{'birds':10}{'a square metre':>15}{'least IoU':>11}{'mean':>7}{'false colonies':>16}")
    for name in ("at random", "spaced"):
        for density in (0.25, 1, 4):
            scores, false = [], 0
            for shape in (simulated.DISC, simulated.ELL, simulated.RING):
                for seed in range(5):
                    own = (
                        simulated.scatter(shape, density, seed)
                        if name == "at random"
                        else simulated.nests(shape, (0.866 * density) ** -0.5, seed)
                    )
                    xy = np.vstack([own, simulated.scatter(simulated.GROUND, 0.003, seed + 10)])
                    found = [colony.outline for colony in find_colonies(xy, simulated.GROUND.area, None, None, 20)]
                    scores.append(simulated.iou(shapely.union_all(found), shape))
                    false += sum(not outline.intersects(shape) for outline in found)
            print(f"{name:10}{density:15g}{min(scores):11.3f}{np.mean(scores):7.3f}{false:16}")
    print()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        if sys.argv[1:] == ["growth"]:  # it takes minutes
            growth(Path(name))
        else:
            accuracy()
            after_detection(Path(name))
