"""Does a GPU find the same birds as the CPU, and how fast? ``python -m benchmarks.devices RASTER DEVICE [MODEL...]``"""

import sys
import time
from pathlib import Path

import numpy as np

from bird_detector.detectors.detections import Detections
from bird_detector.detectors.devices import CORES
from bird_detector.detectors.ensemble import vote
from bird_detector.pipelines.journal import Journal
from bird_detector.pipelines.precision import same_birds
from bird_detector.pipelines.search import Request, search
from bird_detector.pipelines.windows import look
from bird_detector.pipelines.workers import Toolkit, open_workers


def run(path, name, device):
    start = time.perf_counter()
    toolkit = Toolkit(device, None, None)
    detector = toolkit.detector(name)
    loaded = time.perf_counter()
    request = Request(path, name, detector.model.sha256, None, None, None, detector.card.threshold, 0.5)
    with open_workers(None) as workers, Journal() as journal:
        (findings,) = search([request], toolkit, workers, journal)
    print(
        f"{Path(name).stem} on {', '.join(findings.devices)} ({CORES} cores): {len(findings.found):,} birds in "
        f"{len(findings.plan.windows)} windows; load {loaded - start:.2f} s, run {time.perf_counter() - loaded:.2f} s"
    )
    return toolkit, findings


def compare_precisions(toolkit, path, name, plan):
    found = []
    for half in (False, True):
        detector = toolkit.detector(name, half)
        sightings = look(toolkit.raster(path), detector, plan.windows[:32], plan.zoom, detector.card.threshold, 0.5)
        found.append(Detections.join(sighting.found for sighting in sightings))
        feed = detector.feed([np.zeros((detector.tile, detector.tile, 3), np.uint8)] * detector.batch)
        start = time.perf_counter()
        for _ in range(10):
            detector.session.run(None, feed)
        speed = 10 * detector.batch * detector.tile**2 / 1e6 / (time.perf_counter() - start)
        print(f"  {detector.description}: {len(found[-1]):,} birds in a sample; bare model {speed:.0f} MP/s")
    print(f"  half precision keeps the same birds: {same_birds(*found)}")


def main(path, device, *models):
    for name in models or ["birds"]:
        _, reference = run(Path(path), name, "cpu")
        toolkit, findings = run(Path(path), name, device)
        print(f"  found by both: {len(vote([reference.found, findings.found], 'unanimous')[0]):,}")
        compare_precisions(toolkit, Path(path), name, findings.plan)


if __name__ == "__main__":
    main(*sys.argv[1:])
