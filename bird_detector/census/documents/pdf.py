"""A document's blocks as a PDF, which needs nothing of the system."""

from __future__ import annotations

import html
import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from reportlab import platypus, rl_config
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfgen.canvas import Canvas

from ...spec.install import version
from ...spec.messages import log
from .content import BOLD, FONT, WIDTH, Block, Chart, Heading, Headline, Picture, Table, Text, font

_INK, _GREY, _RULE = "#1c2329", "#55616b", "#9aa5ae"
_CELL_SIZE, _PADDING = 8, 4
_STYLES: dict[str | int, dict[str, Any]] = {
    1: {"fontName": BOLD, "fontSize": 18, "spaceAfter": 8},
    2: {"fontName": BOLD, "fontSize": 12.5, "spaceBefore": 16, "spaceAfter": 6, "keepWithNext": True},
    3: {"fontName": BOLD, "fontSize": 10, "spaceBefore": 12, "spaceAfter": 4, "keepWithNext": True},
    "body": {"fontSize": 9, "spaceAfter": 6},
    "note": {"fontSize": 7.5, "textColor": _GREY, "spaceBefore": 3, "spaceAfter": 6},
    "warning": {"fontSize": 9, "backColor": "#fff6e0", "borderPadding": 4, "spaceBefore": 8, "spaceAfter": 10},
    "figure": {"fontName": BOLD, "fontSize": 12},
    "cell": {"fontSize": _CELL_SIZE},
}


def write_pdf(title: str, blocks: Sequence[Block], path: Path) -> None:
    software = f"Bird Detector {version()}"

    def footer(canvas: Canvas, document: platypus.BaseDocTemplate) -> None:
        canvas.setFont(font(FONT), 7)
        canvas.setFillColor(_GREY)
        canvas.drawString((A4[0] - WIDTH) / 2, 28, software)
        canvas.drawRightString((A4[0] + WIDTH) / 2, 28, f"Page {document.page}")

    rl_config.useA85 = False  # it only makes pictures larger, and slowly
    margin = (A4[0] - WIDTH) / 2 - 6  # a frame has padding of its own
    sides = {"leftMargin": margin, "rightMargin": margin, "topMargin": 42, "bottomMargin": 46}
    document = platypus.SimpleDocTemplate(str(path), pagesize=A4, title=title, author="", creator=software, **sides)
    story = [_paragraph(title, 1)]
    for block in blocks:
        parts = list(_flowables(block))
        if isinstance(block, (Picture, Chart)):  # it stays on one page, with the headings above it
            while getattr(story[-1], "getKeepWithNext", bool)():
                parts.insert(0, story.pop())
            parts = [platypus.KeepTogether(parts)]
        elif isinstance(block, Table) and getattr(story[-1], "getKeepWithNext", bool)():  # a long one may break
            story[-1].keepWithNext = False
            story.insert(-1, platypus.CondPageBreak(130))
        story += parts
    document.build(story, onFirstPage=footer, onLaterPages=footer)
    texts = title + "".join(repr(block) for block in blocks if isinstance(block, (Heading, Text, Table)))
    if missing := sorted(c for c in set(texts) if ord(c) not in pdfmetrics.getFont(FONT).face.charToGlyph):
        log.warning("The PDF's font lacks the characters %s. The web page (.html) shows them.", " ".join(missing[:20]))


def _flowables(block: Block) -> Iterator[platypus.Flowable]:
    match block:
        case Heading():
            yield _paragraph(block.text, block.level)
        case Text():
            yield _paragraph(block.text, block.kind)
        case Headline():
            cells = [[_paragraph(value, "figure"), _paragraph(meaning, "cell")] for value, meaning in block.figures]
            whole = (0, 0), (-1, -1)
            style = [("BACKGROUND", *whole, "#f1f5f8"), ("INNERGRID", *whole, 4, "#ffffff"), ("VALIGN", *whole, "TOP")]
            widths = _widths([[value for value, _ in block.figures]], BOLD, 12, 0)
            yield platypus.Table([cells], widths, style=style, spaceBefore=4, spaceAfter=8)
        case Table():
            yield _table(block)
        case Picture():
            keys = (f'<font color="{colour}">\u25a0</font>&nbsp;{html.escape(text)}' for colour, text in block.legend)
            yield platypus.Paragraph(" &nbsp; ".join(keys), _style("cell", spaceBefore=5, spaceAfter=2))
            yield platypus.Image(io.BytesIO(block.jpeg), WIDTH, WIDTH, kind="proportional")
        case Chart():
            yield platypus.Spacer(0, 6)
            yield block.drawing
    if isinstance(block, (Picture, Chart)) and block.caption:
        yield _paragraph(block.caption, "note")


def _table(table: Table) -> platypus.Table:
    def cells(row: Sequence[str], name: str) -> list[platypus.Paragraph]:
        sides = [{"alignment": TA_RIGHT} if i >= table.texts else {} for i in range(len(row))]
        return [_paragraph(text, "cell", fontName=name, **side) for text, side in zip(row, sides, strict=True)]

    last = len(table.rows) - 1 if table.total else None
    rows = [cells(table.head, BOLD), *(cells(row, BOLD if i == last else FONT) for i, row in enumerate(table.rows))]
    whole = (0, 0), (-1, -1)
    style = [
        ("LINEBELOW", *whole, 0.4, "#e4e8eb"),
        ("LINEBELOW", (0, 0), (-1, 0), 1, _RULE),
        ("VALIGN", *whole, "BOTTOM"),
        ("TOPPADDING", *whole, 2),
        ("BOTTOMPADDING", *whole, 2),
        ("LEFTPADDING", *whole, _PADDING),
        ("RIGHTPADDING", *whole, _PADDING),
    ]
    words = [max(text.split(), key=len, default="") for text in table.head]
    widths = _widths([words, *table.rows], BOLD, _CELL_SIZE, table.texts)
    return platypus.Table(rows, widths, style=style, repeatRows=1, spaceAfter=6)


def _widths(rows: Sequence[Sequence[str]], name: str, size: float, texts: int) -> list[float]:
    """Columns that fill the page. Where room is short the longest texts wrap, and numbers do not."""
    needed = np.max([[pdfmetrics.stringWidth(cell, font(name), size) for cell in row] for row in rows], axis=0)
    needed += 2 * _PADDING + 1
    while needed.sum() > WIDTH and needed[:texts].max(initial=0) > 60:
        needed[needed[:texts].argmax()] *= 0.95
    return (needed + (WIDTH - needed.sum()) / len(needed)).tolist()


def _style(kind: str | int, **changes: Any) -> ParagraphStyle:
    values = {"fontName": FONT, "textColor": _INK, **_STYLES[kind], **changes}
    font(values["fontName"])
    return ParagraphStyle(str(kind), leading=1.35 * values["fontSize"], **values)


def _paragraph(text: str, kind: str | int, **changes: Any) -> platypus.Paragraph:
    return platypus.Paragraph(html.escape(text), _style(kind, **changes))
