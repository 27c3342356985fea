"""The YOLO family. Shapes are given without the batch axis, for N candidates, K final boxes and C classes.

Models that also draw masks or poses put those numbers after the classes, where they are left unread.
"""

from __future__ import annotations

import numpy as np

from ...spec.card import Card
from ..boxes import Boxes
from ..detections import Detections
from .base import Form, Size, Tensor, Tensors, best_class, corners, floats, in_pixels, labelled, need

#: The strides of the feature maps: the usual ones, then those of the P6, P2 and tiny variants.
PYRAMIDS = ((8, 16, 32), (8, 16, 32, 64), (4, 8, 16, 32), (16, 32))


def cells(size: Size, strides: tuple[int, ...]) -> list[int]:
    return [(size[0] // stride) * (size[1] // stride) for stride in strides]


def table(outputs: Tensors) -> Tensor:
    return floats(outputs, 3)[0][0]


def mask_weights(outputs: Tensors) -> int:
    prototypes = floats(outputs, 4)
    return prototypes[0].shape[1] if len(prototypes) == 1 else 0


def _around(centred: Tensor, angles: Tensor) -> Boxes:
    """The upright boxes around boxes turned by so many radians."""
    cos, sin = np.abs(np.cos(angles)), np.abs(np.sin(angles))
    x, y, width, height = centred.T
    return corners(np.column_stack([x, y, width * cos + height * sin, width * sin + height * cos]))


def _classes(count: int) -> Form:
    need(count > 0)
    return Form(classes=count)


def _with_objectness(rows: Tensor, card: Card, floor: float) -> tuple[Tensor, Tensor, Tensor]:
    likely = np.flatnonzero(rows[:, 4] >= floor)
    kept, scores, classes = best_class(rows[likely, 5 : 5 + len(card.classes)] * rows[likely, 4:5], floor)
    return likely[kept], scores, classes


def v5(outputs: Tensors, card: Card, size: Size, floor: float) -> Detections:
    """(N, 5 + C): centre, size, objectness, classes."""
    rows = table(outputs)
    kept, scores, classes = _with_objectness(rows, card, floor)
    return Detections.of(corners(rows[kept, :4]), scores, classes)


def v5_form(outputs: Tensors) -> Form:
    return _classes(table(outputs).shape[1] - 5 - mask_weights(outputs))


def x(outputs: Tensors, card: Card, size: Size, floor: float) -> Detections:
    """As v5, but the centre counts from its cell, the size is a logarithm, and both are in strides."""
    rows = table(outputs)
    strides = {sum(cells(size, pyramid)): pyramid for pyramid in PYRAMIDS}[len(rows)]
    kept, scores, classes = _with_objectness(rows, card, floor)
    starts = np.cumsum([0, *cells(size, strides)])
    level = np.searchsorted(starts, kept, side="right") - 1
    stride = np.array(strides)[level]
    row, column = np.divmod(kept - starts[level], size[1] // stride)
    raw = rows[kept, :4].astype(np.float64)
    centred = np.column_stack([raw[:, 0] + column, raw[:, 1] + row, np.exp(raw[:, 2:].clip(max=20))])
    return Detections.of(corners(centred * stride[:, None]), scores, classes)


def v8(outputs: Tensors, card: Card, size: Size, floor: float) -> Detections:
    """(4 + C, N): centre, size, classes."""
    rows = table(outputs).T
    kept, scores, classes = best_class(rows[:, 4 : 4 + len(card.classes)], floor)
    return Detections.of(corners(rows[kept, :4]), scores, classes)


def v8_form(outputs: Tensors) -> Form:
    return _classes(len(table(outputs)) - 4 - mask_weights(outputs))


def v8_oriented(outputs: Tensors, card: Card, size: Size, floor: float) -> Detections:
    """(4 + C + 1, N): as v8, then the angle."""
    rows = table(outputs).T
    kept, scores, classes = best_class(rows[:, 4:-1], floor)
    return Detections.of(_around(rows[kept, :4], rows[kept, -1]), scores, classes)


def v8_oriented_form(outputs: Tensors) -> Form:
    return _classes(len(table(outputs)) - 5)


def final_rows(outputs: Tensors, floor: float) -> Tensor:
    """Rows of zeros fill what the boxes leave of the table."""
    rows = table(outputs)
    return rows[(rows[:, 4] >= floor) & (rows[:, 4] > 0)]


def final(outputs: Tensors, card: Card, size: Size, floor: float) -> Detections:
    """(K, 6): corners, score, class."""
    rows = final_rows(outputs, floor)
    return labelled(rows[:, :4], rows[:, 4], rows[:, 5], card)


def final_form(outputs: Tensors) -> Form:
    rows, columns = table(outputs).shape
    need(columns == 6 + mask_weights(outputs) or 6 < columns < rows)
    return Form(max_boxes=rows)


def final_oriented(outputs: Tensors, card: Card, size: Size, floor: float) -> Detections:
    """(K, 7): centre, size, score, class, angle."""
    rows = final_rows(outputs, floor)
    return labelled(_around(rows[:, :4], rows[:, 6]), rows[:, 4], rows[:, 5], card)


def final_oriented_form(outputs: Tensors) -> Form:
    rows, columns = table(outputs).shape
    need(columns == 7)
    return Form(max_boxes=rows)


def v4(outputs: Tensors, card: Card, size: Size, floor: float) -> Detections:
    """(N, 1, 4): corners from 0 to 1; and (N, C): scores."""
    kept, scores, classes = best_class(table(outputs), floor)
    return Detections.of(in_pixels(floats(outputs, 4)[0][0, kept, 0], size), scores, classes)


def v4_form(outputs: Tensors) -> Form:
    rows, classes = table(outputs).shape
    need(floats(outputs, 4)[0].shape[1:] == (rows, 1, 4))
    return _classes(classes)
