"""From one or more models' findings to birds and candidates with names."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..detectors.detections import Detections
from ..detectors.ensemble import vote
from ..spec.card import Card
from ..spec.species import UNIDENTIFIED, lookup


@dataclass(frozen=True)
class Jury:
    """The models of a run, with the score from which each counts a bird."""

    cards: Sequence[Card]
    score: float | None
    voting: str

    @property
    def classes(self) -> list[str]:
        return list(dict.fromkeys(name for card in self.cards for name in card.classes))

    def threshold(self, card: Card) -> float:
        return self.score or card.threshold

    def floor(self, card: Card) -> float:
        """The lowest score of a candidate."""
        return min(self.threshold(card), card.threshold) / 2

    def decide(self, ballots: Sequence[Detections]) -> tuple[Detections, Detections]:
        """The birds and the candidates, from top to bottom. An ensemble's candidates are those that lost the vote."""
        if len(ballots) == 1:
            passed = ballots[0].scores >= self.threshold(self.cards[0])
            birds, candidates = ballots[0][passed], ballots[0][~passed]
        else:
            ballots = [self._ballot(found, card) for found, card in zip(ballots, self.cards, strict=True)]
            birds, candidates = vote(ballots, self.voting)
        return _reading_order(birds), _reading_order(candidates)

    def _ballot(self, found: Detections, card: Card) -> Detections:
        """Its birds, in the classes of the whole jury. A model that cannot name a bird has no say in its name."""
        ids = np.array([-1 if lookup(name) is UNIDENTIFIED else self.classes.index(name) for name in card.classes])
        classes = np.where(found.class_scores >= card.name_threshold, ids[found.classes], -1).astype(np.int32)
        return dataclasses.replace(found, classes=classes)[found.scores >= self.threshold(card)]

    def names(self, found: Detections) -> dict[str, NDArray[np.generic]]:
        """The columns that say what each bird is."""
        known = [*map(lookup, self.classes), UNIDENTIFIED]  # so class -1 is unidentified
        sure = found.class_scores >= (self.cards[0].name_threshold if len(self.cards) == 1 else 0)
        index = np.where(sure, found.classes, -1)
        named = np.array([species is not UNIDENTIFIED for species in known])[index]
        return {
            "species": np.array([species.common_name for species in known], object)[index],
            "code": np.array([species.code for species in known], object)[index],
            "model_cls": np.array([*self.classes, "bird"], object)[found.classes],
            "named_by": np.array(["", "model"], object)[named.astype(int)],
            "name_score": np.where(named, found.class_scores.astype(float).round(4), np.nan),
        }


def _reading_order(found: Detections) -> Detections:
    return found[np.lexsort(found.centres.round(3).T)]
