"""The network that describes a bird. Only ``make_network`` needs this module, and PyTorch with it.

It outlines the bird, turns it to lie level, and describes what is inside the outline.
"""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..network import Network
from .sketches import PIXELS

_PLACES = (torch.arange(PIXELS) + 0.5) / (PIXELS / 2) - 1  #: of a crop's pixels, from -1 to 1
_RADII = torch.hypot(_PLACES, _PLACES[:, None])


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
        return functional.grid_sample(crops, grid, align_corners=False)


class Looks(nn.Module):
    """From RGB bytes as [n, PIXELS, PIXELS, 3] to the figures of ``BLOCKS``, side by side, and the birds' masks."""

    def __init__(self, outliner: Outliner, detector: Network, imagenet: Network) -> None:
        super().__init__()
        self.outliner, self.detector, self.imagenet = outliner, detector.backbone, imagenet.backbone

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor]:
        pixels = crops.permute(0, 3, 1, 2).float()
        logits = self.outliner(pixels)
        masks, birds = functional.interpolate(logits, scale_factor=2.0, mode="bilinear").sigmoid().unbind(1)
        pose, area = Pose.of(masks), masks.sum((1, 2), keepdim=True)
        build = [pose.length.log(), pose.breadth.log(), (area + 10).log(), birds.sum((1, 2), keepdim=True) / (area + 1)]
        body = pose.cut(pixels, 2.4 * pose.length, 1.3 * pose.breadth, 9, 24)
        level, mask = pose.cut(torch.cat([pixels / 255, masks[:, None]], 1), 0.85, 0.55, 32, 48).split(3, 1)
        # Which end is the head is not known, so the detector sees it both ways round.
        seen = _inside(self.detector, level, mask) + _inside(self.detector, level.flip(2, 3), mask.flip(2, 3))
        figures = [
            torch.cat(build, 1).flatten(1),
            _pattern(torch.log(body + 16)),
            _colours(body[..., 2:7, 3:21].flatten(2)),
            seen,
            _inside(self.imagenet, functional.interpolate(level, scale_factor=1.5, mode="bilinear"), mask),
        ]
        return torch.cat(figures, 1), masks


def _inside(backbone: nn.ModuleList, maps: Tensor, mask: Tensor) -> Tensor:
    """The mean features of each stage, under the mask."""
    means, mask = [], functional.interpolate(mask, maps.shape[2:], mode="bilinear")
    mask = functional.avg_pool2d(mask, 2) + 1e-4
    for stage in backbone:
        maps, mask = stage(maps), functional.avg_pool2d(mask, 2, ceil_mode=True)
        means.append((maps * mask).sum((2, 3)) / mask.sum((2, 3)))
    return torch.cat(means, 1)


def _pattern(body: Tensor) -> Tensor:
    """Light, dark and warmth from one end of the bird to the other, whichever end is which."""
    grey = body.mean(1)
    grey = grey - grey[:, 3:6, 7:17].mean((1, 2), keepdim=True)
    back, warmth = grey[:, 2:7], (body[:, 0] - body[:, 2])[:, 2:7]
    lines = [back.amin(1), back.amax(1), back.mean(1), grey[:, 4] - (grey[:, 0] + grey[:, 8]) / 2, warmth.mean(1)]
    profile = functional.avg_pool1d(torch.stack(lines, 1), 2)
    one, other = profile[..., :6], profile[..., 6:].flip(2)
    return torch.cat([torch.minimum(one, other), torch.maximum(one, other)], 1).flatten(1)


def _colours(back: Tensor) -> Tensor:
    """Of [n, 3, pixels]: a histogram of brightness by saturation, and the mean and spread of three tones."""
    brightness = torch.exp(-(((back.mean(1, keepdim=True) - torch.linspace(25, 240, 8)[:, None]) / 23) ** 2))
    saturation = back.amax(1, keepdim=True) - back.amin(1, keepdim=True)
    saturation = torch.exp(-(((saturation - torch.tensor([0.0, 32, 64, 105])[:, None]) / 22) ** 2))
    histogram = (brightness @ saturation.transpose(1, 2)).flatten(1) / back.shape[2]
    tones = torch.tensor([[0.3, 0.4, 0.3], [1, -1, 0], [0, -1, 1]]) @ torch.log(back + 16)
    return torch.cat([histogram.sqrt(), tones.mean(2), tones.std(2)], 1)
