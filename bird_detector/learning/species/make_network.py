"""Make the bundled feature network: ``python -m bird_detector.learning.species.make_network PHOTOS``.

PHOTOS is a folder of aerial photos without birds. No part of the network is taught a real species.
"""

from __future__ import annotations

import io
import sys
import warnings
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from torch import Tensor
from torch.nn import functional

from ...detectors.classifier import BUNDLED
from ...imagery.raster import find_imagery
from ...spec.install import MODELS
from ..export import load
from ..network import Network
from .looks import Looks, Outliner
from .sketches import PIXELS, bird, sketch

SKETCHES, STEPS, BATCH = 12_000, 2_200, 32


def draw(folder: Path, count: int) -> Tensor:
    rng = np.random.default_rng(0)
    files = [np.fromfile(file, np.uint8) for file in find_imagery([folder])]
    photos = [np.asarray(cv2.imdecode(file, cv2.IMREAD_REDUCED_COLOR_4))[..., ::-1].copy() for file in files]
    others = [bird(rng) for _ in range(200)]
    return torch.from_numpy(np.array([sketch(rng, photos, others) for _ in range(count)]))


def train(sketches: Tensor, steps: int) -> Outliner:
    torch.manual_seed(0)
    outliner = Outliner()
    optimiser = torch.optim.AdamW(outliner.parameters(), weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-2, steps, pct_start=0.1, anneal_strategy="linear")
    for step in range(steps):
        batch = sketches[torch.randint(len(sketches), (BATCH,))].rot90(step % 4, (1, 2))
        batch = (batch.flip(1) if step & 4 else batch).permute(0, 3, 1, 2).float()
        masks = functional.avg_pool2d(batch[:, 3:] / 255, 2)
        optimiser.zero_grad()
        functional.binary_cross_entropy_with_logits(outliner(batch[:, :3]), masks).backward()
        optimiser.step()
        schedule.step()
    return outliner


@torch.no_grad()
def export(outliner: Outliner, path: Path) -> None:
    detector, card = load(MODELS / "birds.onnx")
    looks, stream = Looks(outliner, detector, Network(imagenet=True)).eval(), io.BytesIO()
    crops = torch.zeros((2, PIXELS, PIXELS, 3), dtype=torch.uint8)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            looks,
            (crops,),
            stream,  # type: ignore[arg-type]
            input_names=["crops"],
            output_names=["features", "masks"],
            dynamic_axes={name: {0: "birds"} for name in ("crops", "features", "masks")},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(stream.getvalue())
    model.graph.output[0].type.tensor_type.shape.dim[1].dim_value = looks(crops)[0].shape[1]
    model.doc_string = card.credits
    _halve_weights(model.graph)
    path.parent.mkdir(exist_ok=True)
    onnx.save(model, path)


def _halve_weights(graph: onnx.GraphProto) -> None:
    """Store them in 16 bits. ONNX Runtime widens them again as it loads the file."""
    for tensor in graph.initializer:
        weights, name = onnx.numpy_helper.to_array(tensor), tensor.name
        if weights.dtype == np.float32 and weights.size > 1000:
            tensor.CopyFrom(onnx.numpy_helper.from_array(weights.astype(np.float16), f"{name}/stored"))
            graph.node.insert(0, onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))


if __name__ == "__main__":
    export(train(draw(Path(sys.argv[1]), SKETCHES), STEPS), BUNDLED)
