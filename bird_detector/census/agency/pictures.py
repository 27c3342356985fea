"""The pictures of a report. They show nothing by which a sensitive species could be found."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import cv2
import numpy as np
import pyproj
import shapely
from PIL import Image

from ...imagery.crops import cut_crops
from ...pipelines.photos.reopening import imagery_of
from ...spec.messages import log
from ...storage.birds import centres
from ..documents.content import Block, Picture, Text
from ..documents.maps import SEARCHED, Map, as_jpeg
from .season import Sheet

_CROPS, _MOST_SPECIES = 8, 25
_CROP_PIXELS, _RING = 144, 46
_USUAL_CM = 50.0
MOST_COLONIES = 15  #: that a report numbers and lists

Imagery = Sequence[Sequence[Path]]  #: each layer's: its rasters, or its album of photos


def visit_imagery(sheet: Sheet) -> Imagery:
    layers = sheet.visit.layers
    if lost := [path.name for layer in layers for path in layer.imagery if not path.exists()]:
        log.warning("%s has moved, so the report cannot show it. Give its place with --imagery.", lost[0])
    found = [imagery_of(dataclasses.replace(each, imagery=[*filter(Path.exists, each.imagery)])) for each in layers]
    return [*{tuple(files): files for files in found}.values()]


def survey_map(sheet: Sheet, colours: Mapping[str, str], imagery: Imagery) -> Iterator[Block]:
    visit = sheet.visit
    if sheet.hidden and sheet.ground is not None:
        drawn = Map(shapely.bounds(sheet.ground), visit.birds.crs)
        drawn.fill(sheet.ground, SEARCHED)
        drawn.outline(sheet.ground)
        middle = shapely.get_coordinates(sheet.ground.centroid)
        label = _place_name(middle[0], sheet)
        legend = [(SEARCHED, f"Grid squares of this site's {', '.join(sheet.hidden)}")]
        caption = "To protect a sensitive species, the map shows grid squares, and no imagery or birds."
        yield Picture(drawn.jpeg([(label, sheet.ground)]), "Map of grid squares", legend, caption)
    elif visit.bounds is not None:
        drawn = Map(visit.bounds, visit.birds.crs)
        if sheet.ground is not None:
            drawn.fill(sheet.ground, SEARCHED)
        for files in reversed(imagery):
            drawn.imagery(files, sheet.ground)
        groups = sheet.birds.groupby("species").indices
        legend = [(colour, name) for name, colour in colours.items() if name in groups]
        xy = centres(sheet.birds)
        for colour, name in legend:  # the rarest on top
            drawn.dots(xy[groups[name]], colour, 3 if len(groups[name]) > 1000 else 5)
        for name, own in sheet.colonies.groupby("species"):
            drawn.outline(shapely.geometrycollections(own.geometry.array), width=2)
            drawn.outline(shapely.geometrycollections(own.geometry.array), colours[name], 1)
        largest = sheet.colonies[:MOST_COLONIES]
        caption = "Each dot is one point of the survey. Outlines are colonies, numbered as in their table."
        caption += " White ground was not searched." * (sheet.ground is not None)
        if place := _place_name(visit.bounds.reshape(2, 2).mean(axis=0), sheet):
            caption += f" The middle is at {place}."
        labels = list(zip(map(str, largest.colony_id), largest.geometry, strict=True))
        yield Picture(drawn.jpeg(labels), "Map of the birds and colonies", legend, caption)


def sample_birds(sheet: Sheet, colours: Mapping[str, str], imagery: Imagery) -> Iterator[Block]:
    """Birds drawn at random, so that they show the errors too."""
    birds, random = sheet.birds, np.random.default_rng(0)
    groups = birds.groupby("species").indices
    names = [name for name in colours if name in groups and name not in sheet.hidden][:_MOST_SPECIES]
    rows = np.array([row for name in names for row in random.permutation(groups[name])[:_CROPS]], int)
    sides_cm = (2.4 * birds.groupby("species").size_cm.median().fillna(_USUAL_CM)).clip(20)
    chosen = birds.iloc[rows]
    crops, seen = np.zeros((len(rows), _CROP_PIXELS, _CROP_PIXELS, 3), np.uint8), np.zeros(len(rows), bool)
    for files in imagery:
        left_over = np.flatnonzero(~seen)
        xy, sides = centres(chosen)[left_over], sides_cm[chosen.species].to_numpy()[left_over]
        crops[left_over], seen[left_over] = cut_crops(files, xy, birds.crs, sides, _CROP_PIXELS)
    for name in chosen.species[seen].unique():
        strip = np.full((_CROP_PIXELS, _CROPS * (_CROP_PIXELS + 6) - 6, 3), 255, np.uint8)
        for number, crop in enumerate(crops[seen & (chosen.species == name).to_numpy()]):
            left, middle = number * (_CROP_PIXELS + 6), (_CROP_PIXELS // 2,) * 2
            strip[:, left : left + _CROP_PIXELS] = cv2.circle(crop, middle, _RING, (255, 255, 255), 1, cv2.LINE_AA)
        legend = [(colours[name], f"{name} (each picture is {sides_cm[name] / 100:.1f} m across)")]
        yield Picture(as_jpeg(Image.fromarray(strip)), f"Sample pictures of {name}", legend)
    if seen.any():
        yield Text("These were drawn at random from the counted birds, so they may include errors.", "note")
    elif names:
        yield Text("No imagery of the birds was at hand for this report.", "note")
    if withheld := [name for name in sheet.hidden if name in groups]:
        yield Text(f"Pictures of {', '.join(withheld)} are withheld.", "note")


def _place_name(xy: np.ndarray, sheet: Sheet) -> str:
    crs = sheet.birds.crs
    if crs is None or crs.geodetic_crs is None:
        return ""
    x, y = pyproj.Transformer.from_crs(crs, 4326, always_xy=True).transform(*xy)
    x = (x + 180) % 360 - 180
    return f"{abs(y):.4f}\u00b0 {'S' if y < 0 else 'N'}, {abs(x):.4f}\u00b0 {'W' if x < 0 else 'E'}"
