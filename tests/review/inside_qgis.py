"""These run inside QGIS, where test_panel.py starts them. They use the panel's keys, buttons and map tools."""

import json
import os
import shutil
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

import pytest
from qgis import processing
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsFeature,
    QgsGeometry,
    QgsHeatmapRenderer,
    QgsMarkerSymbol,
    QgsPointXY,
    QgsProcessingException,
    QgsProcessingUtils,
    QgsProject,
    QgsRasterLayer,
    QgsVectorLayer,
)
from qgis.gui import QgsMapMouseEvent
from qgis.PyQt.QtCore import QEvent, QPoint, Qt, QTimer
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QFileDialog, QWidget
from qgis.utils import iface, plugins

COLONY = Path(os.environ["TEST_COLONY"])
NAMES = "Royal Tern", "Caspian Tern"
TRUTH = [
    (QgsPointXY(float(x), float(y)), NAMES[int(float(kind))])
    for x, y, kind in map(str.split, (COLONY / "truth.txt").read_text().splitlines())
]
Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


class User:
    """Opens the panel from the menu, and works it."""

    def __init__(self, layer):
        self.layer = QgsProject.instance().addMapLayer(layer)
        iface.setActiveLayer(layer)
        entry = plugins["bird_detector"].menu.review
        entry.action.trigger()
        self.panel, self.gallery, self.canvas = entry.panel, entry.panel.gallery, iface.mapCanvas()
        self.panel.tabs.setCurrentIndex(0)
        self.panel.filters.choose(0)
        QTest.qWait(20)

    def find(self, name):
        return self.panel.findChild(QWidget, name)

    def press(self, name):
        assert self.find(name).isVisible(), name
        self.find(name).click()
        self.wait()

    def wait(self):
        deadline = time.monotonic() + 600
        while self.panel.runner.job is not None:
            assert time.monotonic() < deadline
            QTest.qWait(30)
        QTest.qWait(1)

    def key(self, key, held=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick(self.gallery, key, held)
        QTest.qWait(1)

    def type_name(self, text):
        QTest.keyClicks(self.find("name"), text)
        QTest.keyClick(self.find("name"), Key.Key_Return)

    def pick(self, row):
        where = self.gallery.visualItemRect(self.gallery.item(row)).center()
        QTest.mouseClick(self.gallery.viewport(), Qt.MouseButton.LeftButton, pos=where)
        return self.gallery.page[row]

    def drag(self, *points):
        """With one point, a click. The points are in the layer's CRS."""
        tool, settings = self.canvas.mapTool(), self.canvas.mapSettings()
        moves = [(tool.canvasMoveEvent, point) for point in points[1:]]
        for handle, point in (tool.canvasPressEvent, points[0]), *moves, (tool.canvasReleaseEvent, points[-1]):
            pixel = settings.mapToPixel().transform(settings.layerToMapCoordinates(self.layer, point))
            place = QPoint(round(pixel.x()), round(pixel.y()))
            handle(QgsMapMouseEvent(self.canvas, QEvent.Type.MouseButtonPress, place, Qt.MouseButton.LeftButton))

    def statuses(self):
        return Counter(feature["status"] for feature in self.layer.getFeatures())

    def truth(self, fid):
        place = self.layer.getFeature(fid).geometry().asPoint()
        return next((name for point, name in TRUTH if point.distance(place) < 0.15), None)


@pytest.fixture(autouse=True)
def clean():
    raised, hook = [], sys.excepthook
    sys.excepthook = lambda *error: raised.append("".join(traceback.format_exception(*error)))
    iface.mainWindow().resize(1400, 1000)
    yield
    for layer in QgsProject.instance().mapLayers().values():
        if layer.isEditable():
            layer.rollBack()
    QgsProject.instance().clear()
    QTest.qWait(20)
    sys.excepthook = hook
    assert not raised, raised[0]


def survey_in(folder):
    for name in "birds.gpkg", "colony.tif":
        shutil.copy(COLONY / name, folder)
    return QgsVectorLayer(f"{folder / 'birds.gpkg'}|layername=birds", "birds", "ogr")


@pytest.fixture
def user(tmp_path):
    return User(survey_in(tmp_path))


def test_keys_judge_the_most_doubtful_first_and_undo_takes_it_back(user):
    scores = [user.layer.getFeature(fid)["score"] for fid in user.gallery.page]
    assert scores == sorted(feature["score"] for feature in user.layer.getFeatures())[: len(scores)]
    crop = user.gallery.crops.of(user.gallery.bird(len(scores) - 1))
    assert crop.pixelColor(crop.rect().center()).blue() > 150 > crop.pixelColor(0, 0).blue()  # a bird on sand

    total, first = user.layer.featureCount(), user.pick(0)
    user.key(Key.Key_X)
    user.key(Key.Key_Return)
    user.type_name("royt")
    user.key(Key.Key_1)
    assert user.layer.getFeature(first)["status"] == "rejected"
    assert user.statuses() == {"rejected": 1, "confirmed": 3, "detected": total - 4}
    named = user.layer.getFeature(user.gallery.page[3])
    assert (named["species"], named["code"], named["named_by"]) == ("Royal Tern", "ROYT", "person")
    assert user.find("liveCount").text().startswith(f"{total - 1} birds")

    user.key(Key.Key_A, CONTROL)
    page = len(user.gallery.page)
    user.key(Key.Key_Delete)
    assert user.statuses()["rejected"] == page
    for _ in range(5):
        user.key(Key.Key_Z, CONTROL)
    assert user.statuses() == {"detected": total}
    assert user.find("liveCount").text().startswith(f"{total} birds")


def test_a_click_adds_a_bird_and_a_lasso_rejects_many_in_any_map_crs(user):
    QgsProject.instance().setCrs(QgsCoordinateReferenceSystem("EPSG:3857"))
    user.panel.show_on_map(user.layer.extent().buffered(3))
    user.press("marker")
    west = user.layer.extent().xMinimum() - 1
    user.drag(QgsPointXY(west, 1_499_995))
    (added,) = user.layer.selectedFeatures()
    assert added["status"] == "added" and added.geometry().asPoint().distance(west, 1_499_995) < 0.1

    area = user.layer.extent().buffered(1)
    area.setXMinimum(west + 0.5)
    user.drag(*QgsGeometry.fromRect(area).asPolygon()[0][:4])
    QTest.keyClick(user.canvas, Key.Key_X)
    user.press("save")
    assert user.statuses() == {"added": 1, "rejected": user.layer.featureCount() - 1}
    assert len({feature["bird_id"] for feature in user.layer.getFeatures()}) == user.layer.featureCount()
    assert set(user.panel.birds.all) == set(user.layer.allFeatureIds())


def test_the_slider_counts_live_and_spares_reviewed_birds(user):
    total, slider = user.layer.featureCount(), user.find("threshold")
    user.pick(0)
    user.key(Key.Key_C)
    slider.setValue(100)
    assert ": 1 birds" in user.find("liveCount").text()
    user.press("applyThreshold")
    assert user.statuses() == {"confirmed": 1, "rejected": total - 1}
    slider.setValue(slider.minimum())
    user.press("applyThreshold")
    user.press("save")
    assert user.statuses() == {"confirmed": 1, "detected": total - 1 + len(user.panel.threshold.candidates)}
    assert {feature["named_by"] for feature in user.layer.getFeatures()} == {""}


def test_the_whole_loop(tmp_path):
    layer = survey_in(tmp_path)
    layer.dataProvider().deleteFeatures([fid for fid in layer.allFeatureIds() if fid % 10 == 0])  # birds to find
    user = User(layer)
    user.key(Key.Key_Escape)
    user.type_name(NAMES[0])
    user.type_name(NAMES[1])
    keys = {NAMES[0]: Key.Key_1, NAMES[1]: Key.Key_2, None: Key.Key_X}

    for fid in layer.allFeatureIds()[::4][:40]:
        layer.selectByIds([fid])
        user.key(keys[user.truth(fid)])
    user.panel.tabs.setCurrentIndex(1)
    user.press("classify")
    birds = [bird for bird in user.panel.birds.all.values() if bird.named_by == "classifier"]
    assert sum(bird.species == user.truth(bird.fid) for bird in birds) > 0.8 * (layer.featureCount() - 40)
    assert sum(bird.named_by == "person" for bird in user.panel.birds.all.values()) == 40
    assert user.find("saveClassifier").isEnabled()
    assert "accuracy" in next(user.panel.survey.table("survey").getFeatures())["classifier"]

    user.panel.tabs.setCurrentIndex(3)
    user.press("count")
    assert user.find("countNote").text().startswith("Uncorrected")

    user.panel.tabs.setCurrentIndex(2)
    user.press("drawPlots")
    assert user.panel.plots.plots, user.find("message").text()
    for _ in user.panel.plots.plots:
        plot = user.panel.plots.current
        for bird in user.panel.plots.birds():
            if (name := user.truth(bird.fid)) != bird.species or not bird.counted:
                user.layer.selectByIds([bird.fid])
                user.key(keys[name])
        for point, name in TRUTH:
            if plot.shape.contains(point) and not user.panel.birds.at(point.x(), point.y(), 0.5):
                user.drag(point)
                user.key(keys[name])
        user.key(Key.Key_Space)
    assert user.panel.plots.current is None and not layer.isModified()
    assert user.statuses()["added"] > 10

    user.panel.tabs.setCurrentIndex(3)
    user.press("count")
    table = user.find("counts")
    rows = {table.item(i, 0).text(): [table.item(i, j).text() for j in (2, 3)] for i in range(table.rowCount())}
    for name, number in [*Counter(name for _, name in TRUTH).items(), ("All birds", len(TRUTH))]:
        low, _, high = rows[name][1].split()
        assert int(rows[name][0]) == pytest.approx(number, abs=3)
        assert int(low) < int(high)


def test_plots_drawn_in_processing_join_the_survey_and_counts_go_by_zone(tmp_path):
    layer = survey_in(tmp_path)
    processing.runAndLoadResults("birddetector:sample", {"INPUT": layer, "OUTPUT": str(tmp_path / "plots.gpkg")})
    zones, zone = QgsVectorLayer("Polygon?crs=EPSG:32626&field=name:string", "zones", "memory"), QgsFeature()
    zone.setAttributes(["Beach"])
    zone.setGeometry(QgsGeometry.fromRect(layer.extent().buffered(1)))
    zones.dataProvider().addFeature(zone)
    QgsProject.instance().addMapLayer(zones)
    user = User(layer)
    user.panel.tabs.setCurrentIndex(2)
    user.key(Key.Key_Space)
    assert user.panel.plots.current.number == 2

    user.panel.tabs.setCurrentIndex(3)
    user.find("zones").setLayer(zones)
    user.press("count")
    assert user.find("countNote").text().startswith("Corrected by 1 ")
    QTimer.singleShot(0, lambda: user.panel.counts.findChild(QFileDialog).accept())
    user.press("saveCounts")
    assert "Beach" in (tmp_path / "birds-counts.csv").read_text()
    cells = [user.find("counts").item(0, column).text() for column in range(3)]
    assert cells == ["Beach", "Unidentified bird", str(layer.featureCount())]

    user.panel.birds.add(*TRUTH[0][0], user.panel.names.current, 99_999)  # unsaved, yet the plots still count
    rows = json.loads(processing.run("birddetector:count", {"INPUT": layer, "OUTPUT": "TEMPORARY_OUTPUT"})["ROWS"])
    assert (rows[-1]["count"], rows[-1]["basis"]) == (layer.featureCount(), "corrected") and rows[-1]["surveyed_ha"]

    plots = user.panel.plots
    plots.enter()
    while not any(plot.checked and user.panel.birds.inside(plot.shape) for plot in plots.plots):
        plots.check()
    assert plots.reopen(list(user.panel.birds.all.values())) == 1


def test_a_temporary_survey_is_saved_first_and_moved_imagery_is_relinked(tmp_path):
    folder = Path(QgsProcessingUtils.generateTempFilename("birds.gpkg")).parent
    user = User(survey_in(folder))
    assert "temporary" in user.find("obstacle").text() and not user.find("confirm").isEnabled()
    user.panel.opening.save_as(tmp_path / "kept.gpkg")
    assert user.panel.survey.imagery() == [tmp_path / "kept-colony.tif"]
    assert user.panel.survey.has("coverage") and user.find("confirm").isEnabled()

    QgsProject.instance().clear()
    (tmp_path / "kept-colony.tif").unlink()
    user = User(QgsVectorLayer(f"{tmp_path / 'kept.gpkg'}|layername=birds", "kept", "ogr"))
    assert "no longer at" in user.find("obstacle").text()
    user.panel.opening.relink(folder / "colony.tif")
    assert not user.find("obstacle").isVisible()
    assert user.gallery.crops.of(user.gallery.bird(0)) is not None
    user.panel.opening.reopen()
    assert user.panel.survey.imagery() == [folder / "colony.tif"]


def test_points_from_elsewhere_can_be_reviewed(tmp_path):
    QgsProject.instance().addMapLayer(QgsRasterLayer(str(COLONY / "colony.tif"), "colony"))
    layer = QgsVectorLayer("Point?crs=EPSG:32626&field=label:string", "mine", "memory")
    for point, name in TRUTH[:5]:
        feature = QgsFeature(layer.fields())
        feature.setAttributes([name])
        feature.setGeometry(QgsGeometry.fromPointXY(point))
        layer.dataProvider().addFeature(feature)
    user = User(layer)
    user.panel.opening.open(layer)
    user.panel.opening.save_as(tmp_path / "mine.gpkg")
    assert set(user.panel.names.keys) == set(NAMES)
    assert user.gallery.crops.of(user.gallery.bird(0)) is not None
    user.pick(0)
    user.key(Key.Key_X)
    assert user.statuses() == {"rejected": 1, "detected": 4}


def test_a_layer_from_elsewhere_keeps_its_names_and_its_own_columns(tmp_path):
    QgsProject.instance().addMapLayer(QgsRasterLayer(str(COLONY / "colony.tif"), "colony"))
    a, b, c = (f"({point.x()} {point.y()})" for point, _ in TRUTH[:3])
    (tmp_path / "mine.csv").write_text(
        "WKT,fid,Espèce,Status,score,bird_id\n"
        f'"MULTIPOINT ({a},{b})",7,royal tern,incubating,0.9,A1\n"MULTIPOINT ({c})",7,Bird,,0.4,A2\n',
        encoding="utf-8",
    )
    layer = QgsVectorLayer(f"{(tmp_path / 'mine.csv').as_uri()}?wktField=WKT&detectTypes=no", "mine", "delimitedtext")
    layer.setCrs(QgsCoordinateReferenceSystem("EPSG:32626"))
    user = User(layer)
    user.panel.opening.open(layer)
    user.panel.opening.save_as(tmp_path / "mine.gpkg")
    user.pick(0)
    user.key(Key.Key_X)
    columns = "bird_id", "species", "status", "score", "bird_id_0", "fid_0"
    assert [[feature[name] for name in columns] for feature in layer.getFeatures()] == [
        [1, "Royal Tern", "detected", 0.9, "A1", "7"],
        [2, "Royal Tern", "detected", 0.9, "A1", "7"],
        [3, "Unidentified bird", "rejected", 0.4, "A2", "7"],
    ]
    assert layer.getFeature(1)["Status_0"] == "incubating"


def test_another_table_of_a_survey_is_not_taken_for_its_birds(user, tmp_path):
    candidates = QgsProject.instance().addMapLayer(user.panel.survey.table("candidates"))
    user.panel.opening.suggest(candidates)
    assert user.panel.birds.layer is user.layer
    user.panel.opening.open(candidates)
    assert not user.panel.is_ready and "Save a copy" in user.find("obstacle").text()


def test_the_slider_adds_no_bird_that_lost_a_vote_and_keeps_typed_names_a_persons(user):
    total, survey, slider = user.layer.featureCount(), user.panel.survey, user.find("threshold")
    loser = next(user.layer.getFeatures())
    loser["fid"], loser["bird_id"], loser["score"] = None, 99_999, 1.0
    candidates = survey.table("candidates")
    assert candidates.dataProvider().addFeature(loser)
    del candidates
    survey.note("model_hash", "one, other")
    user.panel.opening.reopen()
    user.panel.birds.change("", {1: {"species": "Gaviota"}})
    slider.setValue(100)
    user.press("applyThreshold")
    assert user.statuses() == {"rejected": total}
    slider.setValue(99)
    slider.setValue(slider.minimum())
    user.press("applyThreshold")
    assert [user.layer.getFeature(1)[name] for name in ("species", "named_by")] == ["Gaviota", ""]


def test_the_users_own_style_stays(user):
    def colours():
        return {each.value(): each.symbol().color().name() for each in user.layer.renderer().categories()}

    user.layer.renderer().updateCategorySymbol(0, QgsMarkerSymbol.createSimple({"color": "#123456"}))
    user.pick(0)
    user.type_name("Gaviota")
    assert list(colours())[:2] == ["Unidentified bird", "Gaviota"] and colours()["Unidentified bird"] == "#123456"
    user.layer.setRenderer(QgsHeatmapRenderer())
    user.panel.opening.reopen()
    assert user.layer.renderer().type() == "heatmapRenderer"


def test_an_own_list_as_excel_saves_it_and_a_code_that_ages_share(user, tmp_path):
    (own := tmp_path / "espèces.csv").write_bytes(
        "Nom;Code\r\nGoéland adulte;GO\r\nGoéland poussin;GO\r\nŒdicnème;OE\r\n".encode("cp1252")
    )
    user.panel.species.use_list(str(own))
    first = user.pick(0)
    user.type_name("oe")
    assert [user.layer.getFeature(first)[name] for name in ("species", "code")] == ["Œdicnème", "OE"]
    user.type_name("go")
    completer = user.panel.names._completer
    assert user.panel.names.keys == ["Œdicnème"] and completer.completionCount() == 2
    completer.popup().hide()
    own.write_text("Nom;Code\n;GO\n")
    user.panel.opening.reopen()
    assert "espèces.csv, line 2" in user.find("message").text() and user.panel.is_ready


def test_edits_during_a_run_are_kept_and_its_warnings_are_shown(user):
    user.pick(0)
    user.type_name(NAMES[0])
    user.panel.tabs.setCurrentIndex(1)
    user.find("classify").click()
    while (job := user.panel.runner.job) is not None and not job.feedback.progress():  # until it has read the birds
        QTest.qWait(5)
    typed = user.gallery.page[-1]
    user.panel.birds.change("", {typed: {"species": "Gaviota"}})
    user.wait()
    assert user.layer.getFeature(typed)["species"] == "Gaviota"
    assert "nothing to tell apart" in user.find("message").text()

    user.panel.tabs.setCurrentIndex(3)
    user.find("count").click()
    user.panel.birds.reject([user.panel.birds.all[typed]])
    user.wait()
    assert not user.find("counts").rowCount() and not user.find("saveCounts").isEnabled()


def test_a_filter_on_the_layer_stops_the_review_until_it_is_cleared(user):
    user.layer.setSubsetString("score > 2")
    QTest.qWait(20)
    assert not user.find("confirm").isEnabled()
    user.press("remedy")
    assert user.find("confirm").isEnabled() and user.gallery.page


def test_a_new_detection_keeps_the_review_or_is_refused(user, tmp_path):
    user.pick(0)
    user.key(Key.Key_X)
    user.layer.commitChanges()
    files = {"INPUT": str(tmp_path / "colony.tif"), "OUTPUT": str(tmp_path / "birds.gpkg")}
    parameters = {**files, "OVERWRITE": True, "BIRD_SIZE": "30cm"}
    with pytest.raises(QgsProcessingException, match="holds a review"):
        processing.run("birddetector:detect", parameters)
    with pytest.raises(QgsProcessingException, match="holds a review"):
        processing.run("birddetector:detect", {**parameters, "REVIEW": user.panel.survey.table("candidates")})
    processing.run("birddetector:detect", {**parameters, "REVIEW": user.layer})
    QTest.qWait(50)
    assert user.statuses()["rejected"] == 1
    assert user.panel.is_ready


def test_the_plugin_unloads_with_the_panel_open(user):
    selection_colour = user.canvas.selectionColor()
    user.press("lasso")
    plugins["bird_detector"].menu.review.remove()
    QTest.qWait(20)
    assert user.canvas.selectionColor() != selection_colour
    user.layer.selectAll()
    user.canvas.zoomToFullExtent()
