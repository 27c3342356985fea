"""From labels to splits and tiles, with no training."""

import itertools
import json

import numpy as np
import pytest
import shapely
from affine import Affine
from scenery import ORIGIN, write_raster

import bird_detector
from bird_detector import InputError
from bird_detector.learning.training.dataset import Labelled
from bird_detector.learning.training.pictures import bird_count, class_counts
from bird_detector.learning.training.splits import split
from bird_detector.learning.training.tiles import lay_tiles, read_tiles, starts, tile_odds
from bird_detector.learning.training.tileset import check_folder
from bird_detector.spec.tools.train import TrainOptions
from bird_detector.storage.labels import read_labels

AS_IT_IS = (4, 200)


def prepare(imagery, labels, folds=1, **options):
    labelled = Labelled(TrainOptions(imagery, labels, "unused.onnx", **options))
    dataset = labelled.at_scale(AS_IT_IS)
    return labelled, dataset, split(dataset.pictures, dataset.validation, dataset.test, folds, 0)


def test_an_orthomosaic_is_split_by_place(site, tmp_path):
    _, _, splits = prepare(site.imagery, site.write_labels(tmp_path / "l.gpkg"), marking="complete")
    parts = [splits.folds[0].train, splits.folds[0].validation, splits.test]
    assert [bird_count(part) / len(site.centres) for part in parts] == pytest.approx([0.7, 0.15, 0.15], abs=0.03)
    assert sum(map(bird_count, parts)) == len(site.centres)
    for (one,), (other,) in itertools.permutations(parts, 2):
        assert shapely.area(shapely.intersection(one.ground, shapely.box(*other.boxes.T))).max() == 0


def test_each_bird_validates_one_fold(site, tmp_path):
    _, _, splits = prepare(site.imagery, site.write_labels(tmp_path / "l.gpkg"), folds=3, marking="complete")
    held = [p.centres for part in (*(fold.validation for fold in splits.folds), splits.test) for p in part]
    assert len(np.vstack(held)) == len(np.unique(np.vstack(held), axis=0)) == len(site.centres)
    assert len({bird_count([*fold.train, *fold.validation]) for fold in splits.folds}) == 1


def test_tiles_of_one_photo_stay_together(data):
    _, _, splits = prepare(data / "penguins", data / "penguins" / "labels.csv")
    parts = [splits.folds[0].train, splits.folds[0].validation, splits.test]
    photos = [{picture.path.name[:7] for picture in part} for part in parts]
    assert all(photos) and sum(map(len, photos)) == len(set.union(*photos)) == 16


def test_ground_that_two_rasters_show_is_used_once(site, tmp_path):
    west = write_raster(tmp_path / "west.tif", site.pixels[:, :1000])
    east = write_raster(tmp_path / "east.tif", site.pixels[:, 700:], transform=ORIGIN @ Affine.translation(700, 0))
    _, dataset, _ = prepare([west, east], site.write_labels(tmp_path / "l.gpkg"))
    assert bird_count(dataset.pictures) == len(site.centres)


def test_labels_where_the_mosaic_is_empty_teach_nothing(site, tmp_path, caplog):
    labels, pixels = site.write_labels(tmp_path / "l.gpkg"), site.pixels.copy()
    pixels[:, 768:] = 0
    half = write_raster(tmp_path / "half.tif", pixels, nodata=0, tiled=True, compress="deflate")
    assert bird_count(prepare(half, labels, bird_size="30px")[1].pictures) == (site.centres[:, 0] < 768).sum()
    assert "outside the imagery" in caplog.text
    with pytest.raises(InputError, match="None of the birds"):
        prepare(half, site.write_labels(tmp_path / "east.gpkg", site.centres[:, 0] > 768))


def test_only_complete_areas_and_rejected_birds_are_background(site, tmp_path):
    status = np.where(np.arange(len(site.centres)) == 0, "rejected", "confirmed")
    labels = site.write_labels(tmp_path / "l.gpkg", areas=[("", (800, 500, 1000, 700))], status=status)
    (picture,) = prepare(site.imagery, labels, bird_size="20px")[1].pictures
    assert picture.complete.area == pytest.approx(200 * 200 + 17 * 17)
    assert picture.complete.contains(shapely.Point(site.centres[0]))


def test_the_length_of_birds_is_found_from_points(site, tmp_path):
    teaching = prepare(site.imagery, site.write_labels(tmp_path / "l.gpkg", slice(0, None, 40)))[1].teaching
    assert 22 < teaching.bird_px < 42
    assert teaching.resolution_cm == pytest.approx(2, rel=0.01)


def test_a_folder_that_only_a_killed_run_wrote_to_takes_tiles(tmp_path):
    (tmp_path / "tiles" / ".unfinished-abcd-1-abcd").mkdir(parents=True)
    assert check_folder(tmp_path / "tiles") == tmp_path / "tiles"


def test_edge_tiles_are_shifted_inward():
    assert starts(0, 1500, 640, 400, 1500) == [0, 400, 800, 860]
    assert starts(0, 1040, 640, 400, 1040) == [0, 400]
    assert starts(0, 300, 640, 400, 300) == [0]
    assert starts(1400, 1450, 640, 400, 1500) == [860]


def test_a_box_is_kept_when_over_four_fifths_are_inside(site, tmp_path):
    rows = [
        f"colony.tif,{640 - inside},{top},{740 - inside},{top + 50},tern"
        for top, inside in [(0, 81), (60, 80), (120, 100)]
    ]
    (tmp_path / "l.csv").write_text("\n".join(["image,xmin,ymin,xmax,ymax,label", *rows]))
    tiles = lay_tiles(prepare(site.imagery, tmp_path / "l.csv")[1].pictures, 640, 400)
    _, scene = next(read_tiles(tiles))
    assert scene.boxes.tolist() == [[559, 0, 640, 50], [540, 120, 640, 170]]
    assert not scene.complete[60:110, 560:].any() and scene.complete[:, :560].all()


def test_rare_classes_are_drawn_more_often():
    tiles = [np.array([0, 0])] * 8 + [np.array([0, 1])]
    assert tile_odds(tiles, 0) == pytest.approx([1 / 9] * 9)
    assert tile_odds(tiles, 1)[-1] / tile_odds(tiles, 1)[0] == pytest.approx(9)
    assert tile_odds(tiles + [np.zeros(0, int)] * 100, 0)[9:].sum() == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("species", "fold_below", "classes", "counts"),
    [
        (["gull"] * 20 + ["skua"] * 2 + ["ibis"] * 3 + [""] * 5, 5, ("Gull", "Other"), [20, 5]),
        (["Gull"] * 20 + ["skua"] * 10, 0, ("Gull", "skua"), [20, 10]),
        (["Gull"] * 30, 0, ("Gull",), [30]),
        (["Gull"] * 10 + [None] * 20, 0, ("bird",), [30]),  # or it would call every bird a gull
    ],
)
def test_classes(site, tmp_path, species, fold_below, classes, counts):
    labels = site.write_labels(tmp_path / "l.gpkg", slice(30), species=species)
    labelled, dataset, _ = prepare(site.imagery, labels, fold_below=fold_below, bird_size="30px")
    assert [name.casefold() for name in labelled.classes] == [name.casefold() for name in classes]
    assert class_counts(dataset.pictures, len(classes)).tolist() == counts


@pytest.mark.parametrize("form", ["coco", "yolo"])
def test_exported_tiles_read_back(site, tmp_path, form):
    table = site.write_photos(tmp_path / "photos", species=("Royal Tern", "mouette: rieuse é"))
    tiles = tmp_path / "tiles"
    photos = tmp_path / "photos"
    result = bird_detector.train(
        photos,
        photos / "labels.csv",
        tmp_path / "m.onnx",
        bird_size="32px",
        tiles=tiles,
        tile_format=form,
        tiles_only=True,
    )
    assert result.output is None and not (tmp_path / "m.onnx").exists()
    labels = read_labels(tiles, sorted(tiles.rglob("*.jpg")))
    assert labels.splits == ["test", "train", "val"]
    assert labels.birds.species.value_counts().to_dict() == table.label.value_counts().to_dict()
    for side in ("xmin", "ymax"):
        assert np.sort(labels.birds[side]) == pytest.approx(np.sort(table[side]), abs=0.02)
    if form == "coco":
        assert {"images", "annotations", "categories"} <= set(json.loads((tiles / "annotations/val.json").read_text()))


@pytest.mark.parametrize(
    ("birds", "areas", "options", "message"),
    [
        (slice(2), (), {}, "2 birds to train on"),
        (slice(None), [("test", (0, 0, 1600, 1100))], {}, "0 birds to train on"),
        (slice(None), [("tset", (0, 0, 900, 900))], {}, "split 'tset'"),
        (slice(20), (), {"folds": 5}, "fewer folds"),
        (slice(20), (), {"trials": 5}, "needs birds to validate"),
        (slice(None), (), {"network": "retinanet"}, "every bird is marked"),
        (slice(None), (), {"model": "nothing"}, "no model"),
        (slice(None), (), {"tiles_only": True}, "no folder"),
        (slice(None), (), {"tiles": "."}, "not an empty folder"),
        (slice(None), (), {"bird_size": "big"}, "not a bird length"),
        (slice(None), (), {"minutes": float("nan")}, "Minutes"),
    ],
)
def test_bad_input_is_refused_before_training(site, tmp_path, birds, areas, options, message):
    labels = site.write_labels(tmp_path / "l.gpkg", birds, areas)
    with pytest.raises(InputError, match=message):
        bird_detector.train(site.imagery, labels, tmp_path / "m.onnx", **options)
    assert list(tmp_path.iterdir()) == [labels]


def test_labels_of_another_place_are_refused(site, tmp_path):
    elsewhere = write_raster(tmp_path / "e.tif", site.pixels[:64, :64], transform=ORIGIN @ Affine.translation(9000, 0))
    with pytest.raises(InputError, match="lies on the imagery"):
        bird_detector.train(elsewhere, site.write_labels(tmp_path / "l.gpkg"), tmp_path / "m.onnx")


@pytest.mark.parametrize("name", ["m.onnx", "m-2.onnx", "m-report.html"])
def test_nothing_is_overwritten_unasked(site, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        bird_detector.train(site.imagery, site.write_labels(tmp_path / "l.gpkg"), tmp_path / "m.onnx", folds=2)


def test_birds_of_many_sizes_share_a_scale_that_shows_them_all(data, caplog):
    folder = data / "colony-tiles"  # chinstraps of 17 px and albatrosses of 108
    teaching = Labelled(TrainOptions(folder, folder / "labels.csv", "unused.onnx")).at_scale((21, 29)).teaching
    assert 17 * teaching.zoom >= 10 and 108 * teaching.zoom <= 85
    assert "one model learns one scale" in caplog.text
