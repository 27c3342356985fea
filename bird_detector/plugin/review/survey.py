"""The survey GeoPackage behind a layer of birds: its other tables, its imagery, and saving it for good."""

from __future__ import annotations

import contextlib
import itertools
import json
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsCoordinateTransform,
    QgsCsException,
    QgsDataProvider,
    QgsDistanceArea,
    QgsMapLayer,
    QgsPointXY,
    QgsProcessingUtils,
    QgsProject,
    QgsProviderRegistry,
    QgsRasterLayer,
    QgsVectorFileWriter,
    QgsVectorLayer,
)
from qgis.PyQt.QtWidgets import QFileDialog, QWidget

from ...spec.errors import InputError
from ...spec.survey import BIRDS, COVERAGE, FOOTPRINTS, SURVEY, photo_files
from .. import geopackage
from ..text import tr
from . import photo_layer
from .columns import as_birds, is_reviewable, new_fields, plain


def file_of(layer: QgsMapLayer) -> Path | None:
    path = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source()).get("path")
    return Path(path) if path and os.path.isfile(path) else None  # noqa: PTH113 - a web address makes Path raise


def table_of(layer: QgsMapLayer) -> str:
    """A file that was opened without naming a table is taken to show its birds."""
    name = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source()).get("layerName")
    return name.lower() if name else BIRDS


def metres_to_units(layer: QgsVectorLayer) -> tuple[float, float]:
    """One metre on the ground in the layer's units, along each axis."""
    crs, centre = layer.crs(), layer.extent().center()
    measure = QgsDistanceArea()
    measure.setSourceCrs(crs, QgsProject.instance().transformContext())
    if not crs.isValid() or layer.extent().isNull() or not measure.setEllipsoid(crs.ellipsoidAcronym()):
        return 1, 1
    step = 1e-5 if crs.isGeographic() else 1
    ends = QgsPointXY(centre.x() + step, centre.y()), QgsPointXY(centre.x(), centre.y() + step)
    across, up = (step / (measure.measureLine(centre, end) or step) for end in ends)
    return across, up


def why_copy(layer: QgsVectorLayer) -> str:
    """Why the layer must be saved as a new GeoPackage before it is reviewed, if it must."""
    path = file_of(layer)
    if path is None or _is_temporary(path):
        return tr("This layer is temporary, and would be lost with your review when QGIS closes. Save it first.")
    if not os.access(path, os.W_OK):
        return tr("The layer cannot be edited. Save a copy of it in a folder that you can write to.")
    is_beside_birds = table_of(layer) != BIRDS and path.suffix.lower() == ".gpkg" and BIRDS in geopackage.tables(path)
    if path.suffix.lower() != ".gpkg" or is_beside_birds or not is_reviewable(layer):
        return tr("A review is kept in a survey GeoPackage. Save a copy of this layer as one.")
    return ""


def copy_table(layer: QgsVectorLayer, path: Path, name: str) -> None:
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.driverName, options.layerName = "GPKG", name
    if path.exists():
        options.actionOnExistingFile = QgsVectorFileWriter.ActionOnExistingFile.CreateOrOverwriteLayer
    context = QgsProject.instance().transformContext()
    failure, cause, *_ = QgsVectorFileWriter.writeAsVectorFormatV3(layer, str(path), context, options)
    if failure != QgsVectorFileWriter.WriterError.NoError:
        raise InputError(tr("{} could not be written. The cause: {}").format(path, cause))


def copy_file(parent: QWidget, source: Path, suggested: Path, title: str) -> None:
    """Ask the user where to keep a temporary file."""
    dialog = QFileDialog(parent, title, str(suggested), f"{title} (*{suggested.suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggested.suffix)  # so that it asks before replacing the file of the whole name
    if dialog.exec():
        shutil.copyfile(source, dialog.selectedFiles()[0])


def repoint(layer: QgsVectorLayer, path: Path, table: str) -> None:
    layer.setDataSource(f"{path}|layername={table}", layer.name(), "ogr", QgsDataProvider.ProviderOptions())


def is_survey(layer: QgsVectorLayer) -> bool:
    path = file_of(layer)
    return path is not None and path.suffix.lower() == ".gpkg" and bool(Survey(layer).record)


def copy_survey(layer: QgsVectorLayer, path: Path, keep_imagery: bool = False) -> None:
    """A new GeoPackage with the birds as the layer has them, unsaved edits too, and the rest of their survey."""
    old = Survey(layer)
    is_plain = is_reviewable(layer) and not layer.isModified()  # unsaved birds would take the ids of others
    copy_table(layer if is_plain else as_birds(layer), path, BIRDS)
    for name in geopackage.tables(old.path).keys() - {BIRDS}:
        if (table := old.table(name)).isValid():  # a raster stays where it is
            copy_table(table, path, name)
    imagery = [_keep(file, path) if keep_imagery and _is_temporary(file) else file for file in old.imagery()]
    Survey(QgsVectorLayer(f"{path}|layername={BIRDS}", BIRDS, "ogr")).link(imagery)


def save_as(layer: QgsVectorLayer, path: Path) -> None:
    """Copy the birds, with their survey if they have one, to a new GeoPackage, and have the layer show the copy."""
    if path.exists():
        raise InputError(tr("{} already exists. Choose a new name.").format(path.name))
    with contextlib.ExitStack() as undo:
        undo.callback(path.unlink, missing_ok=True)  # half a survey must not pass for a whole one
        if is_survey(layer):
            copy_survey(layer, path, keep_imagery=True)
        else:
            copy_table(as_birds(layer), path, BIRDS)
        undo.pop_all()
    if layer.isEditable():
        layer.rollBack()  # the copy has the edits
    repoint(layer, path, BIRDS)
    layer.setName(path.stem)


def _is_temporary(path: Path) -> bool:
    return Path(QgsProcessingUtils.tempFolder()).resolve() in path.resolve().parents


def _keep(imagery: Path, survey: Path) -> Path:
    stems = itertools.chain([survey.stem], (f"{survey.stem}-{number}" for number in itertools.count(2)))
    copies = (survey.with_name(f"{stem}-{imagery.name}") for stem in stems)
    return Path(shutil.copyfile(imagery, next(copy for copy in copies if not copy.exists())))


class Survey:
    def __init__(self, birds: QgsVectorLayer) -> None:
        self.birds = birds
        self.path = file_of(birds) or Path()
        self.record: dict[str, Any] = {}
        if table_of(birds) == BIRDS and self.has(SURVEY):
            for row in self.table(SURVEY).getFeatures():
                pairs = zip(row.fields().names(), plain(row.attributes()))
                self.record = {name: value for name, value in pairs if value is not None}
        if "format" not in self.record:  # a user's own table of that name
            self.record = {}

    def has(self, name: str) -> bool:
        return name in geopackage.tables(self.path)

    def table(self, name: str) -> QgsVectorLayer:
        return QgsVectorLayer(f"{self.path}|layername={name}", name, "ogr")

    def note(self, column: str, value: Any) -> None:
        """Change the survey's record of itself."""
        if self.record:
            table = self.table(SURVEY)
            provider = table.dataProvider()
            if provider.fieldNameIndex(column) < 0:
                provider.addAttributes(new_fields({column: type(value)}))
            provider.changeAttributeValues({self.record["fid"]: {provider.fieldNameIndex(column): value}})
            self.record[column] = value

    def imagery(self) -> list[Path]:
        names = json.loads(self.record.get("imagery", "[]"))
        return [Path(os.path.normpath(self.path.parent / name)) for name in names]

    def photos(self) -> dict[str, Path]:
        """The raw photos that the birds were found in, by their ``source``, as far as they are at hand."""
        if not (self.record and self.has(FOOTPRINTS) and self.has(COVERAGE)):
            return {}
        sources = [row["source"] for row in self.table(COVERAGE).getFeatures()]
        return {source: file for source, file in photo_files(sources, self.imagery()).items() if file.is_file()}

    def link(self, files: Sequence[Path]) -> None:
        folder = self.path.parent
        paths = [Path(os.path.relpath(file, folder)) if file.anchor == folder.anchor else file for file in files]
        self.note("imagery", json.dumps([path.as_posix() for path in paths], ensure_ascii=False))

    def relink(self, found: Path) -> None:
        """``found`` is where a missing raster is now. Any others that are missing are looked for beside it."""
        if self.has(FOOTPRINTS) and (moved := _moved_with(self.imagery(), found)):
            self.link(moved)
            return
        raster = QgsRasterLayer(str(found), found.stem, "gdal")
        if self.has(FOOTPRINTS) or not raster.isValid() or not self._shows_birds(raster):
            raise InputError(tr("{} does not show the ground of these birds. Choose their imagery.").format(found.name))
        files = [file if file.exists() else found.with_name(file.name) for file in self.imagery()]
        if found not in files:  # it was renamed too
            gone = [index for index, file in enumerate(files) if not file.exists()]
            files = [found if index in gone[:1] else file for index, file in enumerate(files)]
        self.link(files)
        self._add(found)

    def rasters(self) -> list[QgsRasterLayer]:
        """The imagery as layers of the project. Birds without a survey take any that shows their ground."""
        if files := self.photos():
            path, scale = photo_layer.write_layer(self.table(FOOTPRINTS), self.table(COVERAGE), files)
            layer = self._add(path)
            layer.setMinimumScale(scale)
            layer.setScaleBasedVisibility(True)
            return [layer]
        if self.imagery():
            return [r for file in self.imagery() if file.is_file() and (r := self._add(file)).isValid()]
        return [raster for raster in _project_rasters() if self._shows_birds(raster)]

    def _add(self, file: Path) -> QgsRasterLayer:
        for raster in _project_rasters():
            if (path := file_of(raster)) and path.samefile(file):
                return raster
        raster = QgsRasterLayer(str(file), file.stem, "gdal")
        self.add_beside(raster, above=False)
        return raster

    def add_beside(self, layer: QgsMapLayer, above: bool) -> None:
        """Put a layer in the project, next to the birds."""
        project = QgsProject.instance()
        project.addMapLayer(layer, False)
        node = project.layerTreeRoot().findLayer(self.birds.id())
        group = node.parent() if node is not None else project.layerTreeRoot()
        group.insertLayer(group.children().index(node) + (not above) if node is not None else -1, layer)

    def _shows_birds(self, raster: QgsRasterLayer) -> bool:
        move = QgsCoordinateTransform(raster.crs(), self.birds.crs(), QgsProject.instance())
        try:
            return not self.birds.featureCount() or move.transformBoundingBox(raster.extent()).intersects(
                self.birds.extent()
            )
        except QgsCsException:
            return False


def _moved_with(photos: Sequence[Path], found: Path) -> list[Path]:
    """Where the photos are now, in their subfolders, if ``found`` is any of their flight's."""
    root = os.path.commonpath([photo.parent for photo in photos]) if photos else ""
    places = ([folder / photo.relative_to(root) for photo in photos] for folder in found.parents)
    best = max(places, key=lambda files: sum(map(Path.is_file, files)), default=[])
    return best if any(map(Path.is_file, best)) else []


def _project_rasters() -> list[QgsRasterLayer]:
    layers = QgsProject.instance().layerTreeRoot().layerOrder()
    return [layer for layer in layers if isinstance(layer, QgsRasterLayer) and layer.isValid() and file_of(layer)]
