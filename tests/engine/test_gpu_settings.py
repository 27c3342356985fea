"""What each GPU's provider is asked for. The hardware is absent, so only its presence is pretended."""

import onnxruntime as ort
import pytest

from bird_detector.detectors import devices


@pytest.fixture
def options(monkeypatch):
    monkeypatch.setattr(devices, "_built_with", lambda *_, **__: None)
    monkeypatch.setattr(ort, "cuda_version", "13.0", raising=False)
    return ort.SessionOptions()


def test_directml_has_no_memory_pattern_no_parallel_runs_and_the_strong_gpu(options):
    assert devices._directml(options)[1]["performance_preference"] == "high_performance"
    assert (options.enable_mem_pattern, options.execution_mode) == (False, ort.ExecutionMode.ORT_SEQUENTIAL)


def test_coreml_gets_an_ml_program(options):
    assert devices._coreml(options)[1] == {"ModelFormat": "MLProgram"}


def test_an_older_nvidia_driver_is_told_which_build_suits_it(options, monkeypatch):
    monkeypatch.setattr(devices, "_nvidia_driver", lambda: (12, 8))
    with pytest.raises(devices.DeviceUnavailable, match=r"onnxruntime-gpu<1\.27"):
        devices._cuda(options)


def test_nvidias_libraries_are_loaded_first_and_a_missing_one_is_named(options, monkeypatch):
    monkeypatch.setattr(devices, "_nvidia_driver", lambda: (13, 0))
    monkeypatch.setattr(ort, "preload_dlls", lambda: print("Failed to load libcudnn.so.9: not found"))
    with pytest.raises(devices.DeviceUnavailable, match=r"libcudnn\.so\.9 is missing"):
        devices._cuda(options)
