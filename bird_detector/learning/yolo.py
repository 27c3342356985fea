"""YOLOv4 (Bochkovskiy, Wang and Liao, 2020): timm's CSPDarknet53 under SPP and PANet, with nine anchors."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import timm
import torch
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans2
from timm.layers import ConvNormAct, make_divisible
from timm.models.cspnet import model_cfgs
from torch import Tensor, nn
from torch.nn import functional
from torchvision.ops import box_convert, complete_box_iou_loss

from ..spec.card import Card
from .export import write
from .fit import Centres, downloading_weights
from .loss import Batch
from .network import STRIDE
from .scenes import UNKNOWN

BACKBONE = "cspdarknet53.ra_in1k"
CREDITS = "Backbone: CSPDarknet53 trained on ImageNet by Ross Wightman (timm), Apache-2.0."
STRIDES = (8, 16, 32)
_REACH = (1.2, 1.1, 1.05)  #: how far past its cell a centre may lie, at each stride
_ALIKE_IOU, _IGNORED_IOU = 0.213, 0.7  #: the paper's limits for further anchors, and for boxes that are not wrong


def anchors(sizes: NDArray[np.floating], seed: int = 0) -> NDArray[np.float32]:
    """Nine widths and heights by k-means on the labels' own, the smallest first. Logarithms make the error relative."""
    rng = np.random.default_rng(seed)
    # The crops are magnified a little, which also gives nine distinct anchors to labels of one size.
    sample = np.log(rng.choice(sizes.clip(1), 3000)) + rng.normal(0, 0.15, (3000, 1))
    means = np.exp(kmeans2(sample, 9, iter=30, minit="++", rng=rng)[0])
    return means[np.argsort(means.prod(axis=1))].astype(np.float32)


def _conv(channels: int, out: int, size: int = 1, stride: int = 1) -> nn.Module:
    return ConvNormAct(channels, out, size, stride, act_layer=nn.LeakyReLU, act_kwargs={"negative_slope": 0.1})


def _alternating(channels: int, out: int, count: int) -> nn.Module:
    """1 x 1 and 3 x 3 layers in turn."""
    rest = (_conv(2 * out, out) if i % 2 else _conv(out, 2 * out, 3) for i in range(count - 1))
    return nn.Sequential(_conv(channels, out), *rest)


class YoloV4(nn.Module):
    """``width`` scales every layer's channels. Only the full width has ImageNet weights, which are downloaded once."""

    anchors: Tensor

    def __init__(self, classes: int, sizes: NDArray[np.float32], width: float = 1, imagenet: bool = False) -> None:
        super().__init__()
        self.register_buffer("anchors", torch.tensor(sizes).view(3, 3, 2))
        plan = model_cfgs[BACKBONE.partition(".")[0]]
        widths = tuple(make_divisible(full * width) for full in (32, 64, 128, 256, 512, 1024))
        self.backbone = timm.create_model(
            BACKBONE,
            pretrained=imagenet,
            features_only=True,
            out_indices=(3, 4, 5),
            stem=dataclasses.replace(plan.stem, out_chs=widths[0]),
            stages=dataclasses.replace(plan.stages, out_chs=widths[1:]),
        )
        taps, necks = widths[3:], widths[2:5]
        self.before_pools = _alternating(taps[2], necks[2], 3)
        self.after_pools = _alternating(4 * necks[2], necks[2], 3)
        self.lateral = nn.ModuleList(_conv(taps[i], necks[i]) for i in range(2))
        self.up = nn.ModuleList(_conv(necks[i + 1], necks[i]) for i in range(2))
        self.after_up = nn.ModuleList(_alternating(2 * necks[i], necks[i], 5) for i in range(2))
        self.down = nn.ModuleList(_conv(necks[i], necks[i + 1], 3, 2) for i in range(2))
        self.after_down = nn.ModuleList(_alternating(2 * necks[i + 1], necks[i + 1], 5) for i in range(2))
        lasts = [nn.Conv2d(2 * neck, 3 * (5 + classes), 1) for neck in necks]
        self.heads = nn.ModuleList(
            nn.Sequential(_conv(n, 2 * n, 3), last) for n, last in zip(necks, lasts, strict=True)
        )
        with torch.no_grad():
            for last in lasts:
                nn.init.normal_(last.weight, std=0.01)
                last.get_parameter("bias").copy_(torch.tensor([0, 0, 0, 0, -4.5, *[4.0 / classes] * classes] * 3))

    def forward(self, image: Tensor) -> list[Tensor]:
        """From uint8 [batch, height, width, 3], each stride's [batch, 3, rows, columns, 5 + classes].

        The last axis holds a box's centre and size in pixels, then the logits of its being a bird, and of each class.
        """
        levels = self.backbone((image.permute(0, 3, 1, 2).float() - 115) * (1 / 58))
        top = self.before_pools(levels[2])
        pools = [functional.max_pool2d(top, size, 1, size // 2) for size in (13, 9, 5)]
        levels[2] = self.after_pools(torch.cat([*pools, top], 1))
        for i in (1, 0):
            above = functional.interpolate(self.up[i](levels[i + 1]), scale_factor=2.0)
            levels[i] = self.after_up[i](torch.cat([self.lateral[i](levels[i]), above], 1))
        for i in (0, 1):
            levels[i + 1] = self.after_down[i](torch.cat([self.down[i](levels[i]), levels[i + 1]], 1))
        return [self.boxes(head(levels[i]), i) for i, head in enumerate(self.heads)]

    def boxes(self, raw: Tensor, level: int) -> Tensor:
        count, _, rows, columns = raw.shape
        raw = raw.reshape(count, 3, -1, rows, columns).permute(0, 1, 3, 4, 2)
        across, down = (torch.arange(side, device=raw.device) for side in (columns, rows))
        cells = torch.stack(torch.meshgrid(across, down, indexing="xy"), -1)
        centres = (cells + 0.5 + (raw[..., :2].sigmoid() - 0.5) * _REACH[level]) * STRIDES[level]
        sizes = raw[..., 2:4].clamp(-4, 4).exp() * self.anchors[level, :, None, None]
        return torch.cat([centres, sizes, raw[..., 4:]], -1)


def build(classes: int, sizes: NDArray[np.floating], width: float, seed: int) -> YoloV4:
    """For birds of these widths and heights."""
    with downloading_weights():
        return YoloV4(classes, anchors(sizes, seed), width, imagenet=width == 1)


def _corners(boxes: Tensor) -> Tensor:
    return box_convert(boxes[..., :4], "cxcywh", "xyxy")


def _iou(a: Tensor, b: Tensor) -> Tensor:
    """Of boxes given by centre and size, which broadcast."""
    shared = ((a[..., 2:4] + b[..., 2:4]) / 2 - (a[..., :2] - b[..., :2]).abs()).clamp(min=0)
    area = shared.minimum(a[..., 2:4].minimum(b[..., 2:4])).prod(-1)
    return area / (a[..., 2:4].prod(-1) + b[..., 2:4].prod(-1) - area)


def yolo_loss(levels: Sequence[Tensor], sizes: Tensor, batch: Batch) -> Tensor:
    """Complete IoU on the boxes, and cross-entropy on birds and classes. ``sizes`` are the anchors."""
    boxes, side = batch.birds[..., :4] * STRIDE, batch.pixels.shape[1]
    inside = ((boxes[..., :2] >= 0) & (boxes[..., :2] < side)).all(-1, keepdim=True)
    alike = _iou(functional.pad(boxes[..., None, 2:], (2, 0)), functional.pad(sizes.view(9, 2), (2, 0)))
    answers = ((alike > _ALIKE_IOU) | (alike == alike.amax(-1, keepdim=True))) & inside
    total = boxes.new_zeros(())
    for level, stride, chosen in zip(levels, STRIDES, answers.split(3, -1), strict=True):
        crop, bird, anchor = chosen.nonzero().unbind(1)
        wanted, (named, sized) = boxes[crop, bird], batch.birds[crop, bird, 4:].unbind(1)
        column, row = (wanted[:, :2] // stride).long().unbind(1)
        given = level[crop, anchor, row, column]
        wanted = torch.cat([wanted[:, :2], torch.where(sized[:, None] > 0, wanted[:, 2:], given[:, 2:4].detach())], 1)
        total = total + complete_box_iou_loss(_corners(given), _corners(wanted), "sum")
        classes = functional.one_hot(named[named != UNKNOWN].long(), level.shape[-1] - 5).float()
        total = total + functional.binary_cross_entropy_with_logits(
            given[named != UNKNOWN, 5:], classes, reduction="sum"
        )

        step = stride // STRIDE
        near = _iou(level.detach()[..., None, :4], boxes[:, None, None, None]).amax(-1) > _IGNORED_IOU
        taught = (batch.complete[:, None, step // 2 :: step, step // 2 :: step] & ~near).float()
        present = torch.zeros_like(taught)
        present[crop, anchor, row, column] = taught[crop, anchor, row, column] = 1
        total = total + functional.binary_cross_entropy_with_logits(level[..., 4], present, taught, reduction="sum")
    return total / answers.sum().clamp(min=len(boxes))


class YoloMethod(Centres):
    """The crops, optimiser and schedule are those of the project's own network."""

    def loss(self, network: nn.Module, batch: Batch, device: torch.device) -> Tensor:
        batch = Batch(*(part.to(device, non_blocking=True) for part in batch))
        return yolo_loss(network(batch.pixels), network.get_buffer("anchors"), batch)


class _Deployed(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        rows = torch.cat([level.flatten(1, 3) for level in self.network(image)], 1)
        left, top, right, bottom = _corners(rows).unbind(-1)
        height, width = image.shape[1:3]
        boxes = torch.stack([left / width, top / height, right / width, bottom / height], -1)
        return boxes[:, :, None], rows[..., 4:5].sigmoid() * rows[..., 5:].sigmoid()


def export_yolo(network: nn.Module, card: Card, path: Path) -> Card:
    """With the outputs that other YOLOv4 models have."""
    sizes = network.get_buffer("anchors").view(9, 2).double().round(decimals=1).tolist()
    card = dataclasses.replace(card, layout="yolov4", details={**card.details, "anchors": sizes})
    write(_Deployed(network), card, {"boxes": {1: "candidates"}, "confs": {1: "candidates"}}, path)
    return card
