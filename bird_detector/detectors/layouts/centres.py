"""Our own network: a heat map whose peaks are the birds' centres."""

from __future__ import annotations

import cv2
import numpy as np

from ...spec.card import Card
from ..detections import Detections
from .base import Size, Tensor, Tensors

_AROUND = np.mgrid[-1:2, -1:2].reshape(2, 9)
_SAME_BIRD = 0.15  #: how far apart votes for one bird's centre lie, as a share of its size


def trust(card: Card, lengths: Tensor) -> Tensor:
    """The share of its score that a detection keeps. What is far smaller than the birds is more often a pebble."""
    speck = card.details.get("speck_px")
    return np.minimum(lengths / speck, 1) if speck else np.ones_like(lengths)


def _voted(heat: Tensor, box: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    """The peaks' centres and log sizes, (n, 4) in cells.

    Which cell peaks changes with a shift of one pixel, so the nine around it vote, each as surely as it sees a bird.
    A cell that points elsewhere speaks of a neighbour, and has next to no say.
    """
    rows = (rows[:, None] + _AROUND[0]).clip(0, heat.shape[0] - 1)
    columns = (columns[:, None] + _AROUND[1]).clip(0, heat.shape[1] - 1)
    votes = box[:, rows, columns].astype(np.float64)
    votes[:2] += np.array([columns, rows]) + 0.5
    peak = votes[..., 4:5]
    astray = ((votes[:2] - peak[:2]) ** 2).sum(axis=0) / (_SAME_BIRD**2 * np.exp(peak[2] + peak[3]))
    weights = heat[rows, columns] * np.exp(-astray / 2)
    return ((votes * weights).sum(axis=2) / weights.sum(axis=1)).T


def decode(outputs: Tensors, card: Card, size: Size, floor: float) -> Detections:
    heat = outputs["heat"][0, card.details.get("heat_map", 0)]
    peaks = (heat >= floor) & (heat == cv2.dilate(heat, np.ones((3, 3), np.uint8)))
    rows, columns = np.divmod(np.flatnonzero(peaks), heat.shape[1])
    box = _voted(heat, outputs["box"][0], rows, columns)
    centres, half = box[:, :2], np.exp(box[:, 2:]) / 2
    boxes = np.hstack([centres - half, centres + half]) * card.details["stride"]
    scores = heat[rows, columns] * trust(card, (boxes[:, 2:] - boxes[:, :2]).max(axis=1))
    if "classes" not in outputs:
        return Detections.of(boxes, scores)[scores >= floor]
    logits = outputs["classes"][0][:, rows, columns]
    sureness = 1 / np.exp(logits - logits.max(axis=0)).sum(axis=0)
    return Detections.of(boxes, scores, logits.argmax(axis=0), sureness)[scores >= floor]
