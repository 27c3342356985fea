"""Pictures of mistakes. They show at a glance whether the model or the labels are at fault."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from ...imagery.crops import Crops, cut_crops, raster_crops
from ...imagery.raster import Raster
from ...storage.labels import MAP, VIDEO, boxes_of
from ...storage.pages import data_uri
from ..metrics import Floats, centres, lengths
from .inputs import Ground
from .scoring import CM, FALSE_ALARM, MISS, Evaluation, usual_length

_PICTURES, _PIXELS = 16, 112
_BIRDS_ACROSS = 3


def gallery(evaluation: Evaluation, ground: Ground, imagery: Sequence[Path]) -> dict[str, list[str]]:
    """Misses and false alarms, evenly picked, each in the middle of a JPEG data URI."""
    if ground.labels.space == VIDEO or not imagery:
        return {}
    usual = usual_length(evaluation.truth) or usual_length(evaluation.found) or (50 if ground.unit == CM else 30)
    pictures = {}
    for result in (MISS, FALSE_ALARM):
        rows = evaluation.results[evaluation.results.result == result]
        rows = rows.iloc[np.linspace(0, len(rows) - 1, min(len(rows), _PICTURES)).astype(int)]
        sides = _BIRDS_ACROSS * lengths(boxes_of(rows)).clip(usual, 10 * usual)
        pictures[result] = [_picture(crop) for crop in _crops(rows, ground, imagery, sides)]
    return pictures


def _crops(rows: pd.DataFrame, ground: Ground, imagery: Sequence[Path], sides: Floats) -> list[Crops]:
    if ground.labels.space == MAP:
        crops, shown = cut_crops(imagery, centres(boxes_of(ground.restore(rows))), ground.labels.crs, sides, _PIXELS)
        return list(crops[shown])
    found: list[Crops] = []
    for path in imagery:
        if (own := (rows.image == str(path)).to_numpy()).any():
            xy, shapes = centres(boxes_of(rows[own])), np.tile(sides[own, None], 2)
            with Raster(path) as raster:
                found += [c for _, crops in raster_crops(raster, xy, shapes, _PIXELS) for c in crops]
    return found


def _picture(crop: Crops) -> str:
    drawn = cv2.cvtColor(crop, cv2.COLOR_RGB2BGR)
    for colour, width in (((0, 0, 0), 3), ((25, 225, 255), 2)):
        cv2.circle(
            drawn, (_PIXELS // 2, _PIXELS // 2), round(0.7 * _PIXELS / _BIRDS_ACROSS), colour, width, cv2.LINE_AA
        )
    return data_uri(cv2.imencode(".jpg", drawn, [cv2.IMWRITE_JPEG_QUALITY, 88])[1].tobytes(), "jpeg")
