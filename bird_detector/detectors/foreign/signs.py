"""The signs by which a layout is sure, where metadata and shapes leave several possible.

A layout with no entry here looks just like another, so only metadata or the user can name it.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..layouts import yolo
from ..layouts.base import SIZES, Tensor, floats
from ..layouts.detr import boxes_and_logits
from .specimen import Specimen

_MAX_QUERIES = 1000
_NEAR_ONE = 2  #: boxes in fractions of the image stay below this, and boxes in pixels do not


def _one_a_cell(model: Specimen, count: int, anchors: int = 1) -> bool:
    return any(count == anchors * sum(yolo.cells(model.size, strides)) for strides in yolo.PYRAMIDS)


def _shares(values: Tensor) -> bool:
    return bool(values.size and values.min() >= 0 and values.max() <= 1)


def _whole(values: Tensor) -> bool:
    return bool((values == values.round()).all() and (values >= 0).all())


def _ordered(boxes: Tensor) -> bool:
    return bool((boxes[:, 2:4] >= boxes[:, :2]).all())


def _candidates(model: Specimen, rows: Tensor, unscored: int = 0) -> bool:
    """Whether each row is a centre and a size in pixels, and then scores."""
    scores = rows[:, 4 : rows.shape[1] - unscored - yolo.mask_weights(model.outputs)]
    return _shares(scores) and rows[:, :2].max() > min(model.size) / 4 and rows[:, 2:4].min() >= 0


def _turns(model: Specimen) -> bool:
    return {"Cos", "Sin"} <= model.operators


def _v5(model: Specimen) -> bool:
    rows = yolo.table(model.outputs)
    return _one_a_cell(model, len(rows), anchors=3) and _candidates(model, rows)


def _v8(model: Specimen, oriented: bool = False) -> bool:
    rows = yolo.table(model.outputs).T
    return _turns(model) == oriented and _one_a_cell(model, len(rows)) and _candidates(model, rows, int(oriented))


def _x(model: Specimen) -> bool:
    rows = yolo.table(model.outputs)
    scored = _one_a_cell(model, len(rows)) and _shares(rows[:, 4:])
    return scored and bool(np.abs(np.median(rows[:, :2])) < _NEAR_ONE and rows[:, :4].min() < 0)


def _v4(model: Specimen) -> bool:
    boxes = floats(model.outputs, 4)[0].reshape(-1, 4)
    return _shares(yolo.table(model.outputs)) and _ordered(boxes) and bool(np.median(boxes) < _NEAR_ONE)


def _final_rows(model: Specimen) -> Tensor:
    """The rows that hold a box, a score and a class number; none unless all do."""
    rows = yolo.table(model.outputs)
    is_final = len(rows) <= _MAX_QUERIES and _shares(rows[:, 4]) and _whole(rows[:, 5])
    return rows[rows[:, :4].any(axis=1) & is_final]


def _final(model: Specimen) -> bool:
    rows = _final_rows(model)
    plain = rows.shape[1] == 6 + yolo.mask_weights(model.outputs)
    return plain and _ordered(rows) and rows[:, :4].max(initial=0) > _NEAR_ONE


def _final_oriented(model: Specimen) -> bool:
    return _turns(model) and _final_rows(model)[:, :4].max(initial=0) > _NEAR_ONE


def _rt_detr_ultralytics(model: Specimen) -> bool:
    rows = _final_rows(model)
    return _shares(rows[:, :4]) and not _ordered(rows)


def _rt_detr_ultralytics_old(model: Specimen) -> bool:
    rows = yolo.table(model.outputs)
    alone = len(model.outputs) == 1 and "GridSample" in model.operators
    return alone and _shares(rows) and not _ordered(rows) and not _whole(rows[:, -1])


def _queries(model: Specimen) -> bool:
    boxes, logits = boxes_and_logits(model.outputs)
    return len(boxes) <= _MAX_QUERIES and _shares(boxes) and not _shares(logits)


def _hybrid_encoder(model: Specimen) -> bool:
    """RT-DETR and D-FINE, which alone in their family take pixels from 0 to 1."""
    return model.mentions("lateral_convs")


def _rf_detr(model: Specimen) -> bool:
    return {"dets", "labels"} <= model.outputs.keys()


def _detr(model: Specimen) -> bool:
    """Later DETRs sample their features and take more queries. In the first, most queries answer 'no object'."""
    logits = boxes_and_logits(model.outputs)[1]
    empty = (logits.argmax(axis=1) == logits.shape[1] - 1) & (logits[:, -1] > 0)
    later = "GridSample" in model.operators or _hybrid_encoder(model) or _rf_detr(model)
    return _queries(model) and not later and (len(logits) == 100 or bool(empty.mean() > 0.5))


def _finished(model: Specimen, detectron2: bool) -> bool:
    """Detectron2 gives the image's size too, and normalises pixels that run to 255."""
    mean = model.pixel_mean()
    with_size = sum(value.dtype.kind in "iu" for value in model.outputs.values()) > 1
    return with_size == detectron2 and (mean is None or (mean.max() > _NEAR_ONE) == detectron2)


SIGNS: dict[str, Callable[[Specimen], bool]] = {
    "yolov4": _v4,
    "yolov5": _v5,
    "yolov8": _v8,
    "yolov8-obb": lambda model: _v8(model, oriented=True),
    "yolo-end2end": _final,
    "yolo-end2end-obb": _final_oriented,
    "yolox": _x,
    "detr": _detr,
    "detr-sigmoid": lambda model: _queries(model) and _rf_detr(model),
    "rt-detr": lambda model: SIZES in model.side_inputs,
    "rt-detr-transformers": lambda model: _queries(model) and _hybrid_encoder(model),
    "rt-detr-ultralytics": _rt_detr_ultralytics,
    "rt-detr-ultralytics-old": _rt_detr_ultralytics_old,
    "torchvision": lambda model: _finished(model, detectron2=False),
    "detectron2": lambda model: _finished(model, detectron2=True),
}
