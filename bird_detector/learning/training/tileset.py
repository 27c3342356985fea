"""The labelled tiles as a COCO or a YOLO data set."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ...spec.errors import InputError
from ...spec.messages import log, progress
from ...spec.options import StrPath
from ...storage.outputs import check_output, staged
from ..scenes import Scene
from .pictures import Picture
from .tiles import STRIDE_SHARE, lay_tiles, read_tiles


def check_folder(folder: StrPath) -> Path:
    """Tiles of two runs must not mix, or a bird could be in two splits."""
    path = Path(folder).absolute()
    if path.exists() and (not path.is_dir() or any(path.glob("[!.]*"))):  # a killed run leaves a hidden folder
        raise InputError(f"{path} is not an empty folder. Choose a new folder for the tiles.")
    check_output(path / "labels.json", ["json"], False)
    return path


def write_tiles(
    splits: Mapping[str, Sequence[Picture]], classes: Sequence[str], size: int, form: str, folder: Path
) -> None:
    """``splits`` hold completely marked ground only, with a class for every bird."""
    laid = {name: lay_tiles(pictures, size, round(size * STRIDE_SHARE)) for name, pictures in splits.items()}
    laid = {name: tiles for name, tiles in laid.items() if tiles}
    written = 0
    with staged(folder / ("data.yaml" if form == "yolo" else "annotations")) as index:
        for name, tiles in laid.items():
            coco: dict[str, list[dict[str, Any]]] = {"images": [], "annotations": []}
            for tile, scene in read_tiles(tiles):
                written += 1
                stem = f"{written:06d}_{tile.picture.path.stem}"
                image = _place(index.parent / "images" / name / f"{stem}.jpg")
                Image.fromarray(scene.pixels).save(image, quality=95, subsampling=0)
                if form == "yolo":
                    _place(index.parent / "labels" / name / f"{stem}.txt").write_text(_yolo(scene))
                else:
                    _add_to_coco(coco, image.name, scene)
                progress(0.02 * written / sum(map(len, laid.values())), "Writing the tiles")
            if form == "coco":
                coco["categories"] = [{"id": number, "name": text} for number, text in enumerate(classes, 1)]
                _place(index / f"{name}.json").write_text(json.dumps({"info": {}, **coco}))
        if form == "yolo":  # JSON's values are YAML too
            entries = {**{name: f"images/{name}" for name in laid}, "names": list(classes)}
            lines = (f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in entries.items())
            index.write_text("".join(lines), encoding="utf-8")
    log.info("Wrote %d tiles to %s", written, folder)


def _place(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _yolo(scene: Scene) -> str:
    shares = np.hstack([scene.centres, scene.sizes]) / np.tile(scene.pixels.shape[1::-1], 2)
    return "".join(
        f"{kind} {x:.6f} {y:.6f} {w:.6f} {h:.6f}\n" for kind, (x, y, w, h) in zip(scene.classes, shares, strict=True)
    )


def _add_to_coco(coco: dict[str, list[dict[str, Any]]], name: str, scene: Scene) -> None:
    height, width = scene.pixels.shape[:2]
    coco["images"].append({"id": len(coco["images"]) + 1, "file_name": name, "width": width, "height": height})
    boxes = np.hstack([scene.boxes[:, :2], scene.sizes]).astype(float).round(2).tolist()
    for box, kind in zip(boxes, scene.classes.tolist(), strict=True):
        coco["annotations"].append(
            {
                "id": len(coco["annotations"]) + 1,
                "image_id": len(coco["images"]),
                "category_id": kind + 1,
                "bbox": box,
                "area": round(box[2] * box[3], 2),
                "iscrowd": 0,
            }
        )
