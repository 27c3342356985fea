"""Ground that a network takes for birds.

Nearly every crop of empty ground is easy, so a network seldom meets the one stone in a megapixel that fools it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from numpy.random import Generator
from torch import nn

from ..augment import Cropper, Variety
from ..scenes import Scene, boxes_around
from .selftraining import inside, is_complete, peaks

_VIEWS = Variety(size=512, on_birds=0, colour=0.7, coarsen=0, grey=0.15)
_FOOLED = 0.33  #: the least score of a mistake
_CLEARANCE = 1.5  #: in a bird's own lengths; a peak nearer to one is a badly placed bird, or its shadow


def mistakes(network: nn.Module, scenes: Sequence[Scene], views: int, weight: float, rng: Generator) -> list[Scene]:
    """Those of so many random views that hold false alarms, marked as their ``places``. They share ``weight``."""
    cropper, fooling = Cropper(scenes, _VIEWS), []
    for _ in range(views):
        view = cropper.draw(rng)
        places, scores = peaks(network, view.pixels, _FOOLED)
        near_birds = boxes_around(view.centres, view.sizes.max(1, keepdims=True) * _CLEARANCE)
        wrong = is_complete(view, places) & ~inside(places, near_birds).any(1)
        if wrong.any():  # one view of a hundred alike must not drown out the lone stones
            odds = scores[wrong].astype(float) ** 6
            worst = rng.choice(places[wrong], 20, p=odds / odds.sum())
            fooling.append((replace(view, places=worst), odds.sum() ** 0.6))
    total = sum(share for _, share in fooling)
    return [replace(view, zoom=(0.85, 1.18), weight=weight * share / total) for view, share in fooling]
