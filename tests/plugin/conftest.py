from pathlib import Path

import pytest
from plugin import real_qgis

collect_ignore = ["inside"]  # those run inside QGIS


@pytest.fixture(scope="session")
def plugin_zip(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return real_qgis.build_zip(tmp_path_factory.mktemp("dist"))
