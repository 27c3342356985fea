"""Finished boxes, labels and scores as three outputs: torchvision's detectors."""

from __future__ import annotations

from ...spec.card import Card
from ..detections import Detections
from .base import Size, Tensors


def decode(outputs: Tensors, card: Card, size: Size, floor: float) -> Detections:
    kept = outputs["scores"] >= floor
    labels = (outputs["labels"][kept] - card.details.get("first_label", 0)).clip(0)
    return Detections.of(outputs["boxes"][kept], outputs["scores"][kept], labels)
