"""Finding the header and the cells of a table that somebody typed."""

from __future__ import annotations

import csv
import io
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..spec.errors import InputError
from ..spec.options import StrPath, split_source
from ..spec.text import heading_key, tidy
from .workbooks import WORKBOOKS, Row, read_sheets

MAX_BYTES, MAX_ROWS, MAX_CELLS = 256 * 1024**2, 2_000_000, 40_000_000

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_SEPARATORS = ",;\t|"
_END = "\n \f"  #: a blank last line, which lands in a cell only if a quote is never closed
_HEADER_WITHIN, _MOST_COLUMNS = 50, 1000
_BRACKETS = re.compile(r"(?<=\S)\s*[(\[].*")
_UNITS = {"": ("",), "m": ("", "m", "metres", "meters", "ft", "feet"), "deg": ("", "deg", "degrees")}
_TOTAL = re.compile(r"(grand |sub)?(totals?|totales|totaux|sum|suma|somme)\W*", re.IGNORECASE)


class MissingColumns(InputError):
    """The table is about something else, or its headings are unknown."""


@dataclass(frozen=True)
class Column:
    name: str
    kind: type = str  #: ``str``, ``float``, ``int`` or ``datetime.date``
    aliases: tuple[str, ...] = ()  #: other headings, the likeliest first. Case, accents and punctuation do not matter
    required: bool = True  #: the table must have it
    blanks: bool = False  #: its cells may be empty, as those of a column that is not required always may
    unit: Literal["", "m", "deg"] = ""  #: a float's, which may then be in feet, or in degrees, minutes and seconds


@dataclass(frozen=True)
class Cells:
    reading: str  #: the separator, or the sheet, that the table was found with
    headings: dict[str, str]
    lines: list[int]
    columns: dict[str, list[str]]


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise InputError(f"{path.name} is over the limit of {limit // 1024**2} MB. Split it, or choose another.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(
            f"{path} cannot be read ({error.strerror}). Check its name, and close it elsewhere."
        ) from error


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    import chardet  # most runs read no text, and are spared it

    data = read_bytes(path, limit)
    # The line ends keep a last accented letter from passing for UTF-8 that was cut short.
    found = chardet.detect(data + b"\n\n", max_bytes=limit, include_encodings=_ENCODINGS)
    try:
        return data.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError as error:
        raise InputError(f"{path.name} is not text that can be read. Save it again as UTF-8.") from error


def check_size(path: Path, rows: int, cells: int) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        raise InputError(
            f"{path.name} is over the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. Split it, or delete what lies "
            "beyond the table."
        )


def read_cells(
    source: StrPath, columns: Sequence[Column], others: bool = False, by_position: bool = False, limit: int = MAX_BYTES
) -> Cells:
    """Those of the columns that the table has. Its header is the early row, in any reading, that names the most.

    ``others`` keeps the remaining columns too. ``by_position`` takes the columns in the order given if the headings
    are unknown or absent. A workbook's sheet may be named, as ``path|layername=name``.
    """
    path, sheet = split_source(source)
    is_workbook = path.suffix.lower() in WORKBOOKS
    readings = read_sheets(path, sheet, limit) if is_workbook else _split_text(path, read_text(path, limit))
    tops = {reading: list(itertools.islice(rows, _HEADER_WITHIN)) for reading, rows in readings.items()}
    required = {column.name for column in columns if column.required}
    keys = {column.name: _keys(column) for column in columns}
    headers = [(_places(row, keys), reading, i) for reading, top in tops.items() for i, (_, row) in enumerate(top)]
    if not headers:
        raise InputError(f"{path.name} is empty. Save or export it again.")
    places, reading, i = max(headers, key=lambda h: (len(required & set(h[0])), len(h[0]), -h[2]))
    line, header = tops[reading][i]
    wide = [(reading, i) for _, reading, i in headers if len(tops[reading][i][1]) >= len(columns)]
    if places and required <= set(places):
        headings = _headings(header, keys)
        if twice := [name for name, at in places.items() if headings.count(headings[at]) > 1]:
            raise InputError(f"{path.name}, line {line}: two columns are called '{twice[0]}'. Rename or delete one.")
        filled = [r for own, r, at in headers if own.keys() == places.keys() and tops[r][at + 1 :]]
        if is_workbook and len(sheets := list(dict.fromkeys(filled))) > 1:
            raise InputError(f"Say which sheet to use, as '{path.name}|layername=NAME': {', '.join(sheets)}.")
        first = i + 1
    elif by_position and wide:
        reading, i = wide[0]
        places, header = {column.name: at for at, column in enumerate(columns)}, tops[reading][i][1]
        numbers = [header[at] for at, column in enumerate(columns) if column.kind in (int, float)]
        first = i if any(re.match(r"\s*-?\d", text) for text in numbers) else i + 1
    else:
        missing = [c.name for c in columns if c.name not in places and (c.required or not required)]
        found = ", ".join(map(tidy, header[:_MOST_COLUMNS]))[:200]
        raise MissingColumns(
            f"{path.name} has no column for {', '.join(missing)} (line {line} has: {found}). Add or rename it."
        )
    if others:
        rest = {tidy(text): at for at, text in enumerate(header[:_MOST_COLUMNS]) if at not in places.values()}
        places.update({name: at for name, at in rest.items() if name and name not in places})
    rows: Iterator[Row] = itertools.chain(tops[reading][first:], readings[reading])
    if first > i:  # joined files repeat their header
        rows = (row for row in rows if row[1] != header)
    return Cells(reading, {name: header[at] for name, at in places.items()}, *_collect(path, rows, len(header), places))


def _keys(column: Column) -> list[str]:
    return [heading_key(name) + unit for name in (column.name, *column.aliases) for unit in _UNITS[column.unit]]


def _headings(row: Sequence[str], keys: Mapping[str, Sequence[str]]) -> list[str]:
    """What is in brackets is dropped, unless the heading is known with it, as 'Altitude (AGL)' may be."""
    known, texts = set().union(*keys.values()), [text[:200] for text in row[:_MOST_COLUMNS]]
    return [key if (key := heading_key(text)) in known else heading_key(_BRACKETS.sub("", text)) for text in texts]


def _places(row: Sequence[str], keys: Mapping[str, Sequence[str]]) -> dict[str, int]:
    free = {key: i for i, key in enumerate(_headings(row, keys))}
    places = {}
    for name, own in keys.items():
        if key := next((key for key in own if key in free), None):
            places[name] = free.pop(key)
    return places


def _split_text(path: Path, text: str) -> dict[str, Iterator[Row]]:
    """The filled rows, for each separator that the text may have."""
    check_size(path, max(map(text.count, "\r\n")), max(map(text.count, _SEPARATORS)))
    csv.field_size_limit(MAX_BYTES)  # a cell may hold a whole outline
    lines = io.StringIO(text + _END, newline=None).readlines()
    return {separator: _split(path, lines, separator) for separator in _SEPARATORS}


def _split(path: Path, lines: Sequence[str], separator: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if "".join(row).strip() and not row[0].startswith("```"):
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path.name}, line {line}: this is not a row of a table ({error}). Check its quotes."
        ) from error


def _collect(
    path: Path, rows: Iterator[Row], width: int, places: Mapping[str, int]
) -> tuple[list[int], dict[str, list[str]]]:
    """The lines and the cells of the rows, without a closing row of totals."""
    lines: list[int] = []
    cells: list[str] = []
    wanted, row = list(places.values()), [""]
    for line, row in rows:
        if row[-1].endswith(_END):
            raise InputError(f"{path.name}, line {line}: a quote is never closed. Close it, or delete it.")
        if len(row) <= max(wanted):
            row.extend([""] * (max(wanted) + 1 - len(row)))
            check_size(path, len(lines), len(cells))
        elif len(row) > width and "".join(row[width:]).strip():
            raise InputError(
                f"{path.name}, line {line}: there are {len(row)} values under {width} headings. "
                "Put quotes around values with commas in them, or separate the columns with semicolons."
            )
        lines.append(line)
        cells += [row[at].strip() for at in wanted]
    if _TOTAL.fullmatch(next(filter(None, map(str.strip, row)), "")):
        del lines[-1], cells[-len(wanted) :]
    return lines, {name: cells[at :: len(wanted)] for at, name in enumerate(places)}
