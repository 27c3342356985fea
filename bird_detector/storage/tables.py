"""Writing tables that people open in spreadsheets."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from ..spec.text import as_text


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    texts = table.select_dtypes(["object", "string", "category"])
    table = table.assign(**{name: _as_text(texts[name]) for name in texts})
    table.to_csv(path, header=list(_as_text(table.columns)), index=False, encoding="utf-8", lineterminator="\n")


def _as_text(values: pd.Series | pd.Index) -> pd.Series:
    codes, texts = pd.factorize(values.astype("string"))
    return pd.array([as_text(text) for text in texts], "string").take(codes, allow_fill=True)
