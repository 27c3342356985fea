"""Species lists inside QGIS. The engine reads a user's own, as it does every table that people type."""

from __future__ import annotations

import functools

from qgis.core import QgsProcessingFeedback
from qgis.PyQt.QtCore import QFileInfo

from ..spec.errors import BirdDetectorError
from ..spec.options import split_source
from ..spec.species import Species, bundled_list, bundled_lists
from .engine import state
from .engine.run import run_code

_READ = "from bird_detector.storage.species_lists import tell_list; tell_list(sys.argv[1])"


def load_list(name: str) -> tuple[Species, ...]:
    """A bundled list's name, or a table."""
    if name in bundled_lists():
        return bundled_list(name)
    file = QFileInfo(str(split_source(name)[0]))
    return _read(name, file.size(), file.lastModified().toMSecsSinceEpoch())


@functools.lru_cache(8)
def _read(name: str, *_version: int) -> tuple[Species, ...]:
    if problem := state.problem():
        raise BirdDetectorError(problem)
    answer = run_code(state.python(), _READ, [name], QgsProcessingFeedback(False))
    return tuple(Species(**row) for row in answer["species"])
