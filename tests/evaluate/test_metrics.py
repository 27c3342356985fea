"""Matching and average precision, against pycocotools and against plain loops."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from bird_detector import InputError
from bird_detector.learning import metrics
from bird_detector.learning.evaluation.scoring import compare
from bird_detector.learning.metrics import CENTRE, DISTANCE, IOU, Curve, Rule, Tally, match, score
from bird_detector.storage.labels import BIRD, BOX, UNSURE, mark_table

SPECIES = np.array(["a", "b", "c"])


def crowded(seed):
    """Overlapping birds, and detections that are shifted, doubled, misnamed or false, with tied scores."""
    random = np.random.default_rng(seed)
    corners = random.integers(0, 150, (300, 2))
    truth = pd.DataFrame(np.hstack([corners, corners + random.integers(8, 40, (300, 2))]), columns=BOX)
    truth = truth.assign(image=np.sort(random.integers(0, 5, 300)), species=random.choice(SPECIES, 300), kind=BIRD)
    found = truth.sample(450, replace=True, random_state=seed).reset_index(drop=True)
    found[BOX] += random.integers(-3, 4, (450, 4))
    found.loc[:60, "image"] = random.integers(0, 5, 61)
    found.loc[400:, "species"] = "a"
    return found.assign(score=random.integers(1, 40, 450) / 40), truth


def reference(found, truth, by_class):
    """pycocotools' AP for each of IoU 0.5 and 0.75, and each class."""

    def dataset(table):
        coco = COCO()
        coco.dataset = {
            "images": [{"id": image} for image in range(5)],
            "categories": [{"id": name} for name in (range(3) if by_class else [0])],
            "annotations": [
                {
                    "id": number,
                    "image_id": row.image,
                    "category_id": "abc".index(row.species) * by_class,
                    "bbox": [row.xmin, row.ymin, row.xmax - row.xmin, row.ymax - row.ymin],
                    "area": 1,
                    "iscrowd": int(row.kind == UNSURE),
                    "score": getattr(row, "score", 1),
                }
                for number, row in enumerate(table.itertuples(), 1)
            ],
        }
        coco.createIndex()
        return coco

    run = COCOeval(dataset(truth), dataset(found), "bbox")
    run.params.iouThrs, run.params.maxDets, run.params.areaRng = np.array([0.5, 0.75]), [1000], [[0, 1e10]]
    run.evaluate()
    run.accumulate()
    return run.eval["precision"][..., 0, 0].mean(axis=1)


@pytest.mark.parametrize("seed", range(3))
def test_ap_equals_pycocotools(seed):
    found, truth = crowded(seed)
    figures = compare(mark_table(found), mark_table(truth)).figures
    by_class = [[figures["classes"][name][key] for name in SPECIES] for key in ("ap50", "ap75")]
    np.testing.assert_allclose(by_class, reference(found, truth, True), atol=1e-12)
    assert figures["class_mean"]["ap50"] == pytest.approx(np.mean(by_class[0]))
    np.testing.assert_allclose([[figures["ap50"]], [figures["ap75"]]], reference(found, truth, False), atol=1e-12)
    assert 0.05 < figures["ap75"] < figures["ap50"] < 0.95


def test_crowds_are_ignored_as_in_pycocotools():
    found, truth = crowded(3)
    truth.loc[::20, "kind"] = UNSURE
    truth.loc[::20, ["xmax", "ymax"]] += 30
    figures = compare(mark_table(found), mark_table(truth)).figures
    np.testing.assert_allclose([[figures["ap50"]], [figures["ap75"]]], reference(found, truth, False), atol=1e-12)


def test_a_curve_worked_by_hand():
    curve = Curve.of([0.9, 0.8, 0.7, 0.6, 0.5], [True, False, True, True, False], labelled=4)
    assert curve.ap_all_points == pytest.approx((1 + 0.75 + 0.75) / 4)
    assert curve.ap == pytest.approx((26 + 50 * 0.75) / 101)
    assert curve.best_threshold == 0.6
    assert curve.at(0.7) == Tally(hits=2, false_alarms=1, misses=2)
    assert (curve.at().precision, curve.at().recall, curve.at().count_error) == (0.6, 0.75, 0.25)


def test_the_order_of_rows_without_scores_does_not_matter():
    assert Curve.of([1, 1], [True, False], 1).ap == Curve.of([1, 1], [False, True], 1).ap == 0.5
    assert Curve.of([0.9, 0.5, 0.5, 0.5, 0.5], [1, 1, 0, 0, 0], 2).best_threshold == 0.9


@pytest.mark.parametrize("kind", [IOU, DISTANCE, CENTRE])
def test_nothing_found_or_nothing_there(kind):
    box = [[0, 0, 5, 5]]
    assert score([], [], box, Rule(kind)).at() == Tally(0, 0, 1)
    assert score(box, [1], [], Rule(kind)).at() == Tally(0, 1, 0)
    assert score([], [], box, Rule(kind)).ap == 0


def cost(found, label, rule):
    """How poorly they fit, or None if they cannot match."""
    a, b = ((np.array(box[:2]) + box[2:]) / 2 for box in (found, label))
    if rule.kind == IOU:
        shared = np.prod((np.minimum(found[2:], label[2:]) - np.maximum(found[:2], label[:2])).clip(0))
        union = sum((box[2] - box[0]) * (box[3] - box[1]) for box in (found, label)) - shared
        return -shared / union if union and shared / union >= rule.limit else None
    point, box = (b, found) if label[:2] == label[2:] else (a, label)
    near = np.hypot(*(a - b)) <= rule.limit if rule.kind == DISTANCE else all(box[:2] <= point) & all(point <= box[2:])
    return np.hypot(*(a - b)) if near else None


birds = st.lists(st.tuples(*[st.integers(0, 9)] * 4, st.integers(0, 1), st.booleans()), max_size=12)


@given(birds, birds, st.sampled_from([Rule(IOU, 0.1), Rule(IOU, 0.5), Rule(DISTANCE, 3), Rule(CENTRE)]))
def test_each_detection_takes_the_best_free_label(found, truth, rule):
    boxes, labels = ([(x, y, x + w * sized, y + h * sized) for x, y, w, h, _, sized in each] for each in (found, truth))
    matched = match(boxes, -np.arange(len(found)), labels, rule, [f[4] for f in found], [t[4] for t in truth])
    free = set(range(len(truth)))
    for box, row, label in zip(boxes, found, matched, strict=True):
        costs = {i: fit for i in free if truth[i][4] == row[4] and (fit := cost(box, labels[i], rule)) is not None}
        assert costs.get(label) == min(costs.values(), default=None)
        assert label in costs or label == -1
        free.discard(label)


def test_a_distance_that_pairs_everything_is_refused(monkeypatch):
    monkeypatch.setattr(metrics, "MAX_PAIRS", 99)
    with pytest.raises(InputError, match="pairs"):
        match(np.zeros((10, 2)), np.ones(10), np.zeros((10, 2)), Rule(DISTANCE, 1))


def test_it_needs_no_geospatial_library():
    code = "import sys, bird_detector.learning.metrics; assert not {'shapely', 'pandas', 'torch'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
