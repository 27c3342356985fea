"""Where a person's next labels do the most good."""

from __future__ import annotations

import warnings

import numpy as np
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.exceptions import ConvergenceWarning

from ...detectors.classifier import Floats
from .fitting import Rows, sample

SUGGESTIONS = 100
_AXES = 16
_DOUBTFUL = 600  #: the suggestions are spread over this many of the least sure birds


def main_axes(standard: Floats) -> Floats:
    """The birds along the few directions in which they differ most."""
    some = sample(standard)
    return standard @ np.linalg.eigh(some.T @ some)[1][:, -_AXES:]


def look_alikes(looks: Floats, groups: int) -> tuple[Rows, Floats]:
    """Each bird's group, from 1 for the largest, and how far it is from that group's middle."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # fewer unlike birds than groups
        some = sample(looks)
        rarity = (some**2).sum(axis=1) ** 1.5 + 1e-6  # or the commonest species would take nearly all the groups
        means = KMeans(min(groups, len(some)), n_init=1, max_iter=30, random_state=0).fit(some, sample_weight=rarity)
    distances = means.transform(looks)
    group = distances.argmin(axis=1)
    rank = np.argsort(np.argsort(-np.bincount(group), kind="stable"))
    return rank[group] + 1, distances.min(axis=1)


def typical(groups: Rows, distances: Floats) -> Rows:
    """With nothing learnt yet: the most typical bird of each group, then the second most, and so on."""
    order = np.lexsort([distances, groups])
    place = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return order[np.argsort(place, kind="stable")][:SUGGESTIONS]


def doubtful(looks: Floats, chances: Floats) -> Rows:
    """Birds that the classifier is unsure of, and that are unlike each other."""
    pool = np.argsort(chances, kind="stable")[:_DOUBTFUL]
    if not len(pool):
        return pool
    doubt = (1.001 - chances[pool]) ** 2
    picks = kmeans_plusplus(looks[pool], min(SUGGESTIONS, len(pool)), sample_weight=doubt, random_state=0)[1]
    return pool[list(dict.fromkeys(picks))]
