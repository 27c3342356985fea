"""Starting the real QGIS application, off screen, to run code or tests inside it.

It is the one that scripts/install_qgis.py installs, unless BIRD_QGIS names the prefix of another, such as /usr.
"""

import importlib.util
import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INSIDE = Path(__file__).with_name("inside")
PREFIX = Path(os.environ.get("BIRD_QGIS") or ROOT / ".envs/qgis")
IS_CONDA = (PREFIX / "conda-meta").exists()

#: They keep QGIS from fetching its news and fonts.
QUIET_SETTINGS = r"""[core]
NewsFeed\httpsfeedqgisorg\disabled=true
httpsfeedqgisorg\disabled=true
[fonts]
downloadMissingFonts=false
"""
#: QGIS's Python has no pytest, and must stay as it is. These are pure Python, so it can borrow ours.
BORROWED = ("pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments")

_MAIN = """
import os, sys, traceback
from qgis.PyQt.QtCore import QTimer

def main():
    status = 1
    try:
        scope = {{"status": 0}}
        exec({code!r}, scope)
        status = scope["status"]
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    sys.__stdout__.flush()
    os._exit(status)

QTimer.singleShot(0, main)
"""


def build_zip(folder: Path) -> Path:
    command = [sys.executable, ROOT / "scripts/build_zip.py", folder]
    return Path(subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip())


def variables(folder: Path) -> dict[str, str]:
    """The environment of a QGIS whose profiles and temporary files are in this folder."""
    assert (PREFIX / "bin/qgis").exists(), f"There is no QGIS in {PREFIX}. Run scripts/install_qgis.py."
    (folder / "tmp").mkdir(parents=True, exist_ok=True)
    values = {name: value for name, value in os.environ.items() if not name.startswith(("BIRD_DETECTOR_", "PYTEST_"))}
    values |= {
        "PATH": os.pathsep.join([str(PREFIX / "bin"), os.environ["PATH"]]),
        "QT_QPA_PLATFORM": "offscreen",
        "DISPLAY": "",  # QGIS only checks that it is set
        "QGIS_CUSTOM_CONFIG_PATH": str(folder),
        "TMPDIR": str(folder / "tmp"),
        "XDG_CACHE_HOME": str(folder / "cache"),
        "LC_ALL": "C.UTF-8",
    }
    if IS_CONDA:  # what activating the environment would set
        values |= {
            "QGIS_PREFIX_PATH": str(PREFIX),
            "PYTHONPATH": str(PREFIX / "share/qgis/python"),
            "QT_PLUGIN_PATH": str(PREFIX / "plugins"),
            "PROJ_DATA": str(PREFIX / "share/proj"),
            "GDAL_DATA": str(PREFIX / "share/gdal"),
        }
    return values


def new_profile(folder: Path, plugin: Path | None = None) -> None:
    profile = folder / "profiles/default"
    (profile / "QGIS").mkdir(parents=True)
    settings = QUIET_SETTINGS + bool(plugin) * "[PythonPlugins]\nbird_detector=true\n"
    for version in "34":
        (profile / f"QGIS/QGIS{version}.ini").write_text(settings)
    if plugin:
        with zipfile.ZipFile(plugin) as archive:
            archive.extractall(profile / "python/plugins")


def run_code(folder: Path, code: str, *arguments: str, **more_variables: str) -> subprocess.CompletedProcess[str]:
    """Run the code once QGIS's window is up. What it leaves in ``status`` is the exit status."""
    script = folder / "main.py"
    script.write_text(_MAIN.format(code=code), encoding="utf-8")
    screen = [] if IS_CONDA else ["env", "--unset=TMPDIR", "QT_QPA_PLATFORM=xcb", "xvfb-run", "-a"]  # 3.22 needs one
    command = [*screen, PREFIX / "bin/qgis", "--nologo", "--noversioncheck", "--code", script.name, *arguments]
    return subprocess.run(
        command, cwd=folder, env=variables(folder) | more_variables, timeout=900,
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", errors="replace",
    )  # fmt: skip


def run_tests(folder: Path, file: str, **more_variables: str) -> None:
    """Run one file of ``inside/``. BIRD_QGIS_TESTS passes options to that pytest, such as ``-k name``."""
    borrowed = folder / "borrowed"
    borrowed.mkdir()
    for name in BORROWED:
        spec = importlib.util.find_spec(name)
        assert spec and spec.origin
        source = Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)
        (borrowed / source.name).symlink_to(source)
    options = [
        str(INSIDE / file), "-c", os.devnull, f"--rootdir={INSIDE}", f"--confcutdir={INSIDE}", "--tb=short",
        f"--basetemp={folder / 'données de test'}", "-p", "no:cacheprovider", "-p", "no:faulthandler",
        "--disable-plugin-autoload", "--disable-warnings", "--no-header",
        *os.environ.get("BIRD_QGIS_TESTS", "").split(),
    ]  # fmt: skip
    code = (
        f"import sys; sys.path.insert(0, {str(borrowed)!r}); sys.dont_write_bytecode = True\n"
        f"import pytest; status = int(pytest.main({options!r}))"
    )
    run = run_code(folder, code, PYTHONMALLOC="debug", **more_variables)  # so that using a freed object crashes
    print(run.stdout)
    assert run.returncode == 0, f"{file} failed inside QGIS: see the captured output"
