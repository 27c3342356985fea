"""The network that describes a bird. Only ``make_network`` needs this module, and PyTorch with it.

It outlines the bird, turns it to lie level, takes the ground away, and describes what is left.
"""

from __future__ import annotations

from typing import NamedTuple

import timm
import torch
from timm.data import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from torch import Tensor, nn
from torch.nn import functional

from ..network import BACKBONE
from .blocks import BLOCKS
from .sketches import PIXELS

_GREY = 110  #: what the ground becomes
_PLACES = (torch.arange(PIXELS) + 0.5) / (PIXELS / 2) - 1  #: of a crop's pixels, from -1 to 1
_RADII = torch.hypot(_PLACES, _PLACES[:, None])
_MIDDLE = slice(7, PIXELS - 7)


def _layer(channels: int, out: int, stride: int = 1) -> nn.Module:
    return nn.Sequential(nn.Conv2d(channels, out, 2 + stride, stride, 1, bias=False), nn.BatchNorm2d(out), nn.ReLU())


def _doubled(maps: Tensor) -> Tensor:
    return functional.interpolate(maps, scale_factor=2.0)


class Outliner(nn.Module):
    """From [n, 3, PIXELS, PIXELS] to two logit maps of half the size: the thing in the middle, and it if a bird."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = _layer(4, 16, 2)
        self.middle = _layer(16, 32, 2)
        self.coarse = nn.Sequential(_layer(32, 48, 2), _layer(48, 48), _layer(48, 32))
        self.narrow = _layer(32, 16)
        self.out = nn.Sequential(_layer(16, 16), nn.Conv2d(16, 2, 1))

    def forward(self, crops: Tensor) -> Tensor:
        light = torch.log(crops + 24)
        light = 3 * (light - light.mean((1, 2, 3), keepdim=True))
        nearness = 0 * light[:, :1] + 2 * torch.exp(-4 * _RADII**2)
        fine = self.fine(torch.cat([light, nearness], 1).contiguous(memory_format=torch.channels_last))
        middle = self.middle(fine)
        return self.out(fine + _doubled(self.narrow(middle + _doubled(self.coarse(middle)))))


class Pose(NamedTuple):
    """The ellipse that fits each bird's mask. Each field is [n, 1, 1]."""

    x: Tensor
    y: Tensor
    cos: Tensor
    sin: Tensor
    length: Tensor  #: the standard deviation along the bird
    breadth: Tensor

    @classmethod
    def of(cls, masks: Tensor) -> Pose:
        weights = masks**2 + 1e-5
        weights = weights / weights.sum((1, 2), keepdim=True)

        def mean(values: Tensor) -> Tensor:
            return (values * weights).sum((1, 2), keepdim=True)

        x, y = mean(_PLACES), mean(_PLACES[:, None])
        dx, dy = _PLACES - x, _PLACES[:, None] - y
        xx, yy, xy = mean(dx * dx), mean(dy * dy), mean(dx * dy)
        stretch = ((xx - yy) ** 2 + 4 * xy**2 + 1e-12).sqrt()
        doubled = ((xx - yy) / stretch).clamp(-1, 1)  # the cosine of twice the heading
        cos, sin = ((1 + doubled) / 2).sqrt(), ((1 - doubled) / 2).sqrt() * torch.where(xy < 0, -1.0, 1.0)
        return cls(x, y, cos, sin, *(((xx + yy + side * stretch) / 2).clamp(1e-4).sqrt() for side in (1, -1)))

    def cut(self, crops: Tensor, along: Tensor | float, across: Tensor | float, rows: int, columns: int) -> Tensor:
        """The part of each crop that reaches so far from the bird's middle, with the bird lying level."""
        u, v = torch.linspace(-1, 1, columns) * along, torch.linspace(-1, 1, rows)[:, None] * across
        grid = torch.stack([self.x + u * self.cos - v * self.sin, self.y + u * self.sin + v * self.cos], -1)
        return functional.grid_sample(crops, grid, padding_mode="border", align_corners=False)


class Looks(nn.Module):
    """From RGB bytes as [n, PIXELS, PIXELS, 3] to the figures of ``BLOCKS``, side by side."""

    def __init__(self, outliner: Outliner) -> None:
        super().__init__()
        self.outliner = outliner
        source = timm.create_model(BACKBONE, pretrained=True)
        self.backbone = nn.Sequential(*(source.get_submodule(name) for name in ("conv_stem", "bn1", "blocks")))
        self.summary: nn.Module = nn.Identity()  # until ``condense``

    def condense(self, crops: Tensor) -> None:
        """Keep only the directions in which the ImageNet features of these birds differ most."""
        features = torch.cat([self._cut_out(*self._outline(batch)[:3]) for batch in crops.split(250)])
        mean, spread = features.mean(0), features.std(0) + 0.3 * features.std(0).mean()
        axes = torch.linalg.svd((features - mean) / spread, full_matrices=False)[2][: BLOCKS["cut-out"].width] / spread
        self.summary = nn.Linear(*axes.shape[::-1])
        self.summary.load_state_dict({"weight": axes, "bias": -axes @ mean})

    def forward(self, crops: Tensor) -> Tensor:
        pixels, masks, pose, birdness = self._outline(crops)
        light = torch.log(pixels + 16)
        build = [pose.length.log(), pose.breadth.log(), (masks.sum((1, 2), keepdim=True) + 10).log(), birdness]
        figures = {
            "cut-out": self._cut_out(pixels, masks, pose),
            "build": torch.cat(build, 1).flatten(1),
            "pattern": _pattern(pose.cut(light, 2.4 * pose.length, 1.3 * pose.breadth, 9, 24)),
            "colours": _colours(pixels[..., _MIDDLE, _MIDDLE]),
            "spots": _spots(light[:, 2:, _MIDDLE, _MIDDLE]),
        }
        return torch.cat([figures[name] for name in BLOCKS], 1)

    def _outline(self, crops: Tensor) -> tuple[Tensor, Tensor, Pose, Tensor]:
        pixels = crops.permute(0, 3, 1, 2).float()
        logits = (self.outliner(pixels) + self.outliner(pixels.flip(2, 3)).flip(2, 3)) / 2
        masks, birds = functional.interpolate(logits, scale_factor=2.0, mode="bilinear").sigmoid().unbind(1)
        birdness = birds.sum((1, 2), keepdim=True) / (masks.sum((1, 2), keepdim=True) + 1)
        return pixels, masks, Pose.of(masks), birdness

    def _cut_out(self, pixels: Tensor, masks: Tensor, pose: Pose) -> Tensor:
        alone = _GREY + (pixels - _GREY) * (3 * masks[:, None]).clamp(0, 1)
        mean, spread = (torch.tensor(values).view(3, 1, 1) for values in (IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD))
        level = functional.interpolate(
            pose.cut((alone / 255 - mean) / spread, 0.8, 0.45, 32, 40), (32, 64), mode="bilinear"
        )
        # Which end is the head is not known, so it is seen both ways round.
        return self.summary((self.backbone(level) + self.backbone(level.flip(2, 3))).mean((2, 3)))


def _pattern(body: Tensor) -> Tensor:
    """Light, dark and warmth from one end of the bird to the other, whichever end is which."""
    grey = body.mean(1)
    grey = grey - grey[:, 3:6, 7:17].mean((1, 2), keepdim=True)
    back, warmth = grey[:, 2:7], (body[:, 0] - body[:, 2])[:, 2:7]
    lines = [back.amin(1), back.amax(1), back.mean(1), grey[:, 4] - (grey[:, 0] + grey[:, 8]) / 2, warmth.mean(1)]
    profile = functional.avg_pool1d(torch.stack(lines, 1), 2)
    one, other = profile[..., :6], profile[..., 6:].flip(2)
    return torch.cat([torch.minimum(one, other), torch.maximum(one, other)], 1).flatten(1)


def _colours(pixels: Tensor) -> Tensor:
    """Histograms of brightness by saturation, of the crop's middle and of a ring around that."""
    pixels, radii = pixels[..., 5:-5, 5:-5].flatten(2), _RADII[_MIDDLE, _MIDDLE][5:-5, 5:-5].flatten()
    brightness = torch.exp(-(((pixels.mean(1, keepdim=True) - torch.linspace(25, 240, 8)[:, None]) / 23) ** 2))
    saturation = pixels.amax(1, keepdim=True) - pixels.amin(1, keepdim=True)
    saturation = torch.exp(-(((saturation - torch.tensor([0.0, 32, 64, 105])[:, None]) / 22) ** 2)).transpose(1, 2)
    zones = (torch.exp(-((radii / 0.19) ** 2)), torch.exp(-(((radii - 0.3) / 0.15) ** 2)))
    return torch.cat([((brightness * (zone / zone.sum())) @ saturation).flatten(1) for zone in zones], 1).sqrt()


def _spots(light: Tensor) -> Tensor:
    """How strong the dark and the light spots of three sizes are: caps, bills and wing tips that an outline misses."""
    radii = _RADII[_MIDDLE, _MIDDLE].flatten()
    zones = torch.stack([(radii < radius) / (radii < radius).sum() for radius in (0.26, 0.45, 0.63)], 1)
    both = torch.cat([light, -light], 1)

    def grown(maps: Tensor, steps: int) -> Tensor:
        for _ in range(steps):
            maps = functional.max_pool2d(maps, 3, 1, 1)
        return maps

    spots = torch.cat([-grown(-grown(both, steps), steps) - both for steps in (1, 2, 4)], 1).flatten(2)
    squares = spots * spots
    return torch.cat([spots @ zones, ((squares * squares) @ zones).sqrt().sqrt()], 1).flatten(1)
