"""The package, installed as users install it, away from the checkout."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from scenery import table

from bird_detector.imagery.simulate import write_colony

ROOT = Path(__file__).parents[1]
UV = [sys.executable, "-m", "uv"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_detect_works_with_the_bundled_models(tmp_path, source):
    if source == "wheel":
        subprocess.run([*UV, "build", "-q", "-o", tmp_path, ROOT], check=True)
        (package,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    home = tmp_path / "env"
    venv.create(home)
    scripts, site = (sysconfig.get_path(name, vars={"base": home}) for name in ("scripts", "purelib"))
    subprocess.run([*UV, "pip", "install", "-q", "--no-cache", "--no-deps", "--python", home, package], check=True)
    Path(site, "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    drawn = write_colony(tmp_path / "colony.tif")
    for model in ("birds", "west-african-seabirds"):
        command = [shutil.which("bird-detector", path=scripts), "detect", "colony.tif", "-o", f"{model}.gpkg"]
        subprocess.run([*command, "--model", model], cwd=tmp_path, check=True)
        assert len(table(tmp_path / f"{model}.gpkg")) == pytest.approx(len(drawn), rel=0.1)
