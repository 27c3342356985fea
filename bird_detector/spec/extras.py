"""Saying which of Bird Detector's optional parts is missing."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from .errors import BirdDetectorError


@contextlib.contextmanager
def needing_extra(task: str, extra: str | None = "train") -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if not extra:
            raise
        raise BirdDetectorError(
            f"{task} needs {error.name}, which is not installed. Install Bird Detector's '{extra}' extra, or tick it "
            "under 'Set up the engine' in QGIS."
        ) from error
