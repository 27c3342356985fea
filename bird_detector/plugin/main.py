"""The plugin's life: what it adds to QGIS, and takes away again."""

from __future__ import annotations

import sys
from typing import Any

from qgis.core import QgsApplication
from qgis.PyQt.QtCore import QCoreApplication

from ..spec import tools
from .provider import Provider
from .text import load_translator


class BirdDetectorPlugin:
    def __init__(self, iface: Any) -> None:
        self.iface = iface  # None under qgis_process
        self.provider: Provider | None = None
        self.menu: Any = None
        self.translator = load_translator()
        QCoreApplication.installTranslator(self.translator)

    def initProcessing(self) -> None:
        if self.provider is None:
            self.provider = Provider()
            QgsApplication.processingRegistry().addProvider(self.provider)

    def initGui(self) -> None:
        from .gui.menu import Menu

        self.initProcessing()
        self.menu = Menu(self.iface, self.provider)

    def unload(self) -> None:
        if self.menu is not None:
            self.menu.remove()
        if self.provider is not None:
            QgsApplication.processingRegistry().removeProvider(self.provider)
        self.menu = self.provider = None
        QCoreApplication.removeTranslator(self.translator)
        # QGIS forgets only the modules that an import statement loaded. An updated plugin must not find these.
        for name in [name for name in sys.modules if name.startswith(f"{tools.__name__}.")]:
            del sys.modules[name]
