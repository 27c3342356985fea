"""The plugin's menu and toolbar button."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from qgis.core import Qgis, QgsApplication, QgsProcessingAlgorithm, QgsProject, QgsVectorLayer
from qgis.PyQt.QtCore import QObject, QSize, Qt
from qgis.PyQt.QtGui import QIcon
from qgis.PyQt.QtWidgets import QMenu, QToolButton
from qgis.utils import plugins

from .. import styles
from ..algorithm import ICON, ToolAlgorithm
from ..engine import state
from ..review.entry import ReviewEntry
from ..text import NAME, tr
from .help import show_help
from .setup_dialog import SetupDialog
from .trials import Trials

#: The groups of tools in the order of a survey's work. Any other comes after them.
GROUPS = ("Review", "Count", "Map and report", "Detect", "Learn")

DIALOG_SIZE = QSize(56, 44)  # in lines of text


class Menu(QObject):
    def __init__(self, iface: Any, provider: Any) -> None:
        super().__init__()
        self.iface, self.provider = iface, provider
        self.trials = Trials(iface, provider)
        self.setup: SetupDialog | None = None
        self.after_setup: Callable[[], None] | None = None
        # Queued, so that the offer opens in front of the tool's dialog.
        provider.engineWanted.connect(self.offer_setup, Qt.ConnectionType.QueuedConnection)

        self.menu = QMenu(NAME, iface.mainWindow(), objectName="BirdDetectorMenu", icon=QIcon(ICON))
        detect = self._add_tool(provider.algorithm("detect"))
        detect.setIcon(QIcon(ICON))
        self._add(
            tr("Detect birds in the current view"), self.with_engine(self.trials.view), "/mActionMapIdentification.svg"
        )
        self._add(tr("Try a sample"), self.with_engine(self.trials.sample), "/mActionStart.svg")
        self.menu.addSeparator()
        self.review = ReviewEntry(iface, self.menu, self.with_engine)
        self._add_other_tools()
        self._add(tr("Colour the layer by species"), self.colour_layer, "/propertyicons/symbology.svg")
        self.menu.addSeparator()
        self._add(tr("Set up the engine") + "…", self.offer_setup, "/mActionOptions.svg")
        self._add(tr("Help"), lambda: show_help("qgis.md", iface.mainWindow()), "/mActionHelpContents.svg")
        iface.pluginMenu().addMenu(self.menu)

        button = QToolButton(objectName="BirdDetectorButton")
        button.setDefaultAction(detect)
        button.setMenu(self.menu)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        self.button = iface.addToolBarWidget(button)

    def _add(self, text: str, work: Callable[[], None], icon: str) -> Any:
        action = self.menu.addAction(QgsApplication.getThemeIcon(icon), text)
        action.triggered.connect(lambda: work())
        return action

    def _add_tool(self, algorithm: QgsProcessingAlgorithm) -> Any:
        extra = algorithm.tool.extra if isinstance(algorithm, ToolAlgorithm) else ""
        work = self.with_engine(functools.partial(self.open_dialog, algorithm.id()), extra)
        return self._add(algorithm.displayName() + "…", work, "/processingAlgorithm.svg")

    def _add_other_tools(self) -> None:
        tools = [each for each in self.provider.algorithms() if each.name() not in ("detect", "setup")]
        for group in dict.fromkeys([*map(tr, GROUPS), *(each.group() for each in tools)]):
            for algorithm in tools:
                if algorithm.group() == group:
                    self._add_tool(algorithm)
            self.menu.addSeparator()  # Qt shows one of a run

    def open_dialog(self, algorithm_id: str) -> None:
        if "processing" not in plugins:
            message = tr("Tick 'Processing' under Plugins > Manage and Install Plugins: it shows the tools' dialogs.")
            self.trials.tell(message, Qgis.MessageLevel.Warning)
            return
        from qgis.processing import createAlgorithmDialog

        dialog = createAlgorithmDialog(algorithm_id)
        dialog.setParameters(self.suggested_input(dialog.algorithm()))
        dialog.show()
        wanted = DIALOG_SIZE * dialog.fontMetrics().height()  # at Processing's own size, the output is out of sight
        dialog.resize(dialog.size().expandedTo(wanted).boundedTo(dialog.screen().availableSize() * 0.9))
        dialog.exec()

    def suggested_input(self, algorithm: QgsProcessingAlgorithm) -> dict[str, str]:
        """The active layer, or else the top one of the right kind, where Processing would leave a blank."""
        parameter = algorithm.parameterDefinition("INPUT")
        if parameter is None or parameter.type() not in ("raster", "source"):
            return {}
        layers = [self.iface.activeLayer(), *QgsProject.instance().layerTreeRoot().layerOrder()]
        fitting = [layer for layer in layers if layer is not None and parameter.checkValueIsAcceptable(layer)]
        return {"INPUT": fitting[0].id()} if fitting else {}

    def with_engine(self, work: Callable[[], None], extra: str = "") -> Callable[[], None]:
        """The same work, which on first use offers to set up the engine and then carries on."""
        return lambda: self.offer_setup(extra, then=work) if state.shortfall(extra) else work()

    def offer_setup(self, extra: str = "", then: Callable[[], None] | None = None) -> None:
        if self.setup is None:
            self.setup = SetupDialog(self.provider.algorithm("setup").create(), self.iface.mainWindow())
            self.setup.ready.connect(self._carry_on, Qt.ConnectionType.QueuedConnection)
            self.setup.sampleWanted.connect(self.trials.sample)
        self.after_setup = then
        self.setup.offer(extra)

    def _carry_on(self) -> None:
        work, self.after_setup = self.after_setup, None
        if self.setup is not None and (work is not None or self.setup.isHidden()):
            self.trials.tell(tr("The engine is ready."), Qgis.MessageLevel.Success)
            if work is not None and self.setup.isVisible():  # a user who closed it has moved on
                self.setup.close()
                work()

    def colour_layer(self) -> None:
        layer = self.iface.activeLayer()
        if isinstance(layer, QgsVectorLayer) and layer.isSpatial() and layer.fields().lookupField("species") >= 0:
            styles.apply(layer, "birds")
        else:
            self.trials.tell(tr("First select a layer of birds, with a 'species' field."), Qgis.MessageLevel.Warning)

    def remove(self) -> None:
        for owner in self.trials, self.setup:
            if owner is not None and owner.job is not None:
                owner.job.stop()
        self.review.remove()
        self.iface.pluginMenu().removeAction(self.menu.menuAction())
        self.iface.removeToolBarIcon(self.button)
        for widget in self.button, self.menu, self.setup:
            if widget is not None:
                widget.deleteLater()
