"""The Processing provider: one algorithm for each tool that ``spec.tools`` declares."""

from __future__ import annotations

from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtCore import pyqtSignal
from qgis.PyQt.QtGui import QIcon

from ..spec.install import version
from ..spec.tools import all_tools, doctor
from . import survey_model
from .algorithm import ICON, ToolAlgorithm
from .setup_algorithm import SetupAlgorithm
from .text import NAME

PROVIDER_ID = "birddetector"


class Provider(QgsProcessingProvider):
    #: A tool's dialog is opening, and the engine lacks what it needs. It carries the tool's optional install.
    engineWanted = pyqtSignal(str)

    def id(self) -> str:
        return PROVIDER_ID

    def name(self) -> str:
        return NAME

    def versionInfo(self) -> str:
        return version()

    def icon(self) -> QIcon:
        return QIcon(ICON)

    def svgIconPath(self) -> str:
        return ICON

    def supportsNonFileBasedOutput(self) -> bool:
        return False

    def loadAlgorithms(self) -> None:
        for tool in all_tools():
            self.addAlgorithm((SetupAlgorithm if tool is doctor.TOOL else ToolAlgorithm)(tool))
        self.addAlgorithm(survey_model.build())
