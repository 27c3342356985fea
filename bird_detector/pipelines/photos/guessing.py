"""Cameras near enough to adjust from, whatever the tags say. GPS may be further out than photos are apart.

Each photo's ground is taken for a flat piece, to be turned, scaled and moved until its links fit. Places are complex
numbers, so that each of the three is a linear problem.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import spsolve
from scipy.spatial.transform import Rotation

from ...imagery.photos.camera import Floats
from .adjusting import Indices, Start
from .linking import Links, blocks
from .shots import Shot

_TURNED = np.radians(30)  #: a yaw that is further out than this is no guide
_PLAINLY = 0.15  #: nor is a height that is out by more than this share, and more than GPS could explain


def first_guess(shots: Sequence[Shot], links: Links, noise: Floats) -> Start:
    pairs, block = np.array([*links]), blocks(len(shots), links)
    first, second = pairs.T
    turn, shift = np.array([(found.turn, found.shift) for found in links.values()]).T
    firm = np.sqrt([min(len(found.rows) / 50, 1) for found in links.values()])
    solved = np.array([shot.is_solved for shot in shots])
    places = np.array([shot.camera.position[:2] for shot in shots]) @ [1, 1j]
    heights = np.array([shot.height for shot in shots])
    gps = np.array([max(shot.tags.position_error, 1) for shot in shots])
    baseline, seen = (places[first] - places[second]) / (2 * gps[second]), shift / (2 * gps[second])

    # Links fix the turns against each other. The baselines, and faintly the tags, fix them against the map.
    trust = np.where(solved, 1e4, [0.1 if shot.has_yaw else 1e-6 for shot in shots])
    pulls, weights = trust.astype(complex), trust.copy()
    np.add.at(pulls, second, seen.conj() * baseline)
    np.add.at(weights, second, abs(seen) ** 2)
    yaw = np.angle(_settle(pairs, turn / abs(turn), 0, 50 * firm, pulls / weights, np.sqrt(weights)))

    seen = seen * np.exp(1j * yaw[second])
    weight = np.bincount(block[second], abs(seen) ** 2, block.max() + 1) + 1e-9
    scale = np.bincount(block[second], (seen.conj() * baseline).real, block.max() + 1) / weight
    guessed = np.bincount(block, [shot.guessed for shot in shots]) > 0
    plainly = (np.abs(scale - 1) > _PLAINLY + 3 / np.sqrt(weight)) | (guessed & (scale > 3 / np.sqrt(weight)))
    usual = np.bincount(block, heights) / np.bincount(block)
    level = np.minimum(np.where(plainly & (scale > 0.05), usual * (1 - scale), 0)[block], 0.9 * heights)

    anchor = np.where(solved, 100, 1)
    sizes = np.exp(_settle(pairs, 1, np.log(abs(turn)), 2 * firm, np.log(1 - level / heights), anchor))
    steps = (sizes * np.exp(1j * yaw))[second] * shift
    places = (
        _settle(pairs, 1, steps, firm / (0.03 * (sizes * heights)[second]), places - places[0], anchor / gps)
        + places[0]
    )
    cameras = []
    for i, (shot, spin) in enumerate(zip(shots, Rotation.from_euler("z", yaw[:, None]).as_matrix(), strict=True)):
        z = shot.camera.position[2] + level[i] + heights[i] * (sizes[i] - 1)
        position, rotation = np.array([places[i].real, places[i].imag, z]), spin @ shot.camera.rotation
        cameras.append(
            shot.camera if solved[i] else dataclasses.replace(shot.camera, position=position, rotation=rotation)
        )
    turned = ~solved & ((np.abs(yaw) > _TURNED) | [not shot.has_yaw for shot in shots])
    return Start(cameras, block, level, turned, noise)


def _settle(pairs: Indices, ratio: Any, gap: Any, firm: Floats, expected: NDArray[Any], trust: Floats) -> NDArray[Any]:
    """By least squares: each pair's first is about ``ratio`` times its second plus ``gap``, and all as ``expected``."""
    rows, shape = np.arange(len(pairs)), (len(pairs), len(expected))
    first, second = (
        sparse.coo_array((values, (rows, ends)), shape)
        for values, ends in zip((firm, firm * ratio), pairs.T, strict=True)
    )
    system = sparse.vstack([first - second, sparse.diags_array(trust, dtype=float)]).astype(expected.dtype)
    return spsolve((system.conj().T @ system).tocsc(), system.conj().T @ np.concatenate([firm * gap, trust * expected]))
