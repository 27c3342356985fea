"""Child processes that show no window, can be cancelled, and leave nothing running."""

from __future__ import annotations

import contextlib
import os
import queue
import signal
import subprocess  # nosec B404: running the engine apart from QGIS is the design
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

GRACE_S = 2.5 if sys.platform == "win32" else 1.0  #: how long a cancelled child has to tidy up

_APART: dict[str, Any]
if sys.platform == "win32":
    _APART = {"creationflags": subprocess.CREATE_NO_WINDOW}
else:
    _APART = {"start_new_session": True}  # a group of its own, which can be ended as a whole


class Cancelled(Exception):
    """The user stopped the work."""


def run(
    command: Sequence[str | Path],
    environment: Mapping[str, str],
    on_output: Callable[[str], None],
    on_error: Callable[[str], None],
    is_cancelled: Callable[[], bool],
    request: str = "",
) -> int:
    """Run to the end and give the exit status. Each line is passed on, in the calling thread, as it comes.

    The child's standard input gets ``request``, and stays open while QGIS lives, which ``watchdog.py`` relies on.
    """
    child = subprocess.Popen(  # nosec B603: a list of arguments, and no shell
        [str(part) for part in command], env=environment, encoding="utf-8", errors="replace",
        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **_APART,
    )  # fmt: skip
    lines: queue.SimpleQueue[tuple[Callable[[str], None], str | None]] = queue.SimpleQueue()
    hung_up = threading.Event()

    def read(stream: IO[str], handler: Callable[[str], None]) -> None:
        with stream:
            for line in stream:
                if hung_up.is_set():
                    break
                lines.put((handler, line.rstrip()))
        lines.put((handler, None))

    for pair in (child.stdout, on_output), (child.stderr, on_error):
        threading.Thread(target=read, args=pair, daemon=True).start()
    try:
        with contextlib.suppress(OSError):  # a child that has already ended says why
            print(request, end="", file=child.stdin, flush=True)
        open_streams = 2
        while open_streams:
            if is_cancelled():
                raise Cancelled
            try:
                handler, line = lines.get(timeout=0.1)
            except queue.Empty:
                continue
            if line is None:
                open_streams -= 1
            elif line:
                handler(line)
        return child.wait()
    finally:
        if child.returncode is None:
            _end(child, hung_up)
        if child.stdin:
            with contextlib.suppress(OSError):
                child.stdin.close()


def _end(child: subprocess.Popen[str], hung_up: threading.Event) -> None:
    """End the child and whatever it started."""
    if sys.platform == "win32":
        hung_up.set()  # Windows has no signal to send, but the engine tidies up and ends when nobody listens
        try:
            child.wait(GRACE_S)
        except subprocess.TimeoutExpired:
            taskkill = Path(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
            subprocess.run([taskkill, "/T", "/F", "/PID", str(child.pid)], capture_output=True, **_APART)  # nosec B603
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):  # the group has already gone
            os.killpg(child.pid, signal.SIGTERM)
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(GRACE_S)
            os.killpg(child.pid, signal.SIGKILL)
    child.wait()
