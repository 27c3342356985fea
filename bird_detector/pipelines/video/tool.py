"""The ``video`` tool: files, folders of frames or a stream to birds in flight."""

from __future__ import annotations

import contextlib
import datetime as dt
import re
from dataclasses import dataclass
from pathlib import Path

from ...imagery.clips import find_clips, natural
from ...imagery.video import Clip
from ...imagery.video_stream import Stream
from ...spec.dates import read_date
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
    skipped: int  #: stretches and files that could not be read, which make the result partial
    device: str


@takes(VideoOptions)
def video(options: VideoOptions) -> VideoResult:
    """Find and track the birds of videos or a stream, and write them to ``output`` as they come."""
    sources = as_list(options.input)
    live = any(map(is_address, sources))
    if any(re.match(r"(?![A-Za-z]:[\\/]).*:.*@", str(s)) and not (is_address(s) or Path(s).exists()) for s in sources):
        raise InputError("An input is neither a file nor an address. Start a stream's address with rtsp:// or http://.")
    if live and len(sources) > 1:
        raise InputError("A stream has no end, so it cannot share a run with other input. Start a run for each.")
    if options.min_area > options.max_area:
        raise InputError("The smallest area is above the largest. Change --min-area or --max-area.")
    camera, start = Camera.of(options), _start(options.start)
    paths = check_outputs(options, with_bearings=bool(camera))
    mask = Mask(options.mask) if options.mask else None
    unreadable: list[Path] = []
    files = [] if live else find_clips(sources, options.fps, options.mask, unreadable.append)
    if start and (gap := next((p for p in unreadable if natural(p) < natural(files[-1].path)), None)):
        raise InputError(
            f"{gap.name} cannot be read, so --start cannot tell when the videos after it began. Run those separately."
        )
    clips: list[Clip] = [*files]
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
        len(unreadable) + sum(clip.skipped for clip in clips),
        finder.description,
    )
    progress(1, "Done")
    log.info("Ran on: %s", result.device)
    log.info("%s bird(s) in %s s watched", f"{result.count:,}", f"{result.watched_s:,.1f}")
    for path in paths.values():
        log.info("Wrote %s", path)
    if result.skipped:
        log.warning(
            "The result is partial: %d stretch(es) or file(s) were skipped. Birds an hour go by the time watched.",
            result.skipped,
        )
    return result


def _start(text: str | None) -> dt.datetime | None:
    if not text:
        return None
    with contextlib.suppress(ValueError, InputError):
        if parts := re.fullmatch(r"(.+?)[T, ]+(\d\d?)(:\d\d.*)", str(text).strip()):
            start = dt.datetime.fromisoformat(f"{read_date(parts[1])} {parts[2]:0>2}{parts[3]}")
            if start.year > 1971:
                return start
    raise InputError(f"'{text}' is not a time that reads one way only. Give it as YYYY-MM-DD HH:MM:SS.")


def _check(clip: Clip, mask: Mask | None, needs_start: bool) -> None:
    if mask:
        mask.check(clip)
    if needs_start and not clip.started:
        raise InputError(f"Bearings need the time of day, which {clip.name} does not tell. Give it (--start).")
