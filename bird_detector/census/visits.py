"""Visits: what was seen at one site on one day, in one mosaic or several."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import pandas as pd
import pyproj
import shapely
from numpy.typing import NDArray

from ..spec.errors import InputError
from ..spec.messages import log
from ..spec.species import UNIDENTIFIED, fold
from ..storage.birds import BirdLayer, centres
from ..storage.metres import Metres, frame
from ..storage.vectors import in_crs
from .zones import holder

FACTS = ("site", "date", "time", "observer", "notes")


@dataclass(frozen=True)
class Visit:
    layers: Sequence[BirdLayer]
    owned: Sequence[shapely.Geometry | None]  #: the part of each layer that counts, in its CRS; None for all of it
    birds: gpd.GeoDataFrame  #: points in the first layer's CRS, each bird once, without the rejected
    coverage: shapely.Geometry | None

    @classmethod
    def of(cls, layers: Sequence[BirdLayer]) -> Visit:
        """Ground that several layers show belongs to the first of them."""
        first, tables = layers[0], []
        owned: list[shapely.Geometry | None] = []
        for number, layer in enumerate(layers):
            birds, own = layer.counted, None
            taken = shapely.union_all([_ground(one, layer) for one in layers[:number] if _are_rivals(one, layer)])
            if taken.area and (taken & layer.coverage).area:
                own = surroundings(layer) - taken
                fresh = holder(np.array([own]), centres(birds)) == 0
                log.info("%s: %d birds are on ground that an earlier layer shows.", layer.path.name, (~fresh).sum())
                birds = birds[fresh]
            if not (shapely.get_type_id(birds.geometry.array) == shapely.GeometryType.POINT).all():
                birds = birds.set_geometry(gpd.points_from_xy(*centres(birds).T, crs=birds.crs))
            tables.append(birds.set_geometry(in_crs(birds.geometry, first.birds.crs, layer.path.name, first.near)))
            owned.append(own)
        for (one, ours), (other, theirs) in itertools.combinations(zip(layers, tables, strict=True), 2):
            if not _are_rivals(one, other):
                _refuse_overlap(ours, theirs, f"{one.path.name} and {other.path.name}")
        birds = pd.concat(tables, ignore_index=True)
        birds["species"] = birds.species.replace(spellings(birds.species.unique()))
        if any(layer.coverage is None for layer in layers):
            return cls(layers, owned, birds, None)
        return cls(layers, owned, birds, functools.reduce(shapely.union, [_ground(layer, first) for layer in layers]))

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


def are_unnamed(birds: pd.DataFrame) -> bool:
    """Whether nobody told them apart, so that no species can be said to be absent."""
    return len(birds) > 0 and bool((birds.species == UNIDENTIFIED.common_name).all())


def gather(layers: Iterable[BirdLayer], *names: str) -> list[Visit]:
    """A visit for each value of these facts, in their order."""
    groups: dict[tuple[str, ...], list[BirdLayer]] = {}
    for layer in layers:
        groups.setdefault(tuple(fold(str(layer.record.get(name, ""))) for name in names), []).append(layer)
    return [Visit.of(groups[key]) for key in sorted(groups)]


def spellings(names: Iterable[str]) -> dict[str, str]:
    """From each later spelling of a name to the first."""
    first: dict[str, str] = {}
    return {name: first[fold(name)] for name in names if first.setdefault(fold(name), name) != name}


def moved(shape: shapely.Geometry, crs: pyproj.CRS | None, onto: BirdLayer) -> shapely.Geometry:
    return onto.place(gpd.GeoSeries([shape], crs=crs), "The searched ground").iloc[0]


def surroundings(layer: BirdLayer) -> shapely.Geometry:
    """A box around all that the layer has, with room to spare."""
    corners = np.concatenate([centres(layer.birds), shapely.get_coordinates(layer.coverage)])
    if not len(corners):
        return shapely.Polygon()
    spare = np.ptp(corners, axis=0).max() / 10 + 1e-4
    return shapely.box(*corners.min(axis=0) - spare, *corners.max(axis=0) + spare)


def _ground(layer: BirdLayer, onto: BirdLayer) -> shapely.Geometry:
    return layer.coverage if layer is onto else moved(layer.coverage, layer.birds.crs, onto)


def _are_rivals(one: BirdLayer, other: BirdLayer) -> bool:
    """Whether each shows all the birds of its own ground. People also split one site's birds by species, or by hand."""
    if one.coverage is None or other.coverage is None:
        return False
    if "created" in one.record or "created" in other.record:
        return True
    return not _ground(one, other).equals(other.coverage) and bool(_in_both(one.counted, other.counted))


def _in_both(ours: pd.DataFrame, theirs: pd.DataFrame) -> list[tuple[str, str]]:
    """The pairs of names that may be one species. Birds that nobody told apart may be any."""
    pairs = itertools.product(ours.species.unique(), theirs.species.unique())
    unnamed = are_unnamed(ours) or are_unnamed(theirs)
    return [(one, other) for one, other in pairs if unnamed or fold(one) == fold(other)]


def _refuse_overlap(ours: gpd.GeoDataFrame, theirs: gpd.GeoDataFrame, files: str) -> None:
    for name, twin in _in_both(ours, theirs):
        one, other = (
            shapely.multipoints(centres(birds[birds.species == own])).convex_hull
            for birds, own in ((ours, name), (theirs, twin))
        )
        if one.intersects(other):
            raise InputError(
                f"{files} both show {name} on the same ground and date, so birds could be counted twice. "
                "Give the ground that each searched (--coverage), or the date of each (--date)."
            )
