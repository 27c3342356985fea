"""A document as a web page or a PDF, by its file's extension."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from reportlab.graphics import renderSVG

from ...storage.pages import data_uri, render_page
from .content import FONT, Block, Chart


def write_document(title: str, blocks: Sequence[Block], path: Path) -> None:
    if path.suffix.lower() == ".pdf":
        from .pdf import write_pdf

        write_pdf(title, blocks, path)
        return
    named = [(type(block).__name__, block) for block in blocks]
    page = render_page(Path(__file__).with_name("page.html"), title=title, blocks=named, data_uri=data_uri, svg=_svg)
    path.write_text(page, encoding="utf-8")


def _svg(chart: Chart) -> bytes:
    fonts = {FONT: {"font-family": "'DejaVu Sans', Verdana, sans-serif"}}
    return renderSVG.drawToString(chart.drawing, fontHacks=fonts).encode()
