"""What the network should have said about a crop, and how far off it was."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .network import STRIDE, Maps
from .scenes import UNKNOWN, Scene

MOST_BIRDS = 192  #: in one crop; any more make its background unknown


class Batch(NamedTuple):
    """Crops, with their birds padded to one length."""

    pixels: Tensor  #: uint8 [batch, side, side, 3]
    complete: Tensor  #: bool [batch, rows, columns]
    birds: Tensor  #: [batch, n, 6]: x, y, width and height in cells, class, whether sized. Padding lies far outside

    @classmethod
    def of(cls, crops: list[Scene]) -> Batch:
        cells = len(crops[0].pixels) // STRIDE
        complete = np.ones((len(crops), cells, cells), bool)
        birds = np.empty((len(crops), min(max(1, *(len(crop.boxes) for crop in crops)), MOST_BIRDS), 6), np.float32)
        birds[:] = (-1e3, -1e3, 1, 1, UNKNOWN, 0)
        for index, crop in enumerate(crops):
            rows = np.column_stack([crop.centres / STRIDE, crop.sizes.clip(1) / STRIDE, crop.classes, crop.sized])
            birds[index, : len(rows)] = rows[:MOST_BIRDS]
            if len(rows) > MOST_BIRDS:
                complete[index] = False
            elif crop.complete is not None:
                complete[index] = crop.complete[STRIDE // 2 :: STRIDE, STRIDE // 2 :: STRIDE]
        return cls(*map(torch.from_numpy, (np.stack([crop.pixels for crop in crops]), complete, birds)))


def loss(maps: Maps, batch: Batch) -> Tensor:
    """A focal loss on the heat map, and losses on the box and the class near each centre."""
    count, rows, columns = batch.complete.shape
    middles = torch.arange(rows, device=batch.birds.device) + 0.5

    # Each cell answers for the bird that is nearest, in units of that bird's own spread.
    x, y, width, height = batch.birds[..., :4].unbind(-1)
    spread = ((width * height).sqrt() / 6).clamp(min=0.6)[..., None]
    across, down = ((x[..., None] - middles) / spread) ** 2, ((y[..., None] - middles) / spread) ** 2
    distance, owner = (down[..., :, None] + across[..., None, :]).min(1)
    bird = batch.birds.gather(1, owner.view(count, -1, 1).expand(-1, -1, 6)).view(count, rows, columns, 6)
    dx, dy, named, sized = bird[..., 0] - middles, bird[..., 1] - middles[:, None], bird[..., 4].long(), bird[..., 5]
    nearness = torch.exp(-distance / 2)

    # Marks are seldom dead centre, so the network may choose its peak among the cells around one.
    logit = maps.heat[:, 0].float()
    slack = (bird[..., 2] * bird[..., 3]).sqrt().mul(0.15).clamp(min=0.75)
    core = dx**2 + dy**2 <= slack**2
    choices = torch.where(core, logit, -1e4).flatten(1)
    peaks = torch.full_like(x, -1e4).scatter_reduce(1, owner.flatten(1), choices, "amax")
    present = peaks > -1e4
    missed = -(functional.logsigmoid(peaks) * torch.sigmoid(-peaks) ** 2 * present).sum(1)
    background = (1 - nearness) ** 4 * (~core & (batch.complete | (nearness > 0.1)))
    invented = -(functional.logsigmoid(-logit) * torch.sigmoid(logit) ** 2 * background).sum((1, 2))
    birds = present.sum(1).clamp(min=2)
    share = birds.rsqrt()  # or a few crowded crops would drown out the lone birds and the empty ground

    near = nearness * (nearness > 0.2) * share[:, None, None]
    wanted = torch.stack([dx, dy, bird[..., 2].log(), bird[..., 3].log()], 1)
    error = (maps.box.float() - wanted).abs()
    total = ((missed + invented) * share).sum() / (birds * share).sum() + 0.25 * _mean(error[:, :2].sum(1), near)
    total = total + 0.5 * _mean(error[:, 2:].sum(1), near * sized)
    if maps.classes is not None:
        wrong = functional.cross_entropy(
            maps.classes.float(), named, ignore_index=UNKNOWN, reduction="none", label_smoothing=0.02
        )
        total = total + _mean(wrong, near * (named != UNKNOWN))
    return total


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / weights.sum().clamp(min=1)
