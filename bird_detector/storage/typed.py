"""Reading the tables that people type, as text files or workbooks."""

from __future__ import annotations

import contextlib
import csv
import datetime
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import python_calamine

from ..spec.errors import InputError
from ..spec.options import StrPath, split_source
from ..spec.rows import MAX_BYTES, WORKBOOKS, Row, check_size, find_cells, split_text
from ..spec.rows import Column as Column
from ..spec.rows import read_text as read_text
from ..spec.rows import tidy as tidy
from .cells import AMBIGUOUS, EMPTY, decimal_mark, read_dates, read_degrees, read_metres, read_numbers, refuse

#: The extensions of tables, with their dots.
EXTENSIONS = (".csv", ".tsv", ".txt", *WORKBOOKS)
_NOTHING = ("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL")  #: as R, Excel and others write a missing number


def read_table(
    path: StrPath, columns: Sequence[Column], others: bool = False, by_position: bool = False
) -> pd.DataFrame:
    """Those of the columns that the table has, under their own names, indexed by line number.

    An empty cell is "" as text, NaN as a float, NA as an int and None as a date. ``others`` keeps the remaining
    columns too, as text. ``by_position`` takes the columns in the order given if the headings are unknown or absent.
    A workbook's sheet may be named, as ``path|layername=name``.
    """
    path, sheet = split_source(path)
    is_workbook = path.suffix.lower() in WORKBOOKS
    csv.field_size_limit(MAX_BYTES)  # a cell may hold a whole outline
    readings = _sheets(path, sheet) if is_workbook else split_text(path, read_text(path))
    cells = find_cells(path, readings, columns, others, by_position)
    table = pd.DataFrame(cells.columns, pd.Index(cells.lines, dtype="int64", name="line"), dtype=object)

    declared = {column.name: column for column in columns}
    for name in (name for name in cells.columns if name in declared and declared[name].kind is not str):
        table[name] = table[name].mask(table[name].isin(_NOTHING), "")
    numeric = [table[name] for name in cells.columns if name in declared and declared[name].kind in (int, float)]
    mark = decimal_mark(numeric, "." if is_workbook or cells.reading == "," else "")
    for name in cells.columns:
        column = declared.get(name, Column(name, required=False))
        if column.required and not column.blanks:
            refuse(path, table[name], table[name] == "", EMPTY)
        if column.kind is str:
            table[name] = table[name].map({text: tidy(text) for text in table[name].unique()}).astype(str)
        elif column.kind is datetime.date:
            table[name] = read_dates(path, table[name])
        elif column.unit == "deg":
            table[name] = read_degrees(path, table[name])
        elif column.unit == "m":
            table[name] = read_metres(path, table[name], mark, cells.headings[name])
        else:
            table[name] = read_numbers(path, table[name], mark, whole=column.kind is int)
    return table


def unpacked_size(path: Path) -> int:
    """A zip's is that of its files."""
    with contextlib.suppress(zipfile.BadZipFile, OSError), zipfile.ZipFile(path) as archive:
        return sum(part.file_size for part in archive.infolist())
    return path.stat().st_size


def _sheets(path: Path, only: str | None) -> dict[str, Iterator[Row]]:
    try:
        if unpacked_size(path) > MAX_BYTES:
            raise InputError(f"{path.name} unpacks to over the limit of {MAX_BYTES // 1024**2} MB. Save it as CSV.")
        with path.open("rb") as file:
            book = python_calamine.CalamineWorkbook.from_filelike(file)
        names = [only] if only else book.sheet_names
        return {name: _rows(path, book.get_sheet_by_name(name, load_merged_cells=False)) for name in names}
    except (python_calamine.CalamineError, OSError) as error:
        raise InputError(
            f"{path.name} is not a workbook that can be read ({error}). Save it again, or as CSV."
        ) from error


def _rows(path: Path, sheet: python_calamine.CalamineSheet) -> Iterator[Row]:
    check_size(path, sheet.total_height, (sheet.total_height + 1) * (sheet.total_width + 1))
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for line, values in enumerate(rows, 1):
        if "".join(row := [*map(_cell_text, values)]).strip():
            yield line, row


def _cell_text(value: object) -> str:
    if isinstance(value, float):  # a true number must not be taken for "1.234" with a thousands point
        return str(int(value)) if value.is_integer() else repr(value) + "0" * bool(AMBIGUOUS.fullmatch(repr(value)))
    return value.value if isinstance(value, python_calamine.CellError) else str(value)
