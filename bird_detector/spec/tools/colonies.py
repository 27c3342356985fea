from __future__ import annotations

from dataclasses import dataclass

from ..options import Kind, Options, Output, StrPath, Tool, option
from ._census import COLONIES, OutlineOptions
from ._shared import birds_option, coverage_option


@dataclass(frozen=True)
class _Files(Options):
    input: StrPath = birds_option()
    output: StrPath = option(
        Kind.OUTPUT_LAYER,
        "Colonies",
        "Where the outlines go.",
        extensions=("gpkg", "shp", "geojson", "fgb"),
        table=COLONIES,
        style="colonies",
    )
    density: StrPath | None = option(
        Kind.OUTPUT_LAYER,
        "Density",
        "A raster of birds a square metre. Left empty, it goes beside the outlines.",
        None,
        extensions=("tif", "tiff"),
        style="density",
    )


@dataclass(frozen=True)
class ColoniesOptions(OutlineOptions, _Files):
    cell: float | None = option(
        Kind.NUMBER,
        "Density cell, in metres",
        "The side of the raster's cells. Left empty, it follows the birds' spacing.",
        None,
        minimum=0.05,
        maximum=100_000,
        advanced=True,
    )
    coverage: StrPath | None = coverage_option()


TOOL = Tool(
    command="colonies",
    title="Map colonies",
    help="Outline each species' colonies, and map the birds' density.\n\n"
    "Each outline has its count, area, density and nearest-neighbour distance, in true metres. Scattered birds, "
    "flying birds and rejected ones make no colony.",
    group="Map and report",
    options=ColoniesOptions,
    module="census.colonies",
    outputs=(
        Output("colonies", Kind.INTEGER, "Number of colonies"),
        Output("count", Kind.INTEGER, "Birds in colonies"),
    ),
)
