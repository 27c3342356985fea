"""Species lists: the codes, names and colours of birds."""

from __future__ import annotations

import colorsys
import functools
import re
import unicodedata
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .errors import InputError
from .options import StrPath
from .rows import WORKBOOKS, Column, find_cells, read_text, split_text, tidy

LISTS = Path(__file__).with_name("species_lists")
MAX_LIST_BYTES = 8 * 1024**2

#: The headings of a column of species, in a list or a layer.
SPECIES_HEADINGS = ("species", "espece", "especie", "species_name", "label")
_NAMES = ("english_name", "primary_com_name", "vernacular_name", "nom_commun", "nom_vernaculaire", "nombre_comun")
_LATIN = ("sci_name", "latin_name", "nom_scientifique", "nom_latin", "nombre_cientifico")
LIST_COLUMNS = (
    Column("common_name", aliases=(*_NAMES, *SPECIES_HEADINGS, "name", "nom", "nombre")),
    Column("code", aliases=("species_code", "agency_code", "alpha_code", "spec", "codigo"), required=False),
    Column("scientific_name", aliases=_LATIN, required=False),
    Column("age", aliases=("edad",), required=False),
    Column("behaviour", aliases=("behavior", "comportement", "comportamiento"), required=False),
    Column("colour", aliases=("color", "couleur"), required=False),
)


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
    """The names that ``load_list`` takes in place of a file."""
    return sorted(path.stem for path in LISTS.glob("*.csv"))


def load_list(name: StrPath) -> tuple[Species, ...]:
    """A bundled list or a CSV file, in its own order. Every class has a name of its own, and a colour."""
    path = LISTS / f"{name}.csv" if str(name) in bundled_lists() else Path(name)
    if not path.is_file():
        raise InputError(f"There is no species list '{name}'. Give a CSV file or one of: {', '.join(bundled_lists())}.")
    if path.suffix.lower() in WORKBOOKS:
        raise InputError(f"{path.name} is a workbook, and a species list is text. Save it as CSV.")
    cells = find_cells(path, split_text(path, read_text(path, MAX_LIST_BYTES)), LIST_COLUMNS)
    listed: dict[str, Species] = {}
    for row, line in enumerate(cells.lines):
        where = f"{path.name}, line {line}"
        species = _species(where, {name: tidy(texts[row]) for name, texts in cells.columns.items()})
        if listed.setdefault(fold(species.common_name), species) != species:
            raise InputError(
                f"{where}: the name '{species.common_name}' repeats. Give each class a name of its own, such as "
                "'Brown Pelican Adult' and 'Brown Pelican Chick'."
            )
    if not listed:
        raise InputError(f"{path.name} lists no species. Add a row for each.")
    return tuple(listed.values())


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
    return _bundled().get(key) or Species("", name, colour=_own_colour(name))


def fold(name: str) -> str:
    """What two spellings of a name have in common."""
    plain = unicodedata.normalize("NFKC", name).replace("\u2019", "'")
    return tidy(re.sub(r"[-_\u2010-\u2013]", " ", plain)).casefold().rstrip(".")


@functools.cache
def _bundled() -> dict[str, Species]:
    return {fold(species.common_name): species for name in bundled_lists() for species in load_list(name)}


def _own_colour(name: str) -> str:
    red, green, blue = (round(255 * c) for c in colorsys.hsv_to_rgb(zlib.crc32(name.encode()) / 2**32, 0.8, 0.95))
    return f"#{red:02x}{green:02x}{blue:02x}"


def _species(where: str, cells: dict[str, str]) -> Species:
    name, colour = cells["common_name"], cells.get("colour", "").lower()
    if not name:
        raise InputError(f"{where}: there is no common name. Name the class, or delete the row.")
    if colour and not re.fullmatch(r"#?[0-9a-f]{6}", colour):
        raise InputError(f"{where}: '{colour}' is no colour. Write it as #rrggbb, such as #42d4f4, or leave it empty.")
    return Species(**{"code": "", **cells, "colour": "#" + colour[-6:] if colour else _own_colour(name)})
