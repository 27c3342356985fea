"""A watch's files: where they go, how they are marked until they are whole, and how the watch is stopped."""

from __future__ import annotations

import contextlib
import os
import re
import signal
import socket
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...spec.errors import BirdDetectorError, InputError
from ...spec.options import Kind, as_list
from ...spec.tools.video import VideoOptions
from ...spec.watch import BEARINGS, BESIDE, beside, is_address, unfinished_note
from ...storage.outputs import check_output, staged

_NOTE = "Bird Detector has not finished {} and the files that go with it.\n"
_RUNNING = "It is being written by process {} on {}. Deleting this note stops that.\n"


def check_outputs(options: VideoOptions, with_bearings: bool) -> dict[str, Path]:
    """The files to write, by the names of their options."""
    paths: dict[str, Path] = {}
    inputs = {
        Path(source).resolve()
        for source in [*as_list(options.input), options.mask]
        if source and not is_address(source)
    }
    folders = [folder for folder in inputs if folder.is_dir()]
    for option in options.declared():
        path = getattr(options, option.name)
        if not path and option.name in BESIDE and (with_bearings or option.name != BEARINGS):
            path = beside(paths["output"], option.name)
        if path and option.kind in (Kind.OUTPUT_FILE, Kind.OUTPUT_LAYER):
            real = Path(path).resolve()
            among_clips = option.name == "annotated" and any(map(real.is_relative_to, folders))
            if among_clips or real in inputs or real in map(Path.resolve, paths.values()):
                raise InputError(f"{path} is among the input, or is another output. Choose another place for it.")
            paths[option.name] = check_output(path, option.extensions, options.overwrite)
    return paths


class Stop:
    """Whether the user has asked to stop: by Ctrl+C, or by deleting the note, which works on every system."""

    asked = False
    note: Path | None = None

    def __call__(self) -> bool:
        if self.note and not self.note.exists():
            self.asked = True
        return self.asked

    def on_signal(self, *_: Any) -> None:
        if self.asked:
            raise KeyboardInterrupt
        self.asked = True


@contextlib.contextmanager
def writing(paths: dict[str, Path], live: bool, overwrite: bool, stop: Stop) -> Iterator[dict[str, Path]]:
    """The paths to write to. They are the real ones, unless a run that can be repeated replaces earlier results."""
    note = unfinished_note(paths["output"])
    with _told(), contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in signal.SIGINT, signal.SIGTERM:
                stack.callback(signal.signal, number, signal.signal(number, stop.on_signal))
        is_marked = _is_marked(note, overwrite)
        is_aside = overwrite and not live and any(path.exists() for path in paths.values())
        if not overwrite and (taken := next(filter(Path.exists, paths.values()), None)):
            raise InputError(f"Another job has just written {taken}. Choose another name.")
        if is_marked or not is_aside:
            for path in paths.values():
                path.parent.mkdir(parents=True, exist_ok=True)
            text = _NOTE.format(paths["output"].name)
            with note.open("w" if is_marked else "x", encoding="utf-8") as file:
                file.write(text + _RUNNING.format(os.getpid(), socket.gethostname()))
            stack.callback(note.write_text, text, "utf-8")  # it may have been deleted to stop the run
            stop.note = note
        working = {name: stack.enter_context(staged(path)) for name, path in paths.items()} if is_aside else paths
        with _told():  # or the last file to be staged would take the blame
            yield working
    if stop.note:
        note.unlink(missing_ok=True)


@contextlib.contextmanager
def _told() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BirdDetectorError(
            f"The results could not be written ({error.strerror or error}). Check the disk's free space, and that no "
            "other program has the files open."
        ) from error


def _is_marked(note: Path, overwrite: bool) -> bool:
    """Whether a run that has ended left the note. One that is still going is never written over."""
    if not note.exists():
        return False
    import psutil

    owner = re.search(r"process (\d{1,9}) on (\S+)\. ", note.read_text(encoding="utf-8", errors="replace"))
    if owner and owner[2] == socket.gethostname() and psutil.pid_exists(int(owner[1])):
        raise InputError(f"Another run is writing there. Choose another name, or stop that run by deleting {note}.")
    if not overwrite:
        raise InputError(
            f"{note} shows that another run is writing there, or did not finish. Choose another name, or allow "
            "overwriting (--overwrite)."
        )
    return True
