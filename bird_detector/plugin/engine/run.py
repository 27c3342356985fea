"""Running the engine's code, from the plugin's folder, and passing on what it says (``spec.messages``)."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from qgis.core import QgsProcessingFeedback

from ...spec.errors import BirdDetectorError, InputError
from ...spec.install import ROOT
from ...spec.options import Tool
from ..text import tr
from . import isolation, network, process, state

#: The arguments come on standard input, since a command line on Windows holds only a few hundred paths.
_FROM_PLUGIN = "import sys; sys.path[0] = sys.argv.pop(); import json; sys.argv += json.loads(input()); "
_COMMAND_LINE = "from bird_detector.cli import main; main()"


class Crash(BirdDetectorError):
    """The engine ended without saying why. ``cause`` is the last that was heard of it."""

    def __init__(self, cause: str) -> None:
        message = tr("The engine stopped unexpectedly ({}). If that happens again, it may need a repair.")
        super().__init__(f"{message.format(cause)} {state.way_to_setup()}")
        self.cause = cause


def environment() -> dict[str, str]:
    return {**isolation.isolated(os.environ, sys.platform, sys.executable), **network.proxy_variables()}


class _Listener:
    def __init__(self, feedback: QgsProcessingFeedback, aliases: Mapping[str, str]) -> None:
        self.feedback, self.aliases = feedback, aliases
        self.result: dict[str, Any] = {}
        self.stage = self.error = self.last_words = ""

    def on_output(self, line: str) -> None:
        try:
            message = json.loads(line)
            kind = message["type"]
        except (ValueError, TypeError, KeyError):  # a library printed it
            self.on_error(line)
            return
        text = message.get("text", "")
        for name, shown in self.aliases.items():
            text = text.replace(name, shown)
        if kind == "progress":
            self.feedback.setProgress(100 * message["fraction"])
            if text != self.stage:
                self.stage = text
                self.feedback.setProgressText(text)
        elif kind == "info":
            self.feedback.pushInfo(text)
        elif kind == "warning":
            self.feedback.pushWarning(text)
        elif kind == "error":
            self.error = text
        elif kind == "result":
            self.result = message["values"]

    def on_error(self, line: str) -> None:
        self.last_words = line
        self.feedback.pushConsoleInfo(line)


def run_code(
    python: str,
    code: str,
    arguments: Sequence[str],
    feedback: QgsProcessingFeedback,
    aliases: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """Run Python code that can import the engine. ``aliases`` renames, in its messages, files with passing names."""
    listener = _Listener(feedback, aliases or {})
    command, request = [python, "-c", _FROM_PLUGIN + code, str(ROOT)], json.dumps(list(arguments)) + "\n"
    try:
        status = process.run(
            command, environment(), listener.on_output, listener.on_error, feedback.isCanceled, request
        )
    except OSError as error:
        status, listener.last_words = 1, str(error)
    if status == 0:
        return listener.result
    if status == InputError.exit_status:
        raise InputError(listener.error or listener.last_words)
    if listener.error:
        raise BirdDetectorError(listener.error)
    raise Crash(listener.last_words or tr("exit status {}").format(status))


def run_tool(
    python: str,
    tool: Tool,
    values: Mapping[str, Any],
    feedback: QgsProcessingFeedback,
    aliases: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    return run_code(python, _COMMAND_LINE, ["--json", *tool.arguments(values)], feedback, aliases)
