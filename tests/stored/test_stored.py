"""Files that users stored open whole. Never change these files or figures: a new format version adds its own.

The imagery is a drawn colony of 135 Royal Terns and 68 blue-backed 'Caspian Terns'. A script made the review, by the
panel's own keys. Each file's number is its format's version.
"""

import shutil
from pathlib import Path

import pandas as pd
import pyogrio
import pytest

import bird_detector
from bird_detector.detectors.model import load_model
from bird_detector.storage.birds import read_birds

TRUTH = {"Royal Tern": 135, "Caspian Tern": 68}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parent, tmp_path / "moved")
    monkeypatch.chdir(tmp_path / "moved")


def counts(survey):
    return pd.read_csv(bird_detector.count(survey, "counts.csv").output, index_col="species")


def test_a_survey_keeps_its_birds_ground_imagery_and_record():
    survey = read_birds("survey-1.gpkg")
    assert [path.resolve() for path in survey.imagery] == [Path("colony.tif").resolve()]
    row = counts("survey-1.gpkg").loc["Unidentified bird"]
    assert (row["count"], row.basis, row.surveyed_ha) == (156, "uncorrected", pytest.approx(0.0176, rel=0.01))
    page = bird_detector.report("survey-1.gpkg", "report.html").output.read_text(encoding="utf-8")
    assert "Île aux Oiseaux" in page and "2026-05-20" in page


def test_a_review_keeps_every_decision_and_its_checked_plots():
    birds = read_birds("review-1.gpkg").birds
    assert birds.status.value_counts().to_dict() == {"confirmed": 110, "added": 38, "detected": 31, "rejected": 1}
    table = counts("review-1.gpkg").loc[list(TRUTH)]
    assert table["count"].tolist() == [129, 50]
    assert set(table.basis) == {"corrected"}
    assert all(table.low[name] <= number <= table.high[name] for name, number in TRUTH.items())
    assert pyogrio.read_dataframe("review-1.gpkg", layer="plots").checked.sum() == 15


def test_a_review_carries_over_to_a_new_detection():
    again = bird_detector.detect("colony.tif", "again.gpkg", model="model-1.onnx", review="review-1.gpkg")
    birds = read_birds(again.output).birds
    assert (birds.named_by == "person").sum() == 149
    assert (birds.status == "rejected").sum() == 1


def test_a_model_finds_and_names_the_same_birds():
    assert bird_detector.detect("colony.tif", "birds.gpkg", model="model-1.onnx").counts == TRUTH


def test_training_continues_from_a_model():
    from bird_detector.learning.export import load

    assert load(Path("model-1.onnx"))[1] == load_model("model-1.onnx").card


@pytest.mark.parametrize(("version", "caspian"), [(1, 66), (2, 67)])
def test_a_classifier_gives_the_same_names(version, caspian):
    options = {"model": "model-1.onnx", "classifier": f"terns-{version}.classifier"}
    birds = read_birds(bird_detector.detect("colony.tif", "birds.gpkg", **options).output).birds
    named = birds[birds.named_by == "classifier"].species.value_counts().to_dict()
    assert named == {"Royal Tern": 135, "Caspian Tern": caspian, "Unidentified bird": 1}
