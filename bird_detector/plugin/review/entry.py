"""The panel's place in QGIS's menu and toolbar."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from qgis.core import QgsApplication
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QMenu

from ..text import tr

if TYPE_CHECKING:
    from .panel import Panel
    from .runner import Work

_WIDTH = 30  #: in lines of text


class ReviewEntry:
    """The panel itself is built when it is first opened."""

    def __init__(self, iface: Any, menu: QMenu, with_engine: Callable[[Work], Work]) -> None:
        self.iface, self.with_engine = iface, with_engine
        self.panel: Panel | None = None
        self.action = menu.addAction(QgsApplication.getThemeIcon("/mActionIconView.svg"), tr("Review birds"))
        self.action.triggered.connect(lambda: self.open())
        iface.addToolBarIcon(self.action)

    def open(self) -> Panel:
        from .panel import Panel

        if self.panel is None:
            self.panel = Panel(self.iface, self.with_engine)
            self.iface.addTabifiedDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.panel, raiseTab=True)
            width = _WIDTH * self.panel.fontMetrics().height()
            self.iface.mainWindow().resizeDocks([self.panel], [width], Qt.Orientation.Horizontal)
        self.panel.setUserVisible(True)
        self.panel.opening.suggest(self.iface.activeLayer())
        self.panel.gallery.setFocus()
        return self.panel

    def remove(self) -> None:
        self.iface.removeToolBarIcon(self.action)
        if self.panel is not None:
            self.panel.remove()
            self.panel = None
