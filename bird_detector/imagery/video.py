"""The frames of a video file, with their true times. Damaged stretches are reported and skipped."""

from __future__ import annotations

import abc
import collections
import contextlib
import datetime as dt
import statistics
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import av
import av.logging
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from ..spec.errors import InputError
from ..spec.messages import log
from ..spec.options import StrPath

#: Containers that hold their own pictures. Playlists and scripts, which name other files or addresses, are not here.
CONTAINERS = "mov,matroska,avi,mpegts,mpeg,asf,flv,mxf,ogg,nut,ivf,dv,dhav,gif,ser,yuv4mpegpipe,h264,hevc,m4v,mjpeg"
BARE = ("h264", "hevc", "mjpeg", "mpjpeg", "jpeg_pipe")  #: formats whose frames carry no times
MAX_PIXELS = 8192 * 8192
TOO_LARGE = f"is over the limit of {MAX_PIXELS / 1e6:.0f} megapixels a frame. Make it smaller."
#: A longer wait for a frame, if it is also several times the usual one, is a pause in the watch.
PAUSE_S = 1.0
#: Damage smears the frames that build on it. They are skipped up to the next key frame, or for this long.
_SMEAR_S = 2.0
_FRAMING_BYTES = 256  #: at most, between two frames of a Matroska file that holds only video
_REORDERED = 5  #: a decoder may hold back this many frames
_TOLD = 20  #: skipped stretches of one clip that are reported one by one

av.logging.set_level(av.logging.PANIC)  # FFmpeg's errors are then counted, and never printed


@dataclass(frozen=True)
class Frame:
    index: int  #: its place in the clip, from 0. Skipped frames count too
    time_s: float  #: since the clip's first frame
    pixels: NDArray[np.uint8]  #: grey (height, width), or RGB (height, width, 3)


@dataclass(frozen=True)
class Decoded:
    """A frame whose pixels are not converted yet, since it may not be wanted."""

    index: int
    time_s: float
    picture: av.VideoFrame

    def frame(self, colour: bool) -> Frame:
        pixels: Any = self.picture.to_ndarray(format="rgb24" if colour else "gray")
        return Frame(self.index, self.time_s, np.ascontiguousarray(np.rot90(pixels, round(self.picture.rotation / 90))))


class Shown(NamedTuple):
    """What a decoder gives."""

    picture: av.VideoFrame | None  #: None if it is damaged
    stamp_s: float | None  #: by the source's clock
    key: bool = True  #: it builds on no earlier frame
    suspect: bool = False  #: FFmpeg has just logged an error, which is all that tells of a jump over damage


class Clip(abc.ABC):
    """A file, a folder of frames or a stream."""

    name: str
    size: tuple[int, int]  #: the first frame's width and height
    interval_s: float  #: the usual time between frames, as far as they have been read
    duration_s: float | None = None
    started: dt.datetime | None = None  #: the first frame's time, if the clip tells it
    live = False
    timed = True  #: its times are known, and not assumed
    skipped = 0  #: stretches that could not be read

    @abc.abstractmethod
    def decoded(self, stopped: Callable[[], bool] = bool) -> Iterator[Decoded | None]:
        """The frames in order, with None wherever the watch breaks off. ``stopped`` ends the wait for a live one."""

    def frames(self, colour: bool = False) -> Iterator[Frame]:
        return (decoded.frame(colour) for decoded in self.decoded() if decoded)

    def assume(self, fps: float) -> None:
        self.timed = False
        log.warning(
            "The frames of %s tell no time, so 'time_s' assumes %g a second, and birds an hour are left blank. "
            "Give the frame rate (--fps).", self.name, fps,
        )  # fmt: skip

    def report(self, start_s: float, end_s: float | None, cause: str) -> None:
        self.skipped += 1
        if self.skipped <= _TOLD:
            end = "its end" if end_s is None else f"{end_s:.2f} s"
            more = " Further such stretches are skipped without a message." * (self.skipped == _TOLD)
            log.warning("%s %s from %.2f s to %s. That stretch is skipped.%s", self.name, cause, start_s, end, more)


class Timeline:
    """Numbers and times what a decoder gives, across damage, pauses and clocks that jump back."""

    def __init__(self, clip: Clip) -> None:
        self.clip = clip
        self.index, self.time_s = -1, -clip.interval_s
        self.offset_s: float | None = None  #: from the source's clock to the clip's
        self._steps_s = collections.deque([clip.interval_s], maxlen=9)
        self._shape: tuple[int, int] | None = None
        self._lost: str | None = None
        self._smeared_until_s: float | None = None

    def lose(self, cause: str = "is damaged") -> None:
        self._lost, self._smeared_until_s = self._lost or cause, None

    def place(self, shown: Shown) -> Iterator[Decoded | None]:
        picture, stamp_s, usual = shown.picture, shown.stamp_s, self.clip.interval_s
        due = self.time_s + usual
        if stamp_s is not None and (self.offset_s is None or (picture and stamp_s + self.offset_s <= self.time_s)):
            self.offset_s = due - stamp_s
        time_s = due if stamp_s is None or self.offset_s is None else stamp_s + self.offset_s
        step_s, steps = time_s - self.time_s, 1
        if not picture or (shown.suspect and step_s > 1.5 * usual and not self._lost):
            self.lose()
            yield None
        if not picture:
            return
        if self._lost:
            self._smeared_until_s = self._smeared_until_s or time_s + _SMEAR_S
            if not shown.key and stamp_s is not None and time_s < self._smeared_until_s:
                return
            if step_s > 1.5 * usual or stamp_s is None:
                self.clip.report(due, time_s, self._lost)
            self._lost, steps = None, max(round(step_s / usual), 1)
        else:
            if self.index >= 0:
                self._steps_s.append(step_s)
                self.clip.interval_s = statistics.median_high(self._steps_s)
            if step_s > max(PAUSE_S, 5 * usual):
                self.clip.report(due, time_s, "has no frames")
                yield None
        if self._shape not in (None, (picture.width, picture.height)):
            yield None
        self.index, self.time_s, self._shape = self.index + steps, time_s, (picture.width, picture.height)
        yield Decoded(self.index, time_s, picture)

    def end(self) -> None:
        short = (self.clip.duration_s or 0) - self.time_s > max(PAUSE_S, 5 * self.clip.interval_s)
        if self._lost or short:
            self.clip.report(self.time_s + self.clip.interval_s, None, self._lost or "is cut short")


def pictures(container: InputContainer, packets: Iterable[av.Packet] | None = None) -> Iterator[Shown]:
    """Those of the container's video, or of these packets of it."""
    stream: Any = container.streams.best("video")
    # One thread: more would hold frames back, and hide which of them is damaged.
    stream.codec_context.thread_count = 1
    stream.codec_context.options = {"max_pixels": str(MAX_PIXELS)}
    errors, suspects = av.logging.get_last_error()[0], 0
    # Matroska steps over damage that looks like an unknown element without a word. Only the unread bytes tell.
    packed, end = "matroska" in container.format.name and len(container.streams) == 1, None
    for packet in packets or container.demux(stream):
        jumped = packed and end is not None and (packet.pos or 0) > end + _FRAMING_BYTES
        end = None if packet.pos is None else packet.pos + packet.size
        try:
            decoded, damaged = stream.decode(packet), packet.is_corrupt
        except av.FFmpegError:
            decoded, damaged = [], True
        errors, before = av.logging.get_last_error()[0], errors
        amiss = errors > before or jumped or damaged or any(picture.is_corrupt for picture in decoded)
        suspects = _REORDERED if amiss else suspects - 1
        if damaged and not decoded:
            yield Shown(None, None if packet.pts is None else float(packet.pts * stream.time_base))
        for picture in decoded:
            ticks = picture.best_effort_timestamp
            stamp_s = None if ticks is None else float(ticks * stream.time_base)
            yield Shown(None if damaged or picture.is_corrupt else picture, stamp_s, picture.key_frame, suspects > 0)


def evenly(every: Iterable[Shown], interval_s: float, own_interval_s: float | None) -> Iterator[Shown]:
    """With their times replaced. A source's own clock still tells how many frames damage has swallowed."""
    count, last_s, damaged = -1, None, 0
    for shown in every:
        if not shown.picture:
            damaged += 1
            yield shown._replace(stamp_s=(count + damaged) * interval_s)
            continue
        steps = 1 + damaged
        if (damaged or shown.suspect) and own_interval_s and last_s is not None and shown.stamp_s is not None:
            steps = max(round((shown.stamp_s - last_s) / own_interval_s), 1)
        count, last_s, damaged = count + steps, shown.stamp_s, 0
        yield shown._replace(stamp_s=count * interval_s)


def open_container(source: Any, options: dict[str, str]) -> InputContainer:
    # An AVI file is then read by its index, which outlives damage, and its frames get no made-up times.
    options = {**options, "fflags": "-genpts+sortdts" + options.get("fflags", "")}
    container = av.open(source, "r", container_options=options, metadata_errors="replace")
    if not container.streams.video or not container.streams.best("video").codec_context:
        container.close()
        raise av.InvalidDataError(0, "it holds no video")
    return container


def usual_interval(container: InputContainer) -> float:
    stream: Any = container.streams.best("video")
    return 1 / float(stream.guessed_rate or stream.average_rate or 25)


class VideoFile(Clip):
    def __init__(self, path: StrPath, fps: float | None = None) -> None:
        """``fps`` replaces the file's own times, as a time-lapse needs."""
        self.path, self.name, self._fps = Path(path), Path(path).name, fps
        with self._open() as container:
            stream: Any = container.streams.best("video")
            if stream.codec_context.width * stream.codec_context.height > MAX_PIXELS:
                raise InputError(f"{self.name} {TOO_LARGE}")
            self._is_bare = container.format.name in BARE
            stated = fps or (self._is_bare and container.format.name != "mjpeg" and stream.codec_context.framerate)
            self.interval_s = 1 / float(stated) if stated else usual_interval(container)
            if self._is_bare and not stated:
                self.assume(1 / self.interval_s)
            if stream.duration and stream.time_base and not self._is_bare:
                self.duration_s = float(stream.duration * stream.time_base)
            elif container.duration and len(container.streams) == 1 and not self._is_bare:
                self.duration_s = (container.duration - (container.start_time or 0)) / av.time_base
            if self.duration_s:
                self.duration_s *= self.interval_s / usual_interval(container)
            with contextlib.suppress(ValueError):
                tagged = dt.datetime.fromisoformat(container.metadata.get("creation_time", ""))
                self.started = tagged if 2000 < tagged.year < 2200 else None  # or the camera's clock was never set
            first = None
            with contextlib.suppress(av.FFmpegError):
                first = next((shown.picture for shown in pictures(container) if shown.picture), None)
        if not first:
            raise InputError(f"{self.name} holds no frame that can be read. Copy it from the camera again.")
        self.size = (first.height, first.width) if round(first.rotation / 90) % 2 else (first.width, first.height)

    @contextlib.contextmanager
    def _open(self) -> Iterator[InputContainer]:
        # FFmpeg gets an open file and no protocol, so that nothing in the file can make it open another.
        options = {"format_whitelist": CONTAINERS, "protocol_whitelist": "none"}
        with contextlib.ExitStack() as stack:
            try:
                container = stack.enter_context(open_container(stack.enter_context(self.path.open("rb")), options))
            except av.FFmpegError as error:
                raise InputError(
                    f"{self.name} is not a video that can be read. It may be cut short, or a playlist. Choose the "
                    "recording itself, such as an MP4, MKV or AVI file."
                ) from error
            except OSError as error:
                raise InputError(
                    f"{self.path} cannot be opened ({error.strerror}). Check its name, and that its drive is connected."
                ) from error
            yield container

    def decoded(self, stopped: Callable[[], bool] = bool) -> Iterator[Decoded | None]:
        timeline = Timeline(self)
        with self._open() as container:
            try:
                every = pictures(container)
                if self._fps or self._is_bare:
                    every = evenly(every, self.interval_s, None if self._is_bare else usual_interval(container))
                for shown in every:
                    yield from timeline.place(shown)
            except (av.FFmpegError, OSError):
                timeline.lose()
        timeline.end()


def read_frames(path: StrPath, colour: bool = False) -> Iterator[Frame]:
    """Every sound frame of a video file."""
    return VideoFile(path).frames(colour)
