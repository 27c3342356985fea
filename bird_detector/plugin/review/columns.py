"""The columns that a review needs, and giving them to points or boxes from elsewhere."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from qgis.core import QgsFeature, QgsField, QgsFields, QgsMemoryProviderUtils, QgsVectorLayer, QgsWkbTypes
from qgis.PyQt.QtCore import QVariant

from ...spec.species import SPECIES_FIELDS, lookup
from ...spec.survey import BIRDS, DETECTED, FIELDS, STATUSES
from ...spec.text import heading_key, tidy
from ...spec.tools.species import LABEL_NEXT, LOOK_ALIKE

_NEEDED = ("bird_id", "species", "code", "status", "named_by")
_KINDS: dict[str, type] = {**FIELDS, LABEL_NEXT: int, LOOK_ALIKE: int}
_TYPES = {int: "integer", float: "double", str: "string(0)"}


def plain(values: Iterable[Any]) -> list[Any]:
    """Attribute values, with None for nulls. Only a null is left as a QVariant."""
    return [None if isinstance(value, QVariant) else value for value in values]


def new_fields(kinds: dict[str, type]) -> list[QgsField]:
    """By way of a layer's address, since Qt 5 and Qt 6 name types differently."""
    address = "None?" + "&".join(f"field={name}:{_TYPES[kind]}" for name, kind in kinds.items())
    return QgsVectorLayer(address, "", "memory").fields().toList()


def is_reviewable(layer: QgsVectorLayer) -> bool:
    numbers = [field for field in layer.fields() if _KINDS.get(field.name().lower(), str) is not str]
    return set(_NEEDED) <= set(layer.fields().names()) and all(field.isNumeric() for field in numbers)


def as_birds(layer: QgsVectorLayer) -> QgsVectorLayer:
    """A copy in memory with a survey's columns, in which each part of a feature is a bird, as it is for the engine.

    A column of the user's that only shares a name with one of a survey's, such as a nest's status, is kept beside it.
    """
    rows = [(plain(feature.attributes()), part) for feature in layer.getFeatures() for part in _parts(feature)]
    ours: dict[str, list[Any]] = {}
    theirs: list[tuple[QgsField, list[Any]]] = []
    for index, field in enumerate(layer.fields().toList()):
        name, values = field.name().lower(), [row[index] for row, _ in rows]
        if name in _KINDS and name not in ours and (fitting := _converted(name, values)) is not None:
            ours[name] = fitting
        elif name != "fid" or index not in layer.primaryKeyAttributes():
            field.setName(f"{field.name()}_0" if name in (*_KINDS, "fid", "geom") else field.name())
            theirs.append((field, values))

    headed = {heading_key(field.name()): values for field, values in reversed(theirs)}
    blank = [None] * len(rows)
    names = ours.get("species") or next(filter(None, (headed.get(heading_key(n)) for n in SPECIES_FIELDS)), blank)
    ours["species"] = [lookup("" if name is None else tidy(str(name))).common_name for name in names]
    numbers = list(range(1, len(rows) + 1))
    ours = {"bird_id": numbers, "code": blank, "status": [DETECTED] * len(rows), "named_by": blank, **ours}

    fields = QgsFields()
    for field in *new_fields({name: _KINDS[name] for name in ours}), *(field for field, _ in theirs):
        fields.append(field)
    copy = QgsMemoryProviderUtils.createMemoryLayer(BIRDS, fields, QgsWkbTypes.singleType(layer.wkbType()), layer.crs())
    features = [QgsFeature(fields) for _ in rows]
    for feature, (_, part), *values in zip(features, rows, *ours.values(), *(values for _, values in theirs)):
        feature.setAttributes(values)
        feature.setGeometry(part)
    if not copy.dataProvider().addFeatures(features)[0]:
        raise OSError(copy.dataProvider().lastError())
    return copy


def _parts(feature: QgsFeature) -> list[Any]:
    return feature.geometry().asGeometryCollection() or [feature.geometry()]


def _converted(name: str, values: list[Any]) -> list[Any] | None:
    """The values as a survey holds them, or None if they mean something else."""
    kind, texts = _KINDS[name], ["" if value is None else str(value).strip() for value in values]
    if name == "status":
        return [text.lower() or None for text in texts] if {*map(str.lower, texts)} <= {"", *STATUSES} else None
    try:
        return [kind(text.removesuffix(".0") if kind is int else text) if text else None for text in texts]
    except ValueError:
        return None
