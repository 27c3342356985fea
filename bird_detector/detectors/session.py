"""An ONNX Runtime session with limits on time and memory, since a network can loop for ever or ask for any amount."""

from __future__ import annotations

import functools
import re
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, wait
from typing import Any, TypeVar

import onnxruntime as ort
import psutil

from ..spec.errors import InputError

Result = TypeVar("Result")

PATIENCE_S = 20
_GPU_PATIENCE_S = 300  #: a driver may first compile its kernels
_S_A_MEGABYTE = 2  #: more, for each of the model's, and each megapixel. A detector takes about 0.02 on one core
_MEMORY_SHARE = 0.75  #: of the computer's, for all sessions together
_MAX_FOLDED = 2**26  #: bytes. A larger constant is not worked out on loading, which is outside the limit on memory
_OUT_OF_MEMORY = re.compile(
    r"out ?of ?memory|failed to allocate|alloc_failed|bad.alloc|available memory", re.IGNORECASE
)


class Session(ort.InferenceSession):
    def __init__(self, graph: bytes, options: ort.SessionOptions, providers: Any, on_gpu: bool) -> None:
        self._patience_s = _GPU_PATIENCE_S if on_gpu else PATIENCE_S
        self._s_a_megapixel = _S_A_MEGABYTE * len(graph) / 1e6
        _limit_memory()
        options.add_session_config_entry("session.use_env_allocators", "1")
        options.add_session_config_entry("optimization.constant_folding_max_output_size_in_bytes", str(_MAX_FOLDED))
        load = functools.partial(super().__init__, graph, options, providers, enable_fallback=0)
        _within(self._patience_s + self._s_a_megapixel, load)
        self.disable_fallback()

    def run(self, outputs: Sequence[str] | None, feed: Mapping[str, Any]) -> list[Any]:
        megapixels = max(1, *(value.size / 3e6 for value in feed.values()))  # some enlarge a small image inside
        options = ort.RunOptions()
        try:
            run = functools.partial(super().run, outputs, feed, options)
            return _within(self._patience_s + self._s_a_megapixel * megapixels, run)
        except Exception as error:  # ONNX Runtime's errors have no narrower base
            if _OUT_OF_MEMORY.search(str(error)):
                raise MemoryError("it needs more memory than there is") from error
            raise
        finally:
            options.terminate = True  # it is heeded between layers


@functools.cache
def _limit_memory() -> None:
    cpu = ort.OrtMemoryInfo("Cpu", ort.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, ort.OrtMemType.DEFAULT)
    limit = int(_MEMORY_SHARE * psutil.virtual_memory().total)
    ort.create_and_register_allocator(cpu, ort.OrtArenaCfg({"max_mem": limit}))


def _within(seconds: float, work: Callable[[], Result]) -> Result:
    """Nothing can stop a single layer, so the work gets a thread that the process does not wait for at its end."""
    future = Future[Result]()

    def do() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=do, daemon=True).start()
    clock, cpu = time.monotonic(), time.process_time()  # a laptop that sleeps or swaps uses up only the first
    while min(time.monotonic() - clock, time.process_time() - cpu) < seconds:
        if wait([future], 0.5).done:
            return future.result()
    raise InputError(
        f"The model gave no answer in {seconds:.0f} s, far longer than one of its size needs. Export it again, or "
        "choose another."
    )
