"""One story, in order: install the zip, set up the engine, detect, repair, update, remove, uninstall."""

import json
import os
import shutil
from pathlib import Path

import pyplugin_installer
import pytest
from qgis import processing, utils
from qgis.core import QgsApplication, QgsNetworkAccessManager, QgsProcessingException, QgsSettings
from qgis.PyQt.QtCore import QUrl
from qgis.PyQt.QtWidgets import QDialog

PROFILE = Path(QgsApplication.qgisSettingsDirPath())
PLUGIN, ENGINE = PROFILE / "python/plugins/bird_detector", PROFILE / "bird_detector_engine"
COLONY = Path(os.environ["TEST_COLONY"])
INDEX = f"{os.environ['TEST_INDEX']}/simple"


def setup_engine(**parameters):
    return processing.run("birddetector:setup", {"DEVICE": "cpu", **parameters})


def count_birds():
    parameters = {"INPUT": str(COLONY / "colony.tif"), "OUTPUT": "TEMPORARY_OUTPUT"}
    return processing.run("birddetector:detect", parameters)["COUNT"]


def environments():
    return list(ENGINE.glob("env-*"))


def setup_dialog():
    return utils.iface.mainWindow().findChild(QDialog, "BirdDetectorSetup")


def use_proxy(enabled):
    address, (user, password) = QUrl(os.environ["TEST_INDEX"]), os.environ["TEST_LOGIN"].split(":")
    values = {"Enabled": enabled, "Type": "HttpProxy", "Host": address.host(), "Port": address.port()}
    for key, value in {**values, "User": user, "Password": password}.items():
        QgsSettings().setValue(f"proxy/proxy{key}", value)
    QgsNetworkAccessManager.instance().setupDefaultProxyAndCache()


def test_the_zip_installs_and_asks_for_the_engine():
    pyplugin_installer.instance().installFromZipFile(os.environ["TEST_ZIP"])
    assert "bird_detector" in utils.active_plugins
    with pytest.raises(QgsProcessingException, match=r"not installed yet.*Set up the engine"):
        count_birds()
    assert not ENGINE.exists()
    for name in "PYTHONHOME", "PYTHONPATH", "PROJ_DATA", "PROJ_LIB", "GDAL_DATA":
        os.environ[name] = str(COLONY / "wrong")
    (COLONY / "wrong").mkdir()
    (COLONY / "wrong/numpy.py").write_text("raise ImportError('not the engine\\'s numpy')")
    (COLONY / "wrong/proj.db").write_text("not a database")


def test_an_index_that_does_not_answer_is_named(monkeypatch, tmp_path):
    (tmp_path / "pip.conf").write_text(f"[global]\nindex-url = {os.environ['TEST_REFUSING']}/simple")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    for name in "UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_INDEX_URL":
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(QgsProcessingException, match=r"Nothing could be downloaded from 127.0.0.1.*proxy"):
        setup_engine()


def test_first_use_offers_setup_and_cancel_leaves_nothing(wait_until):
    tool = processing.createAlgorithmDialog("birddetector:detect")
    wait_until(setup_dialog)
    tool.close()
    dialog = setup_dialog()
    dialog.index.setText(f"{os.environ['TEST_INDEX']}/stall/simple")
    dialog.gpu.setChecked(False)
    dialog.install_button.click()
    wait_until(lambda: (COLONY / "stalled").exists() or not dialog.job)
    assert len(environments()) == 1, dialog.log.toPlainText()
    with pytest.raises(QgsProcessingException, match="already being set up"):
        setup_engine()
    dialog.cancel_button.click()
    wait_until(lambda: not dialog.job)
    assert "Cancelled" in dialog.status.text()
    assert environments() == []


def test_setup_goes_through_the_proxy_of_qgis():
    use_proxy(True)
    try:
        results = setup_engine(INDEX=f"{os.environ['TEST_REFUSING']}/simple")  # only the proxy answers for it
    finally:
        use_proxy(False)
    assert Path(results["PYTHON"]).parents[1] == environments()[0]
    assert results["MEGAPIXELS_PER_SECOND"] > 0
    assert [path.name.split("-")[0] for path in ENGINE.glob("env-*/lib/*/*/onnxruntime*-info")] == ["onnxruntime"]
    assert count_birds() > 100


def test_a_working_engine_is_kept_and_a_failed_reinstall_does_not_harm_it():
    before = environments()
    with pytest.raises(QgsProcessingException, match="Nothing could be downloaded"):
        setup_engine(ACTION="reinstall")  # from the remembered index, which refuses
    setup_engine()
    assert environments() == before


def test_a_tool_that_needs_pytorch_says_so_and_offers_it(wait_until):
    with pytest.raises(QgsProcessingException, match="optional part of the engine: 'Training"):
        processing.run("birddetector:train", {"OUTPUT": "TEMPORARY_OUTPUT"})
    processing.createAlgorithmDialog("birddetector:train").close()
    wait_until(setup_dialog().extras["train"].isChecked)
    setup_dialog().extras["train"].setChecked(False)


def test_new_needs_ask_for_an_update():
    record = (ENGINE / "engine.json").read_text()
    (ENGINE / "engine.json").write_text(json.dumps({**json.loads(record), "requirements": ["numpy"]}))
    with pytest.raises(QgsProcessingException, match="needs an update"):
        count_birds()
    (ENGINE / "engine.json").write_text(record)


def test_one_click_repairs_a_broken_engine(wait_until):
    (broken,) = environments()
    shutil.rmtree(next(broken.glob("lib/*/site-packages/rasterio")))
    with pytest.raises(QgsProcessingException, match=r"rasterio.*repair"):
        count_birds()
    dialog = setup_dialog()
    dialog.index.setText(INDEX)
    dialog.install_button.click()
    wait_until(lambda: not dialog.job)
    assert "passed its test" in dialog.status.text(), dialog.log.toPlainText()
    assert len(environments()) == 1 and not broken.exists()


def test_an_existing_python_that_lacks_the_packages_is_refused():
    with pytest.raises(QgsProcessingException, match="cannot run the engine"):
        setup_engine(PYTHON=str(COLONY / "colony.tif"))
    assert count_birds() > 100


def test_the_engine_is_removed_and_the_plugin_uninstalled():
    setup_engine(ACTION="remove")
    assert not ENGINE.exists()
    pyplugin_installer.instance().uninstallPlugin("bird_detector", quiet=True)
    assert not PLUGIN.exists()
    assert QgsApplication.processingRegistry().providerById("birddetector") is None
