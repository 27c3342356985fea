"""What a model's exporter wrote about it: in the file's metadata, or in the settings that Transformers saves."""

from __future__ import annotations

import ast
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...spec.errors import InputError
from ..cards import MAX_CLASSES
from ..graph import MAX_TILE

_MAX_TEXT = 2**20
_UNREADABLE = (ValueError, TypeError, LookupError, AttributeError, OverflowError)

_ULTRALYTICS_RT_DETR = ("rt-detr-ultralytics", "rt-detr-ultralytics-old")
#: Deepness's and GeoDeep's ``det_type``.
_DET_TYPES = {
    "yolo_v5_or_v7_default": "yolov5",
    "yolo_v6": "yolov5",
    "yolo_v8": "yolov8",
    "yolo_v9": "yolov8",
    "yolo_ultralytics": "yolov8",
    "yolo_ultralytics_segmentation": "yolov8",
    "yolo_ultralytics_obb": "yolov8-obb",
    "retinanet": "torchvision",
}
#: Transformers' ``model_type``.
TRANSFORMERS = {
    **dict.fromkeys(["detr", "yolos", "table-transformer"], "detr"),
    **dict.fromkeys(["conditional_detr", "deformable_detr", "dab-detr"], "detr-sigmoid"),
    **dict.fromkeys(["rt_detr", "rt_detr_v2", "d_fine"], "rt-detr-transformers"),
}


@dataclass
class Hints:
    layouts: tuple[str, ...] = ()  #: the model has one of these; empty if nothing is said
    names: tuple[str, ...] = ()
    card: dict[str, Any] = field(default_factory=dict)
    overlap_share: float = 0.0  #: of a tile
    pose_values: int = 0  #: numbers that follow the class scores
    stride: int = 32  #: the input's sides are multiples of this
    batch: int | None = None  #: the only batch size that works, whatever the input declares


def read_hints(metadata: Mapping[str, str], path: Path) -> Hints:
    hints = Hints()
    values = _Values(metadata)
    try:
        # Later sources overrule earlier ones: an exporter knows the layout better than whoever added notes.
        _deepness(values, hints, path)
        _ultralytics(values, hints, path)
        _rf_detr(values, hints)
    except _UNREADABLE as error:
        raise InputError(
            f"The entry '{values.last}' in the metadata of {path.name} cannot be read. Correct it, or export the "
            "model again."
        ) from error
    return hints


class _Values:
    """Metadata is text: JSON from some exporters, Python literals from others, and bare words."""

    def __init__(self, metadata: Mapping[str, str]) -> None:
        self._metadata, self.last = metadata, ""

    def get(self, key: str, default: Any = None) -> Any:
        if key not in self._metadata:
            return default
        self.last, text = key, self._metadata[key][:_MAX_TEXT]
        for parse in (json.loads, ast.literal_eval):
            try:
                return parse(text)
            except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                continue
        return text


def class_names(names: Any) -> tuple[str, ...]:
    """From a list, or from a mapping by number. Classes with no name, or with another's, get their number."""
    if isinstance(names, list) and names and isinstance(names[0], dict):  # Deepness: one mapping for each output
        names = names[0]
    numbered = dict(enumerate(names)) if isinstance(names, list | tuple) else {int(k): v for k, v in names.items()}
    if not all(0 <= number < MAX_CLASSES for number in numbered):
        raise ValueError("a class number is out of range")
    unique: dict[str, None] = {}
    for number in range(max(numbered, default=-1) + 1):
        name = str(numbered.get(number, "")).strip() or f"class {number}"
        while name in unique:
            name += f" {number}"
        unique[name] = None
    return tuple(unique)


def _not_a_detector(path: Path, kind: str) -> InputError:
    return InputError(f"{path.name} is a model of the kind '{kind}', which gives no boxes. Choose an object detector.")


def _deepness(values: _Values, hints: Hints, path: Path) -> None:
    kind = values.get("model_type")
    if kind in ("Segmentor", "Regressor", "Superresolution", "Recognition"):
        raise _not_a_detector(path, kind)
    if layout := _DET_TYPES.get(str(values.get("det_type")).lower()):
        hints.layouts = (layout,)
    hints.names = class_names(values.get("class_names") or values.get("names") or {})
    hints.overlap_share = float(values.get("tiles_overlap") or 0) / 100
    if not 0 <= hints.overlap_share < 1:
        raise ValueError("not a percentage")
    entries: dict[str, tuple[str, Any]] = {
        "resolution": ("resolution_cm", float),
        "det_conf": ("threshold", float),
        "tiles_size": ("tile", int),
        "tile_size": ("tile", int),
        "standardization_mean": ("mean", _numbers),
        "standardization_std": ("std", _numbers),
    }
    for key, (entry, convert) in entries.items():
        if value := values.get(key):
            hints.card[entry] = convert(value)


def _numbers(values: Any) -> tuple[float, ...]:
    return tuple(map(float, values))


def _size(value: Any) -> int:
    if not 0 < int(value) <= MAX_TILE:
        raise ValueError("out of range")
    return int(value)


def _ultralytics(values: _Values, hints: Hints, path: Path) -> None:
    if not values.get("names") or not (stride := values.get("stride")):
        return
    hints.stride = _size(stride)
    if sides := values.get("imgsz"):
        hints.card.setdefault("tile", int(max(sides) if isinstance(sides, list | tuple) else sides))
    if licence := values.get("license"):
        hints.card["licence"] = str(licence)
    task = values.get("task")
    if task is None:  # the YOLOv5 repository, and the first releases of v8
        hints.layouts = ("yolov5", "yolov8")
        return
    if task not in ("detect", "segment", "pose", "obb"):
        raise _not_a_detector(path, task)
    points, numbers = values.get("kpt_shape", (0, 0))
    hints.pose_values = int(points) * int(numbers)
    raw, final = ("yolov8-obb", "yolo-end2end-obb") if task == "obb" else ("yolov8", "yolo-end2end")
    with_nms = values.get("args", {}).get("nms")
    head, end_to_end = values.get("head"), values.get("end2end")
    if head == "RTDETRDecoder":
        hints.layouts = _ULTRALYTICS_RT_DETR
    elif with_nms or end_to_end:
        hints.layouts = (final,)
    elif head:
        hints.layouts = (raw,)
    else:  # older releases say less
        hints.layouts = (raw, final, *_ULTRALYTICS_RT_DETR)
    if with_nms:  # its loop over the images is unrolled
        hints.batch = _size(values.get("batch", 1))


def _rf_detr(values: _Values, hints: Hints) -> None:
    if settings := values.get("rfdetr_inference"):
        hints.layouts = ("detr-sigmoid",)
        hints.names = class_names(settings.get("class_id_to_name") or settings["class_names"])
        hints.card.update(mean=_numbers(settings["means"]), std=_numbers(settings["stds"]))


def read_settings(path: Path) -> dict[str, Any]:
    """A JSON file of settings; empty if there is none."""
    if not path.is_file():
        return {}
    try:
        with path.open("rb") as file:
            return dict(json.loads(file.read(_MAX_TEXT)))
    except (OSError, ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{path} cannot be read as JSON. Restore it, or move it away from the model.") from error


def add_transformers_hints(hints: Hints, path: Path) -> None:
    """From the files that Transformers saves beside a model, or beside its folder 'onnx'."""
    folder = path.absolute().parent
    if folder.name == "onnx" and not (folder / "config.json").exists():
        folder = folder.parent
    config = read_settings(folder / "config.json")
    if not (layout := TRANSFORMERS.get(str(config.get("model_type")))):
        return
    hints.layouts = (layout,)
    preparation = read_settings(folder / "preprocessor_config.json")
    try:
        hints.names = hints.names or class_names(config.get("id2label", {}))
        if preparation.get("do_normalize") and "image_mean" in preparation:
            hints.card.update(mean=_numbers(preparation["image_mean"]), std=_numbers(preparation["image_std"]))
        size = preparation.get("size", {})
        if side := size if isinstance(size, int) else size.get("height") or size.get("shortest_edge"):
            hints.card.setdefault("tile", int(side))
    except _UNREADABLE as error:
        raise InputError(f"The settings beside {path.name} cannot be read. Save the model again.") from error
