"""How well the species were learnt, in figures and in words."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...spec.messages import log
from ...spec.species import UNIDENTIFIED
from ...spec.tools.species import LABEL_NEXT, LOOK_ALIKE, NOT_A_BIRD
from .fitting import Rows

_FEW = 10
_WEAK = 0.8


def assess(names: NDArray[Any], given: Rows, classes: Rows, guesses: Rows) -> dict[str, Any]:
    """From each class's number of labels, and the examples' true and cross-validated classes."""
    tested = guesses >= 0
    confusion = np.zeros((len(names), len(names)), int)
    np.add.at(confusion, (classes[tested], guesses[tested]), 1)
    rows = {}
    for i, name in enumerate(names):
        errors = np.where(np.arange(len(names)) == i, 0, confusion[i] + confusion[:, i])
        hits = 2 * confusion[i, i]
        rows[name] = {
            "labels": int(given[i]),
            "f1": round(float(hits / (hits + errors.sum())), 3) if confusion[i].any() else None,
            "confused_with": names[errors.argmax()] if errors.any() else None,
        }
    accuracy = round(float(confusion.trace() / tested.sum()), 3) if tested.any() else None
    return {"accuracy": accuracy, "classes": rows}


def summarise(counts: dict[str, int], not_birds: int, report: dict[str, Any]) -> None:
    classes = report.get("classes", {})
    rows = {**counts, **{name: 0 for name in classes if name not in counts}}
    rows.pop(NOT_A_BIRD, None)
    rows["Total"] = sum(counts.values())
    if NOT_A_BIRD in classes:
        rows[NOT_A_BIRD] = not_birds
    width = max(map(len, rows))
    log.info("%s      Birds  Labels    F1", " " * width)
    for name, count in rows.items():
        own = classes.get(name, {})
        f1 = "" if own.get("f1") is None else f"{own['f1']:.2f}"
        log.info("%s", f"{name:{width}}  {count:9,}  {own.get('labels', ''):>6}  {f1:>4}".rstrip())
    if not classes:
        log.info(
            "Nothing is learnt yet. Birds that look alike share a number in '%s'. Name about 20 of each species, "
            "starting with those ranked in '%s', and run this again.",
            *(LOOK_ALIKE, LABEL_NEXT),
        )
        return
    if report["accuracy"] is not None:
        log.info(
            "Cross-validated accuracy: %.0f %% of the labels. Birds less clear than those will fare worse.",
            100 * report["accuracy"],
        )
    if UNIDENTIFIED.common_name in classes:
        log.info("No species is labelled, so the detections with the better scores were taken as examples of birds.")
    if few := [name for name, own in classes.items() if own["labels"] < _FEW]:
        log.warning("There are few labels of: %s. Give about 20 of each, from all over the site.", ", ".join(few))
    weak = {name: own["confused_with"] for name, own in classes.items() if own["f1"] is not None and own["f1"] < _WEAK}
    for pair in sorted({tuple(sorted(pair)) for pair in weak.items()}):
        log.warning("'%s' and '%s' are often mixed up. Label more of both, or give them one name.", *pair)
    log.info("To do better, name the birds ranked in '%s', and run this again.", LABEL_NEXT)
