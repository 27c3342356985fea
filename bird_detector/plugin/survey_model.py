"""The Processing model 'Survey a colony'. Its file opens in QGIS's Model Designer, to be edited or copied."""

from __future__ import annotations

from pathlib import Path

from qgis.core import QgsProcessingModelAlgorithm

from ..spec.errors import BirdDetectorError
from .text import tr

FILE = Path(__file__).with_name("survey_a_colony.model3")


def build() -> QgsProcessingModelAlgorithm:
    """Its parameters have the labels of the tools' options, and so their translations."""
    model = QgsProcessingModelAlgorithm()
    if not model.fromFile(str(FILE)):
        raise BirdDetectorError(f"{FILE} cannot be read. Install the plugin again.")
    model.setGroup(tr("Map and report"))
    help = tr("From an orthomosaic to its birds, their colonies, the report and the zip for an agency, in one run.")
    model.setHelpContent({"ALG_DESC": help, "SHORT_DESCRIPTION": help})
    for parameter in model.parameterDefinitions():
        parameter.setDescription(tr(parameter.description()))
    return model
