"""A card for an ONNX file that has none: from its metadata, then its shapes, then its values, and never by a guess."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import onnx

from ...spec.card import Card
from ...spec.errors import InputError
from ...spec.messages import log
from ..cards import check_card, metadata
from ..graph import fix_input
from ..layouts import LAYOUTS
from ..layouts.base import Form, describe
from .hints import Hints, add_transformers_hints, class_names, read_hints
from .signs import SIGNS
from .specimen import Specimen

_TRIAL_TILE = 640


def recognise(graph: onnx.ModelProto, path: Path, given: Mapping[str, Any]) -> Card:
    """``given`` holds the card's entries that the user knows. Input sizes that cannot really vary become fixed."""
    hints = read_hints(metadata(graph), path)
    if any(value.name == "pred_boxes" for value in graph.graph.output):
        add_transformers_hints(hints, path)
    known = {**hints.card, **given}
    names = known.pop("classes", hints.names)
    check_card(Card(**{"name": path.stem, "layout": "yolov8", "classes": ("bird",), **known}), path)
    tile = -(-known.get("tile", _TRIAL_TILE) // max(hints.stride, 32)) * max(hints.stride, 32)
    fix_input(graph, hints.batch, tile if hints.stride > 32 else None)
    model = Specimen(graph, path, tile)

    forms = _fitting(model, hints)
    layout = known.get("layout") or _tell(model, forms, hints, names)
    if "layout" in known:
        _check_choice(model, forms, layout)
    if not LAYOUTS[layout].batched and (model.image.batch or 1) > 1:
        raise InputError(f"{path.name} takes {model.image.batch} images at once. Export it for one.")

    entries = {"name": path.stem, "source": path.name, **LAYOUTS[layout].usual, **_from_graph(model, layout, forms)}
    entries |= {**known, "layout": layout}
    entries["tile"] = min(filter(None, (model.image.height, model.image.width)), default=entries["tile"])
    entries.setdefault("overlap", round(hints.overlap_share * entries["tile"]) or None)
    classes, details = _classes(model, layout, forms[layout], names)
    if model.side_inputs:
        details["inputs"] = model.side_inputs
    return Card(**entries, classes=classes, details=details)


def _fitting(model: Specimen, hints: Hints) -> dict[str, Form]:
    """The layouts that the outputs have the shapes for."""
    forms = {}
    shapes = model.shapes
    for name, layout in LAYOUTS.items():
        with contextlib.suppress(LookupError):
            if layout.form:
                form = layout.form(shapes)
                forms[name] = Form(form.classes and form.classes - hints.pose_values, form.max_boxes)
    if not forms:
        raise InputError(
            f"The outputs of {model.path.name} ({describe(shapes)}) are not those of a known detector. Export it with "
            f"its boxes decoded, in one of these layouts: {', '.join(n for n in LAYOUTS if LAYOUTS[n].form)}."
        )
    return forms


def _sure(model: Specimen, choices: Sequence[str]) -> str | None:
    shown = [name for name in choices if name in SIGNS and SIGNS[name](model)]
    return shown[0] if len(shown) == 1 else None


def _tell(model: Specimen, forms: Mapping[str, Form], hints: Hints, names: Sequence[str]) -> str:
    hinted = [name for name in forms if name in hints.layouts]
    choices = hinted or list(forms)
    if names:
        choices = [name for name in choices if forms[name].classes in (None, len(names))] or choices
    if hinted and len(choices) == 1:
        return choices[0]
    if layout := _sure(model, choices) or _sure(model, hinted or list(forms)):
        return layout
    plausible = [name for name in choices if (forms[name].classes or 0) < 1000] or choices
    raise InputError(
        f"The layout of the outputs of {model.path.name} ({describe(model.shapes)}) cannot be told for sure. "
        f"Name it with import-model (--layout), as one of: {', '.join(plausible)}."
    )


def _check_choice(model: Specimen, forms: Mapping[str, Form], layout: str) -> None:
    if layout not in forms:
        raise InputError(
            f"The outputs of {model.path.name} ({describe(model.shapes)}) do not have the layout '{layout}'. "
            f"Choose from: {', '.join(forms)}."
        )
    if (other := _sure(model, list(forms))) not in (None, layout):
        log.warning("%s looks like '%s', not '%s'. Check its first results.", model.path.name, other, layout)


def _from_graph(model: Specimen, layout: str, forms: Mapping[str, Form]) -> dict[str, Any]:
    if LAYOUTS[layout].batched:
        return {"max_boxes": forms[layout].max_boxes}
    usual = LAYOUTS[layout].usual["max_boxes"]
    entries: dict[str, Any] = {"max_boxes": min(usual, model.cut_after() or usual)}
    if layout == "detectron2" and (mean := model.pixel_mean()) is not None and mean[0] > mean[2]:
        entries["channels"] = "RGB"  # ImageNet's mean, which its models subtract, has more red than blue
    return entries


def _classes(model: Specimen, layout: str, form: Form, names: Sequence[str]) -> tuple[tuple[str, ...], dict[str, Any]]:
    """The card's classes, and the details that lead from the model's labels to them."""
    count, background = form.classes, False
    if count is None and (labels := model.label_count()):
        count, background = labels[0] - labels[1], labels[1]
    if layout == "detr-sigmoid" and names and count == len(names) + 1:  # RF-DETR's last logit is unused
        count = len(names)
    from_one = layout == "torchvision"  # Detectron2's background comes last
    classes, first = label_classes(model.path, names, count, int(from_one and background), from_one and not background)
    return classes, {"one_class": True} if count is None and not names else {"first_label": first}


def label_classes(
    path: Path, names: Sequence[str], count: int | None, first: int, spare_first: bool
) -> tuple[tuple[str, ...], int]:
    """The names of so many classes whose labels start at ``first``, and the label of the first name.

    With ``spare_first`` label 0 may be unused, as in a RetinaNet that was trained in torchvision's way.
    """
    if not names:
        log.warning("%s does not name its classes, so all count as birds. See import-model (--classes).", path.name)
        return (("bird",) if count in (None, 1) else class_names([""] * (first + (count or 0)))[first:]), first
    if first and len(names) - first == count:  # the background is named too
        return tuple(names[first:]), first
    if spare_first and count == len(names) + 1:
        return tuple(names), 1
    if count not in (None, len(names)):
        raise InputError(
            f"The number of classes in {path.name} is {count}, and of names {len(names)}. "
            "Name each, in the model's order, with import-model (--classes)."
        )
    return tuple(names), first
