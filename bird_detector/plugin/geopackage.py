"""Moving the engine's tables into a GeoPackage that exists, and that QGIS may hold open."""

from __future__ import annotations

import contextlib
import re
import threading
import uuid
from collections.abc import Collection, Iterable
from pathlib import Path

from qgis.core import (
    QgsAbstractDatabaseProviderConnection,
    QgsCoordinateTransformContext,
    QgsException,
    QgsProviderConnectionException,
    QgsProviderRegistry,
    QgsSqliteUtils,
    QgsTransaction,
    QgsVectorFileWriter,
    QgsVectorLayer,
)

from ..spec.errors import InputError
from ..spec.survey import SURVEY, TABLES
from ..spec.tools._census import GROUND, TREND
from .text import tr

SQL_ERRORS = (QgsProviderConnectionException, QgsException)  # QGIS 3.22 raises the second
_PASSING = re.compile(r"new_[0-9a-f]{6}_bird_detector")
_merging = threading.Lock()


def _connect(path: Path) -> QgsAbstractDatabaseProviderConnection:
    return QgsProviderRegistry.instance().providerMetadata("ogr").createConnection(str(path), {})


def tables(path: Path) -> dict[str, str]:
    """The file's tables, with the time of each one's last change. Names are in lower case, as SQLite ignores it."""
    try:
        rows = _connect(path).executeSql("SELECT table_name, CAST(last_change AS TEXT) FROM gpkg_contents")
    except SQL_ERRORS as error:
        raise InputError(tr("{} is not a GeoPackage that can be opened. Choose another file.").format(path)) from error
    return {row[-2].lower(): row[-1] for row in rows}


def replaced_by(names: Collection[str]) -> set[str]:
    """The tables that must go when these arrive: nothing of an old survey may stay beside a new one."""
    return {*names, *(TABLES if SURVEY in names else ()), *([TREND] if GROUND in names else ())}


def merge(fresh: Path, destination: Path, kept: Collection[str] = ()) -> None:
    """Replace the destination's tables by the fresh file's, all but ``kept``. A failure leaves it as it was.

    The slow part, copying, goes to tables with passing names. One short transaction then swaps them for the old ones.
    """
    quoted = QgsSqliteUtils.quotedIdentifier
    passing = {name: f"new_{uuid.uuid4().hex[:6]}_bird_detector" for name in tables(fresh) if name not in kept}
    with _merging:
        try:
            for name, copy in passing.items():
                _copy(fresh, name, destination, copy)
            old = sorted(replaced_by(passing) & set(tables(destination)))
            drops = [f"DROP TABLE {quoted(name)}" for name in old]
            renames = [f"ALTER TABLE {copy} RENAME TO {quoted(name)}" for name, copy in passing.items()]
            _all_or_none(destination, next(iter(passing.values())), drops + renames)
        finally:
            for name in filter(_PASSING.fullmatch, tables(destination)):  # also those that a crash of QGIS left
                with contextlib.suppress(*SQL_ERRORS):
                    _connect(destination).executeSql(f"DROP TABLE {name}")


def _all_or_none(path: Path, table: str, statements: Iterable[str]) -> None:
    """A transaction needs the file open for writing, as a layer of one of its tables that stays."""
    own = f"{path.parent}/./{path.name}"  # layers that spell the path alike share a connection, and the map's must not
    layer = QgsVectorLayer(f"{own}|layername={table}", table, "ogr")
    transaction = layer.isValid() and layer.dataProvider().enterUpdateMode() and QgsTransaction.create(own, "ogr")
    if not transaction:
        raise OSError(tr("{} is read-only. Choose another file.").format(path))

    def need(outcome: tuple[bool, str]) -> None:
        if not outcome[0]:
            transaction.rollback()
            raise OSError(outcome[1])

    need(transaction.begin())
    for statement in statements:
        need(transaction.executeSql(statement))
    need(transaction.commit())


def _copy(source: Path, table: str, destination: Path, name: str) -> None:
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.driverName, options.layerName = "GPKG", name
    options.actionOnExistingFile = QgsVectorFileWriter.ActionOnExistingFile.CreateOrOverwriteLayer
    layer = QgsVectorLayer(f"{source}|layername={table}", table, "ogr")
    failure, message, *_ = QgsVectorFileWriter.writeAsVectorFormatV3(
        layer, str(destination), QgsCoordinateTransformContext(), options
    )
    if failure != QgsVectorFileWriter.WriterError.NoError:
        raise OSError(message)
