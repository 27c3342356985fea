"""What is known of a trained model: its card, its page, and a few lines for the user."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from ...detectors.detections import Detections
from ...pipelines.naming import Jury
from ...spec.card import Card
from ...spec.messages import log
from ...spec.tools.train import TrainOptions
from ...storage.labels import BOX
from ...storage.labels.marks import mark_table
from ...storage.pages import render_page
from ..evaluation.page import render
from ..evaluation.scoring import Evaluation, compare
from ..metrics import CENTRE, Rule
from .assess import Ground
from .dataset import ANY_BIRD
from .learners import Learner, Settings
from .pictures import bird_count, class_counts
from .splits import Splits
from .stills import Trained

FEWEST_TO_SCORE = 10  #: held-out birds of a class, for its figures to mean anything
_FEW_HELD_OUT = 100
_FEW_STEPS = 100
_POOR = 0.7  #: F1, or recall where marking is partial
_CLEARLY_WORSE = 0.02


@dataclass(frozen=True)
class _Scored:
    split: str
    ground: Ground
    evaluation: Evaluation
    before: float | None  #: the starting model's figure, as ``_headline`` has it


class Report:
    """It scores the test ground or, without one, the validation ground. Several folds are tested as their vote."""

    def __init__(
        self, options: TrainOptions, learner: Learner, splits: Splits, settings: Settings, models: Sequence[Trained]
    ) -> None:
        self._options, self._learner, self._splits, self._settings = options, learner, splits, settings
        self._models = models
        self._scored = self._score()

    def _score(self) -> _Scored | None:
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
        return _Scored(split, ground, evaluation, before)

    def _truth(self, ground: Ground) -> pd.DataFrame:
        names = np.array([*self._learner.classes, ANY_BIRD])  # so that an unknown class is any bird
        tables = (
            pd.DataFrame(ground.truth(picture), columns=BOX).assign(
                image=str(picture.path), species=names[picture.classes]
            )
            for picture in ground.pictures
        )
        return mark_table(pd.concat(tables))

    def accuracy(self) -> dict[str, float]:
        if not (scored := self._scored):
            return {}
        figures = scored.evaluation.figures
        keys = ("ap", "precision", "recall", "f1", "count_error") if scored.ground.complete else ("recall",)
        return {f"{scored.split}_{key}": round(figures[key], 4) for key in ("labelled", *keys)}

    def card(self, model: Trained, name: str) -> Card:
        classes = self._learner.classes
        held = class_counts(self._scored.ground.pictures if self._scored else [], len(classes))
        return replace(
            model.card,
            name=name,
            title=name,
            description=f"Trained for {len(model.losses):,} steps: {self._settings}.",
            training_data=self._data(),
            accuracy=self.accuracy(),
            unvalidated=tuple(name for name, count in zip(classes, held, strict=True) if count < FEWEST_TO_SCORE),
            limits=" ".join(["It knows imagery like that which it was trained on.", *self._notes()]),
        )

    def _data(self) -> str:
        fold = self._splits.folds[0]
        train, validation, test = map(bird_count, (fold.train, fold.validation, self._splits.test))
        images = len({picture.path for picture in fold.train})
        return f"{train:,} birds in {images:,} image(s); {validation:,} more for validation and {test:,} for the test."

    def _notes(self) -> list[str]:
        notes = []
        if (steps := len(self._models[0].losses)) < _FEW_STEPS:
            notes.append(f"Training took only {steps} steps. Give it more minutes, or a GPU.")
        if not (scored := self._scored):
            return [*notes, "No birds were held out, so the model has no score. Check its first results by eye."]
        figures = scored.evaluation.figures
        if not scored.ground.complete:
            notes.append(
                "False alarms could not be counted, since unmarked birds look the same. For a full score and fewer "
                "false alarms, add complete areas, some of them on ground without birds."
            )
        if scored.split == "validation":
            notes.append("These birds also set the threshold, so the figures are a little too good.")
        if figures["labelled"] < _FEW_HELD_OUT:
            notes.append(f"The figures rest on only {figures['labelled']} birds.")
        if scored.before is not None and self._headline(scored)[1] < scored.before - _CLEARLY_WORSE:
            notes.append("The starting model did better on this ground. Add labels or minutes, or keep using it.")
        elif self._headline(scored)[1] < _POOR:
            notes.append("The model makes many mistakes. Add labels or minutes, and check that no marks are missing.")
        return notes

    @staticmethod
    def _headline(scored: _Scored) -> tuple[str, float]:
        name = "F1" if scored.ground.complete else "Recall"
        return name, scored.evaluation.figures[name.lower()]

    def _verdict(self, scored: _Scored) -> str:
        name, value = self._headline(scored)
        before = "" if scored.before is None else f" (the starting model: {scored.before:.3f})"
        return f"{name} on {scored.evaluation.figures['labelled']:,} {scored.split} birds: {value:.3f}{before}."

    def page(self, cards: Sequence[Card]) -> str:
        card, scored = cards[0], self._scored
        scale = f"{card.resolution_cm:.3g} cm a pixel" if card.resolution_cm else f"{card.details['zoom']:.0%} size"
        about = {
            "Result": scored and self._verdict(scored),
            "Models": ", ".join(f"{each.name} (threshold {each.threshold:.2f})" for each in cards),
            "Network": f"{card.source}. {card.description}",
            "Labels": card.training_data,
            "Scale": f"{scale}, at which birds are {card.bird_px:.0f} px long",
            "Classes": ", ".join(card.classes),
            "Too few birds to score": ", ".join(card.unvalidated),
        }
        title, rows = f"Training report: {card.name}", {key: value for key, value in about.items() if value}
        if scored and scored.ground.complete:
            return render(scored.evaluation, title, rows, self._notes())
        return render_page(Path(__file__).with_name("unscored.html"), title=title, about=rows, notes=self._notes())

    def summarise(self, card: Card) -> None:
        if self._scored:
            log.info("%s The threshold is %.2f.", self._verdict(self._scored), card.threshold)
        for note in self._notes():
            log.warning("%s", note)


def _found(ground: Ground, found: Sequence[Detections], jury: Jury) -> pd.DataFrame:
    return mark_table(
        pd.concat(
            pd.DataFrame(own.boxes, columns=BOX).assign(
                image=str(picture.path), species=jury.names(own)["species"], score=own.scores
            )
            for picture, own in zip(ground.pictures, found, strict=True)
        )
    )
