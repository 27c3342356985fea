"""The project's own detector: a small, fully convolutional network that marks each bird's centre on a heat map."""

from __future__ import annotations

from typing import NamedTuple

import timm
import torch
from timm.data import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from timm.layers import ConvNormAct
from torch import Tensor, nn
from torch.nn import functional

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
STRIDE = 4  #: pixels to a cell of the output maps
_RARE = -4.0  #: the logit that an untrained cell starts from, since nearly all are background


class Maps(NamedTuple):
    """What the network sees in a batch. Each is [batch, channels, rows, columns]."""

    heat: Tensor  #: the logit that a bird is centred in the cell
    box: Tensor  #: dx, dy from the cell's middle to the bird's centre, then log width and log height, all in cells
    classes: Tensor | None  #: class logits, where there is more than one class
    features: Tensor  #: the backbone's own features, at a stride of 16


def _separable(channels: int, out: int) -> nn.Module:
    return nn.Sequential(ConvNormAct(channels, channels, 3, groups=channels), ConvNormAct(channels, out))


def _doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0)


class Network(nn.Module):
    """MobileNetV4 down to a stride of 16, under a thin feature pyramid.

    With ``imagenet`` the backbone starts from its published weights, which are downloaded once.
    """

    def __init__(self, classes: int = 1, *, imagenet: bool = False) -> None:
        super().__init__()
        source = timm.create_model(BACKBONE, pretrained=imagenet, features_only=True)
        parts = ("conv_stem", "bn1", "blocks.0", "blocks.1", "blocks.2")
        stem, norm, *stages = (source.get_submodule(name) for name in parts)
        self.backbone = nn.ModuleList([nn.Sequential(stem, norm, nn.ReLU(), stages[0]), *stages[1:]])
        self.coarse = ConvNormAct(96, 64)
        self.middle = _separable(64, 64)
        self.narrow = ConvNormAct(64, 32)
        self.fine = _separable(32, 32)
        self.out = nn.Conv2d(32, 5, 1)
        self.namer: nn.Module | None = None
        self.reset_classes(classes)
        with torch.no_grad():
            nn.init.normal_(self.out.weight, std=0.01)
            self.out.get_parameter("bias").copy_(torch.tensor([_RARE, 0.0, 0.0, 1.5, 1.5]))
            # ImageNet's normalisation moves into the first layer, which saves two passes over the pixels.
            weight = stem.get_parameter("weight")
            weight.div_(torch.tensor(IMAGENET_DEFAULT_STD).view(3, 1, 1))
            norm.get_buffer("running_mean").add_(weight.sum((2, 3)) @ torch.tensor(IMAGENET_DEFAULT_MEAN))

    def reset_classes(self, classes: int) -> None:
        """Forget the classes and start afresh with this many, keeping all that it knows about finding birds."""
        self.namer = None
        if classes > 1:
            self.namer = nn.Sequential(_separable(64, 64), nn.Conv2d(64, classes, 1)).to(self.out.weight.device)

    def forward(self, image: Tensor) -> Maps:
        """``image`` is uint8 RGB, [batch, height, width, 3], with sides that are multiples of 16."""
        fine = self.backbone[0](image.permute(0, 3, 1, 2).float() * (1 / 255))
        middle = self.backbone[1](fine)
        features = self.backbone[2](middle)
        middle = self.middle(middle + _doubled(self.coarse(features)))
        out = self.out(self.fine(fine + _doubled(self.narrow(middle))))
        classes = None if self.namer is None else _doubled(self.namer(middle))
        return Maps(out[:, :1], out[:, 1:], classes, features)
