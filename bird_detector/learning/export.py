"""The network to an ONNX file with its card, and back again.

Batch normalisation stays unfolded in the file (ONNX Runtime folds it on loading), so the file holds every weight under
its own name, and is all that is needed to go on training.
"""

from __future__ import annotations

import dataclasses
import io
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
import onnx
import torch
from google.protobuf.message import DecodeError
from torch import Tensor, nn

from ..detectors.devices import open_session
from ..spec.card import CARD_KEY, Card
from ..spec.errors import BirdDetectorError, InputError
from .network import STRIDE, Network

LAYOUT = "centres"
FEATURES = "features"  #: the name of the backbone's last tensor, inside the graph

Built = TypeVar("Built", bound=nn.Module)


class _Deployed(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, image: Tensor) -> tuple[Tensor, ...]:
        maps = self.network(image)
        return maps.features, maps.heat.sigmoid(), maps.box, *([] if maps.classes is None else [maps.classes])


def export(network: Network, card: Card, path: Path) -> Card:
    """Write the model, once it is seen to give PyTorch's answers. Returns the card as written."""
    card = dataclasses.replace(card, layout=LAYOUT, details={**card.details, "stride": STRIDE})
    outputs = ["heat", "box", *([] if network.namer is None else ["classes"])]
    write(_Deployed(network), card, {name: {2: "rows", 3: "columns"} for name in outputs}, path, inner=[FEATURES])
    return card


def write(
    deployed: nn.Module, card: Card, outputs: Mapping[str, Mapping[int, str]], path: Path, inner: Sequence[str] = ()
) -> None:
    """Any module that takes bytes as [batch, height, width, 3]. ``outputs`` names each one's free axes but the batch.

    Its first results may be ``inner`` ones, which keep their names in the graph while no run pays to copy them out.
    """
    axes = {name: {0: "batch", **free} for name, free in {**outputs, "image": {1: "height", 2: "width"}}.items()}
    stream = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter is the one that keeps weights' names, and it takes a second.
        torch.onnx.export(
            deployed.eval(),
            (torch.zeros((1, 64, 64, 3), dtype=torch.uint8),),
            stream,  # type: ignore[arg-type]
            input_names=["image"],
            output_names=[*inner, *outputs],
            dynamic_axes=axes,
            opset_version=17,
            do_constant_folding=False,
            dynamo=False,
        )
    model = onnx.load_from_string(stream.getvalue())
    del model.graph.output[: len(inner)]
    onnx.helper.set_model_props(model, {CARD_KEY: card.to_json()})
    content = model.SerializeToString()
    _check(content, deployed, len(inner))
    path.write_bytes(content)


def _check(content: bytes, deployed: nn.Module, inner: int) -> None:
    image = np.random.default_rng(0).integers(0, 256, (2, 96, 160, 3), np.uint8)
    found = open_session(lambda: content, "cpu").run(None, {"image": image})
    with torch.no_grad():
        expected = deployed(torch.from_numpy(image))[inner:]
    if not all(np.allclose(a, b.numpy(), rtol=1e-2, atol=2e-3) for a, b in zip(found, expected, strict=True)):
        raise BirdDetectorError("The exported model does not give the answers of the trained network. Train it again.")


def load(path: Path) -> tuple[Network, Card]:
    """The network in a file that ``export`` wrote. For other classes, call its ``reset_classes``."""
    return restore(path, lambda card: Network(len(card.classes)), "a bundled model for stills, or one trained from it")


def restore(path: Path, build: Callable[[Card], Built], advice: str) -> tuple[Built, Card]:
    """A newly built network, with the weights of the ``network`` in a module that ``write`` wrote."""
    try:
        model = onnx.load(path)
        card = Card.from_json({entry.key: entry.value for entry in model.metadata_props}[CARD_KEY])
        weights = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
        # The exporter stores equal weights once.
        copies = (node for node in model.graph.node if node.op_type == "Identity" and node.input[0] in weights)
        weights.update({node.output[0]: weights[node.input[0]] for node in copies})
        network = build(card)
        state = {
            name: value if name.endswith("num_batches_tracked") else torch.tensor(weights[f"network.{name}"])
            for name, value in network.state_dict().items()
        }
        network.load_state_dict(state)
    except (OSError, DecodeError, KeyError, RuntimeError) as error:
        raise InputError(f"Training cannot continue from {path.name}. Choose {advice}.") from error
    return network.eval(), card
