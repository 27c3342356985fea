"""Runs each file of ``inside/`` in the real QGIS, with the plugin from its zip and this Python as the engine."""

import sys

import pytest
from plugin import real_qgis, servers

import bird_detector
from bird_detector.imagery.simulate import write_colony


@pytest.fixture(scope="module")
def colony(tmp_path_factory):
    """A simulated colony, the birds that the engine finds in it without QGIS, and the colony as web tiles."""
    folder = tmp_path_factory.mktemp("colony") / "Île aux Oiseaux 鳥"
    folder.mkdir()
    write_colony(folder / "colony.tif")
    bird_detector.detect(folder / "colony.tif", folder / "reference.gpkg")
    with servers.serve(servers.tiles(folder / "colony.tif")) as address:
        yield {"TEST_COLONY": str(folder), "TEST_TILES": address}


@pytest.mark.parametrize("file", ["test_detect.py", "test_outputs.py", "test_dialogs.py"])
def test_inside_qgis(file, plugin_zip, colony, tmp_path):
    real_qgis.new_profile(tmp_path, plugin_zip)
    real_qgis.run_tests(tmp_path, file, BIRD_DETECTOR_PYTHON=sys.executable, **colony)


def test_it_speaks_the_language_of_qgis(plugin_zip, tmp_path):
    language, title = "fr_CA", "Détecter les oiseaux"
    real_qgis.new_profile(tmp_path, plugin_zip)
    code = (
        "from qgis.core import QgsApplication\n"
        f"assert QgsApplication.processingRegistry().algorithmById('birddetector:detect').displayName() == {title!r}"
    )
    run = real_qgis.run_code(tmp_path, code, "--lang", language)
    assert run.returncode == 0, run.stdout
