"""A copy of the video with its birds marked."""

from __future__ import annotations

import collections
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np

from ...imagery.video import PAUSE_S, Clip, Decoded
from .tracking import Sighting

_LONGEST = 1920  #: larger frames are made smaller
_TICKS = 90_000  #: a second
_TRAIL_S = 2.0
_SEEN, _BRIDGED, _WHITE, _BLACK = (255, 225, 25), (66, 212, 244), (255, 255, 255), (0, 0, 0)


class Annotator:
    """Clips follow each other, and breaks are cut out. The file plays as far as it has been written."""

    def __init__(self, path: Path, first: Clip) -> None:
        shrink = min(_LONGEST / max(first.size), 1)
        self._size = [max(round(side * shrink / 2), 1) * 2 for side in first.size]
        self._file = path.open("wb")
        self._container = av.open(self._file, "w", "mp4", options={"movflags": "frag_keyframe+empty_moov"})
        rate = Fraction(1 / first.interval_s).limit_denominator(1001)
        settings = {"preset": "veryfast", "crf": "22", "bf": "0", "g": str(max(round(2 * rate), 1))}
        self._stream = self._container.add_stream("libx264", rate, settings)
        self._stream.width, self._stream.height = self._size
        self._stream.codec_context.time_base = Fraction(1, _TICKS)
        self._held: collections.deque[tuple[int, float, Any, Any]] = collections.deque()
        self._trail: collections.deque[Sighting] = collections.deque()
        self._tick = 0
        self._last_s: float | None = None

    def keep(self, decoded: Decoded) -> None:
        """Hold a frame until its birds are known. The thread that reads frames may call this."""
        pixels = decoded.frame(colour=True).pixels
        scale = np.divide(self._size, pixels.shape[1::-1])
        small = cv2.resize(pixels, self._size, interpolation=cv2.INTER_AREA)
        self._held.append((decoded.index, decoded.time_s, small, scale))

    def write(self, clip: Clip, until_s: float, sightings: Sequence[Sighting]) -> None:
        """The frames up to this time, with all the sightings that are in them."""
        self._trail.extend(sightings)
        while self._held and self._held[0][1] <= until_s:
            index, time_s, pixels, scale = self._held.popleft()
            while self._trail and self._trail[0].time_s < time_s - _TRAIL_S:
                self._trail.popleft()
            self._draw(pixels, scale, index)
            _text(pixels, f"{clip.name}  frame {index}  {time_s:.2f} s", (6, self._size[1] - 8), _WHITE)
            if self._last_s is not None:
                step_s = time_s - self._last_s
                self._tick += max(round(_TICKS * (step_s if 0 < step_s <= PAUSE_S else clip.interval_s)), 1)
            picture = av.VideoFrame.from_ndarray(pixels, "rgb24")
            picture.pts, picture.time_base, self._last_s = self._tick, Fraction(1, _TICKS), time_s
            self._container.mux(self._stream.encode(picture))
        if until_s == float("inf"):
            self._trail.clear()

    def _draw(self, pixels: Any, scale: Any, index: int) -> None:
        for sighting in self._trail:
            low, high = sighting.box.reshape(2, 2) * scale
            centre, half = ((low + high) / 2).round().astype(int), np.maximum((high - low) / 2 + 2, 9).astype(int)
            colour = _BRIDGED if sighting.bridged else _SEEN
            if sighting.frame == index:
                for shade, width in (_BLACK, 3), (colour, 1):
                    cv2.rectangle(pixels, (centre - half).tolist(), (centre + half).tolist(), shade, width)
                _text(pixels, str(sighting.track), (centre - half - [0, 5]).tolist(), colour)
            elif sighting.frame < index - 2:
                cv2.circle(pixels, centre.tolist(), 1, colour, cv2.FILLED)

    def close(self) -> None:
        try:
            with self._file, self._container:
                self._container.mux(self._stream.encode())
        except av.FFmpegError as error:  # after a write has failed
            raise OSError("the annotated video is cut short") from error


def _text(pixels: Any, text: str, corner: Sequence[int], colour: tuple[int, int, int]) -> None:
    for shade, shift in (_BLACK, 1), (colour, 0):
        cv2.putText(pixels, text, np.add(corner, shift).tolist(), cv2.FONT_HERSHEY_SIMPLEX, 0.5, shade, 1, cv2.LINE_AA)
