"""Surveys with known colonies. Shapes are in metres, east and north of ORIGIN."""

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio
import shapely

ORIGIN, CRS = np.array([321_234.0, 1_501_234.0]), 32628
GROUND = shapely.box(0, 0, 300, 200)
DISC = shapely.Point(50, 50).buffer(20)
ELL = shapely.box(120, 20, 180, 80) - shapely.box(140, 40, 180, 80)
RING = shapely.Point(60, 140).buffer(30) - shapely.Point(60, 140).buffer(15)


def scatter(shape, density, seed=0):
    """Birds at random, so many a square metre."""
    left, bottom, right, top = shape.bounds
    xy = np.random.default_rng(seed).uniform(
        (left, bottom), (right, top), (round(density * (right - left) * (top - bottom)), 2)
    )
    return xy[shapely.contains_xy(shape, xy)]


def nests(shape, spacing, seed=0):
    """Birds that keep their distance."""
    left, bottom, right, top = shape.bounds
    xy = np.stack(np.meshgrid(np.arange(left, right, spacing), np.arange(bottom, top, spacing * 0.866)), axis=-1)
    xy[::2, :, 0] += spacing / 2
    xy = xy.reshape(-1, 2)
    xy += np.random.default_rng(seed).normal(0, spacing / 8, xy.shape)
    return xy[shapely.contains_xy(shape, xy)]


def placed(shapes, crs=CRS, **fields):
    moved = shapely.transform(np.array(shapes, object), lambda xy: xy + ORIGIN)
    return gpd.GeoDataFrame(fields, geometry=gpd.array.from_shapely(moved, CRS)).to_crs(crs)


def local(layer):
    return shapely.transform(np.asarray(layer.to_crs(CRS).geometry.array), lambda xy: xy - ORIGIN)


def points(birds, crs=CRS, field="species", **fields):
    """``birds`` holds each species' positions."""
    names = np.repeat(list(birds), [len(xy) for xy in birds.values()]).astype(str)
    return placed(shapely.points(np.concatenate([np.empty((0, 2)), *birds.values()])), crs, **{field: names}, **fields)


def write_survey(path, birds, ground=GROUND, crs=CRS, status="detected", **record):
    """The birds that lie on ``ground``, as a detection would leave them."""
    table = points(birds, crs, status=status, score=0.9)
    table = table[shapely.intersects(ground, local(table))]
    pyogrio.write_dataframe(table, path, layer="birds", geometry_type="Point")
    pyogrio.write_dataframe(placed([ground.segmentize(5)], crs, pixel_cm=[1.2]), path, layer="coverage")
    record = {"format": 1, "created": path.name, "model": "birds", "threshold": 0.4, "software": "Simulation", **record}
    pyogrio.write_dataframe(pd.DataFrame([record]), path, layer="survey")
    return path


def check_plots(path, false_share=0.1):
    """Draw plots, and reject some of the birds in them as a person would."""
    import bird_detector

    bird_detector.sample(path, path)
    plots, birds = (gpd.read_file(path, layer=name) for name in ("plots", "birds"))
    seen = birds.intersects(plots.union_all())
    birds.loc[seen, "status"] = np.where(
        np.random.default_rng(1).random(seen.sum()) < false_share, "rejected", "confirmed"
    )
    pyogrio.write_dataframe(birds, path, layer="birds")
    pyogrio.write_dataframe(plots.assign(checked=1), path, layer="plots")
    return path


def iou(one, other):
    return (one & other).area / (one | other).area
