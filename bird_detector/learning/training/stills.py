"""Orthomosaics and plain images as the subject of a course."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ...detectors.detections import Detections
from ...spec.card import Card
from ...spec.messages import progress
from ..fit import Plan
from .assess import Ground, choose_threshold, merit
from .learners import Learner, Settings
from .sizes import Teaching
from .splits import Splits


@dataclass(frozen=True)
class Trained:
    path: Path  #: in the working folder
    card: Card
    losses: list[float]
    validation: Ground
    found: list[Detections]  #: on the validation ground


class Stills:
    def __init__(self, learner: Learner, splits: Splits, teaching: Teaching) -> None:
        self._learner, self._splits, self._teaching = learner, splits, teaching
        self.settings, self.folds = learner.settings, len(splits.folds)

    def fingerprint(self) -> Iterator[bytes]:
        yield repr((self._learner.identity, self._learner.classes)).encode()
        for picture in (picture for fold in self._splits.folds for picture in (*fold.train, *fold.validation)):
            file = picture.path.stat()
            yield repr((picture.path, file.st_size, file.st_mtime_ns, picture.zoom)).encode()
            yield picture.ground.wkb + picture.complete.wkb + picture.boxes.tobytes() + picture.classes.tobytes()

    def teach(self, fold: int, settings: Settings, plan: Plan, path: Path) -> Trained:
        learner, teaching, own = self._learner, self._teaching, self._splits.folds[fold]
        network, losses = learner.teach(own.train, teaching, settings, plan)
        progress(plan.span[1], "Checking the model")
        card = replace(
            learner.card,
            resolution_cm=teaching.resolution_cm,
            bird_px=teaching.bird_px,
            details={"zoom": teaching.zoom},
        )
        card = learner.export(network, card, path)
        validation = Ground.of(own.validation, learner.scored_pixels)
        found = validation.search(path, plan.device)
        if len((curve := validation.curve(found)).scores) and curve.hits[-1]:
            card = replace(card, threshold=choose_threshold(curve, validation.complete))
        return Trained(path, card, losses, validation, found)

    def merit(self, model: Trained) -> float:
        curve = model.validation.curve(model.found)
        return curve.ap if model.validation.complete else float(merit(curve, complete=False).max())
