"""Species lists: the codes, names and colours of birds."""

from __future__ import annotations

import colorsys
import csv
import functools
import zlib
from dataclasses import dataclass
from pathlib import Path

LISTS = Path(__file__).with_name("species_lists")


@dataclass(frozen=True)
class Species:
    code: str
    common_name: str
    scientific_name: str = ""
    age: str = ""
    behaviour: str = ""
    colour: str = ""


UNIDENTIFIED = Species("UNID", "Unidentified bird", "Aves", colour="#ffe119")


@functools.cache
def _bundled() -> dict[str, Species]:
    known = {"bird": UNIDENTIFIED, UNIDENTIFIED.common_name.casefold(): UNIDENTIFIED}
    for path in sorted(LISTS.glob("*.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            known.update((row["common_name"].casefold(), Species(**row)) for row in csv.DictReader(file))
    return known


def lookup(name: str) -> Species:
    """The listed species of this name. Any other gets a colour of its own and no code: codes are never made up."""
    red, green, blue = (round(255 * c) for c in colorsys.hsv_to_rgb(zlib.crc32(name.encode()) / 2**32, 0.8, 0.95))
    return _bundled().get(name.casefold(), Species("", name, colour=f"#{red:02x}{green:02x}{blue:02x}"))
