"""The dock: it ties a layer of birds to the gallery, the map and the steps."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Any

from qgis.core import Qgis, QgsGeometry, QgsPointXY, QgsProject, QgsRectangle, QgsVectorLayer
from qgis.gui import QgsDockWidget
from qgis.PyQt.QtCore import QObject, Qt
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtWidgets import QPushButton, QSizePolicy, QTabWidget, QWidget

from ...spec.errors import InputError
from ...spec.review import PERSON
from ...spec.species import Species
from ...spec.survey import CANDIDATES
from ..text import tr
from . import filters
from .birds import Bird, Birds
from .count_step import CountStep
from .crops import Crops
from .gallery import Gallery
from .keys import Keys
from .legend import Legend
from .names import Names
from .opening import Opening
from .photo_crops import PhotoCrops
from .plots_step import PlotsStep
from .pointer import Pointer
from .runner import Runner, Work
from .species_step import SpeciesStep
from .survey import Survey
from .threshold import Threshold
from .widgets import button, column, label, row

_VIEW = 24  #: the bird lengths of ground that the map shows around a bird
_SEE_THROUGH = QColor(0, 255, 255, 40)  #: QGIS's own colour for a selection would hide the bird
_BACK = Qgis.TransformDirection.Reverse


class Panel(QgsDockWidget):
    """The selection is the layer's own, so QGIS's ways of selecting birds work too."""

    birds: Birds
    survey: Survey
    legend: Legend

    def __init__(self, iface: Any, with_engine: Callable[[Work], Work]) -> None:
        super().__init__(tr("Review birds"), iface.mainWindow())
        self.setObjectName("BirdDetectorReview")
        self.iface, self.canvas = iface, iface.mapCanvas()
        self.is_ready = False
        self._last_id = 0
        self.runner = Runner(with_engine)
        guard = self.runner.guard
        self.names, self.filters, self.threshold = Names(), filters.Filters(), Threshold(guard)
        self.gallery = Gallery(self.names)
        self.marker, self.lasso = Pointer(self.canvas), Pointer(self.canvas)
        self.species, self.plots, self.counts = SpeciesStep(self), PlotsStep(self), CountStep(self)
        self.threshold.checked_ground = self.plots.checked_ground
        self.opening = Opening(self)
        self._lay_out()
        self.keys = Keys(self)

        self.tabs.currentChanged.connect(lambda _: self._enter_tab())
        self.filters.changed.connect(self.refill)
        for box in self.filters.kind, self.filters.species:
            box.activated.connect(lambda _: self.gallery.setFocus())
        self.gallery.picked.connect(self._pick)
        self.gallery.turned.connect(lambda: self.position.setText(self.gallery.position()))
        self.names.chosen.connect(guard(self.name))
        self.marker.clicked.connect(guard(lambda point, more: self._click(point, more, add=True)))
        self.lasso.clicked.connect(lambda point, more: self._click(point, more, add=False))
        for tool in self.marker, self.lasso:
            tool.circled.connect(self._circle)
        self.canvas.extentsChanged.connect(self._map_moved)
        self.closed.connect(lambda: self.opening.open(None))
        self.opened.connect(lambda: self.opening.suggest(iface.activeLayer()))

    def _lay_out(self) -> None:
        guard = self.runner.guard
        self.tabs = QTabWidget(objectName="steps")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.threshold.layout().setContentsMargins(4, 4, 4, 4)
        steps = (self.threshold, self.species, self.plots, self.counts)
        for step, title in zip(steps, (tr("Review"), tr("Species"), tr("Plots"), tr("Count"))):
            self.tabs.addTab(step, title)
        self.position = label(name="position", wrap=False)
        self.position.setAlignment(Qt.AlignmentFlag.AlignCenter)
        paging = (
            button("", lambda: self.turn(-1), "previous", tr("Previous page"), "/mActionArrowLeft.svg"),
            self.position,
            button("", lambda: self.turn(1), "next", tr("Next page"), "/mActionArrowRight.svg"),
        )
        tip = tr("Lasso: drag around birds on the map to select them.")
        lasso = self._tool_button(self.lasso, "lasso", tip, "/mActionSelectFreehand.svg")
        tip = tr("Add birds: click on the map where one was missed. A drag is a lasso here too.")
        marker = self._tool_button(self.marker, "marker", tip, "/mActionCapturePoint.svg")
        save = button("", guard(lambda: self.birds.save()), "save", tr("Save the edits"), "/mActionSaveEdits.svg")
        self.verdicts = (
            button(tr("Confirm (Enter)"), guard(self.confirm), "confirm", icon="/mIconSuccess.svg"),
            button(tr("Reject (X)"), guard(self.reject), "reject", icon="/mIconDelete.svg"),
        )
        self.work, self.body, whole = QWidget(), QWidget(), QWidget()
        tools = row(*paging, lasso, marker, save, grow=self.position)
        column(self.work, self.filters, self.gallery, tools, row(*self.verdicts), self.names, grow=self.gallery)
        column(self.body, self.tabs, self.work, self.counts.results, grow=self.work)
        self.body.layout().setStretchFactor(self.counts.results, 1)
        column(whole, self.opening, self.body, self.runner, grow=self.body, margin=4)
        self.setWidget(whole)
        self._show_tab()
        self.body.setEnabled(False)

    def _tool_button(self, tool: Pointer, name: str, tip: str, icon: str) -> QPushButton:
        made = button("", lambda: (self.canvas.setMapTool(tool), made.setChecked(True)), name, tip, icon)
        made.setCheckable(True)
        tool.setButton(made)
        return made

    # Following a layer.

    def follow(self, layer: QgsVectorLayer) -> None:
        self.release()
        self._selection_colour = self.canvas.selectionColor()
        self.canvas.setSelectionColor(_SEE_THROUGH)
        self.survey, self.birds = Survey(layer), Birds(layer, self)
        self.gallery.birds, self.legend, self.is_ready = self.birds, Legend(layer, self.birds), True
        self.birds.changed.connect(self._show_changes)
        self.birds.selected.connect(lambda: self.gallery.mirror(set(layer.selectedFeatureIds())))
        self.birds.saved.connect(self.threshold.record)
        self.names.follow(layer, [name for name, _ in Counter(b.species for b in self._counted()).most_common()])
        self.threshold.follow(self.birds, self.survey)
        known = [*self.birds.all.values(), *self.threshold.candidates.values()]
        self._last_id = max((bird.bird_id or 0 for bird in known), default=0)
        self.plots.follow()
        layers = QgsProject.instance().count()
        self.show_imagery()
        self.body.setEnabled(True)
        self._show_changes()
        self._enter_tab()
        if QgsProject.instance().count() > layers:  # start at a bird: a whole mosaic may take minutes to draw
            self.gallery.step_past(())
        self.iface.setActiveLayer(layer)  # QGIS's undo acts on that one
        self.species.follow()

    def show_imagery(self) -> None:
        files = self.survey.photos()
        tables = [self.birds.layer, self.survey.table(CANDIDATES)] if files else []
        self.gallery.use(Crops(self.birds, self.survey.rasters(), PhotoCrops(tables, files, self.birds.length_cm)))

    def release(self) -> None:
        if self.is_ready:
            self.is_ready = False
            self.canvas.setSelectionColor(self._selection_colour)
            self.runner.cancel()
            self._leave_map()
            self.gallery.use(None)
            self.gallery.birds = self.names.layer = None
            self.gallery.empty_text = ""
            self.gallery.show_birds([])
            self.legend.stop()
            self.birds.close()
            self.body.setEnabled(False)
        self.runner.tell("")

    def remove(self) -> None:
        self.opening.close_down()
        self.release()
        self.canvas.removeEventFilter(self.keys)
        self.canvas.extentsChanged.disconnect(self._map_moved)
        for band in self.plots.shade, self.marker.lasso, self.lasso.lasso:
            self.canvas.scene().removeItem(band)
        self.iface.removeDockWidget(self)
        owned: tuple[QObject, ...] = self.marker, self.lasso, self
        for each in owned:
            each.deleteLater()

    def _leave_map(self) -> None:
        self.plots.leave()
        for tool in self.marker, self.lasso:
            self.canvas.unsetMapTool(tool)

    def _counted(self) -> list[Bird]:
        return [bird for bird in self.birds.all.values() if bird.counted]

    def _show_changes(self) -> None:
        counted = self._counted()
        self.threshold.show_count(len(counted), sum(bird.judged for bird in self.birds.all.values()))
        self.names.show_labels(Counter(bird.species for bird in counted if bird.named_by == PERSON))
        self.counts.forget()
        names = {bird.species for bird in counted}
        if self.legend.update(names | ({""} if len(counted) < len(self.birds.all) else set())):
            self.filters.offer(names)
        if self.plots.current and {bird.fid for bird in self.plots.birds()} != self.gallery.holds():
            self.refill()
        self.gallery.viewport().update()

    # What the gallery shows.

    def _show_tab(self) -> None:
        step = self.tabs.currentWidget()
        self.work.setVisible(step is not self.counts)
        self.counts.results.setVisible(step is self.counts)
        self.filters.setVisible(step is not self.plots)
        self.tabs.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def _enter_tab(self) -> None:
        self._show_tab()
        if not self.is_ready:
            return
        self.runner.tell("")
        if self.tabs.currentWidget() is self.plots:
            self.plots.enter()
        else:
            self.plots.leave()
            self.refill()
        self.gallery.setFocus()

    def refill(self) -> None:
        if not self.is_ready:
            return
        self.birds.catch_up()
        if self.tabs.currentWidget() is self.plots:
            runs, grouped = [self.plots.birds()], False
            empty = tr("No birds were detected here. Look over the map.") if self.plots.current else ""
        else:
            birds = list(self.birds.all.values())
            if self.filters.in_view.isChecked():
                view = self.canvas.mapSettings().mapToLayerCoordinates(self.birds.layer, self.canvas.extent())
                birds = self.birds.inside(QgsGeometry.fromRect(view))
            runs = self.filters.runs(birds, self.birds.all.values(), set(self.birds.layer.selectedFeatureIds()))
            grouped, empty = self.filters.kind.currentIndex() == filters.GROUPS, self.filters.why_empty()
        old_page = set(self.gallery.page)
        self.gallery.empty_text = empty
        self.gallery.show_birds([[bird.fid for bird in run] for run in runs], grouped)
        selected = set(self.birds.layer.selectedFeatureIds())
        if selected <= old_page and not selected <= set(self.gallery.page):
            self.birds.layer.removeSelection()

    def turn(self, step: int) -> None:
        """What was selected on the page is let go, so that no key acts on birds out of sight."""
        if set(self.birds.layer.selectedFeatureIds()) <= set(self.gallery.page):
            self.birds.layer.removeSelection()
        self.runner.tell("")
        self.gallery.turn(step)

    def review_rare(self) -> None:
        self.tabs.setCurrentWidget(self.threshold)
        self.filters.choose(filters.RARE_SPECIES)

    def _map_moved(self) -> None:
        if self.filters.in_view.isChecked() and self.filters.isVisible():
            self.refill()

    # Selecting.

    def show_on_map(self, area: QgsRectangle) -> None:
        self.canvas.setExtent(self.canvas.mapSettings().layerExtentToOutputExtent(self.birds.layer, area))
        self.canvas.refresh()

    def _pick(self, fids: list[int]) -> None:
        self.birds.layer.selectByIds(fids)
        moves = self.plots.current is None and not self.filters.in_view.isChecked()
        if moves and len(fids) == 1 and (bird := self.birds.all.get(fids[0])):
            self.show_on_map(self.birds.around(bird.x, bird.y, _VIEW))

    def _click(self, point: QgsPointXY, more: bool, add: bool) -> None:
        """On a bird it selects it. Shift adds one however close to another."""
        place = self.canvas.mapSettings().mapToLayerCoordinates(self.birds.layer, point)
        bird = None if add and more else self.birds.at(place.x(), place.y(), 0.35 if add else 0.7)
        if bird or not add:
            self._select([bird] if bird else [], more)
            return
        if self.plots.current and not self.plots.current.shape.contains(place):
            raise InputError(tr("That is outside the plot. A bird on the line belongs where its middle is."))
        self._last_id += 1
        self.runner.tell("")
        self.birds.layer.selectByIds([self.birds.add(place.x(), place.y(), self.names.current, self._last_id)])

    def _circle(self, area: QgsGeometry, more: bool) -> None:
        """Rejected birds are left out, so that naming a roost does not bring its rocks back."""
        area.transform(self.canvas.mapSettings().layerTransform(self.birds.layer), _BACK)
        inside = self.birds.inside(area)
        self._select([bird for bird in inside if bird.counted] or inside, more)
        if self.tabs.currentWidget() is not self.plots:
            self.filters.choose(filters.SELECTED)

    def _select(self, birds: list[Bird], more: bool) -> None:
        layer = self.birds.layer
        layer.selectByIds([*(layer.selectedFeatureIds() if more else ()), *(bird.fid for bird in birds)])

    # Judging.

    def confirm(self) -> None:
        self._judge(self.birds.confirm)

    def reject(self) -> None:
        self._judge(self.birds.reject)

    def name(self, species: Species) -> None:
        self.gallery.setFocus()
        self._judge(lambda birds: self.birds.name(birds, species))

    def go_on(self) -> None:
        """Space: this plot is right, or this page has been looked at."""
        if self.plots.current:
            self.plots.check()
        else:
            self.turn(1)

    def _judge(self, verdict: Callable[[list[Bird]], None]) -> None:
        """Then the next bird is selected, so that one key a bird goes through a page."""
        self.birds.catch_up()
        fids = set(self.birds.layer.selectedFeatureIds()) & self.birds.all.keys()
        if not fids:
            return
        verdict([self.birds.all[fid] for fid in fids])
        self.birds.layer.removeSelection()
        in_gallery = self.plots.current is None and fids <= set(self.gallery.page)
        if in_gallery and not self.gallery.step_past(fids) and self.gallery.turn(1):
            self.gallery.step_past(())
