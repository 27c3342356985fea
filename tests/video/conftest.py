"""QGIS's Python loads this file too, so the engine is imported late."""

import pytest


def _film(tmp_path_factory, name, **encoder):
    from video.camera import film

    return film(tmp_path_factory.mktemp("clips") / name, **encoder)


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    return _film(tmp_path_factory, "clip.mp4")


@pytest.fixture(scope="session")
def broadcast(tmp_path_factory):
    return _film(tmp_path_factory, "live.ts", bf="0", g="5")
