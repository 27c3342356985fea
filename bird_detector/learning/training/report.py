"""What is known of a trained model: its card, its page, and a few lines for the user."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ...detectors.detections import Detections
from ...pipelines.naming import Jury
from ...spec.card import Card
from ...spec.tools.train import TrainOptions
from ...storage.labels import BOX
from ...storage.labels.marks import mark_table
from ..evaluation.scoring import compare
from ..metrics import CENTRE, Rule
from .assess import Ground
from .dataset import ANY_BIRD
from .learners import Learner, Settings
from .pictures import Picture, bird_count, class_counts
from .splits import Splits
from .stills import Trained
from .verdict import Scored, Verdict

FEWEST_TO_SCORE = 10  #: held-out birds of a class, for its figures to mean anything


class Report(Verdict):
    """It scores the test ground or, without one, the validation ground. Several folds are tested as their vote."""

    def __init__(
        self, options: TrainOptions, learner: Learner, splits: Splits, settings: Settings, models: Sequence[Trained]
    ) -> None:
        self._options, self._learner, self._splits, self._settings = options, learner, splits, settings
        self._models = models
        self._held_out: Sequence[Picture] = []
        super().__init__(self._score(), len(models[0].losses))

    def _score(self) -> Scored | None:
        device, first = self._options.device, self._models[0]
        if bird_count((ground := Ground.of(self._splits.test, self._learner.scored_pixels)).pictures):
            split, cards = "test", [model.card for model in self._models]
            ballots = [ground.search(model.path, device) for model in self._models]
        elif bird_count((ground := first.validation).pictures):
            split, cards, ballots = "validation", [first.card], [first.found]
        else:
            return None
        jury = Jury(cards, None, "consensus")
        found = ballots[0] if len(cards) == 1 else [jury.decide(own)[0] for own in zip(*ballots, strict=True)]
        threshold = min(card.threshold for card in cards)
        evaluation = compare(_found(ground, found, jury), self._truth(ground), threshold, Rule(CENTRE))
        before = None
        if start := self._learner.start:
            tally = ground.curve(ground.search(start.path, device)).at(start.card.threshold)
            before = tally.f1 if ground.complete else tally.recall
        self._held_out = ground.pictures
        return Scored(split, ground.complete, evaluation, before)

    def _truth(self, ground: Ground) -> pd.DataFrame:
        names = np.array([*self._learner.classes, ANY_BIRD])  # so that an unknown class is any bird
        tables = (
            pd.DataFrame(ground.truth(picture), columns=BOX).assign(
                image=str(picture.path), species=names[picture.classes]
            )
            for picture in ground.pictures
        )
        return mark_table(pd.concat(tables))

    def card(self, model: Trained, name: str) -> Card:
        classes = self._learner.classes
        held = class_counts(self._held_out, len(classes))
        return replace(
            self.described(model.card, name, len(model.losses), self._settings),
            training_data=self._data(),
            unvalidated=tuple(name for name, count in zip(classes, held, strict=True) if count < FEWEST_TO_SCORE),
        )

    def particulars(self, card: Card) -> dict[str, str]:
        scale = f"{card.resolution_cm:.3g} cm a pixel" if card.resolution_cm else f"{card.details['zoom']:.0%} size"
        return {
            "Scale": f"{scale}, at which birds are {card.bird_px:.0f} px long",
            "Classes": ", ".join(card.classes),
            "Too few birds to score": ", ".join(card.unvalidated),
        }

    def _data(self) -> str:
        fold = self._splits.folds[0]
        train, validation, test = map(bird_count, (fold.train, fold.validation, self._splits.test))
        images = len({picture.path for picture in fold.train})
        return f"{train:,} birds in {images:,} image(s); {validation:,} more for validation and {test:,} for the test."


def _found(ground: Ground, found: Sequence[Detections], jury: Jury) -> pd.DataFrame:
    return mark_table(
        pd.concat(
            pd.DataFrame(own.boxes, columns=BOX).assign(
                image=str(picture.path), species=jury.names(own)["species"], score=own.scores
            )
            for picture, own in zip(ground.pictures, found, strict=True)
        )
    )
