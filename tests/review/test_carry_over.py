import contextlib
import shutil
import sqlite3

import geopandas as gpd
import pandas as pd
import pyogrio
import pytest
import shapely

import bird_detector
from bird_detector.imagery.simulate import write_colony

QUICK = {"bird_size": "30cm"}


@pytest.fixture(scope="module")
def detected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("colony")
    write_colony(folder / "colony.tif")
    bird_detector.detect(folder / "colony.tif", folder / "birds.gpkg", **QUICK)
    return folder


@pytest.fixture
def survey(detected, tmp_path):
    shutil.copy(detected / "colony.tif", tmp_path)
    return shutil.copy(detected / "birds.gpkg", tmp_path / "birds.gpkg")


def birds_of(path):
    return gpd.read_file(path, layer="birds")


def edit(path, change):
    birds = birds_of(path)
    changed = change(birds)
    pyogrio.write_dataframe(birds if changed is None else changed, path, layer="birds")


def put(column, value):
    def change(birds):
        birds.loc[3, column] = value

    return change


def again(survey, **options):
    return bird_detector.detect(survey.with_name("colony.tif"), survey, overwrite=True, **QUICK, **options)


@pytest.mark.parametrize(
    "change", [put("status", "rejected"), put("status", "confirmed"), put("species", "Skua"), put("note", "ringed")]
)
def test_an_edited_survey_is_not_overwritten(survey, change):
    edit(survey, change)
    before = survey.read_bytes()
    with pytest.raises(bird_detector.InputError, match=r"edited 1 of its birds.*--review"):
        again(survey)
    assert survey.read_bytes() == before


def test_deleting_a_bird_is_an_edit(survey):
    with contextlib.closing(sqlite3.connect(survey)) as database, database:
        database.execute("DELETE FROM birds WHERE fid = 5")
    with pytest.raises(bird_detector.InputError, match="edited 1 of"):
        again(survey)


def test_what_tools_did_is_no_edit_and_old_plots_go(survey):
    def by_tools(birds):
        birds.loc[0, ["status", "named_by"]] = "rejected", "score"
        birds.loc[1, ["species", "named_by"]] = "Royal Tern", "classifier"

    edit(survey, by_tools)
    bird_detector.sample(survey, survey)
    again(survey)
    assert set(pyogrio.list_layers(survey)[:, 0]) == {"birds", "candidates", "coverage", "survey"}


@pytest.mark.parametrize(("geometry", "crs"), [("point", None), ("box", 4326)])
def test_the_review_is_carried_over(survey, geometry, crs):
    def review(birds):
        birds.loc[0, ["status", "named_by"]] = "rejected", "person"
        birds.loc[1, ["status", "species", "code", "named_by"]] = "confirmed", "Royal Tern", "ROYT", "person"
        birds.loc[2, "species"] = "Caspian Tern"  # typed into the attribute table
        birds.loc[3, "note"] = "ringed"
        missed = {"status": "added", "species": "Skua", "geometry": shapely.Point(500_000.5, 1_499_999.5)}
        birds = pd.concat([birds, gpd.GeoDataFrame([missed], crs=birds.crs)])
        return birds.to_crs(crs or birds.crs)

    before = birds_of(survey)
    edit(survey, review)
    result = again(survey, review=survey, geometry=geometry)
    after = birds_of(survey)
    assert len(after) == len(before) + 1
    assert result.count == len(before)
    assert after.bird_id.is_unique
    assert after.geom_type.nunique() == 1
    assert list(after.status[:4]) == ["rejected", "confirmed", "corrected", "detected"]
    assert list(after.code[1:3]) == ["ROYT", "CATE"]
    assert list(after.named_by[:3]) == ["person"] * 3
    assert list(after.note.dropna().items()) == [(3, "ringed")]
    assert after.iloc[-1][["species", "status"]].tolist() == ["Skua", "added"]
    assert after.geometry.iloc[-1].centroid.distance(shapely.Point(500_000.5, 1_499_999.5)) < 0.001


def test_confirmed_birds_outlast_a_run_that_misses_them(survey):
    edit(survey, put("status", "confirmed"))
    assert again(survey, review=survey, score=1).count == 1
    bird = birds_of(survey).geometry[0]
    assert not gpd.read_file(survey, layer="candidates").dwithin(bird, 0.05).any()


def test_a_review_of_nothing_changes_nothing(survey):
    before = birds_of(survey)
    again(survey, review=survey)
    pd.testing.assert_frame_equal(birds_of(survey), before)


def test_a_review_of_another_place_is_refused(survey):
    edit(survey, lambda birds: birds.assign(status="confirmed").set_geometry(birds.translate(900)))
    with pytest.raises(bird_detector.InputError, match="outside the imagery"):
        again(survey, review=survey)
