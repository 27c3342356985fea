"""Pages of bird crops."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from qgis.PyQt.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QRect, QSize, Qt, QTimer, pyqtSignal
from qgis.PyQt.QtGui import QColor, QPainter, QPen
from qgis.PyQt.QtWidgets import QListView, QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QToolTip

from ...spec.survey import ADDED
from ..text import paragraphs, tr
from .birds import Bird, Birds
from .crops import Crops
from .names import Names, shown

_GREEN, _RED, _SELECTED = QColor("#1b7f3b"), QColor("#c62828"), QColor("#ffd600")


class Gallery(QListWidget):
    """A page holds as many birds as fit. Birds stay in their place when they are edited, so that slips are seen."""

    turned = pyqtSignal()
    picked = pyqtSignal(list)  #: the feature ids that the user selected

    def __init__(self, names: Names) -> None:
        super().__init__(objectName="gallery")
        self.names = names
        self.birds: Birds | None = None
        self.crops: Crops | None = None
        self.page: list[int] = []
        self.empty_text = ""
        self._runs: Sequence[Sequence[int]] = ()
        self._one_page_each = False
        self._run = self._start = 0
        self._quiet = False
        self._ahead: list[int] = []
        self._reader = QTimer(self, timeout=self._read_ahead)
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setUniformItemSizes(True)
        self.setItemDelegate(_Tile(self))
        self.setMinimumHeight(self.fontMetrics().height() * 8)
        self.itemSelectionChanged.connect(self._report)

    def use(self, crops: Crops | None) -> None:
        if self.crops:
            self.crops.photos.close()
        self.crops = crops
        if crops:
            crops.photos.arrived.connect(self.viewport().update)
        self.viewport().update()

    def show_birds(self, runs: Sequence[Sequence[int]], one_page_each: bool = False) -> None:
        """Each run of feature ids starts a new page."""
        self._runs, self._one_page_each = [run for run in runs if run], one_page_each
        self._go(0, 0)

    def turn(self, step: int) -> bool:
        """To the next page or the one before. False if there is none."""
        place = self._neighbour(step)
        if place is not None:
            self._go(*place)
        return place is not None

    def position(self) -> str:
        if not self.page:
            return ""
        total = len(self._runs[self._run])
        if self._one_page_each:
            return tr("Group {} of {}: {:,} birds").format(self._run + 1, len(self._runs), total)
        return tr("{:,} to {:,} of {:,}").format(self._start + 1, self._start + len(self.page), total)

    def holds(self) -> set[int]:
        return {fid for run in self._runs for fid in run}

    def bird(self, row: int) -> Bird | None:
        return self.birds.all.get(self.page[row]) if self.birds and 0 <= row < len(self.page) else None

    def mirror(self, selected: Collection[int]) -> None:
        """Show the map's selection."""
        selection = QItemSelection()
        for row, fid in enumerate(self.page):
            if fid in selected:
                selection.select(self.model().index(row, 0), self.model().index(row, 0))
        self._quiet = True
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._quiet = False

    def step_past(self, done: Collection[int]) -> bool:
        """Select the next bird that nobody has judged. False if this page has none left."""
        after = max((row + 1 for row, fid in enumerate(self.page) if fid in done), default=0)
        for row in [*range(after, len(self.page)), *range(after)]:
            if (bird := self.bird(row)) and not bird.judged:
                self.setCurrentRow(row, QItemSelectionModel.SelectionFlag.ClearAndSelect)
                return True
        return False

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        width, height, line = self.viewport().width() - 2, self.viewport().height(), self.fontMetrics().height()
        sides = [width // columns for columns in range(1, width // (4 * line) + 1)][-3:] or [width]
        side = max(
            sides, key=lambda side: height // (side + line) * (side + line) - side / 2
        )  # many, with little waste
        self.setGridSize(QSize(side, side + line))
        self._go(self._run, self._start)

    def paintEvent(self, event: Any) -> None:
        super().paintEvent(event)
        if not self.page:
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            QPainter(self.viewport()).drawText(self.viewport().rect().adjusted(20, 0, -20, 0), flags, self.empty_text)

    def _fits(self) -> int:
        view, cell = self.viewport().size(), self.gridSize()
        return max((view.width() - 2) // max(cell.width(), 1), 1) * max(view.height() // max(cell.height(), 1), 1)

    def _neighbour(self, step: int) -> tuple[int, int] | None:
        start = self._start + step * self._fits()
        if self._runs and not self._one_page_each and -self._fits() < start < len(self._runs[self._run]):
            return self._run, max(start, 0)
        return (self._run + step, 0) if 0 <= self._run + step < len(self._runs) else None

    def _at(self, run: int, start: int) -> list[int]:
        return list(self._runs[run][start : start + self._fits()]) if self._runs else []

    def _go(self, run: int, start: int) -> None:
        self._run, self._start, self.page = run, start, self._at(run, start)
        self._quiet = True
        self.clear()
        for row in range(len(self.page)):
            bird = self.bird(row)
            QListWidgetItem(self).setData(Qt.ItemDataRole.AccessibleTextRole, bird.species if bird else "")
        self._quiet = False
        self.mirror(set(self.birds.layer.selectedFeatureIds()) if self.birds else ())
        following = self._neighbour(1)
        self._ahead = self._at(*following) if following else []
        self._reader.start(15)
        self.viewport().update()
        self.turned.emit()

    def _read_ahead(self) -> None:
        """The next page's crops, one at a time between the user's keys."""
        if not (self._ahead and self.birds and self.crops):
            self._reader.stop()
        elif bird := self.birds.all.get(self._ahead.pop()):
            self.crops.of(bird)

    def _report(self) -> None:
        if not self._quiet:
            self.picked.emit([self.page[index.row()] for index in self.selectedIndexes()])


class _Tile(QStyledItemDelegate):
    """The crop, with corners that mark the bird, over its name. A badge says what a person decided."""

    def sizeHint(self, option: Any, index: QModelIndex) -> QSize:
        return self.parent().gridSize()

    def paint(self, painter: QPainter, option: Any, index: QModelIndex) -> None:
        gallery = self.parent()
        if (bird := gallery.bird(index.row())) is None:
            return
        cell, line = option.rect.adjusted(1, 1, -1, -1), option.fontMetrics.height()
        picture = cell.adjusted(0, 0, 0, -line)
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing)
        painter.fillRect(cell, QColor("#303030"))
        if gallery.crops and (crop := gallery.crops.of(bird)) is not None:
            painter.setOpacity(1 if bird.counted else 0.5)
            painter.drawImage(picture, crop)
            painter.setOpacity(1)
        self._mark(painter, picture)
        self._caption(painter, QRect(cell.left(), picture.bottom() + 1, cell.width(), line), bird)
        if bird.judged:
            badge = QRect(picture.left(), picture.top(), line, line)
            painter.fillRect(badge, _GREEN if bird.counted else _RED)
            sign = "✕" if not bird.counted else "+" if bird.status == ADDED else "✓"
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, sign)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QPen(_SELECTED, 4))
            painter.drawRect(cell.adjusted(1, 1, -1, -1))
        painter.restore()

    def helpEvent(self, event: Any, view: Any, option: Any, index: QModelIndex) -> bool:
        if bird := self.parent().bird(index.row()):
            facts = [shown(bird.species)]
            for text, value in (tr("Score"), bird.score), (tr("Species confidence"), bird.name_score):
                facts += [] if value is None else [f"{text}: {value:.2f}"]
            facts += [f"{bird.size_cm:.0f} cm"] if bird.size_cm else []
            QToolTip.showText(event.globalPos(), paragraphs(*facts), view)
        return bird is not None

    def _mark(self, painter: QPainter, picture: QRect) -> None:
        """Ticks that point at the middle, since a crop of a colony shows the neighbours too."""
        middle, reach = picture.center(), picture.width() // 2
        painter.setPen(QPen(QColor(255, 255, 255, 200), 1.5))
        for dx, dy in (1, 0), (-1, 0), (0, 1), (0, -1):
            far, near = reach - 1, reach * 4 // 5
            painter.drawLine(
                middle.x() + dx * far, middle.y() + dy * far, middle.x() + dx * near, middle.y() + dy * near
            )

    def _caption(self, painter: QPainter, strip: QRect, bird: Bird) -> None:
        text = "" if bird.score is None else f"{bird.score:.2f}"
        font = painter.font()
        font.setPointSizeF(font.pointSizeF() * 0.85)
        painter.setFont(font)
        if not bird.counted:
            text = tr("Rejected")
        elif bird.named:
            species = self.parent().names.species(bird.species)
            painter.fillRect(QRect(strip.left(), strip.top(), 5, strip.height()), QColor(species.colour))
            text = bird.species
            if painter.fontMetrics().horizontalAdvance(text) > strip.width() - 8:
                keys = self.parent().names.keys
                text = (f"{keys.index(text) + 1} " if text in keys else "") + (species.code or text)
                text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, strip.width() - 8)
        painter.setPen(QColor("white"))
        painter.drawText(strip.adjusted(6, 0, 0, 0), Qt.AlignmentFlag.AlignCenter, text)
