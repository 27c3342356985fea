import json
import subprocess
import sys
from types import SimpleNamespace

import cv2
import geopandas as gpd
import numpy as np
import onnx
import pandas as pd
import pyogrio
import pytest
import shapely
from scenery import ORIGIN, UTM, table, write_raster

from bird_detector import InputError, detect, sample, species
from bird_detector.detectors import classifier
from bird_detector.imagery.simulate import write_colony
from bird_detector.learning.species.blocks import BLOCKS
from bird_detector.learning.species.tool import NEIGHBOURS_SAY
from bird_detector.spec.tools.species import CONFIDENCE
from bird_detector.storage.survey import Survey, write_survey

TERN, GULL, ROCK, UNKNOWN = "Royal Tern", "Gull", "Not a bird", "Unidentified bird"
COLUMNS, ROWS, STEP = 15, 10, 48


def draw(path, kinds, grassy):
    """One thing in each cell of a grid, at 2 cm a pixel."""
    rng = np.random.default_rng(0)
    picture = np.zeros((ROWS * STEP, COLUMNS * STEP, 3), np.uint8)
    spots = np.array([(i % COLUMNS, i // COLUMNS) for i in range(len(kinds))]) * STEP + STEP // 2
    for (x, y), kind, grass in zip(spots.tolist(), kinds, grassy, strict=True):
        ground = np.array((95, 115, 60) if grass else (170, 140, 100)) + rng.normal(0, 5, (STEP, STEP, 1))
        picture[y - STEP // 2 : y + STEP // 2, x - STEP // 2 : x + STEP // 2] = ground
        turn, light = rng.uniform(0, 360), rng.uniform(0.9, 1.1)
        head = x + 6 * np.cos(np.radians(turn)), y + 6 * np.sin(np.radians(turn))
        shapes = {
            TERN: [((x, y), (18, 7), (205, 205, 205)), (head, (5, 4), (25, 25, 25))],
            GULL: [((x, y), (15, 8), (135, 135, 145)), (head, (5, 4), (230, 230, 230))],
            ROCK: [((x, y), (11, 10), (70, 50, 40))],
            "Spoonbill": [((x, y), (26, 14), (230, 60, 140))],
        }
        for centre, axes, colour in shapes[kind]:
            cv2.ellipse(picture, (centre, axes, turn), [light * c for c in colour], cv2.FILLED, cv2.LINE_AA)
    write_raster(path, picture)
    return gpd.points_from_xy(*ORIGIN @ spots.T, crs=UTM)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The first 60 things keep to a ground by kind, and are the ones to label. Later ones stand anywhere."""
    folder, count = tmp_path_factory.mktemp("site"), COLUMNS * ROWS
    kinds = np.resize([TERN, GULL, ROCK], count)
    grassy = np.where(np.arange(count) < 60, kinds == GULL, np.arange(count) % 2)
    points = draw(folder / "site.tif", kinds, grassy)
    birds = gpd.GeoDataFrame(
        {"bird_id": np.arange(count) + 1, "species": UNKNOWN, "code": "UNBI", "status": "detected", "size_cm": 30.0},
        geometry=points,
    ).assign(score=np.where(kinds == ROCK, 0.5, 0.8), model_cls="bird", named_by="", name_score=np.nan)
    labels = gpd.GeoDataFrame({"species": kinds[:60]}, geometry=points[:60].translate(0.05, 0))
    labels.to_crs(4326).to_file(folder / "labels.geojson")
    return SimpleNamespace(image=folder / "site.tif", birds=birds, kinds=kinds, labels=folder / "labels.geojson")


def survey(site, path, birds=None):
    birds = site.birds if birds is None else birds
    coverage = gpd.GeoDataFrame(geometry=[shapely.box(*site.birds.total_bounds)], crs=UTM)
    write_survey(Survey(birds, site.birds[:2], coverage, "Point", [site.image], {"created": "then"}), path, True)
    return path


def verdicts(path):
    birds = table(path)
    return birds.species.mask(birds.status == "rejected", ROCK).to_numpy()


def test_a_bird_on_another_species_ground_is_not_misnamed(site, tmp_path):
    named = verdicts(species(survey(site, tmp_path / "a.gpkg"), tmp_path / "b.gpkg", labels=site.labels).output)
    assert ((named == site.kinds) | (named == UNKNOWN)).all()
    assert (named[60:] == site.kinds[60:]).mean() > 0.8


def test_its_best_guesses_are_right_on_any_ground(site, tmp_path):
    source = survey(site, tmp_path / "a.gpkg")
    result = species(source, tmp_path / "b.gpkg", labels=site.labels, ignore_ground=True, confidence=0)
    birds = table(result.output)
    assert (verdicts(result.output) == site.kinds).all()
    assert (result.counts, result.not_birds, result.accuracy) == ({TERN: 50, GULL: 50}, 30, 1)
    assert birds.named_by.tolist() == ["person"] * 60 + ["classifier"] * 90
    assert set(birds.code[birds.species == TERN]) == {"ROYT"}
    assert birds.name_score[60:].median() > 0.9
    assert birds.label_next[:60].isna().all()
    assert sorted(birds.label_next.dropna()) == list(range(1, birds.label_next.count() + 1))


def test_neighbours_settle_doubt_and_never_overturn_a_sure_name():
    spots = np.array([*np.ndindex(9, 9), (500, 500)], float)
    chances = np.tile([0.999, 0.001], (len(spots), 1))
    doubtful, sure, far = 20, 60, -1
    chances[[doubtful, sure, far]] = [0.45, 0.55], [1 - CONFIDENCE, CONFIDENCE], [0.45, 0.55]
    settled = classifier.among_neighbours(chances, spots, NEIGHBOURS_SAY)[:, 0]
    assert settled[sure] < CONFIDENCE < settled[doubtful]
    assert settled[far] == pytest.approx(0.45)
    assert classifier.among_neighbours(chances[far:], spots[far:], NEIGHBOURS_SAY)[0] == pytest.approx([0.45, 0.55])


def test_a_table_of_coordinates_without_a_crs(site, tmp_path):
    names = [*site.kinds[:60], *[""] * 90]
    site.birds.get_coordinates().assign(species=names).to_csv(tmp_path / "a.csv", index=False)
    result = species(tmp_path / "a.csv", tmp_path / "b.gpkg", site.image, confidence=0)
    assert result.counts == {TERN: 50, GULL: 50}


def test_the_whole_survey_moves_with_it(site, tmp_path):
    birds = site.birds.assign(fid=site.birds.bird_id * 2, eggs=pd.array([2] + [None] * 149, "Int32"))
    source = survey(site, tmp_path / "a.gpkg", birds)
    pyogrio.write_dataframe(site.birds[:3], source, "my notes")
    output = species(source, tmp_path / "far" / "away" / "b.gpkg", labels=site.labels).output
    assert sorted(pyogrio.list_layers(output).tolist()) == sorted(pyogrio.list_layers(source).tolist())
    assert pyogrio.read_dataframe(output, "birds", fid_as_index=True).index.tolist() == birds.fid.tolist()
    info, record = pyogrio.read_info(output, "birds"), table(output, "survey").iloc[0]
    assert info["dtypes"][info["fields"].tolist().index("eggs")] == "int32"
    assert (output.parent / json.loads(record.imagery)[0]).samefile(site.image)
    assert (record.created, json.loads(record.classifier)["classes"][GULL]["labels"]) == ("then", 20)


def test_a_rerun_undoes_its_own_work_and_keeps_peoples(site, tmp_path, monkeypatch):
    named = table(species(survey(site, tmp_path / "a.gpkg"), tmp_path / "b.gpkg", labels=site.labels).output)
    named.loc[2:59:3, ["status", "named_by"]] = "detected", ""  # the rejections are taken back
    named.loc[60, "species"] = "Sandwich Tern"  # typed over the classifier's name
    named.loc[61, ["status", "named_by"]] = "rejected", "score"
    monkeypatch.setattr(classifier.Network, "session", None)  # the features are cached
    path = survey(site, tmp_path / "b.gpkg", named)
    result = species(path, path, overwrite=True)
    again = table(path)
    assert ROCK not in result.classes
    assert np.flatnonzero(again.status == "rejected").tolist() == [61]
    assert again.loc[60, ["species", "code", "named_by"]].tolist() == ["Sandwich Tern", "", "person"]


def test_an_earlier_result_is_replaced_until_somebody_edits_it(site, tmp_path):
    source = survey(site, tmp_path / "a.gpkg", site.birds.assign(status=["detected"] * 149 + ["rejected"]))
    output = species(source, tmp_path / "b.gpkg", labels=site.labels).output
    named = table(species(source, output, labels=site.labels, overwrite=True).output)
    named.loc[0, "species"] = GULL
    with pytest.raises(InputError, match="edited 1 of its birds"):
        species(source, survey(site, output, named), labels=site.labels, overwrite=True)


def test_second_thoughts_in_the_result_are_not_lost_and_those_in_the_input_are_taken(site, tmp_path):
    birds = site.birds.copy()
    birds.loc[0, ["species", "status", "named_by"]] = TERN, "confirmed", "person"
    source, output = survey(site, tmp_path / "a.gpkg", birds), tmp_path / "b.gpkg"
    species(source, output)
    birds.loc[0, "species"] = GULL
    named = table(species(survey(site, source, birds), output, overwrite=True).output)
    assert named.species[0] == GULL
    for edited in named.replace({GULL: TERN}), named.drop(7):
        with pytest.raises(InputError, match="edited 1 of its birds"):
            species(source, survey(site, output, edited), overwrite=True)


@pytest.mark.parametrize("tool", [species, sample])
def test_a_copy_of_a_survey_finds_its_imagery_and_replaces_no_edited_layer(site, tmp_path, tool):
    source, output = survey(site, tmp_path / "a.gpkg"), tmp_path / "far" / "b.gpkg"
    pyogrio.write_dataframe(site.birds[:3], source, "my notes")
    tool(source, output)
    tool(source, output, overwrite=True)
    assert (output.parent / json.loads(table(output, "survey").imagery[0])[0]).samefile(site.image)
    pyogrio.write_dataframe(site.birds[3:4], output, "my notes", append=True)
    with pytest.raises(InputError, match="'my notes', which would be lost"):
        tool(source, output, overwrite=True)


def test_another_layer_does_not_take_the_place_of_the_surveys_birds(site, tmp_path):
    source = survey(site, tmp_path / "a.gpkg")
    with pytest.raises(InputError, match="'birds', which would be lost"):
        species(f"{source}|layername=candidates", source, site.image, overwrite=True)


def test_an_area_brings_back_nothing_that_the_slider_rejected(site, tmp_path):
    birds = site.birds.copy()
    birds.loc[site.kinds == ROCK, ["status", "named_by"]] = "rejected", "score"
    roost = gpd.GeoDataFrame({"species": [TERN]}, geometry=[birds.union_all().envelope.buffer(1)], crs=UTM)
    roost.to_file(tmp_path / "roost.gpkg")
    result = species(survey(site, tmp_path / "a.gpkg", birds), tmp_path / "b.gpkg", labels=tmp_path / "roost.gpkg")
    assert result.counts == {TERN: 100}


def test_a_persons_word_stands(site, tmp_path, caplog):
    birds = site.birds.copy()
    birds.loc[0, ["species", "status", "named_by"]] = GULL, "corrected", "person"  # the labels say tern
    birds.loc[63, "status"] = "rejected"  # a tern
    birds.loc[[62, 66], "status"] = "confirmed"  # a rock and a tern, without names
    result = species(survey(site, tmp_path / "a.gpkg", birds), tmp_path / "b.gpkg", labels=site.labels)
    assert verdicts(result.output)[[0, 63, 66]].tolist() == [GULL, ROCK, TERN]
    assert table(result.output).status[62] == "confirmed"
    assert "1 labels differ" in caplog.text


def test_a_few_rejections_clear_the_rocks(site, tmp_path):
    birds = site.birds.copy()
    birds.loc[62:78:3, "status"] = "rejected"
    result = species(survey(site, tmp_path / "a.gpkg", birds), tmp_path / "b.gpkg")
    assert (verdicts(result.output) == np.where(site.kinds == ROCK, ROCK, UNKNOWN)).all()


def test_with_no_labels_it_groups_look_alikes(site, tmp_path):
    result = species(survey(site, tmp_path / "a.gpkg"), tmp_path / "b.gpkg", groups=9)
    birds = table(result.output).assign(kind=site.kinds)
    assert (result.counts, result.accuracy) == ({UNKNOWN: 150}, None)
    assert (birds.groupby("look_alike").kind.nunique() == 1).all()
    assert birds.look_alike[birds.label_next <= 9].nunique() == 9


def test_a_species_that_nobody_labelled_stays_unidentified(site, tmp_path):
    draw(tmp_path / "other.tif", [*site.kinds[:-2], "Spoonbill", "Spoonbill"], np.zeros(150))
    labels = gpd.read_file(site.labels).query("species != @ROCK")
    labels.to_file(tmp_path / "labels.gpkg")
    source = survey(site, tmp_path / "a.gpkg")
    birds = table(species(source, tmp_path / "b.gpkg", tmp_path / "other.tif", tmp_path / "labels.gpkg").output)
    assert birds.species[-2:].tolist() == [UNKNOWN] * 2


@pytest.mark.parametrize("extension", ["gpkg", "shp", "geojson", "csv"])
def test_bare_points_with_codes_from_an_own_list(site, tmp_path, extension):
    (tmp_path / "own.csv").write_text("code;name\nT1;Tern\nG1;Gaviota\nR1;Decoy\n")
    codes = [*np.resize(["t1", "G1", "R1"], 60), *[None] * 90]
    gpd.GeoDataFrame({"Species": codes}, geometry=site.birds.geometry).to_file(tmp_path / "a.shp")
    output = tmp_path / f"b.{extension}"
    result = species(tmp_path / "a.shp", output, site.image, species_list=tmp_path / "own.csv", confidence=0)
    assert result.counts == {"Tern": 50, "Gaviota": 50, "Decoy": 50}
    assert table(output).code.tolist() == ["T1", "G1", "R1"] * 50


def test_labels_as_areas_boxes_and_pixels(site, tmp_path):
    source, shapes = survey(site, tmp_path / "a.gpkg"), site.birds.geometry
    boxes = shapes[:60].buffer(0.2).envelope
    areas = [shapely.LineString(shapes[column::COLUMNS]).buffer(0.3) for column in (0, 1, 2)]
    gpd.GeoDataFrame({"label": site.kinds[:3]}, geometry=areas, crs=UTM).to_file(tmp_path / "areas.gpkg")
    left, top = ~ORIGIN @ (boxes.bounds.minx, boxes.bounds.maxy)
    pixels = {"image": "site.tif", "xmin": left, "ymin": top, "xmax": left + 20, "ymax": top + 20}
    pd.DataFrame(pixels).round().assign(label=site.kinds[:60]).to_csv(tmp_path / "boxes.csv", index=False)
    for name, each in (("areas.gpkg", ROWS), ("boxes.csv", 20)):
        result = species(source, tmp_path / "b.geojson", labels=tmp_path / name, confidence=0, overwrite=True)
        assert [row["labels"] for row in result.classes.values()] == [each] * 3
        assert result.counts == {TERN: 50, GULL: 50}


@pytest.mark.parametrize("count", [0, 1])
def test_hardly_any_birds(site, tmp_path, count):
    result = species(survey(site, tmp_path / "a.gpkg", site.birds[:count]), tmp_path / "b.gpkg", labels=site.labels)
    assert len(table(result.output)) == sum(result.counts.values()) == count


def test_bad_input(site, tmp_path):
    source, output = survey(site, tmp_path / "a.gpkg"), tmp_path / "b.gpkg"
    site.birds[["geometry"]].to_file(tmp_path / "bare.gpkg")
    site.birds.set_geometry(site.birds.translate(900)).to_file(tmp_path / "elsewhere.gpkg")
    reviewed = survey(site, tmp_path / "reviewed.gpkg", site.birds.assign(status="confirmed"))
    for message, arguments in {
        "does not say which imagery": {"input": tmp_path / "bare.gpkg"},
        "shows none of the birds": {"input": tmp_path / "elsewhere.gpkg", "imagery": site.image},
        "names no species": {"labels": tmp_path / "bare.gpkg"},
        "no species list": {"species_list": "atlantis"},
        "already exists": {"output": source},
        "both the labels and the output": {"labels": site.labels, "output": site.labels, "overwrite": True},
        "would be lost": {"output": tmp_path / "bare.gpkg", "overwrite": True},
        "holds a review": {"output": reviewed, "overwrite": True},
    }.items():
        with pytest.raises(InputError, match=message):
            species(**{"input": source, "output": output, **arguments})
    assert not output.exists()


def test_a_saved_classifier_works_in_detect_without_the_bundled_network(tmp_path, monkeypatch):
    image, saved = tmp_path / "colony.tif", tmp_path / "terns.classifier"
    write_colony(image)
    birds = table(detect(image, tmp_path / "a.gpkg", bird_size="32cm").output)
    ranked = birds.sort_values("size_cm")
    labels = pd.concat([ranked[:15].assign(species="Small"), ranked[-15:].assign(species="Not a bird")])
    labels[["species", "geometry"]].to_file(tmp_path / "labels.gpkg")
    named = species(tmp_path / "a.gpkg", tmp_path / "b.gpkg", labels=tmp_path / "labels.gpkg", save_classifier=saved)
    monkeypatch.setattr(classifier, "BUNDLED", tmp_path / "gone.onnx")
    result = detect(image, tmp_path / "c.gpkg", bird_size="32cm", classifier=saved)
    assert (verdicts(result.output) == verdicts(named.output)).mean() > 0.9
    assert 15 < result.count == (table(result.output).status == "detected").sum() < len(birds)

    model = onnx.load_from_string(saved.read_bytes())
    model.metadata_props[0].value = model.metadata_props[0].value.replace('"version": 2', '"version": 3')
    for message, content in (("newer", model.SerializeToString()), ("not a whole", saved.read_bytes()[:9999])):
        saved.write_bytes(content)
        with pytest.raises(InputError, match=message):
            detect(image, tmp_path / "d.gpkg", classifier=saved)


def test_the_bundled_network_is_small_and_fits_its_blocks():
    network = classifier.Network.bundled()
    assert len(network.content) <= 5_000_000
    assert network.width == sum(block.width for block in BLOCKS.values())
    assert np.isfinite(network(np.zeros((1, network.pixels, network.pixels, 3), np.uint8))).all()


def test_the_command_needs_no_pytorch(site, tmp_path):
    code = "from bird_detector.cli import main; main()"
    arguments = [survey(site, tmp_path / "a.gpkg"), "--imagery", site.image, "--labels", site.labels, "-o", "b.gpkg"]
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-c", code, "species", *arguments], cwd=tmp_path, capture_output=True
    )
    assert b"Cross-validated accuracy: 100 %" in run.stdout
    assert b" torch\n" not in run.stderr
