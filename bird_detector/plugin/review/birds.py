"""A layer's birds, held in memory so that the panel answers at once, and edited through QGIS's edit buffer."""

from __future__ import annotations

import contextlib
import statistics
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from qgis.core import QgsFeature, QgsFeatureRequest, QgsGeometry, QgsPointXY, QgsRectangle, QgsVectorLayer, QgsWkbTypes
from qgis.PyQt.QtCore import QObject, QTimer, pyqtSignal

from ...spec.errors import InputError
from ...spec.review import PERSON, is_judged
from ...spec.species import UNIDENTIFIED, Species
from ...spec.survey import ADDED, CONFIRMED, CORRECTED, DETECTED, REJECTED
from ...spec.tools.species import LABEL_NEXT, LOOK_ALIKE
from ..text import tr
from .columns import plain
from .survey import metres_to_units

Values = dict[str, Any]
BOX = ("box_xmin", "box_ymin", "box_xmax", "box_ymax")
_COLUMNS = ("species", "status", "named_by", "bird_id", "score", "name_score", "size_cm", LABEL_NEXT, LOOK_ALIKE)
_USUAL_CM = 35.0


class Bird(NamedTuple):
    fid: int
    x: float
    y: float
    judged: bool  #: by a person
    species: str
    status: str
    named_by: Any
    bird_id: Any
    score: Any
    name_score: Any
    size_cm: Any
    label_next: Any
    look_alike: Any

    @property
    def counted(self) -> bool:
        return self.status != REJECTED

    @property
    def named(self) -> bool:
        return self.species != UNIDENTIFIED.common_name


def read(layer: QgsVectorLayer, request: QgsFeatureRequest | None = None) -> dict[int, Bird]:
    columns = [layer.fields().lookupField(name) for name in _COLUMNS]
    request = (request or QgsFeatureRequest()).setSubsetOfAttributes([i for i in columns if i >= 0])
    birds = {}
    for feature in layer.getFeatures(request):
        if feature.hasGeometry():
            row = [*feature.attributes(), None]
            species, status, named_by, *rest = plain([row[i] for i in columns])
            species, status = species or UNIDENTIFIED.common_name, (status or ADDED).lower()
            centre, fid = feature.geometry().boundingBox().center(), feature.id()
            judged = is_judged(status, named_by)
            birds[fid] = Bird(fid, centre.x(), centre.y(), judged, species, status, named_by, *rest)
    return birds


class Birds(QObject):
    """It follows every edit of the layer, whoever makes it, and every undo."""

    changed = pyqtSignal()
    selected = pyqtSignal()
    saved = pyqtSignal()

    def __init__(self, layer: QgsVectorLayer, parent: QObject) -> None:
        super().__init__(parent)
        self.layer = layer
        self.all = read(layer)
        self._stale: set[int] = set()
        self._soon = QTimer(self, singleShot=True, timeout=self.catch_up)
        sizes = [bird.size_cm for bird in self.all.values() if bird.size_cm]
        self.length_cm = statistics.median(sizes) if sizes else _USUAL_CM
        across, up = metres_to_units(layer)
        #: A typical bird's length along each axis, in the layer's units.
        self.length = across * self.length_cm / 100, up * self.length_cm / 100
        edits = layer.attributeValueChanged, layer.geometryChanged, layer.featureAdded, layer.featureDeleted
        self._links: list[tuple[Any, Any]] = [(signal, self._note) for signal in edits]
        self._links += [(layer.selectionChanged, self._on_selection), (layer.afterCommitChanges, self._on_commit)]
        for signal, slot in self._links:
            signal.connect(slot)

    def close(self) -> None:
        for signal, slot in self._links:
            signal.disconnect(slot)
        self._soon.stop()
        self.deleteLater()

    def _on_selection(self, *_: Any) -> None:
        self.selected.emit()

    def _on_commit(self) -> None:
        self.catch_up()
        self.saved.emit()

    def _note(self, fid: int, *_: Any) -> None:
        if not self._stale:
            self._soon.start(0)
        self._stale.add(fid)

    def catch_up(self) -> None:
        if self._stale:
            stale, self._stale = self._stale, set()
            fresh = read(self.layer, QgsFeatureRequest().setFilterFids(list(stale)))
            self.all.update(fresh)
            for fid in stale - fresh.keys():
                self.all.pop(fid, None)
            self.changed.emit()

    def reload(self) -> None:
        self.all, self._stale = read(self.layer), set()
        self.changed.emit()

    def around(self, x: float, y: float, lengths: float) -> QgsRectangle:
        """The square of so many bird lengths around a place."""
        across, up = (length * lengths / 2 for length in self.length)
        return QgsRectangle(x - across, y - up, x + across, y + up)

    def inside(self, area: QgsGeometry, among: Iterable[Bird] | None = None) -> list[Bird]:
        if area.isEmpty():
            return []
        box = area.boundingBox()
        left, bottom, right, top = box.xMinimum(), box.yMinimum(), box.xMaximum(), box.yMaximum()
        engine = QgsGeometry.createGeometryEngine(area.constGet())
        engine.prepareGeometry()
        among = self.all.values() if among is None else among
        near = [bird for bird in among if left <= bird.x <= right and bottom <= bird.y <= top]
        points = [QgsGeometry.fromPointXY(QgsPointXY(bird.x, bird.y)) for bird in near]
        return [bird for bird, point in zip(near, points) if engine.intersects(point.constGet())]

    def at(self, x: float, y: float, lengths: float, among: Iterable[Bird] | None = None) -> Bird | None:
        """The nearest bird within so many bird lengths."""
        across, up = (length * lengths for length in self.length)
        near = [
            (((bird.x - x) / across) ** 2 + ((bird.y - y) / up) ** 2, bird.fid, bird)
            for bird in (self.all.values() if among is None else among)
            if abs(bird.x - x) <= across and abs(bird.y - y) <= up
        ]
        return min(near)[2] if near and min(near)[0] <= 1 else None

    def confirm(self, birds: Iterable[Bird]) -> None:
        def confirmed(bird: Bird) -> Values:
            status = bird.status if bird.status not in (DETECTED, REJECTED) else _restored(bird)
            return {"status": status, "named_by": PERSON if bird.named else ""}

        self.change(tr("Confirm birds"), {bird.fid: confirmed(bird) for bird in birds})

    def reject(self, birds: Iterable[Bird]) -> None:
        self.change(tr("Reject birds"), {bird.fid: {"status": REJECTED, "named_by": PERSON} for bird in birds})

    def name(self, birds: Iterable[Bird], species: Species) -> None:
        def status(bird: Bird) -> str:
            if bird.status in (ADDED, CORRECTED):
                return bird.status
            return CORRECTED if bird.named and bird.species != species.common_name else _restored(bird)

        self.change(tr("Name birds"), {bird.fid: {**_naming(species), "status": status(bird)} for bird in birds})

    def add(self, x: float, y: float, species: Species, bird_id: int) -> int:
        """A missed bird, with a box of the typical size. Returns its feature id."""
        box = self.around(x, y, 1)
        is_point = self.layer.geometryType() == QgsWkbTypes.GeometryType.PointGeometry
        geometry = QgsGeometry.fromPointXY(QgsPointXY(x, y)) if is_point else QgsGeometry.fromRect(box)
        corners = box.xMinimum(), box.yMinimum(), box.xMaximum(), box.yMaximum()
        values = {**_naming(species), "status": ADDED, "bird_id": bird_id, **dict(zip(BOX, corners))}
        before = set(self.all)
        with self.command(tr("Add a bird")):
            self.insert(geometry, values)
        return min(self.all.keys() - before)

    def change(self, title: str, changes: dict[int, Values]) -> None:
        if changes:
            with self.command(title):
                self.write(changes)

    @contextlib.contextmanager
    def command(self, title: str) -> Iterator[None]:
        """One step of QGIS's undo, made of calls to ``write`` and ``insert``."""
        if not self.layer.isEditable() and not self.layer.startEditing():
            raise InputError(tr("The layer cannot be edited. Save a copy of it in a folder that you can write to."))
        self.layer.beginEditCommand(title)
        try:
            yield
        except BaseException:
            self.layer.destroyEditCommand()
            raise
        self.layer.endEditCommand()
        self.catch_up()
        self.layer.triggerRepaint()

    def write(self, changes: dict[int, Values]) -> None:
        columns = {name: index for index, name in enumerate(self.layer.fields().names())}
        for fid, values in changes.items():
            self.layer.changeAttributeValues(fid, {columns[k]: value for k, value in values.items() if k in columns})

    def insert(self, geometry: QgsGeometry, values: Values) -> None:
        feature = QgsFeature(self.layer.fields())
        feature.setAttributes([None if name == "fid" else values.get(name) for name in self.layer.fields().names()])
        feature.setGeometry(geometry.coerceToType(self.layer.wkbType())[0])
        self.layer.addFeature(feature)

    def save(self) -> None:
        if self.layer.isModified():
            commit(self.layer, stop_editing=False)
        self.catch_up()


def commit(layer: QgsVectorLayer, stop_editing: bool) -> None:
    if not layer.commitChanges(stop_editing):
        causes = " ".join(line.strip() for line in layer.commitErrors())
        raise InputError(tr("The edits could not be saved, and are still in the layer. The cause: {}").format(causes))


def _restored(bird: Bird) -> str:
    return ADDED if bird.score is None and bird.status == REJECTED else CONFIRMED


def _naming(species: Species) -> Values:
    named_by = "" if species == UNIDENTIFIED else PERSON
    return {"species": species.common_name, "code": species.code, "named_by": named_by, "name_score": None}
