"""Reading saved PyTorch weights as data. Nothing that a file names is imported or run."""

from __future__ import annotations

import math
import warnings
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file

from ...spec.errors import InputError
from ..onnx_file import check_size
from .hints import class_names, read_settings

_NESTS = ("state_dict", "model_state_dict", "model")
#: Settings that trainers save beside the weights. They are skipped; any other class in a file is refused.
_SKIPPED: tuple[str, ...] = ("omegaconf.", "argparse.Namespace", "typing.Any", "collections.defaultdict")
_SKIPPED += tuple(f"builtins.{kind}" for kind in ("dict", "list", "int", "str", "float", "bool", "object"))


class _Skipped:
    def __init__(self, *arguments: object) -> None:
        pass

    def __setstate__(self, state: object) -> None:
        pass


@dataclass(frozen=True)
class Checkpoint:
    weights: dict[str, torch.Tensor]
    names: tuple[str, ...]
    deepforest: dict[str, Any] | None  #: its settings, if DeepForest saved it


def read_checkpoint(path: Path) -> Checkpoint:
    saved = _load(path)
    weights = next((saved[key] for key in _NESTS if isinstance(saved.get(key), Mapping)), saved)
    weights = {
        str(key).removeprefix("module.").removeprefix("model."): value
        for key, value in weights.items()
        if isinstance(value, torch.Tensor)
    }
    check_size(path, sum(tensor.numel() * tensor.element_size() for tensor in weights.values()))  # views repeat data
    # Lightning's files carry their settings, and the hub's files have them alongside.
    settings = saved if "state_dict" in saved else read_settings(path.with_name("config.json"))
    labels = _find(settings, "label_dict")
    try:
        names = class_names({number: name for name, number in (labels or {}).items()})
        numbers = {key: _find(settings, key) for key in ("nms_thresh", "score_thresh", "patch_size")}
        found = {key: float(value) for key, value in numbers.items() if value is not None}
        if not all(map(math.isfinite, found.values())):
            raise ValueError("not a number")
    except (ValueError, TypeError, AttributeError, OverflowError) as error:
        raise InputError(f"The labels or settings of {path.name} cannot be read. Save the model again.") from error
    return Checkpoint(weights, names, found if labels or "nms_thresh" in found else None)


def _find(settings: Any, key: str, depth: int = 4) -> Any:
    """DeepForest's releases keep the same setting at different depths."""
    if not isinstance(settings, dict) or not depth:
        return None
    if settings.get(key) is not None and not isinstance(settings[key], _Skipped):
        return settings[key]
    return next((found for value in settings.values() if (found := _find(value, key, depth - 1)) is not None), None)


def _load(path: Path) -> Mapping[str, Any]:
    classes: list[str] = []
    try:
        check_size(path, path.stat().st_size)
        if path.suffix.lower() == ".safetensors":
            return load_file(path)
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                check_size(path, sum(member.file_size for member in archive.infolist()))
            classes = torch.serialization.get_unsafe_globals_in_checkpoint(path)
        skipped = [(type("Skipped", (_Skipped,), {}), name) for name in classes if name.startswith(_SKIPPED)]
        with torch.serialization.safe_globals(list(skipped)), warnings.catch_warnings(action="ignore"):
            return dict(torch.load(path, map_location="cpu", weights_only=True))
    except InputError:
        raise
    except Exception as error:  # a damaged file fails in any number of ways
        if code := sorted(name for name in classes if not name.startswith(_SKIPPED)):
            raise InputError(
                f"{path.name} holds Python objects ({code[0]:.80}), which are not loaded because they can run code. "
                "Export the model to ONNX with its own library, or save its state_dict() alone."
            ) from error
        raise InputError(
            f"{path.name} cannot be read as plain weights. Give an ONNX or safetensors file, or a state_dict() that "
            "PyTorch saved."
        ) from error
