"""Ground on which birds may be unmarked, put to use without teaching any bird as background.

The network itself sorts that ground, by how it scores the marked birds. What it scores far lower than nearly all of
them is taught as empty, what it scores as highly as most of them is taught as a bird, and the rest teaches nothing.
While it still misses the marked birds, that leaves little ground, and no bird but theirs. What the starting model
took for a bird is never taught as empty: it may be a species of which the user marked none.
"""

from __future__ import annotations

import copy
from collections.abc import Mapping
from dataclasses import replace

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from ...detectors.detections import Detections, nms
from ...detectors.layouts import centres
from ...spec.card import Card
from ..network import STRIDE
from ..scenes import UNKNOWN, Scene
from .tiles import Tile

_CARD = Card("", "centres", (), details={"stride": STRIDE})
_DOUBT = 0.5  #: ground is in doubt from this share of a poorly seen marked bird's score
_MOST_DOUBT = 0.2  #: and always from this score
_SURE = 0.85  #: an unmarked bird is taught from this share of the usual marked bird's score
_LEAST_SURE = 0.35
_MARKED_SHARE = 0.6  #: of the crops, those that show the user's marks alone


class Sorter:
    """``network`` is the one in training. It is still the starting model when this is made."""

    def __init__(self, network: nn.Module, start_threshold: float, bird_px: float) -> None:
        self._network, self._start, self._threshold = network, copy.deepcopy(network).eval(), start_threshold
        self._bird_px = bird_px
        reach = max(round(0.3 * bird_px / STRIDE), 1)
        self._disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach + 1,) * 2)
        self._seen_at_start: dict[Tile, NDArray[np.bool_]] = {}

    def sort(self, scenes: Mapping[Tile, Scene], trusted: bool) -> list[Scene]:
        """The scenes with their empty ground filled in and, if the network is ``trusted``, their unmarked birds too."""
        looks = {tile: self._look(self._network, scene) for tile, scene in scenes.items()}
        scores = np.concatenate([_at(looks[tile][0], scene.centres) for tile, scene in scenes.items()])
        if not len(scores):
            return list(scenes.values())
        poor, usual = np.quantile(scores, [0.1, 0.5])
        doubt = min(_DOUBT * poor, _MOST_DOUBT)
        sure = max(_SURE * usual, _LEAST_SURE) if trusted else np.inf

        shown = []
        ground = sum(int(_complete(scene).sum()) for scene in scenes.values())
        for tile, scene in scenes.items():
            (heat, found), complete = looks[tile], _complete(scene)
            if tile not in self._seen_at_start:
                self._seen_at_start[tile] = self._look(self._start, scene)[0] >= self._threshold
            quiet = _pixels((heat < doubt) & ~self._seen_at_start[tile], scene)
            marks = len(scene.boxes) / len(scores)
            if share := (marks + complete.sum() / ground) / 2 if ground else marks:
                own = complete if complete.any() else quiet
                shown.append(replace(scene, complete=own, weight=_MARKED_SHARE * share))
            filled = scene.plus(_unmarked_birds(scene, found[found.scores >= sure], self._bird_px))
            shown.append(replace(filled, complete=complete | quiet, weight=(1 - _MARKED_SHARE) / len(scenes)))
        return shown

    @torch.no_grad()
    def _look(self, network: nn.Module, scene: Scene) -> tuple[NDArray[np.float32], Detections]:
        """The highest score within a bird's reach of each cell, and the likely birds."""
        height, width = scene.pixels.shape[:2]
        padded = np.pad(scene.pixels, ((0, -height % 16), (0, -width % 16), (0, 0)))
        device = next(self._network.parameters()).device
        maps = network.to(device)(torch.from_numpy(padded)[None].to(device))
        outputs = {"heat": maps.heat.sigmoid().cpu().numpy(), "box": maps.box.cpu().numpy()}
        found = nms(centres.decode(outputs, _CARD, (len(padded), len(padded[0])), _LEAST_SURE), 0.3)
        inside = ((found.centres >= 0) & (found.centres < [width, height])).all(axis=1)
        return np.asarray(cv2.dilate(outputs["heat"][0, 0], self._disc), np.float32), found[inside]


def _unmarked_birds(scene: Scene, found: Detections, bird_px: float) -> Scene:
    columns, rows = found.centres.astype(int).T
    apart = np.linalg.norm(found.centres[:, None] - scene.centres, axis=2) > np.maximum(scene.sizes.max(1), bird_px) / 2
    new = Scene.of_boxes(scene.pixels, found.boxes[~_complete(scene)[rows, columns] & apart.all(axis=1)], UNKNOWN)
    return replace(new, sized=~new.sized)


def _complete(scene: Scene) -> NDArray[np.bool_]:
    return np.ones(scene.pixels.shape[:2], bool) if scene.complete is None else scene.complete


def _at(cells: NDArray[np.float32], xy: NDArray[np.float32]) -> NDArray[np.float32]:
    columns, rows = (xy // STRIDE).astype(int).clip(0, np.array(cells.shape[::-1]) - 1).T
    return cells[rows, columns]


def _pixels(cells: NDArray[np.bool_], scene: Scene) -> NDArray[np.bool_]:
    return cells.repeat(STRIDE, 0).repeat(STRIDE, 1)[: scene.pixels.shape[0], : scene.pixels.shape[1]]
