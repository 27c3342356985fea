"""Which birds the gallery shows, and in what order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable

from qgis.PyQt.QtCore import pyqtSignal
from qgis.PyQt.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QWidget

from ...spec.plots import RARE
from ..text import tr
from .birds import Bird
from .names import shown
from .widgets import column, label, narrow, row

UNREVIEWED, NEXT, GROUPS, RARE_SPECIES, SELECTED, REVIEWED, REJECTED, ALL = range(8)


def doubt(bird: Bird) -> float:
    """Lowest for the birds whose being, or whose name, is least sure."""
    return min(1 if bird.score is None else bird.score, 1 if bird.name_score is None else bird.name_score)


def rare(birds: Collection[Bird]) -> list[Bird]:
    """The birds that nobody has judged yet, of the species that are too few for a sample."""
    numbers = Counter(bird.species for bird in birds if bird.counted)
    return [bird for bird in birds if bird.counted and not bird.judged and numbers[bird.species] <= RARE]


class Filters(QWidget):
    changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.kind, self.species = narrow(QComboBox(objectName="show")), narrow(QComboBox(objectName="species"))
        self.kind.addItems(
            [
                tr("Not reviewed, doubtful first"),
                tr("Worth labelling next"),
                tr("Groups of look-alikes"),
                tr("Rare species"),
                tr("Selected on the map"),
                tr("Reviewed"),
                tr("Rejected"),
                tr("All birds"),
            ]
        )
        self.lowest, self.highest = (
            QDoubleSpinBox(objectName=name, maximum=1, singleStep=0.05, value=value, keyboardTracking=False)
            for name, value in (("lowest", 0), ("highest", 1))
        )
        self.in_view = QCheckBox(tr("In the map view"), objectName="inView")
        scores = label(tr("Score"), wrap=False), self.lowest, label("-", wrap=False), self.highest
        column(self, row(self.kind, self.species), row(*scores, self.in_view, grow=self.in_view))
        for signal in (
            self.kind.activated,
            self.species.activated,
            self.lowest.valueChanged,
            self.highest.valueChanged,
            self.in_view.toggled,
        ):
            signal.connect(lambda _: self.changed.emit())

    def choose(self, kind: int) -> None:
        """That kind of bird, of any species and score, anywhere."""
        self.blockSignals(True)
        self.kind.setCurrentIndex(kind)
        self.species.setCurrentIndex(0)
        self.lowest.setValue(0)
        self.highest.setValue(1)
        self.in_view.setChecked(False)
        self.blockSignals(False)
        self.changed.emit()

    def offer(self, names: Iterable[str]) -> None:
        chosen = self.species.currentData()
        self.species.clear()
        self.species.addItem(tr("Any species"), "")
        for name in sorted({*names, chosen} - {None, ""}):
            self.species.addItem(shown(name), name)
        self.species.setCurrentIndex(max(self.species.findData(chosen), 0))

    def runs(self, birds: Collection[Bird], everyone: Collection[Bird], selected: Collection[int]) -> list[list[Bird]]:
        """One list of birds, or one for each group of look-alikes."""
        kind, species = self.kind.currentIndex(), self.species.currentData()
        lowest, highest = self.lowest.value(), self.highest.value()
        wanted = {
            UNREVIEWED: lambda bird: bird.counted and not bird.judged,
            NEXT: lambda bird: bird.label_next and not bird.judged,
            GROUPS: lambda bird: bird.look_alike and not bird.judged,
            SELECTED: lambda bird: bird.fid in selected,
            REVIEWED: lambda bird: bird.judged,
            REJECTED: lambda bird: not bird.counted,
        }.get(kind)
        if kind == RARE_SPECIES:
            wanted = set(rare(everyone)).__contains__
        found = list(filter(wanted, birds))
        if species:
            found = [bird for bird in found if bird.species == species]
        if lowest > 0 or highest < 1:
            found = [bird for bird in found if bird.score is not None and lowest <= bird.score <= highest]
        if kind == NEXT:
            return [sorted(found, key=lambda bird: bird.label_next)]
        if kind == RARE_SPECIES:
            return [sorted(found, key=lambda bird: (bird.species, doubt(bird)))]
        if kind != GROUPS:
            return [sorted(found, key=doubt)]
        groups: dict[int, list[Bird]] = {}
        for bird in sorted(found, key=lambda bird: bird.fid * 0.6180339887 % 1):  # from all over the survey
            groups.setdefault(bird.look_alike, []).append(bird)
        return [groups[number] for number in sorted(groups)]

    def why_empty(self) -> str:
        if self.kind.currentIndex() in (NEXT, GROUPS):
            return tr("No birds to show. 'Name the rest', under Species, sorts the birds anew.")
        return tr("No birds match these filters.")
