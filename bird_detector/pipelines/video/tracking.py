"""Joining detections into birds' tracks, one frame at a time.

A track follows its bird's centre with a Kalman filter, since boxes of a few pixels never overlap from one frame to the
next. It gathers evidence from its detections' scores, and loses it while it finds none. Nothing of a track is given out
before its evidence is enough, which drops flicker; from then on its faint detections count, and its gaps are bridged.
Everything is measured in seconds, so that the frame rate does not matter.
"""

from __future__ import annotations

import collections
import itertools
import statistics
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from ...detectors.detections import Detections

HOLD_S = 2.0  #: a sighting is given out within this time, or never
MOST = 2000  #: detections in a frame, the best first
_STEP_S = 0.2  #: the longest that one frame can vouch for


@dataclass(frozen=True)
class Settings:
    """A detection's support is its score, rescaled so that the model's threshold is a half."""

    speed: float = 150  #: the spread of a new bird's pixels a second
    noise: float = 2.0  #: of a detection's centre, in pixels
    shake: float = 8.0  #: the pixels that the view may wander in a second
    agility: float = 30.0  #: how far a bird's pixels a second may change in a second ...
    swerve: float = 0.5  #: ... and this share of its speed besides
    follow: float = 1.0
    gate: float = 4.0  #: in standard deviations
    pull: float = 3.0  #: how much a track prefers a strong detection to a near one
    seniority: float = 3.0  #: how much a detection prefers a track with evidence
    birth: float = 0.25  #: the support that starts a track
    par: float = 0.3  #: support above this adds to the evidence
    enough: float = 0.2  #: evidence, in seconds of full support above par
    credit: float = 0.4  #: the most evidence that a track can live on
    gap_s: float = 1.0
    ahead_s: float = 0.4  #: how long a sighting waits for those that follow, to be scored with them
    memory_s: float = 1.0
    own: float = 0.3  #: a sighting's own share in its score
    faintest: float = 0.1  #: the lowest support that is given out


@dataclass(frozen=True)
class Sighting:
    """A bird in one frame."""

    frame: int
    time_s: float
    box: NDArray[np.float64]
    label: int
    score: float
    track: int
    bridged: bool


@dataclass
class _Point:
    frame: int
    time_s: float
    box: Any = None  #: None while it is a gap
    support: float = 0.0


@dataclass
class _Track:
    place: complex
    spread: tuple[float, float, float]  #: the covariance of place and velocity, the same on both axes
    last: _Point
    velocity: complex = 0
    evidence: float = 0
    number: int = 0  #: 0 until its evidence is enough
    labels: collections.Counter[int] = field(default_factory=collections.Counter)
    recent: collections.deque[_Point] = field(default_factory=collections.deque)
    waiting: collections.deque[_Point] = field(default_factory=collections.deque)

    def predict(self, step_s: float, settings: Settings) -> None:
        place, both, velocity = self.spread
        change = (settings.agility + settings.swerve * abs(self.velocity)) ** 2 * step_s
        self.place += self.velocity * step_s
        self.spread = (
            place + 2 * step_s * both + step_s**2 * (velocity + change / 3) + settings.shake**2 * step_s,
            both + step_s * (velocity + change / 2),
            velocity + change,
        )

    def correct(self, centre: complex, noise: float) -> None:
        place, both, velocity = self.spread
        total, error = place + noise**2, centre - self.place
        self.place += error * place / total
        self.velocity += error * both / total
        self.spread = place * noise**2 / total, both * noise**2 / total, velocity - both**2 / total

    def add(self, point: _Point) -> None:
        if point.box is not None:
            for gap in itertools.takewhile(lambda other: other.box is None, reversed(self.waiting)):
                share = (gap.time_s - self.last.time_s) / (point.time_s - self.last.time_s)
                gap.box = self.last.box + share * (point.box - self.last.box)
            self.last = point
        self.recent.append(point)
        self.waiting.append(point)


class Tracker:
    def __init__(self, threshold: float, interval_s: float, first: int = 1, settings: Settings = Settings()) -> None:
        self.next_number, self._settings = first, settings
        self._scale = [0, min(threshold, 0.99), 1], [0, 0.5, 1]
        self._time_s, self._hold_s = -interval_s, HOLD_S
        self._steps_s = collections.deque([interval_s], maxlen=5)
        self._tracks: list[_Track] = []

    @property
    def open(self) -> set[int]:
        """The tracks that may yet give more."""
        return {track.number for track in self._tracks}

    @property
    def settled_s(self) -> float:
        """No more sightings will come for frames up to this time."""
        return self._time_s - self._hold_s - 1e-6

    def step(self, frame: int, time_s: float, found: Detections, camera: NDArray[np.float64]) -> list[Sighting]:
        """The sightings that this frame settles, which may be of earlier frames."""
        settings = self._settings
        step_s, self._time_s = time_s - self._time_s, time_s
        self._steps_s.append(step_s)
        usual_s = statistics.median_low(self._steps_s)
        gap_s, self._hold_s = max(settings.gap_s, 1.5 * usual_s), max(HOLD_S, 3 * usual_s)
        sightings = self._end([track for track in self._tracks if time_s - track.last.time_s > gap_s + 1e-6])
        for track in self._tracks:
            moved = complex(*camera @ [track.place.real, track.place.imag, 1]) - track.place
            track.place += settings.follow * moved
            track.predict(step_s, settings)
        found = found[np.argsort(-found.scores, kind="stable")[:MOST]]
        centres, supports = found.centres @ np.array([1, 1j]), np.interp(found.scores, *self._scale)
        noises = np.maximum(settings.noise, found.lengths / 20)
        pairs = self._pair(centres, supports, noises)
        for i, j in pairs.items():
            self._tracks[i].correct(centres[j], noises[j])
        for j in sorted(set(np.flatnonzero(supports >= settings.birth).tolist()) - set(pairs.values())):
            pairs[len(self._tracks)] = j
            spread = noises[j] ** 2, 0, settings.speed**2
            self._tracks.append(_Track(centres[j], spread, _Point(frame, time_s)))
        for i, track in enumerate(self._tracks):
            point = _Point(frame, time_s)
            if i in pairs:
                point.box, point.support = found.boxes[pairs[i]], float(supports[pairs[i]])
                track.labels[int(found.classes[pairs[i]])] += 1
            track.add(point)
            gain = (point.support - settings.par) * min(step_s, 3 * usual_s, _STEP_S)
            track.evidence = min(track.evidence + gain, settings.credit)
            confirmed = not track.number and track.evidence >= settings.enough
            if confirmed:
                track.number, self.next_number = self.next_number, self.next_number + 1
            sightings += self._give(track, time_s if confirmed else time_s - settings.ahead_s + step_s / 2)
        return sightings + self._end([track for track in self._tracks if track.evidence < -0.02])

    def settle(self) -> list[Sighting]:
        """All that can be given out with no further frame. The tracks can still go on."""
        return [sighting for track in self._tracks for sighting in self._give(track, self._time_s)]

    def _pair(self, centres: NDArray[Any], supports: NDArray[Any], noises: NDArray[Any]) -> dict[int, int]:
        """The detection that each track takes."""
        settings = self._settings
        places = np.array([track.place for track in self._tracks], complex)[:, None]
        variances = np.array([track.spread[0] for track in self._tracks])[:, None] + noises**2
        standing = np.array([track.evidence for track in self._tracks])[:, None] / settings.credit
        misfit = np.abs(centres - places) ** 2 / variances
        worth = 20 - 2 * np.log1p(misfit / 2) - np.log(variances) / 2 + settings.pull * np.log(supports.clip(1e-3))
        worth = np.where(misfit < settings.gate**2, (worth + settings.seniority * standing).clip(1e-3), 0)
        rows, columns = linear_sum_assignment(worth, maximize=True)
        return {i: j for i, j in zip(rows.tolist(), columns.tolist(), strict=True) if worth[i, j]}

    def _end(self, ended: list[_Track]) -> list[Sighting]:
        gone = set(map(id, ended))
        self._tracks = [track for track in self._tracks if id(track) not in gone]
        return [sighting for track in ended for sighting in self._give(track, self._time_s)]

    def _give(self, track: _Track, until_s: float) -> list[Sighting]:
        settings, sightings = self._settings, []
        for points, seconds in (track.waiting, self._hold_s), (track.recent, self._hold_s + settings.memory_s):
            while points and points[0].time_s < self._time_s - seconds:
                points.popleft()
        while track.number and track.waiting and track.waiting[0].time_s <= min(until_s, track.last.time_s):
            point = track.waiting.popleft()
            around = [
                other.support
                for other in track.recent
                if point.time_s - settings.memory_s <= other.time_s <= track.last.time_s
            ]
            support = settings.own * point.support + (1 - settings.own) * sum(around) / len(around)
            if support >= settings.faintest:
                score, label = float(np.interp(support, *self._scale[::-1])), track.labels.most_common(1)[0][0]
                sightings.append(
                    Sighting(point.frame, point.time_s, point.box, label, score, track.number, not point.support)
                )
        return sightings
