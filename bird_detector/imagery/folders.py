"""The files of a folder or a memory card."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from ..spec.messages import log


def files_in(folder: Path, extensions: tuple[str, ...]) -> Iterator[Path]:
    """Those with the extensions, in any case and any subfolder, less what is hidden or in the system's bin."""

    def warn(error: OSError) -> None:
        log.warning("%s is left out, since it cannot be opened (%s).", error.filename, error.strerror)

    for parent, folders, files in os.walk(folder, onerror=warn):
        folders[:] = [name for name in folders if not name.startswith((".", "$"))]  # as Windows's $RECYCLE.BIN does
        yield from (Path(parent, name) for name in files if name[0] != "." and name.lower().endswith(extensions))
