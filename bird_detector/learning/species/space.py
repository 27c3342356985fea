"""The directions in which a survey's birds differ by their own looks, and not by their ground or the light.

It needs no labels. Some birds are seen again on other birds' ground and in other light, and whatever that changes in
their features is played down.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...detectors.classifier import Floats
from ...pipelines.classifying import Viewer
from .blocks import BLOCKS

_SAMPLE = 5000
_DISGUISED, _TIMES = 1000, 4  #: birds are disguised so many times in all, or so many times each if they are few
_GROUND, _GROUND_IGNORED = 0.4, 4.0  #: how much a change of ground counts, beside one of light
_NOISE = 0.003  #: a variance of standardised features that means nothing
_AXES, _SPREAD = 128, 1.5  #: the birds' spread is in logs of a bird's length


@dataclass(frozen=True)
class Space:
    mean: Floats  #: (d,)
    axes: Floats  #: (d, fewer): a bird's size, then its looks, the most varied first

    def __call__(self, features: Floats) -> Floats:
        return features @ self.axes - self.mean @ self.axes

    def first(self, count: int) -> Space:
        return Space(self.mean, self.axes[:, :count])


def find_space(viewer: Viewer, features: Floats, xy: Floats, sides_cm: Floats, ignore_ground: bool) -> Space:
    """From birds that the imagery shows. The last of their ``features`` is the size."""
    from .disguises import changes  # a rerun finds its space in the cache, and is spared the import

    mean = features.mean(axis=0, dtype=float)
    looks = (features - mean)[:, :-1]
    scale = _scale(looks)
    looks /= scale
    rng, chances = np.random.default_rng(0), rarity(looks)
    rows = rng.choice(len(looks), min(_DISGUISED, _TIMES * len(looks)), p=chances / chances.sum())
    by_ground, by_light = (change / scale for change in changes(viewer, xy[rows], sides_cm[rows]))
    upset = (_GROUND_IGNORED if ignore_ground else _GROUND) * by_ground.T @ by_ground + by_light.T @ by_light
    variances, directions = np.linalg.eigh(upset / len(by_ground))
    steady = directions / np.sqrt(variances + _NOISE)
    steadied = looks @ steady
    main = np.linalg.eigh((steadied.T * chances) @ steadied)[1][:, : -_AXES - 1 : -1]
    spread = max(float(np.linalg.norm((steadied @ main).std(axis=0))), 1e-3)

    axes = np.zeros((len(mean), 1 + _AXES), np.float32)
    axes[-1, 0], axes[:-1, 1:] = 1, steady @ main / scale[:, None] * _SPREAD / spread
    return Space(mean.astype(np.float32), axes)


def sample(rows: NDArray[Any]) -> NDArray[Any]:
    """Enough birds, evenly spread, to stand for them all."""
    return rows[:: 1 + len(rows) // _SAMPLE]


def rarity(looks: Floats) -> Floats:
    """A weight for each bird, from looks that are 0 on average. Without it, the commonest species would decide all."""
    return (looks**2).sum(axis=1) ** 1.5 + 1e-6


def _scale(looks: Floats) -> Floats:
    """What to divide each figure by, so that each block of them has the spread of its weight."""
    scales = []
    spreads = np.split(looks.std(axis=0), np.cumsum([block.width for block in BLOCKS.values()])[:-1])
    for block, spread in zip(BLOCKS.values(), spreads, strict=True):
        scale = spread + 0.3 * spread.mean() + 1e-3
        scales.append(scale * max(float(np.linalg.norm(spread / scale)), 1e-3) / block.weight)
    return np.concatenate(scales)
