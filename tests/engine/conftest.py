import pytest
from scenery import decode_painted, paint, write_exact_model, write_raster

from bird_detector.detectors.layouts import LAYOUTS, Layout


@pytest.fixture(scope="module")
def exact(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(LAYOUTS, "painted", Layout(decode_painted))
        yield write_exact_model(tmp_path_factory.mktemp("model") / "exact.onnx")


@pytest.fixture
def three():
    return [(10, 20, 30, 32), (100, 90, 120, 110), (250, 150, 262, 180)]


@pytest.fixture
def ortho(tmp_path, three):
    return write_raster(tmp_path / "ortho.tif", paint(300, 200, three))
