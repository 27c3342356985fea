"""These tests run inside the QGIS application, where test_in_qgis.py starts them."""

import os
import zipfile
from pathlib import Path

import processing
import pytest
from qgis.core import QgsProject, QgsVectorLayer

FOLDER = Path(os.environ["TEST_COLONY"])


@pytest.fixture
def loaded():
    """The project's layers, by name."""
    yield lambda: {layer.name(): layer for layer in QgsProject.instance().mapLayers().values()}
    QgsProject.instance().clear()


def categories(layer):
    return [category.value() for category in layer.renderer().categories()]


def test_one_run_goes_from_orthomosaic_to_agency(tmp_path, loaded):
    files = {
        "birds": "birds.gpkg",
        "colonies": "colonies.gpkg",
        "density": "density.tif",
        "report": "report.html",
        "report_as_pdf": "report.pdf",
        "agency_files": "agency.zip",
    }
    values = {"INPUT": str(FOLDER / "colony.tif"), "SITE": "Île aux Oiseaux", "DATE": "2026-05-01"}
    values.update((key, str(tmp_path / name)) for key, name in files.items())
    processing.runAndLoadResults("birddetector:Survey a colony", values)
    assert all((tmp_path / name).stat().st_size for name in files.values())
    layers = {name.lower(): layer for name, layer in loaded().items()}
    assert categories(layers["colonies"]) == ["Unidentified bird"] and layers["colonies"].featureCount() == 1
    assert layers["density"].renderer().type() == "singlebandpseudocolor"

    with zipfile.ZipFile(tmp_path / "agency.zip") as archive:
        archive.extractall(tmp_path)
    with zipfile.ZipFile(tmp_path / "birds_shapefile.zip") as archive:
        archive.extractall(tmp_path)
    for source in ("birds.shp", "survey.gpkg|layername=birds"):
        birds = QgsVectorLayer(str(tmp_path / source))
        assert birds.featureCount() == layers["birds"].featureCount() > 100 and birds.crs() == layers["birds"].crs()
        assert {bird["site"] for bird in birds.getFeatures()} == {"Île aux Oiseaux"}
        assert categories(birds) == ["Unidentified bird"]


def test_change_loads_its_map_and_tables(tmp_path, loaded):
    first, second, third = (str(FOLDER / f"{day}.gpkg") for day in (1, 2, 3))
    values = {"INPUT": first, "AFTER": second, "AFTER_MORE": [third], "OUTPUT": str(tmp_path / "moves.gpkg")}
    result = processing.runAndLoadResults("birddetector:change", values)
    layers = loaded()
    assert categories(layers.pop("moves"))[:3] == ["gained", "kept", "lost"]
    assert sorted(layer.featureCount() for layer in layers.values()) == [1, 3]
    assert "Ñandú" in Path(result["PAGE"]).read_text(encoding="utf-8")
