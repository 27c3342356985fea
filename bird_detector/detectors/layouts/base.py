"""What a model layout is."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from ...spec.card import Card
from ..detections import Detections

Tensors = Mapping[str, NDArray[Any]]
Size = tuple[int, int]  #: the input's height and width


@dataclass(frozen=True)
class Layout:
    #: One image's outputs by name, each still with a batch axis of 1 if it had one, to the boxes that score at least
    #: the floor, in input pixels. Duplicates may remain: suppression follows.
    decode: Callable[[Tensors, Card, Size, float], Detections]
    #: Whether every output starts with the batch axis. If not, images go through one at a time.
    batched: bool = True
    #: The inputs other than the image, for a batch of so many.
    extra_inputs: Callable[[Card, int, Size], Tensors] = lambda card, count, size: {}
