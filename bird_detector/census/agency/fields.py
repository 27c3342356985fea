"""The names of the exported fields: what each means, what the agency calls it, and what fits a shapefile."""

from __future__ import annotations

import itertools
import re
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from ...spec.errors import InputError
from ...spec.options import StrPath
from ...storage.rows import Column
from ...storage.typed import read_table

MEANINGS = {
    "bird_id": "The point's number in this export",
    "colony_id": "The colony's number at its site and date, the largest first",
    "site": "The site's name",
    "date": "The day of the survey, as YYYY-MM-DD",
    "time": "The local time of the survey",
    "observer": "Who made the survey",
    "notes": "The observer's notes",
    "species": "The species' common name",
    "code": "The species' code; empty where none is known",
    "sci_name": "The scientific name of the species or group",
    "age": "The age of the birds of this class, if it has one",
    "behaviour": "What the birds of this class were doing, if it says",
    "unit": "What is counted: individuals, nests or pairs. Never add rows of different units",
    "count": "The number observed, without rejected detections. 0 is a true zero; empty is not known",
    "estimate": "The count corrected by checked plots; empty without them",
    "low": "The lower end of the estimate's 95 % interval",
    "high": "The upper end of the estimate's 95 % interval",
    "basis": "uncorrected, corrected, reviewed in full, not identified (nobody named the birds) or not surveyed",
    "factor": "The pairs for each bird or nest that the analyst stated",
    "area_ha": "The ground that was searched, in hectares; empty where it was not recorded",
    "visits": "The number of dates that the peak is the highest of",
    "status": "detected (by the model, unreviewed), or confirmed, corrected or added by a person",
    "score": "The model's confidence that this is a bird, from 0 to 1",
    "size_cm": "The longer side of the bird's box, in centimetres",
    "source": "The image that the bird was found in",
    "coarse_m": "For a sensitive species, the true position is within this many metres; empty where it is exact",
    "area_m2": "The colony's area, in square metres",
    "density": "The colony's count for each square metre",
    "nn_dist_m": "The median distance to the nearest neighbour of the same species, in metres",
}
_SHAPEFILE_LIMIT = 10
_RESERVED = ("fid", "geom", "geometry")


def read_names(path: StrPath | None) -> dict[str, str]:
    """From our name of a field, in lower case, to the agency's."""
    if not path:
        return {}
    columns = [
        Column("field", aliases=("ours", "our_name", "our_field", "from", "source", "old")),
        Column("name", aliases=("agency", "agency_name", "agency_field", "theirs", "to", "target", "new"), blanks=True),
    ]
    names: dict[str, str] = {}
    for line, field, name in read_table(path, columns).itertuples():
        if name and names.setdefault(field.casefold(), name) != name:
            raise InputError(f"{Path(path).name}, line {line}: '{field}' already has a name. Keep one row.")
    return names


def rename(tables: Mapping[str, pd.DataFrame], names: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """For each table, the name under which each of its fields is written."""
    fields = {table: list(frame.columns.drop("geometry", errors="ignore")) for table, frame in tables.items()}
    known = dict.fromkeys([*MEANINGS, *(field.casefold() for field in itertools.chain(*fields.values()))])
    if unknown := [field for field in names if field not in known]:
        raise InputError(f"There is no field '{unknown[0]}' to rename. Choose from: {', '.join(known)}.")
    renamed = {}
    for table, own in fields.items():
        taken = {name: name for name in _RESERVED}
        for field in (field for field in own if field in MEANINGS or field.casefold() in names):
            name = names.get(field.casefold(), field)
            if (other := taken.setdefault(name.casefold(), field)) != field:
                raise InputError(f"'{other}' and '{field}' would both be called '{name}'. Give each its own name.")
        # A field of the user's own layer gives way to ours.
        order = sorted(own, key=lambda field: field not in taken.values())
        renamed[table] = dict(zip(order, _unique([names.get(f.casefold(), f) for f in order], 250), strict=True))
    return renamed


def shorten(names: Iterable[str]) -> dict[str, str]:
    """Names that a shapefile takes. Those that already fit are kept."""
    plain = {}
    for name in names:
        letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        word = re.sub(r"\W+", "_", letters).strip("_") or "field"
        plain[name] = word if word[0].isalpha() else f"f{word}"
    order = sorted(plain, key=lambda name: plain[name] != name or len(name) > _SHAPEFILE_LIMIT)
    return dict(zip(order, _unique([plain[name] for name in order], _SHAPEFILE_LIMIT), strict=True))


def _unique(names: Iterable[str], limit: int) -> list[str]:
    taken, found = set(_RESERVED), []
    for name in names:
        endings = itertools.chain([""], (f"_{number}" for number in itertools.count(2)))
        tries = (name[: limit - len(ending)] + ending for ending in endings)
        found.append(next(text for text in tries if text.casefold() not in taken))
        taken.add(found[-1].casefold())
    return found
