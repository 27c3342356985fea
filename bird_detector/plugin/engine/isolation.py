"""The environment variables of a child process: the user's, without anything that QGIS set for itself.

The folder layouts are those of QGIS's packaging: OSGeo4W on Windows, which the standalone installer uses too, and
the application bundle on macOS. This module needs no QGIS, so that they can be tested on any system.
"""

from __future__ import annotations

import ntpath
import posixpath
import re
from collections.abc import Mapping

_QGIS_OWN = re.compile(
    r"(PYTHON|GDAL_|OGR_|CPL_|VSI_|PROJ_|GEOTIFF_|QT_|QGIS_|OSGEO4W_|O4W_|DYLD_).*"
    r"|LD_LIBRARY_PATH|LD_PRELOAD|PIP_USER|PIP_TARGET|PIP_PREFIX|VIRTUAL_ENV|CONDA_PREFIX|__PYVENV_LAUNCHER__",
    re.IGNORECASE,
)


def installation(variables: Mapping[str, str], platform: str, executable: str) -> str:
    """The folder that holds QGIS and nothing else. On Linux there is none: QGIS shares /usr with the system."""
    if platform == "win32":
        return variables.get("OSGEO4W_ROOT") or variables.get("CONDA_PREFIX", "")
    bundle, found, _ = executable.partition(".app/Contents/")
    return f"{bundle}.app" if found else ""


def isolated(variables: Mapping[str, str], platform: str, executable: str) -> dict[str, str]:
    """Drop QGIS's settings by name, and any other path into its folder, such as its DLLs and its certificates."""
    paths = ntpath if platform == "win32" else posixpath
    root = installation(variables, platform, executable)

    def folder(path: str) -> str:
        return paths.normcase(paths.normpath(path)) + paths.sep

    kept = {}
    for name, value in variables.items():
        parts = [part for part in value.split(paths.pathsep) if not (root and folder(part).startswith(folder(root)))]
        if parts and not _QGIS_OWN.fullmatch(name):
            kept[name] = paths.pathsep.join(parts)
    return {**kept, "PYTHONUTF8": "1"}
