"""Resizing pixels that are already in memory."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray


def resized(pixels: NDArray[Any], across: float, down: float | None = None) -> NDArray[np.uint8]:
    """Bytes, by exactly these factors. Averaging is slow, so it serves only where interpolation skips pixels."""
    down = down or across
    if across == down == 1:
        return pixels
    method = cv2.INTER_AREA if min(across, down) < 0.5 else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(pixels, None, fx=across, fy=down, interpolation=method), np.uint8)
