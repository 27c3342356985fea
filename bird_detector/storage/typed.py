"""Reading the tables that people type, as text files or workbooks."""

from __future__ import annotations

import datetime
from collections.abc import Sequence

import pandas as pd

from ..spec.options import StrPath, split_source
from ..spec.text import tidy as tidy
from .cells import EMPTY, decimal_mark, read_dates, read_degrees, read_metres, read_numbers, refuse
from .rows import Column as Column
from .rows import read_cells
from .rows import read_text as read_text
from .workbooks import WORKBOOKS

#: The extensions of tables, with their dots.
EXTENSIONS = (".csv", ".tsv", ".txt", *WORKBOOKS)
_NOTHING = ("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL")  #: as R, Excel and others write a missing number


def read_table(
    source: StrPath, columns: Sequence[Column], others: bool = False, by_position: bool = False
) -> pd.DataFrame:
    """Those of the columns that the table has, under their own names, indexed by line number.

    An empty cell is "" as text, NaN as a float, NA as an int and None as a date. The options are those of
    ``read_cells``, and further columns are text.
    """
    path, cells = split_source(source)[0], read_cells(source, columns, others, by_position)
    table = pd.DataFrame(cells.columns, pd.Index(cells.lines, dtype="int64", name="line"), dtype=object)

    declared = {column.name: column for column in columns}
    for name in (name for name in cells.columns if name in declared and declared[name].kind is not str):
        table[name] = table[name].mask(table[name].isin(_NOTHING), "")
    numeric = [table[name] for name in cells.columns if name in declared and declared[name].kind in (int, float)]
    mark = decimal_mark(numeric, "." if path.suffix.lower() in WORKBOOKS or cells.reading == "," else "")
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
