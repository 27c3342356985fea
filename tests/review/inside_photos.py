"""This runs inside QGIS, where tests/photos/test_in_qgis.py starts it."""

import os
import time
from pathlib import Path

from qgis import processing
from qgis.core import QgsProject, QgsRasterLayer
from qgis.PyQt.QtTest import QTest
from qgis.utils import iface, plugins

CARD = Path(os.environ["TEST_CARD"])


def crop_of(panel, bird):
    deadline = time.monotonic() + 60
    while (crop := panel.gallery.crops.of(bird)) is None:
        assert time.monotonic() < deadline
        QTest.qWait(10)
    return crop


def is_tern(crop):
    """Their backs are grey, and the sand has little blue."""
    return crop.pixelColor(crop.width() // 2, crop.height() // 2).blue() > 150


def test_a_flight_is_counted_and_reviewed_from_its_photos(tmp_path):
    iface.mainWindow().resize(1400, 1000)
    parameters = {"INPUT": str(CARD), "OUTPUT": str(tmp_path / "birds.gpkg"), "BIRD_SIZE": "38cm", "SCORE": 0.25}
    results = processing.runAndLoadResults("birddetector:photos", parameters | {"MOSAIC": str(tmp_path / "mosaic.tif")})
    assert (results["PLACED"], results["MISSING"]) == (4, 0)
    project = QgsProject.instance()
    (layer,), (mosaic,) = project.mapLayersByName("birds"), project.mapLayersByName("mosaic")
    assert layer.featureCount() == results["COUNT"] > 100
    assert mosaic.extent().contains(layer.extent())

    moved = CARD.rename(CARD.with_name("moved & {co}"))
    iface.setActiveLayer(layer)
    entry = plugins["bird_detector"].menu.review
    entry.action.trigger()
    panel = entry.panel
    assert "no longer at" in panel.opening.text.text()
    panel.opening.relink(moved / "100MEDIA/DJI_0002.JPG")
    assert not panel.opening.obstacle.isVisible()

    birds = [bird for bird in panel.birds.all.values() if bird.score > 0.5][::4]
    assert sum(is_tern(crop_of(panel, bird)) for bird in birds) > 0.85 * len(birds)
    nudged = [bird._replace(x=bird.x + 0.01) for bird in birds]  # these come from the photos as the map shows them
    assert sum(is_tern(crop_of(panel, bird)) for bird in nudged) > 0.85 * len(birds)
    rasters = [each.name() for each in project.mapLayers().values() if isinstance(each, QgsRasterLayer)]
    assert sorted(rasters) == ["mosaic", "photos"]
    project.clear()
