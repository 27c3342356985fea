"""Putting finished files in the place of old ones, all of them or none."""

from __future__ import annotations

import contextlib
import os
import shutil
import time
from collections.abc import Callable, Mapping
from pathlib import Path

#: By a file's extension, the endings of the files that describe it, and would be wrong about a new one.
_COMPANIONS = {
    ".shp": (".prj", ".qpj", ".cpg", ".qix", ".sbn", ".sbx"),
    ".gpkg": (".gpkg-wal", ".gpkg-shm", ".gpkg-journal"),
    ".tif": (".tif.aux.xml", ".tif.ovr"),
    ".tiff": (".tiff.aux.xml", ".tiff.ovr"),
}
_WAITS_S = (0.05, 0.2, 0.5, 1.0)


def replace_files(moves: Mapping[Path, Path], *mains: Path, check: Callable[[], None] = lambda: None) -> None:
    """Rename each file to its destination, of which ``mains`` are those that programs open.

    Of several, those leave first and arrive last, so that a mix of old and new never passes for whole. ``check`` may
    refuse at the last moment, after the slow wait for the disk.
    """
    for fresh, place in moves.items():
        if place.is_file():
            with fresh.open("r+b") as file:
                os.fsync(file.fileno())  # or a power cut could leave neither
            with contextlib.suppress(OSError):  # a memory card has no permissions
                shutil.copymode(place, fresh)
    check()
    places = sorted(moves.values(), key=lambda place: place not in mains)
    stale = [main.with_suffix(ending) for main in mains for ending in _COMPANIONS.get(main.suffix.lower(), ())]
    leaving = [file for file in dict.fromkeys([*(places if len(places) > 1 else ()), *stale]) if file.is_file()]
    aside = {file: file.with_name(f"{file.name}.{os.urandom(3).hex()}.old") for file in leaving}
    with contextlib.ExitStack() as undo:
        for source, target in [*aside.items(), *sorted(moves.items(), key=lambda move: move[1] in mains)]:
            _rename(source, target)
            undo.callback(_rename, target, source)
        undo.pop_all()
    for old in aside.values():
        old.unlink()


def _rename(source: Path, target: Path) -> None:
    """On Windows, a virus scanner or a folder's synchroniser holds a new file for a moment."""
    for wait in _WAITS_S:
        with contextlib.suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(wait)
    source.replace(target)
