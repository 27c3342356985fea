"""The learned methods, with the bundled model, on drawn skies."""

import dataclasses
import threading

import numpy as np
import onnx
import pytest

from bird_detector.detectors.cards import with_card
from bird_detector.detectors.model import load_model
from bird_detector.imagery.simulate_sky import Flight, Sky
from bird_detector.imagery.video import Frame
from bird_detector.learning.metrics import match
from bird_detector.pipelines.video.finding import Finder

CALM = {"seconds": 0.6, "cloud": 10, "noise": 1, "rotor": 0}


def flying(*places):
    """Birds that are at these places in the second frame."""
    return tuple(Flight(0, 9, place - 8, 40, 0, 100, 0.4) for place in places)


def birds(finder, sky):
    """For each frame, which true bird each detection is."""
    frames, truths = zip(*sky.frames(), strict=True)
    counted = [found[found.scores >= finder.threshold] for _, found, _ in finder(frames)]
    return [sorted(match(own.boxes, own.scores, truth.boxes)) for own, truth in zip(counted, truths, strict=True)]


@pytest.mark.parametrize(
    ("method", "grid"),
    [("temporal", "full"), ("temporal", "2x2"), ("tiles", "full"), ("tiles", "2x2"), ("frame", "full")],
)
def test_each_bird_is_found_once_in_every_frame_even_on_a_seam(method, grid):
    sky = Sky(1410, 830, birds=flying(1312 + 200j, 736 + 736j, 704 + 100j, 200 + 300j), **CALM)
    assert birds(Finder("sky", method, grid, device="cpu"), sky) == [[0, 1, 2, 3]] * 3


def test_a_speck_that_never_moves_scores_less_in_a_stack_than_in_a_single_frame():
    speck = Flight(0, 9, 100 + 100j, 1e-6, 0, 60, 0.4, beat_hz=5)
    frames = [frame for frame, _ in Sky(256, 192, birds=(speck,), gain=0, **CALM).frames()]
    stacked, single = (list(Finder("sky", method)(frames))[1][1].scores for method in ("temporal", "tiles"))
    assert stacked.max(initial=0) < single.max() - 0.1


def test_a_clip_of_one_frame_is_searched_as_a_still():
    sky = Sky(256, 192, birds=flying(100 + 100j), **{**CALM, "seconds": 0.2})
    assert birds(Finder("sky", "temporal", device="cpu"), sky) == [[0]]


@pytest.mark.parametrize(("voting", "wanted"), [("affirmative", [0]), ("consensus", [0]), ("unanimous", [])])
def test_each_model_votes_from_its_own_threshold(voting, wanted, tmp_path):
    model = load_model("sky")
    strict = tmp_path / "strict.onnx"
    strict.write_bytes(with_card(onnx.load(model.path), dataclasses.replace(model.card, threshold=1)))
    finder = Finder(["sky", "sky", strict], "temporal", voting=voting, device="cpu")
    assert birds(finder, Sky(256, 192, birds=flying(100 + 100j), **CALM)) == [wanted] * 3


def test_a_readers_error_arrives_and_leaving_early_leaves_no_thread():
    def frames(count):
        yield from (Frame(i, i / 5, np.zeros((40, 50), np.uint8)) for i in range(count))
        raise OSError("the drive is gone")

    finder, threads = Finder("sky", "temporal", device="cpu"), threading.active_count()
    with pytest.raises(OSError, match="drive"):
        list(finder(frames(3)))
    endless = finder(frames(10**9))
    assert next(endless)[0].index == 0
    endless.close()
    assert threading.active_count() == threads
