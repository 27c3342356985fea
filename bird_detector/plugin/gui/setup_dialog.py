"""The set-up dialog: what will be downloaded, and one button. ``birddetector:setup`` does the work."""

from __future__ import annotations

import os
from typing import Any

from qgis.core import QgsProcessingAlgorithm
from qgis.gui import QgsCollapsibleGroupBoxBasic, QgsFileWidget
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QProgressBar,
    QVBoxLayout,
    QWidget,
)

from ..engine import install, state
from ..setup_algorithm import EXTRAS, setup_options, what_it_does
from ..text import NAME, paragraphs, tr
from .help import show_help
from .job import Job

WIDTH = 560


def _label(text: str = "") -> QLabel:
    label = QLabel(text, wordWrap=True)
    label.setTextFormat(Qt.TextFormat.RichText)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    label.setMinimumWidth(WIDTH)
    return label


def _folded(title: str, layout: QLayout) -> QWidget:
    box = QgsCollapsibleGroupBoxBasic(title)
    box.setLayout(layout)
    box.setCollapsed(True)
    return box


class SetupDialog(QDialog):
    ready = pyqtSignal()
    sampleWanted = pyqtSignal()

    def __init__(self, algorithm: QgsProcessingAlgorithm, parent: QWidget) -> None:
        super().__init__(parent, objectName="BirdDetectorSetup", windowTitle=f"{NAME}: {algorithm.displayName()}")
        self.algorithm = algorithm
        self.job: Job | None = None
        self.headline, self.status = _label(), _label()
        self.progress, self.log = QProgressBar(visible=False), QPlainTextEdit(readOnly=True)
        self.choices = self._choices()
        log_layout = QVBoxLayout()
        log_layout.addWidget(self.log)
        layout = QVBoxLayout(self)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        for widget in (
            self.headline, _label(paragraphs(what_it_does())), self.choices, _folded(tr("Log"), log_layout),
            self.status, self.progress, self._buttons(),
        ):  # fmt: skip
            layout.addWidget(widget)

    def _choices(self) -> QWidget:
        options, card = setup_options(), install.nvidia_card()
        self.gpu = QCheckBox(tr("Use the graphics card"))
        if card and install.runtime_for("cuda"):
            self.gpu.setText(tr("Use the {}. Adds CUDA: about 2 GB.").format(card.name))
        self.gpu.setHidden(install.runtime_for("auto") == "cpu")
        self.extras = {extra: QCheckBox(f"{options[extra].label}. {options[extra].help}") for extra in EXTRAS}
        self.wheels, self.index, self.python = QgsFileWidget(), QLineEdit(), QgsFileWidget()
        self.wheels.setStorageMode(QgsFileWidget.StorageMode.GetDirectory)
        self.python.setEnabled(not os.environ.get(state.VARIABLE))
        self.python.fileChanged.connect(self._show_extras)
        advanced = QFormLayout()
        for name, widget in ("wheels", self.wheels), ("index", self.index), ("python", self.python):
            widget.setToolTip(options[name].help)
            advanced.addRow(options[name].label, widget)
        advanced.addRow(tr("The engine's folder"), QLineEdit(str(state.home()), readOnly=True, frame=False))
        choices = QWidget()
        layout = QVBoxLayout(choices)
        layout.setContentsMargins(0, 8, 0, 0)
        layout.addWidget(self.gpu)
        for extra, box in self.extras.items():
            (advanced.addRow if options[extra].advanced else layout.addWidget)(box)
        layout.addWidget(_folded(tr("Advanced"), advanced))
        return choices

    def _buttons(self) -> QWidget:
        standard, roles = QDialogButtonBox.StandardButton, QDialogButtonBox.ButtonRole
        box = QDialogButtonBox(standard.Help | standard.Close)
        self.close_button = box.button(standard.Close)
        self.remove_button = box.addButton(tr("Remove"), roles.ResetRole)
        self.sample_button = box.addButton(tr("Try a sample"), roles.ActionRole)
        self.install_button = box.addButton(tr("Install"), roles.ActionRole)
        self.cancel_button = box.addButton(tr("Cancel"), roles.ActionRole)
        self.install_button.clicked.connect(self._install)
        self.remove_button.clicked.connect(self._remove)
        self.cancel_button.clicked.connect(self._cancel)
        self.sample_button.clicked.connect(self.sampleWanted)
        self.sample_button.clicked.connect(self.close)
        box.helpRequested.connect(lambda: show_help("install.md", self))
        box.rejected.connect(self.close)
        return box

    def offer(self, extra: str = "") -> None:
        """Show the dialog, with the optional install that a tool needs already ticked."""
        if self.job is None:
            record = state.record()
            self.gpu.setChecked(record is None or record.runtime != "cpu")
            self.index.setText(state.setting(state.INDEX_SETTING))
            self.python.setFilePath(state.own_python())
            for name, box in self.extras.items():
                box.setChecked(name == extra)
            self._show_state("", extra)
        self.show()
        self.raise_()
        self.activateWindow()

    def _show_state(self, status: str, extra: str = "") -> None:
        busy, shortfall = self.job is not None, state.shortfall(extra)
        headline = tr("Working. You can use QGIS meanwhile.") if busy else shortfall or tr("The engine is ready.")
        self.headline.setText(f"<b>{paragraphs(headline)}</b>")
        self._say(status)
        self.choices.setEnabled(not busy)
        self._show_extras()
        self.progress.setVisible(busy)
        self.cancel_button.setVisible(busy)
        self.install_button.setVisible(not busy)
        self.install_button.setText(tr("Install") if shortfall else tr("Test and update"))
        self.remove_button.setVisible(not busy and state.home().exists())
        self.sample_button.setVisible(not busy and not shortfall)
        main = self.install_button if shortfall and not busy else self.close_button
        main.setDefault(True)
        main.setFocus()

    def _show_extras(self) -> None:
        """What is installed stays, and nothing is ever added to the user's own Python."""
        record, own = state.record(), bool(self.python.filePath())
        for name, box in self.extras.items():
            installed = record is not None and name in record.extras
            box.setEnabled(not installed and not own)
            box.setChecked((installed or box.isChecked()) and not own)

    def _say(self, status: str) -> None:
        self.status.setText(paragraphs(status))
        self.status.setVisible(bool(status))

    def _install(self) -> None:
        self._start({
            "DEVICE": "auto" if self.gpu.isChecked() or self.gpu.isHidden() else "cpu",
            "WHEELS": self.wheels.filePath(),
            "INDEX": self.index.text(),
            "PYTHON": self.python.filePath() if self.python.isEnabled() else state.setting(state.PYTHON_SETTING),
            **{extra.upper(): box.isChecked() for extra, box in self.extras.items()},
        })  # fmt: skip

    def _remove(self) -> None:
        question = tr("Remove the engine? Your results stay, and you can install it again at any time.")
        if QMessageBox.question(self, NAME, question) == QMessageBox.StandardButton.Yes:
            self._start({"ACTION": "remove"})

    def _start(self, parameters: dict[str, Any]) -> None:
        self.job = job = Job()
        job.feedback.said.connect(self.log.appendPlainText)
        job.feedback.stage.connect(self._say)
        job.feedback.progressChanged.connect(self._advance)
        job.succeeded.connect(self._succeeded)
        job.failed.connect(self._failed)
        self.log.clear()
        self.progress.setRange(0, 0)
        self._show_state("")
        job.start(self.algorithm, parameters)

    def _advance(self, percent: float) -> None:
        self.progress.setRange(0, 100)
        self.progress.setValue(round(percent))

    def _cancel(self) -> None:
        if self.job is not None:
            self.job.cancel()

    def _succeeded(self, results: dict[str, Any]) -> None:
        self.job = None
        if "DEVICE" not in results:
            self._show_state(tr("The engine has been removed."))
            return
        speed = tr("It passed its test on this device: {}, at {:.0f} megapixels a second.")
        self._show_state(speed.format(results["DEVICE"], results["MEGAPIXELS_PER_SECOND"]))
        self.ready.emit()

    def _failed(self, cause: str) -> None:
        self.job = None
        self._show_state(cause or tr("Cancelled. Nothing was changed."))
        if cause:
            self.headline.setText(f"<b>{paragraphs(tr('Set-up did not succeed.'))}</b>")
        self.show()
