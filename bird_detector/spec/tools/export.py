from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..options import Kind, Options, Output, StrPath, Tool, option
from ._census import OutlineOptions, SeasonOptions, surveys_option


@dataclass(frozen=True)
class _Files(Options):
    input: StrPath | Sequence[StrPath] = surveys_option()
    output: StrPath = option(Kind.OUTPUT_FILE, "Agency files", "The zip to send.", extensions=("zip",))


@dataclass(frozen=True)
class ExportOptions(OutlineOptions, SeasonOptions, _Files):
    crs: str | None = option(
        Kind.CRS, "Target CRS", "The CRS of the shapefiles and the GeoPackage. Left empty, it is the birds' own.", None
    )
    field_names: StrPath | None = option(
        Kind.FILE,
        "Agency's field names",
        "A table with our names in the column 'field', and the agency's in the column 'name'.",
        None,
        extensions=("csv", "xlsx"),
    )


TOOL = Tool(
    command="export",
    title="Export for an agency",
    help="Pack a survey, or a whole season, into one zip for an agency.\n\n"
    "It holds shapefiles, a GeoPackage, KML, counts for Excel and as CSV, and a Darwin Core Archive. It needs the "
    "site and the date, unless the survey records them.",
    group="Map and report",
    options=ExportOptions,
    module="census.export",
    outputs=(Output("count", Kind.INTEGER, "Number of birds"),),
)
