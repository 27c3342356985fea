"""The survey data folder, read as training sources. Nothing of the colony's test areas gets past this module."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import geopandas
import numpy as np
import pandas
import rasterio
import shapely
from numpy.typing import NDArray
from PIL import Image
from rasterio.features import geometry_mask
from rasterio.windows import Window

from ..scenes import UNKNOWN, Scene
from .sources import NO_BIRDS, SPECIES, Role, Source, paint

#: Model-labelled boxes on ``unlabelled/`` and the colony. Ground in an ``unsure`` box is taught as nothing. On the
#: colony, every bird in a ``complete`` box is marked, an ``only SPECIES`` box holds no other, and a ``no bird`` box
#: is on litter, foam or glare.
MARKS = Path(__file__).with_name("marks.csv")
COLONY = "tern-colony/colony.tif"
_CORNERS = ["xmin", "ymin", "xmax", "ymax"]

#: A site, by the start of an image's name. The rest are each a site of their own.
_SITES = {
    "albatross": "albatrosses",
    "chinstrap": "chinstraps",
    "cape_wallace": "chinstraps",
    "decoy_terns": "terns",
    "open_sea": "terns",
    "palmyra": "palmyra",
    "photo": "penguins",
}
#: The birds' true lengths, where the published boxes are fixed squares around points.
_SQUARES = {"chinstrap.jpg": 12.0, "palmyra.jpg": 42.0}
_VALIDATION_PHOTOS = ("photo05", "photo09", "photo12")

#: The other photos of ``no-birds/``, and all of ``mission-sensefly/``, are kept to measure false alarms.
_BIRD_FREE: dict[str, Role] = {
    "no-birds/caliterra_9354.jpg": "train",
    "no-birds/caliterra_9369.jpg": "train",
    "no-birds/caliterra_9414.jpg": "validation",
    "geotiffs/pix4d_alpha.tif": "train",
    "geotiffs/woodland.tif": "train",
    **{f"mission-dji/images/DJI_00{number}.JPG": "train" for number in (18, 22, 24, 30, 33, 35)},
}

_BLOCK, _GRID_ORIGIN = 1088, 16  # blocks of four of the tiles that the colony was stitched from
_MARGIN = 24  #: pixels blanked around each completely marked area
_TERN = 26.0  #: pixels


def gather(data: Path) -> list[Source]:
    marks = pandas.read_csv(MARKS)
    in_colony = marks.image == COLONY
    tables = [marks[~in_colony]]
    for folder in ("colony-tiles", "penguins"):
        table = pandas.read_csv(data / folder / "labels.csv")
        tables.append(table.assign(image=f"{folder}/" + table.image))
    return [
        *(_still(data / str(image), rows) for image, rows in pandas.concat(tables).groupby("image")),
        *(Source(name, NO_BIRDS, role, Scene.of_boxes(_read(data / name))) for name, role in _BIRD_FREE.items()),
        *_colony(data / COLONY, marks[in_colony]),
    ]


def _read(path: Path) -> NDArray[np.uint8]:
    with Image.open(path) as image:
        return np.array(image.convert("RGB"))


def _still(path: Path, rows: pandas.DataFrame) -> Source:
    unsure = rows.label == "unsure"
    scene = Scene.of_boxes(_read(path), rows[~unsure][_CORNERS], UNKNOWN)
    length = float(np.median(scene.sizes.max(1)))
    if path.name in _SQUARES:
        length = _SQUARES[path.name]
        scene = replace(scene, sized=~scene.sized)
    if unsure.any():
        complete = np.ones(scene.pixels.shape[:2], bool)
        paint(complete, rows[unsure][_CORNERS].to_numpy(), False)
        scene = replace(scene, complete=complete)
    site = next((site for start, site in _SITES.items() if path.name.startswith(start)), path.stem)
    return Source(path.name, site, "validation" if path.name.startswith(_VALIDATION_PHOTOS) else "train", scene, length)


def _classes(names: pandas.Series) -> NDArray[np.int64]:
    return np.array([SPECIES.index(name) if name in SPECIES else UNKNOWN for name in names], np.int64)


def _colony(path: Path, marks: pandas.DataFrame) -> Iterator[Source]:
    with rasterio.open(path) as raster:

        def layer(name: str) -> geopandas.GeoDataFrame:
            features = geopandas.read_file(path.with_name("labels.gpkg"), layer=name)
            return features.set_geometry(features.affine_transform((~raster.transform).to_shapely()))

        areas, points, examples, tiles = map(
            layer, ("complete_areas", "birds", "example_boxes", "single_species_areas")
        )
        for area in areas[areas.split == "train"].itertuples():
            yield _area(raster, area.area, area.geometry, points[points["area"] == area.area])

        # Blocks hold none of the completely marked ground, so that all of it stays unseen by models taught on blocks.
        blank = areas.buffer(_MARGIN).union_all()
        searched, unsure, no_bird = (
            marks[marks.label == label][_CORNERS].to_numpy() for label in ("complete", "unsure", "no bird")
        )
        flocks = marks[marks.label.str.startswith("only ")]
        marks = marks[marks.label.isin(["bird", *SPECIES])]
        marked = geopandas.GeoSeries(shapely.box(*marks[_CORNERS].to_numpy().T))
        examples = examples[~shapely.intersects(marked.union_all(), examples.centroid.to_numpy())]
        boxes = np.vstack([marked.bounds, examples.bounds])
        classes = np.hstack([_classes(marks.label), _classes(examples.species)])
        shown = ~shapely.intersects(blank, shapely.box(*boxes.T))
        held = tiles.groupby("species").cumcount() % 4 == 0
        one_species = np.vstack(
            [
                np.column_stack([tiles.bounds, _classes(tiles.species), held]),
                np.column_stack(
                    [flocks[_CORNERS], _classes(flocks.label.str.removeprefix("only ")), [0] * len(flocks)]
                ),
            ]
        )

        for top, left in itertools.product(*(range(_GRID_ORIGIN, end, _BLOCK) for end in raster.shape)):
            window, corner = Window(left, top, _BLOCK, _BLOCK), np.array([left, top] * 2)
            if not raster.read_masks(1, window=window).any():
                continue
            pixels = np.moveaxis(raster.read(window=window), 0, -1).copy()
            pixels[_inside(blank, left, top, pixels)] = 0
            here = shown & _within(boxes - corner)
            scene = Scene.of_boxes(pixels, boxes[here] - corner, classes[here])
            complete = np.zeros(pixels.shape[:2], bool)
            paint(complete, searched - corner, True)
            paint(complete, unsure - corner, False)
            scene = replace(scene, complete=complete)
            if pixels.any():
                grounds, litter = one_species - [*corner, 0, 0], (no_bird - corner)[_within(no_bird - corner)]
                yield Source(f"colony-{left}-{top}", "terns", "colony", scene, _TERN, grounds, litter)


def _within(boxes: NDArray) -> NDArray[np.bool_]:
    centres = (boxes[:, :2] + boxes[:, 2:4]) / 2
    return ((centres >= 0) & (centres < _BLOCK)).all(1)


def _inside(shape: shapely.Geometry, left: int, top: int, pixels: NDArray) -> NDArray[np.bool_]:
    return geometry_mask([shape], pixels.shape[:2], rasterio.Affine.translation(left, top), invert=True)


def _area(raster: rasterio.DatasetReader, name: str, outline: shapely.Polygon, birds: pandas.DataFrame) -> Source:
    left, top, right, bottom = (round(edge) for edge in outline.buffer(_MARGIN).bounds)
    pixels = np.moveaxis(raster.read(window=((top, bottom), (left, right))), 0, -1).copy()
    scene = Scene.of_points(pixels, birds.get_coordinates().to_numpy() - (left, top), 28, UNKNOWN)
    return Source(
        f"area-{name}", "terns", "validation", replace(scene, complete=_inside(outline, left, top, pixels)), _TERN
    )
