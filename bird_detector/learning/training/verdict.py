"""What is said of any trained model: its figures, the warnings that they call for, and its page."""

from __future__ import annotations

import abc
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...spec.card import Card
from ...spec.messages import log
from ...storage.pages import render_page
from ..evaluation.page import render
from ..evaluation.scoring import Evaluation
from .learners import Settings

_FEW_HELD_OUT = 100
_FEW_STEPS = 100
_POOR = 0.7  #: F1, or recall where marking is partial
_CLEARLY_WORSE = 0.02


@dataclass(frozen=True)
class Scored:
    split: str
    complete: bool  #: whether every bird is marked there
    evaluation: Evaluation
    before: float | None  #: the starting model's figure, as ``_headline`` has it


class Verdict(abc.ABC):
    def __init__(self, scored: Scored | None, steps: int) -> None:
        self._scored, self._steps = scored, steps

    @abc.abstractmethod
    def particulars(self, card: Card) -> dict[str, str]:
        """Further rows for the page's table."""

    def described(self, card: Card, name: str, steps: int, settings: Settings) -> Card:
        return replace(
            card,
            name=name,
            title=name,
            description=f"Trained for {steps:,} steps: {settings}.",
            accuracy=self.accuracy(),
            limits=" ".join(["It knows imagery like that which it was trained on.", *self._notes()]),
        )

    def accuracy(self) -> dict[str, float]:
        if not (scored := self._scored):
            return {}
        figures = scored.evaluation.figures
        keys = ("ap", "precision", "recall", "f1", "count_error") if scored.complete else ("recall",)
        return {f"{scored.split}_{key}": round(figures[key], 4) for key in ("labelled", *keys)}

    def _notes(self) -> list[str]:
        notes = []
        if (steps := self._steps) < _FEW_STEPS:
            notes.append(f"Training took only {steps} steps. Give it more minutes, or a GPU.")
        if not (scored := self._scored):
            return [*notes, "No birds were held out, so the model has no score. Check its first results by eye."]
        figures = scored.evaluation.figures
        if not scored.complete:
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
    def _headline(scored: Scored) -> tuple[str, float]:
        name = "F1" if scored.complete else "Recall"
        return name, scored.evaluation.figures[name.lower()]

    def _verdict(self, scored: Scored) -> str:
        name, value = self._headline(scored)
        before = "" if scored.before is None else f" (the starting model: {scored.before:.3f})"
        return f"{name} on {scored.evaluation.figures['labelled']:,} {scored.split} birds: {value:.3f}{before}."

    def page(self, cards: Sequence[Card]) -> str:
        card, scored = cards[0], self._scored
        about = {
            "Result": scored and self._verdict(scored),
            "Models": ", ".join(f"{each.name} (threshold {each.threshold:.2f})" for each in cards),
            "Network": f"{card.source}. {card.description}",
            "Labels": card.training_data,
            **self.particulars(card),
        }
        title, rows = f"Training report: {card.name}", {key: value for key, value in about.items() if value}
        if scored and scored.complete:
            return render(scored.evaluation, title, rows, self._notes())
        return render_page(Path(__file__).with_name("unscored.html"), title=title, about=rows, notes=self._notes())

    def summarise(self, card: Card) -> None:
        if self._scored:
            log.info("%s The threshold is %.2f.", self._verdict(self._scored), card.threshold)
        for note in self._notes():
            log.warning("%s", note)
