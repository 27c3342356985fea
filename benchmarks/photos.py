"""The ``photos`` tool: agreement on real missions, counts on simulated ones, and speed.

python -m benchmarks.photos [agreement] [counts] [speed] [growth] [large]

Simulated missions are kept in the cache folder, so the first run takes longer.
"""

import dataclasses
import hashlib
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio
import rasterio
import shapely
from rasterio.windows import Window

import bird_detector
from bird_detector.detectors.cache import cache_folder
from bird_detector.detectors.detections import Detections, nms
from bird_detector.pipelines.photos.shots import place_by_tags
from bird_detector.pipelines.photos.tool import line_up, read_photos
from bird_detector.pipelines.workers import open_workers
from bird_detector.spec.tools.photos import PhotosOptions

from .measure import best, tool
from .missions import Ground, Plan, fly, true_places

DATA = Path(os.environ.get("BIRD_DATA") or Path(__file__).parents[2] / "shared/data")
COLONY = DATA / "tern-colony/colony.tif"
CACHE = cache_folder() / "benchmarks" / "photos"
SAME_BIRD_M = 0.15

DENSE, EDGE, ISLAND = Window(2000, 16400, 5600, 5400), Window(4200, 10400, 6400, 6400), Window(0, 10000, 11000, 13500)
MISSIONS = {
    "dense": (DENSE, Plan()),
    "shared errors": (DENSE, Plan(shared=True, declared=True, heading=30, seed=1)),
    "blank parts": (EDGE, Plan(lines=6, photos=7, heading=-20, seed=2)),
    "200 photos": (ISLAND, Plan(lines=10, photos=20, heading=15, seed=3)),
}
LARGE = ISLAND, Plan(size=(8192, 5460), focal_35mm=35, zoom=0.6, seed=4)


def cameras(folder, aligned=True, **options):
    """Each photo's camera by its name, and the terrain."""
    options = PhotosOptions(folder, "unused.gpkg", **options)
    found = read_photos(options)
    shots, crs, terrain = place_by_tags(found, options)
    if not aligned:
        return {shot.tags.path.name: shot.camera for shot in shots}, terrain
    with open_workers(None) as workers:
        flight = line_up(found, shots, terrain, crs, workers)
    return {each.shot.tags.path.name: each.camera for each in flight.placed}, flight.terrain


def on_map(table, pixels, placed, terrain):
    xy = np.empty((len(table), 2))
    for name, rows in table.groupby("image").indices.items():
        xy[rows] = terrain.pixel_to_world(placed[name], pixels[rows])[:, :2]
    return xy


def disagreement(mission, **options):
    """The distance between every two sightings of one checkpoint, and whether a turned photo has either."""
    points = pd.read_csv(mission / "checkpoints.csv")
    points[["x", "y"]] = on_map(points, points[["px", "py"]].to_numpy(), *cameras(mission / "images", **options))
    points["turned"] = points.image.between("DJI_0024", "DJI_0030")
    pairs = points.merge(points, on="point_id").query("image_x < image_y")
    return np.hypot(pairs.x_x - pairs.x_y, pairs.y_x - pairs.y_y), pairs.turned_x | pairs.turned_y


def agreement(_):
    mission = DATA / "mission-dji"
    print(f"{'mission-dji, metres':24}{'median':>8}{'95 %':>8}   with a turned photo")
    for name, options in {"tags alone": {"aligned": False}, "no DSM": {}, "DSM": {"dem": mission / "dsm.tif"}}.items():
        apart, turned = disagreement(mission, **options)
        print(
            f"{name:24}" + "".join(f"{q:8.2f}" for some in (apart, apart[turned]) for q in some.quantile([0.5, 0.95]))
        )


def reference(window, folder):
    """The birds that ``detect`` finds in a window of the colony."""
    with rasterio.open(COLONY) as file:
        area, crs = shapely.box(*file.window_bounds(window)), file.crs
    gpd.GeoSeries([area], crs=crs).to_file(folder / "aoi.gpkg")
    return points_of(
        bird_detector.detect(COLONY, folder / "detect.gpkg", aoi=folder / "aoi.gpkg", overwrite=True).output
    )


def points_of(path):
    return shapely.get_coordinates(pyogrio.read_dataframe(path, layer="birds").geometry.array)


def mission(window, plan, scratch):
    """Its folder, and its truth."""
    folder = CACHE / hashlib.sha256(repr((window, plan)).encode()).hexdigest()[:12]
    if not (folder / "truth.json").exists():
        shutil.rmtree(folder, ignore_errors=True)
        truth = fly(Ground.read(COLONY, window), plan, folder, reference(window, scratch) if plan.moving else ())
        (folder / "truth.json").write_text(json.dumps(truth))
    return folder, json.loads((folder / "truth.json").read_text())


def pairs_within(found, true, radius):
    """One to one, the closest first."""
    i, j = shapely.STRtree(shapely.points(true)).query(shapely.points(found), "dwithin", radius)
    pairs, used = {}, set()
    for k in np.argsort(np.hypot(*(found[i] - true[j]).T)):
        if i[k] not in pairs and j[k] not in used:
            pairs[i[k]] = j[k]
            used.add(j[k])
    return np.array([*pairs], int), np.array([*pairs.values()], int)


def fitted(birds, truth):
    """The birds' places after one similarity: that which best takes them to where their pixels really lie."""
    found, true = shapely.get_coordinates(birds.centroid.array), np.empty((len(birds), 2))
    pixels = birds[["px_xmin", "px_ymin", "px_xmax", "px_ymax"]].to_numpy().reshape(-1, 2, 2).mean(axis=1)
    for name, rows in birds.groupby("source").indices.items():
        true[rows] = true_places(truth, name, pixels[rows])
    here, there = ((xy - xy.mean(axis=0)) @ [1, 1j] for xy in (found, true))
    moved = here * np.vdot(here, there) / np.vdot(here, here)
    return np.column_stack([moved.real, moved.imag]) + true.mean(axis=0)


def compare(survey, truth, detected):
    """The survey's count, ``detect``'s on the same ground, the F1 of birds that kept still, and their median error."""
    birds = pyogrio.read_dataframe(survey, layer="birds")
    ground = shapely.union_all([shapely.from_wkt(photo["footprint"]) for photo in truth["photos"].values()])
    true = detected[shapely.intersects_xy(ground, detected)]
    found = fitted(birds, truth)

    def near(xy, spots):
        return shapely.dwithin(shapely.multipoints(np.reshape(spots, (-1, 2))), shapely.points(xy), SAME_BIRD_M)

    still = np.ones(len(found), bool)
    for name, spots in zip(truth["photos"], truth["moved"]["to"], strict=True):
        own = np.flatnonzero(birds.source == name)
        still[own] = ~near(found[own], spots)
    stayed = true[~near(true, truth["moved"]["from"])]
    i, j = pairs_within(found[still], stayed, SAME_BIRD_M)
    error = np.median(np.hypot(*(found[still][i] - stayed[j]).T))
    return len(found), len(true), 2 * len(i) / (still.sum() + len(stayed)), error


def plain_nms(folder, scratch):
    """The counts when every photo is searched in full and NMS merges them on the map: by the tags, then lined up."""
    table = pd.read_csv(bird_detector.detect(folder, scratch / "all.csv", overwrite=True).output)
    boxes = table[["xmin", "ymin", "xmax", "ymax"]].to_numpy()
    for aligned in False, True:
        placed = cameras(folder, aligned)
        corners = np.stack([on_map(table, boxes[:, pair], *placed) for pair in ([0, 1], [0, 3], [2, 1], [2, 3])])
        yield len(nms(Detections.of(np.hstack([corners.min(axis=0), corners.max(axis=0)]), table.score), 0.5))


def counts(scratch):
    print(f"{'mission':16}{'photos':>8}{'detect':>8}{'':8}{'F1':>7}{'error':>8}   NMS by tags, lined up")
    for name, (window, plan) in MISSIONS.items():
        folder, truth = mission(window, plan, scratch)
        survey = bird_detector.photos(folder, scratch / "photos.gpkg", overwrite=True).output
        count, expected, f1, error = compare(survey, truth, reference(window, scratch))
        merged = "".join(f"{n:8}" for n in plain_nms(folder, scratch)) if name == "dense" else ""
        print(f"{name:16}{count:8}{expected:8}{count / expected - 1:+8.1%}{f1:7.3f}{100 * error:5.1f} cm{merged}")


def timed(scratch, window, plan, in_full=True, rounds=2):
    folder, _ = mission(window, plan, scratch)
    jobs = {"photos": lambda: tool("photos", folder, "-o", scratch / "p.gpkg")}
    if in_full:
        size = f"{30 / 1.06 / plan.zoom:.0f}px"  # the same scale as that of ``photos``
        jobs["detect"] = lambda: tool("detect", folder, "-o", scratch / "d.csv")
        jobs["detect, scale given"] = lambda: tool("detect", folder, "-o", scratch / "d.csv", "--bird-size", size)
    runs = best(jobs, rounds)
    print(f"{plan.lines * plan.photos} photos of {plan.size[0]} x {plan.size[1]} px")
    for name, run in runs.items():
        ratio = "" if name == "photos" else f"   photos takes {runs['photos'].seconds / run.seconds:.2f} of this"
        print(f"  {name:22}{run.seconds:7.1f} s{run.megabytes:7.0f} MB{ratio}")
    return runs["photos"]


def speed(scratch):
    timed(scratch, *MISSIONS["dense"])
    timed(scratch, ISLAND, dataclasses.replace(MISSIONS["dense"][1], size=(4000, 3000)), rounds=1)


def growth(scratch):
    few, many = (timed(scratch, *MISSIONS[name], in_full=False, rounds=1) for name in ("dense", "200 photos"))
    print(f"Ten times the photos take {many.seconds / few.seconds:.1f} times as long")


def large(scratch):
    timed(scratch, *LARGE, rounds=1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        for part in sys.argv[1:] or ("speed", "growth"):
            {job.__name__: job for job in (agreement, counts, speed, growth, large)}[part](Path(temporary))
