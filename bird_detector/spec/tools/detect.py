from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..options import Kind, Options, Output, StrPath, Tool, option
from ..survey import BIRDS, FORMATS
from ._shared import DetectorOptions


@dataclass(frozen=True)
class _Files(Options):
    input: StrPath | Sequence[StrPath] = option(
        Kind.IMAGERY, "Orthomosaic", "Orthomosaics, plain images, or a folder of them.", positional=True, many=True
    )
    output: StrPath = option(
        Kind.OUTPUT_LAYER,
        "Birds",
        "Where the birds go. A GeoPackage keeps the whole survey. Plain images need a CSV file.",
        extensions=tuple(FORMATS),
        table=BIRDS,
        style="birds",
    )


@dataclass(frozen=True)
class DetectOptions(DetectorOptions, _Files):
    classifier: StrPath | None = option(
        Kind.FILE,
        "Species classifier",
        "Name the birds with a classifier that was saved from the labels of an earlier survey.",
        None,
        extensions=("classifier",),
    )
    review: StrPath | None = option(
        Kind.VECTOR,
        "Earlier review",
        "A reviewed survey of the same imagery. Its confirmed, named, added and rejected birds are carried over.",
        None,
        advanced=True,
    )
    site: str | None = option(Kind.TEXT, "Site", "The site's name, kept with the survey.", None, advanced=True)
    date: str | None = option(
        Kind.TEXT, "Date", "The day of the flight, as YYYY-MM-DD, kept with the survey.", None, advanced=True
    )
    bands: str | None = option(
        Kind.TEXT,
        "Red, green and blue bands",
        "Band numbers, such as 3,2,1. Left empty, the file's own description is followed.",
        None,
        advanced=True,
    )


TOOL = Tool(
    command="detect",
    title="Detect birds",
    help="Find and count the birds of an orthomosaic.\n\n"
    "The result has one feature a bird, with its species and a score from 0 to 1. Birds should be at least 6 pixels "
    "long. The default model finds any bird and calls it 'Unidentified bird'; a regional model names species.",
    group="Detect",
    options=DetectOptions,
    module="pipelines.detect",
    outputs=(
        Output("count", Kind.INTEGER, "Number of birds"),
        Output("counts", Kind.TEXT, "Counts by species, as JSON"),
        Output("device", Kind.TEXT, "Device that ran the model"),
    ),
)
