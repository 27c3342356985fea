"""The main job, on a real survey, in the real QGIS."""

import sys

import pytest
from plugin import real_qgis

import bird_detector


def test_the_tern_colony_is_counted_with_default_settings(data, tmp_path):
    colony, output = data / "tern-colony", tmp_path / "birds.gpkg"
    values = {"INPUT": str(colony / "colony.tif"), "OUTPUT": str(output)}
    real_qgis.new_profile(tmp_path, real_qgis.build_zip(tmp_path))
    code = f"import processing; processing.run('birddetector:detect', {values!r})"
    run = real_qgis.run_code(tmp_path, code, BIRD_DETECTOR_PYTHON=sys.executable)
    assert run.returncode == 0, run.stdout

    assert bird_detector.count(output, tmp_path / "counts.csv").count == pytest.approx(21_100, rel=0.05)
    scored = bird_detector.evaluate(
        output, colony / "labels.gpkg", tmp_path / "scores.json", split="test", match="distance", distance="15cm"
    )
    assert scored.f1 >= 0.93
