"""Reading the tables that people type, as text files or workbooks."""

from __future__ import annotations

import csv
import datetime
import io
import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer
import pandas as pd
import python_calamine

from ..spec.errors import InputError
from ..spec.options import StrPath
from .cells import AMBIGUOUS, EMPTY, decimal_mark, read_dates, read_numbers, refuse

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
#: The extensions of tables, with their dots.
EXTENSIONS = (".csv", ".tsv", ".txt", *WORKBOOKS)
MAX_BYTES = 256 * 1024**2

_END = "\n \f"  #: a blank last line, which lands in a cell only if a quote is never closed
_HEADER_WITHIN = 50  #: rows
_TOTAL = re.compile(r"(grand |sub)?(totals?|totales|totaux|sum|suma|somme)\W*", re.IGNORECASE)

Rows = list[tuple[int, list[str]]]  #: each with its line number


class MissingColumns(InputError):
    """The table is about something else, or its headings are unknown."""


@dataclass(frozen=True)
class Column:
    name: str
    kind: type = str  #: ``str``, ``float``, ``int`` or ``datetime.date``
    aliases: tuple[str, ...] = ()  #: other headings, the likeliest first. Case, accents and punctuation do not matter
    required: bool = True  #: the table must have it
    blanks: bool = False  #: its cells may be empty, as those of a column that is not required always may


def read_table(
    path: StrPath, columns: Sequence[Column], others: bool = False, by_position: bool = False
) -> pd.DataFrame:
    """Those of the columns that the table has, under their own names, indexed by line number.

    An empty cell is "" as text, NaN as a float, NA as an int and None as a date. ``others`` keeps the remaining
    columns too, as text. ``by_position`` takes the columns in the order given if the headings are unknown or absent.
    """
    path = Path(path)
    places, header, rows, usual_mark = _find_table(path, columns, by_position)
    if others:
        rest = {tidy(text): i for i, text in enumerate(header) if i not in places.values()}
        places |= {name: i for name, i in rest.items() if name and name not in places}
    rows = _data_rows(path, rows, len(header))
    lines = pd.Index([line for line, _ in rows], dtype="int64", name="line")
    table = pd.DataFrame({name: [row[i].strip() for _, row in rows] for name, i in places.items()}, lines, dtype=object)

    declared = {column.name: column for column in columns}
    numeric = [table[name] for name in places if name in declared and declared[name].kind in (int, float)]
    mark = decimal_mark(numeric, usual_mark)
    for name in places:
        column = declared.get(name, Column(name, required=False))
        if column.required and not column.blanks:
            refuse(path, table[name], table[name] == "", EMPTY)
        if column.kind is str:
            table[name] = table[name].map({text: tidy(text) for text in table[name].unique()}).astype(str)
        elif column.kind is datetime.date:
            table[name] = read_dates(path, table[name])
        else:
            table[name] = read_numbers(path, table[name], mark, whole=column.kind is int)
    return table


def read_text(path: Path) -> str:
    """A file in UTF-8, in UTF-16 or as Western Windows saves it."""
    encodings = ["utf_8", "utf_16", "cp1252"]
    readings = charset_normalizer.from_bytes(
        read_bytes(path), cp_isolation=encodings, threshold=1e9, preemptive_behaviour=False
    )
    if not readings:
        raise InputError(f"{path.name} is not text that can be read. Save it again as UTF-8.")
    return str(min(readings, key=lambda reading: not reading.encoding.startswith("utf")))


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path.name} is over the limit of {MAX_BYTES // 1024**2} MB. Split it.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(
            f"{path} cannot be read ({error.strerror}). Check its name, and close it elsewhere."
        ) from error


def tidy(text: str) -> str:
    """Text with single spaces and composed accents, less the apostrophe that keeps it from being a formula."""
    text = re.sub(r"^'(?=[=+\-@\t\r])|[\x00\u200b\ufeff]", "", text)
    return " ".join(unicodedata.normalize("NFC", text).split())


def _key(heading: str) -> str:
    """What is left of a heading without its case, accents, punctuation and unit."""
    bare = re.sub(r"(?<=\S)\s*[(\[].*", "", heading)
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", bare).casefold()))


def _find_table(
    path: Path, columns: Sequence[Column], by_position: bool
) -> tuple[dict[str, int], list[str], Rows, str]:
    """Where each column is, the header, the rows below it, and the decimal mark that is usual in such a file."""
    if path.suffix.lower() in WORKBOOKS:
        readings = [(iter(sheet), ".") for sheet in _sheets(path)]
    else:
        text = read_text(path)
        readings = [(_split(path, text, separator), "." * (separator == ",")) for separator in ",;\t|"]
    tops = [list(itertools.islice(rows, _HEADER_WITHIN)) for rows, _ in readings]
    required = {column.name for column in columns if column.required}
    headers = [(_places(row, columns), r, i) for r, top in enumerate(tops) for i, (_, row) in enumerate(top)]
    if not headers:
        raise InputError(f"{path.name} is empty. Save or export it again.")
    places, r, i = max(headers, key=lambda h: (len(required & set(h[0])), len(h[0]), -h[2]))
    line, header = tops[r][i]
    if places and required <= set(places):
        if twice := [name for name, at in places.items() if [*map(_key, header)].count(_key(header[at])) > 1]:
            raise InputError(f"{path.name}, line {line}: two columns are called '{twice[0]}'. Rename or delete one.")
        return places, header, [*tops[r][i + 1 :], *readings[r][0]], readings[r][1]

    wide = [(r, i) for _, r, i in headers if len(tops[r][i][1]) >= len(columns)]
    if by_position and wide:
        r, i = wide[0]
        header = tops[r][i][1]
        numbers = [text for text, column in zip(header, columns, strict=False) if column.kind in (int, float)]
        first = i if any(re.match(r"\s*-?\d", text) for text in numbers) else i + 1
        return {c.name: at for at, c in enumerate(columns)}, header, [*tops[r][first:], *readings[r][0]], readings[r][1]
    missing = [column.name for column in columns if column.name not in places and (column.required or not required)]
    found = ", ".join(tidy(text) for text in header)[:200]
    raise MissingColumns(
        f"{path.name} has no column for {', '.join(missing)} (line {line} has: {found}). Add or rename it."
    )


def _places(row: Sequence[str], columns: Sequence[Column]) -> dict[str, int]:
    free = {_key(text): i for i, text in enumerate(row[:1000])}
    places = {}
    for column in columns:
        if key := next((key for key in map(_key, (column.name, *column.aliases)) if key in free), None):
            places[column.name] = free.pop(key)
    return places


def _split(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text + _END, newline=None), delimiter=separator, skipinitialspace=True)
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


def _sheets(path: Path) -> list[Rows]:
    try:
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path)))
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in book.sheet_names
        ]
    except python_calamine.CalamineError as error:
        raise InputError(
            f"{path.name} is not a workbook that can be read ({error}). Save it again, or as CSV."
        ) from error
    texts = [enumerate(([*map(_cell_text, row)] for row in sheet), 1) for sheet in sheets]
    return [[(line, row) for line, row in sheet if "".join(row).strip()] for sheet in texts]


def _cell_text(value: object) -> str:
    if isinstance(value, float):  # a true number must not be taken for "1.234" with a thousands point
        return str(int(value)) if value.is_integer() else repr(value) + "0" * bool(AMBIGUOUS.fullmatch(repr(value)))
    return str(value)


def _data_rows(path: Path, rows: Rows, width: int) -> Rows:
    """The rows, all as wide as the header, without a closing row of totals."""
    if rows and rows[-1][1][-1].endswith(_END):
        raise InputError(f"{path.name}, line {rows[-1][0]}: a quote is never closed. Close it, or delete it.")
    if rows and _TOTAL.fullmatch(next(text.strip() for text in rows[-1][1] if text.strip())):
        rows.pop()
    for line, row in rows:
        if len(row) < width:
            row.extend([""] * (width - len(row)))
        elif len(row) > width and "".join(row[width:]).strip():
            raise InputError(
                f"{path.name}, line {line}: there are {len(row)} values under {width} headings. "
                "Put quotes around values with commas in them, or separate the columns with semicolons."
            )
    return rows
