"""Users' text, on its way into and out of tables."""

from __future__ import annotations

import re
import unicodedata


def tidy(text: str) -> str:
    """Text with single spaces and composed accents, less the apostrophe that keeps it from being a formula."""
    text = re.sub(r"^'(?=[=+\-@\t\r])|[\x00\u200b\ufeff]", "", text)
    return " ".join(unicodedata.normalize("NFC", text).split())


def as_text(cell: str) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return "'" + cell if cell.startswith(tuple("=+-@\t\r")) else cell


def heading_key(heading: str) -> str:
    """What is left of a heading without its case, accents and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", heading[:200]).casefold()))
