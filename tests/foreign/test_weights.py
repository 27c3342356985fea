"""Real torchvision networks, with random weights and kept small."""

import argparse
import hashlib
import http.server
import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import save
from torch import nn
from torchvision.models import detection
from torchvision.models.detection import FasterRCNN, RetinaNet
from torchvision.models.detection.anchor_utils import AnchorGenerator

from bird_detector import InputError, import_model
from bird_detector.detectors.detector import Detector
from bird_detector.detectors.foreign.checkpoint import Checkpoint, read_checkpoint
from bird_detector.detectors.foreign.weights import DeepForest, rebuild
from bird_detector.detectors.model import load_model
from bird_detector.detectors.torchvision_export import export_torchvision
from bird_detector.spec.card import Card

SIDE = 96
NOISE = np.random.default_rng(1).integers(0, 256, (SIDE, SIDE, 3), np.uint8)
WHITE = np.where(NOISE > 8, 255, NOISE).astype(np.uint8)
COMMIT = "0123456789abcdef" * 2 + "01234567"


def tiny(kind):
    """It finds nothing in noise, on which models are traced, and more than its cap of 20 in a bright picture."""
    torch.manual_seed(0)
    backbone = nn.Sequential(nn.Conv2d(3, 8, 8, 8), nn.ReLU())
    backbone.out_channels = 8
    backbone[0].weight.data.uniform_(0, 0.01)
    backbone[0].bias.data.fill_(-1)
    anchors, size = AnchorGenerator(((12,),), ((1.0,),)), {"min_size": SIDE, "max_size": SIDE}
    if issubclass(kind, RetinaNet):
        network = kind(backbone, 2, anchor_generator=anchors, detections_per_img=20, **size)
        head = network.head.classification_head
        for layer in [*(block[0] for block in head.conv), head.cls_logits]:
            layer.weight.data.uniform_(0, 0.036)
    else:
        limits = {"box_detections_per_img": 20, "rpn_post_nms_top_n_test": 100}
        network = FasterRCNN(backbone, 3, rpn_anchor_generator=anchors, **limits, **size)
        scorer = network.roi_heads.box_predictor.cls_score
        scorer.weight.data[1:].uniform_(0, 0.05)
        scorer.bias.data[0] = 4
    return network.eval()


def assert_same_boxes(path, network, pixels, first_label, floor=0.05):
    found = Detector(load_model(path), "cpu")([pixels], floor)[0]
    with torch.no_grad():
        expected = network([torch.from_numpy(pixels).permute(2, 0, 1) / 255])[0]
    kept = expected["scores"] >= floor
    np.testing.assert_allclose(found.boxes, expected["boxes"][kept], atol=0.05)
    np.testing.assert_allclose(found.scores, expected["scores"][kept], atol=1e-3)
    assert list(found.classes + first_label) == expected["labels"][kept].tolist()
    return len(found)


@pytest.mark.parametrize(("kind", "first_label"), [(RetinaNet, 0), (DeepForest, 0), (FasterRCNN, 1)])
def test_an_export_gives_pytorchs_boxes_from_none_to_its_cap(tmp_path, kind, first_label):
    network, path = tiny(kind), tmp_path / "m.onnx"
    assert export_torchvision(network, Card("m", "", ("tern", "gull"), tile=SIDE), path).max_boxes == 20
    assert [assert_same_boxes(path, network, pixels, first_label) for pixels in (NOISE, WHITE)] == [0, 20]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("kind", "classes"), [(RetinaNet, ("class 0", "class 1")), (FasterRCNN, ("class 1", "class 2"))]
)
def test_a_plain_export_shows_its_classes_and_its_cap(tmp_path, kind, classes):
    network, path = tiny(kind), tmp_path / "m.onnx"
    torch.onnx.export(network, ([torch.rand(3, SIDE, SIDE)],), path, opset_version=11, dynamo=False)
    card = load_model(path).card
    assert (card.layout, card.classes, card.max_boxes) == ("torchvision", classes, 20)
    assert assert_same_boxes(path, network, WHITE, int(kind is FasterRCNN)) == 20


@pytest.mark.parametrize("bias", [-1, -0.1], ids=["traced with none", "traced with some"])
def test_a_faster_rcnn_with_no_proposals_at_all(tmp_path, bias):
    network = tiny(FasterRCNN)
    network.backbone[0].bias.data.fill_(bias)
    network.rpn.head.conv[0][0].weight.data.abs_()
    network.rpn.head.cls_logits.weight.data.fill_(0.1)
    network.rpn.score_thresh = 0.501
    export_torchvision(network, Card("m", "", ("tern", "gull"), tile=SIDE), tmp_path / "m.onnx")
    pictures = np.zeros_like(NOISE), WHITE
    assert [assert_same_boxes(tmp_path / "m.onnx", network, pixels, 1) for pixels in pictures] == [0, 20]


@pytest.mark.parametrize(
    "design",
    ["retinanet_resnet50_fpn", "retinanet_resnet50_fpn_v2", "fasterrcnn_resnet50_fpn", "fasterrcnn_resnet50_fpn_v2"],
)
@pytest.mark.filterwarnings("ignore:.*meta parameter")
def test_the_network_is_told_from_its_weights(design):
    with torch.device("meta"):  # shapes with no numbers
        network = getattr(detection, design)(weights=None, weights_backbone=None, num_classes=3)
        rebuilt, labels, _ = rebuild(Checkpoint(network.state_dict(), (), None), 0.05, None)
    assert (repr(rebuilt), labels) == (repr(network), 3)


@pytest.fixture(scope="module")
def published():
    """The lightest network that can be converted."""
    torch.manual_seed(0)
    network = detection.fasterrcnn_mobilenet_v3_large_fpn(weights=None, weights_backbone=None, num_classes=3)
    network.roi_heads.box_predictor.cls_score.bias.data = torch.tensor([0.0, 2, -9])
    return network


@pytest.fixture
def hub(published):
    """The address of a server that answers as Hugging Face does, and the files that were fetched from it."""
    config = {"label_dict": {"Wood Stork": 2, "Anhinga": 1, "background": 0}}
    files = {"config.json": json.dumps(config).encode(), "model.safetensors": save(published.state_dict())}
    fetched = []

    class Hub(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            known = self.path.startswith("/weecology/everglades-bird-species-detector/resolve/")
            content = files.get(self.path.rpartition("/")[2], b"") if known else b""
            self.send_response(200 if content else 404)
            if not content:
                self.send_header("X-Error-Code", "EntryNotFound" if known else "RepoNotFound")
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            fetched.append(self.path.partition("/resolve/")[2])
            self.wfile.write(self.do_HEAD())

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", fetched
        server.shutdown()


def python(tmp_path, address, *arguments):
    """In a process of its own, since the hub's client reads its settings once."""
    settings = {"HF_ENDPOINT": address, "HF_HOME": str(tmp_path / "hf"), "HF_HUB_DISABLE_TELEMETRY": "1"}
    return subprocess.run([sys.executable, *arguments], env=os.environ | settings, capture_output=True, text=True)


def test_a_short_name_is_downloaded_converted_and_kept(tmp_path, monkeypatch, hub):
    address, fetched = hub
    monkeypatch.setenv("BIRD_DETECTOR_CACHE", str(tmp_path))
    script = "from bird_detector.detectors.model import load_model; load_model('everglades-birds')"
    done = python(tmp_path, address, "-c", script)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "models" / "everglades-birds.onnx").exists()
    model = load_model("weecology/everglades-bird-species-detector")
    assert [path for path in fetched if path] == ["main/config.json", f"{COMMIT}/model.safetensors"]
    assert (model.card.revision, model.card.classes) == (COMMIT, ("Anhinga", "Wood Stork"))
    found = Detector(model, "cpu")([NOISE], model.card.threshold)[0]
    assert set(found.classes) == {0}


def test_an_unknown_name_on_the_hub(tmp_path, hub):
    done = python(tmp_path, hub[0], "-m", "bird_detector", "import-model", "no/thing", "-o", tmp_path / "m.onnx")
    assert done.returncode == 2
    assert "no such model" in done.stderr


def test_settings_and_weights_are_found_in_a_lightning_checkpoint(tmp_path):
    checkpoint = {
        "state_dict": {"model.head.weight": torch.ones(2)},
        "hyper_parameters": {"config": {"nms_thresh": 0.2, "patch_size": 500, "label_dict": None}},
        "label_dict": {"b": 1, "a": 0},
        "args": argparse.Namespace(epochs=3),
    }
    torch.save(checkpoint, tmp_path / "m.pl")
    read = read_checkpoint(tmp_path / "m.pl")
    assert (list(read.weights), read.names) == (["head.weight"], ("a", "b"))
    assert read.deepforest == {"nms_thresh": 0.2, "patch_size": 500}


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("zipped", [True, False])
def test_code_in_a_checkpoint_is_never_run(tmp_path, zipped):
    content = {"state_dict": {"weight": torch.ones(2)}, "hook": Trap(tmp_path / "ran")}
    torch.save(content, tmp_path / "m.pt", _use_new_zipfile_serialization=zipped)
    with pytest.raises(InputError, match="can run code" if zipped else "plain weights"):
        import_model(tmp_path / "m.pt", tmp_path / "m.onnx")
    assert [path.name for path in tmp_path.iterdir()] == ["m.pt"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"fc.weight": torch.ones(2, 2)}, "not a RetinaNet or a Faster R-CNN"),
        ({"head.classification_head.cls_logits.weight": torch.ones(9, 2)}, "not a RetinaNet or a Faster R-CNN"),
        ([1, 2], "plain weights"),
        ({"head.classification_head.cls_logits.weight": torch.ones(10**6, 0)}, "not a RetinaNet or a Faster R-CNN"),
        ({"fc.weight": torch.ones(1).expand(10**6, 10**6)}, "over 2 GB"),
        ({"state_dict": {}, "patch_size": float("inf")}, "settings of m.pt cannot be read"),
    ],
)
def test_other_weights_are_refused(tmp_path, content, message):
    torch.save(content, tmp_path / "m.pt")
    with pytest.raises(InputError, match=message):
        import_model(tmp_path / "m.pt", tmp_path / "m.onnx")
