import json
import sqlite3

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio
import pytest
import shapely
from affine import Affine
from PIL import Image
from scenery import ORIGIN, UTM, paint, pixel_boxes, table, write_exact_model, write_raster

from bird_detector import InputError, detect
from bird_detector.spec.survey import FIELDS


@pytest.mark.parametrize("extension", ["gpkg", "shp", "SHP", "geojson", "fgb"])
@pytest.mark.parametrize("geometry", ["point", "box"])
def test_every_format_holds_the_birds(exact, ortho, three, tmp_path, extension, geometry):
    result = detect(ortho, tmp_path / f"Île aux oiseaux.{extension}", model=exact, geometry=geometry)
    birds = table(result.output).sort_values("bird_id")
    assert (result.count, result.counts, result.device) == (3, {"Unidentified bird": 3}, "CPU")
    assert list(birds.columns) == [*FIELDS, "geometry"]
    assert birds.crs == UTM
    assert pixel_boxes(birds) == three
    assert birds.size_cm.tolist() == [40, 40, 60]
    assert birds.area.tolist() == pytest.approx([0.096, 0.16, 0.144] if geometry == "box" else [0, 0, 0])
    assert birds.centroid.iloc[0].coords[0] == pytest.approx((320_000.4, 1_509_999.48), abs=1e-6)


@pytest.mark.parametrize("extension", ["gpkg", "shp", "geojson", "fgb", "csv"])
def test_zero_birds_is_an_empty_layer(exact, tmp_path, extension):
    result = detect(write_raster(tmp_path / "o.tif", paint(100, 100, [])), tmp_path / f"b.{extension}", model=exact)
    assert (result.count, result.counts, len(table(result.output))) == (0, {}, 0)
    if extension == "gpkg":
        info = pyogrio.read_info(result.output, layer="birds")
        assert info["geometry_type"] == "Point"
        assert list(info["dtypes"]) == [{int: "int32", float: "float64", str: "object"}[t] for t in FIELDS.values()]


def test_a_map_csv_has_longitude_and_latitude(exact, ortho, tmp_path):
    first = pd.read_csv(detect(ortho, tmp_path / "b.csv", model=exact).output).iloc[0]
    expected = gpd.points_from_xy([320_000.4], [1_509_999.48], crs=UTM).to_crs(4326)[0]
    assert (first.longitude, first.latitude) == pytest.approx((expected.x, expected.y), abs=1e-8)


def test_a_survey_records_how_it_was_made(exact, ortho, tmp_path):
    model = write_exact_model(
        tmp_path / "m.onnx", classes=("Royal Tern", "Ñandú"), name_threshold=0.7, details={"scores": {1: 0.3, 3: 0.6}}
    )
    output = detect(ortho, tmp_path / "out" / "b.gpkg", model=model, site="Saloum", date="2019-05-14").output
    birds, record = table(output), table(output, "survey").iloc[0]
    assert birds[["species", "code", "model_cls", "named_by"]].to_numpy().tolist() == [
        ["Royal Tern", "ROYT", "Royal Tern", "model"],
        ["Unidentified bird", "UNBI", "Ñandú", ""],
    ]
    assert table(output, "candidates")[["bird_id", "score"]].to_numpy().tolist() == [[3, 0.3]]
    assert table(output, "coverage").area.tolist() == pytest.approx([24])
    assert table(output, "coverage").area_m2.tolist() == pytest.approx([24], rel=1e-3)
    assert (record.format, record.site, record.date, record.threshold) == (1, "Saloum", "2019-05-14", 0.5)
    assert json.loads(record.imagery) == ["../ortho.tif"]
    assert str(tmp_path) not in str(record.to_dict())


def test_plain_images_give_pixels(exact, three, tmp_path):
    for name in ("a/=1+1.PNG", "b/two.png", "b/._two.png"):
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(paint(300, 200, three[:1])).save(tmp_path / "in" / name, "PNG")
    detect(tmp_path / "in", tmp_path / "b.csv", model=exact)
    assert (tmp_path / "b.csv").read_text().splitlines() == [
        "image,xmin,ymin,xmax,ymax,label,score",
        "'=1+1.PNG,10.0,20.0,30.0,32.0,Unidentified bird,0.9",
        "two.png,10.0,20.0,30.0,32.0,Unidentified bird,0.9",
    ]


def test_other_layers_of_a_geopackage_survive(exact, ortho, tmp_path):
    output = tmp_path / "project.gpkg"
    gpd.GeoDataFrame({"name": ["hide"]}, geometry=[shapely.Point(1, 2)], crs=UTM).to_file(output, layer="hides")
    detect(ortho, output, model=exact)
    gpd.GeoSeries([shapely.box(0, 0, 1, 1)], crs=UTM).to_file(output, layer="plots")
    before = output.read_bytes()
    with pytest.raises(InputError, match="already exists"):
        detect(ortho, output, model=exact)
    assert output.read_bytes() == before
    detect(ortho, output, model=exact, overwrite=True, geometry="box")
    assert table(output, "hides").name.tolist() == ["hide"]
    assert set(pyogrio.list_layers(output)[:, 0]) == {"hides", "birds", "candidates", "coverage", "survey"}
    assert table(output).geom_type.tolist() == ["Polygon"] * 3
    assert sorted(path.name for path in tmp_path.iterdir()) == ["ortho.tif", "project.gpkg"]


def test_a_geopackage_that_another_program_has_open_is_refused(exact, ortho, tmp_path):
    output = detect(ortho, tmp_path / "b.gpkg", model=exact).output
    other = sqlite3.connect(output)
    other.executescript("PRAGMA journal_mode = WAL; CREATE TABLE notes (text)")
    with pytest.raises(InputError, match="open in another program"):
        detect(ortho, output, model=exact, overwrite=True)
    other.close()
    assert detect(ortho, output, model=exact, overwrite=True).count == 3


@pytest.mark.parametrize("crs", [UTM, "EPSG:4326", "EPSG:3857"])
def test_an_area_of_interest_in_any_crs(exact, ortho, three, tmp_path, crs):
    area = shapely.box(*ORIGIN @ (50, 250), *ORIGIN @ (400, 50))
    gpd.GeoSeries([area], crs=UTM).to_crs(crs).to_file(tmp_path / "aoi.gpkg")
    output = detect(ortho, tmp_path / "b.gpkg", model=exact, aoi=tmp_path / "aoi.gpkg", tile=64).output
    assert pixel_boxes(table(output)) == three[1:]
    assert table(output, "coverage").area.sum() == pytest.approx(5 * 3, rel=1e-4)


@pytest.mark.parametrize(("stop", "start"), [(110, 110), (200, 60), (105, 105)])
def test_ground_and_birds_that_two_rasters_share_count_once(exact, three, tmp_path, stop, start):
    pixels = paint(300, 200, three)
    west = write_raster(tmp_path / "west.tif", pixels[:, :stop])
    east = write_raster(tmp_path / "east.tif", pixels[:, start:], transform=ORIGIN @ Affine.translation(start, 0))
    output = detect([west, east], tmp_path / "b.gpkg", model=exact).output
    assert table(output).source.tolist() == ["west.tif", "west.tif", "east.tif"]
    assert table(output, "coverage").area.sum() == pytest.approx(24)


def test_a_rotated_raster_puts_birds_where_they_are(exact, three, tmp_path):
    turned = ORIGIN @ Affine.rotation(30)
    ortho = write_raster(tmp_path / "o.tif", paint(300, 200, three), transform=turned)
    birds = table(detect(ortho, tmp_path / "b.gpkg", model=exact, geometry="box").output)
    assert np.allclose(birds.centroid.iloc[1].coords[0], turned @ (110, 100), atol=1e-6, rtol=0)
    assert birds.area.iloc[1] == pytest.approx(0.16)


@pytest.mark.parametrize(("voting", "expected"), [("affirmative", 3), ("consensus", 2), ("unanimous", 1)])
def test_models_vote(exact, ortho, three, tmp_path, voting, expected):
    models = [
        exact,
        write_exact_model(tmp_path / "b.onnx", classes=("Gull",), details={"scores": {3: 0.1}}),
        write_exact_model(tmp_path / "c.onnx", details={"scores": {2: 0.1, 3: 0.1}}),
    ]
    birds = table(detect(ortho, tmp_path / "b.gpkg", model=models, voting=voting).output)
    assert pixel_boxes(birds) == three[:expected]
    assert birds.species.tolist() == ["Gull", "Gull", "Unidentified bird"][:expected]
    assert len(table(tmp_path / "b.gpkg", "candidates")) == 3 - expected
