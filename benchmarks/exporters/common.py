"""What the exporters share. It needs only torch, NumPy and Pillow."""

import json
import sys
from pathlib import Path

import numpy as np
import torch
from PIL import Image

SIDE = 320
NAMES = ["gull", "tern", "pelican"]
LOW = 0.05  #: predictions are kept from this score up


def photo(side=SIDE):
    """RGB bytes. The working folder holds the photograph."""
    return np.array(Image.open("photo.png").resize((side, side)))


def as_tensor(pixels):
    return torch.from_numpy(pixels.copy()).permute(2, 0, 1)[None] / 255


@torch.no_grad()
def enliven(network, run, scorers, rows=slice(None), boxes=20):
    """Make a network with random weights find a few dozen boxes in the photograph, which ``run`` shows it.

    Its normalisation takes on the photograph's statistics, and then its last scoring layers are shifted and stretched.
    """
    network.eval()
    for layer in network.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 1.0
            layer.weight.fill_(0.5)  # at 1, deep random networks magnify rounding errors
            layer.train()
    run()
    network.eval()
    seen = []

    def watch(layer, _, output):
        channels = output.movedim(1, -1) if isinstance(layer, torch.nn.Conv2d) else output
        seen.append(channels[..., rows].flatten().clone())

    for layer in scorers:
        layer.bias[rows] = 0
        torch.nn.init.normal_(layer.weight[rows], std=0.1)
    hooks = [layer.register_forward_hook(watch) for layer in scorers]
    run()
    for hook in hooks:
        hook.remove()
    best = torch.cat(seen).topk(3 * boxes).values
    stretch = 2 / (best[boxes] - best[-1])
    for layer in scorers:
        layer.weight[rows] *= stretch
        layer.bias[rows] = -best[boxes] * stretch - 0.5
    return network


def record(name, model, boxes, scores, labels, side=SIDE, nms_iou=1.0, importing=None):
    """Keep a library's own prediction. ``importing`` holds options of import-model, if the file is to go through it."""
    Image.fromarray(photo(side)).save(f"{name}.png")
    prediction = {
        "model": str(model),
        "boxes": np.asarray(boxes, float).tolist(),
        "scores": np.asarray(scores, float).tolist(),
        "labels": list(labels),
        "nms_iou": nms_iou,
        "importing": importing,
    }
    Path(f"{name}.case.json").write_text(json.dumps(prediction), encoding="utf-8")


def main(cases):
    """Each case is a function of its own name. Those that the command line names are run, or else all."""
    for name, case in cases.items():
        if name in sys.argv[1:] or not sys.argv[1:]:
            torch.manual_seed(0)
            case(name)
