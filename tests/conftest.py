import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # for the tests that import ONNX Runtime themselves
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real surveys."""
    folder = Path(os.environ.get("BIRD_DATA") or Path(__file__).parents[2] / "shared" / "data")
    if not (folder / "tern-colony" / "colony.tif").exists():
        pytest.skip(f"BIRD_DATA has no real surveys ({folder})")
    return folder


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BIRD_DETECTOR_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
