"""A drawn tern colony, for trying the product without a survey."""

from __future__ import annotations

from pathlib import Path

import cv2
import numpy as np
import rasterio
from affine import Affine
from numpy.typing import NDArray

PIXEL_M = 0.01
BIRD_PX = 38  #: from bill to wing tips
_FINE = 2  #: it is drawn this much larger, then shrunk


def draw_colony(width: int = 1600, height: int = 1100, seed: int = 0) -> tuple[NDArray[np.uint8], NDArray[np.float64]]:
    """An RGB picture of a beach with terns, and their centres as (n, 2) columns and rows."""
    rng = np.random.default_rng(seed)

    def noise(size: int) -> np.ndarray:
        coarse = rng.standard_normal((height // size + 2, width // size + 2), np.float32)
        return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)

    rows, columns = np.indices((height, width), np.float32)
    inland = columns / width + 0.2 * rows / height + 0.02 * noise(250)
    ground = np.array([172, 142, 100]) * (1 + 0.03 * noise(120) + 0.02 * noise(12))[..., None]
    for colour, share, grain in (
        ((128, 102, 70), (0.3 - inland) * 12, 0.01),
        ((62, 88, 84), (0.22 - inland) * 25, 0.02),
        ((88, 92, 48), (inland - 0.97) * 8 + 0.4 * noise(30), 0.15),
    ):
        weight = share.clip(0, 1)[..., None]
        ground = ground * (1 - weight) + weight * np.array(colour) * (1 + grain * noise(4))[..., None]
    picture = cv2.resize((ground + 3 * noise(2)[..., None]).clip(0, 255).astype(np.uint8), None, fx=_FINE, fy=_FINE)

    spots = np.stack(np.meshgrid(np.arange(40, width - 40, 52.0), np.arange(40, height - 40, 46.0)), axis=-1)
    spots[::2, :, 0] += 20
    spots = (spots + rng.uniform(-7, 7, spots.shape)).reshape(-1, 2)
    depth = inland[spots[:, 1].astype(int), spots[:, 0].astype(int)]
    from_middle = np.hypot(spots[:, 0] / width - 0.56, 0.8 * (spots[:, 1] / height - 0.5))
    centres = spots[(depth > 0.26) & (rng.random(len(spots)) < np.where(from_middle < 0.27, 0.9, 0.04))]
    for centre in centres:
        _draw_tern(picture, centre, rng.normal(-50, 25), rng.uniform(0.92, 1.08))
    return cv2.GaussianBlur(cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA), (0, 0), 0.6), centres


def _draw_tern(picture: NDArray[np.uint8], centre: NDArray[np.float64], heading: float, size: float) -> None:
    forward = np.array([np.cos(np.radians(heading)), np.sin(np.radians(heading))])
    for along, offset, length, breadth, colour in (
        (0, 4, 14, 6, (84, 66, 46)),  # shadow
        (-12, 0, 7, 2, (96, 94, 96)),  # wing tips
        (0, 0, 12, 6, (196, 194, 194)),  # back
        (7, 0, 6, 4.5, (236, 232, 226)),  # neck
        (16, 0, 3, 1, (226, 130, 40)),  # bill
        (12, 0, 3.5, 2.5, (34, 30, 30)),  # cap
    ):
        x, y = (centre + along * size * forward + offset) * _FINE
        axes = 2 * _FINE * size * length, 2 * _FINE * size * breadth
        cv2.ellipse(picture, ((x, y), axes, heading), colour, cv2.FILLED, cv2.LINE_AA)


def write_colony(path: Path) -> NDArray[np.float64]:
    """Write it as a GeoTIFF in the open Atlantic, where nobody takes it for a survey. Returns the centres."""
    picture, centres = draw_colony()
    height, width, _ = picture.shape
    transform = Affine(PIXEL_M, 0, 500_000, 0, -PIXEL_M, 1_500_000)
    with rasterio.open(
        path, "w", "GTiff", width, height, 3, "EPSG:32626", transform, "uint8", compress="deflate"
    ) as file:
        file.write(picture.transpose(2, 0, 1))
        file.update_tags(TIFFTAG_IMAGEDESCRIPTION="A simulated colony, drawn by Bird Detector")
    return centres
