"""A model running on a device: images in, detections out."""

from __future__ import annotations

import threading
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..spec.errors import BirdDetectorError, InputError
from ..spec.messages import log
from .classes import are_birds
from .detections import Detections
from .devices import CPU_STREAMS, NAMES, DeviceUnavailable, first_line, open_session
from .graph import PIXELS, image_input, in_half_precision, with_byte_input
from .layouts import LAYOUTS
from .model import Model

Image = NDArray[np.uint8]  #: (height, width, 3), RGB

STEP = 32  #: networks halve the image five times
DEFAULT_TILE = 1024
GPU_BATCH_PIXELS = 8 * 1024**2


class Detector:
    """Safe to call from many threads: it lets as many through as the device can serve."""

    def __init__(self, model: Model, device: str = "auto", tile: int | None = None, half: bool = False) -> None:
        self.model, self.card, self._half = model, model.card, half
        self._layout = LAYOUTS[self.card.layout]
        #: For each of the card's classes, whether its boxes count.
        self.is_bird = are_birds(self.card.classes)
        self._input = image_input(model.graph)
        fixed = [side for side in (self._input.height, self._input.width) if side]
        #: The longest side of an image that it takes. Smaller images are padded, never stretched.
        self.tile = min([tile or min(fixed, default=self.card.tile or DEFAULT_TILE), *fixed])
        for choice in NAMES if device == "auto" else [device]:
            try:
                self._open(choice)
                break
            except DeviceUnavailable as error:
                if device != "auto":
                    raise InputError(f"{NAMES[choice]} cannot be used: {error}. Or choose the CPU.") from error
                if error.present:
                    log.warning("%s is not used: %s.", NAMES[choice], error)

    @property
    def description(self) -> str:
        return NAMES[self.device] + (", half precision" if self._half else "")

    def _open(self, device: str) -> None:
        self.device = device
        on_gpu = device != "cpu"
        self._streams = threading.Semaphore(1 if on_gpu else CPU_STREAMS)
        batches = device in ("cuda", "webgpu") and self._layout.batched
        self.batch = self._input.batch or (max(1, GPU_BATCH_PIXELS // self.tile**2) if batches else 1)
        # A GPU prepares its kernels anew for every size, and a model with a cap resizes inside: both get one size.
        self._size = self._padded(self.tile, self.tile) if on_gpu or self.card.max_boxes else None
        try:
            self.session = open_session(self._graph, device)
            if on_gpu:
                self.infer([np.zeros((STEP, STEP, 3), np.uint8)])
        except (DeviceUnavailable, InputError):
            raise
        except Exception as error:  # ONNX Runtime's errors have no narrower base
            if on_gpu:
                raise DeviceUnavailable(f"it failed on this model ({first_line(error)})", present=True) from error
            raise InputError(f"{self.model.path.name} does not load ({first_line(error)}). Export it again.") from error

    def _graph(self) -> bytes:
        graph = with_byte_input(self.model.graph, self.card, self._size if self.device != "cpu" else None)
        return (in_half_precision(graph) if self._half else graph).SerializeToString()

    def _padded(self, height: int, width: int) -> tuple[int, int]:
        return self._input.height or -(-height // STEP) * STEP, self._input.width or -(-width // STEP) * STEP

    def feed(self, images: Sequence[Image]) -> dict[str, np.ndarray]:
        """The session's inputs for one batch."""
        size = self._size or self._padded(*np.max([image.shape[:2] for image in images], axis=0).tolist())
        count = self._input.batch or len(images)
        if count == 1 and images[0].shape[:2] == size:
            pixels = np.ascontiguousarray(images[0])[None]
        else:
            pixels = np.zeros((count, *size, 3), np.uint8)
            for slot, image in zip(pixels, images, strict=False):
                slot[: image.shape[0], : image.shape[1]] = image
        return {PIXELS: pixels, **self._layout.extra_inputs(self.card, count, size)}

    def infer(self, images: Sequence[Image], floor: float = 1.0) -> list[Detections]:
        feed = self.feed(images)
        with self._streams:
            values = self.session.run(None, feed)
        outputs = dict(zip((output.name for output in self.session.get_outputs()), values, strict=True))
        count, height, width, _ = feed[PIXELS].shape
        found = []
        for i in range(len(images)):
            own = outputs if count == 1 else {name: value[i : i + 1] for name, value in outputs.items()}
            found.append(self._layout.decode(own, self.card, (height, width), floor))
        return found

    def __call__(self, images: Sequence[Image], floor: float) -> list[Detections]:
        """Each image's boxes that score at least ``floor``, in its pixels, before suppression."""
        found: list[Detections] = []
        while batch := images[len(found) : len(found) + self.batch]:
            try:
                found += self.infer(batch, floor)
            except BirdDetectorError:
                raise
            except Exception as error:
                if not isinstance(error, MemoryError):
                    raise BirdDetectorError(
                        f"{self.model.path.name} failed on {self.description} ({first_line(error)}). "
                        "Try another device or tile size."
                    ) from error
                if len(batch) == 1 or self._input.batch:
                    raise BirdDetectorError(
                        f"Memory ran out on {self.description}. Choose a smaller tile size, or another device."
                    ) from error
                self.batch = len(batch) // 2
        return found
