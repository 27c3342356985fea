"""``birddetector:setup``: the ``doctor`` tool, after installing what it needs."""

from __future__ import annotations

import os
from pathlib import Path

from qgis.core import QgsProcessingContext, QgsProcessingFeedback, QgsProcessingOutputString, QgsSettings

from ..spec.errors import InputError
from ..spec.options import Kind, Option
from . import parameters as definitions
from .algorithm import DeclaredAlgorithm, Values, for_processing
from .engine import install, network, state
from .engine.run import Crash
from .inputs import chosen, given
from .text import paragraphs, tr

EXTRAS = ("train", "cluster")
ACTIONS = ("install", "reinstall", "remove")


def setup_options() -> dict[str, Option]:
    """The options that set-up adds to those of ``doctor``. The set-up dialog shows the same texts."""

    def folded(name: str, kind: Kind, label: str, help: str) -> Option:
        return Option(kind, label, help, None, name, advanced=True)

    options = [
        Option(
            Kind.CHOICE, tr("Action"), tr("'install' also updates and repairs, and does only what is needed."),
            ACTIONS[0], "action", choices=ACTIONS,
        ),
        Option(
            Kind.FLAG, state.extra_label("train"), tr("Adds PyTorch: about 3 GB on Linux, and 300 MB elsewhere."),
            False, "train",
        ),
        folded("cluster", Kind.FLAG, state.extra_label("cluster"), tr("Adds Dask, to share a run among computers.")),
        folded(
            "wheels", Kind.FOLDER, tr("Folder of wheels"),
            tr("Install with no internet, from packages that were downloaded on another computer."),
        ),
        folded(
            "index", Kind.TEXT, tr("Package index"),
            tr("The address of your organisation's mirror of PyPI. Left empty, pip's settings are followed."),
        ),
        folded(
            "python", Kind.FILE, tr("Existing Python"),
            tr("Install nothing, and run the engine with this interpreter, which has its packages."),
        ),
    ]  # fmt: skip
    return {option.name: option for option in options}


def what_it_does() -> str:
    return tr(
        "Bird Detector finds birds with an engine that runs beside QGIS. It is downloaded once: about 300 MB of "
        "open-source packages from PyPI, and Python itself if needed.\n\n"
        "It goes into a private folder of your QGIS profile. It needs no administrator rights, and changes nothing "
        "in QGIS. Your imagery never leaves your computer."
    )


class SetupAlgorithm(DeclaredAlgorithm):
    def name(self) -> str:
        return "setup"

    def displayName(self) -> str:
        return tr("Set up the engine")

    def shortDescription(self) -> str:
        return tr("Install, update, repair, test or remove the engine.")

    def shortHelpString(self) -> str:
        cuda = tr("With an NVIDIA graphics card it also downloads about 2 GB for CUDA, unless the device is 'cpu'.")
        return paragraphs(self.shortDescription(), what_it_does(), cuda)

    def initAlgorithm(self, configuration: Values | None = None) -> None:
        for option in setup_options().values():
            self.addParameter(definitions.for_option(option))
        for key, setting in ("PYTHON", state.PYTHON_SETTING), ("INDEX", state.INDEX_SETTING):
            self.parameterDefinition(key).setGuiDefaultValueOverride(state.setting(setting))
        super().initAlgorithm(configuration)
        self.addOutput(QgsProcessingOutputString("PYTHON", tr("The engine's Python")))

    def processAlgorithm(
        self, parameters: Values, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> Values:
        def text(key: str, setting: str = "") -> str:
            """A parameter that is left out keeps its remembered value."""
            value = parameters.get(key, setting and state.setting(setting))
            return str(next(iter(given(value, context)), "")).strip()

        def word(option: Option) -> str:
            return chosen(option, [text(option.name.upper()) or option.default])[0]

        with for_processing():
            action = word(setup_options()["action"])
            if action == "remove":
                install.remove()
                feedback.pushInfo(tr("The engine has been removed."))
                return {}
            device = word(next(option for option in self.tool.options.declared() if option.name == "device"))
            python, index = text("PYTHON", state.PYTHON_SETTING), text("INDEX", state.INDEX_SETTING)
            if own := os.environ.get(state.VARIABLE) or python:
                result = _check_own(own, device, feedback)
            else:
                extras = [extra for extra in EXTRAS if self.parameterAsBoolean(parameters, extra.upper(), context)]
                wheels = Path(text("WHEELS")).absolute() if text("WHEELS") else None
                source = index or network.configured_index()
                result = install.install(device, extras, source, wheels, feedback, afresh=action == "reinstall")
        settings = QgsSettings()
        settings.setValue(state.PYTHON_SETTING, python and str(Path(python).absolute()))
        settings.setValue(state.INDEX_SETTING, index)
        settings.sync()
        feedback.pushInfo(tr("The engine is ready."))
        return {**self.declared_results(result), "PYTHON": state.python()}


def _check_own(python: str, device: str, feedback: QgsProcessingFeedback) -> Values:
    try:
        return install.check(python, device, feedback)
    except Crash as crash:
        message = tr(
            "{} cannot run the engine ({}). Install Bird Detector's dependencies there, or clear 'Existing Python' and "
            "BIRD_DETECTOR_PYTHON to get a private engine."
        )
        raise InputError(message.format(python, crash.cause)) from crash
