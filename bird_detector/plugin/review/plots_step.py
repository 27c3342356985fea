"""Drawing sample plots, and walking the user through them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from qgis.core import QgsGeometry, QgsProject, QgsVectorLayer
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtWidgets import QMessageBox, QSpinBox, QWidget

from ...spec.errors import InputError
from ...spec.plots import CHECKED, PLOT_FIELDS
from ...spec.survey import BASELINE, PLOTS
from ...spec.tools.sample import MOST_PLOTS
from .. import geopackage
from ..text import NAME, tr
from . import filters
from .birds import Bird
from .columns import plain
from .pointer import outline
from .runner import scratch
from .style import draw_plots
from .survey import copy_table, file_of, repoint
from .widgets import button, column, label, row

if TYPE_CHECKING:
    from .panel import Panel

_MARGIN = 3  #: bird lengths of ground shown around a plot


class Plot(NamedTuple):
    number: int
    fid: int
    checked: bool
    shape: QgsGeometry


class PlotsStep(QWidget):
    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self.panel, guard, step = panel, panel.runner.guard, panel.runner.step
        self.plots: list[Plot] = []
        self.index: int | None = None  #: the plot on the map
        self._warned = False
        self.shade = outline(panel.canvas, QColor("white"), QColor(0, 0, 0, 110))
        self.text = label(name="plotText")
        self.draw = button("", step(self._draw), "drawPlots", icon="/mActionStart.svg")
        self.number = QSpinBox(objectName="morePlots", minimum=1, maximum=MOST_PLOTS, value=20)
        self.more = button(tr("More plots"), step(self._more), "addPlots")
        self.rare = button("", panel.review_rare, "reviewRare")
        self.back = button("", lambda: self._move(-1), "previousPlot", tr("Previous plot"), "/mActionArrowLeft.svg")
        self.skip = button("", lambda: self._move(1), "nextPlot", tr("Next plot"), "/mActionArrowRight.svg")
        tip = tr("Confirms every bird in the plot, saves your edits, and goes to the next plot.")
        self.done = button(tr("All correct now (Space)"), guard(self.check), "checkPlot", tip)
        self.walk = QWidget()
        column(self.walk, row(self.back, self.done, self.skip, grow=self.done))
        column(self, self.text, self.walk, row(self.draw, self.number, self.more), self.rare, margin=4)

    @property
    def current(self) -> Plot | None:
        return None if self.index is None else self.plots[self.index]

    def follow(self) -> None:
        """Read the survey's plots. If it has none, it takes in any that Processing drew for it."""
        survey = self.panel.survey
        if survey.record and not survey.has(PLOTS):
            for layer in self._layers():
                path = file_of(layer)
                if path and layer.uniqueValues(layer.fields().indexOf("survey")) == {survey.record.get("created")}:
                    self._copy_in(path)
                    repoint(layer, survey.path, PLOTS)
                    break
        self.plots, self.index = [], None
        self.panel.counts.forget()
        if survey.has(PLOTS) and _is_plots(table := survey.table(PLOTS)):
            self.plots = sorted(
                Plot(f["plot_id"], f.id(), bool(plain([f[CHECKED]])[0]), f.geometry())
                for f in table.getFeatures()
                if plain([f["plot_id"]])[0] and f.hasGeometry()
            )
        self.show_state()

    def checked_ground(self) -> QgsGeometry:
        return QgsGeometry.unaryUnion([plot.shape for plot in self.plots if plot.checked])

    def enter(self) -> None:
        """Go to the first plot that is not checked."""
        self._go(next((index for index, plot in enumerate(self.plots) if not plot.checked), None))

    def leave(self) -> None:
        self.index = None
        self.shade.hide()

    def birds(self) -> list[Bird]:
        """Those of the plot on the map, from top to bottom."""
        return sorted(self.panel.birds.inside(self.current.shape), key=lambda b: -b.y) if self.current else []

    def check(self) -> None:
        if self.current is None or self.panel.runner.job is not None:
            return
        birds, everyone = self.birds(), self.panel.birds
        unnamed = [bird for bird in birds if bird.counted and not bird.named]
        mostly_named = 2 * sum(bird.named for bird in everyone.all.values()) > len(everyone.all)
        if unnamed and mostly_named and not self._warned:
            self._warned = True
            everyone.layer.selectByIds([bird.fid for bird in unnamed])
            message = tr("The selected birds have no species. Name them, or press Space again to leave them so.")
            raise InputError(message)
        everyone.confirm([bird for bird in birds if bird.counted])
        everyone.reject([bird for bird in birds if not bird.counted and not bird.judged])
        everyone.save()  # first: a plot that was checked, and whose corrections were lost, would hide errors
        self._mark([self.current], True)
        self.panel.runner.tell("")
        later = [index for index, plot in enumerate(self.plots) if not plot.checked]
        self._go(next((index for index in later if index > (self.index or 0)), next(iter(later), None)))

    def reopen(self, changed: Sequence[Bird]) -> int:
        """Uncheck the plots of birds that a tool has changed, since a person must vouch for all in a plot."""
        touched = self.panel.birds.inside(self.checked_ground(), changed)
        plots = [plot for plot in self.plots if plot.checked and self.panel.birds.inside(plot.shape, touched)]
        self._mark(plots, False)
        return len(plots)

    def show_state(self) -> None:
        checked, total = sum(plot.checked for plot in self.plots), len(self.plots)
        if self.current:
            text = tr("Plot {} of {}. Click birds that were missed, and reject or rename those that are wrong.")
            text = text.format(self.current.number, total) + (" ✓" if self.current.checked else "")
        elif total:
            text = tr("{} of {} plots are checked.").format(checked, total)
        else:
            text = tr("Check a sample of small plots by eye, to correct the count and give it an interval.")
        self.text.setText(text)
        self.draw.setText(tr("Draw new plots") if total else tr("Draw plots"))
        self.walk.setVisible(self.current is not None)
        for widget in self.number, self.more:
            widget.setVisible(bool(total) and self.current is None)
        rare = len(filters.rare(self.panel.birds.all.values())) if self.current is None else 0
        self.rare.setText(tr("Review the {:,} birds of rare species").format(rare))
        self.rare.setVisible(bool(rare))

    def _move(self, step: int) -> None:
        if self.index is not None:
            self._go(min(max(self.index + step, 0), len(self.plots) - 1))

    def _go(self, index: int | None) -> None:
        panel = self.panel
        self.index, self._warned = index, False
        self.shade.hide()
        if self.current:
            view = self.current.shape.boundingBox()
            for corner in (view.xMinimum(), view.yMinimum()), (view.xMaximum(), view.yMaximum()):
                view.combineExtentWith(panel.birds.around(*corner, 2 * _MARGIN))
            panel.show_on_map(view)
            beyond = QgsGeometry.fromRect(view.scaled(40)).difference(self.current.shape)
            self.shade.setToGeometry(beyond, panel.birds.layer)
            self.shade.show()
            panel.birds.layer.removeSelection()
            panel.canvas.setMapTool(panel.marker)
            panel.gallery.setFocus()
        self.show_state()
        panel.refill()

    def _mark(self, plots: Sequence[Plot], checked: bool) -> None:
        if not plots:
            return
        table = self.panel.survey.table(PLOTS)
        provider, value = table.dataProvider(), {table.fields().indexOf(CHECKED): int(checked)}
        if not provider.changeAttributeValues({plot.fid: value for plot in plots}):
            message = tr("{} could not be written. The cause: {}")
            raise InputError(message.format(self.panel.survey.path, provider.lastError()))
        self.panel.counts.forget()
        fids = {plot.fid for plot in plots}
        self.plots = [plot._replace(checked=checked) if plot.fid in fids else plot for plot in self.plots]
        for layer in self._layers():
            layer.triggerRepaint()

    def _draw(self) -> None:
        if checked := sum(plot.checked for plot in self.plots):
            question = tr("Your corrections stay, but the {} checked plots will no longer count. Draw new plots?")
            if QMessageBox.question(self, NAME, question.format(checked)) != QMessageBox.StandardButton.Yes:
                return
        elif not self.plots and self.panel.survey.has(PLOTS):
            raise InputError(tr("This file has a layer of your own called 'plots'. Rename it first."))
        self._run({})

    def _more(self) -> None:
        self._run({"MORE": self.number.value()})

    def _run(self, parameters: dict[str, int]) -> None:
        self.panel.birds.save()
        output = scratch("gpkg")
        files = {"INPUT": self.panel.birds.layer, "OUTPUT": str(output)}
        self.panel.runner.run("sample", {**files, **parameters}, lambda _: self._take(output))

    def _take(self, output: Path) -> None:
        path = self.panel.survey.path
        self._copy_in(output)
        shown = [layer for layer in self._layers() if file_of(layer) == path]
        for layer in shown:
            repoint(layer, path, PLOTS)
        if not shown:
            layer = self.panel.survey.table(PLOTS)
            layer.setName(tr("Plots"))
            draw_plots(layer)
            self.panel.survey.add_beside(layer, above=True)
            self.panel.iface.setActiveLayer(self.panel.birds.layer)
        self.follow()
        self.panel.tabs.setCurrentWidget(self)
        self.enter()

    def _copy_in(self, source: Path) -> None:
        both = scratch("gpkg")
        for name in PLOTS, BASELINE:
            copy_table(QgsVectorLayer(f"{source}|layername={name}", name, "ogr"), both, name)
        geopackage.merge(both, self.panel.survey.path)

    @staticmethod
    def _layers() -> list[QgsVectorLayer]:
        layers = QgsProject.instance().mapLayers().values()
        return [layer for layer in layers if isinstance(layer, QgsVectorLayer) and _is_plots(layer)]


def _is_plots(layer: QgsVectorLayer) -> bool:
    return set(PLOT_FIELDS) <= set(layer.fields().names())
