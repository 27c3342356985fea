"""Results load styled, and never cost the user what they had."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from bird_detector.bird_detector.plugin import geopackage, styles
from qgis import processing
from qgis.core import (
    QgsFeatureRequest,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProject,
    QgsRenderContext,
    QgsVectorFileWriter,
    QgsVectorLayer,
)

DETECT = "birddetector:detect"


def add_table(path, name):
    """A table of the user's, with the columns of the engine's."""
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.layerName = name
    if path.exists():
        options.actionOnExistingFile = QgsVectorFileWriter.ActionOnExistingFile.CreateOrOverwriteLayer
    source = QgsVectorLayer(f"{os.environ['TEST_COLONY']}/reference.gpkg|layername=coverage")
    QgsVectorFileWriter.writeAsVectorFormatV3(source, str(path), QgsProject.instance().transformContext(), options)


def open_layer(source):
    return QgsProject.instance().addMapLayer(QgsVectorLayer(str(source), "open"))


def query(path, sql):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(sql).fetchall()


def legend(layer):
    """Each entry's label, with the number of features that it draws."""
    renderer, context = layer.renderer().clone(), QgsRenderContext()
    context.setExpressionContext(layer.createExpressionContext())
    renderer.startRender(context, layer.fields())
    labels = {item.ruleKey(): item.label() for item in renderer.legendSymbolItems()}
    counts = dict.fromkeys(labels.values(), 0)
    for feature in layer.getFeatures():
        context.expressionContext().setFeature(feature)
        for key in renderer.legendKeysForFeature(feature, context):
            counts[labels[key]] += 1
    renderer.stopRender(context)
    return counts


@pytest.fixture
def survey(tmp_path):
    """A survey with plots, in a file that also holds a layer of the user's."""
    path = tmp_path / "survey.gpkg"
    shutil.copy(f"{os.environ['TEST_COLONY']}/reference.gpkg", path)
    add_table(path, "plots")
    add_table(path, "my zones")
    return path


def test_a_memory_output_loads_styled_with_counts(colony, reference):
    results = processing.runAndLoadResults(DETECT, {"INPUT": colony, "OUTPUT": "memory:"})
    layer = QgsProject.instance().mapLayer(results["OUTPUT"])
    assert layer.name() == "Birds"
    assert legend(layer) == {"Unidentified bird": len(reference), "Other": 0}
    assert QgsProject.instance().layerTreeRoot().findLayer(layer).customProperty("showFeatureCount")


def test_a_csv_of_a_map_loads_as_points(colony, reference, tmp_path):
    processing.runAndLoadResults(DETECT, {"INPUT": colony, "OUTPUT": str(tmp_path / "birds #1.csv")})
    (layer,) = QgsProject.instance().mapLayersByName("birds #1")
    assert legend(layer)["Unidentified bird"] == len(reference)


def test_rejected_birds_are_not_counted_with_their_species(survey, reference):
    layer = open_layer(f"{survey}|layername=birds")
    species, status = (layer.fields().lookupField(name) for name in ("species", "status"))
    changes = {1: {status: "rejected"}, 2: {species: "Royal Tern"}, 3: {species: "Ross's <b>Gull"}}
    layer.dataProvider().changeAttributeValues(changes)
    styles.apply(layer, "birds")
    assert legend(layer) == {
        "Ross's <b>Gull": 1, "Royal Tern": 1, "Unidentified bird": len(reference) - 3,
        "Rejected, not counted": 1, "Other": 0,
    }  # fmt: skip
    colours = {
        each.label(): each.symbol().symbolLayer(1).strokeColor().name() for each in layer.renderer().categories()
    }
    assert colours["Royal Tern"] == "#f032e6"


def test_birds_join_an_open_geopackage_without_overwrite(colony, reference, tmp_path):
    path = tmp_path / "project.gpkg"
    add_table(path, "a zone")
    zones = open_layer(f"{path}|layername=a zone")
    results = processing.run(DETECT, {"INPUT": colony, "OUTPUT": str(path)})
    assert [feature.geometry().asPoint() for feature in QgsVectorLayer(results["OUTPUT"]).getFeatures()] == reference
    assert len(list(zones.getFeatures())) == 1
    assert [file.name for file in tmp_path.glob("*.gpkg")] == ["project.gpkg"]
    assert sorted(geopackage.tables(path)) == ["a zone", "birds", "candidates", "coverage", "survey"]


def test_a_survey_is_refused_before_any_work(colony, survey):
    feedback, before = QgsProcessingFeedback(), survey.read_bytes()
    with pytest.raises(QgsProcessingException, match=r"already holds a result.*'Overwrite'"):
        processing.run(DETECT, {"INPUT": colony, "OUTPUT": str(survey)}, feedback=feedback)
    assert (feedback.progress(), survey.read_bytes()) == (0, before)


def test_a_survey_that_is_being_edited_is_refused(colony, survey):
    layer = open_layer(f"{survey}|layername=birds")
    layer.startEditing()
    with pytest.raises(QgsProcessingException, match="is being edited"):
        processing.run(DETECT, {"INPUT": colony, "OUTPUT": str(survey), "OVERWRITE": True})
    layer.rollBack()


def test_overwrite_replaces_the_whole_survey_and_refreshes_its_open_layer(colony, survey, reference):
    layer, zones = open_layer(f"{survey}|layername=birds"), open_layer(f"{survey}|layername=my zones")
    styles.apply(layer, "birds")
    parameters = {"INPUT": colony, "OUTPUT": str(survey), "OVERWRITE": True, "MODEL": "west-african-seabirds"}
    results = processing.run(DETECT, {**parameters, "SCORE": 0.5, "GEOMETRY": 1})
    assert sum(legend(layer).values()) == layer.featureCount() == results["COUNT"] != len(reference)
    assert legend(layer)["Other"] == 0
    assert len(list(layer.getFeatures(colony.extent()))) == results["COUNT"]  # through the spatial index
    assert next(layer.getFeatures()).geometry().area() > 0
    assert len(list(zones.getFeatures())) == 1
    assert sorted(geopackage.tables(survey)) == ["birds", "candidates", "coverage", "my zones", "survey"]
    QgsProject.instance().clear()
    columns = "SELECT name FROM pragma_table_info('birds') UNION SELECT name FROM pragma_table_info('survey')"
    assert query(survey, columns) == query(f"{os.environ['TEST_COLONY']}/reference.gpkg", columns)
    assert query(survey, "PRAGMA integrity_check") == [("ok",)]


def test_plots_join_their_own_survey_and_leave_its_birds_alone(tmp_path):
    path = shutil.copy(f"{os.environ['TEST_COLONY']}/reference.gpkg", tmp_path)
    parameters, birds = {"INPUT": open_layer(f"{path}|layername=birds"), "OUTPUT": path}, "SELECT * FROM birds"
    before, results = query(path, birds), processing.run("birddetector:sample", parameters)
    assert QgsVectorLayer(results["OUTPUT"]).featureCount() == results["PLOTS"] > 0
    assert query(path, birds) == before
    with pytest.raises(QgsProcessingException, match="already holds a result"):
        processing.run("birddetector:sample", parameters)


def test_a_copy_of_a_survey_replaces_none_of_the_users_tables(survey, tmp_path):
    other = shutil.copy(survey, tmp_path / "other.gpkg")
    open_layer(f"{other}|layername=my zones").dataProvider().truncate()
    QgsProject.instance().clear()
    processing.run("birddetector:sample", {"INPUT": str(survey), "OUTPUT": str(other), "OVERWRITE": True})
    assert query(other, 'SELECT count(*) FROM "my zones"') == [(0,)]


def test_a_merge_that_fails_at_its_last_step_changes_nothing(survey, tmp_path):
    fresh = tmp_path / "fresh.gpkg"
    for name in "birds", "survey", "zzz":
        add_table(fresh, name)
    query(survey, "CREATE TABLE zzz (note)")  # unknown to the GeoPackage, so that it is not moved out of the way
    tables, birds = sorted(geopackage.tables(survey)), query(survey, "SELECT * FROM birds")
    with pytest.raises(OSError):
        geopackage.merge(fresh, survey)
    assert (sorted(geopackage.tables(survey)), query(survey, "SELECT * FROM birds")) == (tables, birds)


def test_what_a_crash_left_of_a_merge_goes_with_the_next(survey, tmp_path):
    add_table(survey, "new_0a1b2c_bird_detector")
    add_table(tmp_path / "fresh.gpkg", "notes")
    tables = set(geopackage.tables(survey))
    geopackage.merge(tmp_path / "fresh.gpkg", survey)
    assert set(geopackage.tables(survey)) ^ tables == {"notes", "new_0a1b2c_bird_detector"}


@pytest.mark.parametrize(("saved", "cause"), [(True, "edited during the run"), (False, "is being edited")])
def test_edits_made_during_a_run_are_kept_and_so_is_its_result(colony, survey, reference, saved, cause):
    layer, feedback = open_layer(f"{survey}|layername=birds"), QgsProcessingFeedback()

    def edit():
        feedback.progressChanged.disconnect(edit)
        layer.startEditing()
        layer.changeAttributeValue(1, layer.fields().lookupField("status"), "confirmed")
        assert not saved or layer.commitChanges()

    feedback.progressChanged.connect(edit)
    with pytest.raises(QgsProcessingException, match=f"kept as survey-new-.*{cause}"):
        processing.run(DETECT, {"INPUT": colony, "OUTPUT": str(survey), "OVERWRITE": True}, feedback=feedback)
    assert saved or layer.commitChanges()
    assert query(survey, "SELECT fid FROM birds WHERE status = 'confirmed'") == [(1,)]
    (kept,) = survey.parent.glob("survey-new-*.gpkg")
    assert query(kept, "SELECT count(*) FROM birds") == [(len(reference),)]


def test_a_run_cancelled_at_its_very_end_leaves_only_the_old_file(colony, survey):
    feedback, before = QgsProcessingFeedback(), survey.read_bytes()
    feedback.progressChanged.connect(lambda percent: percent == 100 and feedback.cancel())
    with pytest.raises(QgsProcessingException, match="Cancelled"):
        processing.run(DETECT, {"INPUT": colony, "OUTPUT": str(survey), "OVERWRITE": True}, feedback=feedback)
    assert [file.name for file in survey.parent.glob("*.gpkg")] == [survey.name]
    assert survey.read_bytes()[100:] == before[100:]  # SQLite's header counts the times that it was opened


def test_an_open_shapefile_is_replaced_with_its_side_files(colony, reference, tmp_path):
    path, options = tmp_path / "birds.shp", QgsVectorFileWriter.SaveVectorOptions()
    options.driverName = "ESRI Shapefile"
    old = QgsVectorLayer("Point?crs=EPSG:4326&field=old", "old", "memory")
    QgsVectorFileWriter.writeAsVectorFormatV3(old, str(path), QgsProject.instance().transformContext(), options)
    layer = open_layer(path)
    processing.run(DETECT, {"INPUT": colony, "OUTPUT": str(path), "OVERWRITE": True})
    assert (layer.featureCount(), layer.crs()) == (len(reference), colony.crs())
    assert {file.stem for file in tmp_path.iterdir()} == {"birds"}


def test_a_file_that_is_no_geopackage_is_left_alone(colony, tmp_path):
    path = tmp_path / "notes.gpkg"
    path.write_text("field notes")
    with pytest.raises(QgsProcessingException, match="not a GeoPackage"):
        processing.run(DETECT, {"INPUT": colony, "OUTPUT": str(path), "OVERWRITE": True})
    assert path.read_text() == "field notes"


def test_an_own_species_list_colours_the_named_birds(tmp_path):
    own = tmp_path / "own.csv"
    own.write_text("common_name,colour\nGaviota,#123456\nRoyal Tern,#abcdef\n")
    labels = QgsVectorLayer(f"{os.environ['TEST_COLONY']}/reference.gpkg|layername=birds")
    labels = labels.materialize(QgsFeatureRequest().setLimit(2))
    column = labels.fields().indexOf("species")
    one, other = labels.allFeatureIds()
    labels.dataProvider().changeAttributeValues({one: {column: "Gaviota"}, other: {column: "Royal Tern"}})
    parameters = {"INPUT": f"{os.environ['TEST_COLONY']}/reference.gpkg", "LABELS": labels, "SPECIES_LIST": str(own)}
    processing.runAndLoadResults("birddetector:species", {**parameters, "OUTPUT": str(tmp_path / "named.gpkg")})
    (layer,) = QgsProject.instance().mapLayers().values()
    colours = {
        each.value(): each.symbol().symbolLayer(1).strokeColor().name() for each in layer.renderer().categories()
    }
    assert (colours["Gaviota"], colours["Royal Tern"]) == ("#123456", "#abcdef")
