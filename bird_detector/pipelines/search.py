"""Searching rasters with models: planning, spreading the windows over the workers, resuming and merging."""

from __future__ import annotations

import collections
import functools
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import shapely

from ..detectors.detections import Detections
from ..detectors.detector import Detector
from ..detectors.judge import Judge, first_floor
from ..imagery.colour import Colour
from ..imagery.raster import PERIOD, Zoom
from ..spec.errors import BirdDetectorError, InputError
from ..spec.install import version
from ..spec.messages import log, progress
from .journal import Journal
from .merging import merge
from .precision import half_precision_agrees
from .scale import BirdSize, Scale, choose_scale
from .second_look import Case, Doubts, settle_all
from .tiling import MIN_OVERLAP, Window, plan
from .windows import Sighting, look
from .workers import Toolkit, Workers

if TYPE_CHECKING:
    from ..imagery.photos.pixels import Part

MAX_WINDOWS = 2_000_000
_SEARCHED = 0.8  #: of the progress bar


@dataclass(frozen=True)
class Request:
    """One raster, for one model."""

    path: Path
    model: str
    sha256: str
    area: shapely.Geometry | None  #: in the raster's pixels
    bird_size: BirdSize | None
    overlap: int | None
    floor: float
    nms_iou: float
    part: Part | None = None  #: where the file is a photo, the part of it that stands for the raster
    scale: Scale | None = None  #: if it is settled already


@dataclass(frozen=True)
class Plan:
    zoom: Zoom
    reason: str
    tile: int
    overlap: int
    windows: list[Window]
    batch: int
    half: bool
    device: str
    key: str  #: it changes with anything that would change a window's result
    colour: Colour

    def summary(self) -> dict[str, object]:
        """How the raster was searched, for the survey's record."""
        return {
            "zoom": self.zoom.factors.round(4).tolist(),
            "scale": self.reason,
            "tile": self.tile,
            "overlap": self.overlap,
            "bands": self.colour.bands,
            "white": self.colour.white,
        }


@dataclass(frozen=True)
class Findings:
    """What a request found, in the raster's pixels."""

    found: Detections
    ground: shapely.Geometry
    plan: Plan
    devices: set[str]
    second_looks: int = 0


@dataclass(frozen=True)
class _Task:
    search: int
    numbers: list[int]
    windows: list[Window]
    path: Path
    model: str
    sha256: str
    half: bool
    zoom: Zoom
    floor: float
    nms_iou: float
    part: Part | None


def search(
    requests: Sequence[Request], toolkit: Toolkit, workers: Workers, journal: Journal, start: float = 0
) -> list[Findings]:
    """``start`` is how far the progress bar has come."""
    planned: dict[Request, Plan] = {}
    share = start + (0.02 if len(requests) == 1 or start else 0.2)  # of the progress bar
    for request, made in workers.run(functools.partial(plan_search, toolkit), requests):
        planned[request] = made
        progress(start + (share - start) * len(planned) / len(requests), "Finding the scale")
    plans = [planned[request] for request in requests]
    for request, made in zip(requests, plans, strict=True):
        if not request.scale:
            tell_scale(request.path.name, made.reason, made.zoom)

    sightings = [journal.recall(made.key) for made in plans]
    done, total = sum(map(len, sightings)), sum(len(made.windows) for made in plans)
    if done:
        log.info("Carrying on an interrupted run: %d of %d windows were done.", done, total)
    tasks = (task for i, made in enumerate(plans) for task in _tasks(i, requests[i], made, set(sightings[i]), workers))
    for task, results in workers.run(functools.partial(_look, toolkit), tasks):
        for number, sighting in zip(task.numbers, results, strict=True):
            sightings[task.search][number] = sighting
            journal.add(plans[task.search].key, number, sighting)
        done += len(results)
        progress(share + (_SEARCHED - share) * done / total, "Finding birds")

    ordered = [[own[number] for number in sorted(own)] for own in sightings]
    found = [
        merge(made.windows, [sighting.found for sighting in own], request.nms_iou)
        for request, made, own in zip(requests, plans, ordered, strict=True)
    ]
    cases = [
        Case(request.path, request.part, made.zoom, Doubts.of(own, judge, made.windows))
        for request, made, own, judge in zip(requests, plans, found, _judges(requests, found, toolkit), strict=True)
    ]
    settled = settle_all(cases, toolkit, workers, (_SEARCHED, 0.95))
    looks = [len(case.doubts.rows) for case in cases]
    return [_findings(*each) for each in zip(requests, plans, ordered, settled, looks, strict=True)]


def _judges(requests: Sequence[Request], found: Sequence[Detections], toolkit: Toolkit) -> list[Judge | None]:
    """Each raster is a survey of its own, but the parts of a flight's photos are one."""
    surveys = [(request.model, None if request.part else request.path) for request in requests]
    together = collections.defaultdict(list)
    for survey, own in zip(surveys, found, strict=True):
        together[survey].append(own)
    judges = {survey: Judge.needed(toolkit.model(survey[0]).card, own) for survey, own in together.items()}
    return [judges[survey] for survey in surveys]


def tell_scale(name: str, reason: str, zoom: Zoom) -> None:
    log.info("%s: %s. Searching at %.0f %% size.", name, reason, 100 * zoom.factors.mean())


def _detector(toolkit: Toolkit, job: Request | _Task, half: bool = False) -> Detector:
    if toolkit.model(job.model).sha256 != job.sha256:
        raise BirdDetectorError(f"A worker has another file for the model '{job.model}'. Give all the same one.")
    return toolkit.detector(job.model, half)


def _overlap(detector: Detector, asked: int | None) -> int:
    if asked is None:
        usual = detector.card.overlap or detector.tile // 5 // PERIOD * PERIOD
        return max(min(usual, detector.tile // 2), MIN_OVERLAP)
    if asked > detector.tile * 3 // 4:
        raise InputError(f"An overlap of {asked} is too much for tiles of {detector.tile} px. Give a smaller one.")
    return max(asked, MIN_OVERLAP)


def plan_search(toolkit: Toolkit, request: Request) -> Plan:
    raster = toolkit.raster(request.path, request.part)
    detector = _detector(toolkit, request)
    tile, overlap = detector.tile, _overlap(detector, request.overlap)
    scale = request.scale or choose_scale(raster, detector, request.bird_size, request.area)
    size, factors = raster.size(scale.zoom), scale.zoom.factors
    if size[0] * size[1] / (tile - overlap) ** 2 > MAX_WINDOWS:
        raise InputError(f"{request.path.name} needs over {MAX_WINDOWS:,} windows. Use larger tiles, or split it.")
    area = None if request.area is None else shapely.transform(request.area, lambda xy: xy * factors)
    windows = plan(size, tile, overlap, raster.blocks * np.tile(factors, 2), area, raster.facing)
    half = half_precision_agrees(raster, detector, lambda: _detector(toolkit, request, True), windows, scale.zoom)
    decisive = version(), raster.identity, raster.colour, request.sha256, request.floor, request.nms_iou
    key = hashlib.sha256(repr((decisive, detector.device, half, scale.zoom, windows)).encode()).hexdigest()
    return Plan(
        scale.zoom, scale.reason, tile, overlap, windows, detector.batch, half, detector.description, key, raster.colour
    )


def _tasks(search: int, request: Request, made: Plan, done: set[int], workers: Workers) -> Iterator[_Task]:
    left = [number for number in range(len(made.windows)) if number not in done]
    size = max(made.batch, workers.chunk, len(left) if request.part else 0)  # a photo is decoded once
    for numbers in (left[start : start + size] for start in range(0, len(left), size)):
        windows = [made.windows[number] for number in numbers]
        yield _Task(
            search, numbers, windows, request.path, request.model, request.sha256, made.half, made.zoom,
            request.floor, request.nms_iou, request.part,
        )  # fmt: skip


def _look(toolkit: Toolkit, task: _Task) -> list[Sighting]:
    raster, detector = toolkit.raster(task.path, task.part), _detector(toolkit, task, task.half)
    size = detector.batch
    batches = (task.windows[start : start + size] for start in range(0, len(task.windows), size))
    floor = first_floor(detector.card, task.floor)
    return [seen for batch in batches for seen in look(raster, detector, batch, task.zoom, floor, task.nms_iou)]


def _findings(request: Request, made: Plan, ordered: list[Sighting], found: Detections, looks: int) -> Findings:
    found = found.with_boxes(found.boxes / np.tile(made.zoom.factors, 2))[found.scores >= request.floor]
    ground = shapely.union_all(shapely.make_valid([shapely.Polygon(), *(sighting.ground for sighting in ordered)]))
    ground = shapely.transform(ground.simplify(0), lambda xy: xy / made.zoom.factors)
    if request.area is not None:
        found, ground = found[shapely.intersects_xy(request.area, found.centres)], ground & request.area
    return Findings(found, ground, made, {sighting.device for sighting in ordered} - {""} or {made.device}, looks)
