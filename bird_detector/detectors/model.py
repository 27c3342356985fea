"""Finding a model by its name or path, with its card."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

import onnx

from ..spec.card import Card
from ..spec.errors import InputError
from ..spec.install import MODELS
from ..spec.messages import log
from ..spec.options import StrPath
from ..spec.remote_models import REMOTE_MODELS, remote_model
from .cards import check_card, read_card
from .classes import are_birds
from .foreign.hub import cached
from .foreign.recognise import recognise
from .onnx_file import read_onnx


@dataclass(frozen=True)
class Model:
    path: Path
    sha256: str
    card: Card = field(compare=False)
    graph: onnx.ModelProto = field(compare=False, repr=False)


def bundled_models() -> dict[str, Path]:
    return {path.stem: path for path in sorted(MODELS.glob("*.onnx"))}


def model_path(name: StrPath) -> Path:
    """A published model is fetched when it is first asked for."""
    path = bundled_models().get(str(name), Path(name))
    if path.is_file():
        return path
    if remote := remote_model(str(name)):
        return cached(remote)
    names = ", ".join([*bundled_models(), *REMOTE_MODELS])
    raise InputError(f"There is no model '{name}'. Give an ONNX file, or one of: {names}.")


def load_model(name: StrPath) -> Model:
    path = model_path(name)
    graph, sha256 = read_onnx(path)
    card = read_card(graph)
    if card is None:
        card = recognise(graph, path, {})
        log.info("%s has no card. Its layout is '%s'.", path.name, card.layout)
    check_card(card, path)
    if others := [name for name, is_bird in zip(card.classes, are_birds(card.classes), strict=True) if not is_bird]:
        names = ", ".join(others[:3]) + f" and {len(others) - 3} more" * (len(others) > 3)
        log.info("%s also finds things that are not birds, which are left out: %s.", path.name, names)
    return Model(path, sha256, card, graph)
