"""The entry point that QGIS calls. The plugin itself is in ``bird_detector/plugin``."""

from typing import Any


def classFactory(iface: Any) -> Any:
    from .bird_detector.plugin.main import BirdDetectorPlugin

    return BirdDetectorPlugin(iface)
