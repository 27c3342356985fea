"""The widget of a MODEL parameter: a list of models that shows each one's card. The value stays plain text."""

from __future__ import annotations

import html
from pathlib import Path
from typing import Any

from qgis.core import QgsApplication, QgsProcessingContext, QgsProcessingParameterDefinition, QgsSettings
from qgis.gui import (
    QgsAbstractProcessingParameterWidgetWrapper,
    QgsGui,
    QgsProcessingGui,
)
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtWidgets import QComboBox, QFileDialog, QHBoxLayout, QLabel, QToolButton, QVBoxLayout, QWidget

from ...spec.card import Card, bundled_cards
from ...spec.remote_models import REMOTE_MODELS
from ..inputs import given, split
from ..parameters import SEPARATOR
from ..text import tr

FOLDER_SETTING = "bird_detector/model_folder"


def summary(card: Card) -> str:
    """What a user needs in order to choose, as HTML."""
    species = ", ".join(
        tr("{} (not validated)").format(name) if name in card.unvalidated else name for name in card.classes
    )
    return _lines([("", tr(card.description)), (tr("Names"), species if len(card.classes) > 1 else "")])


def details(card: Card) -> str:
    rows = [
        (tr("Pixel size"), f"{card.resolution_cm:g} cm" if card.resolution_cm else ""),
        *((measure, str(figure)) for measure, figure in card.accuracy.items()),
        (tr("Limits"), card.limits),
        (tr("Trained on"), card.training_data),
        (tr("Credits"), card.credits),
        (tr("Licence"), card.licence),
    ]
    return _lines(rows)


def _offered(parameter: QgsProcessingParameterDefinition) -> dict[str, Card]:
    """Models for video and for ground imagery are of no use to each other's tools. Training takes both."""
    cards = {**bundled_cards(), **REMOTE_MODELS}
    tool = parameter.algorithm().name() if parameter.algorithm() else "train"
    return {
        name: card for name, card in cards.items() if tool == "train" or ("method" in card.details) == (tool == "video")
    }


def _lines(rows: list[tuple[str, str]]) -> str:
    return "<br>".join(
        (f"<b>{html.escape(name)}:</b> " if name else "") + html.escape(text) for name, text in rows if text
    )


class _Row(QWidget):
    """One model: the list, a button, and the card below them."""

    changed = pyqtSignal()

    def __init__(self, model: str, cards: dict[str, Card], optional: bool, compact: bool) -> None:
        super().__init__()
        self.cards, self.expanded = cards, False
        self.list, self.button, self.card = QComboBox(), QToolButton(), QLabel()
        self.list.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        if optional:
            self.list.addItem("", "")
        for name, card in cards.items():
            self.list.addItem(f"{tr(card.title)} ({name})" if card.title else name, name)
            self.list.setItemData(self.list.count() - 1, f"<p>{summary(card)}</p>", Qt.ItemDataRole.ToolTipRole)
        self.list.addItem(tr("Another model file…"))
        self.card.setWordWrap(True)
        self.card.setTextFormat(Qt.TextFormat.RichText)
        self.card.linkActivated.connect(self._toggle)
        top, layout = QHBoxLayout(), QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        top.addWidget(self.list, 1)
        top.addWidget(self.button)
        layout.addLayout(top)
        layout.addWidget(self.card)
        self.card.setHidden(compact)
        self.select(model)
        self.list.currentIndexChanged.connect(self._picked)

    def select(self, model: str) -> None:
        self.model = model
        self.list.blockSignals(True)
        if self.list.findData(model) < 0:
            self.list.insertItem(self.list.count() - 1, Path(model).name, model)
        self.list.setCurrentIndex(self.list.findData(model))
        self.list.blockSignals(False)
        card = self.cards.get(model)
        if card is None:
            self.card.setText(html.escape(model))
        elif self.expanded:
            self.card.setText(f'{summary(card)}<br>{details(card)} <a href="card">{tr("Less")}</a>')
        else:
            self.card.setText(f'{summary(card)} <a href="card">{tr("Accuracy and limits…")}</a>')

    def _toggle(self) -> None:
        self.expanded = not self.expanded
        self.select(self.model)

    def _picked(self) -> None:
        model = self.list.currentData()
        if model is None:
            folder = QgsSettings().value(FOLDER_SETTING, "", type=str)
            model, _ = QFileDialog.getOpenFileName(self, tr("Choose a model"), folder, "ONNX (*.onnx)")
            if model:
                QgsSettings().setValue(FOLDER_SETTING, str(Path(model).parent))
            model = model or self.model
        self.select(model)
        self.changed.emit()


class ModelPicker(QWidget):
    """One row for each model. Where several may vote, the first row's button adds one."""

    changed = pyqtSignal()

    def __init__(self, cards: dict[str, Card], many: bool, optional: bool, compact: bool) -> None:
        super().__init__()
        self.cards, self.many, self.optional, self.compact = cards, many, optional, compact
        self.rows: list[_Row] = []
        QVBoxLayout(self).setContentsMargins(0, 0, 0, 0)

    def models(self) -> list[str]:
        return [row.model for row in self.rows if row.model]

    def set_models(self, models: list[str]) -> None:
        for row in list(self.rows):
            self._remove(row)
        for model in models or ["" if self.optional else self._unused()]:
            self._add(model)

    def _unused(self) -> str:
        return next((name for name in self.cards if name not in self.models()), "")

    def _add(self, model: str) -> None:
        row = _Row(model, self.cards, self.optional, self.compact)
        row.changed.connect(self.changed)
        if self.rows:
            row.button.setIcon(QgsApplication.getThemeIcon("/symbologyRemove.svg"))
            row.button.setToolTip(tr("Remove this model"))
            row.button.clicked.connect(lambda: self._remove(row))
        else:
            row.button.setIcon(QgsApplication.getThemeIcon("/symbologyAdd.svg"))
            row.button.setToolTip(tr("Add a model: several models vote on each bird"))
            row.button.clicked.connect(lambda: self._add(self._unused()))
            row.button.setHidden(not self.many or self.compact)
        self.rows.append(row)
        self.layout().addWidget(row)
        self.changed.emit()

    def _remove(self, row: _Row) -> None:
        self.rows.remove(row)
        row.hide()
        row.deleteLater()
        self.changed.emit()


class ModelWrapper(QgsAbstractProcessingParameterWidgetWrapper):
    """Processing makes one where a parameter's metadata names it. Python cannot use QGIS's registry of widgets."""

    def __new__(cls, parameter: QgsProcessingParameterDefinition, dialog: Any, *cell: int) -> Any:
        if hasattr(dialog, "childId"):  # the model designer's own widget can also take an earlier step's model
            registry = QgsGui.processingGuiRegistry()
            return registry.createModelerParameterWidget(dialog.model, dialog.childId, parameter, dialog.context)
        return super().__new__(cls)

    def __init__(self, parameter: QgsProcessingParameterDefinition, dialog: Any, *cell: int) -> None:
        types = QgsProcessingGui.WidgetType
        in_table = "Batch" in type(dialog).__name__
        super().__init__(parameter, types.Batch if in_table else types.Standard)
        optional = bool(parameter.flags() & QgsProcessingParameterDefinition.Flag.FlagOptional)
        self.picker = ModelPicker(_offered(parameter), bool(parameter.metadata().get("many")), optional, in_table)
        self.picker.setToolTip(parameter.toolTip())
        self.picker.changed.connect(self._announce)

    def createWrappedWidget(self, context: QgsProcessingContext) -> QWidget:
        """Not ``createWidget``: a Python widget that comes back through C++ is freed too early, and crashes QGIS."""
        self.setWidgetValue(self.parameterDefinition().defaultValueForGui(), context)
        return self.picker

    def wrappedWidget(self) -> QWidget:
        return self.picker

    def _announce(self) -> None:
        self.widgetValueHasChanged.emit(self)

    def setWidgetValue(self, value: Any, context: QgsProcessingContext) -> None:
        self.picker.set_models(split(given(value, context)))

    def widgetValue(self) -> str:
        return SEPARATOR.join(self.picker.models())
