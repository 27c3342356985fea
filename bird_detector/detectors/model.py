"""Finding a model by its name or path, with its card."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

import onnx
from google.protobuf.message import DecodeError

from ..spec.card import CARD_KEY, Card
from ..spec.errors import InputError
from ..spec.install import MODELS
from ..spec.options import StrPath
from .layouts import LAYOUTS


@dataclass(frozen=True)
class Model:
    path: Path
    sha256: str
    card: Card = field(compare=False)
    graph: onnx.ModelProto = field(compare=False, repr=False)


def load_model(name: StrPath) -> Model:
    bundled = {path.stem: path for path in MODELS.glob("*.onnx")}
    path = bundled.get(str(name), Path(name))
    if not path.is_file():
        raise InputError(f"There is no model '{name}'. Give an ONNX file, or one of: {', '.join(sorted(bundled))}.")
    data = path.read_bytes()
    try:
        graph = onnx.load_model_from_string(data)
    except DecodeError as error:
        raise InputError(f"{path.name} is not an ONNX model. Choose an .onnx file, or convert it first.") from error
    metadata = {entry.key: entry.value for entry in graph.metadata_props}
    if CARD_KEY not in metadata:
        raise InputError(f"{path.name} has no model card. Add one with import-model.")
    card = Card.from_json(metadata[CARD_KEY])
    if card.layout not in LAYOUTS:
        raise InputError(f"{path.name} has the unknown layout '{card.layout}'. Update Bird Detector.")
    return Model(path, hashlib.sha256(data).hexdigest(), card, graph)
