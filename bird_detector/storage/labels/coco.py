"""COCO JSON."""

from __future__ import annotations

import json
import math
import re
from pathlib import Path
from typing import Any

from ...spec.errors import InputError
from ..rows import MissingColumns, check_size, read_text
from .marks import BIRD, BOX, IMAGE, UNSURE, Labels, image_table, mark_table, split_among


def read_coco(path: Path) -> Labels:
    """Its split is the one that the file's name mentions, as in ``instances_val2017.json``."""
    text = read_text(path)
    check_size(path, text.count("{"), text.count(",") + text.count("["))
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path.name} is not valid JSON ({error}). Export it again.") from error
    if not isinstance(data, dict) or not all(isinstance(data.get(key), list) for key in ("images", "annotations")):
        raise MissingColumns(f"{path.name} has no lists of 'images' and 'annotations'. Export it in COCO's format.")
    split = split_among(re.findall("[a-z]+", path.stem.lower()))
    where = "categories"
    try:
        species = {str(category["id"]): str(category["name"] or "") for category in data.get("categories", [])}
        images, marks = {}, []
        for number, image in enumerate(data["images"], 1):
            where = f"image {number}"
            if str(image["id"]) in images:
                raise ValueError("its id is used twice")
            sizes = {side: float(image.get(side) or math.nan) for side in ("width", "height")}
            images[str(image["id"])] = {"image": str(image["file_name"]), "split": split, **sizes}
        for number, annotation in enumerate(data["annotations"], 1):
            where = f"annotation {number}"
            marks.append(
                {
                    "image": images[str(annotation["image_id"])]["image"],
                    "species": species[str(annotation["category_id"])] if species else "",
                    "score": float(annotation.get("score", math.nan)),
                    "kind": UNSURE if annotation.get("iscrowd") in (1, "1") else BIRD,
                    **dict(zip(BOX, _box(annotation), strict=True)),
                }
            )
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        fault = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InputError(
            f"{path.name}, {where}: it cannot be read ({fault}). Correct it, or export it again."
        ) from error
    return Labels(path, IMAGE, mark_table(marks), image_table([*images.values()]))


def _box(annotation: dict[str, Any]) -> tuple[float, float, float, float]:
    if not annotation.get("bbox") and annotation.get("keypoints"):
        x, y, width, height = *map(float, annotation["keypoints"][:2]), 0.0, 0.0
    else:
        x, y, width, height = map(float, annotation["bbox"])
    if not math.isfinite(x + y + width + height) or min(width, height) < 0:
        raise ValueError(f"{[x, y, width, height]} is not a left, a top, a width and a height")
    return x, y, x + width, y + height
