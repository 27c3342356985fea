"""Fitting the classifier to a few labels, and measuring it on labels that it was not shown."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from ...detectors.classifier import Floats, Linear, standardised, weigh
from .blocks import BLOCKS

Rows = NDArray[np.intp]

FOLDS = 5
MAX_EXAMPLES = 400  #: of one class: a lasso may name thousands, and more add only time
_FIRST_FIT, _FIT = 100.0, 150.0  #: the inverse of the penalty on weights, on labels alone and with borrowed birds
_ROUNDS, _SURE, _BORROWED = 3, 0.9, 200  #: each round borrows up to so many birds of a class, if it is so sure
_LABEL_SAY = 10.0  #: in borrowed birds
_NOISE = 0.003  #: a variance of standardised features that means nothing
_SAMPLE = 5000
_SIZE_SCALE = 0.45  #: of the log of a bird's length
_UNUSED = 1e9  #: a scale that leaves a figure no say


@dataclass(frozen=True)
class Standard:
    """How to put features on one scale. It is taken from all the survey's birds, and needs no labels."""

    mean: Floats
    scale: Floats

    @classmethod
    def of(cls, features: Floats, ignore_ground: bool) -> Standard:
        """Each block of figures gets the spread of its weight. The last column is the size, which may be unknown."""
        looks, scales = sample(features)[:, :-1], []
        spreads = np.split(looks.std(axis=0), np.cumsum([block.width for block in BLOCKS.values()])[:-1])
        for block, spread in zip(BLOCKS.values(), spreads, strict=True):
            scale = np.ones(block.width) if block.one_unit else spread + 0.3 * spread.mean() + 1e-3
            scale *= max(float(np.linalg.norm(spread / scale)), 1e-3) / block.weight
            scales.append(np.full(block.width, _UNUSED) if ignore_ground and block.sees_ground else scale)
        sizes = features[np.isfinite(features[:, -1]), -1]
        size, size_scale = (sizes.mean(), _SIZE_SCALE) if len(sizes) else (0, _UNUSED)
        return cls(np.append(looks.mean(axis=0), size), np.append(np.concatenate(scales), size_scale))

    def __call__(self, features: Floats) -> Floats:
        return standardised(features, self.mean, self.scale)


def sample(rows: Floats) -> Floats:
    """Enough birds, evenly spread, to stand for them all."""
    return rows[:: 1 + len(rows) // _SAMPLE]


def thinned(classes: Rows) -> Rows:
    """The examples to learn from."""
    random = np.random.default_rng(0)
    own = (np.flatnonzero(classes == number) for number in np.unique(classes))
    return np.sort(np.concatenate([random.permutation(rows)[:MAX_EXAMPLES] for rows in own]))


def fit(features: Floats, classes: Rows, unlabelled: Floats, standard: Standard) -> Linear:
    """``classes`` numbers two or more classes from 0. Each weighs the same, however many examples it has."""
    examples, others = standard(features), standard(sample(unlabelled))
    even = _evening(np.vstack([examples, others]))
    weights, bias = _self_trained(examples @ even, classes, others @ even)
    own = [examples[classes == number] for number in range(len(bias))]
    # Strangers stand out in colour, pattern and build. The ImageNet features would drown that.
    telling = np.append(np.repeat([not b.one_unit for b in BLOCKS.values()], [b.width for b in BLOCKS.values()]), True)
    telling &= standard.scale < _UNUSED
    # A few examples understate their class's spread, so some of the whole survey's is added.
    overall = np.vstack([examples, others]).var(axis=0)
    variances = np.array([rows.var(axis=0) + (0.2 + 1 / len(rows)) * overall + 1e-8 for rows in own])
    centres = np.array([rows.mean(axis=0) for rows in own])
    return Linear(standard.mean, standard.scale, weights @ even.T, bias, centres, telling / variances / telling.sum())


def cross_validate(features: Floats, classes: Rows, xy: Floats, unlabelled: Floats, standard: Standard) -> Rows:
    """The class that each example gets when it is left out, or -1 if it is the only one of its class.

    Neighbours share their ground and light, so each class is cut into strips across the site, and a strip is left out.
    """
    examples, folds = standard(features), np.full(len(classes), -1)
    for number in np.flatnonzero(np.bincount(classes) > 1):
        rows = np.flatnonzero(classes == number)
        along = xy[rows, np.ptp(xy[rows], axis=0).argmax()]
        folds[rows[np.argsort(along, kind="stable")]] = np.arange(len(rows)) * FOLDS // len(rows)
    guesses, others = np.full(len(classes), -1), standard(sample(unlabelled))
    even = _evening(np.vstack([examples, others]))
    examples, others = examples @ even, others @ even
    for fold in np.unique(folds[folds >= 0]):
        out = folds == fold
        weights, bias = _self_trained(examples[~out], classes[~out], others)
        guesses[out] = (examples[out] @ weights.T + bias).argmax(axis=1)
    return guesses


def _evening(birds: Floats) -> Floats:
    """A matrix that half whitens features. Light and pose vary most, and would drown the finer marks of a species."""
    variances, axes = np.linalg.eigh(np.cov(birds.T, bias=True))
    gains = (variances.clip(0) + _NOISE) ** -0.25
    return axes * gains * np.sqrt((variances.sum() + _NOISE) / (variances @ gains**2 + _NOISE))


def _self_trained(examples: Floats, classes: Rows, unlabelled: Floats) -> tuple[Floats, Floats]:
    """Twenty labels show few of a species' poses and lights. Birds that it is already sure of show it the rest."""
    weights, bias = _regression(examples, classes, np.ones(len(classes)), _FIRST_FIT)
    random = np.random.default_rng(0)
    for _ in range(_ROUNDS if len(unlabelled) else 0):
        sure = weigh(unlabelled @ weights.T + bias, trust=1).T > _SURE
        picks = [random.permutation(np.flatnonzero(flags))[:_BORROWED] for flags in sure]
        guessed = np.repeat(np.arange(len(picks)), [len(rows) for rows in picks])
        say = np.append(np.full(len(classes), _LABEL_SAY), np.ones(len(guessed)))
        both = np.vstack([examples, unlabelled[np.concatenate(picks)]])
        weights, bias = _regression(both, np.append(classes, guessed), say, _FIT)
    return weights, bias


def _regression(examples: Floats, classes: Rows, say: Floats, fit: float) -> tuple[Floats, Floats]:
    even = say * say.sum() / np.bincount(classes, say)[classes] / (classes.max() + 1)
    model = LogisticRegression(C=fit, max_iter=500, tol=1e-3).fit(examples, classes, even)
    if len(model.classes_) == 2:  # two classes get one row, for the second
        return np.vstack([-model.coef_, model.coef_]) / 2, np.append(-model.intercept_, model.intercept_) / 2
    return model.coef_, model.intercept_
