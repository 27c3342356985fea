"""Deciding whether a GPU may run a model in half precision."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..detectors.detections import Detections, nms
from ..detectors.detector import Detector
from ..detectors.ensemble import vote
from ..imagery.raster import Raster, Zoom
from .tiling import Window
from .windows import look

MIN_WINDOWS = 500  #: a shorter job ends before the check has paid for itself
_SAMPLE = 16
_ENOUGH_BIRDS = 20


def same_birds(a: Detections, b: Detections) -> bool:
    """At least 99.5 % of each are in the other, and their classes are counted alike."""
    a, b = nms(a, 0.5), nms(b, 0.5)  # windows that overlap see some birds twice
    both, _ = vote([a, b], "unanimous")
    classes = {*a.classes.tolist(), *b.classes.tolist()}
    drift = sum(abs(int((a.classes == c).sum()) - int((b.classes == c).sum())) for c in classes)
    return len(both) >= 0.995 * max(len(a), len(b)) and drift <= 0.005 * len(a)


def half_precision_agrees(
    raster: Raster, full: Detector, half: Callable[[], Detector], windows: Sequence[Window], zoom: Zoom
) -> bool:
    """Whether the job is long, on CUDA, and a sample of its windows gives the same birds either way."""
    if full.device != "cuda" or len(windows) < MIN_WINDOWS:
        return False

    def birds(detector: Detector) -> Detections:
        sightings = look(raster, detector, windows[:: len(windows) // _SAMPLE], zoom, full.card.threshold, 0.5)
        return Detections.join(sighting.found for sighting in sightings)

    if len(reference := birds(full)) < _ENOUGH_BIRDS:
        return False
    try:
        return (quick := half()).device == full.device and same_birds(reference, birds(quick))
    except Exception:  # not every graph converts, and full precision is always right
        return False
