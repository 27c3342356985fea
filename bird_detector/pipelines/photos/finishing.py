"""The end of a flight's count: from what the models found in each view to the output files."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import shapely

from ...detectors.model import Model
from ...spec.messages import log, progress
from ...spec.survey import GRID, OWN_PIXELS
from ...spec.tools.photos import PhotosOptions
from ...storage.outputs import staged
from ...storage.survey import Survey
from ...storage.tables import write_csv
from ..delivery import complete, geometry_type, make_record, save
from ..detect import Job
from ..naming import Jury
from ..search import Findings
from .aligning import TAGS
from .owning import Footprint
from .pictures import write_annotated, write_mosaic
from .reopening import make_album
from .seams import place, settle
from .tables import bird_tables, coverage_table, footprint_table, with_counts
from .views import View, usual_pixel_cm

if TYPE_CHECKING:
    from .tool import Flight


def finish(
    options: PhotosOptions,
    job: Job,
    flight: Flight,
    footprints: Sequence[Footprint],
    views: Sequence[View],
    findings: Sequence[Findings],
    models: Sequence[Model],
    jury: Jury,
    device: str,
) -> dict[str, int]:
    """Write the birds and whatever else was asked for, and return the counts by species."""
    folder, step = flight.folder, len(models)
    verdicts = [jury.decide([each.found for each in findings[i : i + step]]) for i in range(0, len(findings), step)]
    seen = place(views, verdicts, flight.terrain)
    kept, sources = settle(seen, views, options.nms_iou), [folder.names[view.path] for view in views]
    birds, candidates = bird_tables(seen, kept, sources, jury, options.geometry == "box", flight.crs)
    coverage = coverage_table(views, [each.ground for each in findings[::step]], folder, flight.terrain, flight.crs)
    listed = footprint_table(folder, footprints, views, flight.terrain, coverage)
    album = make_album(listed, coverage, birds, [view.path for view in views])

    record = make_record(options, models, jury, findings[:step], device)
    record |= {"photos": len(footprints), "missing": len(folder.missing), "partial": int(bool(folder.missing))}
    record["by_tags"] = sum(placed.method == TAGS for placed in flight.placed)
    survey = Survey(birds, candidates, coverage, geometry_type(options), album, record)
    survey = complete(survey, options, job.classifier)
    listed = with_counts(listed, survey.birds)
    with contextlib.ExitStack() as together:
        if options.photo_table:
            fresh = together.enter_context(staged(Path(options.photo_table).absolute()))
            write_csv(listed.drop(columns=[GRID, OWN_PIXELS, "geometry"]), fresh)
        if options.mosaic:
            progress(0.97, "Drawing the mosaic")
            claims = [view.claim for view in views]
            fresh = together.enter_context(staged(Path(options.mosaic).absolute()))
            write_mosaic(album, shapely.total_bounds([claim.ground for claim in claims]), usual_pixel_cm(claims), fresh)
        if options.annotated:
            progress(0.98, "Annotating the photos")
            write_annotated(album, survey.birds, Path(options.annotated).absolute(), together)
        counts = save(dataclasses.replace(survey, footprints=listed), options, job.output)
    for path in filter(None, (options.photo_table, options.mosaic, options.annotated)):
        log.info("Wrote %s", path)
    return counts
