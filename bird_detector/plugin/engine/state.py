"""Where the engine is, and whether it is ready. Nothing here starts a process."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import NamedTuple

from qgis.core import QgsApplication, QgsSettings

from ..text import tr
from . import needs

VARIABLE = "BIRD_DETECTOR_PYTHON"
PYTHON_SETTING, INDEX_SETTING = "bird_detector/python", "bird_detector/index"


class Record(NamedTuple):
    """An environment that has passed its check. One without a record is unfinished, and is never used."""

    folder: str
    runtime: str
    extras: list[str]
    requirements: list[str]

    @property
    def python(self) -> Path:
        return home() / self.folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

    @property
    def is_current(self) -> bool:
        return self.runtime in needs.RUNTIMES and self.requirements == needs.requirements(self.runtime, self.extras)

    def save(self) -> None:
        draft = home() / "engine.json.new"
        draft.write_text(json.dumps(self._asdict(), indent=2), encoding="utf-8")
        draft.replace(home() / "engine.json")


def home() -> Path:
    """All that set-up writes is in this folder of the QGIS profile. It outlives updates of the plugin."""
    return Path(QgsApplication.qgisSettingsDirPath(), "bird_detector_engine").absolute()


def record() -> Record | None:
    try:
        return Record(**json.loads((home() / "engine.json").read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError):
        return None


def setting(key: str) -> str:
    return QgsSettings().value(key, "", type=str)


def own_python() -> str:
    """The interpreter that the user chose in place of the private environment, if any."""
    return os.environ.get(VARIABLE) or setting(PYTHON_SETTING)


def python() -> str:
    installed = record()
    return own_python() or (str(installed.python) if installed else "")


def extra_label(extra: str) -> str:
    return {"train": tr("Training and importing models"), "cluster": tr("Running on a Dask cluster")}.get(extra, extra)


def shortfall(extra: str = "") -> str:
    """Why a tool that needs this optional install cannot run. Empty where it can."""
    if own := own_python():
        return "" if Path(own).is_file() else tr("The Python chosen for the engine, {}, does not exist.").format(own)
    installed = record()
    if installed is None:
        return tr("Bird Detector's engine is not installed yet.")
    if not installed.python.is_file():
        return tr("Bird Detector's engine is damaged and needs a repair.")
    if not installed.is_current:
        return tr("Bird Detector's engine needs an update for this version of the plugin.")
    if extra and extra not in installed.extras:
        return tr("This tool needs an optional part of the engine: '{}'.").format(extra_label(extra))
    return ""


def way_to_setup() -> str:
    return tr("Choose Plugins > Bird Detector > Set up the engine, or run the algorithm birddetector:setup.")


def problem(extra: str = "") -> str:
    """The shortfall, with what to do about it."""
    cause = shortfall(extra)
    return cause and f"{cause} {way_to_setup()}"
