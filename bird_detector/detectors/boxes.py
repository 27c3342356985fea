"""The box arithmetic that everything shares. It needs numpy alone."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

Boxes = NDArray[np.float64]  #: (n, 4): xmin, ymin, xmax, ymax


def centres(boxes: Boxes) -> NDArray[np.float64]:
    return (boxes[:, :2] + boxes[:, 2:]) / 2


def lengths(boxes: Boxes) -> NDArray[np.float64]:
    """The longer sides."""
    return (boxes[:, 2:] - boxes[:, :2]).max(axis=1)


def area(boxes: Boxes) -> NDArray[np.float64]:
    return (boxes[..., 2] - boxes[..., 0]).clip(0) * (boxes[..., 3] - boxes[..., 1]).clip(0)


def intersection(a: Boxes, b: Boxes) -> Boxes:
    return np.concatenate([np.maximum(a[..., :2], b[..., :2]), np.minimum(a[..., 2:], b[..., 2:])], axis=-1)


def iou(a: Boxes, b: Boxes) -> NDArray[np.float64]:
    """Intersection over union, box by box."""
    shared = area(intersection(a, b))
    return shared / np.maximum(area(a) + area(b) - shared, np.finfo(float).tiny)
