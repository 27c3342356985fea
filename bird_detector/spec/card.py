"""A model's card: all that is needed to run it, and what is known about it."""

from __future__ import annotations

import dataclasses
import json
from dataclasses import dataclass, field
from typing import Any

from .errors import InputError
from .install import MODELS

#: The ONNX metadata entry that holds the card, as JSON.
CARD_KEY = "bird_detector"
CARD_VERSION = 1


@dataclass(frozen=True)
class Card:
    name: str
    layout: str  #: how the outputs are decoded
    classes: tuple[str, ...]
    title: str = ""
    description: str = ""
    threshold: float = 0.25  #: detections from this score up are birds
    name_threshold: float = 0.0  #: a bird whose class is less sure than this stays unidentified

    # The input: float networks see (pixel * scale - mean) / std, and byte networks the pixels as they are.
    channels: str = "RGB"
    scale: float = 1 / 255
    mean: tuple[float, ...] = (0.0, 0.0, 0.0)
    std: tuple[float, ...] = (1.0, 1.0, 1.0)
    resolution_cm: float | None = None  #: the ground size of a pixel that it expects
    bird_px: float | None = None  #: the bird length that it sees best
    bird_px_range: tuple[float, ...] = ()  #: the shortest and longest that it was taught
    tile: int | None = None
    overlap: int | None = None
    max_boxes: int | None = None  #: its cap on boxes a tile
    details: dict[str, Any] = field(default_factory=dict)  #: settings particular to the layout

    # Its provenance.
    source: str = ""
    revision: str = ""
    training_data: str = ""
    credits: str = ""
    licence: str = ""
    accuracy: dict[str, Any] = field(default_factory=dict)  #: measure, with its method, to figure
    unvalidated: tuple[str, ...] = ()  #: classes with too little data to be scored
    limits: str = ""
    version: int = CARD_VERSION

    def to_json(self) -> str:
        return json.dumps(dataclasses.asdict(self), indent=2, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> Card:
        try:
            values = json.loads(text)
            if values.get("version", CARD_VERSION) > CARD_VERSION:
                raise InputError("The model was made by a newer Bird Detector. Update Bird Detector to use it.")
            fields: dict[str, Any] = {key: tuple(v) if isinstance(v, list) else v for key, v in values.items()}
            return cls(**fields)
        except (ValueError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(f"The model's card is damaged ({error}). Import or train the model again.") from error


def bundled_cards() -> dict[str, Card]:
    """The bundled models' cards by name, from the copies beside them, which QGIS can read without the engine."""
    return {path.stem: Card.from_json(path.read_text(encoding="utf-8")) for path in sorted(MODELS.glob("*.json"))}
