import os
import subprocess
import sys

import numpy as np
import onnxruntime as ort
import psutil
import pytest

from bird_detector import InputError, doctor
from bird_detector.detectors import devices, session
from bird_detector.detectors.detections import Detections
from bird_detector.detectors.detector import Detector
from bird_detector.detectors.ensemble import vote
from bird_detector.detectors.model import load_model
from bird_detector.imagery.simulate import draw_colony
from bird_detector.pipelines.precision import same_birds

PICTURE = np.ascontiguousarray(draw_colony(768, 768)[0][::2, ::2])


def test_doctor_runs_the_model():
    result = doctor(device="cpu")
    assert result.device == "CPU"
    assert result.megapixels_per_second > 0
    assert ort.__version__ in result.versions.values()


def test_onnx_runtime_keeps_no_record_to_report_on_the_user(tmp_path):
    folders = dict.fromkeys(["HOME", "TMPDIR", "XDG_CACHE_HOME", "LOCALAPPDATA"], str(tmp_path))
    variables = {name: value for name, value in os.environ.items() if name not in ("ORT_DISABLE_TELEMETRY", "CI")}
    command = [sys.executable, "-m", "bird_detector", "import-model", "birds", "-o", tmp_path / "m.onnx"]
    subprocess.run(command, env=variables | folders, check=True, capture_output=True)
    assert [path.name for path in tmp_path.iterdir()] == ["m.onnx"]


def test_a_device_that_is_not_there_is_an_error_that_names_the_piece():
    if Detector(load_model("birds")).device != "cpu":
        pytest.skip("this computer has a GPU")
    with pytest.raises(InputError, match=r"CUDA cannot be used: .*(driver|library|onnxruntime-gpu)"):
        Detector(load_model("birds"), "cuda")
    with pytest.raises(InputError, match="onnxruntime-directml"):
        Detector(load_model("birds"), "directml")


def test_a_gpu_that_is_listed_and_does_not_start_is_never_replaced_by_the_cpu_in_silence(monkeypatch, caplog):
    model = load_model("birds")
    if Detector(model).device != "cpu":
        pytest.skip("this computer has a GPU")
    monkeypatch.setitem(devices._SETUPS, "cuda", lambda options: ("CUDAExecutionProvider", {}))  # as if it had a driver
    with pytest.raises(InputError, match="CUDA cannot be used"):
        Detector(model, "cuda")
    detector = Detector(model)
    assert (detector.description, detector.session._enable_fallback) == ("CPU", False)
    assert "CUDA is not used" in caplog.text


def test_a_batch_gives_what_its_images_give_alone():
    detector = Detector(load_model("birds"), "cpu")
    images = [PICTURE, PICTURE[::-1], PICTURE[:, ::-1]]
    alone = detector(images, 0.3)
    detector.batch = 2
    for single, batched in zip(alone, detector(images, 0.3), strict=True):
        assert len(single) > 20
        assert np.allclose(single.boxes, batched.boxes, atol=0.01)


def test_batches_shrink_when_memory_runs_out(monkeypatch, request):
    expected = len(Detector(load_model("birds"), "cpu")([PICTURE], 0.3)[0])
    monkeypatch.setattr(session, "_MEMORY_SHARE", 48 * 1024**2 / psutil.virtual_memory().total)  # as on a small GPU
    session._limit_memory.cache_clear()
    request.addfinalizer(session._limit_memory.cache_clear)
    detector = Detector(load_model("birds"), "cpu")
    detector.batch = 16
    assert [len(found) for found in detector([PICTURE] * 16, 0.3)] == [expected] * 16
    assert detector.batch < 16


def test_half_precision_is_judged_by_the_birds():
    model = load_model("birds")
    (full,), (half,) = (Detector(model, "cpu", half=half)([PICTURE], model.card.threshold) for half in (False, True))
    assert same_birds(full, half)
    assert not same_birds(full, half[2:])
    assert not same_birds(full, Detections.of(half.boxes, half.scores, 1))


def test_a_vote_keeps_overlapping_neighbours_apart():
    pair = Detections.of([[0, 0, 20, 20], [8, 0, 28, 20]], [0.9, 0.8])
    birds, lost = vote([pair, pair.with_boxes(pair.boxes + 2)], "unanimous")
    assert birds.boxes.tolist() == [[1, 1, 21, 21], [9, 1, 29, 21]]
    assert len(lost) == 0
