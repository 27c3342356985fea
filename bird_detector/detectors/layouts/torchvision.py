"""Finished boxes, labels and scores as separate outputs. Their order and names vary, so their types tell them apart."""

from __future__ import annotations

from ...spec.card import Card
from ..detections import Detections
from .base import Form, Size, Tensor, Tensors, floats, labelled, need


def parts(outputs: Tensors, axes: int) -> tuple[Tensor, Tensor, Tensor]:
    """``axes`` counts those of the scores. Masks, keypoints and the image's size come after these, if at all."""
    boxes, scores = floats(outputs, axes + 1)[0], floats(outputs, axes)[0]
    labels = [value for value in outputs.values() if value.dtype.kind in "iu"]
    need(boxes.shape == (*scores.shape, 4) and labels[0].shape == scores.shape)
    return boxes, scores, labels[0]


def decode(outputs: Tensors, card: Card, size: Size, floor: float) -> Detections:
    boxes, scores, labels = parts(outputs, min(value.ndim for value in outputs.values()))
    kept = scores >= floor
    return labelled(boxes[kept], scores[kept], labels[kept], card)


def form(outputs: Tensors) -> Form:
    parts(outputs, 1)
    return Form()
