"""What the plugin costs in the real QGIS: ``python -m benchmarks.qgis [ORTHOMOSAIC]``.

It measures the time to load the plugin, QGIS's overhead on a detection, the longest that the window is frozen during
set-up and during a run, and the time that Cancel takes. BIRD_QGIS picks another QGIS, as it does for the tests.
"""

import os
import runpy
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
COLONY = Path(os.environ.get("BIRD_DATA", ROOT.parent / "shared/data"), "tern-colony/colony.tif")
MARK = "measured: "


def report(name: str, seconds: float) -> None:
    print(f"{MARK}{name:<46}{seconds:7.3f} s", file=sys.__stdout__, flush=True)


def load_plugin(name: str) -> None:
    from qgis import utils

    start, start_cpu = time.perf_counter(), time.thread_time()
    assert utils.loadPlugin("bird_detector") and utils.startPlugin("bird_detector")
    report(name, time.perf_counter() - start)
    report("  of which processor time", time.thread_time() - start_cpu)


def run_in_dialog(algorithm: str, parameters: dict[str, str], cancel_at: float | None = None) -> None:
    """Press Run, and beat a timer in the main thread until the dialog is done."""
    from qgis import processing
    from qgis.PyQt.QtCore import QEventLoop, QTimer
    from qgis.PyQt.QtWidgets import QProgressBar

    dialog = processing.createAlgorithmDialog(f"birddetector:{algorithm}", parameters)
    dialog.show()
    loop, timer, beats, cancelled = QEventLoop(), QTimer(interval=10), [time.perf_counter()], []

    def beat() -> None:
        beats.append(time.perf_counter())
        if cancel_at and not cancelled and dialog.findChild(QProgressBar).value() >= cancel_at:
            cancelled.append(beats[-1])
            dialog.cancelButton().click()
        if dialog.runButton().isEnabled():
            loop.quit()

    timer.timeout.connect(beat)
    dialog.runButton().click()
    timer.start()
    loop.exec()
    timer.stop()
    assert bool(dialog.results()) != bool(cancel_at), "The run failed, or ended before it could be cancelled."
    if cancelled:
        report("Cancel, until the dialog is free", beats[-1] - cancelled[0])
    else:
        report(f"{algorithm} in its dialog", beats[-1] - beats[0])
        report("  longest freeze of the window", max(beats[i + 1] - beats[i] for i in range(len(beats) - 1)))
    dialog.close()


def inside_qgis(raster: str) -> None:
    load_plugin("loading the plugin")
    run_in_dialog("setup", {"DEVICE": "cpu"})
    run_in_dialog("detect", {"INPUT": raster})
    run_in_dialog("detect", {"INPUT": raster}, cancel_at=20)


def main() -> None:
    raster = Path(sys.argv[1] if sys.argv[1:] else COLONY).absolute()
    qgis = runpy.run_path(str(ROOT / "tests/plugin/real_qgis.py"))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        qgis["new_profile"](folder, qgis["build_zip"](folder))
        for settings in folder.glob("profiles/default/QGIS/*.ini"):  # so that it is loaded under the clock
            settings.write_text(qgis["QUIET_SETTINGS"])
        for call in "['load_plugin']('loading the plugin for the first time')", f"['inside_qgis']({str(raster)!r})":
            run = qgis["run_code"](folder, f"import runpy; runpy.run_path({__file__!r}){call}")
            lines = [line.removeprefix(MARK) for line in run.stdout.splitlines() if line.startswith(MARK)]
            print(run.stdout if run.returncode else "\n".join(lines), flush=True)
        python = next(folder.glob("profiles/default/bird_detector_engine/env-*/bin/python"))
        start = time.perf_counter()
        command = [python, "-m", "bird_detector", "detect", raster, "-o", folder / "birds.gpkg"]
        subprocess.run(command, cwd=ROOT, env={"XDG_CACHE_HOME": f"{folder}/fresh"}, capture_output=True, check=True)
        print(f"{'detect on the command line, with that engine':<46}{time.perf_counter() - start:7.3f} s")


if __name__ == "__main__":
    main()
