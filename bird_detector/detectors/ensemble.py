"""Voting among several models' detections of the same picture."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .boxes import iou
from .detections import Detections, ranking, survivors, touching

#: Models draw one bird's box differently, so they agree at less overlap than marks one model's duplicates.
AGREEMENT_IOU = 0.3


def votes_needed(voting: str, models: int) -> int:
    return {"affirmative": 1, "consensus": models // 2 + 1, "unanimous": models}[voting]


def vote(ballots: Sequence[Detections], voting: str) -> tuple[Detections, Detections]:
    """The birds that enough models found, and those that too few did.

    Class ids must mean the same in every ballot, and -1 names no class.
    A bird's box and score are the means over its voters, and its class is the one with the most weight among them.
    """
    found = Detections.join(ballots)
    order = ranking(found)
    found, voter = found[order], np.repeat(np.arange(len(ballots)), [len(ballot) for ballot in ballots])[order]
    better, worse = touching(found.boxes)
    overlap = iou(found.boxes[better], found.boxes[worse])
    agree = (voter[better] != voter[worse]) & (overlap > AGREEMENT_IOU)
    closest = np.argsort(-overlap[agree], kind="stable")
    better, worse = better[agree][closest], worse[agree][closest]

    # A box agrees with its closest match in each other model, and only if that match agrees back:
    # so a model votes once for a bird, and neighbours stay apart.
    ends = np.column_stack([better * len(ballots) + voter[worse], worse * len(ballots) + voter[better]]).ravel()
    first = np.zeros(len(ends), bool)
    first[np.unique(ends, return_index=True)[1]] = True
    mutual = first.reshape(-1, 2).all(axis=1)
    better, worse = better[mutual], worse[mutual]

    leads = survivors(len(found), better, worse)
    leader = np.arange(len(found))
    np.minimum.at(leader, worse[leads[better]], better[leads[better]])
    _, bird, votes = np.unique(leader, return_inverse=True, return_counts=True)

    def mean(values: np.ndarray) -> np.ndarray:
        return np.bincount(bird, values, len(votes)) / votes

    names, name = np.unique(np.append(found.classes, -1), return_inverse=True)
    weights = np.zeros((len(votes), len(names)))
    np.add.at(weights, (bird, name[:-1]), found.class_scores * (found.classes >= 0))
    namers = np.bincount(bird, found.classes >= 0, len(votes)).clip(1)
    boxes = np.column_stack([mean(side) for side in found.boxes.T])
    result = Detections.of(boxes, mean(found.scores), names[weights.argmax(axis=1)], weights.max(axis=1) / namers)
    elected = votes >= votes_needed(voting, len(ballots))
    return result[elected], result[~elected]
