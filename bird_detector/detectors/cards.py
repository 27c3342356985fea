"""A card inside an ONNX file: reading it, writing it, and refusing one that could not be run."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import onnx

from ..spec.card import CARD_KEY, Card
from ..spec.errors import InputError
from .graph import MAX_TILE
from .judge import FEATURES
from .layouts import LAYOUTS
from .layouts.base import SIDE_INPUTS

MAX_CLASSES = 10_000


def metadata(graph: onnx.ModelProto) -> dict[str, str]:
    return {entry.key: entry.value for entry in graph.metadata_props if isinstance(entry.value, str)}


def read_card(graph: onnx.ModelProto) -> Card | None:
    text = metadata(graph).get(CARD_KEY)
    return None if text is None else Card.from_json(text)


def with_card(graph: onnx.ModelProto, card: Card) -> bytes:
    """The file's content. The card replaces any in the graph, and other metadata stays."""
    onnx.helper.set_model_props(graph, {**metadata(graph), CARD_KEY: card.to_json()})
    return graph.SerializeToString()


def _between(low: float, high: float = 1e9, kind: Any = int | float) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, kind) and low <= value <= high


def _optional(valid: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: value is None or valid(value)


def _each(valid: Callable[[Any], bool], *lengths: int) -> Callable[[Any], bool]:
    return lambda values: isinstance(values, tuple) and len(values) in lengths and all(map(valid, values))


def _text(text: Any) -> bool:
    """JSON can spell half a character, which no file can hold."""
    return isinstance(text, str) and not re.search("[\ud800-\udfff]", text)


def _names(names: Any) -> bool:
    texts = isinstance(names, tuple) and all(_text(name) and name for name in names)
    return texts and 0 < len(names) == len(set(names)) <= MAX_CLASSES


def _side_input(name: str, declared: Any) -> bool:
    shape = declared.get("shape") if isinstance(declared, dict) else None
    sides = isinstance(shape, list) and _each(_between(0, MAX_TILE, int), 2 + SIDE_INPUTS.index(name))(tuple(shape))
    return sides and declared.get("type") in ("bool", "uint8", "int32", "int64", "float16", "float32")


def _details(details: Any) -> bool:
    inputs = details.get("inputs", {}) if isinstance(details, dict) else None
    return (
        isinstance(inputs, dict)
        and all(name in SIDE_INPUTS and _side_input(name, inputs[name]) for name in inputs)
        and all(valid(details[entry]) for entry, valid in _VALID_DETAILS.items() if entry in details)
    )


_POSITIVE = _between(1e-6, 1e6)
_VALID_DETAILS = {
    "zoom": _POSITIVE,
    "stride": _between(1, 256),
    "first_label": _between(0, MAX_CLASSES, int),
    "heat_map": _between(0, MAX_CLASSES, int),
    "speck_px": _POSITIVE,
    "judge": lambda weights: isinstance(weights, list) and _each(_between(-10, 10), FEATURES + 1)(tuple(weights)),
}
_VALID: dict[str, Callable[[Any], bool]] = {
    "name": _text,
    "layout": lambda layout: isinstance(layout, str),
    "classes": _names,
    **dict.fromkeys(("title", "description", "source", "revision", "credits", "licence", "limits"), _text),
    "threshold": _between(1e-6, 1),
    "name_threshold": _between(0),
    "channels": lambda channels: channels in ("RGB", "BGR"),
    "scale": _POSITIVE,
    "mean": _each(_between(-1e6), 1, 3),
    "std": _each(_POSITIVE, 1, 3),
    "resolution_cm": _optional(_POSITIVE),
    "bird_px": _optional(_POSITIVE),
    "bird_px_range": _each(_between(0), 0, 2),
    "tile": _optional(_between(32, MAX_TILE, int)),
    "overlap": _optional(_between(0, MAX_TILE, int)),
    "max_boxes": _optional(_between(1, kind=int)),
    "details": _details,
}


def check_card(card: Card, path: Path) -> Card:
    for entry, valid in _VALID.items():
        if not valid(value := getattr(card, entry)):
            raise InputError(
                f"{path.name} gives {value!r:.60} as its '{entry}', which cannot be used. Export, import or train the "
                "model again."
            )
    if card.layout not in LAYOUTS:
        raise InputError(f"{path.name} has the unknown layout '{card.layout}'. Update Bird Detector.")
    return card
