"""The survey GeoPackage behind a layer of birds: its other tables, its imagery, and saving it for good."""

from __future__ import annotations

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
    QgsFeatureRequest,
    QgsField,
    QgsMapLayer,
    QgsPointXY,
    QgsProcessingUtils,
    QgsProject,
    QgsProviderRegistry,
    QgsRasterLayer,
    QgsVectorFileWriter,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QVariant
from qgis.PyQt.QtWidgets import QFileDialog, QWidget

from ...spec.errors import InputError
from ...spec.survey import BIRDS, COVERAGE, DETECTED, FIELDS, FOOTPRINTS, SURVEY, photo_files
from .. import geopackage
from ..text import tr
from . import photo_layer

_NEEDED = ("bird_id", "species", "code", "status", "named_by")
_TYPES = {int: "integer", float: "double", str: "string(0)"}


def file_of(layer: QgsMapLayer) -> Path | None:
    path = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source()).get("path")
    return Path(path) if path and os.path.isfile(path) else None  # noqa: PTH113 - a web address makes Path raise


def new_fields(kinds: dict[str, type]) -> list[QgsField]:
    """By way of a layer's address, since Qt 5 and Qt 6 name types differently."""
    address = "None?" + "&".join(f"field={name}:{_TYPES[kind]}" for name, kind in kinds.items())
    return QgsVectorLayer(address, "", "memory").fields().toList()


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
    if path.suffix.lower() != ".gpkg" or not set(_NEEDED) <= set(layer.fields().names()):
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
    if name := QFileDialog.getSaveFileName(parent, title, str(suggested), f"{title} (*{suggested.suffix})")[0]:
        shutil.copyfile(source, name if Path(name).suffix else name + suggested.suffix)


def repoint(layer: QgsVectorLayer, path: Path, table: str) -> None:
    layer.setDataSource(f"{path}|layername={table}", layer.name(), "ogr", QgsDataProvider.ProviderOptions())


def save_as(layer: QgsVectorLayer, path: Path) -> None:
    """Copy the birds, with their survey if they have one, to a new GeoPackage, and have the layer show the copy."""
    if path.exists():
        raise InputError(tr("{} already exists. Choose a new name.").format(path.name))
    source = file_of(layer)
    old = Survey(layer) if source and source.suffix.lower() == ".gpkg" else None
    copy_table(layer, path, BIRDS)
    _complete(QgsVectorLayer(f"{path}|layername={BIRDS}", BIRDS, "ogr"))
    imagery = old.imagery() if old else []
    for name in geopackage.tables(old.path) if old and old.record else ():
        if old and name != BIRDS:
            copy_table(old.table(name), path, name)
    if layer.isEditable():
        layer.rollBack()  # the copy has the edits
    repoint(layer, path, BIRDS)
    layer.setName(path.stem)
    if imagery:
        Survey(layer).link([_keep(file, path) if _is_temporary(file) else file for file in imagery])


def _is_temporary(path: Path) -> bool:
    return Path(QgsProcessingUtils.tempFolder()).resolve() in path.resolve().parents


def _keep(imagery: Path, survey: Path) -> Path:
    copy = survey.with_name(f"{survey.stem}-{imagery.name}")
    return copy if copy.exists() else Path(shutil.copyfile(imagery, copy))


def _complete(layer: QgsVectorLayer) -> None:
    """Give points from elsewhere the columns of a survey."""
    provider = layer.dataProvider()
    for index, name in enumerate(provider.fields().names()):
        if name != name.lower() and name.lower() in FIELDS:
            provider.renameAttributes({index: name.lower()})
    missing = [name for name in _NEEDED if provider.fieldNameIndex(name) < 0]
    if not missing:
        return
    provider.addAttributes(new_fields({name: FIELDS[name] for name in missing}))
    columns, label = {name: provider.fieldNameIndex(name) for name in missing}, provider.fields().lookupField("label")
    changes = {}
    for feature in provider.getFeatures(QgsFeatureRequest()):
        values = {"bird_id": feature.id(), "status": DETECTED, "species": feature[label] if label >= 0 else None}
        changes[feature.id()] = {index: values.get(name) for name, index in columns.items()}
    provider.changeAttributeValues(changes)


class Survey:
    def __init__(self, birds: QgsVectorLayer) -> None:
        self.birds = birds
        self.path = file_of(birds) or Path()
        self.record: dict[str, Any] = {}
        if SURVEY in geopackage.tables(self.path):
            for row in self.table(SURVEY).getFeatures():
                pairs = zip(row.fields().names(), row.attributes())
                self.record = {name: value for name, value in pairs if not isinstance(value, (QVariant, type(None)))}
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
