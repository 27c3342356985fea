"""Points that two photos share."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ...imagery.photos.camera import Camera, Floats
from ...imagery.photos.pixels import Unreadable, check_whole, decode
from ...imagery.photos.terrain import Terrain
from ...imagery.resizing import resized

MIN_MATCHES = 8
_BORDER = 16  #: of the small picture, where a descriptor would not fit
_CELLS = 8  #: features are spread over this many cells each way
_RECTIFY_FROM = 20  #: degrees of tilt
_FIRST_TRY, _AMPLE = 600, 60  #: the best features of each photo are matched first, and all only if these give too few
_RATIO, _MOST_BITS = 0.85, 72
_SEED, _SLACK = 0.025, 0.02  #: how far matches may lie from a flat scene's, as shares of a photo's ground
_RELIEF = 0.4  #: and how much further along the baseline, as a share of that


@dataclass(frozen=True)
class Glance:
    """A photo, to be looked at small."""

    path: Path
    camera: Camera
    height: float
    zoom: float


@dataclass(frozen=True)
class Features:
    pixels: Floats  #: (n, 2)
    ground: Floats  #: (n, 2): on level ground by the tags, from the point below the camera
    bits: NDArray[np.uint8]  #: (n, 32): ORB's descriptors
    span: float  #: the side of a square as large as the photo's ground


@dataclass(frozen=True)
class Link:
    """The matches of two photos. As complex numbers, the second's ground is about ``turn * first's + shift``."""

    rows: NDArray[np.intp]  #: (n, 2): of each photo's features
    turn: complex
    shift: complex


def usual_zoom(size: tuple[int, int]) -> float:
    """Small photos are quick to search, so their matching must be quicker too."""
    return min(float(np.clip(14 * np.sqrt(max(size)), 640, 1024)) / max(size), 1)


def find_features(glance: Glance) -> Features | Unreadable:
    try:
        check_whole(glance.path)
        grey, _, step = decode(glance.path, zoom=0.9 * glance.zoom, grey=True)
    except Unreadable as error:
        return error
    camera, zoom = glance.camera, glance.zoom
    grey, mask, back = resized(grey, zoom * step), None, np.diag([1 / zoom, 1 / zoom, 1])
    if camera.tilt > _RECTIFY_FROM:
        grey, mask, unwarp = _rectified(grey, camera, zoom)
        back = back @ unwarp
    wanted = int(np.clip(grey.size / 500, 300, 1500))
    orb = cv2.ORB.create(nlevels=1, edgeThreshold=_BORDER)
    corners = (
        cv2.goodFeaturesToTrack(grey, 4 * wanted, 0.0005, 5, mask=mask, blockSize=3) if min(grey.shape) > 64 else None
    )
    spots = np.empty((0, 2), np.float32) if corners is None else corners.reshape(-1, 2)
    spots = spots[((spots >= _BORDER) & (spots < np.array(grey.shape[::-1]) - _BORDER)).all(axis=1)]
    cell = (spots * _CELLS // grey.shape[::-1]).astype(int) @ [1, _CELLS]
    spots = spots[np.argsort(ranks_within(cell), kind="stable")[:wanted]]
    angles = _angles(grey, spots)
    points, bits = orb.compute(
        grey, [cv2.KeyPoint(x, y, 31, a) for (x, y), a in zip(spots.tolist(), angles.tolist(), strict=True)]
    )
    pixels = np.column_stack([np.array([p.pt for p in points]).reshape(-1, 2) + 0.5, np.ones(len(points))]) @ back.T
    pixels = pixels[:, :2] / pixels[:, 2:]
    ground = Terrain().pixel_to_world(camera, pixels, camera.position[2] - glance.height) - camera.position
    span = glance.height / np.cos(np.radians(camera.tilt)) * np.sqrt(np.prod(camera.lens.size)) / camera.lens.focal
    return Features(pixels, ground[:, :2], np.asarray(bits if len(points) else np.empty((0, 32)), np.uint8), span)


def ranks_within(groups: NDArray[Any]) -> NDArray[np.intp]:
    """For each item, how many earlier ones its group has."""
    order = np.argsort(groups, kind="stable")
    ranks = np.empty(len(groups), np.intp)
    ranks[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return ranks


def _angles(grey: NDArray[Any], spots: NDArray[Any]) -> Floats:
    """The direction in which each spot's surroundings grow brighter, which turns with the photo."""
    smooth = cv2.GaussianBlur(
        cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA).astype(np.float32), (0, 0), 2.5
    )
    x, y = (spots.T + 0.5) / 2 - 0.5
    if not len(x):
        return np.empty(0)
    east, west, south, north = cv2.remap(
        smooth, np.stack([x + 1, x - 1, x, x]), np.stack([y, y, y + 1, y - 1]), cv2.INTER_LINEAR
    )
    return np.degrees(np.arctan2(south - north, east - west)) % 360


def _rectified(grey: NDArray[Any], camera: Camera, zoom: float) -> tuple[NDArray[Any], NDArray[Any], Floats]:
    """An oblique picture as if from above, at its middle's scale and less its far distance; its mask; the way back."""
    size, focal = np.array(grey.shape[::-1]), camera.lens.focal * zoom
    rays = camera.rotation @ np.linalg.inv(np.array([[focal, 0, size[0] / 2], [0, focal, size[1] / 2], [0, 0, 1]]))
    scale = focal * np.cos(np.radians(camera.tilt))
    down = np.diag([scale, -scale, -1]) @ rays
    middle = down @ [*size / 2, 1]
    side = int(1.4 * size.max())
    to_plan = (
        np.array([[1, 0, side / 2 - middle[0] / middle[2]], [0, 1, side / 2 - middle[1] / middle[2]], [0, 0, 1]]) @ down
    )
    plan, mask = (cv2.warpPerspective(each, to_plan, (side, side)) for each in (grey, np.ones_like(grey)))
    back = np.linalg.inv(to_plan)
    mask[(back[2, 0] * np.arange(side) + back[2, 2])[None] + back[2, 1] * np.arange(side)[:, None] <= 0] = 0  # the sky
    return plan, cv2.erode(mask, np.ones((_BORDER, _BORDER), np.uint8)), back


def link(first: Features, second: Features, apart: bool) -> Link | None:
    """``apart`` says that the drone moved between them, so that what stays in its place is dirt on the lens."""
    quick = _link(first, second, apart, _FIRST_TRY)
    enough = max(len(first.bits), len(second.bits)) <= _FIRST_TRY or (quick and len(quick.rows) >= _AMPLE)
    return quick if enough else _link(first, second, apart, None)


def _link(first: Features, second: Features, apart: bool, most: int | None) -> Link | None:
    if min(len(first.bits), len(second.bits)) < MIN_MATCHES:
        return None
    bits, nearest = cv2.batchDistance(first.bits[:most], second.bits[:most], cv2.CV_32S, normType=cv2.NORM_HAMMING, K=2)
    rows = np.flatnonzero((bits[:, 0] < _RATIO * bits[:, 1]) & (bits[:, 0] <= _MOST_BITS))
    rows = rows[np.argsort(bits[rows, 0] / bits[rows, 1], kind="stable")]
    rows = rows[ranks_within(nearest[rows, 0]) == 0]
    pairs = np.column_stack([rows, nearest[rows, 0]]).astype(np.intp)
    if apart:
        pairs = pairs[np.hypot(*(first.pixels[pairs[:, 0]] - second.pixels[pairs[:, 1]]).T) > 8]
    if len(pairs) < MIN_MATCHES:
        return None
    here, there = first.ground[pairs[:, 0]], second.ground[pairs[:, 1]]
    fit, agree = cv2.estimateAffinePartial2D(here, there, None, cv2.RANSAC, _SEED * second.span, 1000, 0.995, 5)
    if fit is None or agree.sum() < MIN_MATCHES:
        return None
    turn, shift = complex(fit[0, 0], fit[1, 0]), complex(*fit[:, 2])
    if not 0.5 < abs(turn) < 2:
        return None
    off = ((there - here @ fit[:, :2].T - fit[:, 2]) @ [1, 1j]) * np.exp(-1j * np.angle(shift))
    slack = _SLACK * second.span
    fits = (agree.ravel() > 0) | ((np.abs(off.imag) < slack) & (np.abs(off.real) < slack + _RELIEF * abs(shift)))
    return Link(pairs[fits], turn, shift)
