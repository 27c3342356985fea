"""These tests run inside the QGIS application, where test_in_qgis.py starts them."""

import os
from pathlib import Path

import processing
import pytest
from qgis.core import (
    QgsApplication,
    QgsAuthMethodConfig,
    QgsDateTimeRange,
    QgsFeatureRequest,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProject,
    QgsVectorLayerTemporalContext,
)
from qgis.PyQt.QtCore import QDateTime, Qt
from qgis.utils import iface

CLIP = Path(os.environ["TEST_CLIP"])
CAMERA = {"LATITUDE": 56.1, "LONGITUDE": 12.6, "DIRECTION": 350, "FIELD_OF_VIEW": 60}


def tracks_at(layer, clock):
    moment = QDateTime.fromString(f"2027-05-01T{clock}Z", Qt.DateFormat.ISODate)
    context = QgsVectorLayerTemporalContext()
    context.setLayer(layer)
    shown = layer.temporalProperties().createFilterString(context, QgsDateTimeRange(moment, moment.addSecs(1)))
    return {feature["track"] for feature in layer.getFeatures(QgsFeatureRequest().setFilterExpression(shown))}


def test_the_dialog_needs_only_a_video(tmp_path):
    dialog = processing.createAlgorithmDialog("birddetector:video", {"INPUT": str(CLIP)})
    values = dialog.createProcessingParameters()
    dialog.close()
    assert values["MODEL"] == "sky" and processing.run("birddetector:video", values)["COUNT"] == 2


def test_bearings_follow_the_temporal_controller_with_or_without_the_plugin(tmp_path):
    values = {"INPUT_FOLDER": str(CLIP.parent), "METHOD": "motion", "START": "2027-05-01 06:00:00Z", **CAMERA}
    for _ in range(2):  # the second time, its files are open
        processing.runAndLoadResults(
            "birddetector:video", {**values, "OUTPUT": str(tmp_path / "a.csv"), "OVERWRITE": 1}
        )
    layers = {layer.name(): layer for layer in QgsProject.instance().mapLayers().values()}
    assert layers["a-tracks"].featureCount() == 2 and layers["a-hourly"].featureCount() == 1
    for layer in (
        layers["a-bearings"],
        iface.addVectorLayer(f"{tmp_path}/a-bearings.gpkg|layername=bearings", "", "ogr"),
    ):
        assert layer.renderer().symbol().symbolLayer(0).layerType() == "GeometryGenerator"
        assert [tracks_at(layer, f"06:00:0{second}") for second in (1, 4, 6)] == [{1}, set(), {2}]
    assert not [file for file in tmp_path.iterdir() if "-new-" in file.name or "UNFINISHED" in file.name]
    QgsProject.instance().clear()


def test_cancel_ends_a_stream_and_keeps_its_birds(tmp_path):
    logins, login = QgsApplication.authManager(), QgsAuthMethodConfig("Basic")
    logins.setMasterPassword("for this test", True)
    login.setName("camera")
    login.setConfigMap({"username": "warden", "password": "a/b@c"})  # pragma: allowlist secret
    logins.storeAuthenticationConfig(login)
    feedback, output = QgsProcessingFeedback(), tmp_path / "a.csv"
    feedback.progressChanged.connect(lambda: output.exists() and ",1\n" in output.read_text() and feedback.cancel())
    values = {"STREAM": os.environ["TEST_STREAM"], "LOGIN": login.id(), "METHOD": "motion", "DURATION": 20}
    result = processing.run("birddetector:video", {**values, "OUTPUT": str(output)}, feedback=feedback)
    assert feedback.isCanceled() and result["COUNT"] >= 1 and Path(result["PLOT"]).exists()
    with pytest.raises(QgsProcessingException, match="password"):
        processing.run("birddetector:video", {"STREAM": values["STREAM"].replace("//", "//a:b@"), "OUTPUT": "b.csv"})
