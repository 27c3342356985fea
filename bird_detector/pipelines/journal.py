"""Finished windows, kept on disk until their run ends, so that an interrupted run carries on."""

from __future__ import annotations

import contextlib
import io
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Self

import numpy as np
import shapely

from ..detectors.cache import cache_folder
from ..detectors.detections import Detections
from ..spec.messages import log
from .windows import Sighting

SAVE_EVERY_S = 1.0
KEEP_S = 14 * 24 * 3600


def journal_path() -> Path:
    return cache_folder() / "unfinished-runs.sqlite"


class Journal:
    """Windows are filed under a key that covers all that decides their result. Runs may share the file.

    Leaving the ``with`` block normally forgets this run's windows, and leaving it by an exception keeps them.
    """

    def __init__(self) -> None:
        self._path = journal_path()
        self._keys: set[str] = set()
        self._unsaved: list[tuple[str, int, Sighting]] = []
        self._saved_at = time.monotonic()
        self._usable = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *details: object) -> None:
        if error:
            self._save()
        elif self._path.exists():
            with self._guard(), self._database() as database:
                database.executemany("DELETE FROM windows WHERE key = ?", [(key,) for key in self._keys])
                database.execute("DELETE FROM windows WHERE saved < ?", (time.time() - KEEP_S,))

    def recall(self, key: str) -> dict[int, Sighting]:
        self._keys.add(key)
        if self._path.exists():
            with self._guard(), self._database() as database:
                rows = database.execute("SELECT number, found, ground, device FROM windows WHERE key = ?", (key,))
                return {number: Sighting(_unpack(found), shapely.from_wkb(wkb), on) for number, found, wkb, on in rows}
        return {}

    def add(self, key: str, number: int, sighting: Sighting) -> None:
        self._unsaved.append((key, number, sighting))
        if time.monotonic() - self._saved_at > SAVE_EVERY_S:
            self._save()

    def _save(self) -> None:
        rows = [(key, n, _pack(s.found), s.ground.wkb, s.device, time.time()) for key, n, s in self._unsaved]
        self._unsaved, self._saved_at = [], time.monotonic()
        if rows and self._usable:
            with self._guard(), self._database() as database:
                database.executemany("INSERT OR REPLACE INTO windows VALUES (?, ?, ?, ?, ?, ?)", rows)

    @contextlib.contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds the positions of nests
        with contextlib.closing(sqlite3.connect(self._path, timeout=30)) as database, database:
            database.execute("PRAGMA auto_vacuum = FULL")
            database.execute(
                "CREATE TABLE IF NOT EXISTS windows "
                "(key, number, found, ground, device, saved, PRIMARY KEY (key, number))"
            )
            yield database

    @contextlib.contextmanager
    def _guard(self) -> Iterator[None]:
        """The birds matter more than being able to resume."""
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            if self._usable:
                log.warning("This run cannot be resumed if it stops: %s is unusable (%s).", self._path, error)
            self._usable = False
            if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                with contextlib.suppress(OSError):
                    self._path.unlink()  # so that later runs can


def _pack(found: Detections) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, np.column_stack(found.columns()))
    return buffer.getvalue()


def _unpack(data: bytes) -> Detections:
    table = np.load(io.BytesIO(data))
    return Detections.of(table[:, :4], *table[:, 4:].T)
