"""Whatever befalls a run of any tool, nothing that existed is lost, and nothing partial is left."""

import contextlib
import dataclasses
import os
import shutil
import signal
import sqlite3
import subprocess
import sys

import numpy as np
import pytest
import rasterio
from affine import Affine
from photos.flights import ground, plan
from scenery import ORIGIN, table, write_raster
from video.camera import SCENE, film

from benchmarks.missions import fly
from bird_detector import BirdDetectorError, InputError, detect
from bird_detector.cli import main
from bird_detector.imagery.simulate import draw_colony
from bird_detector.pipelines.journal import journal_path
from bird_detector.spec.tools import all_tools
from bird_detector.storage import outputs
from bird_detector.storage.outputs import check_output, staged

#: Inputs are in the parent folder, and the first output follows -o.
JOBS = {
    "detect": "../ortho.tif -o birds.shp",
    "photos": "../flight --mosaic mosaic.tif --photo-table photos.csv -o birds.gpkg",
    "video": "../clip.mp4 --method motion --annotated marked.mp4 -o birds.csv",
    "import-model": "birds -o model.onnx",
    "train": "../ortho.tif --labels ../labels.gpkg --steps 1 --batch 1 --device cpu -o model.onnx",
    "evaluate": "../survey.gpkg --truth ../labels.gpkg --matches matches.gpkg -o accuracy.json",
    "species": "../survey.gpkg --labels ../labels.gpkg --save-classifier site.classifier -o named.gpkg",
    "sample": "../survey.gpkg -o plots.gpkg",
    "count": "../survey.gpkg -o counts.csv",
    "colonies": "../survey.gpkg -o colonies.gpkg",
    "change": "../survey.gpkg ../later.gpkg -o change.gpkg",
    "export": "../survey.gpkg -o agency.zip",
    "report": "../survey.gpkg --pdf report.pdf -o report.html",
}
#: The process dies when its work is written, and not yet in place.
KILLED_AT_THE_END = """
import os, signal, sys
from bird_detector.cli import main
def hook(event, paths):
    if event == "os.rename" and os.path.dirname(paths[1]) == os.getcwd():
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(hook)
main()
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    pixels, grid = draw_colony()[0][300:812, 600:1112], ORIGIN @ Affine.scale(0.5)
    ortho = write_raster(folder / "ortho.tif", pixels, transform=grid, tiled=True, compress="deflate")
    birds = table(detect(ortho, folder / "survey.gpkg", site="Island", date="2024-05-01").output)
    detect(ortho, folder / "later.gpkg", site="Island", date="2025-05-01")
    birds[["geometry"]].assign(species=np.resize(["Royal Tern", "Gull"], len(birds))).to_file(folder / "labels.gpkg")
    fly(ground()[0], plan(lines=1, photos=2), folder / "flight")
    film(folder / "clip.mp4", dataclasses.replace(SCENE, seconds=3))
    return folder


@pytest.fixture
def folder(site, tmp_path, monkeypatch):
    """An empty working folder, beside a copy of the inputs."""
    shutil.copytree(site, tmp_path, dirs_exist_ok=True)
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path / "out")
    monkeypatch.setenv("BIRD_DETECTOR_CACHE", str(tmp_path / "cache"))
    return tmp_path / "out"


def run(capsys, tool, *more):
    """The exit status, and the error."""
    with pytest.raises(SystemExit) as stop:
        main([tool, *JOBS[tool].split(), *more])
    return stop.value.code, capsys.readouterr().err.partition("Error: ")[2]


def contents(folder, pattern="*"):
    """Less the note by which ``video`` says that a run did not finish."""
    paths = (path for path in folder.glob(pattern) if not path.name.endswith("-UNFINISHED.txt"))
    return {path.name: path.is_file() and path.read_bytes() for path in paths}


@contextlib.contextmanager
def files_limited_to(size):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_every_tool_that_writes_is_tried():
    assert set(JOBS) == {tool.command for tool in all_tools()} - {"doctor"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGKILL, and no limit on file size to set")
@pytest.mark.parametrize("tool", JOBS)
def test_a_killed_run_and_a_full_disk_leave_the_earlier_result(folder, capsys, tool):
    assert run(capsys, tool) == (0, "")
    before = contents(folder)
    command = [sys.executable, "-c", KILLED_AT_THE_END, tool, *JOBS[tool].split(), "--overwrite"]
    assert subprocess.run(command, capture_output=True).returncode == -signal.SIGKILL
    assert contents(folder, "[!.]*") == before

    with files_limited_to(max(map(len, before.values())) * 3 // 4):
        status, error = run(capsys, tool, "--overwrite")
    assert (status, "free" in error.lower()) == (1, True), error
    assert contents(folder, "[!.]*") == before
    with staged(folder / "next.csv") as fresh:
        fresh.touch()
    assert contents(folder).keys() == {*before, "next.csv"}  # what the killed run left has gone


@pytest.mark.parametrize("tool", [tool for tool in JOBS if tool != "video"])  # which takes a new name as it starts
def test_of_two_jobs_with_one_output_the_later_leaves_the_earlier_alone(folder, capsys, monkeypatch, tool):
    name, clear = JOBS[tool].split()[-1], outputs._clear_abandoned

    def finish_the_other_job(parent):
        if parent == folder and not (folder / name).exists():
            (folder / name).write_bytes(b"the other job's")
        clear(parent)

    monkeypatch.setattr(outputs, "_clear_abandoned", finish_the_other_job)  # it is called as writing begins
    status, error = run(capsys, tool)
    # photos draws its mosaic first, so the other's survey is there before its own is begun
    expected, cause = (2, "already exists") if tool == "photos" else (1, "Another job")
    assert (status, cause in error) == (expected, True)
    assert contents(folder) == {name: b"the other job's"}


@pytest.mark.parametrize("tool", ["detect", "train", "species"])
def test_a_lost_sector_in_the_imagery_stops_the_tools_that_depend_on_it(folder, capsys, tool):
    with rasterio.open("../ortho.tif") as raster:
        block = int(raster.get_tag_item("BLOCK_OFFSET_1_1", "TIFF", bidx=1))
    with (folder.parent / "ortho.tif").open("r+b") as file:
        file.seek(block + 20_000)
        file.write(bytes(512))
    status, error = run(capsys, tool)
    assert (status, "ortho.tif is damaged" in error) == (2, True)
    assert contents(folder) == {}


@pytest.mark.parametrize(
    "lock", ["BEGIN IMMEDIATE", "BEGIN EXCLUSIVE", "PRAGMA journal_mode = WAL; PRAGMA user_version"]
)
def test_a_geopackage_is_not_replaced_while_another_program_has_it(folder, lock):
    path = shutil.copy(folder.parent / "survey.gpkg", folder)
    path = check_output(path, ["gpkg"], overwrite=True)
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.executescript(lock)
        with pytest.raises(InputError, match="open in another program"), staged(path) as fresh:
            fresh.write_text("new")
    assert len(table(check_output(path, ["gpkg"], overwrite=True))) > 20


def test_a_shapefile_is_replaced_with_all_its_files_or_not_at_all(folder):
    for ending in "shp", "dbf", "prj", "qix":
        (folder / f"b.{ending}").write_text("old")
    (folder / "b.shx").mkdir()  # a file cannot take its place, as on Windows that of one that is open
    before = contents(folder)

    def write():
        with staged(folder / "b.shp") as fresh:
            for ending in ".shp", ".dbf", ".shx":
                fresh.with_suffix(ending).write_text("new")

    with pytest.raises(BirdDetectorError, match="could not be written"):
        write()
    assert contents(folder) == before
    (folder / "b.shx").rmdir()
    write()
    assert contents(folder) == dict.fromkeys(["b.shp", "b.dbf", "b.shx"], b"new")


def test_a_table_is_not_lost_to_a_shapefile_of_its_name(folder):
    (folder / "b.dbf").write_text("field notes")
    with pytest.raises(InputError, match=r"b\.dbf already exists"):
        check_output("b.shp", ["shp"], overwrite=False)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_a_replaced_file_stays_private_and_behind_its_link(folder):
    (real := folder.parent / "nests.csv").touch(0o600)
    (link := folder / f"{'n' * 250}.csv").symlink_to(real)
    with staged(check_output(link, ["csv"], overwrite=True)) as fresh:
        fresh.write_text("new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_the_unfinished_files_of_a_running_job_are_left_alone(folder):
    theirs = folder / f".unfinished-{outputs._COMPUTER}-{os.getppid()}-0000"
    theirs.mkdir()
    with staged(folder / "b.csv") as fresh:
        fresh.touch()
    assert theirs.exists()


def test_a_damaged_journal_costs_no_birds_and_is_made_anew(folder, capsys):
    journal_path().parent.mkdir()
    journal_path().write_bytes(b"not a database" * 99)
    assert run(capsys, "detect") == (0, "")
    assert len(table(folder / "birds.shp")) == len(table(folder.parent / "survey.gpkg"))
    assert not journal_path().exists()
