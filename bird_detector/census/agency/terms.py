"""What the user states about species: an agency's codes, factors for pairs, and which are sensitive."""

from __future__ import annotations

import dataclasses
import functools
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ...spec.errors import InputError
from ...spec.messages import log
from ...spec.options import as_list
from ...spec.species import UNIDENTIFIED, Species, fold, lookup
from ...spec.tools._census import SeasonOptions
from ...storage.rows import Column
from ...storage.species_lists import LIST_COLUMNS
from ...storage.typed import read_table
from ..stages import FLYING, YOUNG, class_is, without_stage

MAX_FACTOR = 2.0
_YES = {"yes", "y", "true", "1", "x", "sensitive", "oui", "si", "sim", "ja", "vrai", "verdadero", "\u2713"}
_NO = {"", "no", "n", "false", "0", "non", "nao", "nein", "faux", "falso"}
_COLUMNS = (
    *LIST_COLUMNS,
    Column("species", required=False),  # beside a common name, it may hold the name that the birds have
    Column("factor", float, ("pairs_per_bird", "pair_factor", "pairs_factor", "pairs", "facteur"), required=False),
    Column("sensitive", aliases=("sensible", "is_sensitive", "sensitive_species", "confidential"), required=False),
)


@dataclass(frozen=True)
class Taxon:
    """One of a season's classes, in the agency's terms."""

    species: Species
    factor: float | None = None  #: pairs for each bird or nest
    sensitive: bool = False


def read_terms(options: SeasonOptions) -> pd.DataFrame:
    """The species table, with a row for each name."""
    columns = ["common_name", "species", "code", "scientific_name", "factor", "sensitive"]
    if not options.species_table:
        return pd.DataFrame(columns=columns)
    table = read_table(options.species_table, _COLUMNS, others=True)
    file = Path(options.species_table).name
    if unused := [name for name in table if name not in {column.name for column in _COLUMNS}]:
        log.warning("%s: the columns %s are not used. Known ones: %s.", file, ", ".join(unused), ", ".join(columns[1:]))
    blank = {name: float("nan") if name == "factor" else "" for name in columns if name not in table}
    table = table.assign(**blank)[columns].drop_duplicates()
    twice = table.common_name.map(_key).duplicated()
    for line, row, repeated in zip(table.index, table.itertuples(), twice, strict=True):
        where = f"{file}, line {line}"
        if repeated:
            raise InputError(f"{where}: '{row.common_name}' is listed twice, differently. Keep one row.")
        if _key(str(row.sensitive)) not in _YES | _NO:
            raise InputError(f"{where}: 'sensitive' cannot be '{row.sensitive}'. Write yes or no.")
        if pd.notna(row.factor):
            _check_factor(float(str(row.factor)), where)
    return table.assign(sensitive=[_key(text) in _YES for text in table.sensitive])


def describe(
    seen: Sequence[str], codes: dict[str, str], terms: pd.DataFrame, options: SeasonOptions
) -> dict[str, Taxon]:
    """The classes seen, then those that were only looked for. ``codes`` are the layers' own."""
    taxa = {name: Taxon(_species(name, codes.get(name, ""))) for name in seen}
    # A row for a species serves each of its ages, and one for an age then has the last word.
    for row in sorted(
        terms.to_dict("records"), key=lambda row: without_stage(row["common_name"]) != row["common_name"]
    ):
        listed, others = row["common_name"], {_key(row[field]) for field in ("species", "code", "scientific_name")}
        names = _matching(listed, taxa) or [name for name in seen if _key(name) in others]
        if not names:
            names, taxa[listed] = [listed], Taxon(_species(listed, ""))
            if row["sensitive"]:
                log.warning("No bird is named '%s', so none is hidden under that name. Check its spelling.", listed)
        for name in names:
            own = {field: row[field] for field in ("code", "scientific_name") if row[field]}
            factor = taxa[name].factor if pd.isna(row["factor"]) else row["factor"]
            taxa[name] = Taxon(dataclasses.replace(taxa[name].species, **own), factor, taxa[name].sensitive)
        if row["sensitive"]:
            _hide(names, taxa)
    if (terms.code != "").any() and (
        uncoded := [n for n in seen if taxa[n].species.code not in set(terms.code) - {""}]
    ):
        log.warning("The species table has no code for %s, which get none.", ", ".join(uncoded))
        for name in uncoded:  # two lists may use one code for different birds
            taxa[name] = dataclasses.replace(taxa[name], species=dataclasses.replace(taxa[name].species, code=""))

    for text in as_list(options.pairs):
        name, _, value = text.rpartition("=")
        try:
            factor = _check_factor(float(value.replace(",", ".")), f"--pairs '{text}'")
        except ValueError as error:
            raise InputError(f"--pairs '{text}' has no factor. Write it as 'Royal Tern=0.67'.") from error
        for match in _known(name, taxa, "--pairs"):
            taxa[match] = dataclasses.replace(taxa[match], factor=factor)
    for name in as_list(options.sensitive):
        _hide(list(taxa) if _key(name) == "all" else _known(name, taxa, "--sensitive"), taxa)
    for name, taxon in taxa.items():
        if taxon.factor and (class_is(FLYING, name) or class_is(YOUNG, name)):
            log.info("%s gives no pairs: flying birds and chicks never do.", name)
            taxa[name] = dataclasses.replace(taxon, factor=None)
    return taxa


def _species(name: str, code: str) -> Species:
    listed = lookup(name)
    return dataclasses.replace(listed, common_name=name, code=listed.code or code)


def _hide(names: Sequence[str], taxa: dict[str, Taxon]) -> None:
    """A species' other ages give its place away, and so may the birds that nobody has named."""
    bases = {_key(without_stage(name)) for name in (*names, UNIDENTIFIED.common_name)}
    for name, taxon in taxa.items():
        if _key(without_stage(name)) in bases:
            taxa[name] = dataclasses.replace(taxon, sensitive=True)


def _matching(text: str, taxa: dict[str, Taxon]) -> list[str]:
    """The classes that a name means, with or without their age; else those with that code or scientific name."""
    key = _key(text)
    named = [name for name in taxa if key in (_key(name), _key(without_stage(name)))]
    return named or [
        n for n, t in taxa.items() if key and key in (_key(t.species.code), _key(t.species.scientific_name))
    ]


def _known(text: str, taxa: dict[str, Taxon], flag: str) -> list[str]:
    if names := _matching(text, taxa):
        return names
    raise InputError(f"{flag}: no species is named '{text.strip()}'. Choose from: {', '.join(taxa)}.")


def _check_factor(factor: float, where: str) -> float:
    if not 0 < factor <= MAX_FACTOR:
        raise InputError(
            f"{where}: {factor:g} cannot be the pairs for each bird. Give more than 0 and at most {MAX_FACTOR:g}, "
            "such as 0.5 where both partners are present."
        )
    return factor


@functools.cache
def _key(name: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", fold(name)) if not unicodedata.combining(c))
