"""What a model layout is, and what the layouts share."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...spec.card import Card
from ...spec.errors import InputError
from ..boxes import Boxes
from ..detections import Detections

Tensor = NDArray[Any]
Tensors = Mapping[str, Tensor]
Size = tuple[int, int]  #: the input's height and width

#: The inputs that a model may take besides the image.
SIZES, MASK = SIDE_INPUTS = ("orig_target_sizes", "pixel_mask")

_IMAGENET = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
#: The card's entries for each usual kind of input.
PIXEL_RANGES: dict[str, dict[str, Any]] = {
    "0-1": {"scale": 1 / 255, "mean": (0.0, 0.0, 0.0), "std": (1.0, 1.0, 1.0)},
    "0-255": {"scale": 1.0, "mean": (0.0, 0.0, 0.0), "std": (1.0, 1.0, 1.0)},
    "imagenet": {"scale": 1 / 255, "mean": _IMAGENET[0], "std": _IMAGENET[1]},
}


@dataclass(frozen=True)
class Form:
    """What the shapes of a model's outputs say about it. None where they do not say."""

    classes: int | None = None
    max_boxes: int | None = None


@dataclass(frozen=True)
class Layout:
    #: One image's outputs by name, each still with a batch axis of 1 if it had one, to the boxes that score at least
    #: the floor, in input pixels. Duplicates may remain: suppression follows.
    read: Callable[[Tensors, Card, Size, float], Detections]
    #: Whether every output starts with the batch axis. If not, images go through one at a time.
    batched: bool = True
    #: It looks at shapes and types alone, and raises LookupError if they do not fit. Our own layouts have none.
    form: Callable[[Tensors], Form] | None = None
    #: The card's entries that its family has in common.
    usual: Mapping[str, Any] = field(default_factory=dict)

    def decode(self, outputs: Tensors, card: Card, size: Size, floor: float) -> Detections:
        try:
            found = self.read(outputs, card, size, floor)
        except (LookupError, ValueError, TypeError) as error:
            raise InputError(
                f"The outputs of the model '{card.name}' ({describe(outputs)}) do not have the layout "
                f"'{card.layout}' that its card gives. Import it again (import-model)."
            ) from error
        if len(found) and found.classes.max() >= len(card.classes):
            raise InputError(
                f"The model '{card.name}' has more classes than the {len(card.classes)} that are named. "
                "Name them all with import-model (--classes)."
            )
        return found

    @staticmethod
    def extra_inputs(card: Card, count: int, size: Size) -> Tensors:
        """The inputs other than the image, for a batch of so many."""
        feed = {}
        for name, declared in card.details.get("inputs", {}).items():
            if name == SIZES:
                feed[name] = np.tile(size[::-1], (count, 1)).astype(declared["type"])
            else:
                shape = [fixed or side for fixed, side in zip(declared["shape"][1:], size, strict=True)]
                feed[name] = np.ones((count, *shape), declared["type"])
        return feed


def describe(outputs: Tensors) -> str:
    return ", ".join(" x ".join(map(str, value.shape)) or "1" for value in list(outputs.values())[:6])


def floats(outputs: Tensors, axes: int) -> list[Tensor]:
    """The outputs of real numbers that have so many axes, in the model's order."""
    return [value for value in outputs.values() if value.ndim == axes and value.dtype.kind == "f"]


def need(fits: object) -> None:
    if not fits:
        raise LookupError("the outputs have other shapes")


def corners(centred: Tensor) -> Boxes:
    """From (n, 4): centre x, centre y, width, height."""
    centres, half = centred[:, :2].astype(np.float64), centred[:, 2:4] / 2
    return np.hstack([centres - half, centres + half])


def in_pixels(fractions: Tensor, size: Size) -> Boxes:
    return fractions * np.tile(np.array(size[::-1], np.float64), 2)


def best_class(scores: Tensor, floor: float) -> tuple[NDArray[np.intp], Tensor, Tensor]:
    """Of (candidates, classes): the candidates that reach the floor, with the score and class of each."""
    best = scores.max(axis=1)
    kept = np.flatnonzero(best >= floor)
    return kept, best[kept], scores[kept].argmax(axis=1)


def labelled(boxes: Tensor, scores: Tensor, labels: Tensor, card: Card) -> Detections:
    """For models that give a label's number. Those below the card's first label are the background."""
    classes = labels.astype(np.int32) - card.details.get("first_label", 0)
    return Detections.of(boxes, scores, 0 if card.details.get("one_class") else classes)[classes >= 0]
