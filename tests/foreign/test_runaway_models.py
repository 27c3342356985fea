"""A network that never ends, or asks for too much, is refused."""

import subprocess
import sys
import tracemalloc

import numpy as np
import onnx
import pytest
from foreign import graphs as g
from onnx import TensorProto, helper, numpy_helper
from scenery import paint, write_raster

from bird_detector import BirdDetectorError, InputError, detect, import_model
from bird_detector.detectors import detections, session
from bird_detector.detectors.detections import Detections, nms

IMPATIENT = (
    "from bird_detector import cli; from bird_detector.detectors import session as s; s.PATIENCE_S = 2; cli.main()"
)


def number(name, kind=TensorProto.FLOAT):
    return helper.make_tensor_value_info(name, kind, [])


def loop():
    body = helper.make_graph(
        [helper.make_node("Identity", ["go"], ["again"]), helper.make_node("Neg", ["value"], ["next"])],
        "body",
        [number("turn", TensorProto.INT64), number("go", TensorProto.BOOL), number("value")],
        [number("again", TensorProto.BOOL), number("next")],
    )
    return [helper.make_node("Loop", ["", "yes", "seed"], ["work"], body=body)], {"yes": True}


def one_long_layer():
    pool = helper.make_node("LpPool", ["wide"], ["work"], kernel_shape=[1000, 1000])
    return [helper.make_node("Expand", ["seed", "shape"], ["wide"]), pool], {"shape": [1, 1, 2000, 2000]}


def terabyte():
    return [helper.make_node("Expand", ["seed", "shape"], ["work"])], {"shape": [2**19, 2**19]}


def write(path, work, metadata):
    """A YOLO that adds the sum of some ``work`` to its output."""
    model, (nodes, constants) = onnx.load(g.write(path, g.V8, metadata)), work()
    model.graph.node[0].output[0] = "table"
    model.graph.node.append(helper.make_node("ReduceMax", ["images"], ["seed"], keepdims=0))
    model.graph.node.extend([*nodes, helper.make_node("ReduceSum", ["work"], ["sum"], keepdims=0)])
    model.graph.node.append(helper.make_node("Add", ["table", "sum"], ["output0"]))
    model.graph.initializer.extend(numpy_helper.from_array(np.array(v), name) for name, v in constants.items())
    onnx.save(model, path)
    return path


def test_an_endless_loop_is_stopped_and_not_imported(tmp_path, monkeypatch):
    monkeypatch.setattr(session, "PATIENCE_S", 2)
    with pytest.raises(InputError, match="no answer in 2 s"):
        import_model(write(tmp_path / "m.onnx", loop, g.ultralytics()), tmp_path / "out.onnx")
    assert [path.name for path in tmp_path.iterdir()] == ["m.onnx"]


def test_the_command_ends_though_a_layer_does_not(tmp_path):
    model = write(tmp_path / "m.onnx", one_long_layer, g.ultralytics())
    arguments = ["detect", write_raster(tmp_path / "o.tif", paint(96, 64, [])), "-o", tmp_path / "b.gpkg"]
    done = subprocess.run([sys.executable, "-c", IMPATIENT, *arguments, "--model", model], capture_output=True)
    assert (done.returncode, b"no answer in 2 s" in done.stderr) == (2, True)


@pytest.mark.parametrize("metadata", [{}, g.ultralytics()])
def test_more_memory_than_the_computer_has_is_refused(tmp_path, metadata):
    model = write(tmp_path / "m.onnx", terabyte, metadata)
    with pytest.raises(BirdDetectorError, match=r"(?i)memory (ran out|than there is)"):
        detect(write_raster(tmp_path / "o.tif", paint(96, 64, [])), tmp_path / "b.gpkg", model=model)


def test_boxes_that_all_overlap_are_suppressed_in_little_memory(monkeypatch):
    rng = np.random.default_rng(0)
    corners = rng.uniform(0, 200, (1500, 2))
    found = Detections.of(np.hstack([corners, corners + 300]), rng.random(1500))
    at_once = nms(found, 0.5)
    monkeypatch.setattr(detections, "_AT_ONCE", 100)
    tracemalloc.start()
    in_turns = nms(found, 0.5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (in_turns.boxes.tolist(), peak < 1500**2) == (at_once.boxes.tolist(), True)
