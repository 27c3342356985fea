"""The tracker and the screens, on made-up detections."""

import numpy as np
import pytest

from bird_detector.detectors.detections import Detections
from bird_detector.imagery.simulate_sky import Flight, Sky
from bird_detector.pipelines.video.screening import Blades
from bird_detector.pipelines.video.tracking import HOLD_S, Tracker

rates = pytest.mark.parametrize("fps", [5, 30])


def at(places, scores=0.9):
    centres = np.array([[place.real, place.imag] for place in places]).reshape(-1, 2)
    return Detections.of(np.hstack([centres - 5, centres + 5]), np.broadcast_to(scores, len(centres)))


def follow(seen, fps, seconds=4, pan=lambda time_s: 0j):
    """Each sighting, with the time at which it was given out."""
    tracker, given = Tracker(0.5, 1 / fps), []
    for frame in range(seconds * fps):
        time_s = frame / fps
        moved = pan(time_s) - pan(time_s - 1 / fps)
        camera = np.array([[1, 0, moved.real], [0, 1, moved.imag]])
        settled_s = tracker.settled_s
        given += (new := [(sighting, time_s) for sighting in tracker.step(frame, time_s, seen(time_s), camera)])
        assert all(sighting.time_s > settled_s for sighting, _ in new)
    return given + [(sighting, seconds) for sighting in tracker.settle()]


@rates
def test_flicker_is_dropped(fps):
    rng = np.random.default_rng(0)
    assert not follow(lambda _: at([complex(*rng.uniform(0, 4000, 2))], 0.95), fps)


@rates
def test_a_gap_is_bridged_with_lower_scores(fps):
    given = [s for s, _ in follow(lambda t: at([] if 1.9 < t < 2.5 else [100 * t + 50j]), fps)]
    assert [s.frame for s in given] == list(range(4 * fps)) and {s.track for s in given} == {1}
    assert [s.box[0] + 5 for s in given] == pytest.approx([100 * s.time_s for s in given])
    assert max(s.score for s in given if s.bridged) < min(s.score for s in given if not s.bridged)


@rates
def test_a_clear_bird_is_given_out_at_once_and_every_sighting_in_time(fps):
    given = follow(lambda t: at([100 * t] if t >= 1 else []), fps)
    assert given[0][0].time_s == 1 and given[0][1] <= 1.4
    assert max(time_s - sighting.time_s for sighting, time_s in given) <= HOLD_S


@rates
def test_crossing_birds_keep_their_tracks(fps):
    given = [s for s, _ in follow(lambda t: at([100 * t + 50j * t, 100 * t + 200j - 50j * t]), fps)]
    for track in (1, 2):
        heights = np.diff([s.box[1] for s in given if s.track == track])
        assert len(heights) == 4 * fps - 1 and len(set(np.sign(heights))) == 1


@rates
def test_a_bird_that_appears_far_from_a_lost_one_is_another(fps):
    given = follow(lambda t: at([100 * t] if t < 2 else [] if t < 2.7 else [100 * t + 300j]), fps)
    assert {s.track for s, _ in given} == {1, 2} and not any(s.bridged for s, _ in given)


@rates
@pytest.mark.parametrize(("aside", "velocity"), [(120j, 100), (-60j, -100), (-90, 150j)])
def test_a_lost_track_does_not_jump_to_a_bird_on_another_course(fps, aside, velocity):
    given = follow(lambda t: at([100 * t] if t < 2 else [] if t < 2.9 else [300 + aside + velocity * (t - 3)]), fps)
    assert {(s.track, s.time_s > 2) for s, _ in given} == {(1, False), (2, True)}
    assert not any(s.bridged for s, _ in given)


@rates
def test_a_bird_that_turns_while_out_of_sight_keeps_its_track(fps):
    def seen(time_s):
        return at([] if 1.9 < time_s < 3.1 else [150 * time_s + 50j * max(time_s - 1.9, 0) ** 2])

    given = [s for s, _ in follow(seen, fps)]
    assert [s.frame for s in given] == list(range(4 * fps)) and {s.track for s in given} == {1}


def test_a_faint_speck_that_never_moves_is_dirt():
    assert not follow(lambda t: at([100j], 0.55), 5) and follow(lambda t: at([100j + 10 * t], 0.55), 5)


def test_heavy_clutter_makes_no_track_and_hides_no_clear_bird():
    rng = np.random.default_rng(0)
    wisps = rng.uniform(0, 3000, (300, 2)) @ [1, 1j]
    strengths = 0.15 + 0.085 * np.log(300 / np.arange(3, 303)).clip(0)

    def seen(time_s):
        return at([150 * time_s, *wisps + 20 * time_s], [0.9, *strengths + rng.normal(0, 0.04, 300)])

    given = follow(seen, 5, seconds=8)
    assert len(given) == 40 and {sighting.track for sighting, _ in given} == {1}


def test_a_faint_flock_is_not_clutter():
    given = follow(lambda t: at([60 * t + 90j * row for row in range(40)], 0.6), 5)
    assert len(given) == 40 * 20 and len({sighting.track for sighting, _ in given}) == 40


def test_a_jerk_of_the_camera_does_not_break_a_track():
    def pan(time_s):
        return 150j * (time_s > 2.1)

    assert {s.track for s, _ in follow(lambda t: at([40 * t + pan(t)]), 5, pan=pan)} == {1}


def test_a_blade_tip_is_doubted_and_a_bird_is_not():
    sky = Sky(640, 640, seed=9002, cloud=10, birds=(Flight(0, 2, 30 + 30j, 60, 0, 100, 0.4),))
    (before, _), (frame, truth) = sky.frame(0), sky.frame(1)
    y, x = np.nonzero((np.abs(frame.pixels * 1.0 - before.pixels) > 30) & (np.indices((640, 640))[0] > 60))
    on_blades = (x + 1j * y)[[x.argmin(), x.argmax(), y.argmin(), y.argmax()]]
    blades = Blades(0.5)
    blades.doubt(before, at([]))
    scores = blades.doubt(frame, at([complex(*truth.boxes[0].reshape(2, 2).mean(axis=0)), *on_blades])).scores
    assert list(scores > 0.5) == [True, False, False, False, False]
