"""Runs the tool and the review panel in the real QGIS, on a flight over a drawn colony."""

import sys
from pathlib import Path

from affine import Affine
from photos.flights import CRS, plan
from plugin import real_qgis

from benchmarks.missions import Ground, fly
from bird_detector.imagery.simulate import PIXEL_M, draw_colony


def test_photos_inside_qgis(tmp_path):
    scene = Ground(draw_colony()[0], Affine(PIXEL_M, 0, 320_000, 0, -PIXEL_M, 1_510_000), CRS)
    fly(scene, plan(lines=2, photos=2, overlap=0.6, errors=(0.3, 5, 2, 0.02)), tmp_path / "Île & {co}/100MEDIA")
    real_qgis.new_profile(tmp_path, real_qgis.build_zip(tmp_path))
    inside = Path(__file__).parents[1] / "review/inside_photos.py"  # out of reach of this folder's fixtures
    real_qgis.run_tests(
        tmp_path, str(inside), BIRD_DETECTOR_PYTHON=sys.executable, TEST_CARD=str(tmp_path / "Île & {co}")
    )
