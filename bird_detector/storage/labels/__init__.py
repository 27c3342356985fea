"""Labelled birds, from any of the formats in docs/label-formats.md."""

from .marks import BIRD, BOX, IMAGE, MAP, NON_BIRD, UNSURE, VIDEO, Labels, Placed, boxes_of
from .reading import read_labels

__all__ = ["BIRD", "BOX", "IMAGE", "MAP", "NON_BIRD", "UNSURE", "VIDEO", "Labels", "Placed", "boxes_of", "read_labels"]
