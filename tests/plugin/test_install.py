"""From an empty profile to birds and back, with real downloads."""

import runpy
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from plugin import real_qgis, servers

from bird_detector.imagery.simulate import write_colony
from bird_detector.plugin.engine import needs, uv_wheel

QGIS_PROCESS = str(max(real_qgis.PREFIX.glob("bin/qgis_process*"), default=""))  # on Debian 12, only the .bin works
SAME_PYTHON = {"UV_PYTHON_SEARCH_PATH": str(Path(sys.executable).resolve().parent)}


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    """They suit the Python that runs the tests, which ``SAME_PYTHON`` makes set-up find."""
    folder = tmp_path_factory.mktemp("wheels") / "roues à part"
    wanted = [*needs.requirements("cpu", []), "uv=={}.{}.*".format(*uv_wheel.TESTED_SERIES)]
    subprocess.run([sys.executable, "-m", "pip", "download", "--quiet", "--dest", folder, *wanted], check=True)
    return folder


def qgis_packages():
    folders = [*real_qgis.PREFIX.glob("lib/python3*/*-packages"), *Path.home().glob(".local/lib/python3*")]
    files = (file for folder in folders for file in folder.rglob("*") if "__pycache__" not in file.parts)
    return {file: file.stat().st_mtime for file in files if file.is_file()}


def test_zip_to_birds_under_qgis_process(plugin_zip, tmp_path):
    try_zip = runpy.run_path(str(real_qgis.ROOT / "scripts/try_zip.py"))["try_zip"]
    results = try_zip(plugin_zip, QGIS_PROCESS, tmp_path, real_qgis.variables(tmp_path))
    assert results["COUNT"] > 100
    assert Path(results["OUTPUT"]) == tmp_path / "birds.gpkg"


def test_a_killed_setup_leaves_no_process_and_no_engine(plugin_zip, wheels, tmp_path):
    real_qgis.new_profile(tmp_path, plugin_zip)
    variables, stalled = real_qgis.variables(tmp_path) | SAME_PYTHON, tmp_path / "stalled"
    subprocess.run([QGIS_PROCESS, "plugins", "enable", "bird_detector"], env=variables, capture_output=True)
    run = [QGIS_PROCESS, "run"]
    with servers.serve(servers.index(wheels, stalled)) as address:
        qgis = psutil.Popen([*run, "birddetector:setup", f"--INDEX={address}/stall/simple"], env=variables)
        while not stalled.exists():
            assert qgis.poll() is None
            time.sleep(0.1)
        children = qgis.children(recursive=True)
        assert "uv" in [child.name() for child in children]
        qgis.kill()
        _, alive = psutil.wait_procs(children, timeout=30)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []

    detect = subprocess.run([*run, "birddetector:detect", "--INPUT=a.tif", "--OUTPUT=b.gpkg"], env=variables, text=True,
                            capture_output=True)  # fmt: skip
    assert "not installed yet" in detect.stderr
    subprocess.run([*run, "birddetector:setup", f"--WHEELS={wheels}"], env=variables, check=True)
    assert len(list(tmp_path.glob("profiles/default/bird_detector_engine/env-*"))) == 1


def test_the_whole_life_of_the_plugin_in_the_qgis_window(plugin_zip, wheels, tmp_path):
    folder = tmp_path / "Zoë Núñez" / "profils été"
    real_qgis.new_profile(folder)
    write_colony(tmp_path / "colony.tif")
    before = qgis_packages()
    with (
        servers.serve(servers.index(wheels, tmp_path / "stalled")) as index,
        servers.serve(servers.Handler) as refusing,
    ):
        real_qgis.run_tests(
            folder, "test_life.py", TEST_ZIP=str(plugin_zip), TEST_COLONY=str(tmp_path), TEST_INDEX=index,
            TEST_REFUSING=refusing, TEST_LOGIN=servers.PROXY_LOGIN, **SAME_PYTHON,
        )  # fmt: skip
    assert qgis_packages() == before
