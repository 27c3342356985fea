"""Dates as people spell them."""

from __future__ import annotations

import datetime
import re
import unicodedata

from .errors import InputError

#: How the months' names begin in English, French, Spanish, Portuguese and German.
_MONTHS = "jan|ene feb|fev mar apr|avr|abr may|mai jun|juin jul|juil aug|aou|ago sep|set oct|out|okt nov dec|dic|dez"


def read_date(text: object) -> str:
    """As YYYY-MM-DD, if it reads one way only."""
    dates = {date for date in date_readings(str(text)) if date}
    if len(dates) != 1:
        raise InputError(f"'{text}' is not a date that reads one way only. Give it as YYYY-MM-DD.")
    return dates.pop().isoformat()


def date_readings(text: str) -> tuple[datetime.date | None, datetime.date | None]:
    """What it means where days come first, and where months do. A time after it is ignored."""
    text = "".join(c for c in unicodedata.normalize("NFKD", text[:100]).lower() if not unicodedata.combining(c)).strip()
    text = re.sub(r"[t ]\d\d?:\d\d.*", "", text).strip()
    numbers = re.findall(r"\d+", re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", text))
    months = [str(n) for n, name in enumerate(_MONTHS.split(), 1) if re.search(f"(?<![a-z])({name})", text)]
    if len(months) == 1 and len(numbers) == 2:
        numbers.insert(1, months[0])
    elif len(numbers) != 3 or re.search(r"[a-z]|^\d\d-\d\d-\d\d$", text):  # 24-05-01 may start with its year
        return None, None
    first, second, third = numbers
    date = _date(first, second, third) if len(first) == 4 else _date(third, second, first)
    if months or len(first) == 4 or "." in text:  # nobody puts the month first with points
        return date, date
    return date, _date(third, first, second)


def _date(year: str, month: str, day: str) -> datetime.date | None:
    try:
        date = datetime.datetime.strptime(f"{year} {month} {day}", "%y %m %d" if len(year) == 2 else "%Y %m %d").date()
    except ValueError:
        return None
    return date if 1800 < date.year < 2200 else None
