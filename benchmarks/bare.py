"""The floor for a run: ONNX Runtime alone, on the run's windows. ``python -m benchmarks.bare RASTER MODEL [OVERLAP]``

The windows are read beforehand, and the time printed is that of inference only, on all cores.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from onnxruntime import InferenceSession

from bird_detector.detectors.devices import CPU_STREAMS
from bird_detector.pipelines.search import Request, plan_search
from bird_detector.pipelines.workers import Toolkit


def main(path, name, overlap=None):
    toolkit = Toolkit("cpu", None, None)
    detector, raster = toolkit.detector(name), toolkit.raster(Path(path))
    plan = plan_search(
        toolkit, Request(Path(path), name, detector.model.sha256, None, None, overlap and int(overlap), 1, 0.5)
    )
    feeds = [detector.feed([patch.pixels]) for window in plan.windows if (patch := raster.read(window.box, plan.zoom))]

    def infer(feed):
        InferenceSession.run(detector.session, None, feed)  # without the product's limit on time

    with ThreadPoolExecutor(CPU_STREAMS) as streams:
        list(streams.map(infer, feeds[: 2 * CPU_STREAMS]))
        start = time.perf_counter()
        list(streams.map(infer, feeds))
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
