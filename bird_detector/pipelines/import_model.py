"""The ``import-model`` tool: someone else's detector to an ONNX file with a card."""

from __future__ import annotations

import dataclasses
import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..detectors.cards import check_card, read_card, with_card
from ..detectors.detector import Detector
from ..detectors.foreign.hub import MODEL_FILES, download, published_entries
from ..detectors.foreign.recognise import recognise
from ..detectors.graph import image_input
from ..detectors.layouts.base import PIXEL_RANGES
from ..detectors.model import bundled_models, load_model
from ..detectors.onnx_file import read_onnx
from ..spec.card import Card
from ..spec.errors import BirdDetectorError, InputError
from ..spec.extras import needing_extra
from ..spec.messages import log, progress
from ..spec.options import StrPath, takes
from ..spec.remote_models import remote_model
from ..spec.tools.import_model import LAYOUTS, ImportModelOptions
from ..storage.outputs import check_output, staged
from ..storage.typed import read_text, tidy

_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)+")
_MODEL_FILE = re.compile(r"\.(onnx|safetensors|pth?|ckpt|pl|bin|pkl|weights)$", re.IGNORECASE)
_TRUE_IN_ANY_LAYOUT = ("resolution_cm", "bird_px", "source", "revision")


@dataclass(frozen=True)
class ImportModelResult:
    output: Path
    layout: str
    classes: tuple[str, ...]
    revision: str


@takes(ImportModelOptions)
def import_model(options: ImportModelOptions) -> ImportModelResult:
    """Write a foreign detector to ``output``, as an ONNX file with a card."""
    output = check_output(options.output, ["onnx"], options.overwrite)
    given = _given(options)
    progress(0.05, "Reading the model")
    source, origin = _locate(str(options.input), options.revision)
    given = {**origin, **given, "name": output.stem}
    with staged(output) as fresh:
        progress(0.3, "Reading the model")
        if source.suffix.lower() == ".onnx":
            _add_card(source, given, fresh)
        elif (options.layout, options.pixel_range, options.channels) not in {
            (layout, "auto", "auto") for layout in ("auto", "torchvision")
        }:
            raise InputError(
                f"{source.name} is not an ONNX file. Leave the layout, pixel values and channels at 'auto'."
            )
        else:
            with needing_extra(f"Converting {source.name}"):
                from ..detectors.foreign.weights import convert
            convert(source, given, fresh)
        progress(0.8, "Trying the model")
        card = _try(fresh)
    progress(1, "Done")
    _summarise(card, output)
    return ImportModelResult(output, card.layout, card.classes, card.revision)


def _given(options: ImportModelOptions) -> dict[str, Any]:
    """The card's entries that the options set."""
    entries = {
        "layout": options.layout,
        "classes": _class_names(options.classes) if options.classes else None,
        "resolution_cm": options.resolution,
        "bird_px": options.bird_pixels,
        "threshold": options.score,
        "tile": options.tile,
        "max_boxes": options.max_boxes,
        "channels": options.channels,
        **PIXEL_RANGES.get(options.pixel_range, {}),
    }
    return {entry: value for entry, value in entries.items() if value not in (None, "auto")}


def _class_names(classes: StrPath | Sequence[str]) -> tuple[str, ...]:
    if isinstance(classes, str | os.PathLike):
        text = os.fspath(classes)
        is_file = text.lower().endswith((".txt", ".names")) or os.path.isfile(text)  # noqa: PTH113 (any length)
        classes = read_text(Path(text)).strip().splitlines() if is_file else re.split("[,;\n]", text.strip(",; \n"))
    names = tuple(map(tidy, classes))
    if not names or not all(names):
        raise InputError("A class name is empty. Name every class, in the model's order (--classes).")
    name, times = Counter(names).most_common(1)[0]
    if times > 1:
        raise InputError(f"The class name '{name}' is given {times} times. Give each class a name of its own.")
    return names


def _locate(source: str, revision: str | None) -> tuple[Path, dict[str, Any]]:
    """The model's file, and the card's entries that come with its origin."""
    path = bundled_models().get(source, Path(source))
    if path.exists():
        if revision:
            raise InputError(f"{path.name} is on this computer, so it has no revisions. Leave the revision out.")
        files = [path / file for file in MODEL_FILES if (path / file).is_file()] if path.is_dir() else [path]
        if not files:
            raise InputError(f"The folder {path} has none of: {', '.join(MODEL_FILES)}. Give the model's file.")
        return min(files, key=lambda file: file.suffix != ".onnx"), {}
    source = source.replace("\\", "/")  # as a file dialog on Windows leaves it
    listed = remote_model(source)
    name = listed.source if listed else source
    owner, _, rest = name.partition("/")
    if not listed and (not _HUB_NAME.fullmatch(name) or Path(owner).exists() or _MODEL_FILE.search(rest.split("/")[0])):
        raise InputError(f"There is no file '{source}'. Give a model's file, or its name on Hugging Face (owner/name).")
    path, commit = download(name, revision)
    return path, {**(published_entries(listed) if listed else {}), "source": name, "revision": commit}


def _add_card(source: Path, given: dict[str, Any], output: Path) -> None:
    graph, _ = read_onnx(source)
    image, old = image_input(graph), read_card(graph)
    fixed = min(filter(None, (image.height, image.width)), default=None)
    if fixed and given.get("tile", fixed) != fixed:
        raise InputError(f"{source.name} takes only tiles of {fixed} px. Leave the tile size out.")
    if old is None:
        card = recognise(graph, source, given)
    elif given.get("layout", old.layout) != old.layout:
        card = recognise(graph, source, {entry: getattr(old, entry) for entry in _TRUE_IN_ANY_LAYOUT} | given)
    else:
        card = dataclasses.replace(check_card(old, source), **given)
        if len(card.classes) != len(old.classes):
            if old.layout not in LAYOUTS:
                raise InputError(f"{source.name} needs one name for each of: {', '.join(old.classes)}.")
            fresh = recognise(graph, source, {"layout": old.layout, "classes": card.classes})
            card = dataclasses.replace(card, classes=fresh.classes, details=fresh.details)
        elif "classes" in given:
            card = dataclasses.replace(card, details={k: v for k, v in card.details.items() if k != "one_class"})
    output.write_bytes(with_card(graph, check_card(card, source)))


def _try(path: Path) -> Card:
    """Run it as ``detect`` will, so that a model that cannot be used is never written."""
    detector = Detector(load_model(path), "cpu")
    try:
        detector([np.random.default_rng(0).integers(0, 256, (detector.tile, detector.tile, 3), np.uint8)], 0.01)
    except BirdDetectorError as error:
        raise InputError(str(error)) from error
    return detector.card


def _summarise(card: Card, output: Path) -> None:
    more = len(card.classes) - 12
    log.info("Layout: %s, with %s tiles of %s px", card.layout, card.channels, card.tile)
    log.info("Classes: %s%s", ", ".join(card.classes[:12]), f" and {more} more" if more > 0 else "")
    if card.revision:
        log.info("Revision: %s", card.revision)
    if not card.resolution_cm and not card.bird_px_range:
        log.info("No pixel size is given (--resolution), so the model will see imagery at the imagery's own.")
    log.info("Wrote %s", output)
