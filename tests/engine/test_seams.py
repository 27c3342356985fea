import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenery import paint, pixel_boxes, table, write_exact_model, write_raster

import bird_detector
from bird_detector.detectors.boxes import iou
from bird_detector.detectors.detections import Detections, nms
from bird_detector.detectors.layouts import centres
from bird_detector.imagery.raster import Raster, Zoom
from bird_detector.imagery.simulate import draw_colony
from bird_detector.pipelines.tiling import cut
from bird_detector.spec.card import Card


@st.composite
def flocks(draw):
    """Birds of 3 to 40 px anywhere in 330 x 270 px. They never overlap, and many touch."""
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    taken, boxes = np.zeros((270, 330), bool), []
    for _ in range(draw(st.integers(0, 250))):
        beside = boxes and random.random() < 0.5
        left, top = (boxes[-1][2], boxes[-1][1]) if beside else (random.integers(330), random.integers(270))
        right, bottom = left + random.integers(3, 41), top + random.integers(3, 41)
        if right <= 330 and bottom <= 270 and not taken[top:bottom, left:right].any():
            taken[top:bottom, left:right] = True
            boxes.append((int(left), int(top), int(right), int(bottom)))
    return boxes


@settings(max_examples=80)
@given(flocks(), st.integers(64, 400), st.floats(0, 0.7))
def test_the_result_does_not_depend_on_tiles_overlap_or_seams(exact, tmp_path_factory, boxes, tile, share):
    folder = tmp_path_factory.mktemp("seams")
    ortho = write_raster(folder / "ortho.tif", paint(330, 270, boxes))
    bird_detector.detect(ortho, folder / "birds.fgb", model=exact, tile=tile, overlap=int(share * tile))
    assert pixel_boxes(table(folder / "birds.fgb")) == sorted(boxes)


def test_a_window_that_reaches_the_models_cap_is_split(exact, tmp_path):
    boxes = [(x, y, x + 12, y + 12) for x in range(2, 400, 27) for y in range(2, 400, 27)]
    model = write_exact_model(tmp_path / "capped.onnx", max_boxes=30)
    bird_detector.detect(write_raster(tmp_path / "o.tif", paint(420, 420, boxes)), tmp_path / "b.gpkg", model=model)
    assert pixel_boxes(table(tmp_path / "b.gpkg")) == sorted(boxes)


@given(st.integers(1, 900), st.integers(1, 900), st.integers(64, 500), st.integers(16, 48))
def test_cores_tile_the_picture(width, height, tile, overlap):
    owners = np.zeros((height, width), int)
    for window in cut((0, 0, width, height), tile, overlap):
        left, top, right, bottom = window.core
        owners[top:bottom, left:right] += 1
        assert max(window.box[2] - window.box[0], window.box[3] - window.box[1]) <= tile
    assert (owners == 1).all()


@given(st.integers(0, 10**6), st.floats(0.1, 0.9))
def test_nms_equals_the_plain_greedy_method(seed, threshold):
    random = np.random.default_rng(seed)
    corners = random.uniform(0, 60, (120, 2))
    found = Detections.of(np.hstack([corners, corners + random.uniform(8, 20, (120, 2))]), random.random(120))
    kept = []
    for i in np.argsort(-found.scores):
        if all(iou(found.boxes[i], found.boxes[j]) <= threshold for j in kept):
            kept.append(i)
    assert np.array_equal(nms(found, threshold).boxes, found.boxes[kept])


def test_the_cells_around_a_peak_vote_on_its_centre_unless_they_see_a_neighbour():
    heat, box = np.zeros((1, 1, 5, 7), np.float32), np.zeros((1, 4, 5, 7), np.float32)
    heat[0, 0, 2, 1:5] = 0.8, 0.8001, 0.6, 0.9
    box[0, 0, 2, 1:5] = 0.9, 0, 1, 0  # the second cell's bird is at 2.4 or 2.5, and the fourth's at 4.5
    box[0, 2:] = np.log(2)
    found = centres.decode({"heat": heat, "box": box}, Card("", "centres", (), details={"stride": 4}), (20, 28), 0.5)
    assert found.centres / 4 == pytest.approx(np.array([[2.45, 2.5], [4.5, 2.5]]), abs=0.003)


@pytest.mark.parametrize("zoom", [Zoom(48, 48), Zoom(75, 53), Zoom(13, 13), Zoom(20, 45)])
def test_a_resampled_pixel_is_the_same_in_any_window(tmp_path, zoom):
    with Raster(write_raster(tmp_path / "o.tif", draw_colony(500, 400)[0])) as raster:
        whole = raster.read((0, 0, *raster.size(zoom)), zoom).pixels.astype(int)
        part = raster.read((37, 70, 150, 141), zoom).pixels
    assert np.abs(whole[70:141, 37:150] - part).max() <= 1


def test_suppression_does_not_compare_every_pair():
    corners = np.random.default_rng(0).uniform(0, 5000, (33_000, 2))
    found = Detections.of(np.tile(np.hstack([corners, corners + 5]), (2, 1)), np.linspace(0, 1, 66_000))
    tracemalloc.start()
    kept, peak = nms(found, 0.99), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(kept), peak < 50e6) == (33_000, True)
