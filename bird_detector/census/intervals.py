"""A 95 % interval from the errors found in a sample. docs/counts.md gives the method."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_TAIL = 0.025


@dataclass(frozen=True)
class Spread:
    """What is known of the error of some estimates. Arrays hold one estimate a column."""

    weights: Floats  #: (plots,): how many plots each checked one stands for
    residuals: Floats  #: (plots, estimates): birds found in each, less birds expected
    unseen_loss: Floats  #: the birds that one more plot, wholly wrong, would take off each estimate
    unseen_gain: Floats  #: the birds that one more plot, wholly missed, would add
    unseen_flock: Floats  #: the birds in one more plot of open ground
    ground_weight: float  #: how many plots such a one stands for

    def margins(self, growth: float = 1) -> tuple[Floats, Floats]:
        """How far the interval reaches below and above each estimate, were the sample ``growth`` times as large."""
        others = (self.weights / growth - 1).clip(0)
        shrink = (self.weights @ others) / max(self.weights @ (self.weights - 1), 1e-12)
        square = (self.weights * others) @ self.residuals**2
        cube = (self.weights * others * np.sqrt(others * (others + 1))) @ self.residuals**3
        gain = np.maximum(self.unseen_gain * shrink, self.unseen_flock * (self.ground_weight / growth - 1))
        return (
            _reach(square, -cube, self.unseen_loss * shrink, 0.5),
            _reach(square, cube, gain.clip(1), 1),  # even a full check can miss a bird
        )

    def more_plots(self, half_width: Floats) -> Floats:
        """The further plots that would narrow each interval to this. NaN where checking them all would not."""
        needed = np.full(len(half_width), np.nan)
        for growth in np.geomspace(self.weights.max(), 1, 120):
            enough = np.add(*self.margins(growth)) / 2 <= half_width
            needed[enough] = np.ceil(np.minimum(self.weights, growth).sum() - len(self.weights))
        return needed


def _reach(square: Floats, cube: Floats, unseen: Floats, times: float) -> Floats:
    """The upper quantile of a sum of errors with exponential weights, from three moments.

    To the errors seen it adds ``times`` an unseen one: half for a loss, as in Jeffreys's prior, and a whole one for a
    gain, since nothing guides the sample to birds that were missed.
    """
    from scipy.special import gammaincinv  # slow to import, and uncorrected counts need none

    deviation = np.sqrt(square + times * unseen**2)
    skew = (2 * (cube + times * unseen**3) / np.maximum(deviation, 1e-9) ** 3).clip(0.01)  # never trust a short tail
    shape = 4 / skew**2
    return times * unseen + deviation * (gammaincinv(shape, 1 - _TAIL) - shape) / np.sqrt(shape)
