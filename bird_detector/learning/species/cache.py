"""Birds' features, kept on disk so that a rerun reads no imagery."""

from __future__ import annotations

import hashlib
import os
import time
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...detectors.cache import cache_folder
from ...detectors.classifier import Floats
from ...imagery.raster import Raster
from ...pipelines.classifying import Viewer
from ...spec.errors import BirdDetectorError
from ...spec.install import version
from ...spec.messages import log
from ...storage.outputs import staged

_KEEP_FILES, _KEEP_S = 12, 30 * 24 * 3600


def cached_features(viewer: Viewer, xy: Floats, sides_cm: Floats) -> NDArray[np.float16]:
    """What ``viewer`` gives. Only birds that are new, moved or resized are looked at."""
    path, spots = _path(viewer), np.column_stack([xy, sides_cm])
    known, features = _read(path)
    keys = pd.util.hash_pandas_object(pd.DataFrame(spots), index=False).to_numpy()
    new, first = np.unique(keys, return_index=True)
    missing = first[~np.isin(new, known)]
    if len(missing):
        fresh = viewer(xy[missing], sides_cm[missing])
        features = np.concatenate([features, fresh]) if len(known) else fresh
        known = np.concatenate([known, keys[missing]])
        _write(path, known, features)
    return features[pd.Index(known).get_indexer(keys)]


def _path(viewer: Viewer) -> Path:
    """Its name covers all that decides the features of a spot."""
    facts: list[object] = [version(), viewer.network.sha256, viewer.crs and viewer.crs.to_wkt(), viewer.bands]
    for file in viewer.imagery:
        with Raster(file.resolve(), viewer.bands) as raster:
            facts.append(raster.identity)
    return cache_folder() / "features" / f"{hashlib.sha256(repr(facts).encode()).hexdigest()[:32]}.npz"


def _read(path: Path) -> tuple[NDArray[np.uint64], NDArray[np.float16]]:
    try:
        with path.open("rb") as file, np.load(file) as stored:
            os.utime(path)
            return stored["keys"], stored["features"]
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):  # none yet, or a damaged one
        return np.empty(0, np.uint64), np.empty((0, 0), np.float16)


def _write(path: Path, keys: NDArray[np.uint64], features: NDArray[np.float16]) -> None:
    try:
        with staged(path) as fresh:
            np.savez(fresh, keys=keys, features=features)
        newest_first = sorted(path.parent.glob("*.npz"), key=lambda file: -file.stat().st_mtime)
        for number, file in enumerate(newest_first):
            if number >= _KEEP_FILES or time.time() - file.stat().st_mtime > _KEEP_S:
                file.unlink()
    except (OSError, BirdDetectorError):
        log.warning("%s cannot be written, so a rerun will take as long as this run.", path.parent)
