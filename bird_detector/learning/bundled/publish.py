"""A trained network to a bundled model, with a threshold chosen on the validation sources."""

from __future__ import annotations

import dataclasses
from pathlib import Path

import numpy as np

from ...detectors.detections import Detections
from ...detectors.detector import Detector
from ...detectors.model import load_model
from ...imagery.resizing import resized
from ...pipelines.windows import detect_images
from ...spec.card import Card
from ...spec.messages import log
from ..export import export, load
from ..metrics import DISTANCE, Curve, Rule, centres, match
from ..scenes import UNKNOWN
from .selftraining import inside, is_complete, species_by_ground
from .sources import COLONY_CM, NO_BIRDS, Source

_THRESHOLDS = np.arange(30, 71) / 100
_FALSE_ALARMS_PER_MP = 0.1
_LIKELY_ZOOMS = (1.0, 0.5)  #: of a bird-free photo, since clutter can mislead the search for its scale
_F1_SLACK = 0.01  #: thresholds this near to the best F1 are as good, on so few birds
_ENOUGH_TO_VALIDATE = 50  #: birds of a class


def publish(trained: Path, sources: list[Source], folder: Path) -> Card:
    """The threshold is the network's own, before any second look."""
    detector = Detector(load_model(trained))
    card = detector.card
    zoom = COLONY_CM / (card.resolution_cm or COLONY_CM)
    held = [source for source in sources if source.role == "validation"]
    colony = _curve(detector, [source for source in held if source.site == "terns"], zoom)
    empty = [source for source in held if source.site == NO_BIRDS]
    alarms = np.concatenate([_find(detector, source, each).scores for source in empty for each in _LIKELY_ZOOMS])
    allowed = np.floor(_FALSE_ALARMS_PER_MP * sum(source.scene.pixels.size / 3e6 for source in empty))

    # The lowest good threshold, since birds at other sites score lower than these.
    f1 = np.array([colony.at(threshold).f1 for threshold in _THRESHOLDS])
    excess = np.array([max((alarms >= threshold).sum() - allowed, 0) for threshold in _THRESHOLDS])
    threshold = float(_THRESHOLDS[np.where(f1 >= f1.max() - _F1_SLACK, excess, np.inf).argmin()])
    card = dataclasses.replace(card, threshold=threshold)
    accuracy = {"F1 within 15 cm, tern colony, validation areas": round(colony.at(threshold).f1, 3)}
    if len(card.classes) > 1:
        truth, named = _names(detector, card, sources, zoom)
        counts = np.bincount(truth, minlength=len(card.classes))
        scarce = tuple(name for name, count in zip(card.classes, counts, strict=True) if count < _ENOUGH_TO_VALIDATE)
        card = dataclasses.replace(card, unvalidated=scarce)
        for index in np.flatnonzero(counts):
            measure = f"Share named {card.classes[index]}, of {counts[index]} birds on its validation tiles"
            accuracy[measure] = round(float(np.mean(named[truth == index] == index)), 3)
    log.info("%s: threshold %.2f, %s", card.name, threshold, accuracy)
    return bundle(trained, dataclasses.replace(card, accuracy=accuracy), folder)


def bundle(model: Path, card: Card, folder: Path) -> Card:
    """Write the model with this card, and the card's copy for QGIS beside it."""
    card = export(load(model)[0], card, folder / f"{card.name}.onnx")
    (folder / f"{card.name}.json").write_text(card.to_json() + "\n", encoding="utf-8")
    return card


def _find(detector: Detector, source: Source, zoom: float) -> Detections:
    found = detect_images(detector, [resized(source.scene.pixels, zoom)], _THRESHOLDS[0], 0.5)[0]
    return found.with_boxes(found.boxes / zoom)


def _curve(detector: Detector, areas: list[Source], zoom: float) -> Curve:
    scores, hits = [], []
    for area in areas:
        found = _find(detector, area, zoom)
        found = found[is_complete(area.scene, found.centres)]
        scores.append(found.scores)
        hits.append(match(found.boxes, found.scores, area.scene.centres, Rule(DISTANCE, 15 / COLONY_CM)) >= 0)
    return Curve.of(np.hstack(scores), np.hstack(hits), sum(len(area.scene.boxes) for area in areas))


def _names(detector: Detector, card: Card, sources: list[Source], zoom: float) -> tuple[np.ndarray, np.ndarray]:
    """The true and the given class of the birds found on one-species ground that taught no class."""
    truth, named = [], []
    for block in (source for source in sources if source.role == "colony"):
        grounds = block.one_species[block.one_species[:, 5] == 1]
        if not inside(centres(grounds[:, :4]), np.array([[0, 0, *block.scene.pixels.shape[1::-1]]])).any():
            continue
        found = _find(detector, block, zoom)
        found = found[found.scores >= card.threshold]
        species = species_by_ground(block, found.centres, validation=True)
        truth.append(species[species != UNKNOWN])
        named.append(np.where(found.class_scores >= card.name_threshold, found.classes, UNKNOWN)[species != UNKNOWN])
    return np.hstack(truth), np.hstack(named)
