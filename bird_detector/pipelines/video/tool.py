"""The ``video`` tool: files, folders of frames or a stream to birds in flight."""

from __future__ import annotations

import contextlib
import datetime as dt
from dataclasses import dataclass
from pathlib import Path

from ...imagery.clips import find_clips
from ...imagery.video import Clip
from ...imagery.video_stream import Stream
from ...spec.errors import BirdDetectorError, InputError
from ...spec.messages import log, progress
from ...spec.options import as_list, takes
from ...spec.tools.video import VideoOptions
from ...spec.watch import is_address
from .bearings import Camera
from .files import Stop, check_outputs, writing
from .finding import Finder
from .motion import MotionFinder
from .screening import Mask
from .watching import Watch


@dataclass(frozen=True)
class VideoResult:
    output: Path
    files: dict[str, Path]  #: all that was written, by the names of the options
    count: int  #: of tracks
    watched_s: float
    skipped: int  #: stretches that could not be read
    device: str


@takes(VideoOptions)
def video(options: VideoOptions) -> VideoResult:
    """Find and track the birds of videos or a stream, and write them to ``output`` as they come."""
    sources = as_list(options.input)
    live = any(map(is_address, sources))
    if live and len(sources) > 1:
        raise InputError("A stream has no end, so it cannot share a run with other input. Start a run for each.")
    if options.min_area > options.max_area:
        raise InputError("The smallest area is above the largest. Change --min-area or --max-area.")
    camera, start = Camera.of(options), _start(options.start)
    paths = check_outputs(options, with_bearings=bool(camera))
    mask = Mask(options.mask) if options.mask else None
    clips: list[Clip] = [] if live else [*find_clips(sources, options.fps, options.mask)]
    finder: Finder | MotionFinder
    if options.method == "motion":
        finder = MotionFinder(options.min_area, options.max_area, options.score)
    else:
        finder = Finder(options.model, options.method, options.grid, options.voting, options.device, options.score)

    with contextlib.ExitStack() as stack:
        if live:  # last, so that no frame waits for the model to load
            clips = [stack.enter_context(contextlib.closing(Stream(sources[0], options.fps, options.reconnect)))]
        for clip in clips:
            _check(clip, mask, needs_start=bool(camera and not start))
        stop = Stop()
        with writing(paths, live, options.overwrite, stop) as working:
            watch = Watch(options, finder, mask, stop)
            tally = watch.run(clips, start, camera, working)
            if stop.asked and not live:
                kept = f"What was found until then is in {paths['output']}, with a note that it is unfinished"
                raise BirdDetectorError(
                    f"Stopped at {watch.where}. {kept if working == paths else 'Nothing was changed'}."
                )

    result = VideoResult(
        paths["output"],
        paths,
        tally.birds,
        round(tally.watched_s, 3),
        sum(c.skipped for c in clips),
        finder.description,
    )
    progress(1, "Done")
    log.info("Ran on: %s", result.device)
    skipped = f", with {result.skipped:,} stretch(es) skipped" * bool(result.skipped)
    log.info("%s bird(s) in %s s watched%s", f"{result.count:,}", f"{result.watched_s:,.1f}", skipped)
    for path in paths.values():
        log.info("Wrote %s", path)
    return result


def _start(text: str | None) -> dt.datetime | None:
    with contextlib.suppress(ValueError):
        start = dt.datetime.fromisoformat(str(text).strip()) if text else None
        if not start or (":" in str(text) and 1971 < start.year < 2200):
            return start
    raise InputError(f"'{text}' is not a time that reads one way only. Give it as YYYY-MM-DD HH:MM:SS.")


def _check(clip: Clip, mask: Mask | None, needs_start: bool) -> None:
    if mask:
        mask.check(clip)
    if needs_start and not clip.started:
        raise InputError(f"Bearings need the time of day, which {clip.name} does not tell. Give it (--start).")
