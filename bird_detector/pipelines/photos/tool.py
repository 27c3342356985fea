"""The ``photos`` tool: a flight's raw photos to birds, each counted once."""

from __future__ import annotations

import collections
import contextlib
import dataclasses
import importlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyproj
import shapely

from ...detectors.classes import are_birds
from ...imagery.photos.pixels import parse_bands
from ...imagery.photos.terrain import Terrain
from ...spec.errors import InputError
from ...spec.messages import log, progress
from ...spec.options import takes
from ...spec.tools.photos import PhotosOptions
from ...storage.outputs import check_output
from ..detect import DetectResult, prepare, summarise
from ..journal import Journal
from ..naming import Jury
from ..search import Request, search, tell_scale
from ..workers import Toolkit, Workers, open_workers
from .aligning import MATCHED, SHARE, SOLVED, TAGS, Placed, align
from .folder import Folder, annotated_name, read_folder, sort_out
from .owning import Claim, Footprint, share_out
from .shots import Shot, place_by_tags
from .views import find_scales, make_views, sharp_enough

_LISTED = 5  #: the names that a message gives


@dataclass(frozen=True)
class PhotosResult(DetectResult):
    placed: int
    missing: int  #: photos that could not be placed
    partial: bool  #: whether there are any, so that ground may have gone unsearched
    left_out: dict[str, str]  #: those, and the files that are no part of the survey, each with its reason


@dataclass(frozen=True)
class Flight:
    """A folder's photos on the map."""

    folder: Folder
    placed: list[Placed]
    terrain: Terrain
    crs: pyproj.CRS


@takes(PhotosOptions)
def photos(options: PhotosOptions) -> PhotosResult:
    """Count the birds in a folder of overlapping drone photos, and write them to ``output``."""
    job, bands = prepare(options), parse_bands(options.bands)
    folder = read_photos(options)
    _check_pictures(options, folder, job.output)
    shots, crs, terrain = place_by_tags(folder, options)
    area = _area(options, crs)
    with (
        contextlib.closing(Toolkit(options.device, options.tile, options.bands)) as toolkit,
        Journal() as journal,
    ):
        models = [toolkit.model(name) for name in job.models]
        jury = Jury([model.card for model in models], options.score, options.voting)
        for name in () if options.scheduler else job.models:
            toolkit.detector(name)  # a device that cannot be had is refused before the long work
        with open_workers(options.scheduler) as workers, ThreadPoolExecutor(1) as meanwhile:
            meanwhile.submit(importlib.import_module, ".finishing", __package__)  # geopandas is slow to load
            flight = line_up(folder, shots, terrain, crs, workers)
            footprints = [Footprint.of(placed, flight.terrain) for placed in flight.placed]
            if not (claims := share_out(footprints, flight.terrain, area)):
                raise InputError("The area of interest lies outside the photos. Check the area, and its CRS.")
            claims = _sharp(claims, sharp_enough(claims, job.bird_size))
            scales = find_scales(claims, flight.terrain, job.models, job.bird_size, bands, toolkit, workers)
            for scale in scales:
                tell_scale(f"Pixels of {scale.pixel_cm:.3g} cm", scale.usual.reason, scale.usual.zoom)
            views = make_views(claims, flight.terrain, max(scale.model_cm for scale in scales), bands)
            requests = [
                Request(
                    view.path, name, model.sha256, view.area, None, options.overlap, jury.floor(model.card),
                    options.nms_iou, view.part, scale.at(view.part.pixel_cm),
                )
                for view in views
                for name, model, scale in zip(job.models, models, scales, strict=True)
            ]  # fmt: skip
            findings = search(requests, toolkit, workers, journal, SHARE)
        progress(0.96, "Writing the birds")
        from .finishing import finish

        device = " and ".join(sorted(set.union(*(found.devices for found in findings))))
        options = dataclasses.replace(options, date=job.date or _day(claims))
        counts = finish(options, job, flight, footprints, views, findings, models, jury, device)

    left_out = {name: f"It {folder.reasons[path]}." for path, name in folder.names.items() if path in folder.reasons}
    missing = len(folder.missing)
    result = PhotosResult(
        job.output, sum(counts.values()), counts, device, len(footprints), missing, missing > 0, left_out
    )
    progress(1, "Done")
    summarise(result, names_birds=bool(job.classifier) or are_birds(jury.classes).sum() > 1)
    if missing:
        log.warning(
            "The result is partial: %d of %d photos could not be placed. Ground that only they show was not searched.",
            missing,
            missing + len(footprints),
        )
    return result


def read_photos(options: PhotosOptions) -> Folder:
    folder = read_folder(options)
    folder.require_photos()
    if options.flight_log:
        from .flight_log import apply_log

        apply_log(folder, Path(options.flight_log))
    if options.poses:
        from .odm import apply_poses

        apply_poses(folder, Path(options.poses))
    sort_out(folder, options)
    return folder


def line_up(folder: Folder, shots: Sequence[Shot], terrain: Terrain, crs: pyproj.CRS, workers: Workers) -> Flight:
    placed, terrain = align(folder, shots, terrain, workers)
    for reason in dict.fromkeys(folder.reasons.values()):
        paths = [path for path in folder.names if folder.reasons.get(path) == reason]
        names = ", ".join(folder.names[path] for path in paths[:_LISTED])
        rest = f" and {len(paths) - _LISTED} more" if len(paths) > _LISTED else ""
        tell = log.warning if paths[0] in folder.missing else log.info
        tell("Left out %s%s: %s %s.", names, rest, "each" if len(paths) > 1 else "it", reason)
    for method, text in (SOLVED, "keep their solved poses"), (MATCHED, "are lined up by what they show"):
        if own := [each for each in placed if each.method == method]:
            seam, error = np.median([(each.seam_error, each.map_error) for each in own], axis=0)
            log.info(
                "%d photos %s: within about %.2f m of each other, and %.2g m on the map.", len(own), text, seam, error
            )
    if turned := sum(each.turned for each in placed):
        log.info("%d photos were turned from the yaw in their tags.", turned)
    if alone := [each.map_error for each in placed if each.method == TAGS]:
        log.warning(
            "%d photos match no other, as over open water, and are placed by their tags to about %.1f m. Along their "
            "borders, birds that are closer together than that may be missed or counted twice.",
            len(alone),
            np.median(alone),
        )
    return Flight(folder, placed, terrain, crs)


def _sharp(claims: Sequence[Claim], sharp: list[Claim]) -> list[Claim]:
    if lost := sum(claim.ground.area for claim in claims) - sum(claim.ground.area for claim in sharp):
        log.warning("%.0f m² is seen too coarsely to show a bird, and is not searched.", lost)
    return sharp


def _check_pictures(options: PhotosOptions, folder: Folder, output: Path) -> None:
    inputs = {Path(path).resolve() for path in (options.dem, options.flight_log, options.aoi, output) if path}
    inputs |= {photo.path.resolve() for photo in folder.photos}
    for path, extension in (options.mosaic, "tif"), (options.photo_table, "csv"):
        if path and check_output(path, [extension], options.overwrite).resolve() in inputs:
            raise InputError(f"{Path(path).name} is given for two things. Choose another name for the output.")
    for photo in folder.photos if options.annotated else ():
        check_output(
            Path(options.annotated or "") / annotated_name(folder.names[photo.path]), ["jpg"], options.overwrite
        )


def _area(options: PhotosOptions, crs: pyproj.CRS) -> shapely.Geometry | None:
    if not options.aoi:
        return None
    from ...storage.vectors import in_crs, read_area

    area = in_crs(read_area(options.aoi), crs, "The area of interest").iloc[0]
    return shapely.make_valid(area) if area.length < np.inf else shapely.Polygon()


def _day(claims: Sequence[Claim]) -> str | None:
    """The day on which the photos were taken, if it is one."""
    days = collections.Counter(time.date() for claim in claims if (time := claim.placed.shot.tags.time))
    if len(days) > 1:
        log.warning(
            "The photos are from %s. They make one count, with any ground that they share counted once. For a count "
            "of each day, run its photos alone.",
            " and ".join(map(str, sorted(days))),
        )
    return str(next(iter(days))) if len(days) == 1 else None
