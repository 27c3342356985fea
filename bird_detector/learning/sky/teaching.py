"""How the sky network is taught, stored and taken up again."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from numpy.random import Generator
from torch import Tensor, nn

from ...pipelines.video.finding import METHOD, STILL_MAP
from ...spec.card import Card
from ..export import LAYOUT, restore, write
from ..fit import Centres, Plan
from ..loss import Batch, loss
from ..network import STRIDE, Maps
from ..scenes import Scene
from .crops import Props, StackCropper
from .network import SkyNetwork

_SIZES = (96, 96, 96, 128)  #: of crops. The larger show what the network sees far from any edge
_TILE = 1344  #: six of them cover 4K with the least to spare


@dataclass(frozen=True)
class Draw:
    """Batches whose first crops are single frames."""

    cropper: StackCropper
    count: int
    stills: int
    sizes: Sequence[int] = _SIZES

    def __call__(self, rng: Generator) -> tuple[Batch, int]:
        size = self.sizes[rng.integers(len(self.sizes))]
        return Batch.of([self.cropper.draw(size, i < self.stills, rng) for i in range(self.count)]), self.stills


@dataclass(frozen=True)
class SkyMethod(Centres):
    props: Props
    method: str = "temporal"  #: which also keeps up its skill on single frames

    def batches(self, scenes: Sequence[Scene], plan: Plan) -> Callable[[Generator], Any]:
        stills = plan.batch // 8 if self.method == "temporal" else plan.batch
        return Draw(StackCropper(scenes, self.props), plan.batch, stills)

    def loss(self, network: nn.Module, batch: Any, device: torch.device) -> Tensor:
        crops, stills = Batch(*(part.to(device, non_blocking=True) for part in batch[0])), batch[1]
        heat, box = network(crops.pixels)
        return loss(Maps(torch.cat([heat[:stills, 1:], heat[stills:, :1]]), box, None, box), crops)


class _Deployed(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        heat, box = self.network(image)
        return heat.sigmoid(), box


def export_sky(network: nn.Module, card: Card, method: str, path: Path) -> Card:
    details = {"stride": STRIDE, METHOD: method, STILL_MAP: 1}
    card = dataclasses.replace(card, layout=LAYOUT, tile=_TILE, details=details)
    write(_Deployed(network), card, {name: {2: "rows", 3: "columns"} for name in ("heat", "box")}, path)
    return card


def load_sky(path: Path) -> tuple[SkyNetwork, Card]:
    return restore(path, lambda card: SkyNetwork(), "'sky', or a model trained from it")
