"""The map tool: a click marks a bird, and a drag draws a lasso."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsGeometry, QgsPointXY, QgsWkbTypes
from qgis.gui import QgsMapCanvas, QgsMapTool, QgsRubberBand
from qgis.PyQt.QtCore import QPoint, Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor

_A_CLICK = 8  #: pixels that a hand may move


def outline(canvas: QgsMapCanvas, line: QColor, fill: QColor) -> QgsRubberBand:
    band = QgsRubberBand(canvas, QgsWkbTypes.GeometryType.PolygonGeometry)
    band.setStrokeColor(line)
    band.setFillColor(fill)
    band.setWidth(2)
    return band


class Pointer(QgsMapTool):
    """Its signals are in the map's CRS, and say whether Shift was held."""

    clicked = pyqtSignal(QgsPointXY, bool)
    circled = pyqtSignal(QgsGeometry, bool)

    def __init__(self, canvas: QgsMapCanvas) -> None:
        super().__init__(canvas)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.lasso = outline(canvas, QColor("#ffd600"), QColor(255, 214, 0, 50))
        self._start: QPoint | None = None
        self._dragged = False

    def canvasPressEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._start, self._dragged = event.pixelPoint(), False
            self.lasso.addPoint(event.mapPoint())

    def canvasMoveEvent(self, event: Any) -> None:
        if self._start is not None:
            self._dragged |= (event.pixelPoint() - self._start).manhattanLength() > _A_CLICK
            self.lasso.addPoint(event.mapPoint())

    def canvasReleaseEvent(self, event: Any) -> None:
        if self._start is None or event.button() != Qt.MouseButton.LeftButton:
            return
        self.lasso.addPoint(event.mapPoint())
        area, more = self.lasso.asGeometry(), bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self._forget()
        if self._dragged:
            self.circled.emit(area.makeValid(), more)
        else:
            self.clicked.emit(event.mapPoint(), more)

    def deactivate(self) -> None:
        self._forget()
        super().deactivate()

    def _forget(self) -> None:
        self._start = None
        self.lasso.reset(QgsWkbTypes.GeometryType.PolygonGeometry)
