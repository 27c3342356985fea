"""These tests run inside the QGIS application, where ``real_qgis.run_tests`` starts them."""

import os
import sys
import time
import traceback
from pathlib import Path

import pytest
from qgis.core import QgsApplication, QgsProject, QgsRasterLayer, QgsVectorLayer
from qgis.PyQt.QtCore import QEventLoop, QTimer


@pytest.fixture(autouse=True)
def empty_project():
    """It also fails a test whose slots raised, which QGIS would only show in a dialog."""
    raised, hook = [], sys.excepthook
    sys.excepthook = lambda kind, error, trace: raised.append("".join(traceback.format_exception(kind, error, trace)))
    yield
    sys.excepthook = hook
    QgsProject.instance().clear()
    assert not raised, raised[0]


@pytest.fixture
def colony():
    layer = QgsRasterLayer(str(Path(os.environ["TEST_COLONY"], "colony.tif")), "colony")
    return QgsProject.instance().addMapLayer(layer)


@pytest.fixture(scope="session")
def reference():
    """Where the engine, run without QGIS, finds birds in the colony."""
    layer = QgsVectorLayer(f"{os.environ['TEST_COLONY']}/reference.gpkg|layername=birds")
    points = [feature.geometry().asPoint() for feature in layer.getFeatures()]
    assert len(points) > 100
    return points


@pytest.fixture
def wait_until():
    """Let QGIS work until the condition holds."""

    def wait(condition):
        deadline = time.monotonic() + 600
        while not condition():
            assert time.monotonic() < deadline
            loop = QEventLoop()
            QTimer.singleShot(30, loop.quit)
            loop.exec()

    yield wait
    wait(lambda: not QgsApplication.taskManager().countActiveTasks())
