"""torchvision's and DeepForest's weights to an ONNX model. The network is rebuilt from their names and shapes."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from torch import Tensor, nn
from torchvision.models import detection
from torchvision.models.detection.backbone_utils import resnet_fpn_backbone
from torchvision.ops import nms
from torchvision.ops.feature_pyramid_network import LastLevelP6P7

from ...spec.card import Card
from ...spec.errors import InputError
from ...spec.messages import log
from ..cards import MAX_CLASSES, check_card
from ..layouts import LAYOUTS
from ..torchvision_export import CANDIDATES_A_BIRD, PROPOSALS_A_BIRD, export_torchvision
from .checkpoint import Checkpoint, read_checkpoint
from .recognise import label_classes

Weights = Mapping[str, Tensor]

_RETINANET_SCORES = "head.classification_head.cls_logits.weight"
_FASTER_RCNN_SCORES = "roi_heads.box_predictor.cls_score.weight"
_ANCHORS = 9
#: By the number of blocks in the third stage, and whether they are bottlenecks.
_RESNETS = {(2, False): "resnet18", (6, False): "resnet34", (6, True): "resnet50", (23, True): "resnet101"}
_UNTRAINED = {"weights": None, "weights_backbone": None}
_DEEPFOREST = {"nms_thresh": 0.05, "score_thresh": 0.1, "patch_size": 400}  #: its defaults
#: RetinaNet's cap is raised to this, so that few tiles need splitting. A proposal costs Faster R-CNN far more.
_RETINANET_BOXES = 1000
_FASTER_RCNN_BOXES = 100
_USUAL_PROPOSALS = 1000


class DeepForest(detection.RetinaNet):
    """DeepForest suppresses once more, across classes."""

    def postprocess_detections(self, *arguments: Any) -> list[dict[str, Tensor]]:
        (found,) = super().postprocess_detections(*arguments)
        kept = nms(found["boxes"], found["scores"], self.nms_thresh)
        return [{name: values[kept] for name, values in found.items()}]


def convert(source: Path, given: Mapping[str, Any], output: Path) -> Card:
    """``given`` holds the card's entries that the caller knows."""
    checkpoint = read_checkpoint(source)
    entries = {"name": output.stem, "source": source.name, **LAYOUTS["torchvision"].usual, "layout": "torchvision"}
    if checkpoint.deepforest is not None:
        settings = _DEEPFOREST | checkpoint.deepforest
        entries |= {"threshold": max(settings["score_thresh"], 0.01), "tile": int(settings["patch_size"])}
    card = check_card(Card(**{**entries, **given, "classes": ("bird",)}), source)
    try:
        detector, labels, background = rebuild(checkpoint, min(0.05, card.threshold / 2), given.get("max_boxes"))
    except (LookupError, RuntimeError, TypeError, ValueError) as error:
        raise InputError(
            f"{source.name} is not a RetinaNet or a Faster R-CNN as torchvision or DeepForest builds them. "
            "Export it to ONNX with its own library."
        ) from error
    names = given.get("classes") or checkpoint.names
    classes, _ = label_classes(source, names, labels - background, int(background), spare_first=not background)
    log.info("Converting %s to ONNX.", source.name)
    return export_torchvision(detector, dataclasses.replace(card, classes=classes), output)


def rebuild(checkpoint: Checkpoint, floor: float, cap: int | None) -> tuple[nn.Module, int, bool]:
    """The network, its number of labels, and whether the first is the background."""
    weights = checkpoint.weights
    if _RETINANET_SCORES in weights:
        labels, cap = _labels(len(weights[_RETINANET_SCORES]) // _ANCHORS), cap or _RETINANET_BOXES
        settings = {"score_thresh": floor, "detections_per_img": cap, "topk_candidates": cap * CANDIDATES_A_BIRD}
        if checkpoint.deepforest is not None:
            settings["nms_thresh"] = (_DEEPFOREST | checkpoint.deepforest)["nms_thresh"]
        kind = detection.RetinaNet if checkpoint.deepforest is None else DeepForest
        return _loaded(_retinanet(kind, weights, num_classes=labels, **settings), weights), labels, False
    labels, cap = _labels(len(weights[_FASTER_RCNN_SCORES])), cap or _FASTER_RCNN_BOXES
    settings = {"box_score_thresh": floor, "box_detections_per_img": cap}
    settings["rpn_pre_nms_top_n_test"] = max(cap * CANDIDATES_A_BIRD, _USUAL_PROPOSALS)
    settings["rpn_post_nms_top_n_test"] = max(cap * PROPOSALS_A_BIRD, _USUAL_PROPOSALS)
    return _loaded(_faster_rcnn(weights, num_classes=labels, **settings), weights), labels, True


def _labels(count: int) -> int:
    if count > MAX_CLASSES:
        raise ValueError("too many classes")
    return count


def _loaded(network: nn.Module, weights: Weights) -> nn.Module:
    network.load_state_dict(weights)
    return network.eval()


def _resnet(weights: Weights, **pyramid: Any) -> nn.Module:
    blocks = {key.split(".")[3] for key in weights if key.startswith("backbone.body.layer3.")}
    name = _RESNETS[len(blocks), "backbone.body.layer3.0.conv3.weight" in weights]
    return resnet_fpn_backbone(backbone_name=name, weights=None, norm_layer=nn.BatchNorm2d, **pyramid)


def _retinanet(kind: type[nn.Module], weights: Weights, **settings: Any) -> nn.Module:
    if "head.classification_head.conv.0.1.weight" in weights:  # only the second version normalises in its heads
        return detection.retinanet_resnet50_fpn_v2(**_UNTRAINED, **settings)
    backbone = _resnet(weights, returned_layers=[2, 3, 4], extra_blocks=LastLevelP6P7(256, 256))
    return kind(backbone, **settings)


def _faster_rcnn(weights: Weights, **settings: Any) -> nn.Module:
    if "roi_heads.box_head.0.0.weight" in weights:  # only the second version has convolutions there
        return detection.fasterrcnn_resnet50_fpn_v2(**_UNTRAINED, **settings)
    if "backbone.body.0.0.weight" in weights:
        return detection.fasterrcnn_mobilenet_v3_large_fpn(**_UNTRAINED, **settings)
    return detection.FasterRCNN(_resnet(weights), **settings)
