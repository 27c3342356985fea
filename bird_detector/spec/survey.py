"""The names in a survey GeoPackage. docs/survey-format.md describes them."""

from __future__ import annotations

FORMAT_VERSION = 1

BIRDS = "birds"
CANDIDATES = "candidates"
COVERAGE = "coverage"
PLOTS = "plots"
BASELINE = "baseline"
SURVEY = "survey"
#: The tables that belong to a survey. Any other in the same file is the user's, and is left alone.
TABLES = (BIRDS, CANDIDATES, COVERAGE, PLOTS, BASELINE, SURVEY)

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

#: The columns of a table of birds in plain images, in pixels of the original.
IMAGE_FIELDS = ("image", "xmin", "ymin", "xmax", "ymax", "label", "score")
