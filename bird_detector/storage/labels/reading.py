"""Telling a label format from a file or a folder, and reading it."""

from __future__ import annotations

import dataclasses
import os
import re
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from ...spec.errors import InputError
from ...spec.messages import log
from ...spec.options import StrPath, split_source
from ..rows import MissingColumns, read_bytes, read_text
from ..tables import write_csv
from ..typed import EXTENSIONS
from ..vectors import layer_names, read_layer, spatial_layers
from . import yolo
from .coco import read_coco
from .layers import read_areas, read_map_labels, refuse_pointer, with_areas
from .marks import MAP, Labels, image_table, mark_table, split_among
from .names import pair_names
from .tables import read_audubon, read_label_table
from .voc import read_voc

MAX_FILES = 200_000

_CLIP_SPLITS = "clips.csv"  #: it lies among the labels of videos, and training reads it
_YAML = (".yaml", ".yml")
_TABLES = tuple(suffix for suffix in EXTENSIONS if suffix != ".txt")


def read_labels(
    source: StrPath,
    imagery: Sequence[Path] = (),
    species_field: str | None = None,
    complete_areas: StrPath | None = None,
) -> Labels:
    """A layer, a label file, or a folder of label files.

    Given ``imagery``, each labelled image is named by its path there, and those that it lacks are left out.
    """
    path = split_source(source)[0].absolute()
    if not path.exists():
        raise InputError(f"{path} does not exist. Check its name, and that its drive is connected.")
    if is_layer(source):
        return read_map_labels(source, species_field, complete_areas)
    if _is_for_gdal(path):  # a table without geometry, as QGIS hands over a spreadsheet that it has open
        with tempfile.TemporaryDirectory() as folder:
            write_csv(read_layer(source), table := Path(folder, path.name))
            labels = dataclasses.replace(read_label_table(table, species_field), path=path)
    elif path.is_dir() or path.suffix.lower() in _YAML or path.name.lower() in yolo.NAME_LISTS:
        labels = _read_folder(path, imagery, species_field)
    elif path.suffix.lower() == ".txt" and re.match(r"\s*(\d+(\.0*)?[ \t]+[-.\d]|$)", read_text(path)):
        labels = _read_yolo(path.parent, [path], imagery)
    elif path.suffix.lower() in EXTENSIONS:
        labels = read_label_table(source, species_field)
    else:
        labels = _read_file(path, path.parent, species_field)
    if labels.space == MAP:
        return with_areas(labels, read_areas(complete_areas, labels)) if complete_areas else labels
    if complete_areas:
        raise InputError(f"{path.name} labels whole images, so it takes no complete areas. Leave them out.")
    return _whole_images(_among(labels, imagery) if imagery else labels)


def is_layer(source: StrPath) -> bool:
    """Whether it holds points or polygons."""
    path, name = split_source(source)
    if not path.exists() or not _is_for_gdal(path):
        return False
    refuse_pointer(path)
    spatial = spatial_layers(path)
    return name in spatial if name in layer_names(path) else bool(spatial)


def _is_for_gdal(path: Path) -> bool:
    suffix = path.suffix.lower()
    if path.is_dir():
        return suffix == ".gdb"
    if suffix == ".json":
        return b'"FeatureCollection"' in read_bytes(path)
    return suffix not in (*EXTENSIONS, *_YAML, ".bbx", ".xml", ".names", ".labels")


def _read_file(path: Path, root: Path, species_field: str | None) -> Labels:
    folders = path.relative_to(root).parts[:-1]
    if path.suffix.lower() == ".json":
        labels = read_coco(path)
    elif path.suffix.lower() == ".xml":
        if not (annotated := read_voc(root, [path])):
            raise InputError(f"{path.name} has no <annotation>. Export the labels in Pascal VOC's format.")
        labels = annotated
    else:
        labels = read_audubon(path) if path.suffix.lower() == ".bbx" else read_label_table(path, species_field)
    if not folders:
        return labels
    images = labels.images.assign(split=labels.images.split.replace("", split_among(folders)))
    names = {name: "/".join([*folders, name]) for name in images.index}  # namesakes in two folders are two images
    return _renamed(dataclasses.replace(labels, images=images), names)


def _read_folder(path: Path, imagery: Sequence[Path], species_field: str | None) -> Labels:
    root = path if path.is_dir() else path.parent
    files = _files(root)
    texts = [
        file
        for file in files
        if file.suffix.lower() == ".txt"
        and file.name.lower() not in yolo.OTHER_TEXTS
        and not file.name.lower().startswith(("readme", "license", "licence"))
        and "ImageSets" not in file.relative_to(root).parts
    ]
    declared = not path.is_dir() or any(file.name.lower() in ("data.yaml", *yolo.NAME_LISTS) for file in files)
    readers: dict[str, Callable[[], Labels | None]] = {
        "Audubon files": lambda: _read_each(root, files, (".bbx",), species_field),
        "Pascal VOC": lambda: read_voc(root, files),
        "COCO": lambda: _read_each(root, files, (".json",), species_field),
        "tables": lambda: _read_each(root, files, _TABLES, species_field),
        "YOLO": lambda: _read_yolo(root, texts, imagery, path) if texts else None,
    }
    for kind in ["YOLO"] if declared and texts else readers:
        if labels := readers[kind]():
            log.info("Reading the labels of %s as %s.", root.name, kind)
            return labels
    raise InputError(f"{root} holds no labels. Choose a folder of COCO, Pascal VOC, YOLO, .bbx or CSV files.")


def _read_each(root: Path, files: Sequence[Path], suffixes: Sequence[str], species_field: str | None) -> Labels | None:
    parts, skipped = [], []
    for file in (file for file in files if file.suffix.lower() in suffixes):
        try:
            parts.append(_read_file(file, root, species_field))
        except MissingColumns as error:
            if file.name.lower() != _CLIP_SPLITS:
                skipped.append(str(error))
    if parts and skipped:
        log.warning("%d file(s) of %s are left out. %s", len(skipped), root.name, skipped[0])
    return _joined(root, parts) if parts else None


def _read_yolo(root: Path, texts: Sequence[Path], imagery: Sequence[Path], chosen: Path | None = None) -> Labels:
    """The layout, and nothing in a file, tells where the images and class names of a ``labels`` folder are."""
    labels = next((folder for folder in (root, root.parent) if folder.name.lower() == "labels"), None)
    nearby = _files(root)
    if labels:
        tops = [labels, labels.parent, *[labels.parent.parent] * bool(split_among([labels.parent.name]))]
        nearby += [file for top in tops for file in sorted(top.iterdir()) if file.is_file()]
        nearby += _files(labels.with_name("images") / root.relative_to(labels))
    lists = [
        file
        for file in [chosen or root, *nearby]
        if file.suffix.lower() in _YAML or file.name.lower() in yolo.NAME_LISTS
    ]
    return yolo.read_yolo(root, texts, imagery or [f for f in nearby if f.suffix.lower() in yolo.IMAGES], lists)


def _files(root: Path) -> list[Path]:
    """The files in a folder and below it. Hidden ones, and links to other folders, are passed over."""
    found: list[Path] = []
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name[0] != "." and name != "__MACOSX"]
        found += [Path(folder, name) for name in names if not name.startswith((".", "~$"))]
        if len(found) > MAX_FILES:
            raise InputError(f"{root} holds over {MAX_FILES:,} files. Choose the folder of the labels alone.")
    return sorted(found)


def _joined(root: Path, parts: Sequence[Labels]) -> Labels:
    if len(parts) == 1:
        return parts[0]
    if {part.space for part in parts} == {MAP} or len({part.space for part in parts}) > 1:
        raise InputError(f"The files of {root.name} are not all labels of images, or of videos. Choose one file.")
    images = pd.concat([part.images.assign(file=part.path.name) for part in parts])
    files = images.groupby(level=0).file.unique()
    for name, twice in files[files.map(len) > 1].items():
        raise InputError(f"{twice[0]} and {twice[1]} both label '{name}'. Choose one file, or remove the other.")
    marks = mark_table(pd.concat([part.marks for part in parts]))
    return Labels(root, parts[0].space, marks, images.drop(columns="file"))


def _renamed(labels: Labels, names: dict[str, str]) -> Labels:
    marks = labels.marks[labels.marks.image.isin(names)]
    images = labels.images[labels.images.index.isin(names)].rename(index=names)
    return dataclasses.replace(labels, marks=marks.assign(image=marks.image.map(names).astype(str)), images=images)


def _among(labels: Labels, imagery: Sequence[Path]) -> Labels:
    names = labels.images.index.unique()
    paired = pair_names(names, map(str, imagery))
    if lost := [name for name in names if name not in paired]:
        if not paired:
            raise InputError(
                f"{labels.path.name} labels '{lost[0]}', but the imagery has '{imagery[0].name}', and no name is in "
                "both. Choose the imagery that was labelled."
            )
        log.warning("%d labelled image(s), such as '%s', are not in the imagery, and are left out.", len(lost), lost[0])
    return _renamed(labels, paired)


def _whole_images(labels: Labels) -> Labels:
    """Each image once, and its marks in its split."""
    listed = labels.images.reset_index().sort_values("split", ascending=False, kind="stable")
    named = listed[listed.split != ""].drop_duplicates(["image", "split"])
    for name in named.image[named.image.duplicated()]:
        raise InputError(f"{labels.path.name} puts '{name}' in two splits. Keep each image in one.")
    images = image_table(listed.drop_duplicates("image").sort_index())
    marks = labels.marks.assign(split=labels.marks.image.map(images.split).astype(str)).reset_index(drop=True)
    return dataclasses.replace(labels, marks=marks, images=images)
