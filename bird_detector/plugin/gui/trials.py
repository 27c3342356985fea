"""Detection with one click: on a simulated sample, or on what the map shows."""

from __future__ import annotations

import html
from collections.abc import Callable
from typing import Any

from qgis.core import (
    Qgis,
    QgsMessageLog,
    QgsProcessing,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingProvider,
    QgsProcessingUtils,
    QgsProject,
    QgsRasterLayer,
    QgsReferencedRectangle,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QObject
from qgis.PyQt.QtWidgets import QProgressBar, QPushButton

from .. import styles
from ..algorithm import Values, for_processing
from ..engine import state
from ..engine.run import run_code
from ..text import NAME, tr
from .job import Job

_DRAW = (
    "import pathlib; from bird_detector.imagery.simulate import write_colony; write_colony(pathlib.Path(sys.argv[1]))"
)


class _DrawSample(QgsProcessingAlgorithm):
    def name(self) -> str:
        return "sample"

    def displayName(self) -> str:
        return tr("Drawing a simulated colony")

    def createInstance(self) -> _DrawSample:
        return _DrawSample()

    def initAlgorithm(self, configuration: Values | None = None) -> None:
        pass

    def processAlgorithm(
        self, parameters: Values, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> Values:
        path = QgsProcessingUtils.generateTempFilename("simulated-colony.tif")
        with for_processing():
            run_code(state.python(), _DRAW, [path], feedback)
        return {"OUTPUT": path}


class Trials(QObject):
    """Runs one at a time, with its progress and its outcome in QGIS's message bar."""

    def __init__(self, iface: Any, provider: QgsProcessingProvider) -> None:
        super().__init__()
        self.iface, self.provider = iface, provider
        self.job: Job | None = None

    def sample(self) -> None:
        self._run(_DrawSample(), {}, self._detect_in_sample)

    def _detect_in_sample(self, drawn: Values) -> None:
        layer = QgsRasterLayer(drawn["OUTPUT"], tr("Simulated colony"))
        self._add(layer)
        canvas = self.iface.mapCanvas()
        canvas.setExtent(canvas.mapSettings().layerExtentToOutputExtent(layer, layer.extent()))
        canvas.refresh()
        outcome = tr("{} birds found. This colony is a drawing: for your own imagery, choose 'Detect birds'.")
        self._detect({"INPUT": layer.id()}, tr("Birds in the sample"), outcome)

    def view(self) -> None:
        """Search the active raster layer, or else the top one that is in view."""
        canvas = self.iface.mapCanvas()
        settings = canvas.mapSettings()
        layers = [
            layer
            for layer in canvas.layers()
            if isinstance(layer, QgsRasterLayer)
            and settings.layerExtentToOutputExtent(layer, layer.extent()).intersects(canvas.extent())
        ]
        if not layers:
            self.tell(
                tr("The map shows no imagery. Add an orthomosaic, and zoom to some birds."), Qgis.MessageLevel.Warning
            )
            return
        layer = self.iface.activeLayer() if self.iface.activeLayer() in layers else layers[0]
        extent = QgsReferencedRectangle(canvas.extent(), settings.destinationCrs())
        outcome = tr("{} birds found in this view. The layer is temporary: 'Detect birds' searches it all and saves.")
        self._detect({"INPUT": layer.id(), "EXTENT": extent}, tr("Birds in the view"), outcome)

    def _detect(self, parameters: Values, layer_name: str, outcome: str) -> None:
        def show(results: Values) -> None:
            layer = QgsVectorLayer(results["OUTPUT"], layer_name, "ogr")
            self._add(layer)
            styles.apply(layer, "birds")
            self.tell(outcome.format(results["COUNT"]), Qgis.MessageLevel.Success)

        self._run(self.provider.algorithm("detect"), {**parameters, "OUTPUT": QgsProcessing.TEMPORARY_OUTPUT}, show)

    def _add(self, layer: QgsRasterLayer | QgsVectorLayer) -> None:
        """On top, where nothing hides it."""
        project = QgsProject.instance()
        if not project.crs().isValid():
            project.setCrs(layer.crs())
        project.addMapLayer(layer, False)
        project.layerTreeRoot().insertLayer(0, layer)

    def _run(self, algorithm: QgsProcessingAlgorithm, parameters: Values, then: Callable[[Values], None]) -> None:
        if self.job is not None:
            return
        self.job = job = Job()
        bar = self.iface.messageBar()
        message = bar.createMessage(NAME, algorithm.displayName())
        progress, cancel = QProgressBar(maximum=100), QPushButton(tr("Cancel"))
        message.layout().addWidget(progress)
        message.layout().addWidget(cancel)
        bar.pushWidget(message, Qgis.MessageLevel.Info, 0)

        def advance(percent: float) -> None:
            if message in bar.items():  # the user may have closed it
                progress.setValue(round(percent))

        def end() -> None:
            self.job = None
            if message in bar.items():
                bar.popWidget(message)

        cancel.clicked.connect(job.cancel)
        job.feedback.progressChanged.connect(advance)
        job.feedback.said.connect(lambda text: QgsMessageLog.logMessage(text, NAME, Qgis.MessageLevel.Info))
        job.succeeded.connect(end)
        job.succeeded.connect(then)
        job.failed.connect(end)
        job.failed.connect(self._tell_failure)
        job.start(algorithm, parameters)

    def _tell_failure(self, cause: str) -> None:
        if cause:
            self.tell(cause, Qgis.MessageLevel.Warning)

    def tell(self, text: str, level: Qgis.MessageLevel) -> None:
        self.iface.messageBar().pushMessage(NAME, html.escape(text, quote=False), level, 20)
