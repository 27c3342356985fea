"""Species lists: the codes, names and colours of birds."""

from __future__ import annotations

import colorsys
import csv
import functools
import re
import unicodedata
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .text import tidy

LISTS = Path(__file__).with_name("species_lists")

#: The headings of a column of species, in a list or a layer.
SPECIES_HEADINGS = ("species", "espece", "especie", "species_name", "label")
#: The fields that may hold a layer's species, the likeliest first. Shapefiles cut names short.
SPECIES_FIELDS = (*SPECIES_HEADINGS, "common_name", "common_nam", "species_na", "class")


@dataclass(frozen=True)
class Species:
    """One class of a list. ``common_name`` is what a survey's ``species`` holds; a bird's ages share a code."""

    code: str
    common_name: str
    scientific_name: str = ""
    age: str = ""
    behaviour: str = ""
    colour: str = ""


UNIDENTIFIED = Species("UNBI", "Unidentified bird", "Aves", colour="#ffe119")
UNNAMED = ("", "bird", "unidentified bird")  #: its spellings, folded


def bundled_lists() -> list[str]:
    """The names that serve in place of a file."""
    return sorted(path.stem for path in LISTS.glob("*.csv"))


def bundled_list(name: str) -> tuple[Species, ...]:
    with (LISTS / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return tuple(Species(**row) for row in csv.DictReader(file))


def lookup(name: str, listed: Sequence[Species] = ()) -> Species:
    """The species of this name in ``listed``, or else in a bundled list.

    In ``listed`` a code or a scientific name serves too, if only one class has it. Any other name gets a colour of
    its own and no code: codes are never made up.
    """
    key = fold(name)
    if key in UNNAMED:
        return UNIDENTIFIED
    for field in ("common_name", "code", "scientific_name"):
        matches = [species for species in listed if fold(getattr(species, field)) == key]
        if len(matches) == 1:
            return matches[0]
    return _bundled().get(key) or Species("", name, colour=own_colour(name))


def fold(name: str) -> str:
    """What two spellings of a name have in common."""
    plain = unicodedata.normalize("NFKC", name).replace("\u2019", "'")
    return tidy(re.sub(r"[-_\u2010-\u2013]", " ", plain)).casefold().rstrip(".")


@functools.cache
def _bundled() -> dict[str, Species]:
    return {fold(species.common_name): species for name in bundled_lists() for species in bundled_list(name)}


def own_colour(name: str) -> str:
    red, green, blue = (round(255 * c) for c in colorsys.hsv_to_rgb(zlib.crc32(name.encode()) / 2**32, 0.8, 0.95))
    return f"#{red:02x}{green:02x}{blue:02x}"
