"""The judge, which rescores a model's detections where the model is unsure."""

import dataclasses
import json
import sqlite3

import cv2
import numpy as np
import pandas as pd
import pytest

import bird_detector
from bird_detector.detectors.cards import with_card
from bird_detector.detectors.detections import Detections
from bird_detector.detectors.judge import FEATURES, FLOOR, Judge
from bird_detector.detectors.model import load_model
from bird_detector.imagery.simulate import draw_colony
from bird_detector.spec.errors import InputError

#: It has no opinion of its own, so that only what look-alikes do to each other shows.
NEUTRAL = Judge(np.zeros(FEATURES + 1, np.float32), 0.5)


def judged(places, scores, kinds):
    """Detections 20 px long, of which those of one kind are twins."""
    places = np.array(places, float)
    found = Detections.of(np.hstack([places - 10, places + 10]), scores)
    return NEUTRAL.scores(found, np.arange(len(found)), np.eye(FEATURES, dtype=np.float32)[kinds])


def row(count, step, y=0):
    return [(step * number, y) for number in range(count)]


@pytest.mark.parametrize(
    ("sure", "doubtful", "faint", "looks"),
    [(1000, 100, 500, 0), (1000, 300, 500, 1300), (10, 0, 5, 15), (0, 0, 0, 0), (0, 100, 50_000, 1800)],
)
def test_only_an_unsure_model_gets_a_second_look_and_clutter_does_not_prolong_it(sure, doubtful, faint, looks):
    scores = np.repeat([FLOOR / 2, 0.2, 0.4, 0.9], [70, faint, doubtful, sure]).astype(np.float32)
    rows = NEUTRAL.doubts(scores) if NEUTRAL.is_needed(scores) else []
    assert len(rows) == looks
    assert np.isclose(scores[rows], 0.4).sum() == (doubtful if looks else 0)


def test_a_clear_bird_that_is_not_looked_at_keeps_its_score_and_a_faint_spot_does_not():
    found = Detections.of([[0, 0, 20, 20], [50, 0, 70, 20], [100, 0, 120, 20]], [0.9, 0.4, 0.1])
    scores = NEUTRAL.scores(found, np.array([1]), np.ones((1, FEATURES), np.float32))
    assert scores == pytest.approx([0.9, 0.4, 0.024], abs=1e-3)


def test_a_doubtful_flock_is_counted_and_the_same_things_far_apart_are_not():
    assert (judged(row(12, 40), [0.4] * 12, [0] * 12) > 0.7).all()
    assert judged(row(12, 5000), [0.4] * 12, [0] * 12) == pytest.approx(0.4, abs=1e-3)


def test_a_doubtful_crowd_beside_plain_birds_stays_doubtful():
    scores = judged(row(12, 40) + row(9, 40, 100), [0.4] * 12 + [0.95] * 9, [0] * 12 + [1] * 9)
    assert scores == pytest.approx([0.4] * 12 + [0.95] * 9, abs=1e-3)


def test_a_few_plain_birds_do_not_hide_a_large_doubtful_colony():
    scores = judged(row(60, 40) + row(3, 40, 100), [0.4] * 60 + [0.95] * 3, [*np.arange(60) // 12, 9, 9, 9])
    assert (scores > 0.7).all()


def test_a_detection_follows_its_look_alikes_and_a_lone_bird_follows_nothing():
    scores = judged(row(12, 5000), [0.7, *[0.1] * 10, 0.7], [0] * 11 + [1])
    assert scores[0] < 0.2
    assert scores[-1] == pytest.approx(0.7, abs=1e-3)


def test_a_second_peak_on_one_bird_is_dropped():
    first, second, neighbour = judged([(0, 0), (8, 0), (0, 14)], [0.8, 0.7, 0.7], [0, 1, 2])
    assert (first, neighbour) == pytest.approx((0.8, 0.7), abs=1e-3)
    assert second < 0.4


@pytest.fixture(scope="module")
def few(tmp_path_factory):
    """A picture with too few birds for the model to be taken at its word."""
    pixels, centres = draw_colony(800, 600)
    left = np.sort(centres[:, 0])[30]
    pixels[:, int(left) :] = np.median(pixels, axis=(0, 1))
    cv2.imwrite(str(path := tmp_path_factory.mktemp("few") / "few.png"), pixels[..., ::-1])
    return path


def detected(picture, folder, **options):
    bird_detector.detect(picture, folder / "birds.csv", bird_size="30px", overwrite=True, **options)
    return pd.read_csv(folder / "birds.csv").sort_values(["ymin", "xmin"], ignore_index=True)


def with_judge(weights, path):
    model = load_model("birds")
    details = {key: value for key, value in (model.card.details | {"judge": weights}).items() if value is not None}
    path.write_bytes(with_card(model.graph, dataclasses.replace(model.card, details=details)))
    return path


def test_scores_do_not_depend_on_the_tiles_or_on_the_lowest_score(few, tmp_path):
    usual = detected(few, tmp_path)
    assert len(usual) == pytest.approx(30, abs=3)
    assert detected(few, tmp_path, tile=256, overlap=128).score.tolist() == pytest.approx(usual.score, abs=0.02)
    lower = detected(few, tmp_path, score=0.05)
    assert lower.score[lower.score >= usual.score.min()].tolist() == usual.score.tolist()


def test_the_cards_weights_decide(few, tmp_path):
    assert len(detected(few, tmp_path, model=with_judge(None, tmp_path / "none.onnx"))) == pytest.approx(30, abs=3)
    assert detected(few, tmp_path, model=with_judge([0] * FEATURES + [-10], tmp_path / "stern.onnx")).empty
    with pytest.raises(InputError, match="'details', which cannot be used"):
        detected(few, tmp_path, model=with_judge([1, 2, 3], tmp_path / "short.onnx"))


def test_a_survey_records_its_second_looks(data, tmp_path):
    result = bird_detector.detect(data / "geotiffs" / "everglades_utm.tif", tmp_path / "birds.gpkg")
    with sqlite3.connect(result.output) as database:
        (search,) = json.loads(pd.read_sql("SELECT * FROM survey", database).searches[0])
    assert (result.count, search["second_looks"] > 1) == (1, True)


def test_the_validation_photo_without_birds_gives_at_most_one(data, tmp_path):
    assert bird_detector.detect(data / "no-birds" / "caliterra_9414.jpg", tmp_path / "birds.csv").count <= 1
