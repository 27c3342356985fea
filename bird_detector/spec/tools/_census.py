"""Options that the tools for colonies, change and agencies share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..options import Kind, Options, StrPath, option
from ._shared import overwrite_option, species_field_option

INDIVIDUALS, NESTS, PAIRS = "individuals", "nests", "pairs"
PAGES = ("html", "pdf")

#: The tables that ``colonies`` and ``change`` write.
COLONIES, GROUND, CHANGE, TREND = "colonies", "ground", "change", "trend"

#: What became of a colony's ground, and its colour on maps.
GAINED, KEPT, LOST, NOT_COMPARED = "gained", "kept", "lost", "not compared"
GROUND_COLOURS = {GAINED: "#0072b2", KEPT: "#f0e442", LOST: "#d55e00", NOT_COMPARED: "#999999"}

_EACH = " Give one for all surveys, or one for each."


def surveys_option() -> Any:
    help = "Survey GeoPackages, or any layers with a point for each bird. Several make a season."
    return option(Kind.VECTOR, "Birds", help, positional=True, many=True)


def coverages_option() -> Any:
    help = "Polygons of the ground that was searched, for layers that are not survey GeoPackages." + _EACH
    return option(Kind.VECTOR, "Ground searched", help, None, many=True, advanced=True)


def dates_option() -> Any:
    return option(Kind.TEXT, "Date", "The day of the flight, as YYYY-MM-DD." + _EACH, None, many=True)


@dataclass(frozen=True)
class OutlineOptions(Options):
    gap: float | None = option(
        Kind.NUMBER,
        "Largest gap, in metres",
        "Birds of one species this near each other are in one colony. Left empty, it follows their spacing.",
        None,
        minimum=0.05,
        maximum=1000,
        advanced=True,
    )
    min_birds: int = option(
        Kind.INTEGER, "Smallest colony", "Fewer birds than this make no colony.", 20, minimum=3, advanced=True
    )
    species_field: str | None = species_field_option()
    overwrite: bool = overwrite_option()


@dataclass(frozen=True)
class SeasonOptions(Options):
    """What ``export`` and ``report`` both take, so that their figures agree."""

    site: str | Sequence[str] | None = option(Kind.TEXT, "Site", "The site's name." + _EACH, None, many=True)
    date: str | Sequence[str] | None = dates_option()
    time: str | Sequence[str] | None = option(
        Kind.TEXT, "Time", "The local time of the flight, as HH:MM." + _EACH, None, many=True
    )
    observer: str | Sequence[str] | None = option(
        Kind.TEXT, "Observer", "Who made the survey." + _EACH, None, many=True
    )
    notes: str | Sequence[str] | None = option(
        Kind.TEXT, "Notes", "Weather, tide, disturbance and the like." + _EACH, None, many=True
    )
    species_table: StrPath | None = option(
        Kind.FILE,
        "Species table",
        "A table with the column 'species', and any of 'code', 'scientific_name', 'factor' and 'sensitive'. "
        "A species that it lists and that was not seen is reported as zero.",
        None,
        extensions=("csv", "xlsx"),
    )
    pairs: str | Sequence[str] | None = option(
        Kind.TEXT,
        "Pairs for each bird",
        "A species and its factor, such as Royal Tern=0.67. Without a factor, no pairs are reported.",
        None,
        many=True,
    )
    sensitive: str | Sequence[str] | None = option(
        Kind.TEXT, "Sensitive species", "Species whose positions are hidden, or 'all'.", None, many=True
    )
    coarsen: float = option(
        Kind.NUMBER,
        "Grid for sensitive species, in metres",
        "Sensitive species are placed only to a square of this size.",
        10_000,
        minimum=10,
        maximum=100_000,
        advanced=True,
    )
    unit: str = option(
        Kind.CHOICE,
        "Unit",
        "What the points stand for. Choose nests only if a person marked nests.",
        INDIVIDUALS,
        choices=(INDIVIDUALS, NESTS),
        advanced=True,
    )
    coverage: StrPath | Sequence[StrPath] | None = coverages_option()
