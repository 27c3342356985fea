"""The species that can be given, and the number keys that give them."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Iterable
from typing import Any

from qgis.core import QgsApplication, QgsVectorLayer
from qgis.PyQt.QtCore import QStringListModel, Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QIcon, QPixmap
from qgis.PyQt.QtWidgets import QCompleter, QGridLayout, QLineEdit, QPushButton, QSizePolicy, QWidget

from ...spec.species import UNIDENTIFIED, Species, bundled_lists, lookup
from ..species_lists import load_list
from ..styles import SPECIES_LIST
from ..text import paragraphs, tr
from .widgets import button

_KEYS = "bird_detector/keys"  #: where a layer remembers them
MOST_KEYS = 9


def shown(name: str) -> str:
    return tr("Unidentified bird") if name == UNIDENTIFIED.common_name else name


class Names(QWidget):
    """A box for any name, over a button for each name in use."""

    chosen = pyqtSignal(object)  #: a Species, for the selected birds

    def __init__(self) -> None:
        super().__init__()
        self.layer: QgsVectorLayer | None = None
        self.list_name = ""
        self.listed: tuple[Species, ...] = ()
        self.keys: list[str] = []
        self._labels: Counter[str] = Counter()
        self.current = UNIDENTIFIED  #: the last one given, which added birds get too
        self.box = QLineEdit(objectName="name", placeholderText=tr("Type a species or its code (N)"))
        self._offered = QStringListModel(self)
        completer = QCompleter(self._offered, self)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.setWidget(self.box)  # not the box's own completer, which would send each choice twice
        self.box.textEdited.connect(self._offer)
        self._completer = completer
        arrow = QgsApplication.getThemeIcon("/mActionArrowDown.svg")
        self.box.addAction(arrow, QLineEdit.ActionPosition.TrailingPosition).triggered.connect(lambda: self._offer(""))
        self.box.returnPressed.connect(self._on_enter)
        completer.activated.connect(self._give_typed)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self.box, 0, 0, 1, 3)
        self.buttons = [self._button(index) for index in range(MOST_KEYS)]
        for index, each in enumerate(self.buttons):
            layout.addWidget(each, 1 + index // 3, index % 3)
            layout.setColumnStretch(index % 3, 1)

    def _button(self, index: int) -> QPushButton:
        key = button("", lambda: self.press(index), f"key{index + 1}")
        key.setCheckable(True)
        key.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        key.setStyleSheet("text-align: left; padding: 3px")
        key.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        key.customContextMenuRequested.connect(lambda: self._set_keys(self.keys[:index] + self.keys[index + 1 :]))
        return key

    def follow(self, layer: QgsVectorLayer, commonest: Iterable[str]) -> None:
        self.layer = layer
        self.current, self.list_name, self.listed = UNIDENTIFIED, "", ()
        self._set_keys([*json.loads(layer.customProperty(_KEYS, "[]")), *commonest])

    def remembered_list(self) -> str:
        return self.layer.customProperty(SPECIES_LIST, "") if self.layer is not None else ""

    def use_list(self, name: str) -> None:
        """A bundled list's name or a table. Without one, every bundled list is offered."""
        self.listed = tuple(each for source in ([name] if name else bundled_lists()) for each in load_list(source))
        self.list_name = name
        if self.layer is not None:
            self.layer.setCustomProperty(SPECIES_LIST, name)
        self._set_keys(self.keys)  # in the list's colours

    def species(self, name: str) -> Species:
        name = " ".join(name.split())
        if name == shown(UNIDENTIFIED.common_name):
            return UNIDENTIFIED
        in_use = {known.casefold(): known for known in [*self._labels, *self.keys]}
        return lookup(in_use.get(name.casefold(), name), self.listed)

    def press(self, index: int) -> None:
        if index < len(self.keys):
            self.give(self.keys[index])

    def give(self, name: str) -> None:
        self.current = species = self.species(name)
        if species.common_name not in self.keys:
            self._set_keys([*self.keys, species.common_name])
        self.show_labels(self._labels)
        self.chosen.emit(species)

    def _offer(self, text: str) -> None:
        self.box.setFocus()
        self._completer.setCompletionPrefix(text.strip())
        self._completer.complete()

    def _on_enter(self) -> None:
        popup = self._completer.popup()
        if not (popup.isVisible() and popup.currentIndex().isValid()):  # or else the list sends its choice
            popup.hide()
            self._give_typed(self.box.text())

    def _give_typed(self, text: str) -> None:
        """Part of a name serves, if only one species has it. Any other text is a new name."""
        self.box.clear()
        ages = [
            each.common_name for each in self.listed if each.code and each.code.casefold() == text.strip().casefold()
        ]
        if len(ages) > 1 and text not in ages:  # they share the code, so the user must choose
            self._offer(os.path.commonprefix(ages))  # noqa: RUF071 - these are no paths
        elif text := text.strip():
            matches = [name for name in self._offered.stringList() if text.casefold() in name.casefold()]
            self.give(matches[0] if len(matches) == 1 and not self.species(text).code else text)

    def show_labels(self, labels: Counter[str]) -> None:
        """How many birds of each species people have named."""
        is_new, self._labels = not labels.keys() <= self._labels.keys(), labels
        if is_new:
            self._fill()
        for index, (key, name) in enumerate(zip(self.buttons, self.keys)):
            room = key.width() - key.fontMetrics().horizontalAdvance(f"9  ({labels[name]:,})") - 26
            short = key.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, room).replace("&", "&&")
            key.setText(f"{index + 1} {short} ({labels[name]:,})")
            key.setChecked(name == self.current.common_name)

    def resizeEvent(self, event: Any) -> None:
        self.show_labels(self._labels)

    def _set_keys(self, names: list[str]) -> None:
        self.keys = [name for name in dict.fromkeys(names) if name != UNIDENTIFIED.common_name][:MOST_KEYS]
        if self.layer is not None:
            self.layer.setCustomProperty(_KEYS, json.dumps(self.keys))
        for index, key in enumerate(self.buttons):
            key.setVisible(index < len(self.keys))
        for key, name in zip(self.buttons, self.keys):
            swatch = QPixmap(10, 10)
            swatch.fill(QColor(self.species(name).colour))
            key.setIcon(QIcon(swatch))
            tip = tr("In brackets: the birds that you have named so. A right click frees the key.")
            key.setToolTip(paragraphs(name, tip))
        self.layout().activate()
        self.show_labels(self._labels)
        self._fill()

    def _fill(self) -> None:
        names = [
            *self.keys,
            *self._labels,
            *(each.common_name for each in self.listed),
            shown(UNIDENTIFIED.common_name),
        ]
        self._offered.setStringList(list(dict.fromkeys(names)))
