"""Charts of counts. A table of counts has the columns ``species``, ``count``, ``estimate``, ``low`` and ``high``."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping

import numpy as np
import pandas as pd
from reportlab.graphics.shapes import Circle, Drawing, Line, PolyLine, Rect, String
from reportlab.lib.colors import HexColor, white

from ..density import round_up
from .content import FONT, WIDTH, Chart, font, number

_INK, _GRID = HexColor("#1c2329"), HexColor("#dde2e6")
_MOST_BARS, _MOST_PANELS = 25, 8
_MARKS = " A black dot is the corrected estimate, and its line the 95 % interval."


def bar_chart(counts: pd.DataFrame, colours: Mapping[str, str], unit: str) -> Chart:
    shown = counts[:_MOST_BARS]
    left, width, foot, row = 140, WIDTH - 185, 16, 17
    drawing = Drawing(WIDTH, foot + row * len(shown))
    ticks = _ticks(shown)
    scale = width / ticks[-1]
    for tick in ticks:
        drawing.add(Line(left + tick * scale, foot - 3, left + tick * scale, drawing.height, strokeColor=_GRID))
        drawing.add(_label(left + tick * scale, 3, number(tick), "middle"))
    for i, bar in enumerate(shown.to_dict("records")):
        y = drawing.height - row * (i + 0.5)
        drawing.add(_label(left - 6, y - 2.5, _short(bar["species"], 32), "end"))
        colour = HexColor(colours[bar["species"]])
        drawing.add(Rect(left, y - 5.5, bar["count"] * scale, 11, fillColor=colour, strokeColor=None))
        end = bar["count"]
        if not pd.isna(bar["estimate"]):
            drawing.add(Line(left + bar["low"] * scale, y, left + bar["high"] * scale, y, strokeColor=_INK))
            drawing.add(Circle(left + bar["estimate"] * scale, y, 1.8, fillColor=_INK, strokeColor=None))
            end = max(end, bar["high"])
        drawing.add(_label(left + end * scale + 5, y - 2.5, number(bar["count"])))
    caption = f"Bars and their numbers are the {unit} observed." + _MARKS * bool(shown.estimate.notna().any())
    return Chart(drawing, caption + f" The {_MOST_BARS} commonest species are shown." * (len(counts) > _MOST_BARS))


def trend_charts(counts: pd.DataFrame, colours: Mapping[str, str], unit: str) -> list[Chart]:
    """A panel for each species, by the column ``date``. Each chart fits a page."""
    counts = counts[counts["count"].notna()]
    days = pd.to_datetime(counts.date).to_numpy("datetime64[D]").astype(float)
    counts = counts.assign(along=(days - days.min()) / max(np.ptp(days), 1) if len(days) else 0)
    series = [own for _, own in counts.groupby("species", sort=False) if own["count"].any()]
    charts = []
    for first in range(0, len(series), _MOST_PANELS):
        part = series[first : first + _MOST_PANELS]
        columns, height = min(len(series), 2), 120 if len(series) > 1 else 180
        drawing = Drawing(WIDTH, height * -(-len(part) // columns))
        for i, own in enumerate(part):
            corner = WIDTH / columns * (i % columns), drawing.height - height * (i // columns + 1)
            _panel(drawing, corner, (WIDTH / columns, height), own, colours[own.species.iloc[0]])
        caption = f"Lines join the {unit} observed. Each species has its own scale."
        charts.append(Chart(drawing, caption + _MARKS * bool(counts.estimate.notna().any())))
    return charts


def _panel(
    drawing: Drawing, corner: tuple[float, float], size: tuple[float, float], counts: pd.DataFrame, colour: str
) -> None:
    left, foot, width, height = corner[0] + 42, corner[1] + 20, size[0] - 68, size[1] - 42
    ticks = _ticks(counts, 4)
    scale = height / ticks[-1]
    drawing.add(_label(left, foot + height + 8, _short(counts.species.iloc[0], 40), size=8.5))
    for tick in ticks:
        drawing.add(Line(left - 5, foot + tick * scale, left + width + 5, foot + tick * scale, strokeColor=_GRID))
        drawing.add(_label(left - 8, foot + tick * scale - 2.5, number(tick), "end", 6.5))
    xs, ys = left + counts.along.to_numpy() * width, foot + counts["count"].to_numpy(float) * scale
    drawing.add(PolyLine(np.column_stack([xs, ys]).ravel().tolist(), strokeColor=HexColor(colour), strokeWidth=1.5))
    free = -np.inf
    for x, y, visit in zip(xs.tolist(), ys.tolist(), counts.to_dict("records"), strict=True):
        drawing.add(Circle(x, y, 2.8, fillColor=HexColor(colour), strokeColor=white, strokeWidth=0.5))
        if not pd.isna(visit["estimate"]):
            drawing.add(Line(x, foot + visit["low"] * scale, x, foot + visit["high"] * scale, strokeColor=_INK))
            drawing.add(Circle(x, foot + visit["estimate"] * scale, 1.6, fillColor=_INK, strokeColor=None))
        if x == xs[-1] or free <= x <= xs[-1] - 44:
            drawing.add(_label(x, foot - 11, visit["date"], "middle", 6.5))
            free = x + 44


def _ticks(counts: pd.DataFrame, most: int = 5) -> list[float]:
    top = max(counts["count"].max(), counts.high.fillna(0).max(), 1)
    step = round_up(max(top / most, 1))
    return np.arange(0, top + step, step).tolist()


def _short(text: str, length: int) -> str:
    return textwrap.wrap(text, length, max_lines=1, placeholder="\u2026")[0]


def _label(x: float, y: float, text: str, anchor: str = "start", size: float = 7.5) -> String:
    return String(x, y, text, fontName=font(FONT), fontSize=size, fillColor=_INK, textAnchor=anchor)
