"""Moving the engine's tables into a GeoPackage that exists, and that QGIS may hold open."""

from __future__ import annotations

import contextlib
import uuid
from collections.abc import Collection
from pathlib import Path

from qgis.core import (
    QgsAbstractDatabaseProviderConnection,
    QgsCoordinateTransformContext,
    QgsException,
    QgsProviderConnectionException,
    QgsProviderRegistry,
    QgsSqliteUtils,
    QgsVectorFileWriter,
    QgsVectorLayer,
)

from ..spec.errors import InputError
from ..spec.survey import SURVEY, TABLES
from ..spec.tools._census import GROUND, TREND
from .text import tr

SQL_ERRORS = (QgsProviderConnectionException, QgsException)  # QGIS 3.22 raises the second


def _connect(path: Path) -> QgsAbstractDatabaseProviderConnection:
    return QgsProviderRegistry.instance().providerMetadata("ogr").createConnection(str(path), {})


def tables(path: Path) -> list[str]:
    """The names of the file's tables, in lower case, as SQLite ignores it."""
    try:
        return [row[-1].lower() for row in _connect(path).executeSql("SELECT table_name FROM gpkg_contents")]
    except SQL_ERRORS as error:
        raise InputError(tr("{} is not a GeoPackage that can be opened. Choose another file.").format(path)) from error


def replaced_by(names: list[str]) -> set[str]:
    """The tables that must go when these arrive: nothing of an old survey may stay beside a new one."""
    return {*names, *(TABLES if SURVEY in names else ()), *([TREND] if GROUND in names else ())}


def merge(fresh: Path, destination: Path, kept: Collection[str] = ()) -> None:
    """Replace the destination's tables by the fresh file's, all but ``kept``. A failure leaves it as it was.

    The slow part, copying, goes to tables with passing names. Only renaming touches the old ones.
    """
    connection, quoted = _connect(destination), QgsSqliteUtils.quotedIdentifier
    new = [name for name in tables(fresh) if name not in kept]
    old = sorted(replaced_by(new) & set(tables(destination)))
    mark = uuid.uuid4().hex[:6]

    def rename(name: str, to: str) -> None:
        connection.executeSql(f"ALTER TABLE {quoted(name)} RENAME TO {quoted(to)}")

    def drop(name: str) -> None:
        with contextlib.suppress(*SQL_ERRORS):  # a spare table does no harm
            connection.executeSql(f"DROP TABLE {quoted(name)}")

    try:
        with contextlib.ExitStack() as undo:
            for name in new:
                undo.callback(drop, f"{name}_new_{mark}")
                _copy(fresh, name, destination, f"{name}_new_{mark}")
            moves = [(name, f"{name}_old_{mark}") for name in old] + [(f"{name}_new_{mark}", name) for name in new]
            for name, to in moves:
                rename(name, to)
                undo.callback(rename, to, name)
            undo.pop_all()
    except SQL_ERRORS as error:
        raise OSError(str(error)) from error
    for name in old:
        drop(f"{name}_old_{mark}")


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
