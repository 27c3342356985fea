"""The Processing provider: one algorithm for each tool that ``spec.tools`` declares."""

from __future__ import annotations

from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtCore import pyqtSignal
from qgis.PyQt.QtGui import QIcon

from ..spec.install import version
from ..spec.tools import all_tools, doctor, video
from . import survey_model
from .algorithm import ICON, ToolAlgorithm
from .setup_algorithm import SetupAlgorithm
from .text import NAME
from .video_algorithm import VideoAlgorithm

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
        special = {doctor.TOOL.command: SetupAlgorithm, video.TOOL.command: VideoAlgorithm}
        for tool in all_tools():
            self.addAlgorithm(special.get(tool.command, ToolAlgorithm)(tool))
        self.addAlgorithm(survey_model.build())
