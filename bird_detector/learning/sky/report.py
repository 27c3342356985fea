"""What is known of a model trained on video: its card, its page, and a few lines for the user."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...spec.card import Card
from ..training.learners import Settings
from ..training.verdict import Scored, Verdict
from .footage import bird_count
from .subject import Taught, Videos


class VideoReport(Verdict):
    """It scores the test clips or, without any, the validation frames. Several folds are tested as their vote."""

    def __init__(self, videos: Videos, settings: Settings, models: Sequence[Taught]) -> None:
        self._videos, self._settings = videos, settings
        split, held_out = "test", videos.test
        evaluation = videos.assess([model.path for model in models], held_out, min(m.card.threshold for m in models))
        if not evaluation:
            split, held_out, evaluation = "validation", videos.splits[0].validation, models[0].validation
        before = videos.start and videos.assess([videos.start.path], held_out, None)
        scored = Scored(split, True, evaluation, before.figures["f1"] if before else None) if evaluation else None
        super().__init__(scored, len(models[0].losses))

    def card(self, model: Taught, name: str) -> Card:
        fold = self._videos.splits[0]
        train, validation, test = map(bird_count, (fold.train, fold.validation, self._videos.test))
        return replace(
            self.described(model.card, name, len(model.losses), self._settings),
            training_data=f"{train:,} boxes in {len({stretch.clip for stretch in fold.train}):,} video(s), with drawn "
            f"birds and scenery; {validation:,} more for validation and {test:,} for the test.",
        )

    def particulars(self, card: Card) -> dict[str, str]:
        return {"Method": f"{self._videos.method}, scored on a sample of frames and before tracking"}
