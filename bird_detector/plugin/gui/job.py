"""An algorithm that runs in the background without Processing's dialog."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsApplication,
    QgsProcessingAlgorithm,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProject,
)
from qgis.PyQt.QtCore import QObject, pyqtSignal


class _Feedback(QgsProcessingFeedback):
    """Signals carry the messages from the worker thread to the widgets."""

    stage = pyqtSignal(str)
    said = pyqtSignal(str)
    error = ""

    def setProgressText(self, text: str) -> None:
        self.stage.emit(text)
        self.said.emit(text)

    def pushInfo(self, text: str) -> None:
        self.said.emit(text)

    pushWarning = pushConsoleInfo = pushInfo

    def reportError(self, text: str, fatalError: bool = False) -> None:
        self.error = self.error or text.strip()
        self.said.emit(text)


class Job(QObject):
    """Keep a reference to it until it has ended, with one of its two signals."""

    succeeded = pyqtSignal(dict)
    failed = pyqtSignal(str)  #: with the cause, which is empty after a cancel

    def __init__(self) -> None:
        super().__init__()
        self.feedback, self.context = _Feedback(), QgsProcessingContext()
        self.context.setProject(QgsProject.instance())
        self.task: QgsProcessingAlgRunnerTask | None = None

    def start(self, algorithm: QgsProcessingAlgorithm, parameters: dict[str, Any]) -> None:
        task = QgsProcessingAlgRunnerTask(algorithm, parameters, self.context, self.feedback)
        if task.isCanceled():  # it refused its input
            self.failed.emit(self.feedback.error)
            return
        self.task = task
        task.executed.connect(self._ended)
        QgsApplication.taskManager().addTask(task)

    def cancel(self) -> None:
        if self.task is not None:
            self.task.cancel()

    def stop(self) -> None:
        """Cancel, and wait, so that the plugin's code can be unloaded."""
        if (task := self.task) is not None:
            task.cancel()
            task.waitForFinished(5000)

    def _ended(self, ok: bool, results: dict[str, Any]) -> None:
        self.task = None
        if ok:
            self.succeeded.emit(results)
        else:
            self.failed.emit("" if self.feedback.isCanceled() else self.feedback.error)
