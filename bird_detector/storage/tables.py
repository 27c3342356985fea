"""Writing tables that people open in spreadsheets."""

from __future__ import annotations

from pathlib import Path

import pandas as pd


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    texts = table.select_dtypes(["object", "string"])
    safe = {name: texts[name].astype("string").str.replace(r"^([=+\-@\t\r])", r"'\1", regex=True) for name in texts}
    table.assign(**safe).to_csv(path, index=False, encoding="utf-8", lineterminator="\n")
