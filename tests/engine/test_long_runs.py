"""Runs that are killed, orphaned, short of disk or spread over a cluster."""

import contextlib
import json
import logging
import os
import sqlite3
import subprocess
import sys

import numpy as np
import pytest
from affine import Affine
from scenery import ORIGIN, table, write_raster

from bird_detector import InputError, detect
from bird_detector.imagery.simulate import draw_colony
from bird_detector.pipelines.journal import journal_path
from bird_detector.spec.messages import PROGRESS, log

OPTIONS = {"tile": 256, "overlap": 160, "bird_size": "25px"}


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    path = tmp_path_factory.mktemp("large") / "ortho.tif"
    return write_raster(path, np.tile(draw_colony()[0], (2, 2, 1)), transform=ORIGIN @ Affine.scale(0.5), tiled=True)


@pytest.fixture(scope="module")
def expected(large):
    return table(detect(large, large.with_suffix(".gpkg"), **OPTIONS).output)


@pytest.fixture(autouse=True)
def own_journal(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("BIRD_DETECTOR_CACHE", str(tmp_path_factory.mktemp("journal")))


def start(ortho, output, prelude=""):
    program = f"from bird_detector import cli; from bird_detector.pipelines import journal; {prelude}\ncli.main()"
    options = [f"--{name.replace('_', '-')}={value}" for name, value in OPTIONS.items()]
    command = [sys.executable, "-c", program, "--json", "detect", ortho, "-o", output, "--overwrite", *options]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def read_until(process, fraction):
    assert any(json.loads(line).get("fraction", 0) > fraction for line in process.stdout)


def kill_midway(ortho, output):
    with start(ortho, output, "journal.SAVE_EVERY_S = 0.05") as process:
        read_until(process, 0.4)
        process.kill()


def test_a_killed_run_resumes_and_gives_the_same_layer(large, expected, tmp_path, caplog):
    kill_midway(large, tmp_path / "b.gpkg")
    assert not list(tmp_path.iterdir())
    with caplog.at_level(logging.INFO):
        detect(large, tmp_path / "other.fgb", **OPTIONS, nms_iou=0.4)
        assert "Carrying on" not in caplog.text
        detect(large, tmp_path / "b.gpkg", **OPTIONS)
        assert "Carrying on" in caplog.text
    assert len(expected) > 500
    assert table(tmp_path / "b.gpkg").equals(expected)
    with contextlib.closing(sqlite3.connect(journal_path())) as database:
        assert database.execute("SELECT count(*) FROM windows").fetchone() == (0,)


def test_changed_imagery_starts_afresh(large, tmp_path, caplog):
    kill_midway(large, tmp_path / "b.gpkg")
    os.utime(large)
    with caplog.at_level(logging.INFO):
        detect(large, tmp_path / "b.gpkg", **OPTIONS)
    assert "Wrote" in caplog.text
    assert "Carrying on" not in caplog.text


def test_the_engine_ends_when_nobody_listens(large, tmp_path):
    with start(large, tmp_path / "b.gpkg") as process:
        read_until(process, 0.1)
        process.stdout.close()
        assert process.wait() == 1
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on file size to set")
@pytest.mark.parametrize("extension", ["gpkg", "shp", "geojson", "fgb", "csv"])
def test_a_full_disk_leaves_the_old_output_alone(large, tmp_path, extension):
    output = tmp_path / f"b.{extension}"
    output.write_text("the old one")
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))"
    with start(large, output, limit) as process:
        messages = [json.loads(line) for line in process.stdout]
    assert process.returncode == 1
    assert "could not be written" in next(message["text"] for message in messages if message["type"] == "error")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(output.name, "the old one")]


def test_a_cluster_gives_the_same_layer_though_a_worker_is_killed(large, expected, tmp_path, caplog):
    import psutil
    from distributed import LocalCluster

    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        victims = [psutil.Process(cluster.workers[0].pid)]

        def kill_once(record):
            if getattr(record, "fraction", 0) > 0.3 and victims:
                victims.pop().kill()
            return True

        log.addFilter(kill_once)
        try:
            with caplog.at_level(PROGRESS, log.name):
                detect(large, tmp_path / "b.gpkg", **OPTIONS, scheduler=cluster.scheduler_address)
        finally:
            log.removeFilter(kill_once)
    assert not victims
    assert table(tmp_path / "b.gpkg").equals(expected)


def test_an_address_that_is_no_scheduler_is_refused(large, tmp_path):
    with pytest.raises(InputError, match="No Dask scheduler"):
        detect(large, tmp_path / "b.gpkg", scheduler="nonsense://127.0.0.1:1")
