"""The kinds of figures that the bundled feature network gives for a bird, in their order."""

from __future__ import annotations

from typing import NamedTuple


class Block(NamedTuple):
    width: int
    weight: float  #: its say in how alike two birds are
    shows_strangers: bool = False  #: a species that nobody labelled stands out in it


BLOCKS = {
    "build": Block(4, 0.4, shows_strangers=True),
    "pattern": Block(60, 0.5, shows_strangers=True),
    "colours": Block(38, 0.6, shows_strangers=True),
    "detector, fine": Block(32, 0.5),
    "detector, middle": Block(64, 0.7),
    "detector, coarse": Block(96, 0.7),
    "ImageNet, fine": Block(32, 0.4),
    "ImageNet, middle": Block(64, 0.6),
    "ImageNet, coarse": Block(96, 0.6),
}
