from __future__ import annotations

from dataclasses import dataclass

from ..options import Kind, Options, Output, StrPath, Tool, option
from ..survey import PLOTS
from ._shared import birds_option, coverage_option, overwrite_option, species_field_option

MOST_PLOTS = 10_000


@dataclass(frozen=True)
class SampleOptions(Options):
    input: StrPath = birds_option()
    output: StrPath = option(
        Kind.OUTPUT_LAYER,
        "Plots",
        "A copy of the survey with the plots in it. Give the survey's own file to add them there.",
        extensions=("gpkg",),
        table=PLOTS,
        style="plots",
    )
    percent: float | None = option(
        Kind.NUMBER,
        "Birds to check (%)",
        "The share of the birds that the plots hold. Left empty, it is 5 %, or 500 birds if that is more.",
        None,
        minimum=0.1,
        maximum=100,
    )
    ground: int | None = option(
        Kind.INTEGER,
        "Plots of open ground",
        "Plots spread evenly over the survey, which find flocks that were missed whole. Left empty, it is 60 to 200.",
        None,
        minimum=1,
        maximum=MOST_PLOTS,
    )
    more: int | None = option(
        Kind.INTEGER,
        "More plots",
        "Keep the survey's plots, and add this many.",
        None,
        minimum=1,
        maximum=MOST_PLOTS,
    )
    plot_size: float | None = option(
        Kind.NUMBER,
        "Largest plot (m)",
        "The side of a plot of open ground. Left empty, it is 40 bird lengths.",
        None,
        minimum=0.5,
        maximum=10_000,
        advanced=True,
    )
    seed: int = option(Kind.INTEGER, "Random seed", "The same seed draws the same plots.", 0, minimum=0, advanced=True)
    species_field: str | None = species_field_option()
    coverage: StrPath | None = coverage_option()
    overwrite: bool = overwrite_option()


TOOL = Tool(
    command="sample",
    title="Draw sample plots",
    help="Draw plots to check by eye, so that counts can be corrected.\n\n"
    "Plots fall mostly where birds were detected, but all surveyed ground has a chance. Name the species first. "
    "Then check the plots in the review panel, and count the birds.",
    group="Count",
    options=SampleOptions,
    module="census.sample",
    outputs=(
        Output("plots", Kind.INTEGER, "Number of plots"),
        Output("birds", Kind.INTEGER, "Birds in the plots"),
    ),
)
