import pytest
from video.camera import film


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    return film(tmp_path_factory.mktemp("clips") / "clip.mp4")


@pytest.fixture(scope="session")
def broadcast(tmp_path_factory):
    return film(tmp_path_factory.mktemp("clips") / "live.ts", bf="0", g="5")
