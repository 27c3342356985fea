"""The species that can be given, and the number keys that give them."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable

from qgis.core import QgsVectorLayer
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QIcon, QPixmap
from qgis.PyQt.QtWidgets import QComboBox, QCompleter, QGridLayout, QPushButton, QSizePolicy, QWidget

from ...spec.species import UNIDENTIFIED, Species, bundled_lists, load_list, lookup
from ..text import tr
from .widgets import button, narrow

_KEYS, _LIST = "bird_detector/keys", "bird_detector/species_list"  #: where a layer remembers them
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
        self.box = narrow(QComboBox(objectName="name", editable=True))
        self.box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.box.lineEdit().setPlaceholderText(tr("Type a species or its code (N)"))
        self.box.setToolTip(tr("Enter gives this name to the selected birds. Birds that you add get it too."))
        self.box.completer().setFilterMode(Qt.MatchFlag.MatchContains)
        self.box.completer().setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        self.box.lineEdit().returnPressed.connect(lambda: self.give(self.box.currentText()))
        self.box.activated.connect(lambda: self.give(self.box.currentText()))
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
        key.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        key.setStyleSheet("text-align: left; padding: 3px")
        key.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        key.customContextMenuRequested.connect(lambda: self._set_keys(self.keys[:index] + self.keys[index + 1 :]))
        return key

    def follow(self, layer: QgsVectorLayer, commonest: Iterable[str]) -> None:
        self.layer = layer
        self.box.setEditText("")
        self._set_keys([*json.loads(layer.customProperty(_KEYS, "[]")), *commonest])

    def remembered_list(self) -> str:
        return self.layer.customProperty(_LIST, "") if self.layer is not None else ""

    def use_list(self, name: str) -> None:
        """A bundled list's name or a CSV file. Without one, every bundled list is offered."""
        self.listed = tuple(each for source in ([name] if name else bundled_lists()) for each in load_list(source))
        self.list_name = name
        if self.layer is not None:
            self.layer.setCustomProperty(_LIST, name)
        self._fill()

    def species(self, name: str) -> Species:
        name = " ".join(name.split())
        if name == shown(UNIDENTIFIED.common_name):
            return UNIDENTIFIED
        in_use = {known.casefold(): known for known in [*self._labels, *self.keys]}
        return lookup(in_use.get(name.casefold(), name), self.listed)

    def current(self) -> Species:
        return self.species(self.box.currentText())

    def press(self, index: int) -> None:
        if index < len(self.keys):
            self.give(self.keys[index])

    def give(self, name: str) -> None:
        if name.strip():
            species = self.species(name)
            if species.common_name not in self.keys:
                self._set_keys([*self.keys, species.common_name])
            self.box.setEditText(shown(species.common_name))
            self.chosen.emit(species)

    def show_labels(self, labels: Counter[str]) -> None:
        """How many birds of each species people have named."""
        self._labels = labels
        for index, (key, name) in enumerate(zip(self.buttons, self.keys)):
            key.setText(f"{index + 1}  {name.replace('&', '&&')} ({labels[name]:,})")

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
            key.setToolTip(tr("In brackets: the birds that you have named so. A right click frees the key."))
        self.show_labels(self._labels)
        self._fill()

    def _fill(self) -> None:
        text, names = self.box.currentText(), [*self.keys, *(each.common_name for each in self.listed)]
        self.box.clear()
        self.box.addItems([*dict.fromkeys(names), shown(UNIDENTIFIED.common_name)])
        self.box.setCurrentIndex(-1)
        self.box.setEditText(text)
