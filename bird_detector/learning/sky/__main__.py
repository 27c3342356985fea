"""Train the bundled model 'sky' from the clips in the folder that BIRD_DATA names."""

from __future__ import annotations

import argparse
import logging
import math
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from ...imagery.clips import find_clips
from ...pipelines.video.finding import Finder
from ...spec.card import Card
from ...spec.install import MODELS, ROOT
from ...storage.labels import NON_BIRD, UNSURE
from ..fit import Plan, fit
from . import footage
from .network import SkyNetwork
from .teaching import SkyDrawing, export_sky

_STEPS, _PATCHES, _SCENERY, _ROUNDS = 16_000, 9000, 3000, 8

CARD = Card(
    name="sky",
    layout="centres",
    classes=("bird",),
    title="Birds in flight",
    description="Finds birds in flight in video, from 2 to about 50 px across. It is for the video tool, not for maps.",
    threshold=0.45,
    training_data="47 clips of 10 s from a park, an airfield and open country, 23 of them with birds; with drawn "
    "birds, cloud, water, masts and rotors.",
    credits="Svanström, Alonso-Fernandez and Englund (2021), CC0.",
    licence="GPL-2.0-or-later",
    limits="It has seen no real turbine and no real 4K video. It does not tell birds from bats, insects, drones or "
    "distant aircraft. Birds in front of trees or water score lower, and are missed more often. Its boxes are loose, "
    "like its labels, so they do not give a bird's size.",
)


def clips(split: str) -> list[footage.Stretch]:
    """Aircraft are taught neither as birds nor as background, since far ones look no different."""
    folder = Path(os.environ.get("BIRD_DATA") or ROOT.parent / "shared" / "data") / "sky"
    stretches = (each for each in footage.labelled(find_clips([folder]), folder) if each.split == split)
    return [replace(each, marks=each.marks.replace({"kind": {NON_BIRD: UNSURE}})) for each in stretches]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m bird_detector.learning.sky", description=__doc__)
    parser.add_argument("--work", type=Path, default=ROOT / "runs" / "sky", help="keeps an interrupted run")
    parser.add_argument("--models", type=Path, default=MODELS, help="where the finished model goes")
    parser.add_argument("--effort", type=float, default=1.0, help="the share of the training to run")
    options = parser.parse_args(arguments)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    for folder in (options.work, options.models):
        folder.mkdir(parents=True, exist_ok=True)

    torch.manual_seed(0)
    network, train = SkyNetwork(), clips("train")
    patches, scenery = (math.ceil(most * min(4 * options.effort, 1)) for most in (_PATCHES, _SCENERY))
    cut = footage.cut_patches(train, "temporal", patches, seed=0)
    plan = Plan(
        steps=math.ceil(_STEPS * options.effort),
        batch=32,
        learning_rate=6e-3,
        weight_decay=0.03,
        checkpoint=(checkpoint := options.work / "sky.safetensors"),
        rounds=tuple(np.arange(1, _ROUNDS) / _ROUNDS),
    )
    method = SkyDrawing("temporal", scenery, footage.backdrops(cut, train), np.random.default_rng(0), network)
    fit(network, [patch for own in cut.values() for patch in own], plan, method)

    export_sky(network, CARD, "temporal", trial := options.work / "sky.onnx")
    ap = footage.assess(Finder(trial, "temporal"), clips("val")).curve.ap
    card = replace(CARD, accuracy={"centre-in-box AP on four validation clips, before tracking": round(ap, 3)})
    card = export_sky(network, card, "temporal", options.models / "sky.onnx")
    (options.models / "sky.json").write_text(card.to_json() + "\n", encoding="utf-8")
    checkpoint.unlink()  # or the next run would take it up


if __name__ == "__main__":
    main()
