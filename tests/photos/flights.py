"""Small missions over drawn ground, whose birds are red spots that a model finds without fail."""

import dataclasses
import functools

import cv2
import numpy as np
import pyogrio
import pyproj
import shapely
from affine import Affine

from benchmarks.missions import Ground, Plan
from benchmarks.photos import fitted, pairs_within
from bird_detector.detectors.detections import Detections

CRS = pyproj.CRS.from_epsg(32628)
PLAN = Plan(lines=3, photos=4, size=(800, 600), moving=0)
EXACT = 0.0, 0.0, 0.0, 0.0


def plan(**changes):
    return dataclasses.replace(PLAN, **changes)


@functools.cache
def ground(birds=2500, water=0.0, pixel=0.025, side=2200, east=320_000):
    """The ground, and its birds on the map. ``water`` is the share of it, from the west, that has no texture."""
    rng = np.random.default_rng(0)
    noise = sum(cv2.resize(rng.normal(size=(side // n, side // n)), (side, side)) for n in (4, 10, 30))
    noise[:, : int(water * side)] = 0
    pixels = (np.array([90, 120, 100]) + 16 * noise[..., None]).clip(20, 200).astype(np.uint8)
    cells = (side - 40) // 24
    spots = 20 + 24 * np.column_stack(np.divmod(rng.choice(cells**2, birds, replace=False), cells))
    spots += rng.integers(-4, 5, spots.shape)
    for spot in spots.tolist():
        cv2.circle(pixels, spot, 5, (255, 30, 30), cv2.FILLED)
    transform = Affine(pixel, 0, east, 0, -pixel, 1_510_000)
    return Ground(pixels, transform, CRS), np.column_stack(transform @ (spots.T + 0.5))


def decode_spots(outputs, card, size, floor):
    red, green = outputs["pixels"][0, ..., :2].astype(np.int16).transpose(2, 0, 1)
    stats = cv2.connectedComponentsWithStats((red - green > 100).view(np.uint8))[2][1:]
    stats = stats[stats[:, 4] > 3]
    return Detections.of(np.hstack([stats[:, :2], stats[:, :2] + stats[:, 2:4]]), np.full(len(stats), 0.9))


def table(result, layer="birds"):
    return pyogrio.read_dataframe(result.output, layer=layer)


def shown(truth):
    return shapely.union_all([shapely.from_wkt(photo["footprint"]) for photo in truth["photos"].values()])


def mistakes(result, truth, birds, within=0.1):
    """The birds missed, and those false or counted twice, after one similarity. Any that the last edge cuts may be."""
    found = fitted(table(result), truth)
    inner = shown(truth).buffer(-0.6)
    i, j = pairs_within(found, birds, within)
    assert len(i) > 10
    return tuple(
        int(shapely.intersects_xy(inner, np.delete(xy, paired, axis=0)).sum())
        for xy, paired in ((birds, j), (found, i))
    )


def off_by(result, birds):
    """The median distance from a bird found to the nearest true one, with no fit."""
    return np.median(shapely.distance(table(result).geometry.array, shapely.multipoints(birds)))
