"""The networks that can be trained, behind one face."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol, cast

import numpy as np
from torch import nn

from ...detectors.devices import CORES
from ...detectors.model import Model, load_model
from ...detectors.torchvision_export import export_torchvision
from ...spec.card import Card
from ...spec.errors import InputError
from ...spec.tools.train import TrainOptions
from .. import export, yolo
from ..augment import Variety
from ..fit import Method, Plan, fit, torch_device
from ..network import Network
from ..scenes import UNKNOWN, Scene
from . import large
from .dataset import ANY_BIRD, Labelled
from .pictures import Picture, bird_count
from .sizes import Teaching
from .tiles import STRIDE_SHARE, boxed_pictures, lay_tiles, read_tiles, some_tiles
from .unmarked import Sorter

_HELD_PIXELS = 300e6  #: in memory at once. More than that is seen in turns
_MOST_TURNS = 20
_USUAL_THRESHOLD = 0.35  #: of our own network, where no birds are held out to choose one
_NARROW = 0.125  #: of YOLOv4's width, which a CPU can train

_TILE, _STRIDE = 512, 416  #: of the tiles that our own network's crops are cut from
_SORTED_MARKED, _SORTED_UNMARKED = 100, 30  #: tiles a round, where the network must look at them first
_SORTING_ROUNDS = (0.08, 0.2, 0.4, 0.65)


@dataclass(frozen=True)
class Settings:
    """What a search may change."""

    learning_rate: float
    weight_decay: float
    drop: float | None = None  #: what a step schedule leaves of the learning rate at each step

    def __str__(self) -> str:
        steps = f", steps of {self.drop:.2g}" if self.drop else ""
        return f"learning rate {self.learning_rate:.2g}, weight decay {self.weight_decay:.2g}{steps}"


class Learner(Protocol):
    classes: tuple[str, ...]
    settings: Settings
    wanted_px: tuple[float, float]  #: the lengths at which it wants the usual bird
    scored_pixels: float  #: how much held-out ground it can search in a minute or two
    card: Card  #: what the new model's card says before it is trained
    start: Model | None  #: the model that it continues from
    identity: str  #: changes with its starting weights

    def usable(self, pictures: Sequence[Picture]) -> list[Picture]:
        """As much of the pictures as it can learn from."""

    def teach(
        self, pictures: Sequence[Picture], teaching: Teaching, settings: Settings, plan: Plan
    ) -> tuple[nn.Module, list[float]]:
        """A freshly trained network, and its losses. ``plan`` gives the budget, the checkpoint and the seed."""

    def export(self, network: nn.Module, card: Card, path: Path) -> Card: ...


def _turns(pixels: float, held: float) -> tuple[float, ...]:
    count = 1 if pixels <= held else min(math.ceil(2 * pixels / held), _MOST_TURNS)
    return tuple(np.arange(1, count) / count)


def chosen_settings(options: TrainOptions, usual: Settings) -> Settings:
    decay = usual.weight_decay if options.weight_decay is None else options.weight_decay
    return replace(usual, learning_rate=options.learning_rate or usual.learning_rate, weight_decay=decay)


def _refuse_start(options: TrainOptions) -> None:
    if options.model != TrainOptions.model:
        raise InputError("Only Bird Detector's own network continues from a model. Leave out the starting model.")


def yolo_width(options: TrainOptions) -> float:
    return options.width or (1.0 if torch_device(options.device).type == "cuda" else _NARROW)


def yolo_card(options: TrainOptions, classes: tuple[str, ...]) -> Card:
    _refuse_start(options)
    if options.weights != TrainOptions.weights:
        raise InputError("YOLOv4 has no COCO weights to start from. Leave out the starting weights.")
    width = yolo_width(options)
    return Card(
        "", "yolov4", classes, source=f"YOLOv4 at {width:.3g} of its width", credits=yolo.CREDITS * (width == 1)
    )


class Own:
    """Bird Detector's network, continuing from a model of its kind."""

    scored_pixels = 300e6

    def __init__(self, options: TrainOptions, labelled: Labelled) -> None:
        model = load_model(options.model)
        self._options, self._model, self.identity = options, model, model.sha256
        self.start: Model | None = model
        before = export.load(model.path)[1]
        self.classes = classes = labelled.classes
        self.card = Card(
            "",
            before.layout,
            classes,
            threshold=_USUAL_THRESHOLD,
            name_threshold=0.5 * (len(classes) > 1),
            overlap=before.overlap,
            source=f"Trained from '{before.name}'",
            revision=model.sha256,
            credits=before.credits,
        )
        self.settings = chosen_settings(options, Settings(2e-3, 0.02))
        usual = before.bird_px or 21
        self.wanted_px = usual, usual * (1.4 if len(classes) > 1 else 1)  # names need more detail than counts

    def usable(self, pictures: Sequence[Picture]) -> list[Picture]:
        return list(pictures)

    def teach(
        self, pictures: Sequence[Picture], teaching: Teaching, settings: Settings, plan: Plan
    ) -> tuple[nn.Module, list[float]]:
        network = self._network()
        if sum(picture.sized.sum() for picture in pictures) < bird_count(pictures) / 5:
            # With nothing to hold them, the boxes would drift: let the squares around the points do it.
            pictures = [replace(picture, sized=np.ones_like(picture.sized)) for picture in pictures]
        tiles = lay_tiles(pictures, _TILE, _STRIDE)
        marked, unmarked = ([tile for tile in tiles if tile.marked == wanted] for wanted in (True, False))
        partial = sum(p.complete.area for p in pictures) < 0.9 * sum(p.ground.area for p in pictures)
        most = _SORTED_MARKED if partial else int(_HELD_PIXELS / _TILE**2)
        oversample, sorter = self._options.oversample, Sorter(network, self._model.card.threshold, teaching.bird_px)

        def scenes(turn: int) -> list[Scene]:
            generator = np.random.default_rng([plan.seed, turn])
            chosen = some_tiles(marked, most, oversample, generator)
            chosen += some_tiles(unmarked, _SORTED_UNMARKED, 0, generator) if partial else []
            read = dict(read_tiles(chosen))
            return sorter.sort(read, trusted=turn > 0) if partial else list(read.values())

        on_gpu = torch_device(plan.device).type == "cuda"
        plan = replace(
            plan,
            batch=self._options.batch or (64 if on_gpu else 16),
            learning_rate=settings.learning_rate,
            weight_decay=settings.weight_decay,
            variety=Variety(oversample=oversample, colour=0.35, coarsen=0.05),
            # Elsewhere than on Linux, each worker would get its own copy of the scenes.
            workers=min(CORES - 1, 8) if on_gpu and sys.platform == "linux" else 0,
            rounds=max(_turns(len(marked), most), _SORTING_ROUNDS if partial else (), key=len),
        )
        return network, fit(network, scenes, plan)

    def _network(self) -> Network:
        """It keeps what it knows of species only where it knows all of the new ones."""
        network, known = export.load(self._model.path)[0], self._model.card.classes
        kept = network.state_dict()
        network.reset_classes(len(self.classes))
        if len(self.classes) > 1 and set(self.classes) <= set(known):
            rows, fresh = [known.index(name) for name in self.classes], network.state_dict()
            last = [name for name in fresh if name.startswith("namer")][-2:]  # the last layer's weights and biases
            network.load_state_dict({**kept, **{name: kept[name][rows] for name in last}})
        return network

    def export(self, network: nn.Module, card: Card, path: Path) -> Card:
        return export.export(cast(Network, network), card, path)


class Large:
    """Faster R-CNN or RetinaNet."""

    wanted_px = (32.0, 128.0)  # the sizes of their smaller anchors

    def __init__(self, options: TrainOptions, labelled: Labelled) -> None:
        _refuse_start(options)
        self._options, self._unnamed = options, len(labelled.classes) if labelled.unnamed else UNKNOWN
        self.identity = options.weights
        self.start: Model | None = None
        self.classes = (*labelled.classes, *[ANY_BIRD] * labelled.unnamed)
        self.settings = chosen_settings(options, Settings(0.01, 5e-4, 0.1))
        self.scored_pixels = 16e6
        self.card = Card(
            "",
            "torchvision",
            self.classes,
            source=f"torchvision's {options.network} on ResNet-50-FPN",
            threshold=0.5,
            tile=options.tile,
            overlap=options.tile // 5 // 32 * 32,
            credits=large.CREDITS[options.weights],
        )

    def usable(self, pictures: Sequence[Picture]) -> list[Picture]:
        return boxed_pictures(pictures, self._unnamed)

    def teach(
        self, pictures: Sequence[Picture], teaching: Teaching, settings: Settings, plan: Plan
    ) -> tuple[nn.Module, list[float]]:
        options = self._options
        tiles = lay_tiles(pictures, options.tile, round(options.tile * STRIDE_SHARE))
        most = int(_HELD_PIXELS / options.tile**2)

        def scenes(turn: int) -> list[Scene]:
            chosen = some_tiles(tiles, most, options.oversample, np.random.default_rng([plan.seed, turn]))
            return [scene for _, scene in read_tiles(chosen)]

        plan = replace(
            plan,
            learning_rate=settings.learning_rate,
            weight_decay=settings.weight_decay,
            variety=Variety(oversample=options.oversample),
            rounds=_turns(len(tiles), most),
        )
        network, method, batch = self._parts(pictures, settings)
        batch = options.batch or batch * (4 if torch_device(plan.device).type == "cuda" else 1)
        return network, fit(network, scenes, replace(plan, batch=batch), method)

    def _parts(self, pictures: Sequence[Picture], settings: Settings) -> tuple[nn.Module, Method, int]:
        """The network, how it is trained, and a batch's size on a CPU."""
        options = self._options
        network = large.build(options.network, len(self.classes), options.tile, options.weights)
        return network, large.Boxes(options.tile, int(options.network == "faster-rcnn"), settings.drop or 1), 1

    def export(self, network: nn.Module, card: Card, path: Path) -> Card:
        return export_torchvision(network, card, path)


class Yolo(Large):
    """YOLOv4, on crops like our own network's."""

    wanted_px = (24.0, 64.0)

    def __init__(self, options: TrainOptions, labelled: Labelled) -> None:
        super().__init__(options, labelled)
        self.settings = chosen_settings(options, Settings(2e-3, 0.02))
        self.card = replace(yolo_card(options, self.classes), tile=self.card.tile, overlap=self.card.overlap)
        self.identity = self.card.source

    def _parts(self, pictures: Sequence[Picture], settings: Settings) -> tuple[nn.Module, Method, int]:
        sizes = np.concatenate([(p.boxes[:, 2:] - p.boxes[:, :2]) * p.zoom.factors for p in pictures])
        return yolo.build(len(self.classes), sizes, yolo_width(self._options), self._options.seed), yolo.YoloMethod(), 8

    def export(self, network: nn.Module, card: Card, path: Path) -> Card:
        return yolo.export_yolo(network, card, path)
