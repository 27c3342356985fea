"""Drives the real panel in the real QGIS, on a simulated colony of two species."""

import sys
from pathlib import Path

import numpy as np
import rasterio
from plugin import real_qgis

import bird_detector
from bird_detector.imagery.simulate import write_colony


def test_the_panel_inside_qgis(tmp_path):
    folder = tmp_path / "Île aux Oiseaux"
    folder.mkdir()
    centres = write_colony(folder / "colony.tif")
    dark = np.arange(len(centres)) % 3 == 0
    with rasterio.open(folder / "colony.tif", "r+") as raster:
        pixels = raster.read()
        for column, row in centres[dark].round().astype(int):  # a second species: these get a blue back
            patch = pixels[:, row - 15 : row + 15, column - 15 : column + 15]
            patch[:2, patch[2] > 150] //= 2
        raster.write(pixels)
        truth = np.column_stack([*(raster.transform @ centres.T), dark])
    np.savetxt(folder / "truth.txt", truth)
    bird_detector.detect(folder / "colony.tif", folder / "birds.gpkg", bird_size="38cm", score=0.25)

    real_qgis.new_profile(tmp_path, real_qgis.build_zip(tmp_path))
    inside = Path(__file__).with_name("inside_qgis.py")
    real_qgis.run_tests(tmp_path, str(inside), BIRD_DETECTOR_PYTHON=sys.executable, TEST_COLONY=str(folder))
