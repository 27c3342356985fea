"""The ``bird-detector`` command, made from the tools' declarations."""

from __future__ import annotations

import _thread
import argparse
import contextlib
import dataclasses
import gc
import io
import json
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

from .spec.errors import BirdDetectorError
from .spec.extras import needing_extra
from .spec.install import version
from .spec.messages import PROGRESS, log
from .spec.options import Kind, Option, Tool
from .spec.tools import all_tools

_TIME_TO_TIDY_S = 5


class _Terminal(logging.Handler):
    """Messages for a person, with a progress bar where there is a terminal."""

    def __init__(self) -> None:
        super().__init__()
        self._bar: Any = None
        if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, a pipe has a code page that lacks most scripts
            sys.stdout.reconfigure(errors="backslashreplace")

    def emit(self, record: logging.LogRecord) -> None:
        text, write = record.getMessage(), print if self._bar is None else self._bar.write
        if record.levelno == logging.INFO:
            with contextlib.suppress(BrokenPipeError):  # as after "| head": the output file is still wanted
                write(text, file=sys.stdout)
        elif record.levelno != PROGRESS:
            write(f"{record.levelname.capitalize()}: {text}", file=sys.stderr)
        elif sys.stderr.isatty():
            if self._bar is None:
                from tqdm import tqdm

                self._bar = tqdm(total=1, bar_format="{l_bar}{bar}| {elapsed}, {remaining} left", leave=False)
            self._bar.set_description_str(text, refresh=False)
            self._bar.update(record.__dict__["fraction"] - self._bar.n)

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
        except OSError:  # whoever started the run has gone, or has cancelled it
            self._finished = True
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python fails to flush it at the end
            deadline = threading.Timer(_TIME_TO_TIDY_S, os._exit, [1])
            deadline.daemon = True
            deadline.start()
            _thread.interrupt_main(signal.SIGTERM)
        finally:
            self.release()


def _add_option(group: Any, option: Option) -> None:
    shown = option.default not in (None, (), False, dataclasses.MISSING)
    settings: dict[str, Any] = {"help": (option.help + shown * f" Default: {option.default}.").replace("%", "%%")}
    if option.kind is Kind.FLAG:
        settings["action"] = "store_true"
    else:
        settings["type"] = {Kind.NUMBER: float, Kind.INTEGER: int}.get(option.kind, str)
        settings["choices"] = option.choices or None
    if option.positional:
        group.add_argument(option.name, metavar=option.name.upper(), nargs="+" if option.many else None, **settings)
        return
    if option.many:
        settings["action"] = "append"
    flags = ["-o", option.flag] if option.name == "output" else [option.flag]
    group.add_argument(*flags, required=option.required, default=argparse.SUPPRESS, **settings)


def parser(tools: Iterable[Tool]) -> argparse.ArgumentParser:
    whole = argparse.ArgumentParser(prog="bird-detector", description="Find, name and count birds.")
    whole.add_argument("--version", action="version", version=version())
    whole.add_argument("--json", action="store_true", help="Print messages and the result as JSON lines.")
    commands = whole.add_subparsers(metavar="COMMAND", required=True)
    for tool in tools:
        command = commands.add_parser(tool.command, help=tool.help.splitlines()[0], description=tool.help)
        command.set_defaults(tool=tool)
        advanced = command.add_argument_group("advanced options")
        for option in tool.options.declared():
            _add_option(advanced if option.advanced else command, option)
    return whole


def _run(tool: Tool, values: dict[str, Any]) -> Any:
    with needing_extra(f"'{tool.command}'", tool.extra):
        gc.disable()  # imports make many objects and no garbage
        try:
            function = tool.load()
        finally:
            gc.freeze()
            gc.enable()
        return function(**values)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    arguments = sys.argv[1:] if arguments is None else arguments
    command = next((argument for argument in arguments if argument != "--json"), "")
    values = vars(parser(all_tools(command) or all_tools()).parse_args(arguments))
    handler = _JsonLines() if values.pop("json") else _Terminal()
    log.addHandler(handler)
    log.setLevel(PROGRESS)
    for ending in signal.Signals:
        if ending.name in ("SIGTERM", "SIGHUP", "SIGBREAK") and signal.getsignal(ending) != signal.SIG_IGN:  # nohup
            signal.signal(ending, signal.default_int_handler)  # so that temporary files are removed
    result, status = None, 0
    try:
        result = _run(values.pop("tool"), values)
    except BirdDetectorError as error:
        log.error("%s", error)
        status = error.exit_status
    except MemoryError:
        log.error("Memory ran out. Close other programs, or give a smaller part of the input, and run it again.")
        status = 1
    except KeyboardInterrupt:
        log.error("Stopped before the end. Detection and training carry on from here if run again.")
        status = 1
    finally:
        handler.finish(result)
        log.removeHandler(handler)
    gc.freeze()  # or Python would spend a tenth of a second looking for garbage as it exits
    sys.exit(status)
