"""Stacks of three frames."""

import cv2
import numpy as np
import pytest

from bird_detector.imagery.stacks import View, camera_motion, moments
from bird_detector.imagery.video import Frame

NOISE = np.random.default_rng(0).uniform(30, 200, (150, 220)).astype(np.uint8)
LANDSCAPE = cv2.resize(NOISE, None, fx=8, fy=8, interpolation=cv2.INTER_CUBIC)


def numbered(times):
    """Frames whose first pixel is their index."""
    for index, time_s in enumerate(times):
        pixels = np.full((64, 64), 100, np.uint8)
        pixels[1, 1] = index
        yield Frame(index, time_s, pixels)


def neighbours(times):
    return [moment.stack()[1, 1].tolist() for moment in moments(numbered(times))]


@pytest.mark.parametrize(("fps", "step"), [(30, 6), (25, 5), (5, 1), (4.9, 1), (5.2, 1), (0.5, 1)])
def test_neighbours_are_a_fifth_of_a_second_away_at_any_rate(fps, step):
    stacks = neighbours(np.arange(20) / fps)
    assert [stack[1] for stack in stacks] == list(range(20))
    assert stacks[10] == [10 - step, 10, 10 + step]
    assert (stacks[0], stacks[-1]) == ([step, 0, step], [19 - step, 19, 19 - step])


def test_no_stack_spans_a_gap_and_one_frame_stands_alone():
    assert neighbours([0, 0.2, 0.4, 60, 60.2])[2:4] == [[1, 2, 1], [4, 3, 4]]
    assert neighbours([0]) == [[0, 0, 0]]
    assert neighbours([]) == []


@pytest.mark.parametrize(("fps", "ahead"), [(5, 1), (30, 6), (1000, 16)])
def test_few_frames_are_waited_for_or_held(fps, ahead):
    read = []
    for moment in moments(read.append(frame) or frame for frame in numbered(np.arange(100) / fps)):
        assert len(read) - 1 - moment.view.frame.index <= ahead
        assert len(moment.earlier) <= ahead + 1


@pytest.mark.parametrize("width", [400, 1500])
def test_a_pan_and_a_change_of_gain_are_taken_out(width):
    def shot(time):
        pixels = LANDSCAPE[50 + 4 * time :, 50 + 13 * time :][: width * 2 // 3, :width]
        return Frame(time + 1, 0.2 * (time + 1), cv2.convertScaleAbs(pixels, alpha=1 + 0.15 * time))

    frames = [shot(time) for time in (-1, 0, 1)]
    stack = list(moments(frames))[1].stack().astype(float)
    assert np.abs(stack - stack[..., 1:2]).mean() < 2
    assert camera_motion(View(frames[1]), View(frames[2])) @ [200, 100, 1] == pytest.approx([187, 96], abs=0.3)


def test_a_flock_in_a_blank_sky_is_not_taken_for_the_scenery():
    views = []
    for time in range(2):
        pixels = np.full((400, 480), 150, np.uint8)
        for x, y in np.ndindex(8, 6):
            cv2.circle(pixels, (40 + 50 * x + 5 * time, 40 + 60 * y), 4, 30, -1)
        views.append(View(Frame(time, 0.2 * time, pixels)))
    assert camera_motion(*views).tolist() == np.eye(2, 3).tolist()
