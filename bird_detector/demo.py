"""``python -m bird_detector.demo FOLDER [ORTHOMOSAIC]``: detect birds, and leave a layer and a picture."""

from __future__ import annotations

import argparse
import logging
import sys
from pathlib import Path

import numpy as np
import pyogrio
from matplotlib.figure import Figure

from .imagery.georeference import apply
from .imagery.raster import Raster, Zoom
from .imagery.simulate import write_colony
from .pipelines.detect import detect
from .spec.errors import BirdDetectorError
from .spec.messages import log
from .spec.species import lookup
from .spec.survey import BIRDS

_VIEW = np.array([1600, 1100])


def draw(orthomosaic: Path, survey: Path, picture: Path, title: str) -> None:
    """The birds on the imagery, where they are densest if it is large."""
    birds = pyogrio.read_dataframe(survey, layer=BIRDS)
    with Raster(orthomosaic) as raster:
        xy = birds.get_coordinates().to_numpy()
        xy = apply(~raster.georeference.transform, xy) if raster.georeference else xy
        size = np.array([raster.width, raster.height])
        cells, counts = np.unique(xy // _VIEW, axis=0, return_counts=True)
        corner = np.minimum(cells[counts.argmax()] * _VIEW if len(xy) else size // 2, size - _VIEW).clip(0).astype(int)
        left, top, right, bottom = np.append(corner, np.minimum(corner + _VIEW, size)).tolist()
        patch = raster.read((left, top, right, bottom), Zoom())
    figure = Figure(figsize=(12, 8.6), layout="constrained")
    axes = figure.subplots()
    if patch:
        axes.imshow(patch.pixels, extent=(left, right, bottom, top))
    for name, rows in birds.groupby("species").indices.items():
        axes.scatter(
            xy[rows, 0],
            xy[rows, 1],
            220,
            "none",
            edgecolors=lookup(name).colour,
            label=f"{name} ({len(rows):,} in all)",
        )
    if len(birds):
        axes.legend(loc="upper left")
    axes.set(xlim=(left, right), ylim=(bottom, top), xticks=[], yticks=[])
    axes.set_title(title, parse_math=False)
    figure.savefig(picture, dpi=120)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("orthomosaic", type=Path, nargs="?", help="Without one, a simulated colony is drawn.")
    arguments = parser.parse_args()
    log.addHandler(logging.StreamHandler(sys.stdout))
    log.setLevel(logging.INFO)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    orthomosaic = arguments.orthomosaic or arguments.folder / "simulated-colony.tif"
    title = orthomosaic.name
    if not arguments.orthomosaic:
        title = f"A simulated colony of {len(write_colony(orthomosaic))} drawn birds, not a real survey"
        log.info("%s.", title)
    try:
        survey = detect(orthomosaic, arguments.folder / "birds.gpkg", overwrite=True).output
    except BirdDetectorError as error:
        parser.exit(error.exit_status, f"Error: {error}\n")
    draw(orthomosaic, survey, survey.with_suffix(".png"), title)
    log.info("Wrote %s", survey.with_suffix(".png"))


if __name__ == "__main__":
    main()
