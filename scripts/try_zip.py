"""Install the plugin's zip into an empty profile, set up the engine and detect birds, all through ``qgis_process``.

    python scripts/try_zip.py ZIP QGIS_PROCESS

It needs only the standard library, and is meant for any system with any QGIS.
"""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

DRAW = "import sys, pathlib, bird_detector.imagery.simulate as s; s.write_colony(pathlib.Path(sys.argv[1]))"


def try_zip(archive: Path, qgis_process: str, folder: Path, variables: dict[str, str]) -> dict[str, Any]:
    """The results of the detection."""
    variables = {**variables, "QGIS_CUSTOM_CONFIG_PATH": str(folder)}
    plugins = folder / "profiles/default/python/plugins"
    with zipfile.ZipFile(archive) as files:
        files.extractall(plugins)

    def qgis(*arguments: str) -> bytes:
        return subprocess.run([qgis_process, *arguments], env=variables, stdout=subprocess.PIPE, check=True).stdout

    def run(algorithm: str, *parameters: str) -> dict[str, Any]:
        output = qgis("--json", "run", f"birddetector:{algorithm}", "--", *parameters)
        return json.loads(output[output.index(b"{") :])["results"]

    qgis("plugins", "enable", "bird_detector")
    python = run("setup")["PYTHON"]
    colony = folder / "colony.tif"
    subprocess.run([python, "-c", DRAW, colony], cwd=plugins / "bird_detector", check=True)
    return run("detect", f"INPUT={colony}", "MODEL=birds", f"OUTPUT={folder / 'birds.gpkg'}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="île aux oiseaux ", ignore_cleanup_errors=True) as scratch:
        results = try_zip(Path(sys.argv[1]), sys.argv[2], Path(scratch), dict(os.environ))
    print(json.dumps(results, indent=2))
    sys.exit(0 if results["COUNT"] else "No birds were found in the simulated colony.")
