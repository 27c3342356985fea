"""What every label format is read into."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import geopandas as gpd
import numpy as np
import pandas as pd
import pyproj
import shapely
from numpy.typing import NDArray

from ...spec.errors import InputError
from ...spec.species import fold, lookup
from ...spec.text import tidy
from ..metres import beside, full_turn
from ..vectors import in_crs

if TYPE_CHECKING:
    from ...imagery.raster import Raster

Floats = NDArray[np.float64]

MAP, IMAGE, VIDEO = "map", "image", "video"
#: What a mark is. An unsure one may be a bird, or several: it is neither taught nor scored, as bird or as background.
BIRD, NON_BIRD, UNSURE = "bird", "non-bird", "unsure"
BOX = ["xmin", "ymin", "xmax", "ymax"]

_NON_BIRDS = {
    *("aeroplane", "aircraft", "airplane", "drone", "helicopter"),
    *("background", "non bird", "not a bird", "trash", "trash/debris"),
}
_SPLITS = {"training": "train", "valid": "val", "validation": "val", "testing": "test"}
_DEFAULTS: dict[str, Any] = {"image": "", "frame": 0, "species": "", "score": np.nan, "kind": BIRD, "split": ""}


def mark_table(rows: Any = None) -> pd.DataFrame:
    """Marks with all their columns: ``image``, ``frame``, the box, ``species``, ``score``, ``kind`` and ``split``."""
    given = pd.DataFrame(rows).reset_index(drop=True)
    marks = given.reindex(columns=[*BOX, *_DEFAULTS])
    marks = marks.assign(**{name: value for name, value in _DEFAULTS.items() if name not in given})
    marks = marks.astype({**dict.fromkeys([*BOX, "score"], float), "frame": int, "image": str, "kind": str})
    marks["species"] = one_spelling(marks.species)
    marks["split"] = split_names(marks.split)
    marks.loc[marks.species.isin([n for n in marks.species.unique() if fold(n) in _NON_BIRDS]), "kind"] = NON_BIRD
    return marks


def image_table(rows: Any = None) -> pd.DataFrame:
    """Images or clips by name, each with its ``split``, and its ``width`` and ``height`` where the labels give them."""
    images = pd.DataFrame(rows).reindex(columns=["image", "width", "height", "split"])
    images = images.astype({"image": str, "width": float, "height": float}).assign(split=split_names(images.split))
    return images.set_index("image")


def one_spelling(species: pd.Series) -> pd.Series:
    """Listed species get their listed name, and spellings that differ in case or a last stop become the first one."""
    spellings: dict[str, str] = {}
    names = {}
    for text in species.unique():
        name = lookup(tidy(str(text))).common_name
        names[text] = spellings.setdefault(fold(name), name)
    return species.map(names).astype(str)


def split_name(text: object) -> str:
    name = tidy(str(text)).casefold().removesuffix(".0")
    return _SPLITS.get(name, name)


def split_names(splits: pd.Series) -> pd.Series:
    texts = splits.astype(object).where(splits.notna(), "")
    return texts.map({text: split_name(text) for text in texts.unique()}).astype(str)


def split_among(words: Iterable[str]) -> str:
    """The last of these folder names or words that is train, val or test."""
    return next((name for name in map(split_name, reversed([*words])) if name in _SPLITS.values()), "")


def area_table(shapes: Any = (), splits: Any = "", complete: bool = True, crs: Any = None) -> gpd.GeoDataFrame:
    areas = gpd.GeoDataFrame(geometry=gpd.GeoSeries(list(shapes), crs=crs))
    return areas.assign(split=split_names(pd.Series(splits, areas.index, object)), complete=complete)


def boxes_of(marks: pd.DataFrame) -> Floats:
    return marks[BOX].to_numpy(float)


def within(area: shapely.Geometry, marks: pd.DataFrame) -> NDArray[np.bool_]:
    """Which marks are centred in the area."""
    shapely.prepare(area)
    return shapely.intersects_xy(
        area, (marks.xmin + marks.xmax).to_numpy() / 2, (marks.ymin + marks.ymax).to_numpy() / 2
    )


def moved(marks: pd.DataFrame, move: Callable[[Floats], Floats]) -> pd.DataFrame:
    """Marks in other coordinates. A box stays around the ellipse that fits it, so turning it does not inflate it."""
    boxes = boxes_of(marks)
    middle, half = (boxes[:, :2] + boxes[:, 2:]) / 2, (boxes[:, 2:] - boxes[:, :2]) / 2
    centre = move(middle)
    with np.errstate(invalid="ignore"):
        reach = np.hypot(move(middle + half * [1, 0]) - centre, move(middle + half * [0, 1]) - centre)
    return marks.assign(**dict(zip(BOX, np.hstack([centre - reach, centre + reach]).T, strict=True)))


def moved_to_crs(
    marks: pd.DataFrame, source: pyproj.CRS | None, crs: pyproj.CRS | None, name: str, near: float | None = None
) -> pd.DataFrame:
    """``near`` is as for ``vectors.in_crs``."""
    if source is not None and crs is not None and source != crs:
        marks = moved(marks, lambda xy: _xy(in_crs(gpd.GeoSeries.from_xy(*xy.T, crs=source), crs, name)))
    x, turn = marks.xmax.max() if near is None else near, full_turn(crs)
    return marks.assign(xmin=beside(marks.xmin, x, turn), xmax=beside(marks.xmax, x, turn))


def _xy(points: gpd.GeoSeries) -> Floats:
    return shapely.get_coordinates(points.array)


@dataclass(frozen=True)
class Placed:
    """The labels of one raster, in its pixels."""

    marks: pd.DataFrame  #: those centred on it
    areas: gpd.GeoDataFrame  #: as in ``Labels``; the whole raster for a labelled image


@dataclass(frozen=True)
class Labels:
    path: Path
    space: str  #: MAP coordinates, or the pixels of each IMAGE or VIDEO frame
    marks: pd.DataFrame  #: see ``mark_table``. A point is a box without size
    images: pd.DataFrame = field(default_factory=image_table)  #: every labelled one, those without birds too
    #: On a map: ``split``, and ``complete``, which says that every bird in the polygon is marked.
    areas: gpd.GeoDataFrame = field(default_factory=area_table)
    crs: pyproj.CRS | None = None
    #: Birds are known to be unmarked outside the complete areas. Otherwise, with no such areas, nobody has said.
    partial: bool = False

    @property
    def birds(self) -> pd.DataFrame:
        return self.marks[self.marks.kind == BIRD]

    @property
    def near(self) -> float | None:
        """On a map, an x of the site, as ``vectors.in_crs`` takes it."""
        return self.marks.xmax.max() if len(self.marks) else None

    @property
    def splits(self) -> list[str]:
        return sorted({*self.marks.split, *self.images.split, *self.areas.split} - {""})

    def only(self, split: str) -> Labels:
        name = split_name(split)
        if name not in self.splits:
            advice = f"Choose from: {', '.join(self.splits)}." if self.splits else "Give the labels a 'split' column."
            raise InputError(f"{self.path.name} has no split '{split}'. {advice}")
        marks, images, areas = (table[table.split == name] for table in (self.marks, self.images, self.areas))
        partial = self.partial or (self.space == MAP and len(marks) < len(self.marks))
        return dataclasses.replace(self, marks=marks, images=images, areas=areas, partial=partial)

    def to_crs(self, crs: pyproj.CRS | None, near: float | None = None) -> Labels:
        areas = self.areas.set_geometry(in_crs(self.areas.geometry, crs, self.path.name, near))
        areas = areas[np.isfinite(shapely.length(areas.geometry.array))]
        marks = moved_to_crs(self.marks, self.crs, crs, self.path.name, near)
        return dataclasses.replace(self, marks=marks[np.isfinite(boxes_of(marks)).all(axis=1)], areas=areas, crs=crs)

    def on(self, raster: Raster) -> Placed:
        """Labels of images are found by the raster's path, so read them with it among the ``imagery``."""
        whole = shapely.box(0, 0, raster.width, raster.height)
        marks, areas = self._map_on(raster) if self.space == MAP else self._image_on(raster, whole)
        areas = areas.set_geometry(shapely.intersection(shapely.make_valid(areas.geometry.to_numpy()), whole))
        areas = areas.set_crs(None, allow_override=True)
        return Placed(marks[within(whole, marks)], areas[areas.area > 0])

    def _map_on(self, raster: Raster) -> tuple[pd.DataFrame, gpd.GeoDataFrame]:
        if place := raster.georeference:
            here, to_pixel = self.to_crs(place.crs, place.transform.c), place.map_to_pixel
        elif (self.marks.ymin <= 0).all():  # QGIS hangs a plain image below the origin, a unit to a pixel
            here, to_pixel = self, lambda geometry: shapely.transform(geometry, lambda xy: xy * [1, -1])
        else:
            raise InputError(
                f"{raster.path.name} has no georeference to place the labels of {self.path.name} on. "
                "Georeference it, or give labels in pixels with an 'image' column."
            )
        marks = moved(here.marks, lambda xy: shapely.get_coordinates(to_pixel(shapely.points(xy))))
        return marks, here.areas.set_geometry(gpd.GeoSeries(to_pixel(here.areas.geometry.to_numpy()), here.areas.index))

    def _image_on(self, raster: Raster, whole: shapely.Geometry) -> tuple[pd.DataFrame, gpd.GeoDataFrame]:
        name = str(raster.path)
        if name not in self.images.index:
            return self.marks[:0], area_table()
        image, marks = self.images.loc[name], self.marks[self.marks.image == name]
        scale = np.array([raster.width / image.width, raster.height / image.height])
        if np.isfinite(scale).all():  # they may have been drawn on a smaller copy
            if not np.isclose(scale[0], scale[1], rtol=0.02):
                raise InputError(
                    f"{raster.path.name} is {raster.width} x {raster.height} px, but was {image.width:g} x "
                    f"{image.height:g} when it was labelled. Use the image that was labelled, turned the same way."
                )
            marks = moved(marks, lambda xy: xy * scale)
        return marks, area_table([whole], image.split)
