"""The names in a survey GeoPackage. docs/survey-format.md describes them."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

FORMAT_VERSION = 1

BIRDS = "birds"
CANDIDATES = "candidates"
COVERAGE = "coverage"
PLOTS = "plots"
BASELINE = "baseline"
SURVEY = "survey"
FOOTPRINTS = "photo_footprints"
#: The tables that belong to a survey. Any other in the same file is the user's, and is left alone.
TABLES = (BIRDS, CANDIDATES, COVERAGE, PLOTS, BASELINE, SURVEY, FOOTPRINTS)

#: File extensions that birds can be written to, and their GDAL drivers.
FORMATS = {"gpkg": "GPKG", "shp": "ESRI Shapefile", "geojson": "GeoJSON", "fgb": "FlatGeobuf", "csv": "CSV"}

DETECTED, CONFIRMED, CORRECTED, REJECTED, ADDED = STATUSES = ("detected", "confirmed", "corrected", "rejected", "added")

#: The columns of ``birds`` and ``candidates``. Each name fits a shapefile's 10 characters.
FIELDS: dict[str, type] = {
    "bird_id": int,
    "species": str,
    "code": str,
    "score": float,
    "status": str,
    "size_cm": float,
    "source": str,  # the imagery's file name
    "model_cls": str,  # the model's own class, whatever the species is later changed to
    "named_by": str,  # "model", "classifier" or "person"; empty while unidentified
    "name_score": float,
    "box_xmin": float,
    "box_ymin": float,
    "box_xmax": float,
    "box_ymax": float,
}

#: The further columns of birds that were found in raw photos: the box in the photo that ``source`` names.
PIXEL_BOX = ("px_xmin", "px_ymin", "px_xmax", "px_ymax")
#: The columns of ``photo_footprints`` that lay a photo on the map: a JSON list of [column, row, x, y], and the outline
#: of its own ground in its pixels, as WKT.
GRID, OWN_PIXELS = "grid", "own_pixels"

#: The columns of a table of birds in plain images, in pixels of the original.
IMAGE_FIELDS = ("image", "xmin", "ymin", "xmax", "ymax", "label", "score")


def photo_files(sources: Iterable[str], files: Iterable[Path]) -> dict[str, Path]:
    """The file of each photo. A photo goes by its name, with as many of its folders as tell it from the others."""
    endings: dict[str, Path] = {}
    for file in sorted(files, key=lambda file: len(file.parts)):
        for start in range(len(file.parts)):
            endings.setdefault("/".join(file.parts[start:]), file)
    return {source: endings[source] for source in sources if source in endings}
