"""Pascal VOC: one XML file an image."""

from __future__ import annotations

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from defusedxml import ElementTree

from ...spec.errors import InputError
from ..typed import MissingColumns, read_text
from .marks import BIRD, BOX, IMAGE, UNSURE, Labels, image_table, mark_table


def read_voc(path: Path, name: str, splits: Mapping[str, str]) -> Labels:
    """The image is ``name``, after the file, and not its ``filename``, which goes stale when the pair is renamed.

    ``splits`` gives the split of each stem that ``ImageSets`` lists.
    """
    try:
        root = ElementTree.fromstring(read_text(path).lstrip())
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError(f"{path.name} is not plain, valid XML ({error}). Export it again.") from error
    if root.tag != "annotation":
        raise MissingColumns(f"{path.name} has no <annotation>. Export the labels in Pascal VOC's format.")
    marks, where = [], "size"
    try:
        sizes = {side: _number(root.findtext(f"size/{side}") or "0") or math.nan for side in ("width", "height")}
        for number, item in enumerate(root.findall("object"), 1):
            where = f"object {number}"
            kind = UNSURE if item.findtext("difficult", "").strip().lower() in ("1", "true") else BIRD
            marks.append({"image": name, "species": item.findtext("name", ""), "kind": kind, **_box(item)})
    except ValueError as error:
        raise InputError(f"{path.name}, {where}: it cannot be read ({error}). Correct it, or delete it.") from error
    return Labels(
        path, IMAGE, mark_table(marks), image_table([{"image": name, "split": splits.get(path.stem), **sizes}])
    )


def _box(item: Any) -> dict[str, float]:
    box = {side: _number(item.findtext(f"bndbox/{side}", "")) for side in BOX}
    if box["xmax"] < box["xmin"] or box["ymax"] < box["ymin"]:
        raise ValueError("its box ends before it starts")
    return box


def _number(text: str) -> float:
    if not text.strip() or not math.isfinite(number := float(text.replace(",", "."))):
        raise ValueError(f"one of {', '.join(BOX)} has no number")
    return number
