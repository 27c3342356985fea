"""Numbers and dates as people spell them. Each function takes a column of text, indexed by line."""

from __future__ import annotations

import contextlib
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from ..spec.dates import date_readings
from ..spec.errors import InputError
from .workbooks import AMBIGUOUS

EMPTY = "is empty. Fill it in, or delete the row."

_NUMBERS = {
    mark: re.compile(
        rf"[+-]?([1-9]\d{{0,2}}([{other} '\u2019]\d{{3}})+|\d*)([{mark}]\d*)?(?<![+-])([eE][+-]?\d+)?", re.A
    )
    for mark, other in (".,", ",.")
}

_PART = r"(\d{1,6}(?:[.,]\d+)?) ?"
_ANGLE = re.compile(
    rf"""([NSEW+-]?) ?{_PART}(?:(?:°|o|deg) ?(?:{_PART}['\u2019\u2032] ?(?:{_PART}\W{{0,2}}?)?)?)? ?([NSEW]?)"""
)
_LENGTH = re.compile(r"(.*?\d) ?(m|ft)(?: Above Sea Level)?")
_FEET = re.compile(r"(?<![a-z])(ft|feet)(?![a-z])", re.IGNORECASE)
_FOOT_M = 0.3048


def refuse(path: Path, cells: pd.Series, bad: pd.Series | np.ndarray, fault: str) -> None:
    """Stop at the first bad cell, naming its line, column and value."""
    if bad.any():
        line, value = cells.index[np.argmax(bad)], str(cells.iloc[int(np.argmax(bad))])
        shown = f" '{value[:60]}'" if value else ""
        raise InputError(f"{path.name}, {cells.index.name or 'line'} {line}: {cells.name}{shown} {fault}")


def decimal_mark(columns: Sequence[pd.Series], usual: str) -> str:
    """The mark that the table's own numbers show, else the usual one. It is "" where that stays unknown."""
    shown = set()
    for column in columns:
        everything = "".join(column)
        for mark in ".,":
            marked = (_plain(text) for text in column if mark in text) if mark in everything else ()
            if any(_NUMBERS[mark].fullmatch(text) and not AMBIGUOUS.fullmatch(text) for text in marked):
                shown.add(mark)
    if shown:
        return shown.pop() if len(shown) == 1 else ""
    return "" if any("," in "".join(column) for column in columns) else usual


def read_numbers(path: Path, cells: pd.Series, mark: str, whole: bool) -> pd.Series:
    values = pd.Series(np.nan, cells.index)
    if mark == ".":
        values = pd.to_numeric(cells, errors="coerce").astype(float)
    unread = cells[values.isna() & (cells != "")]
    if not mark and not whole:
        doubtful = np.array([bool(AMBIGUOUS.fullmatch(_plain(text))) for text in unread])
        refuse(path, unread, doubtful, "may have a decimal mark or a thousands mark. Write it as 1234 or as 1.2340.")
    values[unread.index] = np.array([_number(_plain(text), mark) for text in unread], float)
    refuse(path, cells, ~np.isfinite(values) & (cells != ""), "is not a number. Correct it, or delete the row.")
    if not whole:
        return values
    refuse(path, cells, (values % 1 > 0) | (values.abs() > 2**53), "is not a whole number. Correct it.")
    return values.astype("Int64" if values.hasnans else "int64")


def read_metres(path: Path, cells: pd.Series, mark: str, heading: str) -> pd.Series:
    """Feet are told by the heading, or by the cell."""
    found = [_LENGTH.fullmatch(_plain(text[:100])) for text in cells]
    numbers = cells.mask(np.array([*map(bool, found)], bool), [parts and parts[1] for parts in found])
    feet = [parts[2] == "ft" if parts else bool(_FEET.search(heading)) for parts in found]
    return read_numbers(path, numbers, mark, whole=False) * np.where(feet, _FOOT_M, 1)


def read_degrees(path: Path, cells: pd.Series) -> pd.Series:
    """No angle has a thousands mark."""
    values = pd.to_numeric(cells, errors="coerce").astype(float)
    unread = cells[values.isna() & (cells != "")]
    values[unread.index] = np.array([_angle(_plain(text[:100])) for text in unread], float)
    refuse(path, cells, ~np.isfinite(values) & (cells != ""), "is not a number of degrees. Write it as -16.6543.")
    return values


def read_dates(path: Path, cells: pd.Series) -> pd.Series:
    """Whether the day or the month comes first must show somewhere in the column."""
    readings = {text: date_readings(text) for text in cells.unique()}
    day_first, month_first = (pd.Series([readings[text][i] for text in cells], cells.index, object) for i in (0, 1))
    advice = "Write it as YYYY-MM-DD."
    refuse(path, cells, (cells != "") & day_first.isna() & month_first.isna(), f"is not a date. {advice}")
    fitting = [dates for dates in (day_first, month_first) if dates[cells != ""].notna().all()]
    if len(fitting) != 1:
        differ = np.array([a != b for a, b in zip(day_first, month_first, strict=True)])
        refuse(path, cells, differ, f"leaves it unclear whether days or months come first. {advice}")
    return fitting[0]


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("\u2212", "-")


def _angle(text: str) -> float:
    if not (found := _ANGLE.fullmatch(text)) or (found[1] and found[5]):
        return np.nan
    degrees, *parts = (float(part.replace(",", ".")) for part in found.groups("0")[1:4])
    sign = -1 if (found[1] or found[5]) in ("S", "W", "-") else 1
    return sign * (degrees + parts[0] / 60 + parts[1] / 3600) if max(parts) <= 60 else np.nan


def _number(text: str, mark: str) -> float:
    if AMBIGUOUS.fullmatch(text):
        return float(text.replace(",", ".") if text[-4] == mark else text[:-4] + text[-3:])
    for own, pattern in _NUMBERS.items():
        if pattern.fullmatch(text):
            with contextlib.suppress(ValueError):
                return float(re.sub(rf"[^\deE+\-{own}]", "", text).replace(",", "."))
    return np.nan
