"""Tables as an Excel workbook."""

from __future__ import annotations

import datetime
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError


def write_workbook(tables: Mapping[str, pd.DataFrame], date_column: str, path: Path) -> None:
    """A sheet for each table. Text is written as text, so that none becomes a formula or a link."""
    try:
        with xlsxwriter.Workbook(path, {"in_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
            bold = book.add_format({"bold": True, "bottom": 1})
            for name, table in tables.items():
                sheet = book.add_worksheet(name)
                for column, (heading, values) in enumerate(table.items()):
                    sheet.write_string(0, column, heading, bold)
                    for row, value in enumerate(values.tolist(), 1):
                        if pd.isna(value) or value == "":
                            continue
                        if heading == date_column:
                            sheet.write_datetime(row, column, datetime.date.fromisoformat(value))
                        else:
                            (sheet.write_string if isinstance(value, str) else sheet.write_number)(row, column, value)
                sheet.freeze_panes(1, 0)
                sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
                sheet.autofit()
    except FileCreateError as error:
        raise OSError(str(error)) from error
