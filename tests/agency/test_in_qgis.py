"""Runs the survey model and the census tools in the real QGIS."""

import sys
from pathlib import Path

from agency.simulated import DISC, nests, write_survey
from plugin import real_qgis
from shapely.affinity import translate

from bird_detector.imagery.simulate import write_colony


def test_the_tools_inside_qgis(tmp_path):
    folder = tmp_path / "Île aux Oiseaux"
    folder.mkdir()
    write_colony(folder / "colony.tif")
    for day in (1, 2, 3):
        write_survey(folder / f"{day}.gpkg", {"Ñandú": nests(translate(DISC, 5 * day), 2)}, date=f"2026-05-0{day}")
    real_qgis.new_profile(tmp_path, real_qgis.build_zip(tmp_path))
    inside = Path(__file__).with_name("inside_qgis.py")
    real_qgis.run_tests(tmp_path, str(inside), BIRD_DETECTOR_PYTHON=sys.executable, TEST_COLONY=str(folder))
