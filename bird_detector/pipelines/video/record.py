"""Writing a watch's results as they come. Only the open tracks and the last few seconds are held in memory."""

from __future__ import annotations

import contextlib
import csv
import datetime as dt
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...imagery.video import Clip
from ...spec.errors import BirdDetectorError
from ...spec.text import as_text
from ...spec.watch import BEARINGS
from ...storage.outputs import staged
from . import hours
from .annotating import Annotator
from .bearings import BearingsLayer, Camera
from .tracking import Sighting

_BOX = ("xmin", "ymin", "xmax", "ymax")
COLUMNS = {
    "output": ("video", "frame", "time_s", *_BOX, "label", "score", "track"),
    "draft_labels": ("video", "frame", *_BOX, "label"),
    "tracks": (
        *("video", "track", "label", "score", "start", "start_s", "end_s", "first_frame", "last_frame", "detections"),
        *("bridged", "first_x", "first_y", "last_x", "last_y", "speed_px_s", "first_bearing", "last_bearing"),
    ),
}
_SAVE_S = 10  #: between saves of the files that cannot take a row at a time
_BEARING_S = 1.0  #: how long one feature of the bearings layer lasts at most


class _Table:
    def __init__(self, path: Path, columns: Sequence[str]) -> None:
        self._file = path.open("w", encoding="utf-8", newline="")
        self._writer = csv.writer(self._file, lineterminator="\n")
        self.close = self._file.close
        self.add([columns])

    def add(self, rows: Iterable[Sequence[Any]]) -> None:
        self._writer.writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
        self._file.flush()


def _centre(sighting: Sighting) -> complex:
    return complex(*(sighting.box[:2] + sighting.box[2:]) / 2)


@dataclass
class _Passage:
    """What the table of tracks needs to know of one."""

    first: Sighting
    last: Sighting
    mark: Sighting  #: where its next feature of the bearings layer starts
    count: int = 0
    bridged: int = 0
    scores: float = 0
    pixels: float = 0


class Record:
    def __init__(
        self,
        paths: Mapping[str, Path],
        files: contextlib.ExitStack,
        first: Clip,
        classes: Sequence[str],
        camera: Camera | None,
        tally: hours.Hours,
    ) -> None:
        """``paths`` are named as the tool's options are, and ``files`` closes them."""
        self._paths, self._classes, self._camera, self._hours = paths, classes, camera, tally
        self._passages: dict[int, _Passage] = {}
        self._held: list[Sighting] = []
        self._tables = {
            name: files.enter_context(contextlib.closing(_Table(paths[name], columns)))
            for name, columns in COLUMNS.items()
            if name in paths
        }
        self._layer = BearingsLayer(paths[BEARINGS], camera) if camera else None
        self.annotator = None
        if "annotated" in paths:
            self.annotator = files.enter_context(contextlib.closing(Annotator(paths["annotated"], first)))
        self.save()

    def begin(self, clip: Clip, origin: float) -> None:
        """``origin`` is the moment of its first frame, as ``Hours`` counts."""
        self._clip, self._origin, self.size = clip, origin, clip.size

    def watch(self, time_s: float, seconds: float) -> None:
        self._hours.watch(self._origin + time_s, seconds)

    def add(self, sightings: Sequence[Sighting], open_tracks: Collection[int], settled_s: float) -> None:
        """No more sightings will come for frames up to ``settled_s``. Only a stream's rows do not wait their turn."""
        held = sorted([*self._held, *sightings], key=lambda sighting: (sighting.frame, sighting.track))
        settled = [sighting for sighting in held if sighting.time_s <= settled_s]
        self._held = held[len(settled) :]
        rows = [
            (self._clip.name, s.frame, round(s.time_s, 4), *s.box.round(1).tolist(), self._classes[s.label],
             round(s.score, 4), s.track)
            for s in (sightings if self._clip.live else settled)
        ]  # fmt: skip
        self._tables["output"].add(rows)
        if "draft_labels" in self._tables:
            self._tables["draft_labels"].add((*row[:2], *row[3:8]) for row in rows)
        for sighting in sightings:
            self._follow(sighting)
        self._tables["tracks"].add(map(self._end, [track for track in self._passages if track not in open_tracks]))
        if self.annotator:
            self.annotator.write(self._clip, settled_s, settled)
        if time.monotonic() - self._saved > _SAVE_S:
            with contextlib.suppress(BirdDetectorError, OSError):  # a user is looking at it: the next save will do
                self.save()

    def _follow(self, sighting: Sighting) -> None:
        if sighting.track not in self._passages:
            self._passages[sighting.track] = _Passage(sighting, sighting, sighting)
            self._hours.count(self._origin + sighting.time_s)
        passage = self._passages[sighting.track]
        if sighting.time_s - passage.mark.time_s >= _BEARING_S - 1e-6:
            self._bear(passage.mark, sighting.time_s)
            passage.mark = sighting
        passage.pixels += abs(_centre(sighting) - _centre(passage.last))
        passage.count += 1
        passage.bridged += sighting.bridged
        passage.scores += sighting.score
        passage.last = sighting

    def _end(self, track: int) -> tuple[Any, ...]:
        passage = self._passages.pop(track)
        first, last = ends = passage.first, passage.last
        self._bear(passage.mark, last.time_s + self._clip.interval_s)
        start, seconds = self._clock(first.time_s), last.time_s - first.time_s
        return (
            *(self._clip.name, track, self._classes[last.label], round(passage.scores / passage.count, 4)),
            start and start.isoformat(" ", "milliseconds"),
            *(round(first.time_s, 4), round(last.time_s, 4), first.frame, last.frame, passage.count, passage.bridged),
            *(round(value, 1) for centre in map(_centre, ends) for value in (centre.real, centre.imag)),
            round(passage.pixels / seconds, 1) if seconds and self._clip.timed else None,
            *(self._sky(sighting)[0] for sighting in ends),
        )

    def _clock(self, time_s: float) -> dt.datetime | None:
        return self._clip.started and self._clip.started + dt.timedelta(seconds=time_s)

    def _sky(self, sighting: Sighting) -> Sequence[float | None]:
        centre = _centre(sighting)
        angles = self._camera and self._camera.pixel_to_sky(centre.real, centre.imag, self.size)
        return [round(angle, 2) for angle in angles] if angles else (None, None)

    def _bear(self, mark: Sighting, until_s: float) -> None:
        if self._layer:
            named = self._clip.name, mark.track, self._classes[mark.label], round(mark.score, 4)
            self._layer.rows.append((*named, *self._sky(mark), self._clock(mark.time_s), self._clock(until_s)))

    def save(self) -> None:
        self._saved: float = time.monotonic()
        if self._layer:
            self._layer.save()
        with staged(self._paths["hourly"]) as path, contextlib.closing(_Table(path, hours.COLUMNS)) as table:
            table.add(self._hours.rows())
