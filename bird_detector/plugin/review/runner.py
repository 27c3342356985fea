"""The panel's line of messages, and the engine's tools running behind it."""

from __future__ import annotations

import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

from qgis.core import QgsApplication, QgsProcessingUtils
from qgis.PyQt.QtWidgets import QProgressBar, QWidget

from ...spec.errors import BirdDetectorError
from ..gui.job import Job
from ..text import tr
from .widgets import button, column, label, row

Work = Callable[[], None]


def scratch(extension: str) -> Path:
    return Path(QgsProcessingUtils.tempFolder(), f"review-{uuid.uuid4().hex[:8]}.{extension}")


class Runner(QWidget):
    def __init__(self, with_engine: Callable[[Work], Work]) -> None:
        super().__init__()
        self.with_engine = with_engine
        self.job: Job | None = None
        self.said: list[str] = []  #: by the last tool
        self._jobs: list[Job] = []  # QGIS may still use one that has just ended
        self.message, self.bar = label(name="message"), QProgressBar()
        self.progress = QWidget()
        column(self.progress, row(self.bar, button(tr("Cancel"), self.cancel, "cancel"), grow=self.bar))
        column(self, self.message, self.progress)
        self.progress.hide()
        self.tell("")

    def tell(self, text: str, trouble: bool = False) -> None:
        colours = "#ffe0b2" if trouble else "#dcedf7"
        self.message.setStyleSheet(f"background: {colours}; color: #202020; padding: 4px")
        self.message.setText(text)
        self.message.setToolTip("")
        self.message.setVisible(bool(text))

    def guard(self, work: Callable[..., Any]) -> Callable[..., None]:
        """The same work as a slot: its failures are told, not raised."""

        def guarded(*arguments: Any) -> None:
            try:
                work(*arguments)
            except (BirdDetectorError, OSError) as error:
                self.tell(str(error), trouble=True)

        return guarded

    def step(self, work: Work) -> Work:
        """The slot of a button that runs a tool."""

        def alone() -> None:
            if self.job is None:
                self.with_engine(self.guard(work))()

        return alone

    def run(self, name: str, parameters: dict[str, Any], then: Callable[[dict[str, Any]], None]) -> None:
        self.job = job = Job()
        self._jobs = [*self._jobs[-3:], job]
        self.said = []
        warnings: list[str] = []
        self.tell("")
        self.bar.setValue(0)
        self.progress.show()

        def ended(work: Callable[[Any], None], outcome: Any) -> None:
            if self.job is job:
                self.job = None
                self.progress.hide()
                self.guard(work)(outcome)

        def succeeded(results: dict[str, Any]) -> None:
            then(results)
            if warnings:
                table = self.message.toolTip()
                self.tell(" ".join([self.message.text(), *warnings]).strip(), trouble=True)
                self.message.setToolTip(table)

        job.feedback.progressChanged.connect(lambda percent: self.bar.setValue(round(percent)))
        job.feedback.stage.connect(lambda stage: self.bar.setFormat(f"{stage} %p%"))
        job.feedback.said.connect(self.said.append)
        job.feedback.pushWarning = warnings.append  # type: ignore[method-assign, assignment]
        job.succeeded.connect(lambda results: ended(succeeded, results))
        job.failed.connect(lambda cause: ended(lambda text: self.tell(text, trouble=True), cause))
        job.start(QgsApplication.processingRegistry().createAlgorithmById(f"birddetector:{name}"), parameters)

    def cancel(self) -> None:
        job, self.job = self.job, None
        self.progress.hide()
        if job is not None:
            job.stop()
