"""Writing files whole or not at all."""

from __future__ import annotations

import contextlib
import glob
import os
import shutil
import tempfile
import time
from collections.abc import Collection, Iterator
from pathlib import Path

from ..spec.errors import BirdDetectorError, InputError
from ..spec.options import StrPath

_STAGING = ".unfinished"
_ABANDONED_AFTER_S = 24 * 3600


def check_output(output: StrPath, extensions: Collection[str], overwrite: bool) -> Path:
    """Refuse, before the long work, an output that could not be written at the end."""
    path = Path(output).absolute()
    if path.suffix[1:].lower() not in extensions:
        raise InputError(f"{path.name} has no known format. End its name in one of: .{', .'.join(extensions)}.")
    if path.suffix.lower() == ".shp":  # GDAL writes a shapefile's extensions in lower case, whatever it is given
        path = path.with_suffix(".shp")
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    if path.exists() and not overwrite:
        raise InputError(f"{path} already exists. Choose another name, or allow overwriting (--overwrite).")
    try:
        tempfile.TemporaryFile(dir=next(folder for folder in path.parents if folder.exists())).close()
        if path.exists():
            path.open("r+b").close()
    except OSError as error:
        raise InputError(
            f"{path} cannot be written ({error.strerror}). Close it in other programs, or choose another folder."
        ) from error
    return path


@contextlib.contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A path to write to instead. On success it takes the real one's place, along with any files written beside it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        for old in path.parent.glob(f".{glob.escape(path.name)}.*{_STAGING}"):  # left by a run that was killed
            if time.time() - old.stat().st_mtime > _ABANDONED_AFTER_S:
                shutil.rmtree(old, ignore_errors=True)
        # Not mkdtemp: on Windows its private permissions would follow the files out.
        folder = path.with_name(f".{path.name}.{os.urandom(4).hex()}{_STAGING}")
        folder.mkdir()
        try:
            yield folder / path.name
            for file in sorted(folder.iterdir(), key=lambda file: file.name == path.name):
                file.replace(path.with_name(file.name))
        finally:
            shutil.rmtree(folder, ignore_errors=True)
    except OSError as error:
        raise BirdDetectorError(
            f"{path} could not be written ({error.strerror or error}). Check the disk's free space, and that no other "
            "program has the file open."
        ) from error
