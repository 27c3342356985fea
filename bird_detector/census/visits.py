"""Visits: what was seen at one site on one day, in one mosaic or several."""

from __future__ import annotations

import dataclasses
import datetime
import functools
import itertools
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import pyproj
import shapely
from numpy.typing import NDArray

from ..spec.errors import InputError
from ..spec.messages import log
from ..spec.options import StrPath, as_list
from ..spec.species import UNIDENTIFIED
from ..spec.survey import FIELDS, SURVEY
from ..storage.birds import BirdLayer, centres, read_birds
from ..storage.metres import Metres
from ..storage.vectors import in_crs, layer_names, split_source
from .plots import read_sample
from .zones import holder

FACTS = ("site", "date", "time", "observer", "notes")
_NUMBER_FIELDS = ("count", "number", "total", "n", "quantity")


@dataclass(frozen=True)
class Visit:
    layers: Sequence[BirdLayer]
    owned: Sequence[shapely.Geometry | None]  #: the part of each layer that counts, in its CRS; None for all of it
    birds: gpd.GeoDataFrame  #: points in the first layer's CRS, each bird once, without the rejected
    coverage: shapely.Geometry | None

    @classmethod
    def of(cls, layers: Sequence[BirdLayer]) -> Visit:
        """Ground that several layers show belongs to the first of them."""
        crs = layers[0].birds.crs
        searched, tables = shapely.Polygon(), []
        owned: list[shapely.Geometry | None] = []
        for layer in layers:
            birds, own = layer.counted, None
            ground = None if layer.coverage is None else moved(layer.coverage, layer.birds.crs, crs)
            if ground is not None and (searched & ground).area:
                own = surroundings(layer) - moved(searched, crs, layer.birds.crs)
                fresh = holder(np.array([own]), centres(birds)) == 0
                log.info("%s: %d birds are on ground that an earlier layer shows.", layer.path.name, (~fresh).sum())
                birds = birds[fresh]
            if not (shapely.get_type_id(birds.geometry.array) == shapely.GeometryType.POINT).all():
                birds = birds.set_geometry(gpd.points_from_xy(*centres(birds).T, crs=birds.crs))
            tables.append(birds.set_geometry(in_crs(birds.geometry, crs, layer.path.name)))
            owned.append(own)
            searched = searched if ground is None else ground if searched.is_empty else searched | ground
        for (one, ours), (other, theirs) in itertools.combinations(zip(layers, tables, strict=True), 2):
            if one.coverage is None or other.coverage is None:
                _refuse_overlap(ours, theirs, f"{one.path.name} and {other.path.name}")
        birds = pd.concat(tables, ignore_index=True)
        birds["species"] = birds.species.replace(spellings(birds.species.unique()))
        return cls(layers, owned, birds, searched if all(layer.coverage is not None for layer in layers) else None)

    def fact(self, name: str) -> str:
        """One of ``FACTS``, or "" where it is not known."""
        values = [str(layer.record[name]) for layer in self.layers if layer.record.get(name)]
        return "; ".join(list(dict.fromkeys(values))[: None if name in ("observer", "notes") else 1])

    @functools.cached_property
    def bounds(self) -> NDArray[np.float64] | None:
        """Of the birds and the coverage."""
        bounds = shapely.bounds(np.append(np.asarray(self.birds.geometry.array), np.array([self.coverage])))
        return None if np.isnan(bounds).all() else np.r_[np.nanmin(bounds[:, :2], 0), np.nanmax(bounds[:, 2:], 0)]

    @functools.cached_property
    def metres(self) -> Metres:
        if len(self.birds):
            return frame(self.birds.crs, *self.birds.geometry.iloc[len(self.birds) // 2].coords[0])
        return frame(None, 0, 0) if self.bounds is None else frame(self.birds.crs, *self.bounds[:2])

    @property
    def unnamed(self) -> bool:
        """Whether nobody told its birds apart, so that no species can be said to be absent."""
        return len(self.birds) > 0 and bool((self.birds.species == UNIDENTIFIED.common_name).all())


def read_sources(
    sources: Sequence[StrPath],
    species_field: str | None,
    coverages: Sequence[StrPath],
    imagery: Sequence[StrPath] = (),
) -> list[BirdLayer]:
    """One coverage or orthomosaic for several layers serves only those that are not surveys."""
    layers = []
    pictures = _for_each([imagery] if len(sources) == 1 else [[file] for file in imagery], sources, "imagery")
    for source, ground, files in zip(sources, _for_each(coverages, sources, "coverage"), pictures, strict=True):
        if len(sources) > 1 and SURVEY in layer_names(split_source(source)[0]):
            ground, files = ground if len(coverages) > 1 else None, files if len(imagery) > 1 else None
        layer = read_birds(source, species_field, ground, files or ())
        texts = layer.birds.select_dtypes("string").columns.difference([*FIELDS, *FACTS])
        if len(texts) and not species_field and set(layer.birds.species.unique()) == {UNIDENTIFIED.common_name}:
            message = "%s names no species. If one of its fields does (%s), give it as --species-field."
            log.warning(message, layer.path.name, ", ".join(texts))
        for field in (field for field in layer.birds if field.casefold() in _NUMBER_FIELDS):
            if (pd.to_numeric(layer.birds[field], errors="coerce") > 1).any():
                log.warning("Each point of %s counts as one, whatever its field '%s' says.", layer.path.name, field)
        crs, bounds = layer.birds.crs, np.nan_to_num(layer.birds.total_bounds)
        if crs is None:
            log.warning("%s has no CRS, so its coordinates are taken to be metres.", layer.path.name)
        elif crs.is_geographic and (np.abs(bounds) > [400, 100, 400, 100]).any():
            raise InputError(
                f"The coordinates of {layer.path.name} do not fit its CRS, {crs.name}. Assign the right CRS."
            )
        layers.append(layer)
    if len({layer.birds.crs is None for layer in layers}) > 1:
        raise InputError("Some of the layers have no CRS, so they cannot share a map. Assign each its CRS.")
    return layers


def with_facts(layers: Sequence[BirdLayer], given: Mapping[str, Any]) -> list[BirdLayer]:
    """The layers with ``FACTS`` in their records: those given, else their own, else those of their fields.

    One value for layers that differ in it fills in only where it is missing. A layer whose fields name several sites
    or dates is split.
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
    return [part for layer, record in zip(layers, records, strict=True) for part in _split(layer, record)]


def require(layers: Iterable[BirdLayer], *names: str) -> None:
    for layer in layers:
        if missing := [name for name in names if not layer.record.get(name)]:
            examples = " ".join({"site": "--site NAME", "date": "--date YYYY-MM-DD"}[name] for name in missing)
            raise InputError(f"{layer.path.name} does not record its {' or '.join(missing)}. Give {examples}.")


def gather(layers: Iterable[BirdLayer], *names: str) -> list[Visit]:
    """A visit for each value of these facts, in their order."""
    groups: dict[tuple[str, ...], list[BirdLayer]] = {}
    for layer in layers:
        groups.setdefault(tuple(fold(str(layer.record.get(name, ""))) for name in names), []).append(layer)
    return [Visit.of(groups[key]) for key in sorted(groups)]


def frame(crs: pyproj.CRS | None, x: float, y: float) -> Metres:
    """True metres near a point. Points within about a kilometre share a frame, so no one bird decides it."""
    digits = 2 if crs and crs.is_geographic else -3
    return _frame(crs, round(float(x), digits), round(float(y), digits))


_frame = functools.lru_cache(16)(Metres.around)


def fold(name: str) -> str:
    """What two spellings of a name have in common."""
    return " ".join(unicodedata.normalize("NFC", name).replace("-", " ").replace("_", " ").split()).casefold()


def spellings(names: Iterable[str]) -> dict[str, str]:
    """From each later spelling of a name to the first."""
    first: dict[str, str] = {}
    return {name: first[fold(name)] for name in names if first.setdefault(fold(name), name) != name}


def moved(shape: shapely.Geometry, source: pyproj.CRS | None, target: pyproj.CRS | None) -> shapely.Geometry:
    if source == target or shape.is_empty:
        return shape
    shapes = gpd.GeoSeries([shape.segmentize(shape.length / 400)], crs=source)  # long edges bend in another CRS
    return in_crs(shapes, target, "The searched ground").make_valid().iloc[0]


def surroundings(layer: BirdLayer) -> shapely.Geometry:
    """A box around all that the layer has, with room to spare."""
    corners = np.concatenate([centres(layer.birds), shapely.get_coordinates(layer.coverage)])
    if not len(corners):
        return shapely.Polygon()
    spare = np.ptp(corners, axis=0).max() / 10 + 1e-4
    return shapely.box(*corners.min(axis=0) - spare, *corners.max(axis=0) + spare)


def _refuse_overlap(ours: gpd.GeoDataFrame, theirs: gpd.GeoDataFrame, files: str) -> None:
    for name in set(ours.species) & set(theirs.species):
        one, other = (shapely.multipoints(centres(b[b.species == name])).convex_hull for b in (ours, theirs))
        if one.intersects(other):
            raise InputError(
                f"{files} both show {name} on the same ground and date, so birds could be counted twice. "
                "Give the ground that each searched (--coverage), or the date of each (--date)."
            )


def _for_each(values: Sequence[Any], layers: Sequence[Any], name: str) -> list[Any]:
    if len(values) not in (0, 1, len(layers)):
        raise InputError(f"--{name} has {len(values)} values for {len(layers)} layers. Give one, or one for each.")
    return list(values) if len(values) == len(layers) else [values[0] if values else None] * len(layers)


def _checked(name: str, text: str) -> str:
    text = " ".join("".join(c if c.isprintable() else " " for c in unicodedata.normalize("NFC", text)).split())
    try:
        if name == "date":
            return datetime.datetime.fromisoformat(text.replace("/", "-")).date().isoformat()
        if name == "time":
            return datetime.time.fromisoformat(text.zfill(5) if ":" in text else text).isoformat("minutes")
    except ValueError as error:
        form = "YYYY-MM-DD" if name == "date" else "HH:MM"
        raise InputError(f"'{text}' is not a {name} that reads one way only. Give it as {form} (--{name}).") from error
    return text


def _field(layer: BirdLayer, name: str) -> pd.Series | None:
    column = next((column for column in layer.birds if column.casefold() == name), None)
    return None if column is None or layer.birds[column].isna().all() else layer.birds[column]


def _split(layer: BirdLayer, record: dict[str, Any]) -> Iterator[BirdLayer]:
    keys = {}
    for name in ("site", "date"):
        if not record.get(name) and (field := _field(layer, name)) is not None:
            texts = {value: _checked(name, str(value)) for value in field.dropna().unique() if str(value).strip()}
            keys[name] = field.map(texts).fillna("")
            if keys[name][keys[name] != ""].nunique() == 1:
                record[name] = keys.pop(name).max()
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
