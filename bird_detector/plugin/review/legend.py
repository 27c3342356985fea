"""Keeping the layer's legend true while it is reviewed."""

from __future__ import annotations

from qgis.core import QgsVectorLayer
from qgis.PyQt.QtCore import QObject, QTimer

from .. import styles

_PAUSE_MS = 1000


class Legend(QObject):
    """A style that the user made is left alone."""

    def __init__(self, layer: QgsVectorLayer, parent: QObject) -> None:
        super().__init__(parent)
        self.layer = layer
        self._entries: set[str] = set()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS, timeout=self._recount)

    def update(self, entries: set[str]) -> bool:
        """After an edit. True if there are entries that it did not have."""
        new = not entries <= self._entries
        self._entries |= entries
        if new and self.layer.customProperty(styles.PROPERTY):
            styles.refresh(self.layer)
        elif new and self.layer.renderer().type() == "singleSymbol":  # as QGIS draws any new layer
            styles.apply(self.layer, "birds")
        self._pause.start()
        return new

    def stop(self) -> None:
        self._pause.stop()

    def _recount(self) -> None:
        """QGIS starts counting at the first bird of an edit, and keeps that count until the renderer changes."""
        if self.layer.countSymbolFeatures() is not None:
            self._pause.start()
        else:
            self.layer.setRenderer(self.layer.renderer().clone())
