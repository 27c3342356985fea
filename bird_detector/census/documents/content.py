"""What a document is made of. All text is plain text: each format escapes it."""

from __future__ import annotations

import importlib.util
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import pandas as pd
from reportlab.graphics.shapes import Drawing
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

NONE = "\u2013"
WIDTH = 490  #: of a page's text, in points
FONT, BOLD = "DejaVuSans", "DejaVuSans-Bold"


@dataclass(frozen=True)
class Heading:
    text: str
    level: Literal[2, 3] = 2


@dataclass(frozen=True)
class Text:
    text: str
    kind: Literal["body", "note", "warning"] = "body"


@dataclass(frozen=True)
class Headline:
    figures: Sequence[tuple[str, str]]  #: each with what it means


@dataclass(frozen=True)
class Table:
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    texts: int = 1  #: so many columns hold text, and the rest numbers
    total: bool = False  #: whether the last row sums the others up


@dataclass(frozen=True)
class Picture:
    jpeg: bytes
    description: str
    legend: Sequence[tuple[str, str]]  #: colours, and what they stand for
    caption: str = ""


@dataclass(frozen=True)
class Chart:
    drawing: Drawing
    caption: str


Block = Heading | Text | Headline | Table | Picture | Chart


def number(value: Any, form: str = ",.0f") -> str:
    return NONE if pd.isna(value) else format(value, form if value else form.replace("+", "")).replace("-", "\u2212")


def interval(low: Any, high: Any, form: str = ",.0f") -> str:
    return NONE if pd.isna(low) else f"{number(low, form)} to {number(high, form)}"


def font_file(name: str) -> str:
    """A font that Matplotlib ships, found without the second that importing it takes."""
    matplotlib = importlib.util.find_spec("matplotlib")
    return str(Path(str(matplotlib and matplotlib.origin)).with_name("mpl-data") / "fonts" / "ttf" / f"{name}.ttf")


def font(name: str) -> str:
    """The name, once ReportLab knows that font."""
    if name not in pdfmetrics.getRegisteredFontNames():
        pdfmetrics.registerFont(TTFont(name, font_file(name)))
    return name
