"""Finding the clips among files and folders, and reading a folder of frames as one."""

from __future__ import annotations

import collections
import contextlib
import datetime as dt
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps

from ..spec.errors import InputError
from ..spec.messages import log
from ..spec.options import StrPath
from ..spec.watch import BESIDE
from .damage import jpeg_is_whole
from .folders import files_in
from .video import MAX_PIXELS, Clip, Decoded, Shown, Timeline, VideoFile

VIDEOS = (
    ".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".ts", ".mts", ".m2ts", ".mpg", ".mpeg", ".wmv", ".asf", ".flv",
    ".mxf", ".ogv", ".3gp", ".dav", ".h264", ".264", ".h265", ".265", ".hevc", ".mjpeg", ".mjpg", ".y4m",
)  # fmt: skip
PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".pgm", ".ppm", ".webp")
ASSUMED_FPS = 5.0
_FASTEST_FPS = 250
_BURST = 10  #: the most frames that a camera trap takes in one second
_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "PPM", "WEBP")
UNREADABLE = (OSError, ValueError, SyntaxError, Image.DecompressionBombError)
_MOMENT = re.compile(
    r"(?<!\d)(20\d\d)[-_.:]?(\d\d)[-_.:]?(\d\d)[-_ T]?(\d\d)[-_.:h]?(\d\d)[-_.:m]?(\d\d)"
    r"(?:\.(\d{1,6})|[-_]?(\d{3}|\d{6}))?(?!\d)(Z)?"
)


def natural(path: Path) -> list[Any]:
    """Sorts frame2 before frame10."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d+)", path.as_posix().casefold()))]


def moment_in(text: str) -> dt.datetime | None:
    """The time in a name such as cam1_20270501_063000.200."""
    if found := _MOMENT.search(text):
        fraction = (found[7] or found[8] or "").ljust(6, "0")
        year, month, day, hour, minute, second = map(int, found.groups()[:6])
        with contextlib.suppress(ValueError):
            return dt.datetime(year, month, day, hour, minute, second, int(fraction), dt.UTC if found[9] else None)
    return None


def read_picture(path: Path) -> Image.Image:
    with Image.open(path, formats=_FORMATS) as image:
        if image.width * image.height > MAX_PIXELS:
            raise ValueError("it is too large")
        if image.format == "JPEG" and not jpeg_is_whole(path):
            raise ValueError("it is damaged")
        return ImageOps.exif_transpose(image)


class FrameFolder(Clip):
    def __init__(self, path: Path, files: Sequence[Path], fps: float | None = None) -> None:
        self.path, self.name, self._files = path, path.name, sorted(files, key=natural)
        self._white = 0
        first = next(filter(None, map(self._picture, self._files)), None)
        if not first:
            raise InputError(
                f"{path} holds no frame that can be read. Choose a folder of PNG, JPEG or TIFF files of up to "
                f"{MAX_PIXELS / 1e6:.0f} megapixels."
            )
        self.size = first.width, first.height
        moments = _moments(self._files, lambda file: moment_in(file.stem)) or _moments(self._files, _taken)
        self.started = min(moments) if moments else None
        self._times = np.arange(len(files)) / (fps or ASSUMED_FPS)
        if moments and not fps:
            self._files = [self._files[i] for i in sorted(range(len(files)), key=moments.__getitem__)]
            self._times = _spread(np.sort([(moment - min(moments)).total_seconds() for moment in moments]))
        elif not fps:
            self.assume(ASSUMED_FPS)
        self.interval_s = float(np.median(np.diff(self._times))) if len(files) > 1 else 1 / (fps or ASSUMED_FPS)
        self.duration_s = self._times[-1] + self.interval_s

    def _picture(self, file: Path) -> av.VideoFrame | None:
        try:
            image = read_picture(file)
        except UNREADABLE:
            return None
        if image.mode.startswith("I"):  # a camera's 10 or 12 bits are often stored as 16
            pixels: Any = np.asarray(image)
            self._white = max(self._white, 2 ** int(pixels.max()).bit_length() - 1, 255)
            return av.VideoFrame.from_ndarray(cv2.convertScaleAbs(pixels, alpha=255 / self._white), "gray")
        if image.mode == "L":
            return av.VideoFrame.from_ndarray(np.asarray(image), "gray")
        return av.VideoFrame.from_ndarray(np.asarray(image.convert("RGB")), "rgb24")

    def decoded(self, stopped: Callable[[], bool] = bool) -> Iterator[Decoded | None]:
        timeline = Timeline(self)
        for index, (file, time_s) in enumerate(zip(self._files, self._times.tolist(), strict=True)):
            for decoded in timeline.place(Shown(self._picture(file), time_s)):
                yield decoded and Decoded(index, time_s, decoded.picture)
        timeline.end()


def _taken(file: Path) -> dt.datetime | None:
    with contextlib.suppress(*UNREADABLE), Image.open(file, formats=("JPEG", "TIFF")) as image:
        tags = image.getexif().get_ifd(ExifTags.IFD.Exif)
        return moment_in(f"{tags.get(ExifTags.Base.DateTimeOriginal)}.{tags.get(ExifTags.Base.SubsecTimeOriginal, 0)}")
    return None


def _moments(files: Sequence[Path], read: Callable[[Path], dt.datetime | None]) -> list[dt.datetime]:
    """Each frame's time, or none. Names that hold only their recording's start and a counter tell no time."""
    if not read(files[0]):
        return []
    known = [moment and moment.astimezone() for moment in map(read, files)]
    moments = [moment for moment in known if moment]
    seconds, counts = np.unique([moment.timestamp() for moment in moments], return_counts=True)
    if len(moments) < 0.9 * len(files) or len(seconds) < 2:
        return []
    steps, sharing = np.diff(seconds), np.median(counts)
    if np.median(steps) < sharing / _FASTEST_FPS or sharing > _FASTEST_FPS or (sharing > _BURST and steps.min() > 1):
        return []
    for i, moment in enumerate(known):  # a damaged frame has no tags
        if not moment:
            moments.insert(i, moments[i - 1])
    return moments


def _spread(times: Any) -> Any:
    """Frames that share a whole second are spaced evenly in it. Those of the first second lead up to the next."""
    values, firsts, counts = np.unique(times, return_index=True, return_counts=True)
    group = np.repeat(np.arange(len(values)), counts)
    full = np.maximum(counts, np.median(counts[1:-1]) if len(counts) > 2 else counts.max())[group]
    place = np.arange(len(times)) - firsts[group] + np.where(group == 0, full - counts[0], 0)
    spread = times + place / full * min(np.diff(values).min(), 1)
    return spread - spread[0]


def find_clips(
    inputs: Iterable[StrPath],
    fps: float | None = None,
    mask: StrPath | None = None,
    on_skip: Callable[[Path], object] = bool,
) -> list[VideoFile | FrameFolder]:
    """Each once, with a name of its own. A folder's pictures are frames only if it holds no video.

    ``on_skip`` is told of each video in a folder that cannot be read.
    """
    clips: dict[Path, VideoFile | FrameFolder] = {}
    for path in (Path(each).absolute() for each in inputs):
        if path.suffix.lower() in PICTURES and path.is_file():
            raise InputError(f"{path.name} is one picture. Choose the folder of frames that it is in.")
        for clip in _in_folder(path, fps, mask, on_skip) if path.is_dir() else [VideoFile(path, fps)]:
            clips.setdefault(clip.path.resolve(), clip)
    for clip in clips.values():
        clip.started = (moment_in(clip.path.name) if isinstance(clip, VideoFile) else None) or clip.started
    depth = 1
    while twins := {name for name, count in collections.Counter(c.name for c in clips.values()).items() if count > 1}:
        depth += 1
        for clip in clips.values():
            clip.name = "/".join(clip.path.parts[-depth:]) if clip.name in twins else clip.name
    return list(clips.values())


def _in_folder(
    folder: Path, fps: float | None, mask: StrPath | None, on_skip: Callable[[Path], object]
) -> list[VideoFile | FrameFolder]:
    files = sorted(files_in(folder, (*VIDEOS, *PICTURES)), key=natural)
    clips: list[VideoFile | FrameFolder] = []
    videos = [file for file in files if file.suffix.lower() in VIDEOS]
    for file in videos:
        try:
            clips.append(VideoFile(file, fps))
        except InputError as error:  # a camera that loses power leaves one such file among hundreds
            log.warning("Skipped: %s", error)
            on_skip(file)
    frames = collections.defaultdict(list)
    for file in files:
        is_ours = file.name.endswith(BESIDE["plot"]) or (mask and file.name == Path(mask).name and file.samefile(mask))
        if not videos and not is_ours:
            frames[file.parent].append(file)
    clips += [FrameFolder(parent, own, fps) for parent, own in frames.items()]
    if not clips:
        raise InputError(f"{folder} holds no video or frames that can be read. Choose another folder.")
    return clips
