"""The learned methods: frames in, each frame's detections out."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import math
import queue
import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ...detectors.detections import Detections, nms
from ...detectors.detector import DEFAULT_TILE, STEP, Detector, Image
from ...detectors.devices import CPU_STREAMS
from ...detectors.model import Model, load_model
from ...imagery.resizing import resized
from ...imagery.stacks import SPACING_S, Moment, camera_motion, moments
from ...imagery.video import Frame
from ...spec.card import Card
from ...spec.options import StrPath, as_list
from ..merging import merge
from ..naming import Jury
from ..tiling import Window, cut
from ..windows import detect_images

#: In a card's details: the method that a model for video was taught for. Such a model sees grey.
METHOD = "method"
#: In a card's details: the heat map that answers for single frames, where the first one needs stacks.
STILL_MAP = "still_map"
_OVERLAP = 64
_NMS_IOU = 0.5
_WEAKEST = 0.25  #: the floor, as a share of the threshold
_FRAMES_AHEAD = 2
_MOST_ZOOM = 2.0
_EDGE_PX, _EDGE_TRUST = 14, 0.8


def zoom(method: str, grid: str, size: Sequence[int], tile: int = DEFAULT_TILE) -> float:
    """The network's pixels to one of the frame's. A whole frame fills the network, and a quarter is never enlarged."""
    if method == "frame":
        return min(tile / max(size), _MOST_ZOOM)
    return 1.0 if grid == "full" else min((2 * tile - _OVERLAP) / max(size), 1.0)


@dataclass(frozen=True)
class _Search:
    """One model's look at one frame."""

    windows: list[Window]
    parts: list[Future[Detections]]
    factor: float

    def result(self) -> Detections:
        found = merge(self.windows, [part.result() for part in self.parts], _NMS_IOU)
        return found.with_boxes(found.boxes / self.factor)


class Finder:
    """One or more models, run on frames by one method."""

    def __init__(
        self,
        models: StrPath | Sequence[StrPath],
        method: str,
        grid: str = "full",
        voting: str = "consensus",
        device: str = "auto",
        score: float | None = None,
    ) -> None:
        self._method, self._grid = method, grid
        loaded = [load_model(name) for name in as_list(models)]
        self._stacked = [method == "temporal" and _takes_stacks(model.card) for model in loaded]

        @functools.cache
        def detector(index: int, stacked: bool) -> Detector:
            model = loaded[index] if stacked else _for_stills(loaded[index])
            return Detector(model, device, DEFAULT_TILE if method == "frame" else None)

        self._detector, detectors = detector, [detector(*each) for each in enumerate(self._stacked)]
        self.cards = [each.card for each in detectors]
        self._jury = Jury(self.cards, score, voting)
        self.threshold = min(map(self._jury.threshold, self.cards))
        self.floor = min(self.threshold, *(card.threshold for card in self.cards)) * _WEAKEST
        self.classes = [*self._jury.classes, "bird"]  # so class -1 is any bird
        self.colour = any(METHOD not in c.details and not s for c, s in zip(self.cards, self._stacked, strict=True))
        self.description = detectors[0].description

    def __call__(
        self, frames: Iterable[Frame], only: Collection[int] | None = None
    ) -> Iterator[tuple[Frame, Detections, NDArray[np.float64]]]:
        """Each frame in order, with its detections down to the floor and the camera's motion since the last frame.

        Frames are read by a thread of its own. ``only`` gives the indices of those to search.
        """
        started: queue.Queue[Any] = queue.Queue(_FRAMES_AHEAD)
        stopped = threading.Event()

        def feed(pool: Executor) -> None:
            last = None
            try:
                for moment in moments(frames, SPACING_S * any(self._stacked), only):
                    if stopped.is_set():
                        return
                    started.put((moment.view.frame, self._start(moment, pool), camera_motion(last, moment.view)))
                    last = moment.view
                started.put(None)
            except BaseException as error:  # it is raised again by the caller's thread
                started.put(error)

        with ThreadPoolExecutor(CPU_STREAMS) as pool:
            reader = threading.Thread(target=feed, args=(pool,), daemon=True)  # a silent stream cannot hold the exit
            reader.start()
            try:
                while item := _wait_for(started):
                    if isinstance(item, BaseException):
                        raise item
                    frame, searches, camera = item
                    yield frame, self._decide(frame, searches), camera
            finally:
                stopped.set()
                while not started.empty():
                    started.get()
                reader.join(timeout=2)

    def _start(self, moment: Moment, pool: Executor) -> list[_Search]:
        pictures: dict[tuple[str, float], Image] = {}
        searches = []
        for index, wants_stack in enumerate(self._stacked):
            stacked = wants_stack and bool(moment.earlier or moment.later)
            detector = self._detector(index, stacked)
            kind = "stack" if stacked else "grey" if METHOD in detector.card.details else "colour"
            side = detector.tile if self._method == "frame" else min(detector.tile, DEFAULT_TILE)
            factor = zoom(self._method, self._grid, moment.view.frame.pixels.shape[:2], side)
            if (kind, factor) not in pictures:
                pictures[kind, factor] = _picture(moment, kind, factor)
            picture = pictures[kind, factor]
            windows = self._windows(picture, detector.tile)
            parts = [pool.submit(self._look, detector, picture, window) for window in windows]
            searches.append(_Search(windows, parts, factor))
        return searches

    def _windows(self, picture: Image, tile: int) -> list[Window]:
        height, width = picture.shape[:2]
        if self._grid != "full" and self._method != "frame":
            tile = min(tile, math.ceil((max(height, width) + _OVERLAP) / 2 / STEP) * STEP)
        return cut((0, 0, width, height), tile, min(_OVERLAP, tile // 2))

    def _look(self, detector: Detector, picture: Image, window: Window) -> Detections:
        left, top, right, bottom = window.box
        height, width = bottom - top, right - left
        # The detector would pad with black, whose edge looks like something.
        spare = [min(-side % STEP, detector.tile - side) for side in (height, width)]
        tile: Any = cv2.copyMakeBorder(picture[top:bottom, left:right], 0, spare[0], 0, spare[1], cv2.BORDER_REPLICATE)
        found = detect_images(detector, [tile], self.floor, _NMS_IOU)[0]
        found = found[((found.centres >= 0) & (found.centres <= [width, height])).all(axis=1)]
        return found.with_boxes(found.boxes + np.tile([left, top], 2))

    def _vote(self, ballots: list[Detections]) -> Detections:
        """The birds that win the vote and, scoring below the threshold, those that win it only with weak votes."""
        weak, _ = dataclasses.replace(self._jury, score=self.floor).decide(ballots)
        weak = dataclasses.replace(weak, scores=weak.scores.clip(max=0.99 * self.threshold))
        return nms(Detections.join([self._jury.decide(ballots)[0], weak]), _NMS_IOU)

    def _decide(self, frame: Frame, searches: list[_Search]) -> Detections:
        ballots = [search.result() for search in searches]
        found = ballots[0] if len(ballots) == 1 else self._vote(ballots)
        # At the frame's edge a box shrinks on both sides, so that its centre stays on the bird. Its score shrinks a
        # little too, as the rest of a branch or a blade may lie out of view.
        size = np.array(frame.pixels.shape[1::-1])
        centres = found.centres.clip(1, size - 1)
        room = np.minimum(centres, size - centres)
        half = np.minimum((found.boxes[:, 2:] - found.boxes[:, :2]) / 2, room)
        scores = found.scores * np.interp(room.min(axis=1), (_EDGE_PX / 2, _EDGE_PX), (_EDGE_TRUST, 1))
        return Detections.of(np.hstack([centres - half, centres + half]), scores, found.classes, found.class_scores)


def _wait_for(items: queue.Queue[Any]) -> Any:
    while True:
        with contextlib.suppress(queue.Empty):
            return items.get(timeout=1)  # Ctrl+C needs the timeout


def _takes_stacks(card: Card) -> bool:
    """An imported model does not say what it was taught on, so the user's choice of method decides."""
    return card.details[METHOD] == "temporal" if METHOD in card.details else card.layout != "centres"


def _for_stills(model: Model) -> Model:
    if STILL_MAP not in model.card.details:
        return model
    details = {**model.card.details, "heat_map": model.card.details[STILL_MAP]}
    return dataclasses.replace(model, card=dataclasses.replace(model.card, details=details))


def _picture(moment: Moment, kind: str, factor: float) -> Any:
    if kind == "stack":
        return resized(moment.stack(SPACING_S), factor)
    pixels = resized(moment.view.grey if kind == "grey" else moment.view.frame.pixels, factor)
    return pixels if pixels.ndim == 3 else cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB)
