"""Telling species from crops of birds: a network that describes them, and a linear classifier on top.

A saved classifier is an ONNX file: the very network that it learnt with, and its own figures as JSON in the metadata.
So it holds no code, and gives the same answers whatever networks a later release bundles.
"""

from __future__ import annotations

import dataclasses
import functools
import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..spec.errors import InputError
from ..spec.install import MODELS
from ..spec.options import StrPath
from ..spec.species import Species

Floats = NDArray[np.float64]

BUNDLED = MODELS / "features" / "looks.onnx"
CLASSIFIER_KEY = "bird_detector_classifier"
VERSION = 1
MAX_BYTES = 50_000_000

_ROOM = 1.25  #: a crop is at least this many times its bird's length
_STRANGE = 2.4  #: standard deviations from a class's examples, at which a bird has no chance of it
_SHARE_ROUNDS = 30
_TRUST_IN_SHARES = 0.2  #: full trust starves rare species
_EVEN_BIRDS = 10  #: of each class are imagined, so that a small survey keeps nearly even shares


@dataclass(frozen=True)
class Network:
    """An ONNX graph from ``crops``, RGB bytes as (n, side, side, 3), to ``features``, as (n, many)."""

    content: bytes = dataclasses.field(repr=False)

    @classmethod
    def bundled(cls) -> Network:
        return cls(BUNDLED.read_bytes())

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @functools.cached_property
    def session(self) -> Any:
        from .devices import open_session  # a rerun finds its features in the cache, and is spared the import

        return open_session(lambda: self.content, "cpu")

    @property
    def pixels(self) -> int:
        return self.session.get_inputs()[0].shape[1]

    @property
    def width(self) -> int:
        return self.session.get_outputs()[0].shape[1]

    def __call__(self, crops: NDArray[np.uint8]) -> NDArray[np.float32]:
        return self.session.run(["features"], {"crops": crops})[0]


def crop_sides(side_cm: float, sizes_cm: Floats) -> Floats:
    """All crops are equally wide on the ground, so that size shows, except those that a bird would not fit."""
    return np.fmax(side_cm, _ROOM * sizes_cm)


def with_size(features: NDArray[np.floating], sizes_cm: Floats) -> Floats:
    """What a classifier takes. An unknown size is NaN, and counts as a usual one."""
    return np.column_stack([features, np.log(sizes_cm)])


def standardised(features: Floats, mean: Floats, scale: Floats) -> Floats:
    standard = features - mean
    standard /= scale
    standard[np.isnan(standard[:, -1]), -1] = 0
    return standard


def weigh(logits: Floats, trust: float) -> Floats:
    """(n, k) chances, from logits for equally common classes and from the shares that these birds suggest.

    The shares are found by expectation-maximisation, and raised to the power ``trust``.
    """
    even = np.exp(logits - logits.max(axis=1, keepdims=True))
    shares = np.ones(even.shape[1])
    for _ in range(_SHARE_ROUNDS):
        shares = shares * ((1 / (even @ shares)) @ even) + _EVEN_BIRDS
    chances = even * shares**trust
    return chances / chances.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class Linear:
    """The arithmetic of a classifier of k classes on d figures a bird."""

    mean: Floats  #: (d,)
    scale: Floats  #: (d,)
    weights: Floats  #: (k, d), for classes that are equally common
    bias: Floats  #: (k,)
    centres: Floats  #: (k, d): of each class's examples
    strictness: Floats  #: (k, d): the weight of each squared difference from a centre

    def chances(self, features: Floats, exempt: NDArray[np.bool_]) -> Floats:
        """(n, k). Classes that are common among these birds are favoured.

        A bird unlike the examples of a class has less chance of it, unless the class is ``exempt``. What its row then
        lacks of 1 is the chance of a species that nobody labelled.
        """
        standard = standardised(features, self.mean, self.scale)
        chances = weigh(standard @ self.weights.T + self.bias, _TRUST_IN_SHARES)
        pulls = self.centres * self.strictness
        squares = standard**2 @ self.strictness.T - 2 * standard @ pulls.T + (self.centres * pulls).sum(axis=1)
        likeness = (_STRANGE - np.sqrt(squares.clip(0))).clip(1e-3, 1)
        return chances * np.where(exempt, 1, likeness)


@dataclass(frozen=True)
class Classifier:
    network: Network
    side_cm: float
    classes: tuple[Species, ...]
    linear: Linear
    confidence: float  #: a bird whose class is less sure than this stays unidentified
    report: dict[str, Any]  #: its labels by class, and its cross-validated accuracy

    def to_bytes(self) -> bytes:
        import onnx

        figures = {
            "version": VERSION,
            "side_cm": self.side_cm,
            "classes": [dataclasses.asdict(species) for species in self.classes],
            "linear": {name: values.tolist() for name, values in vars(self.linear).items()},
            "confidence": self.confidence,
            "report": self.report,
        }
        model = onnx.load_model_from_string(self.network.content)
        model.metadata_props.add(key=CLASSIFIER_KEY, value=json.dumps(figures, ensure_ascii=False))
        return model.SerializeToString()


def load_classifier(file: StrPath) -> Classifier:
    import onnx

    path = Path(file)
    if not path.is_file():
        raise InputError(f"{path} does not exist. Check its name, and that its drive is connected.")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError("it is too large")
        content = path.read_bytes()
        model = onnx.load_model_from_string(content)
        figures = json.loads({entry.key: entry.value for entry in model.metadata_props}[CLASSIFIER_KEY])
        if figures["version"] > VERSION:
            raise InputError(f"{path.name} was made by a newer Bird Detector. Update Bird Detector to use it.")
        linear = Linear(**{name: np.array(values, float) for name, values in figures["linear"].items()})
        classes = tuple(Species(**species) for species in figures["classes"])
        side_cm, confidence = float(figures["side_cm"]), float(figures["confidence"])
        network = Network(content)
        blank = with_size(network(np.zeros((1, network.pixels, network.pixels, 3), np.uint8)), np.array([side_cm]))
        if not (side_cm > 0 and np.isfinite(linear.chances(blank, np.zeros(len(classes), bool))).all()):
            raise ValueError("its figures are damaged")
        return Classifier(network, side_cm, classes, linear, confidence, figures["report"])
    except InputError:
        raise
    except Exception as error:  # ONNX Runtime's errors have no narrower base
        raise InputError(
            f"{path.name} is not a whole species classifier. Save one with 'species' (--save-classifier)."
        ) from error
