"""The dialogs and the menu, and the parameters that any declared tool gets."""

import ast
import dataclasses
import importlib

import pytest
from bird_detector.bird_detector.plugin.algorithm import ToolAlgorithm
from bird_detector.bird_detector.plugin.gui.model_widget import ModelPicker
from bird_detector.bird_detector.plugin.inputs import Inputs
from bird_detector.bird_detector.spec.card import bundled_cards
from bird_detector.bird_detector.spec.install import ROOT
from bird_detector.bird_detector.spec.options import Kind, Options, Tool, option
from bird_detector.bird_detector.spec.tools import all_tools
from qgis import processing
from qgis.core import (
    QgsApplication,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingModelAlgorithm,
    QgsProject,
    QgsRectangle,
    QgsVectorLayer,
)
from qgis.PyQt.QtWidgets import QDialogButtonBox, QMenu
from qgis.utils import iface, loadPlugin, plugins, startPlugin, unloadPlugin


def choose(text):
    menu = iface.mainWindow().findChild(QMenu, "BirdDetectorMenu")
    next(action for action in menu.actions() if action.text() == text).trigger()


def layer_named(name):
    return next(iter(QgsProject.instance().mapLayersByName(name)), None)


@pytest.mark.parametrize("tool", all_tools(), ids=lambda tool: tool.command)
def test_every_tool_has_a_dialog_with_help(tool):
    name = "setup" if tool.command == "doctor" else tool.algorithm
    dialog = processing.createAlgorithmDialog(f"birddetector:{name}")
    algorithm = dialog.algorithm()
    assert algorithm.shortHelpString()
    assert all(parameter.help() for parameter in algorithm.parameterDefinitions())
    for declared in tool.options.declared():
        parameter = algorithm.parameterDefinition(declared.name.upper())
        assert bool(parameter.flags() & parameter.Flag.FlagAdvanced) == declared.advanced
    dialog.close()


@pytest.mark.parametrize("many", [False, True])
def test_every_kind_of_option_goes_from_its_widget_to_the_command_line(many, colony, tmp_path):
    vector = f"{colony.source().replace('colony.tif', 'reference.gpkg')}|layername=birds"
    samples = {
        Kind.IMAGERY: colony.source(), Kind.VECTOR: vector, Kind.FIELD: "species", Kind.MODEL: "birds",
        Kind.FILE: colony.source(), Kind.FOLDER: str(tmp_path), Kind.TEXT: "Île --x", Kind.CRS: "EPSG:32628",
        Kind.NUMBER: 0.25, Kind.INTEGER: 7, Kind.FLAG: True, Kind.CHOICE: 1,
    }  # fmt: skip
    details = {Kind.FIELD: {"parent": "vector"}, Kind.CHOICE: {"choices": ("a", "b")}}
    fields = [
        (
            kind.name.lower(),
            object,
            option(
                kind,
                "Label",
                "Help",
                None,
                many=many and kind in samples and kind is not Kind.FLAG,
                **details.get(kind, {}),
            ),
        )
        for kind in Kind
    ]
    options = dataclasses.make_dataclass("Every", fields, bases=(Options,), frozen=True)
    algorithm = ToolAlgorithm(Tool("every", "Every", "Help", "Test", options, "none"))
    algorithm.setProvider(QgsApplication.processingRegistry().providerById("birddetector"))
    dialog = processing.createAlgorithmDialog(algorithm, {kind.name: value for kind, value in samples.items()})
    context = QgsProcessingContext()
    context.setProject(QgsProject.instance())
    inputs = Inputs(dialog.algorithm(), dialog.createProcessingParameters(), context)
    with inputs.files(context, QgsProcessingFeedback(), None) as values:
        arguments = algorithm.tool.arguments(values)
    dialog.close()
    expected = {**samples, Kind.CHOICE: "b"}
    assert arguments == [
        "every",
        *("--flag" if kind is Kind.FLAG else f"--{kind.name.lower()}={value}" for kind, value in expected.items()),
    ]


def test_dialogs_preselect_a_layer_of_the_right_kind_whichever_is_active(colony):
    birds = QgsVectorLayer(f"{colony.source().replace('colony.tif', 'reference.gpkg')}|layername=birds")
    QgsProject.instance().addMapLayer(birds)
    for name, active, wanted in ("detect", birds, colony), ("count", colony, birds):
        iface.setActiveLayer(active)
        algorithm = QgsApplication.processingRegistry().algorithmById(f"birddetector:{name}")
        assert plugins["bird_detector"].menu.suggested_input(algorithm) == {"INPUT": wanted.id()}


def test_the_model_list_shows_cards_and_builds_an_ensemble(colony):
    dialog = processing.createAlgorithmDialog("birddetector:detect")
    picker = dialog.findChild(ModelPicker)
    first = picker.rows[0]
    assert set(bundled_cards()) - {first.list.itemData(index) for index in range(first.list.count())} == {"sky"}
    first.list.setCurrentIndex(first.list.findData("west-african-seabirds"))
    assert "Royal Tern" in first.card.text()
    first.button.click()
    assert dialog.createProcessingParameters()["MODEL"] == "west-african-seabirds;birds"
    dialog.setParameters({"MODEL": "/models/<b>mine.onnx"})
    assert dialog.createProcessingParameters()["MODEL"] == "/models/<b>mine.onnx"
    assert picker.rows[0].card.text() == "/models/&lt;b&gt;mine.onnx"
    dialog.close()


def test_the_model_designer_edits_a_step():
    from processing.modeler.ModelerParametersDialog import ModelerParametersDialog

    algorithm = QgsApplication.processingRegistry().createAlgorithmById("birddetector:detect")
    model = QgsProcessingModelAlgorithm()
    dialog = ModelerParametersDialog(algorithm, model)
    step = dialog.createAlgorithm()
    assert step.parameterSources()["MODEL"][0].staticValue() == "birds"


def test_pressing_run_is_enough(colony, reference, wait_until):
    dialog = processing.createAlgorithmDialog("birddetector:detect")
    dialog.show()
    dialog.buttonBox().button(QDialogButtonBox.StandardButton.Ok).click()
    wait_until(dialog.wasExecuted)
    assert layer_named("Birds").featureCount() == len(reference)
    assert layer_named("Birds").renderer().type() == "categorizedSymbol"
    dialog.close()


def test_batch_mode_runs_a_row_with_its_own_model(colony, tmp_path, wait_until):
    from processing.gui.BatchAlgorithmDialog import BatchAlgorithmDialog

    algorithm = QgsApplication.processingRegistry().createAlgorithmById("birddetector:detect")
    dialog = BatchAlgorithmDialog(algorithm, iface.mainWindow())
    panel = dialog.mainWidget()
    dialog.findChild(ModelPicker).set_models(["west-african-seabirds"])
    panel.tblParameters.cellWidget(1, panel.parameter_to_column["OUTPUT"]).setValue(str(tmp_path / "row.gpkg"))
    panel.checkLoadLayersOnCompletion.setChecked(True)
    dialog.runAlgorithm()
    wait_until(lambda: layer_named("row"))
    survey = next(QgsVectorLayer(f"{tmp_path}/row.gpkg|layername=survey").getFeatures())
    assert "west-african-seabirds" in survey["model"]
    assert layer_named("row").renderer().type() == "categorizedSymbol"
    dialog.close()


def test_the_sample_and_then_the_current_view(wait_until):
    choose("Try a sample")
    wait_until(lambda: layer_named("Birds in the sample"))
    canvas, everywhere = iface.mapCanvas(), layer_named("Birds in the sample")
    wait_until(lambda: len(canvas.layers()) == 2)
    view = QgsRectangle(layer_named("Simulated colony").extent())
    view.scale(0.3)
    canvas.setExtent(view)
    view = canvas.extent()
    choose("Detect birds in the current view")
    wait_until(lambda: layer_named("Birds in the view"))
    found = layer_named("Birds in the view")
    assert view.contains(found.extent())
    assert found.featureCount() == pytest.approx(len(list(everywhere.getFeatures(view))), rel=0.1)
    assert f"{found.featureCount()} birds found" in iface.messageBar().currentItem().text()


def test_enums_are_spelled_as_qt6_needs():
    """Qt 6 has no ``Qt.AlignLeft``, only ``Qt.AlignmentFlag.AlignLeft``, and no ``exec_``."""
    unscoped = []
    for file in (ROOT / "bird_detector/plugin").rglob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_text(encoding="utf-8"))))
        imports = [node for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
        assert not [node for node in imports if node.module.startswith("PyQt")]
        classes = {
            alias.asname or alias.name: getattr(importlib.import_module(node.module), alias.name)
            for node in imports
            if node.module.startswith("qgis")
            for alias in node.names
        }
        for node in (node for node in nodes if isinstance(node, ast.Attribute)):
            value = getattr(classes.get(getattr(node.value, "id", None)), node.attr, None)
            if node.attr == "exec_" or (isinstance(value, int) and type(value) is not int):
                unscoped.append(f"{file.name}: {ast.unparse(node)}")
    assert unscoped == []


def test_unloading_takes_everything_away_and_it_loads_again():
    registry = QgsApplication.processingRegistry()
    assert unloadPlugin("bird_detector")
    assert registry.providerById("birddetector") is None
    assert "Bird Detector" not in [action.text() for action in iface.pluginMenu().actions()]
    assert loadPlugin("bird_detector") and startPlugin("bird_detector")
    dialog = processing.createAlgorithmDialog("birddetector:detect")
    assert dialog.findChild(importlib.import_module(ModelPicker.__module__).ModelPicker).models() == ["birds"]
    dialog.close()
