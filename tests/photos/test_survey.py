"""A survey from photos is run, stored and used as any other is."""

import logging
import shutil
import sqlite3

import numpy as np
import pandas as pd
import pyogrio
import pytest
import rasterio
import shapely
from photos.flights import CRS, off_by, table
from PIL import Image
from scenery import write_raster

import bird_detector
from bird_detector import InputError
from bird_detector.imagery.crops import cut_crops
from bird_detector.pipelines.photos.reopening import imagery_of
from bird_detector.spec.messages import PROGRESS
from bird_detector.storage.birds import centres, read_birds


@pytest.fixture(scope="module")
def survey(mission, spots, tmp_path_factory):
    folder = tmp_path_factory.mktemp("survey")
    extras = dict(mosaic=folder / "mosaic.tif", annotated=folder / "annotated")
    return bird_detector.photos(mission[0], folder / "birds.gpkg", model=spots, device="cpu", site="Island", **extras)


def is_red(pixels):
    return pixels[..., 0].astype(int) - pixels[..., 1] > 80


def test_crops_come_from_the_photos_wherever_those_now_are(survey, mission, tmp_path):
    moved = shutil.copytree(mission[0], tmp_path / "moved")
    layer = read_birds(survey.output, imagery=sorted(moved.iterdir()))
    xy = centres(layer.birds)
    for places in xy, xy + 0.01:  # a bird that a person adds has no pixel box
        crops, shown = cut_crops(imagery_of(layer), places, layer.birds.crs, 56, 32)
        assert shown.all()
        assert is_red(crops[:, 16, 16]).mean() > 0.99
        assert np.median(is_red(crops[:, 16]).sum(axis=1)) == pytest.approx(16, abs=2)
    assert not cut_crops(imagery_of(layer), xy[:1] + 500, layer.birds.crs, 56, 32)[1].any()


def test_the_mosaic_and_annotated_photos_show_the_birds(survey):
    birds = table(survey)
    with rasterio.open(survey.output.with_name("mosaic.tif")) as mosaic:
        assert is_red(np.array([*mosaic.sample(centres(birds))])).mean() > 0.99
        area = (mosaic.dataset_mask() > 0).sum() * mosaic.res[0] ** 2
    assert area == pytest.approx(table(survey, "coverage").area_m2.sum(), rel=0.01)
    bird = birds.iloc[len(birds) // 2]
    pixels = np.asarray(Image.open(survey.output.parent / "annotated" / f"{bird.source}.annotated.jpg"))
    assert pixels[round(bird.px_ymin), round(bird.px_xmin) : round(bird.px_xmax), 2].mean() > 130


def test_the_other_tools_take_it(survey, tmp_path):
    assert bird_detector.count(survey.output, tmp_path / "counts.csv").count == survey.count
    bird_detector.sample(survey.output, tmp_path / "sample.gpkg")
    bird_detector.export(survey.output, tmp_path / "export.zip")
    bird_detector.report(tmp_path / "sample.gpkg", tmp_path / "report.html", imagery=read_birds(survey.output).imagery)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "12 aerial photos" in page
    assert "Sample pictures of" in page
    bird_detector.species(survey.output, tmp_path / "named.gpkg")
    named = read_birds(tmp_path / "named.gpkg")
    assert named.birds.look_alike.notna().all()
    assert len(imagery_of(named).leaves) == len(table(survey, "coverage"))


def test_a_review_is_protected_and_carried_over(survey, mission, count, tmp_path):
    path = shutil.copy(survey.output, tmp_path / "birds.gpkg")
    assert count(mission[0], path, overwrite=True).count == survey.count
    birds = pyogrio.read_dataframe(path, layer="birds")
    birds.loc[:4, ["status", "named_by"]] = "rejected", "person"
    pyogrio.write_dataframe(birds, path, layer="birds")
    with pytest.raises(InputError, match="holds a review"):
        count(mission[0], path, overwrite=True)
    again = count(mission[0], path, overwrite=True, review=path)
    assert again.count == table(again, "photo_footprints").birds.sum() == survey.count - 5


def test_a_new_detection_leaves_no_footprints_behind(survey, spots, tmp_path):
    path = shutil.copy(survey.output, tmp_path / "birds.gpkg")
    ortho = write_raster(tmp_path / "ortho.tif", np.full((64, 64, 3), 90, np.uint8))
    bird_detector.detect(ortho, path, model=spots, overwrite=True)
    assert not sqlite3.connect(path).execute("SELECT 1 FROM sqlite_master WHERE name LIKE '%footprints%'").fetchall()


def test_an_area_boxes_and_two_models(survey, mission, spots, count, tmp_path):
    area = table(survey, "coverage").union_all().centroid.buffer(7)
    table(survey)[:1].set_geometry([area], crs=CRS).to_crs(4326).to_file(tmp_path / "area.geojson")
    result = count(mission[0], tmp_path / "birds.shp", aoi=tmp_path / "area.geojson", geometry="box", model=[spots] * 2)
    assert result.count == pytest.approx(shapely.intersects_xy(area, centres(table(survey))).sum(), abs=1)
    assert np.sqrt(pyogrio.read_dataframe(result.output).area.median()) == pytest.approx(0.27, rel=0.15)


def test_photos_that_are_decoded_small_give_the_same_places(survey, mission, count):
    result = count(mission[0], bird_size="83px")
    assert '"zoom": [0.4848, 0.4848]' in table(result, "survey").searches[0]
    assert result.count == pytest.approx(survey.count, rel=0.01)
    assert off_by(result, centres(table(survey))) < 0.02


def test_an_interrupted_run_carries_on(survey, mission, count, caplog):
    def interrupt(record):
        if record.getMessage() == "Finding birds" and record.fraction > 0.5:
            raise KeyboardInterrupt
        return True

    log = logging.getLogger("bird_detector")
    caplog.set_level(PROGRESS, "bird_detector")
    log.addFilter(interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):
            count(mission[0])
    finally:
        log.removeFilter(interrupt)
    pd.testing.assert_frame_equal(table(count(mission[0])), table(survey))
    assert "Carrying on an interrupted run" in caplog.text


def test_annotated_photos_that_cannot_be_written_leave_nothing(mission, count, tmp_path, caplog):
    def block(record):
        if record.getMessage() == "Writing the birds":
            (tmp_path / "annotated").write_text("in the way")
        return True

    caplog.set_level(PROGRESS, "bird_detector")
    caplog.handler.addFilter(block)
    try:
        with pytest.raises(bird_detector.BirdDetectorError, match="could not be written"):
            count(mission[0], mosaic=tmp_path / "mosaic.tif", annotated=tmp_path / "annotated")
    finally:
        caplog.handler.removeFilter(block)
    assert [file.name for file in tmp_path.iterdir()] == ["annotated"]


def test_a_cluster_gives_the_same_birds(survey, mission, count):
    distributed = pytest.importorskip("distributed")
    options = dict(n_workers=1, threads_per_worker=2, processes=False, protocol="tcp://", host="127.0.0.1")
    with distributed.LocalCluster(dashboard_address=None, **options) as cluster:
        pd.testing.assert_frame_equal(table(count(mission[0], scheduler=cluster.scheduler_address)), table(survey))


def test_detect_points_to_photos(mission, spots, tmp_path):
    with pytest.raises(InputError, match="'photos'"):
        bird_detector.detect(mission[0], tmp_path / "birds.gpkg", model=spots)


def test_bad_input_is_refused_and_nothing_is_lost(survey, mission, count, tmp_path):
    ortho = write_raster(tmp_path / "ortho.tif", np.full((64, 64, 3), 90, np.uint8))
    before = ortho.read_bytes()
    for folder, options, message in (
        (tmp_path / "nowhere", {}, "does not exist"),
        (ortho, {}, "is a file"),
        (tmp_path, {}, "'detect' counts an orthomosaic"),
        (mission[0], {"dem": ortho}, "no terrain model"),
        (mission[0], {"dem": tmp_path / "none.tif"}, "cannot be read"),
        (mission[0], {"mosaic": ortho}, "already exists"),
        (mission[0], {"mosaic": ortho, "dem": ortho, "overwrite": True}, "two things"),
        (mission[0], {"annotated": survey.output.with_name("annotated")}, "already exists"),
    ):
        with pytest.raises(InputError, match=message):
            count(folder, **options)
    assert [*tmp_path.iterdir()] == [ortho]
    assert ortho.read_bytes() == before
