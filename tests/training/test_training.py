"""Real, short runs of the tool, with ``detect`` on what they write."""

import json
import logging
import sys
from pathlib import Path

import numpy as np
import onnx
import pandas as pd
import pytest
import safetensors
import torch
from plugin import real_qgis
from scenery import ORIGIN, table, write_raster
from torchvision.models import detection

import bird_detector
from bird_detector.detectors.model import load_model
from bird_detector.learning import fit
from bird_detector.learning.metrics import DISTANCE, Rule, score
from bird_detector.learning.training import large
from bird_detector.pipelines.journal import journal_path

BRIEF = {"steps": 4, "batch": 2, "device": "cpu"}


def weights(path):
    return [tensor.raw_data for tensor in onnx.load(path).graph.initializer]


def test_a_few_points_among_unmarked_birds_teach_them_all(site, tmp_path):
    """In the negative, neither the birds nor their ground are anything that the starting model has seen."""
    imagery = write_raster(tmp_path / "negative.tif", 255 - site.pixels)
    labels = site.write_labels(tmp_path / "l.gpkg", slice(0, None, 5))
    result = bird_detector.train(imagery, labels, tmp_path / "m.onnx", steps=80, batch=8)
    bird_detector.detect(imagery, tmp_path / "found.gpkg", model=result.output)
    found = table(tmp_path / "found.gpkg")
    xy = np.column_stack(~ORIGIN @ found.get_coordinates().to_numpy().T)
    assert score(xy, found.score, site.centres, Rule(DISTANCE, 14)).at().f1 > 0.9
    assert set(result.accuracy) == {"validation_labelled", "validation_recall"}  # precision is not known
    assert "False alarms could not be counted" in result.report.read_text(encoding="utf-8")


def test_test_areas_change_nothing(site, tmp_path):
    areas = [("train", (500, 200, 900, 900)), ("test", (900, 200, 1300, 900))]
    tested = ((site.centres > (900, 200)) & (site.centres < (1300, 900))).all(axis=1)
    spoilt = site.pixels.copy()
    spoilt[200:900, 904:1300] //= 2  # resampling blends the pixels at its very edge
    spoilt[200:204], spoilt[896:900], spoilt[:, 1296:1300] = (
        site.pixels[200:204],
        site.pixels[896:900],
        site.pixels[:, 1296:1300],
    )
    results = []
    for name, pixels, species in (("a", site.pixels, "tern"), ("b", spoilt, "skua")):
        labels = site.write_labels(tmp_path / f"{name}.gpkg", areas=areas, species=np.where(tested, species, "tern"))
        results.append(
            bird_detector.train(
                write_raster(tmp_path / f"{name}.tif", pixels), labels, tmp_path / f"{name}.onnx", **BRIEF
            )
        )
    assert weights(results[0].output) == weights(results[1].output)
    assert results[0].threshold == results[1].threshold
    assert results[0].accuracy["test_labelled"] == tested.sum()


def test_a_model_of_plain_images_carries_its_scale_and_species(site, tmp_path, caplog):
    photos, hostile = tmp_path / "photos", "<script>skua</script>"
    site.write_photos(photos, shrink=4, species=("tern",) * 40 + (hostile,))
    result = bird_detector.train(photos, photos / "labels.csv", tmp_path / "m.onnx", **BRIEF)
    card = load_model(result.output).card
    assert card.classes == (hostile, "tern") and card.unvalidated == (hostile,)
    assert card.details["zoom"] * 7 == pytest.approx(card.bird_px, abs=0.1) and card.bird_px > 18
    assert card.threshold == result.threshold and "test_f1" in card.accuracy
    assert "<script>" not in result.report.read_text(encoding="utf-8")
    with caplog.at_level(logging.INFO, "bird_detector"):
        bird_detector.detect(photos / "5.png", tmp_path / "found.csv", model=result.output)
    assert f"Searching at {100 * card.details['zoom']:.0f} % size" in caplog.text


def test_a_stopped_run_carries_on(site, tmp_path, caplog, monkeypatch):
    monkeypatch.setenv("BIRD_DETECTOR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(fit, "_SAVE_EVERY_S", -1)
    arguments = site.imagery, site.write_labels(tmp_path / "l.gpkg", slice(30)), tmp_path / "m.onnx"

    def stop(module, inputs, counted=iter(range(9))):  # noqa: B008
        if module.training and hasattr(module, "namer") and next(counted) == 2:
            raise KeyboardInterrupt

    with torch.nn.modules.module.register_module_forward_pre_hook(stop), pytest.raises(KeyboardInterrupt):
        bird_detector.train(*arguments, marking="complete", **BRIEF)
    assert not arguments[2].exists()
    (checkpoint,) = journal_path().parent.rglob("fold-*")
    assert "run/losses" in safetensors.safe_open(checkpoint, "np").keys()  # noqa: SIM118
    with caplog.at_level(logging.INFO, "bird_detector"):
        bird_detector.train(*arguments, marking="complete", **BRIEF)
    assert "Resuming training after step 2." in caplog.text
    assert "4 steps" in load_model(arguments[2]).card.description
    assert not checkpoint.parent.exists()


def test_a_search_and_folds_give_an_ensemble(site, tmp_path, caplog):
    labels = site.write_labels(tmp_path / "l.gpkg")
    with caplog.at_level(logging.INFO, "bird_detector"):
        result = bird_detector.train(
            site.imagery, labels, tmp_path / "m.onnx", marking="complete", folds=2, trials=2, **BRIEF
        )
    assert "Trial 2 of 2" in caplog.text
    assert [path.name for path in result.models] == ["m.onnx", "m-2.onnx"]
    assert weights(result.models[0]) != weights(result.models[1])
    found = bird_detector.detect(site.imagery, tmp_path / "found.gpkg", model=result.models)
    assert found.count == pytest.approx(len(site.centres), rel=0.2)


def test_a_regional_model_keeps_the_species_that_it_knows(site, tmp_path):
    known = load_model("west-african-seabirds")
    species = np.resize(known.card.classes[:2], 30)
    labels = site.write_labels(tmp_path / "l.gpkg", slice(30), species=species)
    result = bird_detector.train(
        site.imagery, labels, tmp_path / "m.onnx", model=known.path, learning_rate=1e-6, **BRIEF
    )
    trained = load_model(result.output)
    before, after = (
        next(onnx.numpy_helper.to_array(t) for t in model.graph.graph.initializer if t.name.endswith("namer.1.weight"))
        for model in (known, trained)
    )
    assert after == pytest.approx(before[[known.card.classes.index(name) for name in trained.card.classes]], abs=1e-4)


@pytest.mark.parametrize(
    ("network", "builder"),
    [("faster-rcnn", detection.fasterrcnn_resnet50_fpn), ("retinanet", detection.retinanet_resnet50_fpn)],
)
def test_the_large_networks_train_export_and_detect(site, tmp_path, monkeypatch, network, builder):
    """Untrained weights lie where torchvision keeps its COCO ones, so nothing is downloaded."""
    monkeypatch.setenv("TORCH_HOME", str(tmp_path))
    torch.manual_seed(0)
    published = builder(weights=None, weights_backbone=None).state_dict()
    published.update({name: value * 0.1 for name, value in published.items() if name.endswith("bn3.weight")})
    (tmp_path / "hub/checkpoints").mkdir(parents=True)
    torch.save(published, tmp_path / "hub/checkpoints" / Path(large.COCO[network].url).name)

    labels = site.write_labels(tmp_path / "l.gpkg", areas=[("train", (800, 500, 1000, 700))])
    options = {"network": network, "weights": "coco", "tile": 128, "steps": 2, "bird_size": "32px"}
    result = bird_detector.train(site.imagery, labels, tmp_path / "m.onnx", **options)
    card = load_model(result.output).card
    assert (card.layout, card.tile, card.classes) == ("torchvision", 128, ("bird",))
    piece = write_raster(tmp_path / "piece.tif", site.pixels[500:628, 800:928])
    bird_detector.detect(piece, tmp_path / "found.gpkg", model=result.output)
    assert json.loads(table(tmp_path / "found.gpkg", "survey").searches[0])[0]["zoom"] == [1, 1]


def test_yolov4_learns_from_stills_too(site, tmp_path):
    labels = site.write_labels(tmp_path / "l.gpkg", areas=[("train", (800, 500, 1000, 700))])
    options = {"network": "yolov4", "width": 0.05, "bird_size": "32px", **BRIEF}
    card = load_model(bird_detector.train(site.imagery, labels, tmp_path / "m.onnx", **options).output).card
    assert (card.layout, card.details["zoom"]) == ("yolov4", 1)
    assert np.median(card.details["anchors"]) == pytest.approx(32, rel=0.2)


def test_training_from_qgis(site, tmp_path):
    pd.DataFrame(np.column_stack(ORIGIN @ site.centres.T)).to_csv(tmp_path / "points.csv", header=False, index=False)
    real_qgis.new_profile(tmp_path, real_qgis.build_zip(tmp_path))
    code = f"""
import processing
from qgis.core import *
layer = QgsVectorLayer("Point?crs=EPSG:32628", "unsaved", "memory")
for line in open({str(tmp_path / "points.csv")!r}):
    feature = QgsFeature()
    feature.setGeometry(QgsGeometry.fromPointXY(QgsPointXY(*map(float, line.split(",")))))
    layer.dataProvider().addFeature(feature)
imagery = QgsRasterLayer({str(site.imagery)!r})
values = dict(INPUT=imagery, LABELS=layer, MARKING="complete", STEPS=2, OUTPUT={str(tmp_path / "m.onnx")!r})
assert 0 < processing.run("birddetector:train", values)["THRESHOLD"] < 1
"""
    run = real_qgis.run_code(tmp_path, code, BIRD_DETECTOR_PYTHON=sys.executable)
    assert run.returncode == 0, run.stdout
    assert load_model(tmp_path / "m.onnx").card.accuracy["test_labelled"] > 0
