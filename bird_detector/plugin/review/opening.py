"""Choosing the layer to review, and what must be put right before that can start."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qgis.core import QgsMapLayer, QgsProject, QgsVectorLayer
from qgis.gui import QgsMapLayerComboBox
from qgis.PyQt.QtCore import QTimer
from qgis.PyQt.QtWidgets import QFileDialog, QWidget

from ...spec.survey import CANDIDATES
from ..gui.help import show_help
from ..text import tr
from .birds import commit
from .count_step import LAYER_FILTER
from .survey import save_as, table_of, why_copy
from .widgets import button, column, label, narrow, row

if TYPE_CHECKING:
    from .panel import Panel


def is_birds(layer: QgsMapLayer | None) -> bool:
    """Whether a tool wrote it. Any other points or boxes can be chosen by hand."""
    if not isinstance(layer, QgsVectorLayer) or not layer.isSpatial() or table_of(layer) == CANDIDATES:
        return False
    return {"bird_id", "status"} <= {*layer.fields().names()}


def _upheavals(layer: QgsVectorLayer | None) -> list[Any]:
    return [] if layer is None else [layer.dataSourceChanged, layer.subsetStringChanged]


class Opening(QWidget):
    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self.panel, self.guard = panel, panel.runner.guard
        self.layer: QgsVectorLayer | None = None
        self._remedy: Callable[[], None] = self.reopen
        self.layers = narrow(QgsMapLayerComboBox(objectName="birds"))
        self.layers.setFilters(LAYER_FILTER.PointLayer | LAYER_FILTER.PolygonLayer)
        self.layers.setAllowEmptyLayer(True, tr("Choose a layer of birds"))
        self.layers.setCurrentIndex(0)
        self.layers.activated.connect(lambda _: self.open(self.layers.currentLayer()))
        manual = button("", lambda: show_help("review.md", panel), "help", tr("Help"), "/mActionHelpContents.svg")
        self.text, self.button = label(name="obstacle"), button("", self.guard(lambda: self._remedy()), "remedy")
        self.text.setStyleSheet("background: #ffe0b2; color: #202020; padding: 4px")
        self.obstacle = QWidget()
        column(self.obstacle, row(self.text, self.button, grow=self.text))
        column(self, row(self.layers, manual, grow=self.layers), self.obstacle)
        self.obstacle.hide()
        self._soon = QTimer(self, singleShot=True, timeout=self.reopen)
        QgsProject.instance().layersWillBeRemoved.connect(self._removing)

    def suggest(self, active: QgsMapLayer | None) -> None:
        """The active layer if it holds birds; else, if none is open, the topmost that does."""
        others = [] if self.layer is not None else QgsProject.instance().layerTreeRoot().layerOrder()
        layer = next(filter(is_birds, [active, *others]), self.layer)
        if layer is not self.layer:
            self.open(layer)

    def open(self, layer: QgsVectorLayer | None) -> None:
        for signal in _upheavals(self.layer):
            signal.disconnect(self._changed)
        for signal in _upheavals(layer):
            signal.connect(self._changed)
        self.layer = layer
        self.layers.setLayer(layer)
        self.reopen()

    def reopen(self) -> None:
        self._soon.stop()
        self.panel.release()
        self.obstacle.hide()
        if (layer := self.layer) is None:
            return
        if not layer.isValid():
            self._ask(tr("A layer cannot be read. Add it to the project again."), tr("Try again"), self.reopen)
        elif layer.subsetString():
            text = tr("The layer's filter hides birds that a count needs.")
            self._ask(text, tr("Clear the filter"), lambda: self._unfilter(layer))
        elif reason := why_copy(layer):
            self._ask(reason, tr("Save as") + "…", self._choose_file)
        else:
            self.guard(self.panel.follow)(layer)
            self._check_imagery()

    def save_as(self, path: Path) -> None:
        if self.layer is not None:
            save_as(self.layer, path)
            self.reopen()

    def relink(self, path: Path) -> None:
        self.panel.survey.relink(path)
        self.panel.show_imagery()
        self.panel.gallery.step_past(())
        self._check_imagery()

    def close_down(self) -> None:
        self.open(None)
        QgsProject.instance().layersWillBeRemoved.disconnect(self._removing)

    def _check_imagery(self) -> None:
        self.obstacle.hide()
        if not self.panel.is_ready:
            return
        survey = self.panel.survey
        if gone := [file for file in survey.imagery() if not file.is_file()]:
            self._ask(tr("The imagery is no longer at {}.").format(gone[0]), tr("Locate") + "…", self._locate)
        elif not survey.rasters():
            self._ask(
                tr("The imagery is missing. Add it to the project, or locate it."), tr("Locate") + "…", self._locate
            )

    def _ask(self, text: str, offer: str, remedy: Callable[[], None]) -> None:
        self.text.setText(text)
        self.button.setText(offer)
        self._remedy = remedy
        self.obstacle.show()

    def _unfilter(self, layer: QgsVectorLayer) -> None:
        if layer.isEditable():  # QGIS changes no filter during an edit
            commit(layer, stop_editing=True)
        layer.setSubsetString("")
        self.reopen()

    def _choose_file(self) -> None:
        folder, new_only = QgsProject.instance().homePath(), QFileDialog.Option.DontConfirmOverwrite
        name = QFileDialog.getSaveFileName(self, tr("Save as"), folder, "GeoPackage (*.gpkg)", options=new_only)[0]
        if name:
            self.save_as(Path(name if name.lower().endswith(".gpkg") else f"{name}.gpkg"))

    def _locate(self) -> None:
        if name := QFileDialog.getOpenFileName(self, tr("Imagery"), str(self.panel.survey.path.parent))[0]:
            self.relink(Path(name))

    def _changed(self) -> None:
        """Another tool has replaced the layer's birds, or a filter hides some."""
        self.panel.release()
        self._soon.start(0)

    def _removing(self, ids: list[str]) -> None:
        if self.layer is not None and self.layer.id() in ids:
            self.open(None)
