"""The network, its crops, its loss and its ONNX file."""

from dataclasses import replace

import cv2
import numpy as np
import onnx
import pytest
import torch

from bird_detector.detectors.detector import Detector
from bird_detector.detectors.model import load_model
from bird_detector.learning.augment import Cropper, Variety
from bird_detector.learning.export import FEATURES, export, load
from bird_detector.learning.fit import Plan, fit
from bird_detector.learning.loss import Batch, loss
from bird_detector.learning.metrics import DISTANCE, Rule, score
from bird_detector.learning.network import Maps, Network
from bird_detector.learning.scenes import UNKNOWN, Scene
from bird_detector.spec.card import Card
from bird_detector.spec.errors import InputError
from bird_detector.spec.install import MODELS

PLAIN = Variety(size=64, on_birds=1, colour=0, coarsen=0)
SPOTS = np.array([[40, 44], [132, 60], [72, 148], [160, 156]])


def discs(spots=SPOTS, radius=8, classes=0):
    """White discs on black, each centred on a corner between pixels."""
    rows, columns = np.indices((192, 192)) + 0.5
    covered = np.any([np.hypot(columns - x, rows - y) < radius for x, y in spots], axis=0)
    pixels = np.repeat(covered[..., None], 3, axis=2).astype(np.uint8) * 255
    return Scene.of_boxes(pixels, np.hstack([spots - radius, spots + radius]), classes)


@pytest.mark.parametrize("zoom", [0.3, 1.0, 2.0])
def test_boxes_follow_the_pixels_through_any_crop(zoom):
    scene = discs(np.array([[320, 320]]) - 224, radius=12)
    scene = replace(scene, pixels=np.pad(scene.pixels, ((224, 224), (224, 224), (0, 0))), boxes=scene.boxes + 224)
    cropper, rng = Cropper([replace(scene, zoom=(zoom, zoom))], replace(PLAIN, size=224)), np.random.default_rng(0)
    for _ in range(8):
        crop = cropper.draw(rng)
        bright = (crop.pixels[..., 1] > 127).astype(np.uint8)
        _, parts, boxes, middles = cv2.connectedComponentsWithStats(bright)
        disc = parts[tuple(crop.centres[0, ::-1].astype(int))]
        assert middles[disc] + 0.5 == pytest.approx(crop.centres[0], abs=0.4)
        assert boxes[disc, 2:4] == pytest.approx(crop.sizes[0], abs=1 + zoom)


@pytest.mark.parametrize(("oversample", "share"), [(0, 0.1), (0.5, 0.25), (1, 0.5)])
def test_rare_classes_are_oversampled(oversample, share):
    scenes = [discs(np.array([[96, 96]]), classes=int(index == 0)) for index in range(10)]
    cropper, rng = Cropper(scenes, replace(PLAIN, oversample=oversample)), np.random.default_rng(0)
    assert np.mean([cropper.draw(rng).classes[0] for _ in range(600)]) == pytest.approx(share, abs=0.05)


def gradients(scene):
    """How the loss would move each cell's heat, box and classes."""
    maps = [torch.zeros(1, channels, 48, 48, requires_grad=True) for channels in (1, 4, 2)]
    loss(Maps(*maps, features=None), Batch.of([scene])).backward()
    return [each.grad[0] for each in maps]


def test_unmarked_ground_is_not_taught_as_empty():
    complete = np.zeros((192, 192), bool)
    complete[:, :96] = True
    heat = gradients(replace(discs(SPOTS[:1]), complete=complete))[0][0]
    assert heat[10:12, 9:11].sum() < 0  # the bird is to rise
    assert (heat[20:, :24] > 0).all()
    assert (heat[:, 24:] == 0).all()


def test_points_teach_no_size_and_unnamed_birds_no_class():
    _, box, classes = gradients(Scene.of_points(discs().pixels, SPOTS, 16, UNKNOWN))
    assert box[:2].any()
    assert not box[2:].any()
    assert not classes.any()


@pytest.fixture
def one_thread():
    """Threads only slow so small a job, and most on a busy machine."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


def test_it_learns_to_find_and_measure_what_is_marked(tmp_path, one_thread):
    torch.manual_seed(0)
    network = Network()
    fit(network, [discs()], Plan(steps=90, batch=8, learning_rate=8e-3, variety=PLAIN, device="cpu"))
    export(network, Card("discs", "", ("disc",)), tmp_path / "discs.onnx")
    elsewhere = np.array([[30, 150], [100, 100], [150, 34]])
    found = Detector(load_model(tmp_path / "discs.onnx"), "cpu")([discs(elsewhere).pixels], 0.1)[0]
    assert score(found.boxes, found.scores, elsewhere, Rule(DISTANCE, 4)).ap == 1
    assert found.lengths[found.scores.argmax()] == pytest.approx(16, abs=4)


def test_a_bundled_model_loads_back_exactly_and_takes_new_classes(tmp_path):
    network, card = load(MODELS / "birds.onnx")
    image = torch.from_numpy(discs().pixels)[None]
    heat = network(image).heat
    network.reset_classes(3)
    export(network, replace(card, classes=("a", "b", "c")), tmp_path / "three.onnx")
    again = load(tmp_path / "three.onnx")[0](image)
    assert torch.equal(again.heat, heat)
    assert torch.equal(again.classes, network(image).classes)
    graph = onnx.load(tmp_path / "three.onnx").graph
    assert [output.name for output in graph.output] == ["heat", "box", "classes"]
    assert any(FEATURES in node.output for node in graph.node)


@pytest.mark.parametrize("content", [b"", b"not a model at all"])
def test_training_does_not_continue_from_other_files(tmp_path, content):
    (tmp_path / "other.onnx").write_bytes(content)
    with pytest.raises(InputError, match=r"cannot continue from other\.onnx"):
        load(tmp_path / "other.onnx")
