"""Which of a model's classes are birds."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

#: A model that knows these was taught everyday things, from COCO, Pascal VOC, LVIS, Objects365 or Open Images.
_EVERYDAY = {"person", "chair"}
#: The birds of those. Their kites are toys, and their cranes machines.
_EVERYDAY_BIRDS = {
    "bird", "wild bird", "blue jay", "canary", "chicken", "duck", "duckling", "eagle", "falcon", "flamingo", "goose",
    "gull", "heron", "hummingbird", "magpie", "mallard", "ostrich", "owl", "parakeet", "parrot", "peacock", "pelican",
    "penguin", "pigeon", "puffin", "raven", "seabird", "sparrow", "swan", "vulture", "woodpecker",
}  # fmt: skip
#: What models of birds are also taught, to tell birds from it.
_NOT_BIRDS = {
    "person", "people", "human", "car", "truck", "vehicle", "boat", "ship", "airplane", "aeroplane", "aircraft",
    "plane", "helicopter", "drone", "uav", "dog", "cat", "cow", "horse", "sheep",
}  # fmt: skip


def are_birds(classes: Sequence[str]) -> NDArray[np.bool_]:
    """All are, in a model that knows nothing else: whoever chose it wants what it finds."""
    names = [name.strip().casefold() for name in classes]
    everyday = set(names) >= _EVERYDAY
    birds = np.array([name in _EVERYDAY_BIRDS if everyday else name not in _NOT_BIRDS for name in names], bool)
    return birds if birds.any() else ~birds
