"""Labels in tables: DeepForest's, Audubon's, those of videos, and map coordinates."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import pandas as pd
import pyproj
import shapely

from ...spec.options import StrPath, split_source
from ...spec.species import SPECIES_HEADINGS, fold
from ...spec.survey import REJECTED
from ..cells import EMPTY, refuse
from ..places import DEGREES, IMAGE_COLUMN, PLACE_COLUMNS, WKT, check_degrees, crs_beside, read_shapes
from ..rows import Column, MissingColumns
from ..typed import read_table
from .marks import BIRD, BOX, IMAGE, MAP, NON_BIRD, VIDEO, Labels, image_table, mark_table

_SPECIES = (*SPECIES_HEADINGS, "common_name", "desc", "description", "class_name", "class", "name", "code", "class_id")
_NUMBERS = {
    "xmin": ("left", "x1", "box_xmin"),
    "ymin": ("top", "y1", "box_ymin"),
    "xmax": ("right", "x2", "box_xmax"),
    "ymax": ("bottom", "y2", "box_ymax"),
    "width": ("w",),
    "height": ("h",),
    "score": ("confidence", "conf"),
}
_COLUMNS = [
    IMAGE_COLUMN,
    *PLACE_COLUMNS,
    Column("video", str, ("clip",), required=False),
    Column("frame", int, required=False),
    *(Column(name, float, aliases, required=False) for name, aliases in _NUMBERS.items()),
    Column("split", required=False),
    Column("status", required=False),
]
_AUDUBON = [
    Column("code", str, ("class_id", "AI class"), blanks=True),
    Column("species", str, ("desc", "description", "name"), blanks=True),
    *(
        Column(name, float, aliases)
        for name, aliases in (("x", ("left",)), ("y", ("top",)), ("width", ()), ("height", ()))
    ),
]
#: The columns that can place a bird in pixels, and on a map. The first set that a table has is used.
_IN_PIXELS = (BOX, ["xmin", "ymin", "width", "height"], ["x", "y", "width", "height"], ["x", "y"])


def read_audubon(path: Path) -> Labels:
    table = read_table(path, _AUDUBON, by_position=True)
    table["species"] = table.species.where(table.species != "", table.code)
    return _labels(path, table, IMAGE, _IN_PIXELS[2])


def read_label_table(source: StrPath, species_field: str | None) -> Labels:
    species = Column(species_field, blanks=True) if species_field else Column("species", str, _SPECIES, required=False)
    path = split_source(source)[0].absolute()
    table = read_table(source, [species, *_COLUMNS]).rename(columns={species.name: "species"})
    named = "image" in table or "video" in table or "frame" in table
    choices = (*_IN_PIXELS, DEGREES) if named else (DEGREES, *_IN_PIXELS)
    place = next((names for names in choices if set(names) <= set(table)), None)
    if place is None and WKT in table:
        table[BOX] = shapely.bounds(read_shapes(path, table[WKT]))
        return _labels(path, table, IMAGE if named else MAP, BOX)
    if place is None:
        raise MissingColumns(f"{path.name} does not say where the birds are. Give it {', '.join(BOX)}, or x and y.")
    # Without names, boxes are on the image that the file is named after, unless they are a survey's export.
    on_map = place == DEGREES or (not named and (len(place) == 2 or (place == BOX and "x" in table)))
    return _labels(path, table, MAP if on_map else VIDEO if "frame" in table else IMAGE, place)


def _labels(path: Path, table: pd.DataFrame, space: str, place: list[str]) -> Labels:
    blank = table[place].isna().all(axis=1)
    if len(place) == 4:
        blank |= (table[place] == 0).all(axis=1)  # DeepForest's row for an image without birds
    for name in table.columns.intersection([*place, "frame"]):
        refuse(path, pd.Series("", table.index, name=name), table[name].isna() & ~blank, EMPTY)

    boxes = np.resize(table[place].to_numpy(float).T, (4, len(table))).T.copy()
    if "width" in place:
        boxes[:, 2:] += boxes[:, :2]
    for axis, name in enumerate(place[2:]):
        fault = "is negative." if "width" in place else f"is less than {place[axis]}."
        refuse(path, table[name], boxes[:, axis + 2] < boxes[:, axis], f"{fault} Check the columns' order.")
    if place == DEGREES:
        check_degrees(path, table)
    table = table.assign(**dict(zip(BOX, boxes.T, strict=True)))
    if "status" in table:
        table["kind"] = np.where(
            table.status.isin([s for s in table.status.unique() if fold(s) == REJECTED]), NON_BIRD, BIRD
        )
    if space == MAP:
        crs = pyproj.CRS(4326) if place == DEGREES else crs_beside(path)
        marks = mark_table(table[~blank].drop(columns=["image", "frame"], errors="ignore"))
        return Labels(path, MAP, marks, crs=crs).to_crs(crs)  # to one side of the antimeridian

    column = next((name for name in ("video", "image") if name in table), None)
    if column:
        refuse(path, table[column], table[column] == "", EMPTY)
    table["image"] = table[column] if column else path.stem
    listed = table.filter(["image", "split"]) if column or len(table) else pd.DataFrame({"image": [path.stem]})
    return Labels(path, space, mark_table(table[~blank]), image_table(listed.drop_duplicates()))
