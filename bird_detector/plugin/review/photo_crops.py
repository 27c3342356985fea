"""Pictures of birds from raw photos. A photo is slow to decode, so all its birds are cut at once, in the background."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from qgis.core import QgsFeatureRequest, QgsVectorLayer
from qgis.PyQt.QtCore import QBuffer, QByteArray, QIODevice, QObject, QRect, Qt, pyqtSignal
from qgis.PyQt.QtGui import QImage, QImageReader

from ...spec.survey import PIXEL_BOX
from .birds import BOX
from .columns import plain

Spot = tuple[float, float]

LENGTHS, SNUG = 2.0, 1.3  #: a crop's side: in typical birds, or in lengths of its own bird if that is more
MOST_PIXELS = 192
_COLUMNS = ("source", "size_cm", *BOX, *PIXEL_BOX)


def spot(x: float, y: float) -> Spot:
    return round(x, 3), round(y, 3)


class PhotoCrops(QObject):
    arrived = pyqtSignal()

    def __init__(self, tables: Iterable[QgsVectorLayer], files: Mapping[str, Path], length_cm: float) -> None:
        super().__init__()
        self._files: dict[Spot, Path] = {}
        self._squares: dict[Path, dict[Spot, QRect]] = {}
        self._cut: dict[Path, Future[dict[Spot, QByteArray]]] = {}
        self._threads = ThreadPoolExecutor(2)
        for table in tables:
            columns = [table.fields().lookupField(name) for name in _COLUMNS]
            request = QgsFeatureRequest().setFlags(QgsFeatureRequest.Flag.NoGeometry).setSubsetOfAttributes(columns)
            for feature in table.getFeatures(request) if min(columns) >= 0 else ():
                row = feature.attributes()
                source, size_cm, *box = plain([row[index] for index in columns])
                if source in files and size_cm and None not in box:
                    west, south, east, north, left, top, right, bottom = box
                    side = round(max(right - left, bottom - top) * max(LENGTHS * length_cm / size_cm, SNUG))
                    place = spot((west + east) / 2, (south + north) / 2)
                    square = QRect(round((left + right - side) / 2), round((top + bottom - side) / 2), side, side)
                    self._files[place] = files[source]
                    self._squares.setdefault(files[source], {})[place] = square

    def has(self, place: Spot) -> bool:
        """False for a bird that a person added or moved."""
        return place in self._files

    def at(self, place: Spot) -> QImage | None:
        """None until it has ``arrived``."""
        file = self._files[place]
        if file not in self._cut:
            self._cut[file] = self._threads.submit(_cut_all, file, self._squares[file])
            self._cut[file].add_done_callback(lambda _: self.arrived.emit())
        data = self._cut[file].result().get(place) if self._cut[file].done() else None
        return None if data is None else QImage.fromData(data)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)


def _cut_all(file: Path, squares: Mapping[Spot, QRect]) -> dict[Spot, QByteArray]:
    """As JPEG data, so that a whole colony's fit in memory."""
    reader, wanted = QImageReader(str(file)), QRect()
    for square in squares.values():
        wanted = wanted.united(square)
    wanted = wanted.intersected(QRect(0, 0, reader.size().width(), reader.size().height()))
    reader.setAutoTransform(False)
    reader.setClipRect(wanted)
    part, crops = reader.read(), {}
    for place, square in () if part.isNull() else squares.items():
        crop = part.copy(square.translated(-wanted.topLeft()))
        if crop.width() > MOST_PIXELS:
            crop = crop.scaledToWidth(MOST_PIXELS, Qt.TransformationMode.SmoothTransformation)
        buffer = QBuffer()
        buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        crop.save(buffer, "JPEG", 95)
        crops[place] = QByteArray(buffer.data())
    return crops
