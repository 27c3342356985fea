import json

import numpy as np
import pandas as pd
import pytest
from foreign import graphs as g
from foreign.graphs import NAMES, assert_finds_the_birds, ultralytics, write
from PIL import Image

from bird_detector import InputError, detect, import_model
from bird_detector.detectors.detector import Detector
from bird_detector.detectors.layouts import LAYOUTS
from bird_detector.detectors.model import load_model
from bird_detector.spec.tools import import_model as declared

SIZES = {"inputs": [("orig_target_sizes", ["N", 2])]}
TURNS = {"steps": ["Cos", "Sin"]}

#: Files with no metadata, and what else their graphs show.
BARE = {
    "yolov4": (g.V4, {}),
    "yolov5": (g.V5, {}),
    "yolov8": (g.V8, {}),
    "yolov8-obb": (g.V8_OBB, TURNS),
    "yolo-end2end": (g.FINAL, {}),
    "yolo-end2end-obb": (g.FINAL_OBB, TURNS),
    "yolox": (g.X, {}),
    "detr": (g.DETR, {"inputs": [("pixel_mask", ["N", 64, 64])]}),
    "detr-sigmoid": (g.RF_DETR, {}),
    "rt-detr": (g.RT_DETR, SIZES),
    "rt-detr-transformers": (g.SIGMOID, {"steps": ["Relu /encoder/lateral_convs.0/Relu"]}),
    "rt-detr-ultralytics": (g.RT_ULTRALYTICS, {}),
    "rt-detr-ultralytics-old": (g.RT_ULTRALYTICS_OLD, {"steps": ["GridSample"]}),
    "torchvision": (g.TORCHVISION, {}),
    "detectron2": (g.DETECTRON2, {"image": (3, g.HEIGHT, g.WIDTH)}),
}
EVERY = {**BARE, "yolox-decoded": (g.V6, {})}


def deepness(det_type, **entries):
    notes = {"model_type": "Detector", "det_type": det_type, "class_names": dict(enumerate(NAMES)), **entries}
    return {key: json.dumps(value) for key, value in notes.items()}


def test_every_layout_is_offered_and_tested():
    assert set(declared.LAYOUTS) == set(EVERY) == {name for name, layout in LAYOUTS.items() if layout.form}


@pytest.mark.parametrize("layout", BARE)
def test_a_file_with_no_metadata_is_told_by_its_shapes_and_values(tmp_path, layout):
    outputs, extras = BARE[layout]
    path = write(tmp_path / "m.onnx", outputs, **extras)
    uncounted = load_model(path).card.details.get("one_class")
    assert_finds_the_birds(path, layout, [0, 0] if uncounted else g.CLASSES)


@pytest.mark.parametrize("layout", EVERY)
def test_a_named_layout_is_imported(tmp_path, layout):
    outputs, extras = EVERY[layout]
    result = import_model(write(tmp_path / "m.onnx", outputs, **extras), tmp_path / "o.onnx", NAMES, layout=layout)
    assert assert_finds_the_birds(result.output, layout).classes == NAMES


@pytest.mark.parametrize(
    ("layout", "outputs", "metadata"),
    [
        ("yolov5", g.V5, {"stride": 32, "names": dict(enumerate(NAMES))}),
        ("yolov5", g.V5, {"stride": 32, "names": list(NAMES)}),
        ("yolov8", g.V8, {"stride": 32, "names": dict(enumerate(NAMES))}),
        ("yolov8", g.V8, ultralytics()),
        ("yolov8", g.V8, ultralytics(head="Detect", end2end=False, args={"nms": None})),
        ("yolov8", g.V8_MASKS, ultralytics(task="segment")),
        ("yolov8", g.V8_POSE, ultralytics(task="pose", kpt_shape=[2, 3])),
        ("yolov8-obb", g.V8_OBB, ultralytics(task="obb")),
        ("yolo-end2end", g.FINAL, ultralytics()),
        ("yolo-end2end", g.FINAL, ultralytics(end2end=True)),
        ("yolo-end2end", g.FINAL, ultralytics(args={"nms": True})),
        ("yolo-end2end", g.FINAL, {**deepness("YOLO_Ultralytics"), **ultralytics(end2end=True)}),
        ("yolo-end2end-obb", g.FINAL_OBB, ultralytics(task="obb", end2end=True)),
        ("rt-detr-ultralytics", g.RT_ULTRALYTICS, ultralytics(head="RTDETRDecoder", end2end=False)),
        ("yolov5", g.V5, deepness("YOLO_v5_or_v7_default")),
        ("yolov5", g.V6, deepness("YOLO_v6")),
        ("yolov8", g.V8, deepness("YOLO_v9")),
        ("yolov8", g.V8_MASKS, deepness("YOLO_Ultralytics_segmentation")),
        ("yolov8-obb", g.V8_OBB, deepness("YOLO_Ultralytics_obb")),
        ("torchvision", g.TORCHVISION, deepness("retinanet")),
    ],
)
def test_metadata_gives_the_layout_and_the_names(tmp_path, layout, outputs, metadata):
    assert assert_finds_the_birds(write(tmp_path / "m.onnx", outputs, metadata), layout).classes == NAMES


@pytest.mark.parametrize(
    ("layout", "outputs"),
    [
        ("yolov5", g.V5),
        ("yolox", g.X),
        ("yolov8", g.V8),
        ("yolo-end2end", g.FINAL),
        ("rt-detr-ultralytics", g.RT_ULTRALYTICS),
    ],
)
def test_six_columns_are_told_apart(tmp_path, layout, outputs):
    (table,) = outputs.values()
    if table.shape[2] == 7:  # one class in place of two
        table = np.dstack([table[..., :5], table[..., 5:].max(axis=2)])
    assert 6 in table.shape
    assert load_model(write(tmp_path / "m.onnx", {"output": table})).card.layout == layout


@pytest.mark.parametrize("key", ["tile_size", "tiles_size"])
def test_deepness_settings_reach_the_card(tmp_path, key):
    notes = {"resolution": 2.5, "det_conf": 0.4, "tiles_overlap": 25, key: 96}
    notes |= {"standardization_mean": [0.1, 0.2, 0.3], "standardization_std": [0.5, 0.5, 0.5]}
    card = load_model(write(tmp_path / "m.onnx", g.V8, deepness("YOLO_v8", **notes), image=(1, 3, "h", "w"))).card
    assert (card.resolution_cm, card.threshold, card.tile, card.overlap) == (2.5, 0.4, 96, 24)
    assert (card.mean, card.std) == ((0.1, 0.2, 0.3), (0.5, 0.5, 0.5))


def test_transformers_settings_beside_the_model_are_read(tmp_path):
    config = {"model_type": "deformable_detr", "id2label": dict(enumerate(NAMES))}
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "onnx").mkdir()
    assert assert_finds_the_birds(write(tmp_path / "onnx" / "model.onnx", g.SIGMOID), "detr-sigmoid").classes == NAMES


@pytest.mark.parametrize(
    ("outputs", "choices"),
    [
        (g.V6, "yolov5.*yolox-decoded"),  # YOLOv6 takes RGB from 0 to 1, and YOLOX takes BGR to 255
        (g.SIGMOID, "detr-sigmoid, rt-detr-transformers"),
        ({"output0": np.zeros((1, 300, 6))}, "yolo-end2end.*rt-detr-ultralytics"),
        ({"output0": g.rows(300, g.BOXES / g.WHOLE, g.SCORES, g.CLASSES)}, "yolo-end2end"),
        ({"output0": g.rows(300, g.CENTRED, g.SCORES, g.CLASSES)}, "yolo-end2end"),
        (g.V8_POSE, "yolov8"),
        (g.RT_DETR, "rt-detr"),
    ],
)
def test_a_layout_that_is_not_sure_is_refused_with_the_choices(tmp_path, outputs, choices):
    with pytest.raises(InputError, match=f"cannot be told for sure.*--layout.*{choices}"):
        load_model(write(tmp_path / "m.onnx", outputs))


@pytest.mark.parametrize(
    ("layout", "options", "expected"),
    [
        ("yolov8", {}, [1, 0.2, 0]),
        ("yolov8", {"pixel_range": "0-255", "channels": "BGR"}, [0, 51, 255]),
        ("yolox", {}, [0, 51, 255]),
        ("detectron2", {}, [0, 51, 255]),
        ("rt-detr-transformers", {}, [1, 0.2, 0]),
        ("detr", {}, [(1 - 0.485) / 0.229, (0.2 - 0.456) / 0.224, -0.406 / 0.225]),
    ],
)
def test_each_family_gets_the_pixels_that_it_expects(tmp_path, layout, options, expected):
    outputs, extras = BARE[layout]
    result = import_model(write(tmp_path / "m.onnx", outputs, echo=True, **extras), tmp_path / "o.onnx", **options)
    detector = Detector(load_model(result.output), "cpu")
    echo = detector.session.run(["echo"], detector.feed([np.full((64, 64, 3), [255, 51, 0], np.uint8)]))[0]
    np.testing.assert_allclose(echo[0, 0, :, 0, 0], expected, atol=1e-4)


def test_rt_detr_is_told_the_width_before_the_height(tmp_path):
    detector = Detector(load_model(write(tmp_path / "m.onnx", g.RT_DETR, **SIZES)), "cpu")
    assert detector.feed([np.zeros((8, 8, 3), np.uint8)])["orig_target_sizes"].tolist() == [[g.WIDTH, g.HEIGHT]]


def test_caps_on_boxes_reach_the_card(tmp_path):
    caps = {
        layout: load_model(write(tmp_path / "m.onnx", BARE[layout][0], **BARE[layout][1])).card.max_boxes
        for layout in ("yolov8", "yolo-end2end", "detr", "rt-detr", "torchvision")
    }
    assert caps == {"yolov8": None, "yolo-end2end": 300, "detr": 50, "rt-detr": 150, "torchvision": 100}


def test_sizes_that_an_export_only_claims_to_leave_free_are_fixed(tmp_path):
    metadata = ultralytics(stride=64, imgsz=[128, 128], batch=1, args={"nms": True, "dynamic": True})
    detector = Detector(load_model(write(tmp_path / "m.onnx", g.FINAL, metadata, image=("n", 3, "h", "w"))), "cpu")
    assert detector.session.get_inputs()[0].shape == [1, 128, 128, 3]


def test_repeated_and_missing_names_keep_their_places(tmp_path):
    metadata = ultralytics(end2end=True, names={0: "N/A", 1: "N/A", 3: "Shag"})
    assert load_model(write(tmp_path / "m.onnx", g.FINAL, metadata)).card.classes == ("N/A", "N/A 1", "class 2", "Shag")


def test_detect_needs_no_setting_for_a_foreign_file(tmp_path):
    Image.new("RGB", (64, 64), "tan").save(tmp_path / "photo.png")
    detect(tmp_path / "photo.png", tmp_path / "b.csv", model=write(tmp_path / "m.onnx", g.V8, ultralytics()))
    assert pd.read_csv(tmp_path / "b.csv").to_numpy().tolist() == [["photo.png", 10, 20, 30, 32, NAMES[1], 0.9]]


@pytest.mark.parametrize(
    ("names", "counted"),
    [
        (["bird", "kite", "person", "chair"], ["Unidentified bird"]),
        (["Kelp Gull", "Black Kite", "Person"], ["Black Kite", "Kelp Gull"]),
        (["Drone", "Kelp Gull"], ["Kelp Gull"]),
        (["car", "boat"], ["boat", "car"]),
    ],
)
def test_people_and_things_are_not_counted_as_birds(tmp_path, names, counted):
    Image.new("RGB", (g.WIDTH, g.HEIGHT), "tan").save(tmp_path / "photo.png")
    model = write(tmp_path / "m.onnx", g.FINAL, ultralytics(end2end=True, names=names), image=(1, 3, "h", "w"))
    assert sorted(detect(tmp_path / "photo.png", tmp_path / "b.csv", model=model, tile=128).counts) == counted
