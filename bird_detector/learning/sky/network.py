"""The network for birds in flight: small enough for 4K video on a laptop, at about 800 multiplications a pixel."""

from __future__ import annotations

import torch
from timm.layers import ConvNormAct
from torch import Tensor, nn
from torch.nn import functional

from ..network import STRIDE

_LEVELS = 16  #: grey levels to a unit of the first layer
_RARE = -4.0


class SkyNetwork(nn.Module):
    """It marks birds' centres on two heat maps: one for stacks of three frames, and one for single frames.

    They are two because a speck that never moves is a bird in a single frame, and dirt or a lamp in a stack.
    """

    def __init__(self) -> None:
        super().__init__()
        self.kernels = nn.Parameter(torch.randn(8, 3, 4, 4) * 0.2)
        self.offsets = nn.Parameter(torch.zeros(8))
        self.fine = nn.Sequential(ConvNormAct(8, 24, 3, 2), ConvNormAct(24, 32, 3, 2), ConvNormAct(32, 32, 3))
        self.wide = nn.Sequential(
            ConvNormAct(32, 40, 3, 2), ConvNormAct(40, 40, 3), ConvNormAct(40, 40, 3, dilation=2), ConvNormAct(40, 32)
        )
        self.mix = ConvNormAct(32, 32, 3)
        self.out = nn.Conv2d(32, 4 * 6, 1)  # each of its cells answers for 2 x 2 of the maps'
        with torch.no_grad():
            self.kernels[:3, :2] *= 0.1  # some start on shape alone, and some on change alone
            self.kernels[5:, 2] *= 0.1
            nn.init.normal_(self.out.weight, std=0.01)
            start = torch.tensor([_RARE, _RARE, 0, 0, *torch.tensor([24 / STRIDE] * 2).log()])
            self.out.get_parameter("bias").copy_(start.repeat_interleave(4))

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        """From uint8 [batch, height, width, 3], with sides that are multiples of 16: both maps' logits, and boxes."""
        # The first layer sees the two changes and the frame's detail, so never the sky's brightness. It saturates,
        # so that a faint bird and a black one look more alike.
        since, until, detail = self.kernels.split(1, 1)
        now = since + until + detail - detail.mean((2, 3), keepdim=True)
        kernels = torch.cat([-since, now, -until], 1) / _LEVELS
        fine = self.fine(functional.conv2d(image.permute(0, 3, 1, 2).float(), kernels, self.offsets, 2).tanh())
        mixed = self.mix(fine + functional.interpolate(self.wide(fine), scale_factor=2.0))
        out = functional.pixel_shuffle(self.out(mixed), 2)
        return out[:, :2], out[:, 2:]
