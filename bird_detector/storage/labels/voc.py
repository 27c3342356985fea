"""Pascal VOC: one XML file an image."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from defusedxml import ElementTree

from ...spec.errors import InputError
from ..rows import read_text
from .marks import BIRD, BOX, IMAGE, UNSURE, Labels, image_table, mark_table, split_among

MAX_XML_BYTES = 64 * 1024**2


def read_voc(root: Path, files: Sequence[Path]) -> Labels | None:
    """The annotations among ``files``, if there are any, with the splits of ``ImageSets`` or of their folders.

    An image goes by its XML file's name, and not by ``filename``, which goes stale when the pair is renamed.
    """
    lists = [(file, split_among([file.stem])) for file in files if file.match("ImageSets/Main/*.txt")]
    splits = {stem: split for file, split in lists if split for stem in read_text(file).split()}
    images: list[dict[str, Any]] = []
    marks: list[dict[str, Any]] = []
    for file in (file for file in files if file.suffix.lower() == ".xml"):
        try:
            annotation = ElementTree.fromstring(read_text(file, MAX_XML_BYTES).lstrip())
        except (ElementTree.ParseError, ValueError) as error:
            raise InputError(f"{file.name} is not plain, valid XML ({error}). Export it again.") from error
        if annotation.tag != "annotation":
            continue
        place, where = file.relative_to(root), "size"
        name = place.with_suffix("").as_posix()
        try:
            sizes = {side: _number(annotation.findtext(f"size/{side}") or "0") or None for side in ("width", "height")}
            images.append({"image": name, "split": splits.get(file.stem, split_among(place.parts[:-1])), **sizes})
            for number, item in enumerate(annotation.findall("object"), 1):
                where = f"object {number}"
                marks.append({"image": name, **_mark(item)})
        except ValueError as error:
            raise InputError(f"{file.name}, {where}: it cannot be read ({error}). Correct it, or delete it.") from error
    return (
        Labels(files[0] if len(files) == 1 else root, IMAGE, mark_table(marks), image_table(images)) if images else None
    )


def _mark(item: Any) -> dict[str, Any]:
    box = {side: _number(item.findtext(f"bndbox/{side}", "")) for side in BOX}
    if box["xmax"] < box["xmin"] or box["ymax"] < box["ymin"]:
        raise ValueError("its box ends before it starts")
    kind = UNSURE if item.findtext("difficult", "").strip().lower() in ("1", "true") else BIRD
    return {"species": item.findtext("name", ""), "kind": kind, **box}


def _number(text: str) -> float:
    if not text.strip() or not math.isfinite(number := float(text.replace(",", "."))):
        raise ValueError(f"one of {', '.join(BOX)} has no number")
    return number
