"""Small parts that the panel is built from."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from qgis.core import QgsApplication
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QBoxLayout, QComboBox, QHBoxLayout, QLabel, QLayout, QPushButton, QVBoxLayout, QWidget


def button(text: str, work: Callable[[], Any], name: str, tip: str = "", icon: str = "") -> QPushButton:
    """It leaves the keyboard with the gallery."""
    made = QPushButton(text, objectName=name, toolTip=tip)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if icon:
        made.setIcon(QgsApplication.getThemeIcon(icon))
    made.clicked.connect(lambda: work())
    return made


def label(text: str = "", name: str = "", wrap: bool = True) -> QLabel:
    made = QLabel(text, objectName=name, wordWrap=wrap)
    made.setTextFormat(Qt.TextFormat.PlainText)
    return made


def narrow(box: QComboBox) -> QComboBox:
    """Long names must not widen the dock."""
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(6)
    return box


def row(*parts: QWidget | QLayout, grow: QWidget | None = None) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts, grow)


def column(owner: QWidget, *parts: QWidget | QLayout, grow: QWidget | None = None, margin: int = 0) -> None:
    layout = _fill(QVBoxLayout(owner), parts, grow)
    layout.setContentsMargins(margin, margin, margin, margin)


def _fill(layout: QBoxLayout, parts: tuple[QWidget | QLayout, ...], grow: QWidget | None) -> QBoxLayout:
    layout.setSpacing(4)
    for part in parts:
        if isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part, int(part is grow))
    return layout
