"""Installing, repairing and removing the private environment.

A new environment is built beside the old one, and takes over only after a real inference. So a set-up that fails,
is cancelled or is killed leaves the engine as it was.
"""

from __future__ import annotations

import contextlib
import functools
import os
import platform
import shutil
import sys
import time
import uuid
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from qgis.core import QgsProcessingFeedback
from qgis.PyQt.QtCore import QDir, QLockFile

from ...spec.errors import BirdDetectorError, InputError
from ...spec.tools import doctor
from ..text import tr
from . import needs, process, state
from .run import Crash, environment, run_code, run_tool
from .uv import Uv

NVIDIA_QUERY = ("--query-gpu=name,driver_version,compute_cap", "--format=csv,noheader")


@functools.cache
def nvidia_card() -> needs.Nvidia | None:
    lines: list[str] = []
    deadline = time.monotonic() + 5  # a broken driver can hang
    if program := shutil.which("nvidia-smi"):
        with contextlib.suppress(OSError, process.Cancelled):
            command = [program, *NVIDIA_QUERY]
            process.run(command, environment(), lines.append, lines.append, lambda: time.monotonic() > deadline)
    return next(filter(None, map(needs.parse_nvidia, lines)), None)


def runtime_for(device: str) -> str | None:
    return needs.choose_runtime(device, sys.platform, platform.machine(), nvidia_card())


def check(python: str, device: str, feedback: QgsProcessingFeedback) -> dict[str, Any]:
    """Load all that detection needs, which also compiles it for the first run, and run a real inference."""
    feedback.setProgressText(tr("Testing the engine"))
    run_code(python, "from bird_detector.pipelines import delivery, detect", [], feedback)
    return run_tool(python, doctor.TOOL, {"device": device}, feedback)


def install(
    device: str,
    extras: Collection[str],
    index: str,
    wheels: Path | None,
    feedback: QgsProcessingFeedback,
    afresh: bool = False,
) -> dict[str, Any]:
    """Do what is needed for a working engine, which may be nothing, and give the result of its check."""
    runtime = runtime_for(device)
    if runtime is None:
        message = tr("This computer has no graphics card and driver for the device '{}'. Choose 'auto'.")
        raise InputError(message.format(device))
    if wheels:
        runtime = needs.runtime_among([file.name for file in wheels.glob("*.whl")], runtime)
    with _alone():
        old = state.record()
        extras = sorted({*extras, *(old.extras if old else ())})
        new = state.Record(f"env-{uuid.uuid4().hex[:6]}", runtime, extras, needs.requirements(runtime, extras))
        if old and old.requirements == new.requirements and not afresh:
            with contextlib.suppress(Crash):
                return check(str(old.python), device, feedback)
            feedback.pushWarning(tr("The engine failed its test, and is being installed again."))
        uv = Uv(index, wheels, feedback)
        feedback.setProgressText(tr("Fetching the installer"))
        uv.fetch()
        feedback.setProgressText(tr("Preparing a private Python"))
        uv.create(new)
        feedback.setProgressText(tr("Downloading and installing the engine"))
        uv.install(new)
        try:
            result = check(str(new.python), device, feedback)
        except Crash as crash:
            message = tr("The new engine failed its test ({}), so it was not kept. See 'If it fails' in the help.")
            raise BirdDetectorError(message.format(crash.cause)) from crash
        finally:
            _delete(uv.program.parent)  # until now, the downloads would speed up another try
        new.save()
        return result


def remove() -> None:
    with _alone():
        (state.home() / "engine.json").unlink(missing_ok=True)
    if not _delete(state.home()):
        message = tr("Some of {} is in use. Close QGIS, and delete that folder.")
        raise BirdDetectorError(message.format(state.home()))


def _delete(folder: Path) -> bool:
    """Unlike Python on Windows, Qt deletes read-only files and paths of over 260 characters."""
    return QDir(str(folder)).removeRecursively()


@contextlib.contextmanager
def _alone() -> Iterator[None]:
    """Keep other set-ups out, and clear away every environment but the recorded one, before and after."""
    state.home().mkdir(parents=True, exist_ok=True)
    lock = QLockFile(str(state.home() / "setup.lock"))
    lock.setStaleLockTime(0)  # it is stale when its process has gone, however long a download takes
    if not lock.tryLock(0):
        if os.access(state.home(), os.W_OK):
            raise BirdDetectorError(tr("The engine is already being set up. Wait for that to end."))
        raise BirdDetectorError(tr("{} is read-only. Use another QGIS profile.").format(state.home()))
    try:
        _sweep()
        yield
    finally:
        _sweep()
        lock.unlock()


def _sweep() -> None:
    record = state.record()
    for folder in state.home().glob("env-*"):
        if record is None or folder.name != record.folder:
            _delete(folder)  # what is still in use goes the next time
