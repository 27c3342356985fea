"""Every label format gives the same birds."""

import json
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scenery import UTM, paint, write_raster

from bird_detector import InputError
from bird_detector.imagery.raster import Raster, find_imagery
from bird_detector.storage.labels import BIRD, MAP, NON_BIRD, UNSURE, VIDEO, boxes_of, read_labels
from bird_detector.storage.labels.names import pair_names

NAMES = ["Royal Tern", "Héron & <co>"]
WIDTH, HEIGHT = 200, 100


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def coco(folder, photos):
    data = {
        "images": [{"id": i, "file_name": f"{n}.png", "width": WIDTH, "height": HEIGHT} for i, n in enumerate(photos)],
        "categories": [{"id": 7 + i, "name": name} for i, name in enumerate(NAMES)],
        "annotations": [
            {"image_id": i, "category_id": 7 + c, "bbox": box}
            for i, own in enumerate(photos.values())
            for c, *box in own
        ],
    }
    return write(folder / "coco.json", json.dumps(data))


def voc(folder, photos):
    for name, own in photos.items():
        objects = "".join(
            f"<object><name><![CDATA[{NAMES[c]}]]></name><bndbox><xmin>{x}</xmin><ymin>{y}</ymin><xmax>{x + w}</xmax>"
            f"<ymax>{y + h}</ymax></bndbox></object>"
            for c, x, y, w, h in own
        )
        head = '<?xml version="1.0" encoding="UTF-8"?><annotation><filename>stale.png</filename>'
        write(folder / "Annotations" / f"{name}.xml", f"{head}{objects}</annotation>")
    return folder


def yolo(folder, photos):
    for name, own in photos.items():
        rows = [f"{c} {(x + w / 2) / WIDTH} {(y + h / 2) / HEIGHT} {w / WIDTH} {h / HEIGHT}\n" for c, x, y, w, h in own]
        write(folder / "labels" / f"{name}.txt", "".join(rows))
    return write(folder / "data.yaml", f"path: /elsewhere\nnames: {json.dumps(NAMES)}\ndownload: touch ran")


def deepforest(folder, photos):
    rows = [
        f"C:\\old\\{name}.PNG,{x},{y},{x + w},{y + h},{NAMES[c]}\n"
        for name, own in photos.items()
        for c, x, y, w, h in own or [(0, 0, 0, 0, 0)]
    ]
    return write(folder / "labels.csv", "image_path,xmin,ymin,xmax,ymax,label\n" + "".join(rows))


def audubon(folder, photos):
    for name, own in photos.items():
        rows = [f"CODE,{NAMES[c]},{x},{y},{w},{h}\n" for c, x, y, w, h in own]
        write(folder / f"{name}.bbx", "Any,old,heading,at,all,here\n" + "".join(rows))
    return folder


def photos_in(folder, names):
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        Image.new("RGB", (WIDTH, HEIGHT), "grey").save(folder / f"{name}.png")
    return find_imagery([folder])


bird = st.tuples(st.integers(0, 1), st.integers(0, 150), st.integers(0, 50), st.integers(1, 50), st.integers(1, 50))


@pytest.mark.parametrize("writer", [coco, voc, yolo, deepforest, audubon])
@settings(max_examples=6)
@given(st.dictionaries(st.sampled_from(["a", "DJI 1.2", "île"]), st.lists(bird, max_size=3), min_size=1))
def test_every_format_gives_the_same_birds(tmp_path_factory, writer, photos):
    folder = tmp_path_factory.mktemp("labels")
    imagery = photos_in(folder / "images", [*photos, "unlabelled"])
    labels = read_labels(writer(folder, photos), imagery)
    for path in imagery:
        with Raster(path) as raster:
            placed, own = labels.on(raster), photos.get(path.stem, [])
        assert placed.marks.species.tolist() == [NAMES[c] for c, *_ in own]
        assert boxes_of(placed.marks).round(6).tolist() == [[x, y, x + w, y + h] for _, x, y, w, h in own]
        assert placed.areas.area.tolist() == [WIDTH * HEIGHT] * (path.stem in photos)


@pytest.mark.parametrize("writer", [coco, voc, yolo, deepforest, audubon])
@settings(max_examples=25)
@given(st.integers(0, 400), st.integers(0, 6), st.sampled_from(["", "-", "nan", "1e999", "null", "[]", '"', "\n", "<"]))
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, writer, at, length, junk):
    folder = tmp_path_factory.mktemp("damaged")
    source = writer(folder, {"a": [(0, 10, 20, 30, 40), (1, 50, 5, 8, 9)]})
    for file in folder.rglob("*.*"):
        text = file.read_text(encoding="utf-8")
        write(file, text[: at % len(text)] + junk + text[at % len(text) + length :])
    photos_in(folder / "images", ["a"])
    try:
        boxes = boxes_of(read_labels(source).marks)
    except InputError:
        return
    assert np.isfinite(boxes).all() and (boxes[:, 2:] >= boxes[:, :2]).all()


@pytest.mark.parametrize("layout", ["{kind}/{split}", "{split}/{kind}"])
def test_yolo_datasets_with_splits_and_namesakes(tmp_path, layout):
    for split, row in (("train", "0 .5 .5 .1 .2"), ("valid", "1 .1 .1 .3 .1 .3 .5")):
        photos_in(tmp_path / layout.format(kind="images", split=split), ["a"])
        write(tmp_path / layout.format(kind="labels", split=split) / "a.txt", row)
    write(tmp_path / "data.yaml", "names:\n  0: gull\n  1: tern")
    write(tmp_path / "README.roboflow.txt", "Exported on Monday")
    labels = read_labels(tmp_path, find_imagery([tmp_path]))
    assert labels.splits == ["train", "val"]
    for part in (labels.only("validation"), read_labels(tmp_path / layout.format(kind="labels", split="valid"))):
        assert part.marks.species.tolist() == ["tern"]
        assert boxes_of(part.marks).round(6).tolist() == [[20, 10, 60, 50]]


def test_voc_image_sets_and_difficult_birds(tmp_path):
    voc(tmp_path, {"a": [(0, 1, 1, 5, 5)], "b": [(0, 1, 1, 5, 5)]})
    write(tmp_path / "ImageSets/Main/test.txt", "b\n")
    file = tmp_path / "Annotations/b.xml"
    write(file, file.read_text().replace("<bndbox>", "<difficult>1</difficult><bndbox>"))
    assert read_labels(tmp_path).marks[["kind", "split"]].to_numpy().tolist() == [[BIRD, ""], [UNSURE, "test"]]


def test_labels_drawn_on_a_smaller_copy(tmp_path):
    source = coco(tmp_path, {"a": [(0, 10, 20, 30, 40)]})
    Image.new("RGB", (2 * WIDTH, 2 * HEIGHT)).save(path := tmp_path / "a.png")
    with Raster(path) as raster:
        assert boxes_of(read_labels(source, [path]).on(raster).marks).tolist() == [[20, 40, 80, 120]]
    Image.new("RGB", (HEIGHT, WIDTH)).save(path)
    with Raster(path) as raster, pytest.raises(InputError, match="turned the same way"):
        read_labels(source, [path]).on(raster)


def test_videos_one_table_a_clip(tmp_path):
    write(tmp_path / "clips.csv", "clip,split\none,val")
    write(tmp_path / "one.csv", "frame,xmin,ymin,xmax,ymax,label\n0,1,2,3,4,bird\n5,1,2,3,4,Drone")
    write(tmp_path / "two.csv", "frame,xmin,ymin,xmax,ymax,label\n")
    labels = read_labels(tmp_path)
    assert (labels.space, labels.images.index.tolist()) == (VIDEO, ["one", "two"])
    assert labels.marks[["image", "frame", "kind"]].to_numpy().tolist() == [["one", 0, BIRD], ["one", 5, NON_BIRD]]


def test_a_table_that_qgis_copied_into_a_geopackage(tmp_path):
    table = pd.DataFrame({"image": ["a.png"], "x": [1.234], "y": [2.0], "species": ["=Gull"]})
    pyogrio.write_dataframe(table, tmp_path / "table.gpkg")
    marks = read_labels(tmp_path / "table.gpkg").marks
    assert (boxes_of(marks).tolist(), marks.species[0]) == ([[1.234, 2, 1.234, 2]], "=Gull")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "image,label\na,b", "where the birds are"),
        ("a.csv", "image,xmin,ymin,xmax,ymax\na,10,10,5,20", "line 2: xmax '5.0' is less than xmin"),
        ("a.csv", "image,xmin,ymin,xmax,ymax\na,10,,15,20", "line 2: ymin is empty"),
        ("a.csv", "image,x,y,split\na,1,1,train\na,2,2,test", "in two splits"),
        ("a.csv", "lon,lat\n320000,1510000", "not in degrees"),
        ("a.bbx", "a,b,c,d,e,f\nX,Y,1,2,-3,4", "line 2: width '-3.0' is negative"),
        ("a.txt", "0 50 50 10 10", "line 1: .* not in fractions"),
        ("a.json", '[{"image_id": 1}]', "COCO"),
        ("a.json", '{"images": [], "annotations": [{"image_id": 1}]}', "annotation 1"),
        ("a.xml", "<annotation><object><name>a</name></object></annotation>", "object 1"),
        ("a.gpkg", "nonsense", "not a vector file"),
    ],
)
def test_faults_are_named(tmp_path, name, text, message):
    photos_in(tmp_path, ["a"])
    with pytest.raises(InputError, match=message):
        read_labels(write(tmp_path / name, text))


def test_label_files_open_nothing_else(tmp_path):
    secret = write(tmp_path / "private" / "secret.txt", "hidden")
    entity = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{secret.as_uri()}">]><annotation><filename>&e;</filename></annotation>'
    with pytest.raises(InputError, match="not plain, valid XML"):
        read_labels(write(tmp_path / "voc" / "a.xml", entity))

    photos_in(tmp_path / "private", ["a"])
    write(tmp_path / "set" / "labels" / "a.txt", "0 .5 .5 .1 .1")
    with pytest.raises(InputError, match="were not found"):
        read_labels(write(tmp_path / "set" / "data.yaml", "path: ../private\ntrain: ../private\nnames: [a]"))
    code = write(tmp_path / "set" / "data.yaml", f"names: !!python/object/apply:os.mkdir ['{tmp_path / 'ran'}']")
    read_labels(code, photos_in(tmp_path / "set" / "images", ["a"]))
    assert not (tmp_path / "ran").exists()

    layer([shapely.Point(0, 0)]).to_file(other := tmp_path / "private" / "a.geojson")
    pointer = f'<OGRVRTDataSource><OGRVRTLayer name="a"><SrcDataSource>{other}</SrcDataSource></OGRVRTLayer>'
    with pytest.raises(InputError, match="points to data elsewhere"):
        read_labels(write(tmp_path / "labels.gpkg", f"{pointer}</OGRVRTDataSource>"))

    imagery = photos_in(tmp_path / "given", ["a"])
    labels = read_labels(write(tmp_path / "given" / "a.csv", "image,x,y\n../private/a.png,1,1"), imagery)
    assert labels.images.index.tolist() == [str(imagery[0])]


def test_namesakes():
    assert pair_names(["x/A.JPG", "y/a.jpg", "b"], ["/p/x/a.jpg", "/p/b.tif"]) == {
        "x/A.JPG": "/p/x/a.jpg",
        "b": "/p/b.tif",
    }
    assert pair_names(["a.png", "a.jpg"], ["a.jpg", "a.png"]) == {"a.png": "a.png", "a.jpg": "a.jpg"}
    assert pair_names(["a.jpg", "x/a.jpg"], ["x/a.jpg", "a.jpg"]) == {"a.jpg": "a.jpg", "x/a.jpg": "x/a.jpg"}
    with pytest.raises(InputError, match="could be"):
        pair_names(["a.jpg"], ["x/a.jpg", "y/a.jpg"])


def layer(shapes, **columns):
    """Shapes in the pixels of scenery's rasters, on its map."""
    placed = shapely.transform(np.array(shapes), lambda xy: xy * [0.02, -0.02] + [320_000, 1_510_000])
    return gpd.GeoDataFrame(columns, geometry=placed, crs=UTM)


def test_a_layer_and_its_areas_in_other_systems(tmp_path):
    shapes = [shapely.Point(10, 20), shapely.box(110, 30, 130, 40), shapely.Point(900, 900)]
    layer(shapes, Label=["gull", None, "GULL"]).to_crs(4326).to_file(tmp_path / "l.gpkg", layer="mine")
    areas = layer([shapely.box(0, 0, 50, 50), shapely.box(100, 0, 150, 50)], SPLIT=["Train", "test"])
    areas.to_crs(3857).to_file(tmp_path / "l.gpkg", layer="complete_areas")
    labels = read_labels(tmp_path / "l.gpkg")
    assert (labels.space, labels.marks.split.tolist()) == (MAP, ["train", "test", ""])
    assert labels.marks.species.nunique() == 2
    with Raster(write_raster(tmp_path / "a.tif", paint(WIDTH, HEIGHT, []))) as raster:
        np.testing.assert_allclose(boxes_of(labels.on(raster).marks), [[10, 20, 10, 20], [110, 30, 130, 40]], atol=0.1)
        np.testing.assert_allclose(labels.only("test").on(raster).areas.bounds, [[100, 0, 150, 50]], atol=0.01)
    with pytest.raises(InputError, match="Choose from: test, train"):
        labels.only("val")


def test_a_shapefile_with_its_areas_beside_it(tmp_path):
    layer([shapely.Point(10, 20)], split=["test"]).to_file(tmp_path / "birds.shp")
    layer([shapely.box(0, 0, 50, 50)]).to_file(tmp_path / "complete_areas.shp")
    assert read_labels(tmp_path / "birds.shp").areas.split.tolist() == ["test"]


def test_only_what_a_person_saw_is_a_label(tmp_path):
    path = tmp_path / "survey.gpkg"
    rows = [
        (10, "detected", "", BIRD),
        (20, "rejected", "person", NON_BIRD),
        (60, "detected", "", UNSURE),  # in a plot that is not checked
        (110, "detected", "", UNSURE),  # in a plot of an earlier run
        (160, "added", "person", BIRD),
        (170, "rejected", "score", UNSURE),
    ]
    x, status, named_by, kinds = map(list, zip(*rows, strict=True))
    layer(shapely.points(x, 10), status=status, named_by=named_by).to_file(path, layer="birds")
    plots = layer(
        [shapely.box(x, 0, x + 40, 40) for x in (0, 50, 100)], checked=[1, 0, 1], survey=["now", "now", "old"]
    )
    plots.to_file(path, layer="plots")
    pyogrio.write_dataframe(pd.DataFrame({"format": [1], "created": ["now"]}), path, layer="survey")
    labels = read_labels(path)
    assert (labels.marks.kind.tolist(), len(labels.areas), labels.partial) == (kinds, 1, True)


def test_the_tern_colony(data):
    labels = read_labels(data / "tern-colony" / "labels.gpkg")
    assert [len(labels.only(split).birds) for split in labels.splits] == [719, 249]
    examples = read_labels(f"{data / 'tern-colony' / 'labels.gpkg'}|layername=example_boxes")
    assert examples.partial and not examples.areas.complete.any() and "test" in set(examples.marks.split)
    assert len(read_labels(Path(data, "penguins")).birds) == 11_969
