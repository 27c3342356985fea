"""Reading a user's species list. QGIS waits for it, so it imports little."""

from __future__ import annotations

import dataclasses
import json
import re

from ..spec.errors import InputError
from ..spec.options import StrPath, split_source
from ..spec.species import SPECIES_HEADINGS, Species, bundled_list, bundled_lists, fold, own_colour
from ..spec.text import tidy
from .rows import Column, read_cells

MAX_LIST_BYTES = 8 * 1024**2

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


def load_list(name: StrPath) -> tuple[Species, ...]:
    """A bundled list or a table, in its own order. Every class has a name of its own, and a colour."""
    if str(name) in bundled_lists():
        return bundled_list(str(name))
    path = split_source(name)[0]
    if not path.is_file():
        raise InputError(f"There is no species list '{name}'. Give a table or one of: {', '.join(bundled_lists())}.")
    cells = read_cells(name, LIST_COLUMNS, limit=MAX_LIST_BYTES)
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


def tell_list(name: str) -> None:
    """Answer the plugin, in a line of ``spec.messages``."""
    try:
        print(json.dumps({"type": "result", "values": {"species": [*map(dataclasses.asdict, load_list(name))]}}))
    except InputError as error:
        print(json.dumps({"type": "error", "text": str(error)}))
        raise SystemExit(error.exit_status) from None


def _species(where: str, cells: dict[str, str]) -> Species:
    name, colour = cells["common_name"], cells.get("colour", "").lower()
    if not name:
        raise InputError(f"{where}: there is no common name. Name the class, or delete the row.")
    if colour and not re.fullmatch(r"#?[0-9a-f]{6}", colour):
        raise InputError(f"{where}: '{colour}' is no colour. Write it as #rrggbb, such as #42d4f4, or leave it empty.")
    return Species(**{"code": "", **cells, "colour": "#" + colour[-6:] if colour else own_colour(name)})
