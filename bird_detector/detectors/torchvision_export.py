"""A torchvision detector, such as Faster R-CNN or RetinaNet, to an ONNX file with its card."""

from __future__ import annotations

import copy
import dataclasses
import io
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torchvision.models.detection._utils import BoxCoder

from ..spec.card import Card
from ..spec.errors import BirdDetectorError
from .cards import with_card
from .devices import open_session
from .layouts.base import PIXEL_RANGES

#: Before suppression a bird takes several of a model's candidates, so their cap is reached first unless it is roomy.
CANDIDATES_A_BIRD = 10
PROPOSALS_A_BIRD = 4


class _BoxCoder(BoxCoder):
    """torchvision's own branches on whether there are proposals, and a trace would keep one branch for all images."""

    def decode(self, rel_codes: Tensor, boxes: list[Tensor]) -> Tensor:
        return self.decode_single(rel_codes, boxes[0]).reshape(-1, int(rel_codes.shape[1]) // 4, 4)


class _Deployed(nn.Module):
    def __init__(self, detector: Any) -> None:
        super().__init__()
        self.detector = copy.deepcopy(detector)
        if heads := getattr(self.detector, "roi_heads", None):
            heads.box_coder = _BoxCoder(heads.box_coder.weights, heads.box_coder.bbox_xform_clip)

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        found = self.detector([image[0]])[0]
        self.scores = found["scores"]  # kept from the tracing, which saves running the network again
        return found["boxes"], found["labels"], found["scores"]


def export_torchvision(detector: nn.Module, card: Card, path: Path) -> Card:
    """Write the model, once it is seen to give PyTorch's answers. Returns the card as written.

    The model takes squares of ``card.tile`` px, and normalises and resizes them inside, as the module does. The card's
    classes leave out the background. The layout, the input range and the cap on boxes are filled in here.
    """
    outputs, cap = _capacity(detector)
    first_label = outputs - len(card.classes)
    if first_label not in (0, 1) or not card.tile:
        raise ValueError(f"The card needs a tile size, and a name for each of the detector's {outputs} labels.")
    card = dataclasses.replace(
        card,
        layout="torchvision",
        channels="RGB",
        **PIXEL_RANGES["0-1"],
        max_boxes=cap,
        details={**card.details, "first_label": first_label},
    )
    deployed = _Deployed(detector).to("cpu", torch.float32).eval()
    image = torch.rand((1, 3, card.tile or 0, card.tile or 0), generator=torch.Generator().manual_seed(0))
    stream = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        # torchvision's detectors are written for the tracing exporter.
        torch.onnx.export(
            deployed,
            (image,),
            stream,  # type: ignore[arg-type]
            input_names=["image"],
            output_names=["boxes", "labels", "scores"],
            dynamic_axes={name: {0: "found"} for name in ("boxes", "labels", "scores")},
            opset_version=17,
            dynamo=False,
        )
    content = with_card(onnx.load_from_string(stream.getvalue()), card)
    scores = open_session(lambda: content, "cpu").run(["scores"], {"image": image.numpy()})[0]
    if not np.isclose(scores.max(initial=0), deployed.scores.numpy().max(initial=0), atol=0.01):
        raise BirdDetectorError("The exported model does not give PyTorch's answers. Update torch and torchvision.")
    path.write_bytes(content)
    return card


def _capacity(detector: Any) -> tuple[int, int]:
    """The number of its labels, and of the birds in a tile from which it may lose some."""
    if hasattr(detector, "roi_heads"):
        candidates, proposals = detector.rpn._pre_nms_top_n["testing"], detector.rpn._post_nms_top_n["testing"]
        heads = detector.roi_heads
        cap = min(heads.detections_per_img, candidates // CANDIDATES_A_BIRD, proposals // PROPOSALS_A_BIRD)
        return heads.box_predictor.cls_score.out_features, cap
    cap = min(detector.detections_per_img, detector.topk_candidates // CANDIDATES_A_BIRD)
    return detector.head.classification_head.num_classes, cap
