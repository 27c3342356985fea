"""The DETR family: each of Q queries gives one box, as its centre and size from 0 to 1. C counts the classes."""

from __future__ import annotations

import numpy as np

from ...spec.card import Card
from ..detections import Detections
from .base import Form, Size, Tensor, Tensors, best_class, corners, in_pixels, labelled, need
from .torchvision import parts
from .yolo import final_rows, table


def capacity(queries: int) -> int:
    """The boxes from which a tile counts as full. Queries have places of their own, so a crowd never gets them all."""
    return queries // 2 if queries >= 100 else queries


def boxes_and_logits(outputs: Tensors) -> tuple[Tensor, Tensor]:
    """Names come before shapes, since four classes look like a box."""
    tables = {name: value[0] for name, value in outputs.items() if value.ndim == 3 and value.dtype.kind == "f"}
    boxes = [name for name, value in tables.items() if value.shape[1] == 4]
    boxes = [name for name in boxes if name in ("pred_boxes", "boxes", "dets")] or boxes
    logits = [name for name, value in tables.items() if name != boxes[0] and len(value) == len(tables[boxes[0]])]
    logits = [name for name in logits if "logits" in name] or logits
    need(len(boxes) == len(logits) == 1)
    return tables[boxes[0]], tables[logits[0]]


def softmax(outputs: Tensors, card: Card, size: Size, floor: float) -> Detections:
    """(Q, 4) and logits (Q, C + 1), the last for no object."""
    boxes, logits = boxes_and_logits(outputs)
    odds = np.exp(logits - logits.max(axis=1, keepdims=True), dtype=np.float32)
    kept, scores, classes = best_class(odds[:, :-1] / odds.sum(axis=1, keepdims=True), floor)
    return Detections.of(in_pixels(corners(boxes[kept]), size), scores, classes)


def softmax_form(outputs: Tensors) -> Form:
    queries, logits = boxes_and_logits(outputs)[1].shape
    need(logits > 1)
    return Form(logits - 1, capacity(queries))


def sigmoid(outputs: Tensors, card: Card, size: Size, floor: float) -> Detections:
    """(Q, 4) and logits (Q, C). A last logit that the card does not name is the background."""
    boxes, logits = boxes_and_logits(outputs)
    kept, scores, classes = best_class((1 + np.tanh(logits[:, : len(card.classes)] / 2, dtype=np.float32)) / 2, floor)
    return Detections.of(in_pixels(corners(boxes[kept]), size), scores, classes)


def sigmoid_form(outputs: Tensors) -> Form:
    queries, logits = boxes_and_logits(outputs)[1].shape
    return Form(logits, capacity(queries))


def ultralytics(outputs: Tensors, card: Card, size: Size, floor: float) -> Detections:
    """(Q, 6): box, score, class."""
    rows = final_rows(outputs, floor)
    return labelled(in_pixels(corners(rows[:, :4]), size), rows[:, 4], rows[:, 5], card)


def ultralytics_form(outputs: Tensors) -> Form:
    queries, columns = table(outputs).shape
    need(columns == 6)
    return Form(max_boxes=capacity(queries))


def ultralytics_old(outputs: Tensors, card: Card, size: Size, floor: float) -> Detections:
    """(Q, 4 + C): box, classes."""
    rows = table(outputs)
    kept, scores, classes = best_class(rows[:, 4:], floor)
    return Detections.of(in_pixels(corners(rows[kept, :4]), size), scores, classes)


def ultralytics_old_form(outputs: Tensors) -> Form:
    queries, columns = table(outputs).shape
    need(columns > 4)
    return Form(columns - 4, capacity(queries))


def finished_form(outputs: Tensors) -> Form:
    """Labels (Q), corners in pixels (Q, 4) and scores (Q), which read as torchvision's do."""
    return Form(max_boxes=capacity(parts(outputs, 2)[1].shape[1]))
