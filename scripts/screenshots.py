"""Follow docs/tutorial.md in the real QGIS, on the simulated colony, and save its pictures into docs/images."""

import runpy
import sys
import tempfile
from pathlib import Path

from bird_detector.imagery.simulate import write_colony

ROOT = Path(__file__).resolve().parents[1]

IN_QGIS = """
import os
from qgis import processing
from qgis.core import QgsProject
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QDockWidget, QToolBar, QWidget
from qgis.utils import iface, plugins

window = iface.mainWindow()
window.resize(1280, 860)
window.findChild(QDockWidget, "Browser").hide()
for bar in window.findChildren(QToolBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
    bar.setVisible(bar.objectName() in ("mFileToolBar", "mMapNavToolBar", "mPluginToolBar"))

def shoot(widget, name):
    iface.messageBar().clearWidgets()
    QTest.qWait(1000)
    iface.mapCanvas().waitWhileRendering()
    QTest.qWait(500)
    widget.grab().save(os.path.join(os.environ["PICTURES"], name), quality=80)

def press(name):
    panel.findChild(QWidget, name).click()
    while panel.runner.job is not None:
        QTest.qWait(50)

raster = iface.addRasterLayer(os.path.abspath("colony.tif"), "colony")
dialog = processing.createAlgorithmDialog("birddetector:detect", {"INPUT": raster.id(), "OUTPUT": "birds.gpkg"})
dialog.show()
dialog.resize(900, 760)
shoot(dialog, "detect.jpg")
dialog.close()

processing.runAndLoadResults("birddetector:detect", {"INPUT": raster, "OUTPUT": os.path.abspath("birds.gpkg")})
birds = next(layer for layer in QgsProject.instance().mapLayers().values() if layer is not raster)
iface.setActiveLayer(birds)
entry = plugins["bird_detector"].menu.review
entry.action.trigger()
panel = entry.panel
QTest.keyClicks(panel.findChild(QWidget, "name"), "Royal Tern")
birds.selectByIds(panel.gallery.page[:3])
QTest.keyClick(panel.findChild(QWidget, "name"), Qt.Key.Key_Return)
shoot(window, "review.jpg")

birds.selectAll()
QTest.keyClick(panel.gallery, Qt.Key.Key_1)
panel.tabs.setCurrentIndex(2)
press("drawPlots")
while len(panel.plots.birds()) < 5:
    QTest.keyClick(panel.gallery, Qt.Key.Key_Space)
shoot(window, "plots.jpg")
for _ in range(len(panel.plots.plots) // 2):
    QTest.keyClick(panel.gallery, Qt.Key.Key_Space)
panel.tabs.setCurrentIndex(3)
press("count")
iface.mapCanvas().setExtent(raster.extent())
iface.mapCanvas().refresh()
shoot(window, "count.jpg")
"""

if __name__ == "__main__":
    qgis = runpy.run_path(str(ROOT / "tests/plugin/real_qgis.py"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_colony(folder / "colony.tif")
        qgis["new_profile"](folder, qgis["build_zip"](folder))
        run = qgis["run_code"](folder, IN_QGIS, BIRD_DETECTOR_PYTHON=sys.executable, PICTURES=str(ROOT / "docs/images"))
    sys.exit(run.stdout if run.returncode else 0)
