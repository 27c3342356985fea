"""The sheets of Excel and OpenDocument workbooks, as rows of text."""

from __future__ import annotations

import contextlib
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import python_calamine

from ..spec.errors import InputError

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
#: 1.234 and 1,234 are each a thousand in some countries.
AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
#: calamine holds every cell up to the furthest filled one, at 64 bytes each, and ends the process if it cannot.
MAX_EMPTY_CELLS = 10_000_000

Row = tuple[int, list[str]]  #: with its line number

_EXCEL_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_OPEN_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)(?=[\s/>])([^<>]*)>")
_REPEATS = re.compile(rb'-repeated="(\d{1,12})"')


def unpacked_size(path: Path) -> int:
    """A zip's is that of its files."""
    with contextlib.suppress(zipfile.BadZipFile, OSError), zipfile.ZipFile(path) as archive:
        return sum(part.file_size for part in archive.infolist())
    return path.stat().st_size


def read_sheets(path: Path, only: str | None, limit: int) -> dict[str, Iterator[Row]]:
    """The filled rows of each sheet. ``limit`` is in bytes."""
    try:
        if unpacked_size(path) > limit:
            raise InputError(f"{path.name} unpacks to over the limit of {limit // 1024**2} MB. Save it as CSV.")
        _refuse_far_cells(path)
        with path.open("rb") as file:
            book = python_calamine.CalamineWorkbook.from_filelike(file)
        if only and only not in book.sheet_names:
            raise InputError(f"{path.name} has no sheet '{only}'. Choose from: {', '.join(book.sheet_names)}.")
        names = [only] if only else book.sheet_names
        return {name: _rows(book.get_sheet_by_name(name, load_merged_cells=False)) for name in names}
    except (python_calamine.CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, OSError) as error:
        raise InputError(
            f"{path.name} is not a workbook that can be read ({error}). Save it again, or as CSV."
        ) from error


def _refuse_far_cells(path: Path) -> None:
    """An .xls file is no zip, and its grid is too small to matter."""
    if not zipfile.is_zipfile(path):
        return
    empty = 0
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            for rows, columns, filled in (_open_sheets if name == "content.xml" else _excel_sheet)(archive.read(name)):
                empty += max(rows * columns - 4 * filled, 0)  # a table may have gaps
                if empty > MAX_EMPTY_CELLS:
                    raise InputError(
                        f"{path.name} is over the limit of {MAX_EMPTY_CELLS:,} empty cells: a sheet reaches row "
                        f"{rows:,} and column {columns:,}. Delete what lies beyond the table (Ctrl+End goes there)."
                    )


def _excel_sheet(xml: bytes) -> Iterator[tuple[int, int, int]]:
    """Its last row and column, and the number of its filled cells. Its own ``dimension`` counts mere formatting."""
    letters, row, filled = set(), 0, 0
    for cell in _EXCEL_CELL.finditer(xml):
        letters.add(cell[1])
        row, filled = max(row, int(cell[2])), filled + 1
    columns = (sum((letter - 64) * 26**place for place, letter in enumerate(name[::-1])) for name in letters)
    yield row, max(columns, default=0), filled


def _open_sheets(xml: bytes) -> Iterator[tuple[int, int, int]]:
    """The same for each sheet of an OpenDocument file, which gives runs of like rows and cells."""
    row = column = rows = columns = filled = 0
    for tag in _OPEN_TAG.finditer(xml):
        times = int(found[1]) if (found := _REPEATS.search(tag[2])) else 1
        if not tag[1]:
            yield rows, columns, filled
            row = rows = columns = filled = 0
        elif tag[1] == b"-row":
            row, column = row + times, 0
        else:
            column += times
            if b"value-type=" in tag[2]:
                rows, columns, filled = row, max(columns, column), filled + 1
    yield rows, columns, filled


def _rows(sheet: python_calamine.CalamineSheet) -> Iterator[Row]:
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for line, values in enumerate(rows, 1):
        if values.count("") < len(values) and "".join(row := [*map(_cell_text, values)]).strip():
            yield line, row


def _cell_text(value: object) -> str:
    if isinstance(value, float):  # a true number must not be taken for "1.234" with a thousands point
        return str(int(value)) if value.is_integer() else repr(value) + "0" * bool(AMBIGUOUS.fullmatch(repr(value)))
    return value.value if isinstance(value, python_calamine.CellError) else str(value)
