"""The ``video`` tool in Processing: it also takes a folder or a stream, and Cancel keeps what was found."""

from __future__ import annotations

import contextlib
import time
import urllib.parse
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsApplication,
    QgsAuthMethodConfig,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingParameterAuthConfig,
    QgsProcessingParameterFile,
    QgsProcessingParameterString,
)

from ..spec.errors import InputError
from ..spec.watch import BEARINGS, BESIDE, beside, unfinished_note
from . import parameters as definitions
from .algorithm import ToolAlgorithm, Values
from .inputs import Inputs, given
from .outputs import Destination
from .text import tr

INPUT, FOLDER, STREAM, LOGIN, OUTPUT = "INPUT", "INPUT" + definitions.FOLDER, "STREAM", "LOGIN", "OUTPUT"
_PATIENCE_S = 20  #: for the engine to finish its files after Cancel


class _Videos(QgsProcessingParameterFile):
    """One file in the dialog. A script may also give a folder, an address or a list, which the engine checks."""

    def checkValueIsAcceptable(self, value: Any, context: Any = None) -> bool:
        return True


class _Gentle:
    """Feedback whose Cancel first asks the engine to stop, by deleting its note."""

    def __init__(self, feedback: QgsProcessingFeedback, note: Path) -> None:
        self._feedback, self._note = feedback, note
        self._deadline = 0.0

    def __getattr__(self, name: str) -> Any:
        return getattr(self._feedback, name)

    def isCanceled(self) -> bool:
        if self._feedback.isCanceled() and not self._deadline:
            self._deadline = time.monotonic()
            with contextlib.suppress(OSError):  # without a note, nothing has been written yet
                self._note.unlink()
                self._deadline += _PATIENCE_S
        return bool(self._deadline) and time.monotonic() >= self._deadline


class VideoAlgorithm(ToolAlgorithm):
    def initAlgorithm(self, configuration: Values | None = None) -> None:
        listed, *others = definitions.for_tool(self.tool)
        files = _Videos(INPUT, tr("Video file"), optional=True)
        folder = QgsProcessingParameterFile(
            FOLDER, tr("Or a folder of videos or frames"), QgsProcessingParameterFile.Behavior.Folder, optional=True
        )
        stream = QgsProcessingParameterString(STREAM, tr("Or the address of a live stream"), optional=True)
        login = QgsProcessingParameterAuthConfig(LOGIN, tr("Stream's user name and password"), optional=True)
        for parameter in (
            definitions.described(files, listed.help()),
            definitions.described(folder, tr("Its subfolders are searched too.")),
            definitions.described(
                stream, tr("Such as rtsp://camera/live. Cancel ends the watch, and keeps its files.")
            ),
            definitions.described(login, tr("QGIS keeps them out of its log and history."), advanced=True),
            *others,
        ):
            if parameter.name() == BEARINGS.upper():
                parameter.setCreateByDefault(False)
            self.addParameter(parameter)
        for output in self.tool.outputs:
            self.addOutput(definitions.for_output(output))

    def _plan(self, parameters: Values, context: QgsProcessingContext) -> tuple[Inputs, list[Destination]]:
        sources = [item for key in (INPUT, FOLDER) for item in given(parameters.get(key), context)]
        for address in given(parameters.get(STREAM), context):
            if "@" in address:
                message = tr("QGIS would log a password in the address. Give it under the advanced parameters instead.")
                raise InputError(message)
            sources.append(_with_login(address.strip(), given(parameters.get(LOGIN), context)))
        inputs, outputs = super()._plan({**parameters, INPUT: sources}, context)
        # The engine would name these after the passing name that it writes to.
        named = {output.option.name: output.path for output in outputs}
        for option in self.tool.options.declared():
            wanted = option.name != BEARINGS or inputs.values["latitude"]
            if option.name in BESIDE and option.name not in named and wanted:
                place = QgsProcessingOutputLayerDefinition(str(beside(named["output"], option.name)), context.project())
                outputs.append(Destination(self, option, place, context, inputs))
        return inputs, outputs

    def processAlgorithm(
        self, parameters: Values, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> Values:
        detections = next(output for output in self.outputs if output.key == OUTPUT)
        results = super().processAlgorithm(parameters, context, _Gentle(feedback, unfinished_note(detections.fresh)))
        for output in self.outputs:
            if output.option.name in ("tracks", "hourly"):
                _load_table(output, context)
        return results


def _with_login(address: str, logins: list[str]) -> str:
    if not logins:
        return address
    login = QgsAuthMethodConfig()
    QgsApplication.authManager().loadAuthenticationConfig(logins[0], login, True)
    if not login.config("username"):
        raise InputError(tr("That login has no user name. Choose one of the kind 'Basic authentication'."))
    user, password = (urllib.parse.quote(login.config(key), safe="") for key in ("username", "password"))
    return address.replace("://", f"://{user}:{password}@", 1)


def _load_table(output: Destination, context: QgsProcessingContext) -> None:
    if context.project() is not None:
        details = QgsProcessingContext.LayerDetails(output.path.stem, context.project(), output.key)
        details.forceName = True
        context.addLayerToLoadOnCompletion(str(output.path), details)
