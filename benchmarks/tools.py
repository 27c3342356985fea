"""Every tool's time through Python, the command line and the real QGIS, on a small input and on a large one.

    python -m benchmarks.tools [--small] [TOOL...]

The inputs are simulated. The large survey has ten times the tern colony's birds, and the large imagery is ten times
the small. Python's times are of the call alone, with the tool already imported; the others include starting the engine.
"""

import argparse
import compileall
import functools
import json
import logging
import os
import sys
import tempfile
import time
from pathlib import Path

import geopandas as gpd
import matplotlib
import numpy as np
import pyogrio
import pyproj
import rasterio
import shapely
from affine import Affine

from bird_detector.imagery.simulate import PIXEL_M, draw_colony
from bird_detector.imagery.simulate_sky import Sky, write_video
from bird_detector.spec.tools import all_tools

from . import missions
from .measure import best, run

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from agency import simulated
from foreign import graphs
from plugin import real_qgis

CRS, PLACE = simulated.CRS, Affine(PIXEL_M, 0, 320_000, 0, -PIXEL_M, 1_500_000)
FACTS = {"site": "Island", "date": "2026-05-01"}
IN_QGIS = """
import json, os, time, processing
seconds = []
for algorithm, parameters, cache in json.load(open("jobs.json")):
    os.environ["BIRD_DETECTOR_CACHE"] = cache
    start = time.perf_counter()
    processing.run("birddetector:" + algorithm, parameters)
    seconds.append(time.perf_counter() - start)
with open("seconds.json", "w") as file:
    json.dump(seconds, file)
"""


class Inputs:
    """Each is made when it is first asked for."""

    def __init__(self, folder, large):
        self.folder, self.times, self.birds = folder, 10 if large else 1, 220_000 if large else 2_200
        folder.mkdir()

    @functools.cached_property
    def survey(self):
        """Six colonies of terns, with gulls around them and checked plots. Its labels go beside it."""
        radius = np.sqrt(0.95 * self.birds / 6 / 7.2 / np.pi)
        ground = shapely.box(0, 0, 18 * radius, 12 * radius)
        discs = shapely.buffer(shapely.points((np.array([*np.ndindex(3, 2)]) + 0.5) * 6 * radius), radius)
        terns = np.vstack([simulated.nests(disc, 0.4, seed) for seed, disc in enumerate(discs)])
        kinds = {"Royal Tern": terns, "Gull": simulated.scatter(ground, 0.05 * self.birds / ground.area)}
        birds, rng = simulated.points(kinds, status="detected", source="colony.tif"), np.random.default_rng(0)
        pyogrio.write_dataframe(
            birds[rng.random(len(birds)) < 0.95].assign(status="added"), self.folder / "labels.gpkg"
        )
        boxes = (
            birds.bounds.set_axis(["box_xmin", "box_ymin", "box_xmax", "box_ymax"], axis=1) + np.repeat([-1, 1], 2) / 6
        )
        birds = birds.assign(bird_id=birds.index + 1, code="", score=rng.uniform(0.4, 1, len(birds)), size_cm=33.0)
        birds = birds.assign(model_cls=birds.species, named_by="model", name_score=0.9, **boxes)
        path = simulated.write_survey(self.folder / "survey.gpkg", {}, ground)
        pyogrio.write_dataframe(birds, path, layer="birds")
        return simulated.check_plots(path)

    @functools.cached_property
    def raster(self):
        """A drawn colony, repeated. Its birds go beside it, and labels of two species for 40 of them."""
        picture, xy = draw_colony()
        steps = np.array([*np.ndindex(2, self.times)]) * picture.shape[1::-1]
        points = shapely.points(np.column_stack(PLACE @ (steps[:, None] + xy).reshape(-1, 2).T))
        birds = gpd.GeoDataFrame({"status": "detected", "size_cm": [38.0] * len(points)}, geometry=points, crs=CRS)
        birds.to_file(self.folder / "unnamed.gpkg")
        birds[:40].assign(species=["Royal Tern", "Gull"] * 20, status="added").to_file(self.folder / "examples.gpkg")
        pixels, path = np.tile(picture, (self.times, 2, 1)).transpose(2, 0, 1), self.folder / "colony.tif"
        size = pixels.shape[::-1]
        with rasterio.open(path, "w", "GTiff", *size, CRS, PLACE, "uint8", tiled=True, compress="deflate") as file:
            file.write(pixels)
        return path

    @functools.cached_property
    def photos(self):
        plan = missions.Plan(1 + 4 * (self.times > 1), 3 + 3 * (self.times > 1), (1200, 900), moving=0)
        picture, _ = draw_colony(1400 + 360 * plan.lines, 1100 + 270 * plan.photos)
        missions.fly(missions.Ground(picture, PLACE, pyproj.CRS(CRS)), plan, self.folder / "photos")
        return self.folder / "photos"

    @functools.cached_property
    def clip(self):
        sky = Sky(1280, 720, seconds=2 * self.times, birds=2 * self.times)
        write_video((frame for frame, _ in sky.frames()), self.folder / "sky.mp4", sky.fps)
        return self.folder / "sky.mp4"

    def job(self, command):
        """What the input is, and the tool's options. The output is named without its folder."""
        folder, times = self.folder, self.times
        if command == "doctor":
            return "", {}
        if command == "import-model":
            model = graphs.write(folder / "foreign.onnx", graphs.V8)
            return "a tiny YOLO", {"input": model, "classes": "Tern, Gull", "output": "model.onnx"}
        if command == "photos":
            return f"{3 * times} photos", {"input": self.photos, "output": "birds.gpkg"}
        if command == "video":
            return f"{2 * times} s of 720p", {"input": self.clip, "output": "birds.csv"}
        if command == "detect":
            return f"{3.5 * times:g} MP", {"input": self.raster, "output": "birds.gpkg"}
        if command == "species":
            values = {"imagery": self.raster, "input": folder / "unnamed.gpkg", "labels": folder / "examples.gpkg"}
            return f"{pyogrio.read_info(values['input'])['features']:,} birds", {**values, "output": "named.gpkg"}
        values = {
            "count": {"output": "counts.csv"},
            "sample": {"output": "plots.gpkg"},
            "colonies": {"output": "colonies.gpkg"},
            "change": {"after": self.survey, "output": "change.gpkg"},
            "export": {**FACTS, "output": "agency.zip"},
            "report": {**FACTS, "output": "report.html"},
            "evaluate": {"truth": folder / "labels.gpkg", "output": "accuracy.json"},
        }
        return f"{self.birds:,} birds", {"input": self.survey, **values[command]}


def afresh(values, scratch):
    """The options with an output in a new folder, which also holds the run's cache."""
    folder = os.environ["BIRD_DETECTOR_CACHE"] = tempfile.mkdtemp(dir=scratch)
    return {name: str(Path(folder, value) if name == "output" else value) for name, value in values.items()}


def in_python(tool, values):
    function, start = tool.load(), time.perf_counter()
    function(**values)
    return time.perf_counter() - start


def in_qgis(jobs, scratch):
    folder, listed = scratch / "qgis", []
    real_qgis.new_profile(folder, real_qgis.build_zip(scratch))
    compileall.compile_dir(folder, quiet=1)  # as it is after its first use
    for tool, _, values in jobs:
        parameters = {name.upper(): value for name, value in afresh(values, scratch).items()}
        listed.append((tool.algorithm.replace("doctor", "setup"), parameters, os.environ["BIRD_DETECTOR_CACHE"]))
    (folder / "jobs.json").write_text(json.dumps(listed))
    ended = real_qgis.run_code(
        folder, IN_QGIS, BIRD_DETECTOR_PYTHON=sys.executable, MPLCONFIGDIR=matplotlib.get_cachedir()
    )
    if ended.returncode:
        raise SystemExit(ended.stdout)
    return json.loads((folder / "seconds.json").read_text())


def main():
    tools = {tool.command: tool for tool in all_tools() if tool.command != "train"}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="leave the large inputs out")
    parser.add_argument("tools", nargs="*", help=", ".join(tools))
    asked = parser.parse_args()
    logging.disable()
    command = (sys.executable, "-m", "bird_detector")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        sizes = [Inputs(scratch / "small", False), Inputs(scratch / "large", True)]
        jobs = [
            (tools[name], *inputs.job(name))
            for name in asked.tools or tools
            for inputs in sizes[: 1 if asked.small or name in ("doctor", "import-model") else 2]
        ]
        print("| Tool | Input | Python | Command line | Its memory | QGIS | QGIS adds |\n" + "|---" * 7 + "|")
        usage = best({"help": lambda: run(*command, "--help")})["help"]
        print(f"| `--help` | | | {usage.seconds:.2f} s | | | |", flush=True)
        for (tool, size, values), qgis in zip(jobs, in_qgis(jobs, scratch), strict=True):
            python = in_python(tool, afresh(values, scratch))
            line = run(*command, *tool.arguments(afresh(values, scratch)))
            times = f"{python:.1f} s | {line.seconds:.1f} s | {line.megabytes:,.0f} MB | {qgis:.1f} s"
            print(f"| `{tool.command}` | {size} | {times} | {qgis - line.seconds:+.1f} s |", flush=True)


if __name__ == "__main__":
    main()
