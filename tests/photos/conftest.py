import functools
import itertools

import pytest
from photos.flights import PLAN, decode_spots, ground
from scenery import write_exact_model

import bird_detector
from benchmarks.missions import fly
from bird_detector.detectors.layouts import LAYOUTS, Layout


@pytest.fixture(scope="module")
def spots(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(LAYOUTS, "spots", Layout(decode_spots))
        yield write_exact_model(tmp_path_factory.mktemp("model") / "spots.onnx", layout="spots", overlap=64)


@pytest.fixture
def count(spots, tmp_path):
    """``photos`` with that model, to a new survey each time."""
    numbers = itertools.count()
    run = functools.partial(bird_detector.photos, model=spots, device="cpu")
    return lambda folder, output=None, **options: run(folder, output or tmp_path / f"{next(numbers)}.gpkg", **options)


@pytest.fixture(scope="session")
def mission(tmp_path_factory):
    """The usual one: its folder, its truth and the birds."""
    folder, (scene, birds) = tmp_path_factory.mktemp("mission") / "Île", ground()
    return folder, fly(scene, PLAN, folder), birds
