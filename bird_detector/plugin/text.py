"""Text for the user: translated, and escaped where Qt would read it as HTML."""

from __future__ import annotations

import html

from qgis.core import QgsApplication, QgsSettings
from qgis.PyQt.QtCore import QCoreApplication, QTranslator

from ..spec.install import ROOT

NAME = "Bird Detector"


def tr(text: str) -> str:
    """``scripts/translations.py`` collects the literals given here, and the texts of the tools and models."""
    return QCoreApplication.translate("BirdDetector", text)


def load_translator() -> QTranslator:
    """The translations into QGIS's language: empty where there are none."""
    translator = QTranslator()
    language = QgsSettings().value("locale/userLocale", QgsApplication.locale())  # QGIS sets it as it starts
    translator.load(f"bird_detector_{language}", str(ROOT / "i18n"))
    return translator


def paragraphs(*texts: str) -> str:
    """Plain text as HTML, with a paragraph for each text and each blank line."""
    return "".join(f"<p>{html.escape(part, quote=False)}</p>" for text in texts if text for part in text.split("\n\n"))
