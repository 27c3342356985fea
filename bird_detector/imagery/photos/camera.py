"""A camera: from the world to a photo's pixels, and back along rays.

The world's axes are east, north and up, in metres. A camera's are right, down and forward. Pixels count from the
photo's top left corner, as it is stored, so the middle of the first is (0.5, 0.5).
"""

from __future__ import annotations

import functools
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_NED_TO_WORLD = np.array([[0.0, 1, 0], [1, 0, 0], [0, 0, -1]])
#: A camera's axes, as forward, right and down: of a gimbal, where it looks ahead, and of a body, where it looks down.
_IN_GIMBAL, _IN_BODY = np.array([[0.0, 0, 1], [1, 0, 0], [0, 1, 0]]), np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]])


def attitude(yaw: float, pitch: float, roll: float, gimbal: bool) -> Floats:
    """The (3, 3) rotation from a camera to the world. Straight down is a pitch of -90 on a gimbal, and 0 on a body."""
    x, y, z = (cv2.Rodrigues(axis)[0] for axis in np.diag(np.radians([roll, pitch, yaw])))
    return _NED_TO_WORLD @ z @ y @ x @ (_IN_GIMBAL if gimbal else _IN_BODY)


def heading_of(rotation: Floats) -> float:
    """Where the top of a camera's photo points, in degrees clockwise from north."""
    return float(np.degrees(np.arctan2(-rotation[1, 0], rotation[0, 0])) % 360)


def distort(xy: Floats, coefficients: Floats) -> Floats:
    """Brown's model, on (n, 2) points at a depth of 1. The coefficients are (5,) or (n, 5): k1, k2, p1, p2, k3."""
    (x, y), (k1, k2, p1, p2, k3) = xy.T, coefficients.T
    r2 = x * x + y * y
    radial = 1 + r2 * (k1 + r2 * (k2 + r2 * k3))
    return np.column_stack(
        [x * radial + 2 * p1 * x * y + p2 * (r2 + 2 * x * x), y * radial + 2 * p2 * x * y + p1 * (r2 + 2 * y * y)]
    )


@dataclass(frozen=True)
class Lens:
    size: tuple[int, int]  #: the photo's width and height
    focal: float  #: in pixels, across
    centre: tuple[float, ...] = (0.0, 0.0)  #: the principal point, in pixels from the photo's middle
    distortion: tuple[float, ...] = (0.0,) * 5  #: k1, k2, p1, p2, k3
    aspect: float = 1.0  #: the focal length down, over that across
    calibrated: bool = False

    def to_pixels(self, xy: Floats) -> Floats:
        """Far outside the frame the polynomial folds back, so there it goes on straight."""
        beyond = np.maximum(np.hypot(*xy.T) / self._radii[0][-1], 1)[:, None]
        return distort(xy / beyond, np.array(self.distortion)) * beyond * self._focals + self._principal

    def from_pixels(self, pixels: Floats) -> Floats:
        """(n, 2) pixels to points at a depth of 1."""
        true, seen = self._radii
        target = (pixels - self._principal) / self._focals
        tangential, xy = np.array(self.distortion) * [0, 0, 1, 1, 0], np.zeros_like(target)
        for _ in range(3 if tangential.any() else 1):
            radial = target - (distort(xy, tangential) - xy)
            xy = radial * np.reshape(np.interp(np.hypot(*radial.T), seen, true / seen), (-1, 1))
        return xy

    @property
    def _focals(self) -> Floats:
        return np.array([self.focal, self.focal * self.aspect])

    @property
    def _principal(self) -> Floats:
        return np.array(self.size) / 2 + self.centre

    @functools.cached_property
    def _radii(self) -> tuple[Floats, Floats]:
        """True radii and their distorted ones, as far as those keep growing."""
        true = np.linspace(1e-9, np.hypot(*self.size) / self.focal, 1000)
        seen = distort(np.column_stack([true, 0 * true]), np.array(self.distortion) * [1, 1, 0, 0, 1])[:, 0]
        growing = np.logical_and.accumulate(np.append(True, np.diff(seen) > 0.2 * np.diff(true)))
        return true[growing], seen[growing]


@dataclass(frozen=True)
class Camera:
    lens: Lens
    position: Floats  #: (3,)
    rotation: Floats  #: (3, 3), from the camera to the world

    @property
    def tilt(self) -> float:
        """Degrees from straight down."""
        return float(np.degrees(np.arccos(np.clip(-self.rotation[2, 2], -1, 1))))

    def depths(self, xyz: Floats) -> Floats:
        return (xyz - self.position) @ self.rotation[:, 2]

    def world_to_pixel(self, xyz: Floats) -> Floats:
        """(n, 3) to (n, 2). Points behind the camera land far outside the frame."""
        local = (xyz - self.position) @ self.rotation
        return self.lens.to_pixels(local[:, :2] / np.maximum(local[:, 2:], 1e-3))

    def rays(self, pixels: Floats) -> Floats:
        """(n, 3): each pixel's direction in the world, for a depth of 1."""
        return np.column_stack([self.lens.from_pixels(pixels), np.ones(len(pixels))]) @ self.rotation.T
