"""The colony's unmarked birds, marked by a model."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from ..metrics import centres
from ..network import STRIDE
from ..scenes import UNKNOWN, Scene, boxes_around
from .sources import Source, paint

_SURE, _POSSIBLE = 0.48, 0.25  #: scores; what lies between them is taught neither as bird nor as ground


def _summits(heat: Tensor, chosen: Tensor, box: Tensor) -> tuple[NDArray, tuple[Tensor, ...]]:
    """The local maxima of a heat map among the chosen cells: their centres in cells, and their rows and columns."""
    rows, columns = torch.where((heat == functional.max_pool2d(heat[None], 3, 1, 1)[0]) & chosen)
    return (torch.stack([columns, rows], 1) + 0.5 + box[:2, rows, columns].T).cpu().numpy(), (rows, columns)


@torch.no_grad()
def peaks(network: nn.Module, pixels: NDArray, floor: float) -> tuple[NDArray, NDArray]:
    """The centres and scores that a network sees in a picture whose sides are multiples of 16."""
    maps = network(torch.from_numpy(pixels)[None].to(next(network.parameters()).device))
    heat = maps.heat[0, 0].sigmoid()
    middles, cells = _summits(heat, heat > floor, maps.box[0])
    return middles * STRIDE, heat[cells].cpu().numpy()


@torch.no_grad()
def sightings(network: nn.Module, pixels: NDArray, zoom: float) -> tuple[NDArray, NDArray]:
    """Boxes and scores, as the mean of four mirrored views, which is steadier than one."""
    size = np.array(pixels.shape[1::-1])
    seen = np.maximum(np.round(size * zoom / 32).astype(int), 1) * 32
    resized = cv2.resize(pixels, seen.tolist(), interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR)
    image = torch.from_numpy(resized)[None].to(next(network.parameters()).device)
    plain = network(image)
    views = (network(image.flip(axes)).heat[:, 0].flip(axes) for axes in ([1], [2], [1, 2]))
    heat = torch.cat([plain.heat[:, 0], *views]).sigmoid()
    score = functional.max_pool2d(heat, 3, 1, 1).mean(0)
    middles, (rows, columns) = _summits(heat.mean(0), score > _POSSIBLE, plain.box[0])
    sizes, cell = plain.box[0, 2:, rows, columns].T.exp().cpu().numpy(), STRIDE * size / seen
    return boxes_around(middles * cell, sizes * cell), score[rows, columns].cpu().numpy()


def inside(points: NDArray, boxes: NDArray) -> NDArray[np.bool_]:
    """[points, boxes]: whether each point lies in each box."""
    return np.asarray(((points[:, None] >= boxes[:, :2]) & (points[:, None] < boxes[:, 2:4])).all(2))


def species_by_ground(source: Source, points: NDArray, *, validation: bool) -> NDArray[np.int64]:
    """The class of each bird that stands on the training, or else the validation, part of the one-species ground."""
    grounds = source.one_species[source.one_species[:, 5] == validation]
    classes = np.full(len(points), UNKNOWN)
    birds, ground = np.nonzero(inside(points, grounds))
    classes[birds] = grounds[ground, 4]
    return classes


def marked(source: Source, boxes: NDArray, scores: NDArray) -> Source:
    """A block with the sightings added to its own marks, and its birds named where the ground tells."""
    known, middles = source.scene, centres(boxes)
    new = ~inside(middles, known.boxes).any(1) & ~is_complete(known, middles)
    scene = known.plus(Scene.of_boxes(known.pixels, boxes[new & (scores >= _SURE)], UNKNOWN))
    named = species_by_ground(source, scene.centres, validation=False)
    classes = np.where(scene.classes == UNKNOWN, named, scene.classes)
    classes[species_by_ground(source, scene.centres, validation=True) != UNKNOWN] = UNKNOWN
    complete = known.pixels.max(2) > 8  # the rest is outside the orthomosaic, or blanked
    paint(complete, boxes[new & (scores < _SURE)], False)
    return replace(source, scene=replace(scene, classes=classes, complete=complete))


def is_complete(scene: Scene, points: NDArray) -> NDArray[np.bool_]:
    """Whether each point lies on completely marked ground."""
    if scene.complete is None:
        return np.ones(len(points), bool)
    columns, rows = points.astype(int).clip(0, np.array(scene.complete.shape[::-1]) - 1).T
    return scene.complete[rows, columns]
