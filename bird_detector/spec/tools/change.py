from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..options import Kind, Options, Output, StrPath, Tool, option
from ._census import GROUND, PAGES, OutlineOptions, coverages_option, dates_option
from .count import zone_field_option, zones_option


@dataclass(frozen=True)
class _Files(Options):
    input: StrPath = option(Kind.VECTOR, "Before", "The earlier survey, or any layer of birds.", positional=True)
    after: StrPath | Sequence[StrPath] = option(
        Kind.VECTOR, "After", "The later survey. Give several for a trend.", positional=True, many=True
    )
    output: StrPath = option(
        Kind.OUTPUT_LAYER,
        "Change",
        "A GeoPackage holds the map of ground gained, kept and lost, and the tables. A CSV file holds the counts.",
        extensions=("gpkg", "csv"),
        table=GROUND,
        style="ground",
    )
    page: StrPath | None = option(
        Kind.OUTPUT_FILE,
        "Page",
        "The tables, maps and trend plot as a page. Left empty, it goes beside the result.",
        None,
        extensions=PAGES,
    )
    zones: StrPath | None = zones_option()
    zone_field: str | None = zone_field_option()
    date: str | Sequence[str] | None = dates_option()
    coverage: StrPath | Sequence[StrPath] | None = coverages_option()


@dataclass(frozen=True)
class ChangeOptions(OutlineOptions, _Files):
    pass


TOOL = Tool(
    command="change",
    title="Compare surveys",
    help="Compare surveys by species and zone, only where all of them saw the ground.\n\n"
    "The change has an interval where both surveys have checked plots. With three or more dates, the first is "
    "compared with the last, and a trend covers them all.",
    group="Map and report",
    options=ChangeOptions,
    module="census.change",
    outputs=(Output("change", Kind.INTEGER, "Change in birds"),),
)
