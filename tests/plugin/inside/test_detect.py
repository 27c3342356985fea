"""Every kind of input reaches the engine as what the user sees in QGIS."""

import csv
import json
import os
from pathlib import Path

import pytest
from qgis import processing
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsFeature,
    QgsGeometry,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingFeedback,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelChildParameterSource,
    QgsProcessingModelOutput,
    QgsProcessingModelParameter,
    QgsProcessingParameterRasterLayer,
    QgsProject,
    QgsRasterLayer,
    QgsRectangle,
    QgsReferencedRectangle,
    QgsVectorFileWriter,
    QgsVectorLayer,
)
from qgis.PyQt.QtGui import QImage

LONLAT = QgsCoordinateReferenceSystem("EPSG:4326")


def detect(feedback=None, **parameters):
    return processing.run("birddetector:detect", {"OUTPUT": "TEMPORARY_OUTPUT", **parameters}, feedback=feedback)


def points(results, crs=None):
    layer = QgsVectorLayer(results["OUTPUT"])
    transform = QgsCoordinateTransform(layer.crs(), crs or layer.crs(), QgsProject.instance())
    return [transform.transform(feature.geometry().centroid().asPoint()) for feature in layer.getFeatures()]


def share_matched(some, others):
    return sum(any(point.distance(other) < 0.15 for other in others) for point in some) / len(some)


def assert_same_birds(found, expected):
    """The engine judges the birds' size from the pixels that it is given, so a part may differ a little."""
    assert share_matched(found, expected) > 0.9
    assert share_matched(expected, found) > 0.9


def quarters(layer):
    """The north-western, north-eastern and south-western ones."""
    whole, middle = layer.extent(), layer.extent().center()
    corners = [(whole.xMinimum(), whole.yMaximum()), (whole.xMaximum(), whole.yMaximum())]
    return [QgsRectangle(x, y, middle.x(), middle.y()) for x, y in [*corners, (whole.xMinimum(), whole.yMinimum())]]


def polygon(rectangle, crs, target):
    shape, feature = QgsGeometry.fromRect(rectangle), QgsFeature()
    shape.transform(QgsCoordinateTransform(crs, target, QgsProject.instance()))
    feature.setGeometry(shape)
    return feature


def test_a_layer_gives_the_birds_that_the_engine_finds(colony, reference):
    feedback, progress = QgsProcessingFeedback(), []
    feedback.progressChanged.connect(progress.append)
    results = detect(feedback, INPUT=colony, MODEL="birds")
    assert points(results) == reference
    assert (results["COUNT"], json.loads(results["COUNTS"])) == (len(reference), {"Unidentified bird": len(reference)})
    assert "Unidentified bird" in feedback.textLog()
    assert progress == sorted(progress) and progress[-1] > 90


def test_only_selected_features_of_a_scratch_layer_are_searched(colony, reference):
    areas = QgsProject.instance().addMapLayer(QgsVectorLayer("Polygon?crs=EPSG:4326", "areas", "memory"))
    areas.dataProvider().addFeatures([polygon(part, colony.crs(), LONLAT) for part in quarters(colony)])
    areas.selectByIds([2])
    results = detect(INPUT=colony.source(), AOI=QgsProcessingFeatureSourceDefinition(areas.id(), True), GEOMETRY="box")
    assert_same_birds(points(results), [point for point in reference if quarters(colony)[1].contains(point)])
    assert next(QgsVectorLayer(results["OUTPUT"]).getFeatures()).geometry().area() > 0


def test_unsaved_edits_count_and_the_extent_narrows_them(colony, reference, tmp_path):
    north_west, north_east, south_west = quarters(colony)
    saved = QgsVectorLayer(f"Polygon?crs={colony.crs().authid()}", "areas", "memory")
    saved.dataProvider().addFeatures([polygon(south_west, colony.crs(), colony.crs())])
    path, options = str(tmp_path / "areas.gpkg"), QgsVectorFileWriter.SaveVectorOptions()
    QgsVectorFileWriter.writeAsVectorFormatV3(saved, path, QgsProject.instance().transformContext(), options)
    areas = QgsProject.instance().addMapLayer(QgsVectorLayer(path))
    areas.startEditing()
    unsaved = QgsFeature(areas.fields())
    unsaved.setGeometry(QgsGeometry.fromRect(north_west))
    assert areas.addFeature(unsaved)
    north_east.combineExtentWith(north_west)
    results = detect(INPUT=colony.id(), AOI=areas.id(), EXTENT=QgsReferencedRectangle(north_east, colony.crs()))
    areas.rollBack()
    assert_same_birds(points(results), [point for point in reference if north_west.contains(point)])


def web_layer():
    return QgsRasterLayer(f"type=xyz&url={os.environ['TEST_TILES']}/{{z}}/{{x}}/{{y}}&zmax=23", "web", "wms")


def test_a_web_layer_is_searched_in_the_extent_and_kept_beside_the_survey(colony, reference, tmp_path):
    part = quarters(colony)[0]
    results = detect(
        INPUT=web_layer(), EXTENT=QgsReferencedRectangle(part, colony.crs()), OUTPUT=f"{tmp_path}/web.gpkg"
    )
    assert_same_birds(points(results, colony.crs()), [point for point in reference if part.contains(point)])
    survey = next(QgsVectorLayer(f"{tmp_path}/web.gpkg|layername=survey").getFeatures())
    assert json.loads(survey["imagery"]) == ["web-imagery-1.tif"]
    assert (tmp_path / "web-imagery-1.tif").is_file()


def test_a_crs_that_was_set_in_qgis_is_used(colony, reference):
    colony.setCrs(QgsCoordinateReferenceSystem("EPSG:32610"))
    results = detect(INPUT=colony)
    assert QgsVectorLayer(results["OUTPUT"]).crs().authid() == "EPSG:32610"
    assert_same_birds(points(results), reference)


def test_a_folder_of_plain_images_gives_a_table(colony, tmp_path):
    renderer = colony.renderer()
    picture = QImage(renderer.block(1, colony.extent(), colony.width(), colony.height()).image())
    for name in "a.png", "b.png":
        picture.copy(colony.width() // 2 - 250, colony.height() // 2 - 250, 500, 500).save(str(tmp_path / name))
    results = detect(INPUT_FOLDER=str(tmp_path))
    with Path(results["OUTPUT"]).open(encoding="utf-8") as file:
        images = [Path(row["image"]).name for row in csv.DictReader(file)]
    assert images.count("a.png") == images.count("b.png") == results["COUNT"] / 2 > 0


def test_it_is_a_step_of_a_model(colony, reference):
    model, source = QgsProcessingModelAlgorithm("survey"), QgsProcessingModelChildParameterSource
    model.addModelParameter(QgsProcessingParameterRasterLayer("MOSAIC"), QgsProcessingModelParameter("MOSAIC"))
    find = QgsProcessingModelChildAlgorithm("birddetector:detect")
    find.setChildId("find")
    find.addParameterSources("INPUT", [source.fromModelParameter("MOSAIC")])
    share = QgsProcessingModelChildAlgorithm("native:fieldcalculator")
    share.setChildId("share")
    share.addParameterSources("INPUT", [source.fromChildOutput("find", "OUTPUT")])
    share.addParameterSources("FIELD_NAME", [source.fromStaticValue("total")])
    share.addParameterSources("FORMULA", [source.fromChildOutput("find", "COUNT")])
    output = QgsProcessingModelOutput("birds")
    output.setChildId("share")
    output.setChildOutputName("OUTPUT")
    share.setModelOutputs({"birds": output})
    for child in find, share:
        model.addChildAlgorithm(child)
    model.updateDestinationParameters()
    key = model.destinationParameterDefinitions()[0].name()
    layer = processing.run(model, {"MOSAIC": colony, key: "memory:"})[key]
    assert [feature["total"] for feature in layer.getFeatures()] == [len(reference)] * len(reference)


def test_an_area_that_qgis_took_from_a_file_of_mixed_shapes(colony, tmp_path):
    area = quarters(colony)[1]
    shapes = polygon(area, colony.crs(), LONLAT).geometry(), QgsGeometry.fromWkt("Point (1 2)")
    features = [{"type": "Feature", "properties": {}, "geometry": json.loads(shape.asJson())} for shape in shapes]
    (tmp_path / "mixed.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    found = points(detect(INPUT=colony, AOI=f"{tmp_path}/mixed.geojson|layername=mixed|geometrytype=Polygon"))
    assert found and all(map(area.contains, found))


def test_cancel_leaves_no_output(colony, tmp_path):
    feedback = QgsProcessingFeedback()
    feedback.progressChanged.connect(feedback.cancel)
    with pytest.raises(QgsProcessingException, match="Cancelled"):
        detect(feedback, INPUT=[colony], BIRD_SIZE="6px", OUTPUT=f"{tmp_path}/birds.gpkg")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda colony: {"INPUT": None}, "'Orthomosaic' is empty"),
        (lambda colony: {"INPUT": "gone.tif"}, "'gone.tif' cannot be found"),
        (lambda colony: {"INPUT": web_layer()}, "'web' is a web layer. Give the extent"),
        (lambda colony: {"INPUT": web_layer(), "EXTENT": "0,1,0,1 [EPSG:4326]"}, "too large to download"),
        (lambda colony: {"GEOMETRY": "star"}, "Choose from: point, box"),
        (lambda colony: {"MODEL": colony.source()}, "colony.tif"),
    ],
)
def test_bad_input_gets_a_sentence(change, words, colony):
    with pytest.raises(QgsProcessingException, match=words) as raised:
        detect(**{"INPUT": colony, **change(colony)})
    assert "Traceback" not in str(raised.value)
