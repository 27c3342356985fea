"""The manual's pages that ship with the plugin, shown without a connection."""

from __future__ import annotations

from qgis.PyQt.QtCore import Qt, QUrl
from qgis.PyQt.QtWidgets import QDialog, QDialogButtonBox, QTextBrowser, QVBoxLayout, QWidget

from ...spec.install import ROOT
from ..text import NAME


def show_help(page: str, parent: QWidget) -> None:
    dialog = QDialog(parent, objectName="BirdDetectorHelp", windowTitle=NAME)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    browser, buttons = QTextBrowser(), QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    browser.setOpenExternalLinks(False)
    browser.document().setDocumentMargin(16)
    browser.setSource(QUrl.fromLocalFile(str(ROOT / "docs" / page)))
    buttons.rejected.connect(dialog.close)
    layout = QVBoxLayout(dialog)
    layout.addWidget(browser)
    layout.addWidget(buttons)
    dialog.resize(820, 640)
    dialog.show()
