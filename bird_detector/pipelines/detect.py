"""The ``detect`` tool: orthomosaics or plain images to birds."""

from __future__ import annotations

import contextlib
import dataclasses
import datetime
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import geopandas as gpd
import shapely

from ..detectors.classifier import load_classifier
from ..detectors.model import Model
from ..imagery.georeference import Georeference
from ..imagery.raster import Raster, find_imagery
from ..spec.errors import InputError
from ..spec.install import version
from ..spec.messages import log, progress
from ..spec.options import as_list, takes
from ..spec.species import UNIDENTIFIED
from ..spec.survey import REJECTED
from ..spec.tools.detect import DetectOptions
from ..storage.birds import read_birds
from ..storage.outputs import check_output, staged
from ..storage.survey import Survey, check_survey_output, write_survey
from ..storage.tables import write_csv
from ..storage.vectors import in_crs, read_area
from .carry_over import carry_over, protect_review, read_review
from .classifying import classify_survey
from .journal import Journal
from .naming import Jury
from .placing import Sheet, image_table, map_tables
from .scale import BirdSize, bird_pixels
from .search import Findings, Request, search
from .workers import Toolkit, open_workers


@dataclass(frozen=True)
class DetectResult:
    output: Path
    count: int
    counts: dict[str, int]  #: by species, the commonest first
    device: str


@dataclass(frozen=True)
class _Source:
    path: Path
    size: tuple[int, int]
    georeference: Georeference | None
    area: shapely.Geometry | None  #: the area of interest, in its pixels


@takes(DetectOptions)
def detect(options: DetectOptions) -> DetectResult:
    """Find the birds of orthomosaics or plain images, and write them to ``output``."""
    paths = find_imagery(as_list(options.input))
    output = check_survey_output(options.output, options.overwrite)
    protect_review(output, options.review)
    if options.review:
        read_birds(options.review)  # to refuse a bad one now; edits saved during the run are carried over too
    classifier = load_classifier(options.classifier) if options.classifier else None
    date = _date(options.date)
    bird_size = BirdSize.parse(options.bird_size) if options.bird_size else None
    names = [str(Path(name).absolute() if Path(name).is_file() else name) for name in as_list(options.model)]

    with contextlib.closing(Toolkit(options.device, options.tile, options.bands)) as toolkit, Journal() as journal:
        sources = _inspect(paths, toolkit, options, output, bird_size)
        models = [toolkit.model(name) for name in names]
        jury = Jury([model.card for model in models], options.score, options.voting)
        requests = [
            Request(s.path, name, m.sha256, s.area, bird_size, options.overlap, jury.floor(m.card), options.nms_iou)
            for s in sources
            for name, m in zip(names, models, strict=True)
        ]
        with open_workers(options.scheduler) as workers:
            findings = search(requests, toolkit, workers, journal)
        progress(0.96, "Writing the birds")
        device = " and ".join(sorted(set.union(*(found.devices for found in findings))))
        sheets = _sheets(sources, findings, jury)
        if all(source.georeference for source in sources):
            birds, candidates, coverage = map_tables(sheets, jury, options.geometry == "box")
            record = _record(options, date, models, jury, findings, device)
            kind = "Polygon" if options.geometry == "box" else "Point"
            survey = Survey(birds, candidates, coverage, kind, [source.path for source in sources], record)
            survey = classify_survey(survey, classifier, options.bands) if classifier else survey
            survey = carry_over(survey, read_review(options.review)) if options.review else survey
            protect_review(output, options.review)  # again: the run may have been long
            write_survey(survey, output, options.overwrite)
            species = survey.birds.species[survey.birds.status != REJECTED]
        else:
            table = image_table(sheets, jury)
            with staged(check_output(output, ["csv"], options.overwrite)) as fresh:
                write_csv(table, fresh)
            species = table.label

    result = DetectResult(output, len(species), {str(k): int(n) for k, n in species.value_counts().items()}, device)
    progress(1, "Done")
    _summarise(result, names_birds=bool(classifier) or len(jury.classes) > 1)
    return result


def _date(text: str | None) -> str | None:
    try:
        return datetime.date.fromisoformat(str(text).strip()).isoformat() if text else None
    except ValueError as error:
        raise InputError(f"'{text}' is not a date that reads one way only. Give it as YYYY-MM-DD.") from error


def _inspect(
    paths: Sequence[Path], toolkit: Toolkit, options: DetectOptions, output: Path, bird_size: BirdSize | None
) -> list[_Source]:
    """Open every input before the long work, so that a bad one is refused at once."""
    aoi = read_area(options.aoi) if options.aoi else None
    sources: list[_Source] = []
    for path in paths:
        raster = toolkit.raster(path)
        if output.exists() and output.samefile(path):
            raise InputError(f"{path.name} is both the imagery and the output. Choose another output.")
        if not raster.georeference and output.suffix.lower() != ".csv":
            raise InputError(
                f"{path.name} has no georeference, so its birds cannot go on a map. "
                "Write to a .csv file for pixel positions, or georeference the image."
            )
        if not raster.georeference and options.review:
            raise InputError(f"{path.name} has no georeference to place the earlier review on. Leave it out.")
        if not raster.georeference and options.classifier:
            raise InputError(f"{path.name} has no georeference, so the classifier cannot tell sizes. Leave it out.")
        if raster.georeference and not raster.georeference.crs:
            log.warning("%s names no CRS, so the birds have none and their sizes are unknown.", path.name)
        bird_pixels(raster, bird_size)
        area = None if aoi is None else _area_in_pixels(aoi, raster)
        if area is None or area.area:
            sources.append(_Source(path, (raster.width, raster.height), raster.georeference, area))
    if not sources:
        raise InputError("The area of interest lies outside the imagery. Check the area, and the CRS of each.")
    systems = {source.georeference.crs for source in sources if source.georeference}
    if len(systems) > 1 and not all(crs and crs.geodetic_crs for crs in systems):
        raise InputError("The rasters cannot share a map, since some have no CRS or a local one. Run them one by one.")
    return sources


def _area_in_pixels(aoi: gpd.GeoSeries, raster: Raster) -> shapely.Geometry:
    if not raster.georeference:
        raise InputError(f"{raster.path.name} has no georeference to place the area of interest on. Leave it out.")
    area = in_crs(aoi, raster.georeference.crs, "The area of interest").iloc[0]
    area = (
        shapely.make_valid(raster.georeference.map_to_pixel(area)) if area.length < float("inf") else shapely.Polygon()
    )
    return area & shapely.box(0, 0, raster.width, raster.height)


def _sheets(sources: Sequence[_Source], findings: Sequence[Findings], jury: Jury) -> list[Sheet]:
    """A raster goes by its file's name, with as much of its path as tells it from the others."""
    unique = len({source.path.name for source in sources}) == len(sources)
    one_drive = len({source.path.anchor for source in sources}) == 1
    root = os.path.commonpath([source.path for source in sources]) if one_drive else ""
    sheets = []
    for i, source in enumerate(sources):
        own = findings[i * len(jury.cards) : (i + 1) * len(jury.cards)]
        name = source.path.name if unique else source.path.as_posix()[len(root) :].lstrip("/")
        birds, candidates = jury.decide([each.found for each in own])
        sheets.append(Sheet(name, source.size, source.georeference, birds, candidates, own[0].ground))
    return sheets


def _record(
    options: DetectOptions,
    date: str | None,
    models: Sequence[Model],
    jury: Jury,
    findings: Sequence[Findings],
    device: str,
) -> dict[str, Any]:
    """What the survey says about how it was made. It names no folders, since it is sent to other people."""
    private = {"input", "output", "model", "scheduler", "overwrite", "site", "date"}
    settings = {name: value for name, value in dataclasses.asdict(options).items() if name not in private}
    settings["aoi"] = options.aoi and Path(options.aoi).name
    settings["review"] = options.review and Path(options.review).name
    settings["classifier"] = options.classifier and Path(options.classifier).name
    return {
        "site": options.site,
        "date": date,
        "created": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
        "software": f"Bird Detector {version()}",
        "model": ", ".join(model.card.name for model in models),
        "model_hash": ", ".join(model.sha256 for model in models),
        "threshold": min(map(jury.threshold, jury.cards)),
        "device": device,
        "options": json.dumps(settings, ensure_ascii=False, default=str),
        "searches": json.dumps([found.plan.summary() for found in findings]),
    }


def _summarise(result: DetectResult, names_birds: bool) -> None:
    log.info("Ran on: %s", result.device)
    rows = [*result.counts.items(), ("Total", result.count)]
    width = max(len(name) for name, _ in rows)
    for name, count in rows:
        log.info("%s  %s", name.ljust(width), f"{count:9,}")
    if UNIDENTIFIED.common_name in result.counts:
        log.info(
            "The model is not sure enough to name some birds. Name them in the layer's 'species' field."
            if names_birds
            else "This model finds birds and does not name them. For species, choose a regional model such as "
            "'west-african-seabirds' (--model), or name about 20 birds of each species and run 'species'."
        )
    log.info("Wrote %s", result.output)
