"""Our own network: a heat map whose peaks are the birds' centres."""

from __future__ import annotations

import cv2
import numpy as np

from ...spec.card import Card
from ..detections import Detections
from .base import Size, Tensor, Tensors


def trust(card: Card, lengths: Tensor) -> Tensor:
    """The share of its score that a detection keeps. What is far smaller than the birds is more often a pebble."""
    speck = card.details.get("speck_px")
    return np.minimum(lengths / speck, 1) if speck else np.ones_like(lengths)


def decode(outputs: Tensors, card: Card, size: Size, floor: float) -> Detections:
    heat = outputs["heat"][0, card.details.get("heat_map", 0)]
    peaks = (heat >= floor) & (heat == cv2.dilate(heat, np.ones((3, 3), np.uint8)))
    rows, columns = np.divmod(np.flatnonzero(peaks), heat.shape[1])
    box = outputs["box"][0][:, rows, columns].T.astype(np.float64)
    centres = np.column_stack([columns, rows]) + 0.5 + box[:, :2]
    half = np.exp(box[:, 2:]) / 2
    boxes = np.hstack([centres - half, centres + half]) * card.details["stride"]
    scores = heat[rows, columns] * trust(card, (boxes[:, 2:] - boxes[:, :2]).max(axis=1))
    if "classes" not in outputs:
        return Detections.of(boxes, scores)[scores >= floor]
    logits = outputs["classes"][0][:, rows, columns]
    sureness = 1 / np.exp(logits - logits.max(axis=0)).sum(axis=0)
    return Detections.of(boxes, scores, logits.argmax(axis=0), sureness)[scores >= floor]
