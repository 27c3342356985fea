"""Joining detections into birds' tracks, one frame at a time.

A track follows its bird's centre with a Kalman filter, since boxes of a few pixels never overlap from one frame to the
next. It gathers evidence from its detections, and loses it while it finds none. Nothing of a track is given out before
its evidence is enough, which drops flicker; from then on its faint detections count, and its gaps are bridged.
Once out of sight, it goes on only with a bird that fits its course.
Everything is measured in seconds, so that the frame rate does not matter.
"""

from __future__ import annotations

import collections
import itertools
import math
import statistics
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from ...detectors.detections import Detections

HOLD_S = 2.0  #: a sighting is given out within this time, or never
MOST = 2000  #: detections in a frame, the best first
_SMALL = 30  #: a bird with a longer box is nearer, and crosses more pixels a second
_STEP_S = 0.2  #: the longest that one frame can vouch for


@dataclass(frozen=True)
class Settings:
    """A detection's *support* is its score, rescaled so that the model's threshold is a half."""

    # Flight, in pixels and seconds.
    speed: float = 170.0  #: the spread of a new bird's speed
    noise: float = 3.0  #: of a detection's centre
    shake: float = 12.0  #: how far the view may wander in a second
    agility: float = 30.0  #: how far a bird's velocity may change in a second ...
    swerve: float = 0.5  #: ... and this share of its speed besides
    gap_s: float = 1.6  #: the longest that is bridged
    slack: float = 20.0  #: how far from its course a bird that was out of sight may turn up ...
    stray: float = 0.25  #: ... and this share of the way that it has flown since

    # The worth of giving a detection to a track, as a log-likelihood.
    reach: float = 13.0  #: the more, the further a track goes for one
    pull: float = 5.0  #: how much it prefers a strong one to a near one
    seniority: float = 5.0  #: how much a track with evidence is preferred

    # Evidence: support above par, times seconds. Par follows the clutter, between these limits.
    par: tuple[float, float] = (0.25, 0.45)
    crowd: float = 6.0  #: each doubling of the weak detections in a frame, from this many, adds 0.1 to the upper one
    margin: float = 0.015  #: of par over the clutter, and twice this of a track's first detection over par
    enough: float = 0.09
    firm: float = 0.8  #: a track is given out up to its last detection with this share of par
    credit: float = 0.6  #: the most that a track can live on
    debt: float = 0.06  #: the shortfall that ends it
    travel: float = 3.0  #: the pixels that a track must move, or it is dirt or a lamp ...
    plain: float = 0.62  #: ... unless its support has been this high for a while

    # A sighting's score.
    ahead_s: float = 0.4  #: how long it waits for those that follow, to be scored with them
    memory_s: float = 1.0  #: and how far back
    own: float = 0.5  #: its own detection's share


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


@dataclass(eq=False)
class _Track:
    place: complex
    spread: tuple[float, float, float]  #: the covariance of place and velocity, the same on both axes
    last: _Point
    since_s: float
    origin: complex  #: where it began, in the frame
    landmark: complex  #: where that piece of the scenery is now
    velocity: complex = 0  #: against the scenery
    evidence: float = 0
    firm_s: float = 0
    number: int = 0  #: 0 until it is confirmed
    labels: collections.Counter[int] = field(default_factory=collections.Counter)
    recent: collections.deque[_Point] = field(default_factory=collections.deque)
    waiting: collections.deque[_Point] = field(default_factory=collections.deque)

    def predict(self, step_s: float, camera: NDArray[np.float64], settings: Settings) -> None:
        place, both, velocity = self.spread
        change = (settings.agility + settings.swerve * abs(self.velocity)) ** 2 * step_s
        panned = complex(*camera @ [self.place.real, self.place.imag, 1]) - self.place
        self.place += panned + self.velocity * step_s
        self.landmark += panned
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

    def support(self, since_s: float) -> float:
        """Its mean from then to its last detection."""
        return statistics.fmean(point.support for point in self.recent if since_s <= point.time_s <= self.last.time_s)

    def is_lost(self, time_s: float, usual_s: float, settings: Settings) -> bool:
        """One detection tells no velocity, so it could soon be joined to anything."""
        gap_s = settings.gap_s if self.labels.total() > 1 else _STEP_S
        return time_s - self.last.time_s > max(gap_s, usual_s) + usual_s / 2

    def leeway(self, gap_s: float, settings: Settings) -> float:
        """How far from its predicted place it may be, after so long without a detection."""
        size = max((self.last.box[2:] - self.last.box[:2]).max() / _SMALL, 1)
        return settings.slack * size + settings.stray * (abs(self.velocity) + settings.agility) * gap_s

    def misfit(self, new: _Track, time_s: float, settings: Settings) -> float:
        """How far a later track began from where a smooth turn between their courses leads, against its leeway."""
        gap_s = new.since_s - self.last.time_s
        turned = self.place - self.velocity * (time_s - new.since_s) + (new.velocity - self.velocity) * gap_s / 2
        return abs(new.landmark - turned) / self.leeway(gap_s, settings) if gap_s > 0 else math.inf

    def take_over(self, new: _Track) -> None:
        """Go on as a later track, whose first detection ends this one's gap."""
        for points in self.waiting, self.recent:
            while points and points[-1].time_s >= new.waiting[0].time_s:
                points.pop()
        for point in new.waiting:
            self.add(point)
        self.place, self.velocity, self.spread, self.firm_s = new.place, new.velocity, new.spread, new.firm_s
        self.evidence, self.labels = max(self.evidence, new.evidence), self.labels + new.labels

    def is_bird(self, settings: Settings) -> bool:
        if self.evidence < settings.enough or self.labels.total() < 2 or self.last is not self.recent[-1]:
            return False
        if min(abs(self.place - self.origin), abs(self.place - self.landmark)) >= settings.travel:
            return True
        since_s = self.last.time_s - settings.memory_s
        return self.recent[0].time_s <= since_s and self.support(since_s) >= settings.plain


class Tracker:
    def __init__(self, threshold: float, interval_s: float, first: int = 1, settings: Settings = Settings()) -> None:
        self.next_number, self._settings = first, settings
        self._scale = [0, min(threshold, 0.99), 1], [0, 0.5, 1]
        self._time_s, self._hold_s = -interval_s, HOLD_S
        self._steps_s = collections.deque([interval_s], maxlen=5)
        self._clutter: collections.deque[tuple[float, float]] = collections.deque(maxlen=20)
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
        """The sightings that this frame settles, which may be of earlier frames.

        ``camera`` is the 2 x 3 matrix that takes the scenery from the last frame to this one.
        """
        settings, step_s = self._settings, time_s - self._time_s
        self._steps_s.append(step_s)
        usual_s = statistics.median_low(self._steps_s)
        sightings = self._end([track for track in self._tracks if track.is_lost(time_s, usual_s, settings)])
        self._time_s, self._hold_s = time_s, max(HOLD_S, 3 * usual_s)
        for track in self._tracks:
            track.predict(step_s, camera, settings)

        found = found[np.argsort(-found.scores, kind="stable")[:MOST]]
        centres, supports = found.centres @ np.array([1, 1j]), np.interp(found.scores, *self._scale)
        noises = np.maximum(settings.noise, found.lengths / 20)
        pairs = self._pair(centres, supports, noises, usual_s)
        for track, j in pairs.items():
            track.correct(centres[j], noises[j])
        par = self._par(np.delete(supports, [j for track, j in pairs.items() if track.number]))
        for j in sorted(set(np.flatnonzero(supports >= par + 2 * settings.margin).tolist()) - set(pairs.values())):
            spread = noises[j] ** 2, 0, (settings.speed * max(found.lengths[j] / _SMALL, 1)) ** 2
            self._tracks.append(_Track(centres[j], spread, _Point(frame, time_s), time_s, centres[j], centres[j]))
            pairs[self._tracks[-1]] = j

        for track in self._tracks:
            point = _Point(frame, time_s)
            if track in pairs:
                point.box, point.support = found.boxes[pairs[track]], float(supports[pairs[track]])
                track.labels[int(found.classes[pairs[track]])] += 1
            track.add(point)
            if track in pairs and point.support >= settings.firm * par:
                track.firm_s = time_s
            gain = (point.support - par) * min(step_s, 3 * usual_s, _STEP_S)
            track.evidence = min(track.evidence + gain, settings.credit)
        confirmed = {self._confirm(track) for track in [*self._tracks] if not track.number and track.is_bird(settings)}
        for track in self._tracks:
            sightings += self._give(track, time_s if track in confirmed else time_s - settings.ahead_s + usual_s / 2)
        return sightings + self._end([track for track in self._tracks if track.evidence < -settings.debt])

    def settle(self) -> list[Sighting]:
        """All that can be given out with no further frame. The tracks can still go on."""
        return [sighting for track in self._tracks for sighting in self._give(track, self._time_s)]

    def _confirm(self, new: _Track) -> _Track:
        """It is a new bird, unless it carries on the course of one that has gone out of sight."""
        misfits = {old: old.misfit(new, self._time_s, self._settings) for old in self._tracks if old.number}
        if misfits and misfits[old := min(misfits, key=misfits.__getitem__)] < 1:
            old.take_over(new)
            self._tracks.remove(new)
            return old
        new.number, self.next_number = self.next_number, self.next_number + 1
        return new

    def _par(self, unexplained: NDArray[Any]) -> float:
        """The clutter is the second best of what no bird explains, since the best may be a new bird.

        It may also be a new flock. So par passes its usual limit only among many weak detections, as cloud gives.
        """
        settings, (low, high) = self._settings, self._settings.par
        weak = int(np.count_nonzero((unexplained > low) & (unexplained < high)))
        self._clutter.append((unexplained[1] if len(unexplained) > 1 else 0, weak))
        clutter, weak = np.mean(self._clutter, axis=0)
        high += min(0.1 * np.log2(max(weak / settings.crowd, 1)), 0.25)
        return float(np.clip(clutter + settings.margin, low, high))

    def _pair(
        self, centres: NDArray[Any], supports: NDArray[Any], noises: NDArray[Any], usual_s: float
    ) -> dict[_Track, int]:
        """The detection that each track takes."""
        settings, tracks = self._settings, self._tracks
        places = np.array([track.place for track in tracks], complex)[:, None]
        variances = np.array([track.spread[0] for track in tracks])[:, None] + noises**2
        standing = np.array([max(track.evidence, 0) for track in tracks])[:, None] / settings.credit
        surprise = 4 * np.log1p(np.abs(centres - places) ** 2 / variances / 8)  # Student's t: birds jink
        worth = settings.reach - surprise - np.log(variances) + settings.pull * np.log(supports.clip(1e-6))
        for row, track in enumerate(tracks):
            if (gap_s := self._time_s - track.last.time_s) > 1.5 * max(usual_s, _STEP_S):
                worth[row, np.abs(centres - track.place) > track.leeway(gap_s, settings)] = 0
        worth = np.where(worth > 0, worth + settings.seniority * standing, 0)
        rows, columns = linear_sum_assignment(worth, maximize=True)
        return {tracks[i]: j for i, j in zip(rows.tolist(), columns.tolist(), strict=True) if worth[i, j]}

    def _end(self, ended: list[_Track]) -> list[Sighting]:
        gone = set(ended)
        self._tracks = [track for track in self._tracks if track not in gone]
        return [sighting for track in ended for sighting in self._give(track, self._time_s)]

    def _give(self, track: _Track, until_s: float) -> list[Sighting]:
        settings, sightings = self._settings, []
        for points, seconds in (track.waiting, self._hold_s), (track.recent, self._hold_s + settings.memory_s):
            while points and points[0].time_s < self._time_s - seconds:
                points.popleft()
        while track.number and track.waiting and track.waiting[0].time_s <= min(until_s, track.firm_s):
            point = track.waiting.popleft()
            support = settings.own * point.support + (1 - settings.own) * track.support(
                point.time_s - settings.memory_s
            )
            score, label = float(np.interp(support, *self._scale[::-1])), track.labels.most_common(1)[0][0]
            sightings.append(
                Sighting(point.frame, point.time_s, point.box, label, score, track.number, not point.support)
            )
        return sightings
