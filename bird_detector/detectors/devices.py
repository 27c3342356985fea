"""Opening an ONNX Runtime session on a device, and making sure that it really is there."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import importlib.util
import io
import os
import sys
from collections.abc import Callable

import onnxruntime as ort

from .session import Session

ort.disable_telemetry_events()  # the builds that report through Windows itself heed only this

#: In the order in which ``auto`` tries them.
NAMES = {"cuda": "CUDA", "directml": "DirectML", "coreml": "CoreML", "webgpu": "WebGPU", "cpu": "CPU"}

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
#: Single-threaded streams beat one stream on many threads, but each needs memory of its own.
CPU_STREAMS = min(CORES, 6)


class DeviceUnavailable(Exception):
    """Its text names the missing piece. ``present`` means that the hardware is there, so the user should hear."""

    def __init__(self, reason: str, present: bool = False) -> None:
        super().__init__(reason)
        self.present = present


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:300].rstrip(".")


_Setup = tuple[str, dict[str, str] | None]  #: the provider, and its options unless it is already in the session's


def _nvidia_driver() -> tuple[int, int]:
    """The CUDA version that the driver supports."""
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError as error:
        raise DeviceUnavailable("no NVIDIA driver is installed") from error
    if driver.cuInit(0) != 0:
        raise DeviceUnavailable("the NVIDIA driver finds no usable GPU")
    version = ctypes.c_int()
    driver.cuDriverGetVersion(ctypes.byref(version))
    return version.value // 1000, version.value % 1000 // 10


def _built_with(provider: str, package: str, present: bool = False) -> None:
    if provider not in ort.get_available_providers():
        raise DeviceUnavailable(f"the installed ONNX Runtime lacks it; install {package} in its place", present)


def _cuda(options: ort.SessionOptions) -> _Setup:
    major, minor = _nvidia_driver()
    _built_with("CUDAExecutionProvider", "onnxruntime-gpu", present=True)
    needed = int(ort.cuda_version.split(".")[0])
    if major < needed:
        raise DeviceUnavailable(
            f"the NVIDIA driver supports CUDA {major}.{minor} and this ONNX Runtime needs {needed}; "
            "update the driver, or install 'onnxruntime-gpu<1.27'",
            present=True,
        )
    with contextlib.redirect_stdout(io.StringIO()) as report:  # it tells of failures only by printing
        ort.preload_dlls()
    if failures := [line for line in report.getvalue().splitlines() if line.startswith("Failed to load")]:
        library = failures[0].removeprefix("Failed to load ").split(": ")[0]
        raise DeviceUnavailable(f"NVIDIA's library {library} is missing; install Bird Detector's 'cuda' extra", True)
    return "CUDAExecutionProvider", {"cudnn_conv_algo_search": "HEURISTIC", "use_tf32": "0"}


def _directml(options: ort.SessionOptions) -> _Setup:
    _built_with("DmlExecutionProvider", "onnxruntime-directml (Windows only)")
    options.enable_mem_pattern = False
    return "DmlExecutionProvider", {"performance_preference": "high_performance", "device_filter": "gpu"}


def _coreml(options: ort.SessionOptions) -> _Setup:
    _built_with("CoreMLExecutionProvider", "onnxruntime (macOS only)")
    return "CoreMLExecutionProvider", {"ModelFormat": "MLProgram"}


@functools.cache
def _webgpu_provider() -> str:
    if not importlib.util.find_spec("onnxruntime_ep_webgpu"):
        raise DeviceUnavailable("onnxruntime-ep-webgpu is missing; install Bird Detector's 'webgpu' extra")
    import onnxruntime_ep_webgpu as webgpu

    ort.register_execution_provider_library("webgpu", webgpu.get_library_path())
    return webgpu.get_ep_name()


def _webgpu(options: ort.SessionOptions) -> _Setup:
    provider = _webgpu_provider()
    devices = [device for device in ort.get_ep_devices() if device.ep_name == provider]
    if not devices:
        raise DeviceUnavailable("WebGPU finds no GPU; check the graphics driver and, on Linux, libvulkan")
    options.add_provider_for_devices(devices[:1], {"powerPreference": "high-performance"})
    return provider, None


def _cpu(options: ort.SessionOptions) -> _Setup:
    options.intra_op_num_threads = 1 + CORES - CPU_STREAMS  # each stream's own thread, and the spare cores shared
    return "CPUExecutionProvider", {}


_SETUPS: dict[str, Callable[[ort.SessionOptions], _Setup]] = {
    "cuda": _cuda,
    "directml": _directml,
    "coreml": _coreml,
    "webgpu": _webgpu,
    "cpu": _cpu,
}


def open_session(graph: Callable[[], bytes], device: str) -> Session:
    """A session that runs on the device and never falls back. ``graph`` is only called if the device is there."""
    options = ort.SessionOptions()
    options.log_severity_level = 4  # failures arrive as exceptions
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # the readers need those cores
    options.add_session_config_entry("session.load_model_format", "ONNX")  # the only one that has been checked
    provider, settings = _SETUPS[device](options)
    providers = None if settings is None else [(provider, settings)]
    session = Session(graph(), options, providers, on_gpu=device != "cpu")
    if session.get_providers()[0] != provider:
        raise DeviceUnavailable(f"ONNX Runtime could not start {provider}; check the driver and its libraries", True)
    return session
