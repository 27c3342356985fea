"""Reading the layers that are to be counted, with the site and date of each."""

from __future__ import annotations

import contextlib
import dataclasses
import datetime
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import shapely

from ..spec.dates import read_date
from ..spec.errors import InputError
from ..spec.messages import log
from ..spec.options import StrPath, as_list, split_source
from ..spec.survey import FIELDS, SURVEY
from ..spec.text import tidy
from ..storage.birds import BirdLayer, centres, read_birds
from ..storage.cells import read_dates
from ..storage.vectors import find_field, layer_names
from .plots import read_sample
from .visits import FACTS, are_unnamed, spellings

_NUMBER_FIELDS = ("count", "number", "total", "n", "quantity", "individualCount")
_MOST_BIRDS_M2 = 25


def read_source(
    source: StrPath, species_field: str | None, coverage: StrPath | None, imagery: Sequence[StrPath] = ()
) -> BirdLayer:
    """A layer in which each feature counts as one bird."""
    layer = read_birds(source, species_field, coverage, imagery)
    birds, name = layer.birds, layer.path.name
    shapes = int((shapely.get_dimensions(birds.geometry.array) > 0).sum())
    if 0 < shapes < len(birds) and "model_cls" not in birds:
        raise InputError(
            f"{name} holds points, and {shapes} lines or polygons that may not be birds. Save the birds alone as a "
            "layer."
        )
    texts = birds.select_dtypes("string").dropna(axis=1, how="all").columns.difference([*FIELDS, *FACTS])
    if len(texts) and not species_field and are_unnamed(birds):
        message = "%s names no species. If one of its fields does (%s), give it as --species-field."
        log.warning(message, name, ", ".join(texts))
    for field in filter(None, (find_field(birds, field) for field in _NUMBER_FIELDS)):
        if (pd.to_numeric(birds[field], errors="coerce") > 1).any():
            log.warning("Each point of %s counts as one, whatever its field '%s' says.", name, field)
    if layer.record.get("partial"):
        log.warning("%s is partial: %s of its photos could not be placed.", name, layer.record.get("missing", "some"))
    if coverage and (outside := int((~shapely.intersects_xy(layer.coverage, centres(layer.counted))).sum())):
        log.warning("%d birds of %s lie outside the ground that was given as searched.", outside, name)
    return layer


def read_sources(
    sources: Sequence[StrPath],
    species_field: str | None,
    coverages: Sequence[StrPath],
    imagery: Sequence[StrPath] = (),
) -> list[BirdLayer]:
    """Layers that can be measured in metres. One coverage or orthomosaic for several serves only the bare ones."""
    layers = []
    pictures = _for_each([imagery] if len(sources) == 1 else [[file] for file in imagery], sources, "imagery")
    for source, ground, files in zip(sources, _for_each(coverages, sources, "coverage"), pictures, strict=True):
        if len(sources) > 1 and SURVEY in layer_names(split_source(source)[0]):
            ground, files = ground if len(coverages) > 1 else None, files if len(imagery) > 1 else None
        layers.append(layer := read_source(source, species_field, ground, files or ()))
        if layer.birds.crs is None:
            _take_as_metres(layer)
    if len({layer.birds.crs is None for layer in layers}) > 1:
        raise InputError("Some of the layers have no CRS, so they cannot share a map. Assign each its CRS.")
    return layers


def with_facts(layers: Sequence[BirdLayer], given: Mapping[str, Any]) -> list[BirdLayer]:
    """The layers with those ``FACTS`` in their records that ``given`` has keys for.

    They are the values given, else the layers' own, else those of their fields. One value for layers that differ in it
    fills in only where it is missing. A layer whose fields name several sites or dates is split.
    """
    records = [dict(layer.record) for layer in layers]
    for name in FACTS:
        values = [_checked(name, str(value)) for value in as_list(given.get(name)) if str(value).strip()]
        if len(layers) == 1 and values and name in ("site", "observer", "notes"):
            values = ["; ".join(values)]
        fill_only = len(values) == 1 and len({record.get(name) for record in records}) > 1
        for record, layer, value in zip(records, layers, _for_each(values, layers, name), strict=True):
            has_own = record.get(name) or (len(layers) > 1 and len(values) == 1 and _field(layer, name) is not None)
            if value and not (has_own and (fill_only or not record.get(name))):
                record[name] = value
            elif record.get(name) and name in given:  # it may have been typed into the survey's table
                record[name] = _checked(name, str(record[name]))
    keys = [name for name in ("site", "date") if name in given]
    return [part for layer, record in zip(layers, records, strict=True) for part in _split(layer, record, keys)]


def require(layers: Iterable[BirdLayer], *names: str) -> None:
    for layer in layers:
        if missing := [name for name in names if not layer.record.get(name)]:
            examples = " ".join({"site": "--site NAME", "date": "--date YYYY-MM-DD"}[name] for name in missing)
            raise InputError(f"{layer.path.name} does not record its {' or '.join(missing)}. Give {examples}.")


def _take_as_metres(layer: BirdLayer) -> None:
    xy = centres(layer.birds)
    side = np.ptp(xy, axis=0).max() if len(xy) else 0
    if 0 < _MOST_BIRDS_M2 * side**2 < len(xy) and (np.abs(xy) <= [360, 90]).all():
        raise InputError(
            f"{layer.path.name} has no CRS, and seems to be in degrees. Assign its CRS or, in a table, call the "
            "columns longitude and latitude."
        )
    log.warning("%s has no CRS, so its coordinates are taken to be metres.", layer.path.name)


def _for_each(values: Sequence[Any], layers: Sequence[Any], name: str) -> list[Any]:
    if len(values) not in (0, 1, len(layers)):
        raise InputError(f"--{name} has {len(values)} values for {len(layers)} layers. Give one, or one for each.")
    return list(values) if len(values) == len(layers) else [values[0] if values else None] * len(layers)


def _checked(name: str, text: str) -> str:
    text = tidy("".join(c if c.isprintable() else " " for c in text))
    if name != "time":
        return read_date(text) if name == "date" else text
    for form in ("%H:%M", "%H:%M:%S", "%Hh%M", "%H", "%H%M", "%I:%M%p", "%I:%M:%S%p", "%I%p"):
        with contextlib.suppress(ValueError):
            return datetime.datetime.strptime(text.replace(" ", ""), form).strftime("%H:%M")
    raise InputError(f"'{text}' is not a time. Give it as HH:MM (--time).")


def _field(layer: BirdLayer, name: str) -> pd.Series | None:
    column = find_field(layer.birds, name)
    return None if column is None or layer.birds[column].isna().all() else layer.birds[column]


def _values(layer: BirdLayer, name: str, field: pd.Series) -> pd.Series:
    """Each bird's site in one spelling, or its date as YYYY-MM-DD; "" where it has none."""
    texts = pd.Series({value: _checked("", str(value)) for value in field.dropna().unique()}, dtype=object)
    if name == "date":
        firsts = field.dropna().drop_duplicates().index + 1
        dates = read_dates(layer.path, texts.set_axis(firsts.rename("feature")).rename(field.name))
        texts[:] = [date.isoformat() if date else "" for date in dates]
    return field.map(texts.replace(spellings(texts))).fillna("")


def _split(layer: BirdLayer, record: dict[str, Any], names: Sequence[str]) -> Iterator[BirdLayer]:
    keys = {}
    for name in names:
        if not record.get(name) and (field := _field(layer, name)) is not None:
            values = _values(layer, name, field)
            if values[values != ""].nunique() > 1:
                keys[name] = values
            else:
                record[name] = values.max()
    if not keys:
        yield dataclasses.replace(layer, record=record)
        return
    if read_sample(layer):
        raise InputError(
            f"{layer.path.name} holds several sites or dates, and one sample of plots cannot correct each of them. "
            "Save each visit as its own layer, or give one --site and --date."
        )
    for values, birds in layer.birds.groupby(list(keys.values())):
        yield dataclasses.replace(layer, birds=birds, record=record | dict(zip(keys, values, strict=True)))
