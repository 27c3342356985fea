"""Where the work runs: this computer's threads, or a Dask cluster."""

from __future__ import annotations

import contextlib
import functools
import itertools
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ..detectors.detector import Detector
from ..detectors.devices import CORES
from ..detectors.model import Model, load_model
from ..imagery.raster import Raster
from ..spec.errors import BirdDetectorError, InputError

if TYPE_CHECKING:
    from ..imagery.photos.pixels import Part

Task = TypeVar("Task")
Result = TypeVar("Result")

_THREADS = min(CORES, 12) + 1  #: one more than can infer at once, to read ahead


class Toolkit:
    """A run's open rasters, read north-up, and its models. Sent to another process, it opens its own there, once."""

    def __init__(self, device: str, tile: int | None, bands: str | None, run: str = "") -> None:
        self._settings = device, tile, bands, run or uuid.uuid4().hex
        self._lock = threading.RLock()
        self._model = functools.cache(_load_for_stills)
        self._detector = functools.cache(lambda name, half: Detector(self.model(name), device, tile, half))
        decoders = CORES // 2 if CORES >= 4 else 1
        self._raster = functools.lru_cache(_THREADS)(lambda path: Raster(path, bands, decoders, north_up=True))

    def __reduce__(self) -> tuple[Any, ...]:
        return _resident_toolkit, self._settings

    def model(self, name: str) -> Model:
        with self._lock:
            return self._model(name)

    def detector(self, name: str, half: bool = False) -> Detector:
        with self._lock:
            return self._detector(name, half)

    def raster(self, path: Path, part: Part | None = None) -> Raster:
        """A part of a photo is not kept open, since it holds all its pixels."""
        if part:
            from ..imagery.photos.pixels import Cutout

            return Cutout(path, part)
        with self._lock:
            return self._raster(path)

    def close(self) -> None:
        for cache in (self._raster, self._detector, self._model):
            cache.cache_clear()


def _load_for_stills(name: str) -> Model:
    model = load_model(name)
    if "method" in model.card.details:  # it takes a stack of frames where others take colours
        raise InputError(f"'{model.card.name}' is a model for video. Use the 'video' tool, or choose 'birds'.")
    return model


@functools.lru_cache(2)
def _resident_toolkit(device: str, tile: int | None, bands: str | None, run: str) -> Toolkit:
    return Toolkit(device, tile, bands, run)


@dataclass(frozen=True)
class Workers:
    executor: Executor
    in_flight: int  #: tasks handed out at once: enough to keep all busy, few enough to keep memory flat
    chunk: int  #: the batches of windows in a task

    def run(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[tuple[Task, Result]]:
        """Each task with its result, as they finish."""
        waiting = iter(tasks)
        running: dict[Any, Task] = {}
        try:
            while True:
                for task in itertools.islice(waiting, self.in_flight - len(running)):
                    running[self.executor.submit(function, task)] = task
                if not running:
                    return
                for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:  # Ctrl+C needs the timeout
                    yield running.pop(future), future.result()
        finally:
            for future in running:
                future.cancel()


@contextlib.contextmanager
def open_workers(scheduler: str | None) -> Iterator[Workers]:
    if not scheduler:
        with ThreadPoolExecutor(_THREADS) as threads:
            yield Workers(threads, 2 * _THREADS, 1)
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise InputError("A Dask scheduler needs Bird Detector's 'cluster' extra. Install it first.") from error
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        address = scheduler.rpartition("@")[2]  # without any login
        raise InputError(f"No Dask scheduler answers at {address}. Check the address, and that it runs.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
            yield Workers(client.get_executor(pure=False), 4 * sum(client.nthreads().values()), 4)
        except (KilledWorker, TimeoutError) as error:
            raise BirdDetectorError(f"The cluster has no worker that lasts ({error}). Check its logs.") from error
