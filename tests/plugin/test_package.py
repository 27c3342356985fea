"""The zip meets the rules of QGIS's plugin repository, and the translations are complete."""

import configparser
import json
import runpy
import shutil
import string
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from plugin.real_qgis import ROOT

from bird_detector.spec.install import version

TOOLS = Path(sys.executable).parent
translations = runpy.run_path(str(ROOT / "scripts/translations.py"))


def files_in(archive: Path) -> set[str]:
    with zipfile.ZipFile(archive) as opened:
        return {name for name in opened.namelist() if not name.endswith("/")}


@pytest.fixture(scope="module")
def unpacked(plugin_zip, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked")
    shutil.unpack_archive(plugin_zip, folder)
    return folder / "bird_detector"


def test_zip_has_one_folder_with_the_models_and_nothing_forbidden(plugin_zip):
    names = files_in(plugin_zip)
    assert plugin_zip.stat().st_size < 25_000_000
    assert {name.split("/")[0] for name in names} == {"bird_detector"}
    wanted = ["__init__.py", "LICENSE", "pyproject.toml", "models/birds.onnx", "i18n/bird_detector_fr.qm"]
    assert {f"bird_detector/{name}" for name in wanted} <= names
    assert not [name for name in names if name.endswith((".pyc", ".so", ".dll", ".exe")) or "/." in name]


def test_metadata_is_complete(unpacked):
    config = configparser.ConfigParser()
    config.read(unpacked / "metadata.txt", encoding="utf-8")
    metadata = config["general"]
    for key in "name", "description", "about", "author", "email", "repository", "tracker", "homepage", "tags":
        assert metadata[key]
    assert (unpacked / metadata["icon"]).is_file()
    assert metadata["version"] == version()
    assert (metadata["hasProcessingProvider"], metadata["qgisMaximumVersion"]) == ("yes", "4.99")


@pytest.mark.skipif(not shutil.which("zip"), reason="pb_tool needs the zip program")
def test_pb_tool_packs_the_same_files(plugin_zip, tmp_path):
    for entry in ROOT.iterdir():
        if entry.name not in ("build", "bird_detector.zip"):
            (tmp_path / entry.name).symlink_to(entry)
    subprocess.run([TOOLS / "pb_tool", "zip", "--quick", "--no-docs"], cwd=tmp_path, input=b"", check=True)
    assert files_in(tmp_path / "bird_detector.zip") == files_in(plugin_zip)


def test_bandit_finds_nothing(unpacked):
    """One finding blocks a release. Bandit takes NumPy's generator for Python's if it is named ``random``."""
    command = [TOOLS / "bandit", "-qr", ".", "--format=custom", "--msg-template={relpath}:{line} {test_id} {msg:.50}"]
    scan = subprocess.run(command, cwd=unpacked, capture_output=True, text=True)
    assert scan.returncode == 0, scan.stdout


def test_detect_secrets_finds_nothing(unpacked):
    command = [TOOLS / "detect-secrets", "scan", "--all-files", "--no-verify", "."]
    scan = subprocess.run(command, cwd=unpacked, capture_output=True, check=True)
    assert json.loads(scan.stdout)["results"] == {}


@pytest.mark.parametrize("catalogue", translations["catalogues"]().values(), ids=lambda path: path.name)
def test_translations_are_complete_and_compiled(catalogue, tmp_path):
    def blanks(text):
        return [part[1:] for part in string.Formatter().parse(text) if part[1] is not None]

    known = translations["read"](catalogue)
    missing = [text for text in translations["source_texts"]() if not known.get(text)]
    assert missing == [], "Run scripts/translations.py, translate what it lists, and run it again."
    assert [text for text, translated in known.items() if blanks(text) != blanks(translated)] == []
    translations["compile_catalogue"](catalogue, tmp_path / "fresh.qm")
    assert (tmp_path / "fresh.qm").read_bytes() == catalogue.with_suffix(".qm").read_bytes(), "Run translations.py."
