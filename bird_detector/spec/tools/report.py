from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..options import Kind, Options, Output, StrPath, Tool, option
from ._census import PAGES, OutlineOptions, SeasonOptions, surveys_option
from ._shared import imagery_option


@dataclass(frozen=True)
class _Files(Options):
    input: StrPath | Sequence[StrPath] = surveys_option()
    output: StrPath = option(Kind.OUTPUT_FILE, "Report", "The report, as a web page or a PDF.", extensions=PAGES)
    pdf: StrPath | None = option(
        Kind.OUTPUT_FILE, "Report as PDF", "The same report as a PDF too.", None, extensions=("pdf",)
    )


@dataclass(frozen=True)
class ReportOptions(OutlineOptions, SeasonOptions, _Files):
    imagery: StrPath | Sequence[StrPath] | None = imagery_option()


TOOL = Tool(
    command="report",
    title="Write a report",
    help="Write the report of a survey, or of a whole season, as one page or PDF.\n\n"
    "It has a map, counts with their intervals, a chart, sample birds, how much was reviewed, and the methods.",
    group="Map and report",
    options=ReportOptions,
    module="census.report",
    outputs=(Output("count", Kind.INTEGER, "Number of birds"),),
)
