"""Birds seen again on other ground and in other light."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator

from ...detectors.classifier import Floats
from ...imagery.crops import Crops
from ...pipelines.classifying import Viewer, in_threads

_BATCH = 64


def changes(viewer: Viewer, xy: Floats, sides_cm: Floats) -> tuple[Floats, Floats]:
    """How these birds' features change on the ground beside another of them, and in another light and heading."""
    side, rng = viewer.network.pixels, np.random.default_rng(0)
    wide = np.concatenate([crops for _, crops in viewer.crops(xy, 2 * sides_cm, 2 * side)])
    middle = slice(side // 2, side // 2 + side)
    views = [
        wide[:, middle, middle],
        rng.permutation(wide[:, :side, :side]),
        [_relit(rng, each, side) for each in wide],
    ]

    def look(crops: Crops) -> tuple[Floats, Floats]:
        plain, ground, relit = crops
        features, masks = viewer.network.outlined(plain)
        opacity = (2.5 * masks[..., None] - 0.25).clip(0, 1)
        moved = (plain * opacity + ground * (1 - opacity)).astype(np.uint8)
        return viewer.network(moved) - features, viewer.network(relit) - features

    parts = np.array_split(np.arange(len(wide)), 1 + len(wide) // _BATCH)
    stacked = np.array(views)
    # In their own order, so that the sums of them come out the same each time.
    found = sorted(in_threads(look, ((rows, stacked[:, rows]) for rows in parts)), key=lambda done: done[0][0][0])
    by_ground, by_light = np.concatenate([change for _, change in found], axis=1)
    return by_ground, by_light


def _relit(rng: Generator, wide: Crops, side: int) -> Crops:
    """The middle of a picture, turned, mirrored, blurred or sharpened, and in another light."""
    move = np.asarray(cv2.getRotationMatrix2D(tuple(rng.normal(side - 0.5, 1, 2)), rng.uniform(0, 360), 1), float)
    move[:, 2] -= side / 2
    crop = cv2.warpAffine(wide, move, (side, side), flags=cv2.INTER_CUBIC).astype(np.float32)[:: rng.choice([1, -1])]
    crop = (crop + rng.uniform(-1, 0.6) * (crop - cv2.GaussianBlur(crop, (0, 0), 1))).clip(0)
    light = np.exp(rng.normal(0, 0.22) + rng.normal(0, 0.05) * np.array([1, 0, -1.3]))
    return (128 * (crop / 128) ** np.exp(rng.normal(0, 0.15)) * light).clip(0, 255).astype(np.uint8)
