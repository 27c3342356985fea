"""The counts, as a table in the panel."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qgis.core import Qgis, QgsMapLayerProxyModel
from qgis.gui import QgsFieldComboBox, QgsMapLayerComboBox
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QAbstractItemView, QHeaderView, QSpinBox, QTableWidget, QTableWidgetItem, QWidget

from ..text import tr
from .names import shown
from .runner import scratch
from .survey import copy_file
from .widgets import button, column, label, narrow, row

if TYPE_CHECKING:
    from .panel import Panel

LAYER_FILTER = getattr(Qgis, "LayerFilter", None) or QgsMapLayerProxyModel.Filter  # it moved in QGIS 3.34


class CountStep(QWidget):
    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self.panel, self.output, self._is_current = panel, Path(), False
        self.zones, self.field = narrow(QgsMapLayerComboBox(objectName="zones")), narrow(QgsFieldComboBox())
        self.zones.setFilters(LAYER_FILTER.PolygonLayer)
        self.zones.setAllowEmptyLayer(True, tr("No zones"))
        self.zones.setCurrentIndex(0)
        self.field.setAllowEmptyFieldName(True)
        self.field.setToolTip(tr("Zone name field"))
        self.zones.layerChanged.connect(self.field.setLayer)
        self.precision = QSpinBox(objectName="precision", minimum=1, maximum=100, value=5, prefix="± ", suffix=" %")
        self.precision.setToolTip(tr("Wanted precision (%)"))
        run = button(tr("Count birds"), panel.runner.step(self.run), "count", icon="/mActionStart.svg")
        self.keep = button(tr("Save the table") + "…", panel.runner.guard(self._keep), "saveCounts")
        column(self, row(self.zones, self.field), row(self.precision, run, self.keep, grow=run), margin=4)

        self.table, self.note = QTableWidget(objectName="counts"), label(name="countNote")
        self.table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.table.verticalHeader().hide()
        self.results = QWidget()
        column(self.results, self.note, self.table, grow=self.table)

    def forget(self) -> None:
        """Figures must not outlive the birds that they describe."""
        self._is_current = False
        self.table.setRowCount(0)
        self.table.setColumnCount(0)
        self.note.setText("")
        self.keep.setEnabled(False)

    def run(self) -> None:
        self.panel.birds.save()
        self.forget()
        self.output, self._is_current = scratch("csv"), True
        parameters = {
            "INPUT": self.panel.birds.layer,
            "OUTPUT": str(self.output),
            "ZONES": self.zones.currentLayer(),
            "ZONE_FIELD": self.field.currentField(),
            "PRECISION": self.precision.value(),
            "TOTALS": True,
        }
        self.panel.runner.run("count", parameters, self._show)

    def _show(self, results: dict[str, Any]) -> None:
        if not self._is_current:  # the user went on reviewing meanwhile
            return
        rows = json.loads(results["ROWS"])
        zoned, corrected = len({each["zone"] for each in rows}) > 1, rows[-1]["estimate"] is not None
        lines = [_cells(each, zoned, corrected) for each in rows]
        self.table.setColumnCount(len(lines[0]))
        self.table.setHorizontalHeaderLabels(list(lines[0]))
        self.table.setRowCount(len(lines))
        for down, (line, each) in enumerate(zip(lines, rows)):
            for across, text in enumerate(line.values()):
                item = QTableWidgetItem(text)
                if across > zoned:
                    item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                font = item.font()
                font.setBold(each["species"] == rows[-1]["species"])
                item.setFont(font)
                self.table.setItem(down, across, item)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.keep.setEnabled(True)
        if corrected:
            note = tr("Corrected by {} checked plots. 'More plots' would narrow an interval to ± {} %.")
            self.note.setText(note.format(sum(plot.checked for plot in self.panel.plots.plots), self.precision.value()))
            self.panel.plots.number.setValue(rows[-1]["more_plots"] or self.panel.plots.number.value())
        else:
            self.note.setText(tr("Uncorrected: no plots have been checked, so there is no interval."))

    def _keep(self) -> None:
        survey = self.panel.survey.path
        copy_file(self, self.output, survey.with_name(f"{survey.stem}-counts.csv"), tr("Counts"))


def _cells(values: dict[str, Any], zoned: bool, corrected: bool) -> dict[str, str]:
    """A row of the engine's table by its headings."""

    def number(name: str) -> str:
        return "" if values[name] is None else f"{values[name]:,}"

    engine_words = {
        "All birds": tr("All birds"),
        "Whole survey": tr("Whole survey"),
        "Outside the zones": tr("Outside the zones"),
    }
    cells = {tr("Zone"): engine_words.get(values["zone"], values["zone"])} if zoned else {}
    cells[tr("Species")] = engine_words.get(values["species"], shown(values["species"]))
    cells[tr("Seen")] = number("count") or tr("Not surveyed")
    if corrected:
        cells[tr("Corrected")] = number("estimate")
        cells[tr("95 % interval")] = number("low") and f"{number('low')} – {number('high')}"  # noqa: RUF001
        cells[tr("More plots")] = number("more_plots")
    return cells
