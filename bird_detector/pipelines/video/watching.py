"""Taking each clip's frames through the finder, the screens and the tracker to the record."""

from __future__ import annotations

import contextlib
import datetime as dt
import itertools
import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from ...imagery.video import Clip, Decoded, Frame
from ...spec.messages import progress
from ...spec.tools.video import VideoOptions
from ...storage.outputs import staged
from .bearings import Camera
from .files import Stop
from .finding import Finder
from .hours import Hours
from .motion import MotionFinder
from .record import Record
from .screening import Blades, Mask
from .tracking import Sighting, Tracker


def _one_ahead(frames: Iterator[Decoded | None]) -> Iterator[Decoded | None]:
    """Decoding a 4K frame takes longer than preparing it, so it gets a thread of its own, as a stream's has."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(list, itertools.islice(frames, 1))
        while ready := coming.result():
            coming = pool.submit(list, itertools.islice(frames, 1))
            yield from ready


class Watch:
    def __init__(self, options: VideoOptions, finder: Finder | MotionFinder, mask: Mask | None, stop: Stop) -> None:
        self._options, self._finder, self._mask, self._stop = options, finder, mask, stop
        self._next_track, self.where = 1, "its start"

    def run(
        self, clips: Sequence[Clip], start: dt.datetime | None, camera: Camera | None, paths: dict[str, Path]
    ) -> Hours:
        """Clips with a given ``start``, or with none, are taken to follow each other without a break."""
        zone = start.tzinfo if start else None
        by_clock = bool(start) or all(clip.started for clip in clips)
        clock = (start or clips[0].started) if by_clock else None
        tally = Hours(clock, zone, all(clip.timed for clip in clips))
        origin = start.timestamp() if start else 0.0
        with contextlib.ExitStack() as files:
            record = Record(paths, files, clips[0], self._finder.classes, camera, tally)
            for number, clip in enumerate(clips):
                if start:
                    clip.started = dt.datetime.fromtimestamp(origin, dt.UTC)
                if clip.started:
                    clip.started = clip.started.astimezone(zone)
                    origin = clip.started.timestamp() if by_clock else origin
                record.begin(clip, origin)
                reached_s = 0.0
                for reached_s in self._search(clip, record):
                    self.where = f"{reached_s:.1f} s of {clip.name}"
                    length_s = min(clip.duration_s or math.inf, self._options.duration or math.inf)
                    progress(0.98 * (number + min(reached_s / length_s, 1)) / len(clips), f"Watching {clip.name}")
                origin += max(reached_s, clip.duration_s or 0)
                if self._stop.asked:
                    break
            record.save()
        with staged(paths["plot"]) as path:
            tally.plot(path)
        return tally

    def _search(self, clip: Clip, record: Record) -> Iterator[float]:
        """Yields how far it has come, after each frame."""
        interval_s = max(clip.interval_s, 1 / (self._options.rate or math.inf))
        tracker = Tracker(self._finder.threshold, interval_s, self._next_track)
        frames = self._frames(clip, record)
        for first in filter(None, frames):
            blades, time_s, step_s = Blades(self._finder.threshold), first.time_s, interval_s
            stretch: Any = itertools.chain([first], itertools.takewhile(bool, frames))
            record.size = first.pixels.shape[1], first.pixels.shape[0]
            findings: Any = self._finder(stretch)
            with contextlib.closing(findings):
                for frame, found, camera in findings:
                    record.watch(time_s, frame.time_s - time_s)
                    time_s, step_s = frame.time_s, frame.time_s - time_s or step_s
                    if self._mask:
                        found = found[~self._mask.hides(found.boxes, record.size)]
                    sightings = tracker.step(frame.index, time_s, blades.doubt(frame, found), camera)
                    record.add(self._wanted(sightings, record), tracker.open, tracker.settled_s)
                    yield time_s + step_s
            record.watch(time_s, step_s)
            record.add(self._wanted(tracker.settle(), record), tracker.open, tracker.settled_s)
        record.add([], (), math.inf)
        self._next_track = tracker.next_number

    def _wanted(self, sightings: list[Sighting], record: Record) -> list[Sighting]:
        """A track may be bridged behind the mask, but the bird was not seen there."""
        lowest, mask = self._options.score or 0, self._mask
        return [s for s in sightings if s.score >= lowest and not (mask and mask.hides(s.box, record.size))]

    def _frames(self, clip: Clip, record: Record) -> Iterator[Frame | None]:
        """Those to search, with None at each break."""
        taken, rate = None, self._options.rate
        for decoded in clip.decoded(self._stop) if clip.live else _one_ahead(clip.decoded()):
            if self._stop() or (decoded and decoded.time_s >= (self._options.duration or math.inf) - 1e-6):
                return
            if not decoded:
                yield None
            elif (slot := int((decoded.time_s + clip.interval_s / 2) * rate) if rate else decoded.index) != taken:
                taken = slot
                if record.annotator:
                    record.annotator.keep(decoded)
                yield decoded.frame(self._finder.colour)
