"""A photo survey and a video model that users stored open whole. Never change these files or figures.

The photos are simulated, over a drawn colony, and the last is cut short. The model is 'sky', taught 20 steps further on
drawn clips. Two drawn birds cross sky.mp4.
"""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pyogrio
import pytest
from PIL import Image

import bird_detector
from bird_detector.detectors.model import load_model
from bird_detector.imagery.crops import cut_crops
from bird_detector.pipelines.photos.reopening import imagery_of
from bird_detector.storage.birds import centres, read_birds

SURVEY, MODEL = "photo-survey-1.gpkg", "video-model-1.onnx"


@pytest.fixture(autouse=True)
def moved(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent, tmp_path / "moved"))


def test_a_photo_survey_keeps_its_birds_ground_and_missing_photo(caplog):
    row = pd.read_csv(bird_detector.count(SURVEY, "counts.csv").output, index_col="species").loc["Royal Tern"]
    assert (row["count"], row.surveyed_ha) == (179, pytest.approx(0.0059, rel=0.01))
    assert "partial" in caplog.text
    page = bird_detector.report(SURVEY, "report.html").output.read_text(encoding="utf-8")
    assert all(text in page for text in ("Île aux Oiseaux", "2026-05-14", "4 aerial photos"))
    listed = pyogrio.read_dataframe(bird_detector.sample(SURVEY, "plots.gpkg").output, layer="photo_footprints")
    assert list(listed.placed_by) == ["matched"] * 4 + ["missing"] and list(listed.birds[:4]) == [85, 17, 45, 32]


@pytest.mark.parametrize("shift_m", [0, 0.002], ids=["by its pixel box", "by the grid"])
def test_a_photo_survey_finds_each_bird_in_its_photo(shift_m):
    survey = read_birds(SURVEY)
    album, birds = imagery_of(survey), survey.birds
    assert [path.resolve() for path in album] == sorted(Path("flight").resolve().iterdir())[:4]
    crops, shown = cut_crops(album, centres(birds) + shift_m, birds.crs, 8, 8)
    photos = {name: np.asarray(Image.open(f"flight/{name}")) for name in set(birds.source)}
    middles = [
        photos[bird.source][int(bird.px_ymin + bird.px_ymax) // 2, int(bird.px_xmin + bird.px_xmax) // 2]
        for bird in birds.itertuples()
    ]
    assert shown.all() and np.median(np.abs(crops[:, 4, 4] - np.array(middles, float))) < 10


def test_a_video_model_keeps_its_card_and_finds_the_same_birds():
    card = load_model(MODEL).card
    assert (card.threshold, card.accuracy["test_labelled"], card.source) == (0.49, 58, "Trained from 'sky'")
    assert card.details == {"stride": 4, "method": "temporal", "still_map": 1}
    tracks = pd.read_csv(bird_detector.video("sky.mp4", "birds.csv", model=MODEL).files["tracks"])
    assert list(tracks.last_frame) == [14, 39] and list(tracks.last_x) == pytest.approx([250, 240], abs=4)


def test_training_continues_from_a_video_model():
    from bird_detector.learning.sky.teaching import load_sky

    assert load_sky(Path(MODEL))[1] == load_model(MODEL).card
