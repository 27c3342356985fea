from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..options import Kind, Options, Output, StrPath, Tool, option
from ._shared import birds_option, coverage_option, overwrite_option, species_field_option


def zones_option() -> Any:
    return option(Kind.VECTOR, "Zones", "Polygons to count in, such as islands or colonies, in any CRS.", None)


def zone_field_option() -> Any:
    help = "The field that names each zone. Left empty, it is the one called 'zone' or 'name'."
    return option(Kind.FIELD, "Zone name field", help, None, parent="zones")


@dataclass(frozen=True)
class CountOptions(Options):
    input: StrPath = birds_option()
    output: StrPath = option(
        Kind.OUTPUT_LAYER, "Counts", "A table with a row for each species, in each zone.", extensions=("csv",)
    )
    zones: StrPath | None = zones_option()
    zone_field: str | None = zone_field_option()
    precision: float = option(
        Kind.NUMBER,
        "Wanted precision (%)",
        "The table says how many more plots would narrow each interval to this much either way.",
        5.0,
        minimum=0.1,
        maximum=100,
    )
    totals: bool = option(Kind.FLAG, "Add totals", "Add rows for all birds together, and for the whole survey.", False)
    species: str | Sequence[str] = option(
        Kind.TEXT,
        "Species looked for",
        "These species get a row, with a zero if none were seen.",
        (),
        many=True,
        advanced=True,
    )
    plots: StrPath | None = option(
        Kind.VECTOR, "Plots", "The checked plots, if they are not in the birds' own GeoPackage.", None, advanced=True
    )
    species_field: str | None = species_field_option()
    coverage: StrPath | None = coverage_option()
    overwrite: bool = overwrite_option()


TOOL = Tool(
    command="count",
    title="Count birds",
    help="Count birds by species and zone, with densities.\n\n"
    "Rejected birds are left out. If sample plots have been checked, each count also gets a corrected total and a "
    "95 % interval. Otherwise it is marked 'uncorrected'.",
    group="Count",
    options=CountOptions,
    module="census.count",
    outputs=(
        Output("count", Kind.INTEGER, "Number of birds"),
        Output("estimate", Kind.INTEGER, "Corrected total"),
        Output("low", Kind.INTEGER, "Lower end of the 95 % interval"),
        Output("high", Kind.INTEGER, "Upper end of the 95 % interval"),
        Output("rows", Kind.TEXT, "Counts by species, as JSON"),
    ),
)
