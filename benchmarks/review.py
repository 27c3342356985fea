"""How quickly the review panel answers, in the real QGIS, on the tern colony: ``python -m benchmarks.review``.

Each time runs from the key until the panel is painted. The map draws in other threads meanwhile.
"""

import os
import runpy
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
COLONY = Path(os.environ.get("BIRD_DATA", ROOT.parent / "shared/data"), "tern-colony/colony.tif")
MARK = "measured: "


def inside(survey: str) -> None:
    from qgis.core import QgsProject, QgsVectorLayer
    from qgis.PyQt.QtCore import Qt
    from qgis.PyQt.QtTest import QTest
    from qgis.utils import iface, plugins

    def measure(name: str, work: Callable[[], object], times: int = 10, pause_ms: int = 300) -> None:
        walls, cpus = [], []
        for _ in range(times):
            QTest.qWait(pause_ms)
            wall, cpu = time.perf_counter(), time.thread_time()
            work()
            entry.panel.grab()  # off screen, nothing else makes it paint
            walls.append(time.perf_counter() - wall)
            cpus.append(time.thread_time() - cpu)
        figures = f"{statistics.median(walls):8.3f}{max(walls):8.3f}{statistics.median(cpus):8.3f}{max(cpus):8.3f}"
        print(f"{MARK}{name:<44}{figures}", file=sys.__stdout__, flush=True)

    def key(which: Qt.Key) -> Callable[[], None]:
        return lambda: QTest.keyClick(entry.panel.gallery, which)

    def reject_page() -> None:
        panel.gallery.selectAll()
        key(Qt.Key.Key_X)()

    iface.mainWindow().resize(1920, 1080)
    layer = QgsProject.instance().addMapLayer(QgsVectorLayer(f"{survey}|layername=birds", "birds", "ogr"))
    entry = plugins["bird_detector"].menu.review
    print(f"{MARK}{'seconds':<44}  median   worst     CPU   worst", file=sys.__stdout__)
    measure(f"open the panel on {layer.featureCount():,} birds", entry.open, 1, 1000)
    panel = entry.panel
    QTest.qWait(500)
    birds = len(panel.gallery.page)
    measure(f"a page of {birds} birds, none read ahead", key(Qt.Key.Key_PageDown), pause_ms=0)
    measure("a page after a look at the last", key(Qt.Key.Key_PageDown), 4, 1500)
    measure("another filter, with its first page", lambda: panel.filters.highest.stepDown())
    panel.gallery.step_past(())
    measure("name a bird with a new species", lambda: panel.names.give(f"Tern {len(panel.names.keys)}"), 3)
    measure("confirm a bird", key(Qt.Key.Key_Return))
    measure("reject a bird", key(Qt.Key.Key_X))
    measure("name a bird", key(Qt.Key.Key_1))
    measure("undo", lambda: (layer.undoStack().undo(), panel.birds.catch_up()))
    measure("reject a page, and show the next", reject_page, 3, 1500)
    measure("move the slider", lambda: panel.threshold.slider.setValue(panel.threshold.slider.value() + 1))

    panel.tabs.setCurrentWidget(panel.plots)
    panel.plots.draw.click()
    while panel.runner.job is not None:
        QTest.qWait(100)
    measure("check a plot, save, and show the next", key(Qt.Key.Key_Space))


def main() -> None:
    real_qgis = runpy.run_path(str(ROOT / "tests/plugin/real_qgis.py"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        survey = folder / "colony.gpkg"
        subprocess.run([sys.executable, "-m", "bird_detector", "detect", COLONY, "-o", survey], check=True)
        real_qgis["new_profile"](folder, real_qgis["build_zip"](folder))
        code = f"import runpy; runpy.run_path({__file__!r})['inside']({str(survey)!r})"
        run = real_qgis["run_code"](folder, code, BIRD_DETECTOR_PYTHON=sys.executable)
    lines = [line.removeprefix(MARK) for line in run.stdout.splitlines() if line.startswith(MARK)]
    print(run.stdout if run.returncode else "\n".join(lines))
    sys.exit(run.returncode)


if __name__ == "__main__":
    main()
