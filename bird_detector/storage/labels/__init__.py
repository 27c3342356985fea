"""Labelled birds, from any of the formats in docs/label-formats.md."""

from .marks import BIRD, BOX, IMAGE, MAP, NON_BIRD, UNSURE, VIDEO, Labels, Placed, boxes_of, mark_table
from .reading import read_labels

__all__ = [
    "BIRD",
    "BOX",
    "IMAGE",
    "MAP",
    "NON_BIRD",
    "UNSURE",
    "VIDEO",
    "Labels",
    "Placed",
    "boxes_of",
    "mark_table",
    "read_labels",
]
