"""The slider that moves the lowest score counted, without a new detection run."""

from __future__ import annotations

import bisect
import math
from collections.abc import Callable

from qgis.core import QgsFeatureRequest, QgsGeometry, QgsVectorLayer
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QSlider, QWidget

from ...spec.review import CLASSIFIER, MODEL, SCORE
from ...spec.species import lookup
from ...spec.survey import ADDED, CANDIDATES, DETECTED, REJECTED
from ...spec.tools.species import BEST_GUESS
from ..text import tr
from .birds import Bird, Birds, Values, read
from .columns import plain
from .survey import Survey
from .widgets import button, column, label, row


class Threshold(QWidget):
    """It moves only birds that nobody has judged. Those under it are rejected, and candidates over it are added."""

    birds: Birds
    survey: Survey

    def __init__(self, guard: Callable[[Callable[[], None]], Callable[[], None]]) -> None:
        super().__init__()
        self.slider = QSlider(Qt.Orientation.Horizontal, objectName="threshold", maximum=100)
        self.text = label(name="liveCount")
        tip = tr("Count the birds from this score up. Birds that you have reviewed stay as they are.")
        self.button = button(tr("Apply"), guard(self.apply), "applyThreshold", tip)
        column(self, self.text, row(self.slider, self.button, grow=self.slider))
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.valueChanged.connect(self._preview)
        self.candidates: dict[int, Bird] = {}
        self.checked_ground: Callable[[], QgsGeometry] = QgsGeometry
        self._table: QgsVectorLayer | None = None
        self._tally: tuple[int, list[float]] | None = None
        self._now, self._used = 0, False

    def follow(self, birds: Birds, survey: Survey) -> None:
        self.birds, self.survey, self._used = birds, survey, False
        self._table = survey.table(CANDIDATES) if survey.record and survey.has(CANDIDATES) else None
        self.candidates = read(self._table) if self._table is not None else {}
        scores = [bird.score for bird in [*self.candidates.values(), *birds.all.values()] if bird.score is not None]
        self.slider.blockSignals(True)
        self.slider.setMinimum(_steps(min(scores, default=0)))
        self.slider.blockSignals(False)
        self.slider.setEnabled(bool(scores))

    def show_count(self, counted: int, reviewed: int) -> None:
        self._now, self._tally = counted, None
        self.text.setText(tr("{:,} birds counted, {:,} reviewed. Lowest score:").format(counted, reviewed))
        self.button.setEnabled(False)
        self.slider.blockSignals(True)
        self.slider.setValue(_steps(self._lowest_counted()))
        self.slider.blockSignals(False)

    def record(self) -> None:
        """Once the edits are saved, the survey says which threshold its birds rest on."""
        if self._used:
            self.survey.note("threshold", _steps(self._lowest_counted()) / 100)
        self._used = False

    def apply(self) -> None:
        lowest = self.slider.value() / 100
        changes: dict[int, Values] = {}
        movable = self._movable()
        for bird in movable:
            if bird.counted and bird.score < lowest:
                changes[bird.fid] = {"status": REJECTED, "named_by": SCORE}
        for feature in self._features(self.birds.layer, [b for b in movable if not b.counted and b.score >= lowest]):
            changes[feature["fid"]] = {"status": DETECTED, "named_by": self._namer(feature)}
        rising = [bird for bird in self._waiting() if bird.score >= lowest]
        with self.birds.command(tr("Change the lowest score")):
            self.birds.write(changes)
            for feature in self._features(self._table, rising):
                self.birds.insert(feature["geometry"], feature)
        self._used = True

    def _preview(self) -> None:
        if self._tally is None:
            movable = self._movable()
            scores = sorted(bird.score for bird in [*movable, *self._waiting()])
            self._tally = self._now - sum(bird.counted for bird in movable), scores
        (fixed, scores), lowest = self._tally, self.slider.value() / 100
        total = fixed + len(scores) - bisect.bisect_left(scores, lowest)
        self.text.setText(tr("From score {:.2f}: {:,} birds ({:+,})").format(lowest, total, total - self._now))
        self.button.setEnabled(total != self._now)

    def _lowest_counted(self) -> float:
        scores = (bird.score for bird in self.birds.all.values() if bird.status == DETECTED and bird.score is not None)
        return min(scores, default=self.survey.record.get("threshold", 0))

    def _movable(self) -> list[Bird]:
        birds = [bird for bird in self.birds.all.values() if not bird.judged and bird.score is not None]
        return [bird for bird in birds if bird.counted or bird.named_by == SCORE]

    def _waiting(self) -> list[Bird]:
        """The candidates not yet in the layer, less those where a person has already marked every bird, or this one."""
        if "," in self.survey.record.get("model_hash", ""):  # the candidates of several models lack votes, not score
            return []
        present = {bird.bird_id for bird in self.birds.all.values()}
        added = [bird for bird in self.birds.all.values() if bird.status == ADDED]
        checked = {bird.fid for bird in self.birds.inside(self.checked_ground(), self.candidates.values())}
        waiting = [b for b in self.candidates.values() if b.bird_id not in present and b.fid not in checked]
        marked = {found.fid for bird in added if (found := self.birds.at(bird.x, bird.y, 0.5, waiting))}
        return [bird for bird in waiting if bird.fid not in marked and bird.score is not None]

    @staticmethod
    def _features(layer: QgsVectorLayer | None, birds: list[Bird]) -> list[Values]:
        if layer is None or not birds:
            return []
        features = layer.getFeatures(QgsFeatureRequest().setFilterFids([bird.fid for bird in birds]))
        names = layer.fields().names()
        return [{**dict(zip(names, plain(f.attributes()))), "fid": f.id(), "geometry": f.geometry()} for f in features]

    def _namer(self, bird: Values) -> str:
        """Who had named it before the slider took its place in ``named_by``."""
        if self.birds.all[bird["fid"]].named:
            for namer, field in (CLASSIFIER, BEST_GUESS), (MODEL, "model_cls"):
                if lookup(bird.get(field) or "").common_name == bird["species"]:
                    return namer
        return ""  # a name is then one that a person typed


def _steps(score: float) -> int:
    return math.floor(score * 100 + 1e-6)
