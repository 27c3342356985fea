"""Make the bundled feature network: ``python -m bird_detector.learning.species.make_network PHOTOS``.

PHOTOS is a folder of aerial photos without birds. No real bird goes into the network.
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
from ..network import BACKBONE
from .looks import Looks, Outliner
from .sketches import bird, sketch

SKETCHES, STEPS, BATCH = 12_000, 2_200, 32
CREDITS = (
    f"ImageNet weights: timm/{BACKBONE}, Ross Wightman, Apache-2.0. "
    "Ground behind the drawn birds: Dennis Baldwin's Caliterra set, CC0."
)


def draw(folder: Path, count: int) -> Tensor:
    random = np.random.default_rng(0)
    files = [np.fromfile(file, np.uint8) for file in find_imagery([folder])]
    photos = [np.asarray(cv2.imdecode(file, cv2.IMREAD_REDUCED_COLOR_4))[..., ::-1].copy() for file in files]
    others = [bird(random) for _ in range(200)]
    return torch.from_numpy(np.array([sketch(random, photos, others) for _ in range(count)]))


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
def export(outliner: Outliner, sketches: Tensor, path: Path) -> None:
    looks, stream = Looks(outliner).eval(), io.BytesIO()
    crops = sketches[:2000, ..., :3]
    looks.condense(crops)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            looks.eval(),
            (crops[:2],),
            stream,  # type: ignore[arg-type]
            input_names=["crops"],
            output_names=["features"],
            dynamic_axes={"crops": {0: "birds"}, "features": {0: "birds"}},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(stream.getvalue())
    model.graph.output[0].type.tensor_type.shape.dim[1].dim_value = looks(crops[:2]).shape[1]
    model.doc_string = CREDITS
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
    drawn = draw(Path(sys.argv[1]), SKETCHES)
    export(train(drawn, STEPS), drawn, BUNDLED)
