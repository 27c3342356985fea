"""How the sky network is taught, stored and taken up again."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from ...pipelines.video.finding import METHOD, STILL_MAP
from ...spec.card import Card
from ..export import LAYOUT, restore, write
from ..fit import Centres, Plan
from ..loss import Batch, loss
from ..network import STRIDE, Maps
from ..scenes import Scene
from ..yolo import YoloMethod
from .crops import Props, StackCropper
from .network import SkyNetwork

_SIZES = (96, 96, 96, 128)  #: of crops. The larger show what the network sees far from any edge
_LOGITS = (0.5, 3.0)  #: of the least and the most plain of birds: scores of 0.62 and 0.95
FAINTEST_SCORE = round(1 / (1 + math.exp(-_LOGITS[0])), 2)
_GRADING, _ALARMS = 0.12, 1.0  #: the weights of two further losses
_TILE = 1344  #: six of them cover 4K with the least to spare


@dataclass(frozen=True)
class _Draw:
    """Batches whose first crops are single frames, with how plain each bird is, and which crops are drawn."""

    cropper: StackCropper
    count: int
    stills: int

    def __call__(self, rng: Generator) -> tuple[Batch, int, Tensor, Tensor]:
        size = _SIZES[rng.integers(len(_SIZES))]
        crops = [self.cropper.draw(size, i < self.stills, rng) for i in range(self.count)]
        batch = Batch.of([crop.scene for crop in crops])
        most = batch.birds.shape[1]
        plain = torch.tensor([(crop.plain + [0.0] * most)[:most] for crop in crops])
        return batch, self.stills, plain, torch.tensor([crop.drawn for crop in crops])


@dataclass(frozen=True)
class Drawing(Centres):
    """Crops of real patches and of scenery, which is drawn anew for each round."""

    method: str
    count: int  #: of pieces of scenery, and of drawn birds
    backdrops: Sequence[Scene]  #: patches that are sure to hold no bird
    rng: Generator

    def props(self) -> Props:
        return Props.drawn(self.count, self.backdrops, self.rng)

    def stills(self, batch: int) -> int:
        return 0 if self.method == "temporal" else batch

    def batches(self, scenes: Sequence[Scene], plan: Plan) -> Callable[[Generator], Any]:
        return _Draw(StackCropper(scenes, self.props()), plan.batch, self.stills(plan.batch))


class YoloDrawing(Drawing):
    def loss(self, network: nn.Module, batch: Any, device: torch.device) -> Tensor:
        return YoloMethod().loss(network, batch[0], device)


@dataclass(frozen=True)
class SkyDrawing(Drawing):
    network: SkyNetwork

    def props(self) -> Props:
        """Scenery that the network now mistakes for birds is shown more often."""
        props, heat = super().props(), []
        for start in range(0, self.count, 32):
            pixels = np.stack([scene.pixels for scene in props.scenery[start : start + 32]])
            with torch.no_grad():
                maps = self.network(torch.from_numpy(pixels).to(self.network.offsets.device))[0]
            heat += maps[:, 0].amax((1, 2)).sigmoid().tolist()
        weighted = [replace(scene, weight=1 + 30 * h**2) for scene, h in zip(props.scenery, heat, strict=True)]
        return replace(props, scenery=weighted)

    def stills(self, batch: int) -> int:
        return super().stills(batch) or batch // 8  # so that one model serves every method

    def loss(self, network: nn.Module, batch: Any, device: torch.device) -> Tensor:
        crops, stills = Batch(*(part.to(device, non_blocking=True) for part in batch[0])), batch[1]
        heat, box = network(crops.pixels)
        heat = torch.cat([heat[:stills, 1:], heat[stills:, :1]])
        plain, drawn = batch[2].to(device), batch[3].to(device)
        alarms = _worst_alarms(heat[stills:], crops.birds[stills:])[drawn[stills:]].sum() / len(heat)
        return loss(Maps(heat, box, None, box), crops) + _GRADING * _misgrading(heat, crops, plain) + _ALARMS * alarms


def _worst_alarms(heat: Tensor, birds: Tensor) -> Tensor:
    """The cost of each crop's best score away from its birds. A 4K frame holds far more sky to a bird than a crop."""
    middles = torch.arange(heat.shape[-1], device=heat.device) + 0.5
    reach = birds[..., 2:4].amax(-1, keepdim=True) / 2
    across, down = (((birds[..., axis, None] - middles).abs() < reach).float() for axis in (0, 1))
    near = down.transpose(1, 2) @ across > 0
    return functional.softplus(heat[:, 0].masked_fill(near, -20).amax((1, 2)))


def _misgrading(heat: Tensor, crops: Batch, plain: Tensor) -> Tensor:
    """A bird's score is taught to rise with how plain it is, so that the best scores go to the surest birds."""
    side, cells = heat.shape[-1], crops.birds[..., :2]
    crop, bird = ((cells >= 0) & (cells < side)).all(-1).nonzero().unbind(1)
    column, row = cells[crop, bird].long().unbind(1)
    peaks = functional.max_pool2d(heat, 3, 1, 1)[crop, 0, row, column]
    wanted = _LOGITS[0] + plain[crop, bird] * (_LOGITS[1] - _LOGITS[0])
    return functional.smooth_l1_loss(peaks, wanted, reduction="sum", beta=0.5) / max(len(peaks), 1)


class _Deployed(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        heat, box = self.network(image)
        return heat.sigmoid(), box


def export_sky(network: nn.Module, card: Card, method: str, path: Path) -> Card:
    details = {"stride": STRIDE, METHOD: method, STILL_MAP: 1}
    card = replace(card, layout=LAYOUT, tile=_TILE, details=details)
    write(_Deployed(network), card, {name: {2: "rows", 3: "columns"} for name in ("heat", "box")}, path)
    return card


def load_sky(path: Path) -> tuple[SkyNetwork, Card]:
    return restore(path, lambda card: SkyNetwork(), "'sky', or a model trained from it")
