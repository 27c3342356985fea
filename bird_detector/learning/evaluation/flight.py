"""The flight-planning curve: accuracy as the imagery is coarsened, and the altitude that each pixel size means."""

from __future__ import annotations

import contextlib
import functools
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import cv2
import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from ...detectors.detections import Detections
from ...detectors.judge import first_floor
from ...imagery.raster import Box, Patch, Raster, Zoom
from ...pipelines.merging import merge
from ...pipelines.naming import Jury
from ...pipelines.scale import MIN_BIRD_PX, BirdSize
from ...pipelines.search import Plan, Request, plan_search
from ...pipelines.second_look import reconsider
from ...pipelines.tiling import Window
from ...pipelines.windows import look
from ...pipelines.workers import Toolkit, open_workers
from ...spec.card import bundled_cards
from ...spec.errors import InputError
from ...spec.messages import progress
from ...spec.options import as_list
from ...spec.tools.evaluate import EvaluateOptions
from ...storage.labels import BOX, MAP, VIDEO, mark_table
from ...storage.vectors import in_crs
from ..metrics import Rule
from .inputs import Detected, Ground, to_map
from .scoring import compare, describe

COARSENINGS = (1, 1.5, 2, 3, 4, 6, 8)
#: Focal length and sensor width in mm, and photo width in pixels.
CAMERAS = {
    "DJI Phantom 4 Pro": (8.8, 13.2, 5472),
    "DJI Mavic 3E": (12.29, 17.4, 5280),
    "DJI Zenmuse P1, 35 mm": (35, 35.9, 8192),
}


def focal_lengths(camera: str | None) -> dict[str, float]:
    """Each camera's, in pixels. The altitude is this times a pixel's size on the ground."""
    cameras: dict[str, Any] = CAMERAS
    if camera:
        focal, sensor, width = [*(float(n.replace(",", ".")) for n in re.findall(r"\d+(?:[.,]\d+)?", camera)), 0, 0, 0][
            :3
        ]
        if not (1 <= focal <= 1000 and 1 <= sensor <= 100 and 200 <= width <= 50_000):
            raise InputError(
                f"'{camera}' does not describe a camera. Give its focal length, sensor width and photo width, such as "
                "8.8mm 13.2mm 5472px."
            )
        cameras = {f"{focal:g} mm lens": (focal, sensor, width)}
    return {name: focal / sensor * width for name, (focal, sensor, width) in cameras.items()}


@dataclass(frozen=True)
class _Coarsened:
    """A raster as a higher flight would have seen it: its pixels are averaged, then enlarged for the model."""

    raster: Raster
    factor: float

    def __getattr__(self, name: str) -> Any:
        return getattr(self.raster, name)

    def read(self, box: Box, zoom: Zoom) -> Patch | None:
        coarse = Zoom.by(1 / self.factor, 1 / self.factor)
        step = coarse.factors / zoom.factors  # coarse pixels to one of the model's
        if self.factor == 1 or step.min() >= 1:
            return self.raster.read(box, zoom)
        first = (np.floor(box[:2] * step) - 1).clip(0).astype(int)
        last = np.minimum(np.ceil(box[2:] * step) + 1, self.raster.size(coarse)).astype(int)
        if not (patch := self.raster.read((first[0], first[1], last[0], last[1]), coarse)):
            return None
        to_coarse = np.column_stack([np.diag(step), (np.array(box[:2]) + 0.5) * step - 0.5 - first])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        size = box[2] - box[0], box[3] - box[1]
        pixels: Any = cv2.warpAffine(patch.pixels, to_coarse, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return Patch(pixels, shapely.transform(patch.ground, lambda xy: xy / step))


def flight_plan(options: EvaluateOptions, found: Detected, ground: Ground, rule: Rule) -> list[dict[str, Any]]:
    """A row for each coarsening, down to the smallest birds that can be searched for."""
    cameras = focal_lengths(options.camera)
    if ground.labels.space == VIDEO:
        raise InputError("A flight plan needs an orthomosaic or photos, not video. Leave it out.")
    if not found.imagery:
        raise InputError("A flight plan needs the imagery that the birds were found in. Give it (--imagery).")
    settings, truth = found.settings, ground.truth
    toolkit = Toolkit(options.device, settings.get("tile"), settings.get("bands"))
    with contextlib.closing(toolkit), open_workers(None) as workers:
        names = _models(options, found, toolkit)
        jury = Jury([toolkit.model(n).card for n in names], options.score or settings.get("score"), _voting(settings))
        searches = [
            [(request, plan_search(toolkit, request)) for request in requests]
            for requests in (_requests(path, names, jury, settings, ground, toolkit) for path in found.imagery)
            if requests
        ]
        if not searches:
            raise InputError("The imagery shows none of the labelled ground. Choose the imagery that was labelled.")
        sizes = [toolkit.raster(own[0][0].path).pixel_cm for own in searches]
        pixel_cm = float(np.median([math.sqrt(math.prod(size)) for size in sizes if size])) if all(sizes) else None

        rows: list[dict[str, Any]] = []
        bird_px = math.inf
        for number, factor in enumerate(COARSENINGS):
            if bird_px / factor < MIN_BIRD_PX:
                break
            tables, lengths = [], []
            for done, own in enumerate(searches):
                ballots = []
                for request, plan in own:
                    progress(0.1 + 0.8 * (number + done / len(searches)) / len(COARSENINGS), "Planning the flight")
                    parts = dict(workers.run(functools.partial(_look, toolkit, request, plan, factor), plan.windows))
                    merged = merge(plan.windows, [parts[window] for window in plan.windows], request.nms_iou)
                    coarse, card = _coarsened(toolkit, request, factor), toolkit.model(request.model).card
                    merged = reconsider(coarse, merged, card, plan.windows, plan.zoom)
                    ballots.append(merged.with_boxes(merged.boxes / np.tile(plan.zoom.factors, 2)))
                birds, candidates = jury.decide(ballots)
                lengths += birds.lengths.tolist()
                tables.append(_marks(birds, candidates, toolkit.raster(own[0][0].path), ground))
            if factor == 1 and lengths:
                bird_px = float(np.median(lengths))
            curve = compare(ground.admit(pd.concat(tables, ignore_index=True)), truth, rule=rule).curve
            coarse_cm = pixel_cm and pixel_cm * factor
            rows.append(
                {
                    "coarsening": factor,
                    "pixel_cm": coarse_cm,
                    "bird_px": bird_px / factor if math.isfinite(bird_px) else None,
                    "altitude_m": {name: px * coarse_cm / 100 for name, px in cameras.items()} if coarse_cm else {},
                    **describe(curve.at(1)),
                    "ap": curve.ap,
                }
            )
    return rows


def _voting(settings: dict[str, Any]) -> str:
    return settings.get("voting", "consensus")


def _models(options: EvaluateOptions, found: Detected, toolkit: Toolkit) -> list[str]:
    """Only a bundled model is taken from a survey's record: what a file says never opens another file."""
    if options.model:
        return [str(name) for name in as_list(options.model)]
    names = found.record.get("model", "").split(", ")
    if not set(names) <= set(bundled_cards()) or found.record["model_hash"] != ", ".join(
        toolkit.model(name).sha256 for name in names
    ):
        raise InputError("A flight plan needs the model that found the birds. Give its name or its file (--model).")
    return names


def _requests(
    path: Path, names: list[str], jury: Jury, settings: dict[str, Any], ground: Ground, toolkit: Toolkit
) -> list[Request]:
    """One for each model, or none if the raster shows no labelled ground."""
    raster, area = toolkit.raster(path), None
    if ground.labels.space != MAP:
        if str(path) not in ground.labels.images.index:
            return []
    elif not raster.georeference:
        raise InputError(f"{path.name} has no georeference. Choose the orthomosaic that the birds lie on.")
    elif ground.area is not None:
        area = in_crs(gpd.GeoSeries([ground.area], crs=ground.labels.crs), raster.georeference.crs, path.name).iloc[0]
        area = shapely.make_valid(raster.georeference.map_to_pixel(area)) & shapely.box(
            0, 0, raster.width, raster.height
        )
        if not area.area:
            return []
    size = BirdSize.parse(settings["bird_size"]) if settings.get("bird_size") else None
    overlap, nms_iou = settings.get("overlap"), settings.get("nms_iou", 0.5)
    models = {name: toolkit.model(name) for name in names}
    return [
        Request(path, name, m.sha256, area, size, overlap, jury.floor(m.card), nms_iou) for name, m in models.items()
    ]


def _look(toolkit: Toolkit, request: Request, plan: Plan, factor: float, window: Window) -> Detections:
    raster, detector = _coarsened(toolkit, request, factor), toolkit.detector(request.model, plan.half)
    floor = first_floor(detector.card, request.floor)
    return look(raster, detector, [window], plan.zoom, floor, request.nms_iou)[0].found


def _coarsened(toolkit: Toolkit, request: Request, factor: float) -> Raster:
    return cast(Raster, _Coarsened(toolkit.raster(request.path), factor))


def _marks(birds: Detections, candidates: Detections, raster: Raster, ground: Ground) -> pd.DataFrame:
    """Birds score 1 more than they did, which puts them above every candidate, whatever the models' thresholds."""
    found, on_map = np.vstack([birds.boxes, candidates.boxes]), ground.labels.space == MAP
    boxes = pd.DataFrame(found if on_map else raster.facing.stored(found), columns=BOX)  # as pixels were labelled
    scores = np.hstack([birds.scores + 1.0, candidates.scores.clip(0, 0.9999)])
    marks = mark_table(boxes.assign(score=scores, image=str(raster.path)))
    if on_map and raster.georeference:
        return to_map(marks, raster.georeference, ground.labels.crs, raster.path.name)
    return marks
