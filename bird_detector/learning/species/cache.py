"""What is known of a survey's birds without labels, kept on disk so that a rerun reads no imagery."""

from __future__ import annotations

import hashlib
import os
import time
import zipfile
from pathlib import Path
from typing import Any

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
from .space import Space, find_space, sample

_KEEP_FILES, _KEEP_S = 36, 30 * 24 * 3600

Arrays = dict[str, NDArray[Any]]


class Cache:
    def __init__(self, viewer: Viewer) -> None:
        self._viewer, self._warned = viewer, False
        #: All that decides the features of a spot.
        self._facts: list[object] = [version(), viewer.network.sha256, viewer.crs and viewer.crs.to_wkt(), viewer.bands]
        for file in viewer.imagery:
            with Raster(file.resolve(), viewer.bands) as raster:
                self._facts.append(raster.identity)

    def features(self, xy: Floats, sides_cm: Floats) -> NDArray[np.float16]:
        """What the viewer gives. Only birds that are new, moved or resized are looked at."""
        path, spots = self._path(), pd.DataFrame(np.column_stack([xy, sides_cm]))
        stored = _read(path)
        keys = pd.util.hash_pandas_object(spots, index=False).to_numpy()
        new, first = np.unique(keys, return_index=True)
        missing = first[~np.isin(new, stored["keys"])] if stored else first
        if len(missing):
            fresh: Arrays = {"keys": keys[missing], "features": self._viewer(xy[missing], sides_cm[missing])}
            stored = {name: np.concatenate([stored[name], fresh[name]]) for name in stored} or fresh
            self._write(path, stored)
        return stored["features"][pd.Index(stored["keys"]).get_indexer(keys)]

    def space(
        self, features: Floats, rows: NDArray[np.intp], xy: Floats, sides_cm: Floats, ignore_ground: bool
    ) -> Space:
        """What ``find_space`` gives for the birds of ``rows``."""
        features, xy, sides_cm = (values[sample(rows)] for values in (features, xy, sides_cm))
        path = self._path(np.column_stack([xy, sides_cm, features[:, -1]]).tobytes(), ignore_ground)
        if not (stored := _read(path)):
            stored = vars(find_space(self._viewer, features, xy, sides_cm, ignore_ground))
            self._write(path, stored)
        return Space(**stored)

    def _path(self, *more: object) -> Path:
        name = hashlib.sha256(repr([*self._facts, *more]).encode()).hexdigest()[:32]
        return cache_folder() / "features" / f"{name}.npz"

    def _write(self, path: Path, arrays: Arrays) -> None:
        try:
            with staged(path) as fresh:
                np.savez(fresh, allow_pickle=False, **arrays)
            newest_first = sorted(path.parent.glob("*.npz"), key=lambda file: -file.stat().st_mtime)
            for number, file in enumerate(newest_first):
                if number >= _KEEP_FILES or time.time() - file.stat().st_mtime > _KEEP_S:
                    file.unlink()
        except (OSError, BirdDetectorError):
            if not self._warned:
                log.warning("%s cannot be written, so a rerun will take as long as this run.", path.parent)
            self._warned = True


def _read(path: Path) -> Arrays:
    try:
        with path.open("rb") as file, np.load(file) as stored:
            os.utime(path)
            return dict(stored)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile):  # none yet, or a damaged one
        return {}
