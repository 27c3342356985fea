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

Floats = NDArray[np.floating]

BUNDLED = MODELS / "features" / "looks.onnx"
CLASSIFIER_KEY = "bird_detector_classifier"
VERSION = 2
MAX_BYTES = 50_000_000

CROP_LENGTHS = 2.0  #: a crop's side, in the usual bird's lengths
_ROOM = 1.25  #: a crop is at least this many times its bird's length
_STRANGE = 2.4  #: standard deviations from a class's examples, at which a bird has no chance of it
_SHARE_ROUNDS = 30
_TRUST_IN_SHARES = 0.2  #: full trust starves rare species
_EVEN_BIRDS = 10  #: of each class are imagined, so that a small survey keeps nearly even shares
_NEIGHBOURS, _NEAR = 8, 7.0  #: a bird's flock is so many of the nearest birds, fading out over so many crops' sides


@dataclass(frozen=True)
class Network:
    """An ONNX graph from ``crops``, RGB bytes as (n, side, side, 3), to ``features``, (n, many), and ``masks``."""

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

    def __call__(self, crops: NDArray[np.uint8]) -> Floats:
        return self.session.run(["features"], {"crops": crops})[0]

    def outlined(self, crops: NDArray[np.uint8]) -> tuple[Floats, Floats]:
        """The features, and how surely each pixel is the bird's, as (n, side, side)."""
        features, masks = self.session.run(["features", "masks"], {"crops": crops})
        return features, masks


def crop_sides(side_cm: float, sizes_cm: Floats) -> Floats:
    """All crops are equally wide on the ground, so that size shows, except those that a bird would not fit."""
    return np.fmax(side_cm, _ROOM * sizes_cm)


def with_size(features: Floats, side_cm: float, sizes_cm: Floats) -> Floats:
    """What a classifier takes. An unknown size is NaN, and counts as the usual one."""
    sizes = np.log(np.nan_to_num(sizes_cm, nan=side_cm / CROP_LENGTHS))
    return np.concatenate([features, sizes[:, None]], axis=1, dtype=np.float32)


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


def among_neighbours(chances: Floats, spots: Floats, say: float) -> Floats:
    """Birds keep to their own kind, so a class becomes up to ``1 + say`` times as likely among neighbours of it.

    ``spots`` are the birds' positions, in crops' sides.
    """
    from scipy.spatial import KDTree

    distances, nearest = KDTree(spots).query(spots, range(2, _NEIGHBOURS + 2))  # too few birds give infinite distances
    nearness = np.exp(-((distances / _NEAR) ** 2))[:, None]
    nearness /= nearness.sum(axis=2, keepdims=True) + 0.5
    settled = chances
    for _ in range(3):
        settled = chances * (1 + say * (nearness @ settled.take(nearest, axis=0, mode="clip"))[:, 0])
        settled /= settled.sum(axis=1, keepdims=True)
    return settled


@dataclass(frozen=True)
class Linear:
    """The arithmetic of a classifier of k classes on d figures a bird."""

    weights: Floats  #: (k, d), for classes that are equally common
    bias: Floats  #: (k,)
    centres: Floats  #: (k, d): of each class's examples
    strictness: Floats  #: (k, d): the weight of each squared difference from a centre

    def logits(self, features: Floats) -> Floats:
        return features @ self.weights.T.astype(features.dtype) + self.bias

    def likeness(self, features: Floats) -> Floats:
        """(n, k): 1 for a bird that could be one of a class's examples, down to nearly 0 for one unlike them all."""
        used = self.strictness.any(axis=0)
        figures, centres, strictness = features[:, used].astype(float), self.centres[:, used], self.strictness[:, used]
        pulls = centres * strictness
        squares = figures**2 @ strictness.T - figures @ (2 * pulls.T) + (centres * pulls).sum(axis=1)
        return (_STRANGE - np.sqrt(squares.clip(0))).clip(1e-3, 1)


@dataclass(frozen=True)
class Classifier:
    network: Network
    side_cm: float
    classes: tuple[Species, ...]
    linear: Linear
    neighbours: float  #: their say, as ``among_neighbours`` takes it
    confidence: float  #: a bird whose class is less sure than this stays unidentified
    report: dict[str, Any]  #: its labels by class, and its cross-validated accuracy

    def chances(self, features: Floats, metres: Floats) -> Floats:
        """(n, k), for birds at these positions. Classes that are common among them, and beside each, are favoured."""
        alone = weigh(self.linear.logits(features), _TRUST_IN_SHARES)
        return among_neighbours(alone, metres * 100 / self.side_cm, self.neighbours) if self.neighbours else alone

    def to_bytes(self) -> bytes:
        import onnx

        figures = {
            "version": VERSION,
            "side_cm": self.side_cm,
            "classes": [dataclasses.asdict(species) for species in self.classes],
            "linear": {name: values.tolist() for name, values in vars(self.linear).items()},
            "neighbours": self.neighbours,
            "confidence": self.confidence,
            "report": self.report,
        }
        model = onnx.load_model_from_string(self.network.content)
        model.metadata_props.add(key=CLASSIFIER_KEY, value=json.dumps(figures, ensure_ascii=False))
        return model.SerializeToString()


def _from_version_1(
    mean: Floats, scale: Floats, weights: Floats, bias: Floats, centres: Floats, strictness: Floats
) -> dict[str, Floats]:
    """It standardised the features first. The same arithmetic, on the features as they come."""
    return {
        "weights": weights / scale,
        "bias": bias - weights @ (mean / scale),
        "centres": centres * scale + mean,
        "strictness": strictness / scale**2,
    }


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
        arrays = {name: np.array(values, float) for name, values in figures["linear"].items()}
        if figures["version"] == 1:
            arrays, figures["neighbours"] = _from_version_1(**arrays), 0
        linear = Linear(**arrays)
        classes = tuple(Species(**species) for species in figures["classes"])
        side_cm, neighbours, confidence = (float(figures[name]) for name in ("side_cm", "neighbours", "confidence"))
        network = Network(content)
        blank = network(np.zeros((1, network.pixels, network.pixels, 3), np.uint8))
        blank = with_size(blank, side_cm, np.array([side_cm]))
        trial = (linear.logits(blank) * linear.likeness(blank)).reshape(len(classes))
        if not (side_cm > 0 and neighbours >= 0 and np.isfinite([*trial, side_cm, neighbours]).all()):
            raise ValueError("its figures are damaged")
        return Classifier(network, side_cm, classes, linear, neighbours, confidence, figures["report"])
    except InputError:
        raise
    except Exception as error:  # ONNX Runtime's errors have no narrower base
        raise InputError(
            f"{path.name} is not a whole species classifier. Save one with 'species' (--save-classifier)."
        ) from error
