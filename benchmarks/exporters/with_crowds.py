"""Detectors with their libraries' usual caps on boxes, briefly taught drawn terns, for ``benchmarks.caps``."""

from functools import partial

import cv2
import numpy as np
import torch
from torch import nn
from torchvision.models.detection import FasterRCNN, RetinaNet
from torchvision.models.detection.anchor_utils import AnchorGenerator
from torchvision.models.detection.faster_rcnn import FastRCNNPredictor, TwoMLPHead
from torchvision.models.detection.retinanet import RetinaNetHead
from ultralytics import YOLO
from ultralytics.cfg import get_cfg

from bird_detector.imagery.simulate import draw_colony

from .common import as_tensor, main

TILE, CROP, SHRINK, BIRD = 640, 96, 0.4, 14


def colony(seed, side=2400):
    picture, centres = draw_colony(side, side, seed)
    return cv2.resize(picture, None, fx=SHRINK, fy=SHRINK, interpolation=cv2.INTER_AREA), centres * SHRINK


def teach(network, loss, steps):
    """``loss`` takes crops, and the centres of the birds in each."""
    picture, centres = colony(seed=1, side=1400)
    random = np.random.default_rng(0)
    optimiser = torch.optim.AdamW(network.train().parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps)
    for _ in range(steps):
        corners = random.integers(0, len(picture) - CROP, (4, 2))
        crops = torch.cat([as_tensor(picture[y : y + CROP, x : x + CROP]) for x, y in corners])
        birds = [centres[((centres > corner) & (centres < corner + CROP)).all(axis=1)] - corner for corner in corners]
        optimiser.zero_grad()
        loss(crops, [torch.tensor(each, dtype=torch.float32) for each in birds]).backward()
        optimiser.step()
        schedule.step()
    network.eval()


def yolo(name):
    model = YOLO("yolo11n.yaml")
    model.model = network = type(model.model)("yolo11n.yaml", nc=1, verbose=False)
    network.args, network.names = get_cfg(), {0: "bird"}

    def loss(crops, birds):
        centres, image = torch.cat(birds), torch.cat([torch.full((len(each),), i) for i, each in enumerate(birds)])
        boxes = torch.hstack([centres, torch.full_like(centres, BIRD)]) / CROP
        return network({"img": crops, "batch_idx": image, "cls": torch.zeros(len(boxes)), "bboxes": boxes})[0].sum()

    teach(network, loss, 300)
    network.args, model.ckpt = {}, {}
    model.save(f"{name}.pt")
    YOLO(f"{name}.pt").export(format="onnx", imgsz=TILE, simplify=False, nms=True)


def torchvision(name, kind):
    """With a backbone of four layers. Anchors to a cell, candidates and caps are as usual."""
    widths = [(3, 16, 2), (16, 32, 2), (32, 32, 2), (32, 32, 1)]
    backbone = nn.Sequential(
        *(nn.Sequential(nn.Conv2d(a, b, 3, step, 1), nn.BatchNorm2d(b), nn.ReLU()) for a, b, step in widths)
    )
    backbone.out_channels, label = 32, int(kind is FasterRCNN)
    size, shapes = {"min_size": CROP, "max_size": CROP}, ((0.5, 1.0, 2.0),)
    if kind is RetinaNet:
        head = RetinaNetHead(32, 9, 1, norm_layer=nn.BatchNorm2d)
        network = RetinaNet(backbone, 1, anchor_generator=AnchorGenerator(((12, 15, 19),), shapes), head=head, **size)
    else:
        heads = {"box_head": TwoMLPHead(32 * 49, 64), "box_predictor": FastRCNNPredictor(64, 2)}
        anchors = AnchorGenerator(((14,),), shapes)
        network = FasterRCNN(backbone, rpn_anchor_generator=anchors, box_batch_size_per_image=64, **heads, **size)

    def loss(crops, birds):
        boxes = [torch.hstack([each - BIRD / 2, each + BIRD / 2]) for each in birds]
        return sum(network(crops, [{"boxes": b, "labels": torch.full((len(b),), label)} for b in boxes]).values())

    teach(network, loss, 300)
    network.transform.min_size, network.transform.max_size = (TILE,), TILE
    torch.onnx.export(network, torch.rand(1, 3, TILE, TILE), f"{name}.onnx", opset_version=17, dynamo=False)


if __name__ == "__main__":
    picture, centres = colony(seed=0)
    cv2.imwrite("colony.png", picture[..., ::-1])
    np.savetxt("colony.txt", centres)
    main(
        {
            "retinanet": partial(torchvision, kind=RetinaNet),
            "faster-rcnn": partial(torchvision, kind=FasterRCNN),
            "yolo11-nms": yolo,
        }
    )
