"""The kinds of figures that the bundled feature network gives for a bird, in their order."""

from __future__ import annotations

from typing import NamedTuple


class Block(NamedTuple):
    width: int
    weight: float  #: its say in how alike two birds are
    sees_ground: bool = False  #: it is taken from the middle of the crop, and not from the bird's outline alone
    one_unit: bool = False  #: its figures are on one scale already


BLOCKS = {
    "cut-out": Block(160, 1.0, one_unit=True),
    "build": Block(4, 0.4),
    "pattern": Block(60, 0.5),
    "colours": Block(64, 0.6, sees_ground=True),
    "spots": Block(36, 0.6, sees_ground=True),
}
