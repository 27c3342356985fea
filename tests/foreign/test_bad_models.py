import contextlib
import json

import numpy as np
import onnx
import pytest
from foreign import graphs as g
from foreign.graphs import assert_finds_the_birds, ultralytics, write
from hypothesis import given
from hypothesis import strategies as st

from bird_detector import InputError, import_model
from bird_detector.detectors.detector import Detector
from bird_detector.detectors.model import load_model
from bird_detector.spec.card import CARD_KEY, Card


def run(path):
    return Detector(load_model(path), "cpu")([np.zeros((64, 64, 3), np.uint8)], 0.2)


def carded(path, outputs=g.V8, **entries):
    return write(
        path, outputs, {CARD_KEY: json.dumps({"name": "m", "layout": "yolov8", "classes": g.NAMES, **entries})}
    )


@pytest.mark.parametrize("content", [b"", b"version https://git-lfs.github.com/spec/v1\n", b"PK\x03\x04", None])
def test_a_file_that_is_no_model(tmp_path, content):
    path = write(tmp_path / "m.onnx", g.V8)
    path.write_bytes(path.read_bytes()[:500] if content is None else content)
    with pytest.raises(InputError, match="not an ONNX model"):
        load_model(path)


@pytest.mark.parametrize(
    ("outputs", "extras", "message"),
    [
        ({"logits": np.zeros((1, 1000))}, {}, r"\(1 x 1000\) are not those of a known detector"),
        ({"mask": np.zeros((1, 2, 64, 96))}, {}, "not those of a known detector"),
        ({"o": np.zeros((1, 0, 6))}, {}, "cannot be told"),
        ({"o": np.full((1, 6, g.CELLS), np.nan)}, {}, "cannot be told"),
        (g.V8, {"image": (1, 100)}, "takes no image"),
        (g.V8, {"image": (1, 4, 64, 96)}, "4 channels"),
        (g.V8, {"image": (1, 3, 100_000, 100_000)}, "larger than"),
        (g.V8, {"image": (128, 3, 8192, 8192)}, "larger than"),
        (g.V8, {"inputs": [("scale_factor", [1, 2])]}, "also takes 'scale_factor'"),
        (g.V8, {"steps": ["Unheard"]}, "does not run"),
        (g.TORCHVISION, {"image": (2, 3, 64, 96)}, "2 images at once"),
    ],
)
def test_a_model_that_is_no_usable_detector(tmp_path, outputs, extras, message):
    with pytest.raises(InputError, match=message):
        load_model(write(tmp_path / "m.onnx", outputs, **extras))


@pytest.mark.parametrize(
    ("metadata", "message"),
    [
        ({"model_type": '"Segmentor"'}, "'Segmentor', which gives no boxes"),
        (ultralytics(task="classify"), "'classify', which gives no boxes"),
        (ultralytics(names="print('run')"), "'names' .* cannot be read"),
        (ultralytics(names={10**9: "far"}), "'names' .* cannot be read"),
        (ultralytics(names="[" * 10_000), "'names' .* cannot be read"),
        (ultralytics(names=["one", "two", "three"]), "number of classes in m.onnx is 2, and of names 3"),
        (ultralytics(stride=2**70), "'stride' .* cannot be read"),
        ({"resolution": "fine"}, "'resolution' .* cannot be read"),
        ({"resolution": -2}, "-2.0 as its 'resolution_cm'"),
        ({"det_conf": 30}, "30.0 as its 'threshold'"),
        ({"tile_size": 10**6}, "as its 'tile'"),
        ({"standardization_std": [0, 0, 0]}, "as its 'std'"),
        ({CARD_KEY: "[]"}, "card is damaged"),
    ],
)
def test_bad_metadata(tmp_path, metadata, message):
    with pytest.raises(InputError, match=message):
        load_model(write(tmp_path / "m.onnx", g.V8, metadata))


@pytest.mark.parametrize(
    "entry",
    [
        {"classes": []},
        {"classes": "tern"},
        {"classes": ["tern", "tern"]},
        {"layout": ["yolov8"]},
        {"threshold": "high"},
        {"threshold": float("nan")},
        {"channels": "CMY"},
        {"mean": 0.5},
        {"tile": 0.5},
        {"max_boxes": 0},
        {"details": None},
        {"details": {"zoom": "near"}},
        {"classes": ["tern", "\ud800"]},
        {"details": {"inputs": {"pixel_mask": {"type": "object", "shape": [1, 2, 3]}}}},
    ],
)
def test_a_card_with_a_bad_entry(tmp_path, entry):
    with pytest.raises(InputError, match=f"as its '{next(iter(entry))}'"):
        load_model(carded(tmp_path / "m.onnx", **entry))


@pytest.mark.parametrize(
    ("outputs", "entries", "message"),
    [
        (g.V8, {"layout": "yolov99"}, "unknown layout"),
        (g.V8, {"layout": "centres"}, "do not have the layout 'centres'"),
        (g.V8, {"layout": "torchvision"}, "do not have the layout 'torchvision'"),
        (g.FINAL, {"layout": "yolo-end2end", "classes": ["tern"]}, "more classes than the 1 that are named"),
    ],
)
def test_a_card_that_does_not_fit_its_model(tmp_path, outputs, entries, message):
    with pytest.raises(InputError, match=message):
        run(carded(tmp_path / "m.onnx", outputs, **entries))


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=6) | st.sampled_from([0, 1, 32, 0.5]),
    lambda values: st.lists(values, max_size=3) | st.dictionaries(st.sampled_from(["0", "1", "nms", "zoom"]), values),
    max_leaves=4,
)
METADATA = ["names", "stride", "imgsz", "task", "args", "batch", "head", "end2end", "kpt_shape", "license", "det_type"]
METADATA += ["class_names", "det_conf", "resolution", "tile_size", "tiles_overlap", "model_type", "rfdetr_inference"]
METADATA += ["standardization_mean", "standardization_std"]


@given(st.dictionaries(st.sampled_from(METADATA), ANYTHING.map(json.dumps) | ANYTHING.map(repr), max_size=2))
def test_any_metadata_gives_a_model_that_runs_or_a_message(tmp_path_factory, metadata):
    path = write(tmp_path_factory.getbasetemp() / "any.onnx", g.V8, ultralytics() | metadata)
    with contextlib.suppress(InputError):
        assert len(run(path)) == 1


@given(st.dictionaries(st.sampled_from(list(vars(Card("", "", ())))), ANYTHING, max_size=2))
def test_any_card_gives_a_model_that_runs_or_a_message(tmp_path_factory, entries):
    with contextlib.suppress(InputError):
        assert len(run(carded(tmp_path_factory.getbasetemp() / "any.onnx", **entries))) == 1


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "m.onnx").open("wb") as file:
        file.truncate(2 * 10**9 + 1)
    with pytest.raises(InputError, match="over 2 GB"):
        load_model(tmp_path / "m.onnx")


@pytest.fixture
def split(tmp_path):
    """A model whose numbers lie in a second file, as PyTorch's exporter writes by default."""
    (tmp_path / "model").mkdir()
    path = write(tmp_path / "model" / "m.onnx", g.V8, ultralytics())
    onnx.save(onnx.load(path), path, save_as_external_data=True, location="m.data", convert_attribute=True)
    return path


def relocate(path, location):
    graph = onnx.load(path, load_external_data=False)
    graph.graph.node[0].attribute[0].t.external_data[0].value = str(location)
    path.write_bytes(graph.SerializeToString())


def test_weights_beside_the_model_are_read_hashed_and_imported_with_it(split, tmp_path):
    assert_finds_the_birds(split, "yolov8")
    before, data = load_model(split).sha256, split.with_name("m.data")
    imported = import_model(split, tmp_path / "whole.onnx").output
    data.write_bytes(bytes(data.stat().st_size))
    assert load_model(split).sha256 != before
    data.unlink()
    assert_finds_the_birds(imported, "yolov8")
    with pytest.raises(InputError, match=r"'m\.data', which is missing"):
        load_model(split)


@pytest.mark.parametrize("way", ["parent", "absolute", "link"])
def test_weights_outside_the_folder_are_refused(split, tmp_path, way):
    outside = split.with_name("m.data").replace(tmp_path / "m.data")
    if way == "link":
        split.with_name("m.data").symlink_to(outside)
    else:
        relocate(split, outside if way == "absolute" else "../m.data")
    with pytest.raises(InputError, match="outside its folder"):
        load_model(split)
