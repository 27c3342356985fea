"""A declared tool as a Processing algorithm."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator
from typing import Any

from qgis.core import (
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
)
from qgis.PyQt.QtGui import QIcon

from ..spec.errors import BirdDetectorError
from ..spec.install import ROOT
from ..spec.options import Kind, Tool
from . import parameters as definitions
from .engine import state
from .engine.process import Cancelled
from .engine.run import run_tool
from .inputs import Inputs
from .outputs import Destination, destinations
from .text import paragraphs, tr

ICON = str(ROOT / "icon.svg")
Values = dict[str, Any]


@contextlib.contextmanager
def for_processing() -> Iterator[None]:
    """Report failures as Processing shows them best: one sentence, and no traceback."""
    try:
        yield
    except Cancelled:
        raise QgsProcessingException(tr("Cancelled. Nothing was changed.")) from None
    except (BirdDetectorError, OSError) as error:
        raise QgsProcessingException(str(error)) from None


class DeclaredAlgorithm(QgsProcessingAlgorithm):
    """The names, parameters and outputs that a tool's declaration gives."""

    def __init__(self, tool: Tool) -> None:
        super().__init__()
        self.tool = tool

    def createInstance(self) -> DeclaredAlgorithm:
        return type(self)(self.tool)

    def name(self) -> str:
        return self.tool.algorithm

    def displayName(self) -> str:
        return tr(self.tool.title)

    def group(self) -> str:
        return tr(self.tool.group)

    def groupId(self) -> str:
        return self.tool.group.lower().replace(" ", "")

    def tags(self) -> list[str]:
        return tr("bird,colony,count,census,survey,drone,wildlife").split(",")

    def icon(self) -> QIcon:
        return QIcon(ICON)

    def svgIconPath(self) -> str:
        return ICON

    def shortDescription(self) -> str:
        return tr(self.tool.help).splitlines()[0]

    def shortHelpString(self) -> str:
        main = [option for option in self.tool.options.declared() if not option.advanced]
        main.sort(key=lambda option: option.kind in definitions.OUTPUT_KINDS)  # as in the dialog
        options = "".join(f"<h4>{tr(option.label)}</h4>{paragraphs(tr(option.help))}" for option in main)
        return paragraphs(tr(self.tool.help)) + options + paragraphs(tr("Point at any option to read about it."))

    def initAlgorithm(self, configuration: Values | None = None) -> None:
        for parameter in definitions.for_tool(self.tool):
            self.addParameter(parameter)
        for output in self.tool.outputs:
            if self.outputDefinition(output.name.upper()) is None:
                self.addOutput(definitions.for_output(output))

    def declared_results(self, result: Values) -> Values:
        values = {output.name.upper(): result.get(output.name) for output in self.tool.outputs}
        return {
            key: json.dumps(value, ensure_ascii=False) if isinstance(value, (dict, list)) else value
            for key, value in values.items()
        }


class ToolAlgorithm(DeclaredAlgorithm):
    """Turns layers into files, has the engine run the tool, and hands its files back as layers."""

    inputs: Inputs
    outputs: list[Destination]

    def validateInputCrs(self, parameters: Values, context: QgsProcessingContext) -> bool:
        return True  # the engine reprojects

    def createCustomParametersWidget(self, parent: Any = None) -> None:
        """Processing's own dialog serves. This is only the moment to offer what the tool will need."""
        if state.problem(self.tool.extra):
            self.provider().engineWanted.emit(self.tool.extra)

    def checkParameterValues(self, parameters: Values, context: QgsProcessingContext) -> tuple[bool, str]:
        try:
            self._plan(parameters, context)
        except (BirdDetectorError, OSError) as error:
            return False, str(error)
        return super().checkParameterValues(parameters, context)

    def prepareAlgorithm(
        self, parameters: Values, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> bool:
        with for_processing():
            self.inputs, self.outputs = self._plan(parameters, context)
        return True

    def _plan(self, parameters: Values, context: QgsProcessingContext) -> tuple[Inputs, list[Destination]]:
        """All that can be checked quickly. It runs in the main thread, where the project's layers live."""
        if problem := state.problem(self.tool.extra):
            raise BirdDetectorError(problem)
        inputs = Inputs(self, parameters, context)
        return inputs, destinations(self, parameters, context, inputs)

    def processAlgorithm(
        self, parameters: Values, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> Values:
        layers = [output.path for output in self.outputs if output.option.kind is Kind.OUTPUT_LAYER]
        with for_processing(), self.inputs.files(context, feedback, beside=next(iter(layers), None)) as values:
            values.update((output.option.name, output.fresh) for output in self.outputs)
            aliases = {output.fresh.stem: output.path.stem for output in self.outputs}
            try:
                results = self.declared_results(run_tool(state.python(), self.tool, values, feedback, aliases))
            except Cancelled:  # it may have just finished. What a failed watch of a stream leaves must stay
                for output in self.outputs:
                    output.discard()
                raise
        with for_processing():
            for output in self.outputs:
                output.put_in_place(context.project())
                results[output.option.name.upper()] = output.hand_over(context)
        if any(output.would_be_missed for output in self.outputs):
            feedback.pushWarning(tr("The result is temporary, and is lost when QGIS closes. Name a file to keep it."))
        return results

    def postProcessAlgorithm(self, context: QgsProcessingContext, feedback: QgsProcessingFeedback) -> Values:
        for output in self.outputs:
            output.refresh_open_layers(context.project())
        return {}  # which keeps the results of processAlgorithm
