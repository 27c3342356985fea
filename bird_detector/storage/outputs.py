"""Writing files whole or not at all."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import socket
import sqlite3
import threading
import time
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from ..spec.errors import BirdDetectorError, InputError
from ..spec.options import StrPath
from ..spec.replacing import replace_files

#: A staging folder's name says whose it is. It leaves out the output's name, since Windows limits a path's length.
_STAGING = re.compile(r"\.unfinished-(?P<computer>\w{4})-(?P<process>\d{1,9})-\w{4}")
_COMPUTER = f"{zlib.crc32(socket.gethostname().encode()) % 2**16:04x}"
_ABANDONED_AFTER_S = 7 * 24 * 3600


class _Job(threading.local):
    def __init__(self) -> None:
        #: What its outputs were when they were checked, so that it replaces nothing that it has not seen.
        self.checked: dict[Path, tuple[int, int] | None] = {}
        #: While it is writing an output: the others that are finished, with their staging folders.
        self.waiting: dict[Path, Path] | None = None


_job = _Job()


def check_output(output: StrPath, extensions: Collection[str], overwrite: bool) -> Path:
    """Refuse, before the long work, an output that could not be written at the end."""
    path = Path(output).absolute()
    if path.suffix[1:].lower() not in extensions:
        raise InputError(f"{path.name} has no known format. End its name in one of: .{', .'.join(extensions)}.")
    files = [path]
    if path.suffix.lower() == ".shp":  # GDAL writes a shapefile's extensions in lower case, whatever it is given
        files = [path.with_suffix(ending) for ending in (".shp", ".dbf", ".shx")]
    try:
        for file in filter(Path.exists, files):
            if file.is_dir():
                raise InputError(f"{file} is a folder. Give the name of a file.")
            if not overwrite:
                raise InputError(f"{file} already exists. Choose another name, or allow overwriting (--overwrite).")
            _check_free(file)
        # Not tempfile: on Windows it tries for ever in a folder that it may not write to.
        _new_staging(next(filter(Path.exists, path.parents), path.parent)).rmdir()
        _job.checked[files[0]] = _state(files[0])
    except OSError as error:
        raise InputError(
            f"{path} cannot be written ({error.strerror}). Close it in other programs, or choose another folder."
        ) from error
    return files[0]


@contextlib.contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A path to write to instead. On success it takes the real one's place, along with any files written beside it.

    Outputs that ``check_output`` has seen are not replaced if another program has since opened or written them. Where
    their blocks lie inside one another, they all take their places when the outermost ends, or none does.
    """
    try:
        with contextlib.ExitStack() as tidy:
            real = _behind_link(path)
            real.parent.mkdir(parents=True, exist_ok=True)
            _clear_abandoned(real.parent)
            folders = {path: _new_staging(real.parent)}
            tidy.callback(_remove, folders.values())
            outer = _job.waiting if path in _job.checked else None
            if outer is None and path in _job.checked:
                _job.waiting = folders
                tidy.callback(setattr, _job, "waiting", None)
            yield folders[path] / real.name
            if outer is None:
                _put_in_place(folders)
            else:
                outer[path] = folders.pop(path)
    except OSError as error:
        cause = f"{error.strerror}: {Path(str(error.filename)).name}" if error.filename else error.strerror or error
        raise BirdDetectorError(
            f"{path} could not be written ({cause}). Check the disk's free space, and that no other program has the "
            "file open."
        ) from error


def _put_in_place(folders: Mapping[Path, Path]) -> None:
    moves = {f: _behind_link(path).with_name(f.name) for path, folder in folders.items() for f in folder.iterdir()}
    replace_files(moves, *map(_behind_link, folders), check=lambda: _check_unchanged({*folders, *moves.values()}))


def _check_unchanged(places: set[Path]) -> None:
    for place in places & _job.checked.keys():
        if place.exists():
            _check_free(place)
        if _state(place) not in (_job.checked.pop(place), None):
            raise BirdDetectorError(
                f"Another job or program wrote {place} during this run, so it was left as it is. Run again with "
                "another output."
            )


def _behind_link(path: Path) -> Path:
    return path.resolve() if path.is_symlink() else path


def _remove(folders: Iterable[Path]) -> None:
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


def _state(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_size, path.stat().st_mtime_ns) if path.exists() else None


def _check_free(path: Path) -> None:
    path.open("r+b").close()
    if path.suffix.lower() != ".gpkg":
        return
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=1)) as database:
            database.execute("BEGIN IMMEDIATE")
        in_use = Path(f"{path.resolve()}-wal").exists()  # SQLite removes it when the last program closes the file
    except sqlite3.Error as error:
        in_use = error.sqlite_errorname.startswith("SQLITE_BUSY")
    if in_use:
        raise InputError(f"{path} is open in another program. Close it there, or choose another name.")


def _new_staging(parent: Path) -> Path:
    # Not mkdtemp: on Windows its private permissions would follow the files out.
    folder = parent / f".unfinished-{_COMPUTER}-{os.getpid()}-{os.urandom(2).hex()}"
    folder.mkdir()
    return folder


def _clear_abandoned(parent: Path) -> None:
    """Remove what killed runs left."""
    for folder in parent.glob(".unfinished-*"):
        if (owner := _STAGING.fullmatch(folder.name)) and int(owner["process"]) != os.getpid():
            import psutil

            with contextlib.suppress(OSError):  # its run has just ended, or another is clearing it
                gone = owner["computer"] == _COMPUTER and not psutil.pid_exists(int(owner["process"]))
                if gone or time.time() - folder.stat().st_mtime > _ABANDONED_AFTER_S:
                    shutil.rmtree(folder)
