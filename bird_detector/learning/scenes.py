"""What a network learns from: pixels, the birds marked in them, and where the marking is complete."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

UNKNOWN = -1  #: the class of a bird that nobody named


@dataclass(frozen=True, eq=False)
class Scene:
    pixels: NDArray[np.uint8]  #: RGB, [height, width, 3], of any size
    boxes: NDArray[np.float32]  #: [n, 4] as xmin, ymin, xmax, ymax, in pixels
    classes: NDArray[np.int64]  #: [n]; UNKNOWN birds teach no class
    sized: NDArray[np.bool_]  #: [n]; False where the box is only a guess around a point, and teaches no size
    complete: NDArray[np.bool_] | None = None  #: where unmarked ground is truly empty; None is everywhere
    zoom: tuple[float, float] = (0.8, 1.25)  #: the least and the most that it is magnified for the network
    weight: float | None = None  #: its share of the crops, against the other scenes'; by default, its megapixels
    places: NDArray[np.floating] | None = None  #: [n, 2]; where crops that are not on birds go. None is anywhere

    @classmethod
    def of_boxes(cls, pixels: NDArray[np.uint8], boxes: ArrayLike = (), classes: ArrayLike = 0) -> Scene:
        """A completely marked scene. Set the other fields with ``dataclasses.replace``."""
        corners = np.asarray(boxes, np.float32).reshape(-1, 4)
        return cls(pixels, corners, np.full(len(corners), classes, np.int64), np.ones(len(corners), bool))

    @classmethod
    def of_points(cls, pixels: NDArray[np.uint8], xy: ArrayLike, length: float, classes: ArrayLike = 0) -> Scene:
        """The same from points, on birds that are roughly ``length`` pixels long."""
        boxes = boxes_around(np.asarray(xy, np.float32).reshape(-1, 2), length)
        return cls(pixels, boxes, np.full(len(boxes), classes, np.int64), np.zeros(len(boxes), bool))

    def plus(self, other: Scene) -> Scene:
        """This scene with the other's birds as well."""
        return replace(
            self,
            boxes=np.vstack([self.boxes, other.boxes]),
            classes=np.hstack([self.classes, other.classes]),
            sized=np.hstack([self.sized, other.sized]),
        )

    def only(self, birds: NDArray) -> Scene:
        """This scene with the chosen birds alone."""
        return replace(self, boxes=self.boxes[birds], classes=self.classes[birds], sized=self.sized[birds])

    def complete_mask(self) -> NDArray[np.bool_]:
        """A fresh copy of ``complete``, which is never None."""
        return np.ones(self.pixels.shape[:2], bool) if self.complete is None else self.complete.copy()

    @property
    def centres(self) -> NDArray[np.float32]:
        return (self.boxes[:, :2] + self.boxes[:, 2:]) / 2

    @property
    def sizes(self) -> NDArray[np.float32]:
        """Widths and heights, [n, 2]."""
        return self.boxes[:, 2:] - self.boxes[:, :2]


def boxes_around(centres: NDArray[np.floating], sizes: ArrayLike) -> NDArray[np.float32]:
    half = np.asarray(sizes) / 2
    return np.hstack([centres - half, centres + half]).astype(np.float32)
