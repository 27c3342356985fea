"""Species lists: the codes, names and colours of birds."""

from __future__ import annotations

import colorsys
import csv
import functools
import io
import re
import unicodedata
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .errors import InputError
from .options import StrPath

LISTS = Path(__file__).with_name("species_lists")
MAX_LIST_BYTES = 5_000_000

#: What a list's columns may be headed, in lower case and letters only.
_HEADINGS = {
    "code": ("code", "speciescode", "alphacode"),
    "common_name": ("commonname", "englishname", "name", "species"),
    "scientific_name": ("scientificname", "latinname"),
    "age": ("age",),
    "behaviour": ("behaviour", "behavior"),
    "colour": ("colour", "color"),
}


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


def bundled_lists() -> list[str]:
    """The names that ``load_list`` takes in place of a file."""
    return sorted(path.stem for path in LISTS.glob("*.csv"))


def load_list(name: StrPath) -> tuple[Species, ...]:
    """A bundled list or a CSV file, in its own order. Every class has a name of its own, and a colour."""
    path = LISTS / f"{name}.csv" if str(name) in bundled_lists() else Path(name)
    if not path.is_file():
        raise InputError(f"There is no species list '{name}'. Give a CSV file or one of: {', '.join(bundled_lists())}.")
    if path.stat().st_size > MAX_LIST_BYTES:
        raise InputError(f"{path.name} is over {MAX_LIST_BYTES / 1e6:g} MB. Keep only your region's species in it.")
    try:
        rows = _rows(unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig")), path)
    except (OSError, UnicodeDecodeError, csv.Error) as error:
        raise InputError(f"{path.name} cannot be read ({error}). Save it as 'CSV UTF-8'.") from error
    listed: dict[str, Species] = {}
    for where, cells in rows:
        species = _species(where, cells)
        if listed.setdefault(_key(species.common_name), species) != species:
            raise InputError(
                f"{where} repeats the name '{species.common_name}'. Give each class a name of its own, such as "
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
    key = _key(name)
    if key in ("", "bird", _key(UNIDENTIFIED.common_name)):
        return UNIDENTIFIED
    for field in ("common_name", "code", "scientific_name"):
        matches = [species for species in listed if _key(getattr(species, field)) == key]
        if len(matches) == 1:
            return matches[0]
    return _bundled().get(key) or Species("", name, colour=_own_colour(name))


@functools.cache
def _bundled() -> dict[str, Species]:
    return {_key(species.common_name): species for name in bundled_lists() for species in load_list(name)}


def _key(name: str) -> str:
    return " ".join(re.sub(r"[-_]", " ", name).split()).casefold()


def _own_colour(name: str) -> str:
    red, green, blue = (round(255 * c) for c in colorsys.hsv_to_rgb(zlib.crc32(name.encode()) / 2**32, 0.8, 0.95))
    return f"#{red:02x}{green:02x}{blue:02x}"


def _rows(text: str, path: Path) -> list[tuple[str, dict[str, str]]]:
    """The filled rows under the header, each with its place in the file. The header tells the separator."""
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=False)
        rows = [(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader]
        headers = [(i, columns) for i, (_, row) in enumerate(rows[:20]) if "common_name" in (columns := _columns(row))]
        if not headers:
            continue
        start, columns = max(headers, key=lambda header: len(header[1]))
        header, found = rows[start][1], []
        for line, row in rows[start + 1 :]:
            where = f"Line {line} of {path.name}"
            if any(row[len(header) :]):
                raise InputError(f"{where} has more cells than the header. Put quotes around text with '{separator}'.")
            cells = {field: row[i] if i < len(row) else "" for field, i in columns.items()}
            if any(cells.values()) and row != header:
                found.append((where, cells))
        return found
    raise InputError(f"{path.name} has no column 'common_name'. Head its columns: {', '.join(_HEADINGS)}.")


def _columns(row: Sequence[str]) -> dict[str, int]:
    headings = [re.sub(r"[^a-z]", "", cell.casefold()) for cell in row]
    places = {field: [headings.index(n) for n in names if n in headings] for field, names in _HEADINGS.items()}
    return {field: found[0] for field, found in places.items() if found}


def _species(where: str, cells: dict[str, str]) -> Species:
    name, colour = cells["common_name"], cells.get("colour", "").lower()
    if not name:
        raise InputError(f"{where} has no common name. Name the class, or delete the row.")
    if colour and not re.fullmatch(r"#?[0-9a-f]{6}", colour):
        raise InputError(f"{where} has the colour '{colour}'. Write it as #rrggbb, such as #42d4f4, or leave it empty.")
    return Species(**{"code": "", **cells, "colour": "#" + colour[-6:] if colour else _own_colour(name)})
