"""Small ONNX files that always give the same two birds, in every layout. They are wider than high on purpose."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from bird_detector.detectors.detector import Detector
from bird_detector.detectors.model import load_model

HEIGHT, WIDTH = 64, 96
CELLS = 8 * 12 + 4 * 6 + 2 * 3
BOXES = np.array([[10.0, 20, 30, 32], [60, 36, 84, 56]])
SCORES = np.array([0.9, 0.7])
CLASSES = np.array([1, 0])
NAMES = ("Sandwich Tern", "Kelp Gull")
CENTRED = np.hstack([(BOXES[:, :2] + BOXES[:, 2:]) / 2, BOXES[:, 2:] - BOXES[:, :2]])
WHOLE = np.array([WIDTH, HEIGHT] * 2)
ONE_HOT = np.eye(2)[CLASSES]
TURNED = CENTRED[:, [0, 1, 3, 2]], np.full((2, 1), np.pi / 2)


def write(path, outputs, metadata=None, image=(1, 3, HEIGHT, WIDTH), inputs=(), steps=(), echo=False):
    """``steps`` names operators that the real network has. ``echo`` adds an output with the input as it arrives."""
    nodes, results = [], []
    for name, value in outputs.items():
        tensor = numpy_helper.from_array(value.astype(np.float32) if value.dtype == float else value)
        nodes.append(helper.make_node("Constant", [], [name], value=tensor))
        results.append(helper.make_tensor_value_info(name, tensor.data_type, value.shape))
    nodes.append(helper.make_node("Constant", [], ["grid"], value=numpy_helper.from_array(np.zeros((1, 1, 1, 2), "f"))))
    for step in steps:
        operator, _, name = step.partition(" ")
        nodes.append(helper.make_node(operator, ["grid"] * (1 + (operator == "GridSample")), [step], name))
    if echo:
        nodes.append(helper.make_node("Constant", [], ["axes"], value_ints=list(range(5 - len(image)))))
        nodes.append(helper.make_node("Unsqueeze", ["images", "axes"], ["echo"]))
        results.append(helper.make_tensor_value_info("echo", TensorProto.FLOAT, [None] * 5))
    declared = [helper.make_tensor_value_info(name, TensorProto.INT64, shape) for name, shape in inputs]
    declared.append(helper.make_tensor_value_info("images", TensorProto.FLOAT, image))
    graph = helper.make_graph(nodes, "birds", declared, results)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    helper.set_model_props(model, {key: str(value) for key, value in (metadata or {}).items()})
    onnx.save(model, path)
    return path


def rows(count, *columns, filler=0.0, at=(0, 1)):
    """(1, count, n): the two birds among rows of a filler."""
    birds = np.column_stack(columns)
    table = np.zeros((1, count, birds.shape[1])) + filler
    table[0, list(at)] = birds
    return table


def logit(scores):
    return np.log(scores.clip(1e-4) / (1 - scores))


V5 = {"output0": rows(3 * CELLS, CENTRED, SCORES / 0.95, 0.95 * ONE_HOT)}
V6 = {"outputs": rows(CELLS, CENTRED, np.ones(2), SCORES[:, None] * ONE_HOT)}
V8 = {"output0": rows(CELLS, CENTRED, SCORES[:, None] * ONE_HOT).transpose(0, 2, 1)}
V8_MASKS = {"output0": np.hstack([V8["output0"], np.full((1, 32, CELLS), 3.0)]), "output1": np.zeros((1, 32, 16, 24))}
V8_POSE = {"output0": np.hstack([V8["output0"], np.full((1, 6, CELLS), 40.0)])}
V8_OBB = {"output0": rows(CELLS, TURNED[0], SCORES[:, None] * ONE_HOT, TURNED[1]).transpose(0, 2, 1)}
FINAL = {"output0": rows(300, BOXES, SCORES, CLASSES)}
FINAL_OBB = {"output0": rows(300, TURNED[0], SCORES, CLASSES, TURNED[1])}
V4 = {"boxes": rows(3 * CELLS, BOXES / WHOLE)[:, :, None], "confs": rows(3 * CELLS, SCORES[:, None] * ONE_HOT)}
# The first bird is in row 3, column 2 at stride 8, and the second in row 2, column 4 at stride 16.
_STRIDES = np.array([[8], [16]])
_FROM_CELLS = CENTRED[:, :2] / _STRIDES - [[2, 3], [4, 2]], np.log(CENTRED[:, 2:] / _STRIDES)
X = {"output": rows(CELLS, *_FROM_CELLS, SCORES, ONE_HOT, filler=[-0.2, 0, 0, 0, 0, 0, 0], at=(38, 96 + 16))}
_QUERIES = rows(300, CENTRED / WHOLE, filler=[0.5, 0.5, 0.1, 0.1])
_ODDS = np.log(np.column_stack([SCORES[:, None] * ONE_HOT, 1 - SCORES]).clip(1e-9))
DETR = {"logits": rows(100, _ODDS, filler=[-5, -5, 5]), "pred_boxes": _QUERIES[:, :100]}
SIGMOID = {"logits": rows(300, logit(SCORES[:, None] * ONE_HOT), filler=-6), "pred_boxes": _QUERIES}
RF_DETR = {"dets": _QUERIES, "labels": np.dstack([SIGMOID["logits"], np.full((1, 300, 1), -6.0)])}
RT_DETR = {
    "labels": rows(300, CLASSES)[..., 0].astype(np.int64),
    "boxes": rows(300, BOXES),
    "scores": rows(300, SCORES)[..., 0],
}
RT_ULTRALYTICS = {"output0": np.dstack([_QUERIES, rows(300, SCORES, CLASSES)])}
RT_ULTRALYTICS_OLD = {"output0": np.dstack([_QUERIES, rows(300, SCORES[:, None] * ONE_HOT, filler=0.01)])}
TORCHVISION = {"17": BOXES, "18": SCORES, "19": CLASSES.astype(np.int64)}
DETECTRON2 = {"a": BOXES, "b": CLASSES.astype(np.int64), "c": SCORES, "d": np.array([HEIGHT, WIDTH], np.int64)}


def ultralytics(**entries):
    return {"stride": 32, "task": "detect", "names": dict(enumerate(NAMES)), "imgsz": [HEIGHT, WIDTH], **entries}


def assert_finds_the_birds(path, layout, classes=CLASSES):
    model = load_model(path)
    assert model.card.layout == layout
    found = Detector(model, "cpu")([np.zeros((HEIGHT, HEIGHT, 3), np.uint8)], 0.2)[0]
    np.testing.assert_allclose(found.boxes, BOXES, atol=1e-3)
    np.testing.assert_allclose(found.scores, SCORES, atol=1e-3)
    assert list(found.classes) == list(classes)
    return model.card
