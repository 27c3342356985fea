"""Fitting the classifier to a few labels, and measuring it on labels that it was not shown."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from ...detectors.classifier import Floats, Linear, weigh
from .blocks import BLOCKS
from .space import Space, sample

Rows = NDArray[np.intp]

FOLDS = 5
MAX_EXAMPLES = 400  #: of one class: a lasso may name thousands, and more add only time
_FIRST_FIT, _FIT = 100.0, 150.0  #: the inverse of the penalty on weights, on labels alone and with borrowed birds
_ROUNDS, _SURE, _BORROWED = 3, 0.9, 200  #: each round borrows up to so many birds of a class, if it is so sure
_LABEL_SAY = 10.0  #: in borrowed birds
_SIZE_SAY = 20  #: in other figures, when telling a stranger: a pelican is as white as a tern


def thinned(classes: Rows) -> Rows:
    """The examples to learn from."""
    rng = np.random.default_rng(0)
    own = (np.flatnonzero(classes == number) for number in np.unique(classes))
    return np.sort(np.concatenate([rng.permutation(rows)[:MAX_EXAMPLES] for rows in own]))


def fit(features: Floats, classes: Rows, unlabelled: Floats, space: Space) -> Linear:
    """``classes`` numbers two or more classes from 0. Each weighs the same, however many examples it has."""
    others = sample(unlabelled)
    weights, bias = _self_trained(space(features), classes, space(others))
    weights = weights.astype(float) @ space.axes.T
    own = [features[classes == number].astype(float) for number in range(len(bias))]
    overall = np.vstack([features, others]).var(axis=0, dtype=float)
    telling = np.append([block.shows_strangers for block in BLOCKS.values() for _ in range(block.width)], _SIZE_SAY)
    telling *= overall > 1e-10
    # A few examples understate their class's spread, so some of the whole survey's is added.
    variances = np.array([rows.var(axis=0) + (0.2 + 1 / len(rows)) * overall + 1e-10 for rows in own])
    centres = np.array([rows.mean(axis=0) for rows in own])
    return Linear(weights, bias - weights @ space.mean, centres, telling / variances / max(telling.sum(), 1))


def cross_validate(features: Floats, classes: Rows, xy: Floats, unlabelled: Floats, space: Space) -> Rows:
    """The class that each example gets when it is left out, or -1 if it is the only one of its class.

    Neighbours share their ground and light, so each class is cut into strips across the site, and a strip is left out.
    """
    examples, folds = space(features), np.full(len(classes), -1)
    for number in np.flatnonzero(np.bincount(classes) > 1):
        rows = np.flatnonzero(classes == number)
        along = xy[rows, np.ptp(xy[rows], axis=0).argmax()]
        folds[rows[np.argsort(along, kind="stable")]] = np.arange(len(rows)) * FOLDS // len(rows)
    guesses, others = np.full(len(classes), -1), space(sample(unlabelled))
    for fold in np.unique(folds[folds >= 0]):
        out = folds == fold
        weights, bias = _self_trained(examples[~out], classes[~out], others)
        guesses[out] = (examples[out] @ weights.T + bias).argmax(axis=1)
    return guesses


def _self_trained(examples: Floats, classes: Rows, unlabelled: Floats) -> tuple[Floats, Floats]:
    """Twenty labels show few of a species' poses and lights. Birds that it is already sure of show it the rest."""
    weights, bias = _regression(examples, classes, np.ones(len(classes)), _FIRST_FIT)
    rng = np.random.default_rng(0)
    for _ in range(_ROUNDS if len(unlabelled) else 0):
        sure = weigh(unlabelled @ weights.T + bias, trust=1).T > _SURE
        picks = [rng.permutation(np.flatnonzero(flags))[:_BORROWED] for flags in sure]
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
