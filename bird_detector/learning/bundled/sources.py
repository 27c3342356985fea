"""The training data, and the one file that holds it, so that a machine with no GIS libraries can train from it."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from ..scenes import Scene

SPECIES = ("Royal Tern", "Caspian Tern", "Gull", "Great Cormorant", "Great White Pelican")
COLONY_CM = 1.061  #: the ground size of a pixel of the tern colony
NO_BIRDS = "no-birds"  #: the site of every bird-free photo

#: ``colony`` is a block of the tern colony, in which most birds are unmarked. ``validation`` only sets thresholds.
Role = Literal["train", "colony", "validation"]


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    site: str  #: sources of one site are left out together
    role: Role
    scene: Scene
    length: float = 0.0  #: of a typical bird, in pixels
    #: Ground that holds one species: xmin, ymin, xmax, ymax, class, and 1 where it is kept for validation.
    one_species: NDArray[np.float64] = field(default_factory=lambda: np.zeros((0, 6)))
    #: Boxes on litter, foam and glare that pass for birds.
    no_bird: NDArray[np.float64] = field(default_factory=lambda: np.zeros((0, 4)))


def paint(mask: NDArray, boxes: NDArray, value: int) -> None:
    """Set the pixels of each box."""
    for left, top, right, bottom in np.round(boxes).astype(int).clip(0):
        mask[top:bottom, left:right] = value


def pack(sources: list[Source], path: Path) -> None:
    arrays: dict[str, NDArray] = {"index": np.array(json.dumps([(s.name, s.site, s.role, s.length) for s in sources]))}
    for source in sources:
        scene, bulky = source.scene, source.role == "colony" or source.site == NO_BIRDS
        quality = (100 if source.role == "validation" else 85) if bulky else 95  # compression shifts false alarms
        parts = {
            "pixels": cv2.imencode(".jpg", scene.pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, quality])[1],
            "complete": np.array(True) if scene.complete is None else scene.complete,
            "birds": np.column_stack([scene.boxes, scene.classes, scene.sized]),
            "one_species": source.one_species,
            "no_bird": source.no_bird,
        }
        arrays.update({f"{source.name}:{key}": value for key, value in parts.items()})
    np.savez_compressed(path, allow_pickle=False, **arrays)


def unpack(path: Path) -> list[Source]:
    sources = []
    with np.load(path) as arrays:
        for name, site, role, length in json.loads(arrays["index"].item()):
            birds, complete = arrays[f"{name}:birds"], arrays[f"{name}:complete"]
            scene = Scene(
                np.asarray(cv2.imdecode(arrays[f"{name}:pixels"], cv2.IMREAD_COLOR))[..., ::-1].copy(),
                birds[:, :4].astype(np.float32),
                birds[:, 4].astype(np.int64),
                birds[:, 5].astype(bool),
                complete if complete.ndim else None,
            )
            one_species, no_bird = arrays[f"{name}:one_species"], arrays[f"{name}:no_bird"]
            sources.append(Source(name, site, role, scene, length, one_species, no_bird))
    return sources
