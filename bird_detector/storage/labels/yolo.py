"""YOLO: one text file an image, in fractions of its size."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import rasterio
import yaml
from rasterio.errors import NotGeoreferencedWarning, RasterioError

from ...spec.errors import InputError
from ...spec.messages import log
from ..rows import check_size, read_text
from .marks import BOX, IMAGE, Labels, image_table, mark_table, split_among
from .names import pair_names

IMAGES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".bmp", ".webp")
NAME_LISTS = ("classes.txt", "obj.names", "classes.names", "_darknet.labels")
#: Text files that datasets keep beside their labels.
OTHER_TEXTS = (*NAME_LISTS, "train.txt", "val.txt", "valid.txt", "test.txt")
_MAX_NAMES_BYTES = 1024**2


def read_yolo(root: Path, texts: Sequence[Path], images: Sequence[Path], class_lists: Sequence[Path]) -> Labels:
    """Only images with a text file are labelled, since one without may be bird-free or just not yet done."""
    names = next(filter(None, map(_class_names, class_lists)), {})
    by_place = {_place(image): image for image in images}
    paired = pair_names(map(_place, texts), by_place)
    if not paired:
        raise InputError(
            f"The images of the YOLO labels in {root.name} were not found, and their sizes are needed. Put them "
            "beside the labels or in an 'images' folder, or give them as the imagery."
        )
    if len(paired) < len(texts):
        log.warning("%d of the %d YOLO files have no image, and are left out.", len(texts) - len(paired), len(texts))
    marks: list[dict[str, object]] = []
    listed = []
    for text in (text for text in texts if _place(text) in paired):
        image = by_place[paired[_place(text)]]
        size = _size(image)
        split = split_among(text.relative_to(root).parts[:-1])
        listed.append({"image": str(image), "width": size[0], "height": size[1], "split": split})
        rows = read_text(text)
        check_size(text, len(marks) + max(map(rows.count, "\r\n")), rows.count(" "))
        for line, row in enumerate(rows.splitlines(), 1):
            if row.strip():
                species, box, score = _row(row, names, f"{text.name}, line {line}")
                corners = dict(zip(BOX, box * np.tile(size, 2), strict=True))
                marks.append({"image": str(image), "species": species, "score": score, **corners})
    if not names and len({mark["species"] for mark in marks}) == 1:
        marks = [{**mark, "species": ""} for mark in marks]
    return Labels(root, IMAGE, mark_table(marks), image_table(listed))


def _place(file: Path) -> str:
    """The same for ``labels/val/a.txt`` as for ``images/val/a.jpg``."""
    folders = [part for part in file.parts[:-1] if part.lower() not in ("images", "labels")]
    return "/".join([*folders, file.stem if file.suffix.lower() == ".txt" else file.name])


def _row(row: str, names: dict[int, str], where: str) -> tuple[str, np.ndarray, float]:
    """A box, a box with its score, or an outline."""
    try:
        number, *values = (float(word) for word in row.replace(",", ".").split())
    except ValueError:
        number, values = -1, []
    is_box = len(values) in (4, 5)
    if number < 0 or not number.is_integer() or not (is_box or (len(values) >= 6 and len(values) % 2 == 0)):
        raise InputError(f"{where}: '{row[:60]}' is not a class number, x, y, width and height. Correct it.")
    if not all(-0.5 <= value <= 1.5 for value in values) or (is_box and min(values[2:4]) < 0):
        raise InputError(f"{where}: '{row[:60]}' is not in fractions of the image. Divide by its width and height.")
    if names and number not in names:
        raise InputError(f"{where}: class {number:g} is not among the {len(names)} class names. Add it to them.")
    xy = np.reshape(values[: len(values) // 2 * 2], (-1, 2))
    box = np.hstack([xy[0] - xy[1] / 2, xy[0] + xy[1] / 2] if is_box else [xy.min(axis=0), xy.max(axis=0)])
    return names.get(int(number), f"Class {number:g}"), box, values[4] if len(values) == 5 else np.nan


def _class_names(path: Path) -> dict[int, str]:
    """Of a YAML file only ``names`` is used: its paths and its download script are not."""
    text = read_text(path, _MAX_NAMES_BYTES)
    if path.name.lower() in NAME_LISTS:
        return dict(enumerate(text.strip().splitlines()))
    try:
        settings = yaml.BaseLoader(text).get_single_data()  # all text: it builds no objects, and merges nothing
        names = settings.get("names", []) if isinstance(settings, dict) else []
        numbered = dict(enumerate(names)) if isinstance(names, list) else names
        if not all(isinstance(name, str) for name in numbered.values()):
            raise ValueError("a name is not text")
        return {int(number): name for number, name in numbered.items()}
    except (yaml.YAMLError, ValueError, TypeError, AttributeError, RecursionError) as error:
        cause = " ".join(str(error).split())[:200]
        raise InputError(
            f"The class names of {path.name} cannot be read ({cause}). List them under 'names'."
        ) from error


def _size(image: Path) -> tuple[int, int]:
    try:
        with warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning), rasterio.open(image) as file:
            return file.width, file.height
    except RasterioError as error:
        raise InputError(f"{image.name} is not an image that can be read. Copy it again.") from error
