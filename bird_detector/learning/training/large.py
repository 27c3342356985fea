"""torchvision's Faster R-CNN and RetinaNet on ResNet-50-FPN, and how they are trained."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import timm
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor, nn
from torchvision import tv_tensors
from torchvision.models import detection
from torchvision.models.detection.backbone_utils import resnet_fpn_backbone
from torchvision.ops import FrozenBatchNorm2d
from torchvision.ops.feature_pyramid_network import LastLevelP6P7
from torchvision.transforms import v2

from ...detectors.torchvision_export import CANDIDATES_A_BIRD, PROPOSALS_A_BIRD
from ..fit import Plan, downloading_weights
from ..scenes import Scene
from .tiles import tile_odds

BACKBONE = "resnet50.a1_in1k"
COCO = {
    "faster-rcnn": detection.FasterRCNN_ResNet50_FPN_Weights.COCO_V1,
    "retinanet": detection.RetinaNet_ResNet50_FPN_Weights.COCO_V1,
}
CREDITS = {
    "imagenet": "Backbone: ResNet-50 trained on ImageNet by Wightman, Touvron and Jégou (timm), Apache-2.0.",
    "coco": "Starting weights: trained on COCO by the torchvision authors.",
}
_DROPS = (0.7, 0.9)  #: how far the run is when the learning rate steps down
_GROUND_A_BIRD = 900  #: square pixels, in the tightest colony

Example = tuple[Tensor, dict[str, Tensor]]


def build(kind: str, classes: int, tile: int, weights: str) -> nn.Module:
    """The first two stages of a pretrained backbone stay as they are, and so does its normalisation."""
    cap = tile**2 // _GROUND_A_BIRD
    shared = {"min_size": tile, "max_size": tile}
    body = {"backbone_name": "resnet50", "weights": None, "norm_layer": FrozenBatchNorm2d, "trainable_layers": 3}
    if kind == "faster-rcnn":
        network = detection.FasterRCNN(
            resnet_fpn_backbone(**body),
            classes + 1,
            rpn_pre_nms_top_n_test=cap * PROPOSALS_A_BIRD,
            rpn_post_nms_top_n_test=cap * PROPOSALS_A_BIRD,
            box_detections_per_img=cap,
            box_batch_size_per_image=min(512, 2 * cap),
            **shared,
        )
    else:
        network = detection.RetinaNet(
            resnet_fpn_backbone(**body, returned_layers=[2, 3, 4], extra_blocks=LastLevelP6P7(256, 256)),
            classes,
            detections_per_img=cap,
            topk_candidates=cap * CANDIDATES_A_BIRD,
            **shared,
        )
    _pretrain(network, kind, weights)
    return network


def _pretrain(network: nn.Module, kind: str, weights: str) -> None:
    with downloading_weights():
        if weights == "coco":
            published = COCO[kind].get_state_dict(progress=False, check_hash=True, weights_only=True)
        else:
            resnet = timm.create_model(BACKBONE, pretrained=True)
            published = {f"backbone.body.{name}": value for name, value in resnet.state_dict().items()}
    own = network.state_dict()  # the layers that name COCO's classes have another shape, and start afresh
    network.load_state_dict({k: v for k, v in published.items() if k not in own or v.shape == own[k].shape}, False)


@dataclass(frozen=True)
class Boxes:
    """Whole tiles, SGD with momentum and a step schedule."""

    tile: int
    first_label: int
    drop: float = 0.1  #: what is left of the learning rate after each step down

    def optimizer(self, network: nn.Module, plan: Plan) -> torch.optim.Optimizer:
        group = {"params": [w for w in network.parameters() if w.requires_grad], "peak": plan.learning_rate}
        return torch.optim.SGD([group], momentum=0.9, weight_decay=plan.weight_decay)

    def rate(self, done: float) -> float:
        return self.drop ** sum(done >= step for step in _DROPS)

    def batches(self, scenes: Sequence[Scene], plan: Plan) -> _Tiles:
        return _Tiles(scenes, tile_odds([scene.classes for scene in scenes], plan.variety.oversample), plan.batch, self)

    def loss(self, network: nn.Module, batch: Sequence[Example], device: torch.device) -> Tensor:
        images = [image.to(device) for image, _ in batch]
        targets = [{name: value.to(device) for name, value in target.items()} for _, target in batch]
        return torch.stack(list(network(images, targets).values())).sum()


@dataclass(frozen=True)
class _Tiles:
    scenes: Sequence[Scene]
    odds: NDArray[np.float64]
    count: int
    method: Boxes

    def __call__(self, generator: Generator) -> list[Example]:
        torch.manual_seed(int(generator.integers(2**32)))
        return [
            self._varied(self.scenes[i], generator) for i in generator.choice(len(self.odds), self.count, p=self.odds)
        ]

    def _varied(self, scene: Scene, generator: Generator) -> Example:
        height, width = scene.pixels.shape[:2]
        angle = 90 * int(generator.integers(4))
        vary = v2.Compose(
            [
                v2.ColorJitter(brightness=0.3, contrast=0.3),
                v2.Pad([0, 0, self.method.tile - width, self.method.tile - height]),
                v2.RandomHorizontalFlip(),
                v2.RandomRotation((angle, angle)),
                v2.ToDtype({tv_tensors.Image: torch.float32, "others": None}, scale=True),
                v2.ToPureTensor(),
            ]
        )
        image, boxes = vary(
            tv_tensors.Image(torch.from_numpy(scene.pixels).permute(2, 0, 1)),
            tv_tensors.BoundingBoxes(torch.from_numpy(scene.boxes), format="XYXY", canvas_size=(height, width)),
        )
        return image, {"boxes": boxes, "labels": torch.from_numpy(scene.classes) + self.method.first_label}
