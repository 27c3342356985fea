"""Where a person's next labels do the most good."""

from __future__ import annotations

import warnings

import numpy as np
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.exceptions import ConvergenceWarning

from ...detectors.classifier import Floats
from .fitting import Rows
from .space import rarity, sample

SUGGESTIONS = 100
AXES = 16  #: birds are grouped along the first so many of their space
_DOUBTFUL = 600  #: the suggestions are spread over this many of the least sure birds


def look_alikes(looks: Floats, groups: int) -> tuple[Rows, Floats]:
    """Each bird's group, from 1 for the largest, and how far it is from that group's middle."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # fewer unlike birds than groups
        some = sample(looks)
        means = KMeans(min(groups, len(some)), n_init=1, max_iter=30, random_state=0)
        means.fit(some, sample_weight=rarity(some))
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
