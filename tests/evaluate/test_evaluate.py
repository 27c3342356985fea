"""The ``evaluate`` tool, from files to files."""

import json
import re

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio
import pytest
import shapely
from scenery import ORIGIN, UTM, decode_painted, paint, write_exact_model, write_raster

import bird_detector
from bird_detector import InputError, cli
from bird_detector.detectors.layouts import LAYOUTS, Layout
from bird_detector.imagery.raster import Raster, Zoom
from bird_detector.imagery.simulate import write_colony
from bird_detector.learning.evaluation import flight

#: Found; found; only a candidate; found, but no bird; found, outside the complete areas. Each is 40 cm long.
PAINTED = [(20, 20, 40, 40), (120, 20, 140, 40), (160, 20, 180, 40), (20, 60, 40, 80), (260, 20, 280, 40)]
LABELLED = [*PAINTED[:3], (60, 60, 80, 80)]
HEADER = "image,xmin,ymin,xmax,ymax,label"


def on_map(boxes, **columns):
    shapes = shapely.transform(shapely.box(*np.transpose(boxes)), lambda xy: np.column_stack(ORIGIN @ tuple(xy.T)))
    return gpd.GeoDataFrame(columns, geometry=shapes, crs=UTM)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(LAYOUTS, "painted", Layout(decode_painted))
        model = write_exact_model(folder / "m.onnx", details={"scores": {"3": 0.4, "4": 0.6}})
        bird_detector.detect(write_raster(folder / "a.tif", paint(300, 100, PAINTED)), folder / "s.gpkg", model=model)
    birds = on_map(LABELLED, species=["Gull", "Gull", "Royal Tern", None])
    areas = on_map([(0, 0, 100, 100), (100, 0, 200, 100)], split=["train", "test"])
    for name, layer in (("boxes", birds), ("points", birds.set_geometry(birds.centroid).to_crs(4326))):
        layer.to_file(folder / f"{name}.gpkg", layer="birds")
        areas.to_file(folder / f"{name}.gpkg", layer="complete_areas")
    return folder


@pytest.fixture
def run(tmp_path):
    """Files may be given as their text."""

    def run(found, truth, **options):
        files = []
        for name, file in (("found.csv", found), ("truth.csv", truth)):
            if isinstance(file, str):
                (tmp_path / name).write_text(file, encoding="utf-8")
            files.append(tmp_path / name if isinstance(file, str) else file)
        return bird_detector.evaluate(*files, tmp_path / "out.json", overwrite=True, **options)

    return run


def counts(result):
    return tuple(result.figures[key] for key in ("hits", "misses", "false_alarms"))


def test_the_command_as_it_is_published(site, tmp_path, capsys):
    with pytest.raises(SystemExit, match="0"):
        cli.main(
            ["evaluate", str(site / "s.gpkg"), "--truth", str(site / "boxes.gpkg"), "-o", str(tmp_path / "e.json")]
        )
    figures = json.loads((tmp_path / "e.json").read_text())
    assert [figures[key] for key in ("precision", "recall", "f1")] == pytest.approx([2 / 3, 1 / 2, 4 / 7])
    assert figures["ap50_all_points"] == pytest.approx(0.5 + 0.25 * 0.75)  # the candidate extends the curve
    assert (figures["threshold"], figures["best_threshold"], figures["count_error"]) == (0.5, 0.4, -0.25)
    assert figures["sizes"] == [{"from": 30, "to": 45, "unit": "cm", "labelled": 4, "recall": 0.5}]
    assert figures["classes"]["Gull"]["found_as_any"] == 2
    assert "--split" in capsys.readouterr().err

    matches = pyogrio.read_dataframe(tmp_path / "e-matches.gpkg", layer="matches")
    pixels = np.column_stack(~ORIGIN @ (matches.geometry.x, matches.geometry.y)).round().tolist()
    assert sorted(zip(matches.result, pixels, strict=True)) == [
        ("false alarm", [30, 70]), ("hit", [30, 30]), ("hit", [130, 30]), ("miss", [70, 70]), ("miss", [170, 30]),
    ]  # fmt: skip
    page = (tmp_path / "e-page.html").read_text(encoding="utf-8")
    assert (page.count("data:image/svg"), page.count("data:image/jpeg")) == (3, 3)
    assert not re.search(r'<script|(src|href)="(?!data:)', page) and str(site) not in page


@pytest.mark.parametrize(
    ("truth", "options", "expected"),
    [
        ("points", {}, (2, 2, 1)),
        ("points", {"split": "TEST"}, (1, 1, 0)),
        ("points", {"distance": "0,81 m"}, (3, 1, 0)),
        ("points", {"distance": "79cm"}, (2, 2, 1)),
        ("boxes", {"score": 0.3, "match": "centre"}, (3, 1, 1)),
        ("boxes", {"score": 0.7, "iou": 0.95}, (2, 2, 0)),
    ],
)
def test_options(run, site, truth, options, expected):
    assert counts(run(site / "s.gpkg", site / f"{truth}.gpkg", **options)) == expected


def test_without_complete_areas_all_the_searched_ground_is_scored(run, site, tmp_path):
    on_map([*LABELLED, (900, 900, 920, 920)]).to_file(tmp_path / "bare.geojson")
    result = run(site / "s.gpkg", tmp_path / "bare.geojson")
    assert counts(result) == (2, 2, 2)
    assert [note[:30] for note in result.figures["notes"]] == [
        "bare.geojson marks no area as ",
        "1 labelled birds lie outside t",
    ]


def test_mistakes_at_an_edge_count_and_are_explained(run, tmp_path):
    rows = range(10, 200, 30)
    on_map([(92, y, 112, y + 20) for y in rows]).to_file(tmp_path / "found.gpkg")
    on_map([(88, y, 108, y + 20) for y in rows]).to_file(tmp_path / "labels.gpkg")
    on_map([(0, 0, 100, 300)]).to_file(tmp_path / "areas.shp")
    result = run(tmp_path / "found.gpkg", tmp_path / "labels.gpkg", areas=tmp_path / "areas.shp")
    assert counts(result) == (0, 7, 0) and "7 of the 7 mistakes are within" in result.figures["notes"][0]


def test_pixels_against_a_map(run, site):
    table = HEADER + "".join(f"\na.tif,{','.join(map(str, box))},bird" for box in LABELLED)
    assert counts(run(site / "s.gpkg", table)) == (2, 2, 2)
    assert counts(run(table, site / "boxes.gpkg", imagery=site / "a.tif")) == (4, 0, 0)
    with pytest.raises(InputError, match="--imagery"):
        run(table, site / "boxes.gpkg")


def test_a_survey_against_its_own_review(run, site, tmp_path):
    survey = tmp_path / "s.gpkg"
    survey.write_bytes((site / "s.gpkg").read_bytes())
    birds = pyogrio.read_dataframe(survey, layer="birds")
    birds.loc[3, "status"] = "rejected"
    added = on_map(LABELLED[3:], status=["added"])
    pd.concat([birds, added.set_geometry(added.centroid)]).to_file(survey, layer="birds")
    with pytest.raises(InputError, match="no area as complete"):
        run(survey, survey)
    on_map([(0, 0, 100, 100)], checked=[1]).to_file(survey, layer="plots")
    assert counts(run(survey, survey)) == (1, 1, 1)
    assert counts(run(survey, site / "points.gpkg")) == (3, 1, 0)  # against other labels, corrections count


def test_species(run):
    name = "<b>$x^$</b>"
    truth = f"{HEADER}\na,0,0,9,9,Gull\na,20,0,29,9,gull.\na,40,0,49,9,bird\na,60,0,69,9,{name}\na,0,50,9,59,{name}"
    found = f"{HEADER},score\na,0,0,9,9,GULL,.9\na,20,0,29,9,{name},.8\na,40,0,49,9,Gull,.7\na,80,0,89,9,Gull,.6"
    result = run(found + f"\na,0,50,9,59,{name},.5", truth)
    assert counts(result) == (4, 1, 1)
    gull = result.figures["classes"]["Gull"]
    assert (gull["hits"], gull["misses"], gull["false_alarms"], gull["found_as_any"]) == (1, 1, 1, 2)
    assert result.figures["confusion"] == {
        name: {name: 1, "Gull": 0, "missed": 1},
        "Gull": {name: 1, "Gull": 1, "missed": 0},
        "Unidentified bird": {name: 0, "Gull": 1, "missed": 0},
        "false alarm": {name: 0, "Gull": 1, "missed": 0},
    }
    assert name not in result.page.read_text(encoding="utf-8")


def test_images_without_labels_or_without_birds(run):
    found = f"{HEADER}\nA.jpg,0,0,9,9,bird\nempty.jpg,0,0,9,9,bird\nunseen.jpg,0,0,9,9,bird"
    truth = f"{HEADER}\nx/a.jpg,0,0,9,9,bird\nempty.jpg,,,,,\nsilent.jpg,0,0,9,9,bird"
    result = run(found, truth)
    assert counts(result) == (1, 1, 1) and len(result.figures["notes"]) == 2
    assert pd.read_csv(result.matches).image.tolist() == ["a.jpg", "empty.jpg", "silent.jpg"]
    assert counts(run(found, truth, unlabelled="empty")) == (1, 1, 2)
    assert counts(run(HEADER, truth)) == (0, 2, 0)
    nothing = run(found, HEADER, unlabelled="empty")
    assert counts(nothing) == (0, 0, 3) and nothing.ap50 is None


def test_video(run):
    truth = "frame,xmin,ymin,xmax,ymax,label\n0,0,0,28,28,bird\n1,0,0,28,28,bird\n2,0,0,28,28,drone"
    rows = "".join(f"\nclip.mp4,{frame},0,12,12,16,16,bird,0.9,1" for frame in (0, 0, 2, 3))
    found = "video,frame,time_s,xmin,ymin,xmax,ymax,label,score,track" + rows
    assert counts(run(found, truth)) == (1, 1, 3)
    assert counts(run(found, truth, unlabelled="skip")) == (1, 1, 2)
    assert counts(run(found, truth, match="iou")) == (0, 2, 4)


@pytest.mark.parametrize(
    ("found", "truth", "options", "message"),
    [
        ("s.gpkg", "points.gpkg", {"match": "iou"}, "needs boxes"),
        ("s.gpkg", "points.gpkg", {"distance": "20"}, "its unit"),
        ("s.gpkg", "boxes.gpkg", {"distance": "20cm", "iou": 0.3}, "Choose one"),
        ("s.gpkg", "boxes.gpkg", {"flight_plan": True}, "--model"),
        ("s.gpkg", "boxes.gpkg", {"camera": "my drone"}, "focal length"),
        ("s.gpkg", "lon,lat\n3,50", {}, "outside the ground"),
        ("image,x,y\na,1,1", "frame,x,y\n0,1,1", {}, "has frames"),
        ("s.gpkg", "gone.gpkg", {}, "does not exist"),
        ("image,x,y\na,1,1", "image,x,y\na,1,1", {}, "--distance"),
        (f"{HEADER}\na,0,0,9,9,", f"{HEADER}\nb,0,0,9,9,", {}, "no image is in both"),
    ],
)
def test_bad_input_writes_nothing(run, site, tmp_path, found, truth, options, message):
    with pytest.raises(InputError, match=message):
        run(*(site / file if file.endswith(".gpkg") else file for file in (found, truth)), **options)
    assert not list(tmp_path.glob("*out*"))


def test_no_file_is_lost(run, site, tmp_path):
    with pytest.raises(InputError, match="both an input and an output"):
        run(site / "s.gpkg", site / "boxes.gpkg", matches=site / "s.gpkg")
    (tmp_path / "e-page.html").write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        bird_detector.evaluate(site / "s.gpkg", site / "boxes.gpkg", tmp_path / "e.json")


def test_matches_replace_no_layer_of_the_users(site, run, tmp_path):
    on_map(LABELLED).to_file(tmp_path / "mine.gpkg", layer="islands")
    with pytest.raises(InputError, match="'islands', which would be lost"):
        run(site / "s.gpkg", site / "boxes.gpkg", matches=tmp_path / "mine.gpkg")


def test_coarsening_blurs_and_moves_nothing(tmp_path):
    pixels = paint(300, 300, [(120, 144, 168, 192)])
    pixels[:60, ::2] = 190
    with Raster(write_raster(tmp_path / "a.tif", pixels)) as raster:
        red = flight._Coarsened(raster, 4).read((32, 0, 200, 150), Zoom.by(0.5, 0.5)).pixels[..., 0].astype(float)
        stripes = flight._Coarsened(raster, 2).read((0, 0, 50, 50), Zoom()).pixels
    rows, columns = np.nonzero(red[40:] > 170)
    assert (columns.mean() + 32.5, rows.mean() + 40.5) == (72, 84)
    assert 90 < red[84, 27] < 170 < red[84, 28] < 250
    assert (stripes == 140).all()


def test_flight_plan(run, tmp_path):
    write_colony(tmp_path / "c.tif")
    bird_detector.detect(tmp_path / "c.tif", tmp_path / "c.gpkg", bird_size="40cm")
    birds = pyogrio.read_dataframe(tmp_path / "c.gpkg", layer="birds")
    birds[["geometry"]].to_file(tmp_path / "truth.gpkg", layer="birds")
    birds[:1].buffer(2).to_file(tmp_path / "truth.gpkg", layer="complete_areas")
    result = run(tmp_path / "c.gpkg", tmp_path / "truth.gpkg", camera="10mm 10mm 4000px")
    rows = result.figures["flight_plan"]
    assert rows[0]["f1"] > 0.95 and len(rows) > 2
    assert [row["altitude_m"]["10 mm lens"] for row in rows] == pytest.approx([40 * row["pixel_cm"] for row in rows])
    assert rows[2]["pixel_cm"] == 2 * rows[0]["pixel_cm"]
    assert "Planning a flight" in result.page.read_text(encoding="utf-8")
