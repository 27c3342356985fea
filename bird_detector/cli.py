"""The ``bird-detector`` command, made from the tools' declarations."""

from __future__ import annotations

import argparse
import contextlib
import dataclasses
import gc
import json
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Sequence
from typing import Any, NoReturn

from .spec.errors import BirdDetectorError
from .spec.install import version
from .spec.messages import PROGRESS, log
from .spec.options import Kind, Option, Tool
from .spec.tools import all_tools


class _Terminal(logging.Handler):
    """Messages for a person, with a progress bar where there is a terminal."""

    def __init__(self) -> None:
        from tqdm import tqdm

        super().__init__()
        self._tqdm = tqdm
        self._bar: Any = None

    def emit(self, record: logging.LogRecord) -> None:
        text = record.getMessage()
        if record.levelno == PROGRESS:
            if self._bar is None:
                style = "{l_bar}{bar}| {elapsed}, {remaining} left"
                self._bar = self._tqdm(total=1, bar_format=style, leave=False, disable=None)
            self._bar.set_description_str(text, refresh=False)
            self._bar.update(record.__dict__["fraction"] - self._bar.n)
        elif record.levelno == logging.INFO:
            with contextlib.suppress(BrokenPipeError):  # as after "| head": the output file is still wanted
                self._tqdm.write(text, sys.stdout)
        else:
            self._tqdm.write(f"{record.levelname.capitalize()}: {text}", sys.stderr)

    def finish(self, result: Any) -> None:
        if self._bar is not None:
            self._bar.close()


class _JsonLines(logging.Handler):
    """Messages for a program, as ``spec.messages`` describes them."""

    def __init__(self) -> None:
        super().__init__()
        self._finished = False
        threading.Thread(target=self._beat, daemon=True).start()

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno == PROGRESS:
            self._send(type="progress", text=record.getMessage(), fraction=record.__dict__["fraction"])
        else:
            self._send(type=record.levelname.lower(), text=record.getMessage())

    def finish(self, result: Any) -> None:
        if result is not None:
            self._send(last=True, type="result", values=dataclasses.asdict(result))

    def _beat(self) -> None:
        while True:
            time.sleep(0.5)
            self._send(type="alive")

    def _send(self, last: bool = False, **message: Any) -> None:
        self.acquire()
        try:
            if not self._finished:
                print(json.dumps(message, default=str), flush=True)
            self._finished |= last
        except OSError:  # whoever started the run has gone
            os._exit(1)
        finally:
            self.release()


def _add_option(parser: Any, option: Option) -> None:
    shown = option.default not in (None, (), False, dataclasses.MISSING)
    settings: dict[str, Any] = {"help": (option.help + shown * f" Default: {option.default}.").replace("%", "%%")}
    if option.kind is Kind.FLAG:
        settings["action"] = "store_true"
    else:
        settings["type"] = {Kind.NUMBER: float, Kind.INTEGER: int}.get(option.kind, str)
        settings["choices"] = option.choices or None
    if option.positional:
        parser.add_argument(option.name, metavar=option.name.upper(), nargs="+" if option.many else None, **settings)
        return
    if option.many:
        settings["action"] = "append"
    flags = ["-o", option.flag] if option.name == "output" else [option.flag]
    parser.add_argument(*flags, required=option.required, default=argparse.SUPPRESS, **settings)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="bird-detector", description="Find, name and count birds.")
    parser.add_argument("--version", action="version", version=version())
    parser.add_argument("--json", action="store_true", help="Print messages and the result as JSON lines.")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for tool in all_tools():
        command = commands.add_parser(tool.command, help=tool.help.splitlines()[0], description=tool.help)
        command.set_defaults(tool=tool)
        advanced = command.add_argument_group("advanced options")
        for option in tool.options.declared():
            _add_option(advanced if option.advanced else command, option)
    return parser


def _run(tool: Tool, values: dict[str, Any]) -> Any:
    try:
        gc.disable()  # imports make many objects and no garbage
        try:
            function = tool.load()
        finally:
            gc.freeze()
            gc.enable()
        return function(**values)
    except ModuleNotFoundError as error:
        if not tool.extra:
            raise
        raise BirdDetectorError(
            f"'{tool.command}' needs {error.name}, which is not installed. Install Bird Detector's '{tool.extra}' "
            "extra, or tick it under 'Set up the engine' in QGIS."
        ) from error


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    values = vars(_parser().parse_args(arguments))
    handler = _JsonLines() if values.pop("json") else _Terminal()
    log.addHandler(handler)
    log.setLevel(PROGRESS)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that temporary files are removed
    result, status = None, 0
    try:
        result = _run(values.pop("tool"), values)
    except BirdDetectorError as error:
        log.error("%s", error)
        status = error.exit_status
    except KeyboardInterrupt:
        log.error("Stopped before the end. Detection and training carry on from here if run again.")
        status = 1
    finally:
        handler.finish(result)
        log.removeHandler(handler)
    gc.freeze()  # or Python would spend a tenth of a second looking for garbage as it exits
    sys.exit(status)
