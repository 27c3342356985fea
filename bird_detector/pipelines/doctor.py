"""The ``doctor`` tool: proof that the engine works, and on what."""

from __future__ import annotations

import platform
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib import metadata

import cv2
import numpy as np
import pyogrio
import rasterio

from ..detectors.detector import Detector
from ..detectors.devices import CORES
from ..detectors.model import load_model
from ..imagery.simulate import PIXEL_M, draw_colony
from ..spec.errors import BirdDetectorError
from ..spec.install import version
from ..spec.messages import log
from ..spec.options import takes
from ..spec.tools.doctor import DoctorOptions
from .windows import detect_images

_RUNTIMES = ("onnxruntime", "onnxruntime-gpu", "onnxruntime-directml")
_LIBRARIES = (*_RUNTIMES, "onnxruntime-ep-webgpu", "numpy", "rasterio", "geopandas", "pyogrio", "torch", "distributed")


@dataclass(frozen=True)
class DoctorResult:
    device: str
    megapixels_per_second: float
    versions: dict[str, str]


@takes(DoctorOptions)
def doctor(options: DoctorOptions) -> DoctorResult:
    """Run the default model on a drawn colony, and report the versions, the device and its speed."""
    versions = {"Bird Detector": version(), "Python": platform.python_version(), "System": platform.platform()}
    versions |= {name: found.version for name in _LIBRARIES for found in metadata.distributions(name=name)}
    versions["GDAL"] = f"{rasterio.__gdal_version__} for rasters, {pyogrio.__gdal_version_string__} for vectors"
    for name, number in versions.items():
        log.info("%s: %s", name, number)
    if len(runtimes := [name for name in _RUNTIMES if name in versions]) > 1:
        log.warning("%s overwrite each other. Uninstall them all, then install one.", " and ".join(runtimes))

    detector = Detector(load_model("birds"), options.device)
    drawn, centres = draw_colony(1024, 1024)
    factor = 100 * PIXEL_M / (detector.card.resolution_cm or 1)
    picture: np.ndarray = cv2.resize(drawn, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
    (found,) = detect_images(detector, [picture], detector.card.threshold, 0.5)
    log.info("Device: %s\nIt found %d birds where %d were drawn.", detector.description, len(found), len(centres))
    if not 0.5 < len(found) / len(centres) < 1.5:
        raise BirdDetectorError(f"The model gives wrong results on {detector.description}. Choose another device.")

    batch: list[np.ndarray] = [cv2.resize(picture, (detector.tile, detector.tile))] * detector.batch
    with ThreadPoolExecutor(CORES) as threads:
        for _ in ("warm up", "time"):
            start = time.perf_counter()
            done = sum(map(len, threads.map(detector.infer, [batch] * 2 * CORES)))
    speed = round(done * detector.tile**2 / 1e6 / (time.perf_counter() - start), 1)
    log.info("Speed: %s megapixels a second", speed)
    return DoctorResult(detector.description, speed, versions)
