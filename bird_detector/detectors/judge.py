"""A second opinion on a model's detections, from a larger network that sees only small crops of them.

A small network that was taught at a few sites is unsure at any other. The larger one knows shapes and textures in
general, and is frozen: a model's card holds only the weights that turn its features into "bird" or "not".
"""

from __future__ import annotations

import functools
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..spec.card import Card
from ..spec.install import MODELS
from .detections import Detections, ranking, survivors, touching
from .devices import CPU_STREAMS, open_session

Floats = NDArray[np.floating]

NETWORK = MODELS / "features" / "judge.onnx"
SIDE = 48  #: of a crop, in the model's pixels
FEATURES = 128
FLOOR = 0.15  #: no weaker detection is looked at

_BATCH = 32
_DOUBTFUL = 0.6  #: of the threshold; a detection between that and the threshold may well be a bird
_SURE_ENOUGH, _DOUBTS_A_BIRD = 50, 0.2  #: so many birds, with no more doubts than this for each, need no second look
_LEAST_LOOKS, _LOOKS_A_BIRD, _CLEAR_LOOKS = 1500, 3, 600
_WEIGHT = 0.5  #: of the judge's logit, against the model's own
_UNSEEN = -3.0  #: the judge's logit for a faint detection that it was not shown, and for a second one on a bird
_PEERS, _PULL = 10, 0.4  #: so many look-alikes pull on a detection's logit, each this hard if it is a twin
_AT_ONCE = 2048  #: look-alikes are sought among at most so many detections
#: Each look-alike within so many of the model's pixels adds this to the logit, or less if it scores under ``_LIKELY``.
_FLOCK_REACH, _FLOCK_GAIN, _LIKELY = 600, 0.2, 0.35
_POSSIBLE, _FEWEST, _PLAIN = 0.3, 3, 1.7  #: a score, a number of detections, and their mean logit


class Eye:
    """The larger network. It runs on the CPU, and threads may share it."""

    def __init__(self, path: Path) -> None:
        self._session, self._streams = open_session(path.read_bytes, "cpu"), threading.Semaphore(CPU_STREAMS)

    def __call__(self, crops: NDArray[np.uint8]) -> Floats:
        """(n, FEATURES), from RGB crops of (n, SIDE, SIDE, 3)."""
        batches = (crops[start : start + _BATCH] for start in range(0, len(crops), _BATCH))
        with self._streams:
            return np.vstack([self._session.run(None, {"crops": batch})[0] for batch in batches])


_opening, _open = threading.Lock(), functools.cache(Eye)


def bundled_eye() -> Eye:
    with _opening:
        return _open(NETWORK)


def first_floor(card: Card, floor: float) -> float:
    """The score from which the model's own detections are needed, for final scores from ``floor`` up."""
    return min(floor, FLOOR) if Judge.of(card) else floor


@dataclass(frozen=True)
class Judge:
    weights: Floats  #: one for each feature, then the bias
    threshold: float  #: the model's

    @classmethod
    def of(cls, card: Card) -> Judge | None:
        weights = card.details.get("judge")
        return cls(np.array(weights, np.float32), card.threshold) if weights else None

    @classmethod
    def needed(cls, card: Card, found: Iterable[Detections]) -> Judge | None:
        """The model's judge, unless it has none, or was sure enough over all these pictures of one survey."""
        judge = cls.of(card)
        return judge if judge and judge.is_needed(Detections.join(found).scores) else None

    def is_needed(self, scores: Floats) -> bool:
        """Not where the model is sure about nearly all that it saw."""
        sure, possible = (int((scores >= self.threshold * share).sum()) for share in (1, _DOUBTFUL))
        return sure < _SURE_ENOUGH or possible - sure > _DOUBTS_A_BIRD * sure

    def doubts(self, scores: Floats) -> NDArray[np.intp]:
        """The detections to look at."""
        possible = int((scores >= self.threshold * _DOUBTFUL).sum())
        best = np.argsort(-scores, kind="stable")[: _LEAST_LOOKS + _LOOKS_A_BIRD * possible]
        best = best[scores[best] >= FLOOR]
        clear = int(self._is_clear(scores).sum())  # these seldom fall, so a sample stands for them as look-alikes
        return np.sort(np.append(best[: clear : clear // _CLEAR_LOOKS + 1], best[clear:]))

    def _is_clear(self, scores: Floats) -> NDArray[np.bool_]:
        return scores >= (1 + self.threshold) / 2

    def each_alone(self, scores: Floats, features: Floats) -> Floats:
        """The model's scores joined with the judge's."""
        return _sigmoid(_logit(scores) + _WEIGHT * (features @ self.weights[:-1] + self.weights[-1]))

    def scores(self, found: Detections, rows: NDArray[np.intp], features: Floats) -> NDArray[np.float32]:
        """New scores for all detections, given the features of those in ``rows``, which go place by place."""
        single = _distinct(found)
        logits = _logit(found.scores) + _WEIGHT * _UNSEEN * ~(single & self._is_clear(found.scores))
        rows, features = rows[single[rows]], features[single[rows]]
        judged, centres = _logit(self.each_alone(found.scores[rows], features)), found.centres[rows]
        parts = np.array_split(np.arange(len(rows)), len(rows) // _AT_ONCE + 1)
        drawn, flocking = np.hstack([_among_peers(judged[part], features[part], centres[part]) for part in parts])
        # Where the best fifth of the possible birds are plain, a far less sure crowd is of leaves or stones.
        better = max(int((_sigmoid(drawn) > _POSSIBLE).sum()) // 5, _FEWEST)
        need = np.clip(_PLAIN - np.sort(drawn)[-better:].mean(), 0, 1)
        logits[rows] = drawn + need * _FLOCK_GAIN * flocking
        return _sigmoid(logits).astype(np.float32)


def _distinct(found: Detections) -> NDArray[np.bool_]:
    """An unsure model also marks a bird's head or tail, with a box too small to pass for a duplicate."""
    order = ranking(found)
    ranked = found[order]
    better, worse = touching(ranked.boxes)
    within = np.linalg.norm(ranked.centres[better] - ranked.centres[worse], axis=1) < ranked.lengths[better] / 2
    return survivors(len(found), better[within], worse[within])[np.argsort(order)]


def _logit(scores: Floats) -> Floats:
    return np.arctanh(2 * scores.clip(1e-4, 1 - 1e-4) - 1) * 2


def _sigmoid(logits: Floats) -> Floats:
    return (np.tanh(logits / 2) + 1) / 2


def _among_peers(logits: Floats, features: Floats, centres: NDArray[np.float64]) -> Floats:
    """Two rows: each logit drawn towards its look-alikes', and how many of those are likely birds near it.

    The birds of a colony look alike, and so do its stones. Birds also flock, while litter lies apart.
    """
    unit = features / np.linalg.norm(features, axis=1, keepdims=True).clip(1e-6)
    alike, count = unit @ unit.T, min(_PEERS, len(logits))
    np.fill_diagonal(alike, -1)
    peers = np.argpartition(alike, -count, axis=1)[:, -count:]
    likeness = np.take_along_axis(alike, peers, axis=1).clip(0)
    pull = _PULL * likeness**2
    drawn = (logits + (pull * logits[peers]).sum(axis=1)) / (1 + pull.sum(axis=1))
    near = (likeness > 0) & (np.linalg.norm(centres[peers] - centres[:, None], axis=2) < _FLOCK_REACH)
    return np.stack([drawn, (near * (_sigmoid(drawn[peers]) / _LIKELY).clip(max=1) ** 2).sum(axis=1)])
