"""Choosing the scale at which a model sees a raster."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass

import numpy as np
import shapely

from ..detectors.detections import Detections
from ..detectors.detector import Detector
from ..detectors.judge import Floats, Judge
from ..detectors.layouts.centres import trust
from ..imagery.raster import Raster, Zoom
from ..spec.errors import InputError
from .second_look import see
from .tiling import Window
from .windows import look

MIN_BIRD_PX = 4  #: a shorter bird cannot be told from a speck
_USUAL_BIRD_CM = 60
_USUAL_BIRD_PX = 40  #: for a model whose card does not say what it sees best
MAX_ZOOM = 4.0  #: unless the user gives the birds' length

_SPOTS = 12
_SPOT_SIDE = 320
#: The zooms to try, against the default one. A known ground resolution leaves only the birds' own size in doubt.
_GROUND_STEPS, _PIXEL_STEPS = (1, 0.5), (1, 0.5, 2, 0.25)
_NEAR_ENOUGH = 1.35  #: scales closer than this ratio find the same birds
#: A zoom's evidence is summed over its surest birds. Each adds from 0, at the floor, to 1, at a score of 1.
_SUREST, _LEAST_EVIDENCE, _AMPLE_EVIDENCE = 10, 0.3, 4.0
_SHOWN = 12  #: of a zoom's detections, to the model's judge, unless their evidence is ample without it
_PROBE_SHARE = 0.5  #: the floor of a probe's scores, as a share of the model's threshold
_NEARLY = 0.5  #: a coarser zoom wins with this share of the best evidence
_MAGNIFIED = 0.4  #: what evidence is worth at a finer zoom than the default, where leaves pass for tiny birds


@dataclass(frozen=True)
class BirdSize:
    length: float
    in_pixels: bool  #: or else in centimetres

    @classmethod
    def parse(cls, text: str) -> BirdSize:
        match = re.fullmatch(r"\s*(\d*[.,]?\d+)\s*(px|mm|cm|m)\s*", str(text).lower())
        if not match:
            raise InputError(f"'{text}' is not a bird length. Give a number and its unit, such as 45cm or 30px.")
        return cls(float(match[1].replace(",", ".")) * {"mm": 0.1, "m": 100}.get(match[2], 1), match[2] == "px")


@dataclass(frozen=True)
class Scale:
    zoom: Zoom
    reason: str  #: how it was chosen, to follow "Scale: "


def bird_pixels(raster: Raster, size: BirdSize | None) -> float | None:
    """The stated bird length in the raster's pixels. It refuses imagery too coarse to show a bird."""
    cm = pixel_cm(raster)
    if size is None:
        if cm and _USUAL_BIRD_CM / cm < MIN_BIRD_PX:
            raise InputError(
                f"The pixels of {raster.path.name} are {cm:.3g} cm wide, too coarse to show a bird. Use imagery "
                "of about 1 to 5 cm a pixel, or give the length of very large birds (--bird-size)."
            )
        return None
    if not size.in_pixels and not cm:
        raise InputError(f"The ground size of {raster.path.name} is unknown. Give the bird length in pixels, as 30px.")
    pixels = size.length if size.in_pixels or not cm else size.length / cm
    if not MIN_BIRD_PX <= pixels <= 2000:
        fault = "too coarse to show one" if pixels < MIN_BIRD_PX else "more than can be searched"
        raise InputError(f"A bird would be {pixels:.3g} pixels long in {raster.path.name}, {fault}. Check its length.")
    return pixels


def choose_scale(raster: Raster, detector: Detector, size: BirdSize | None, area: shapely.Geometry | None) -> Scale:
    """``area`` is the area of interest in the raster's pixels."""
    card, cm = detector.card, pixel_cm(raster)
    if stated := bird_pixels(raster, size):
        return Scale(zoom_by(raster, (card.bird_px or _USUAL_BIRD_PX) / stated), f"birds are {stated:.0f} px, as given")
    if cm and card.resolution_cm:
        factor = min(cm / card.resolution_cm, MAX_ZOOM)
        default = Scale(zoom_by(raster, factor), f"the model's own {cm / factor:.3g} cm a pixel")
        if len(card.classes) > 1:  # real size is how it tells species apart
            return default
    elif factor := card.details.get("zoom", 0.0):
        default = Scale(zoom_by(raster, factor), "the one that the model was taught at")
    else:
        factor, default = 1.0, Scale(zoom_by(raster, 1.0), "the imagery's own pixels")
    if not card.bird_px or not card.bird_px_range:
        return default

    steps, ample = (_GROUND_STEPS, _AMPLE_EVIDENCE) if cm and card.resolution_cm else (_PIXEL_STEPS, math.inf)
    trials = [factor * step for step in steps if factor * step <= MAX_ZOOM]
    if not (length := _bird_length(raster, detector, trials, area, ample)):
        return default
    found = f"birds look about {length:.0f} px long" + (f" ({length * cm:.0f} cm)" if cm else "")
    wanted = min(card.bird_px / length, MAX_ZOOM)
    if raster.georeference and not cm and card.resolution_cm:
        # A world file names no unit. If the birds suit metres, they are searched just as they would be with a CRS.
        in_metres = min(100 * math.sqrt(abs(raster.georeference.transform.determinant)) / card.resolution_cm, MAX_ZOOM)
        if _alike(wanted, in_metres):
            return Scale(zoom_by(raster, in_metres), found)
    return Scale(default.zoom if _alike(wanted, factor) else zoom_by(raster, wanted), found)


def _alike(one: float, other: float) -> bool:
    return 1 / _NEAR_ENOUGH < one / other < _NEAR_ENOUGH


def _bird_length(
    raster: Raster, detector: Detector, trials: list[float], area: shapely.Geometry | None, ample: float
) -> float | None:
    """In the raster's pixels, if any trial zoom shows birds. ``ample`` evidence, unjudged, ends the search.

    It comes from the coarsest zoom that shows them half as well as the best, since at a finer one a large bird's
    head passes for a small bird.
    """
    floor, judge = _PROBE_SHARE * detector.card.threshold, Judge.of(detector.card)
    seen: dict[float, tuple[float, float]] = {}
    for trial in trials:
        found = _probe(raster, detector, trial, area, floor / 2)
        scores = found.scores / trust(detector.card, found.lengths)  # how small is too small is not yet known
        weights, evidence = _evidence(scores, floor)
        plain = evidence > ample
        if judge and len(found) and not plain:
            surest = np.argsort(-scores)[:_SHOWN]
            found = found[surest]
            features = see(raster, found.centres, zoom_by(raster, trial))
            weights, evidence = _evidence(judge.each_alone(scores[surest], features), floor)
        evidence *= _MAGNIFIED if trial > trials[0] else 1
        if evidence < _LEAST_EVIDENCE:
            continue
        length = float(np.quantile(found.lengths, 0.5, weights=weights, method="inverted_cdf"))
        seen[trial] = evidence, length / trial
        if plain and _alike(length, detector.card.bird_px or length):
            break
    best = max((evidence for evidence, _ in seen.values()), default=0)
    return next((length for _, (evidence, length) in sorted(seen.items()) if evidence >= _NEARLY * best), None)


def _evidence(scores: Floats, floor: float) -> tuple[Floats, float]:
    """Each detection's, and that of the surest together."""
    weights = ((scores - floor) / (1 - floor)).clip(0, 1) ** 2
    return weights, float(np.sort(weights)[-_SUREST:].sum())


def pixel_cm(raster: Raster) -> float | None:
    return math.sqrt(math.prod(raster.pixel_cm)) if raster.pixel_cm else None


def zoom_by(raster: Raster, factor: float) -> Zoom:
    """It also makes the pixels square on the ground."""
    stretch = math.sqrt(raster.pixel_cm[0] / raster.pixel_cm[1]) if raster.pixel_cm else 1
    return Zoom.by(factor * stretch, factor / stretch)


def _probe(
    raster: Raster, detector: Detector, factor: float, area: shapely.Geometry | None, floor: float
) -> Detections:
    """The birds in a few small windows, at the same places whatever the factor."""
    zoom, rng = zoom_by(raster, factor), np.random.default_rng(0)
    size = np.array(raster.size(zoom))
    blocks = rng.choice(raster.blocks, 50 * _SPOTS) if len(raster.blocks) else raster.blocks
    spots = rng.uniform(blocks[:, :2], blocks[:, 2:])
    spots = spots[shapely.intersects_xy(area, spots)] if area is not None else spots
    side = min(_SPOT_SIDE, detector.tile)
    corners = np.minimum(spots[:_SPOTS] * zoom.factors // side * side, size - 1).astype(int)
    from_the_top = np.unique(corners[:, ::-1], axis=0).tolist()  # a JPEG can only be decoded downwards
    boxes = [(x, y, min(x + side, size[0]), min(y + side, size[1])) for y, x in from_the_top]
    sightings = look(raster, detector, [Window(box, box) for box in boxes], zoom, floor, 0.5)
    return Detections.join(sighting.found for sighting in sightings)
