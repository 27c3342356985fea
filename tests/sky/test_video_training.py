"""Short runs of ``train`` on drawn video, with ``video`` on what they write."""

import shutil
import sys

import numpy as np
import onnx
import pandas as pd
import pytest
import torch
from plugin import real_qgis

import bird_detector
from bird_detector.detectors.model import load_model
from bird_detector.imagery.clips import find_clips
from bird_detector.imagery.simulate_sky import Sky, write_video
from bird_detector.learning import yolo
from bird_detector.learning.loss import Batch
from bird_detector.learning.scenes import Scene
from bird_detector.learning.sky import footage
from bird_detector.pipelines.video.finding import Finder
from bird_detector.spec.errors import InputError

BOX = ["xmin", "ymin", "xmax", "ymax"]
BRIEF = {"steps": 2, "batch": 2, "device": "cpu"}


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    """Four clips with their tables, of which the last is for testing."""
    folder = tmp_path_factory.mktemp("clips")
    for seed, name in enumerate("abcd"):
        frames, truths = zip(*Sky(256, 192, 3, 5, seed, 4, speeds=(10, 30), cloud=10, rotor=0).frames(), strict=True)
        write_video(frames, folder / f"{name}.mp4", 5)
        rows = [[index, *box] for index, truth in enumerate(truths) for box in truth.boxes + np.array([-6, -6, 6, 6])]
        pd.DataFrame(rows, columns=["frame", *BOX]).to_csv(folder / f"{name}.csv", index=False)
    (folder / "clips.csv").write_text("clip,split\na,train\nd,test\n")
    return folder


def test_folds_hold_out_other_frames_and_never_see_the_test_clip(clips):
    folds = footage.folds(footage.labelled(find_clips([clips]), clips), 6, seed=0)

    def frames(stretches):
        return {(stretch.clip.name, frame) for stretch in stretches for frame in stretch.frames}

    everything = frames(folds[0].train + folds[0].validation)
    assert {name for name, _ in everything} == {"a.mp4", "b.mp4", "c.mp4"}
    assert all(frames(fold.train) == everything - frames(fold.validation) for fold in folds)
    assert sum(len(frames(fold.validation)) for fold in folds) == len(everything)


def test_the_table_of_splits_as_people_type_it(clips, tmp_path):
    labels = shutil.copytree(clips, tmp_path / "labels")
    (labels / "clips.csv").write_text("File;Set\nA.MP4;Validation\nd.mp4;Testing\nd.mp4;test\n")
    assert [stretch.split for stretch in footage.labelled(find_clips([clips]), labels)] == ["val", "", "", "test"]
    (labels / "clips.csv").write_text("clip,split\nd,test\nd,train\n")
    with pytest.raises(InputError, match="line 3: video 'd' is in two splits"):
        footage.labelled(find_clips([clips]), labels)


def test_frames_without_marks_teach_nothing_unless_marking_is_complete(clips, tmp_path):
    table = pd.read_csv(clips / "a.csv")
    table[table.frame.isin([4, 9])].to_csv(labels := tmp_path / "some marks.csv", index=False)
    clip = find_clips([clips / "a.mp4"])
    assert footage.labelled(clip, labels)[0].frames.tolist() == [4, 9]
    assert footage.labelled(clip, labels, complete=True)[0].frames.tolist() == list(range(15))


def test_folds_vote_in_the_video_tool(clips, tmp_path):
    result = bird_detector.train(clips, clips, tmp_path / "m.onnx", folds=2, steps=8, batch=16, learning_rate=1e-4)
    assert result.accuracy["test_ap"] > 0.8
    assert result.threshold <= 0.62  # what the faintest birds score
    assert result.accuracy["test_labelled"] == len(pd.read_csv(clips / "d.csv"))
    assert "before tracking" in result.report.read_text(encoding="utf-8")
    bird_detector.video(clips / "d.mp4", tmp_path / "found.csv", model=result.models, voting="unanimous")
    assert len(pd.read_csv(tmp_path / "found.csv")) > 0.7 * result.accuracy["test_labelled"]


@pytest.mark.parametrize("method", ["frame", "tiles"])
def test_a_model_taught_on_single_frames_is_given_single_frames(method, clips, tmp_path):
    model = bird_detector.train(clips / "a.mp4", clips / "a.csv", tmp_path / "m.onnx", method=method, **BRIEF).output
    assert load_model(model).card.details["method"] == method
    frames = list(find_clips([clips / "d.mp4"])[0].frames())
    tiles, temporal = (
        [found.scores.tolist() for _, found, _ in Finder(model, m)(frames)] for m in ("tiles", "temporal")
    )
    assert tiles == temporal


def test_yolov4_is_trained_and_once_imported_runs_under_each_method(clips, tmp_path):
    options = {"network": "yolov4", "width": 0.05, **BRIEF}
    trained = bird_detector.train(clips / "a.mp4", clips / "a.csv", tmp_path / "m.onnx", **options).output
    areas = np.prod(load_model(trained).card.details["anchors"], axis=1)
    assert len(areas) == 9
    assert 15**2 < areas[4] < 30**2

    graph = onnx.load(trained)
    del graph.metadata_props[:]
    onnx.save(graph, tmp_path / "bare.onnx")
    bird_detector.import_model(tmp_path / "bare.onnx", tmp_path / "imported.onnx", classes="bird", layout="yolov4")
    for method in ("frame", "tiles", "temporal"):
        out = tmp_path / f"{method}.csv"
        result = bird_detector.video(
            clips / "d.mp4", out, method=method, model=tmp_path / "imported.onnx", duration=0.4
        )
        assert result.watched_s == pytest.approx(0.4, abs=0.21)


def test_yolov4s_loss_is_least_with_a_sure_box_on_the_bird():
    box = [34, 12, 58, 28]
    batch = Batch.of([Scene.of_boxes(np.zeros((64, 64, 3), np.uint8), [box])])
    network = yolo.build(1, np.array([[20.0, 20.0]]), 0.05, seed=0)
    raw = [torch.zeros(1, 18, 64 // stride, 64 // stride, requires_grad=True) for stride in yolo.STRIDES]
    optimizer = torch.optim.Adam(raw, 0.05)
    for _ in range(60):
        levels = [network.boxes(each, level) for level, each in enumerate(raw)]
        optimizer.zero_grad()
        yolo.yolo_loss(levels, network.anchors, batch).backward()
        optimizer.step()
    rows = torch.cat([level.flatten(0, 3) for level in levels]).detach().numpy()
    assert rows[rows[:, 4] > 1, :4] == pytest.approx(np.tile([46, 20, 24, 16], (9, 1)), abs=2.5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"network": "retinanet"}, "does not learn from video"),
        ({"model": "west-african-seabirds"}, "cannot continue"),
        ({"marking": "partial"}, "Every bird must be marked"),
        ({"bird_size": "9px"}, "for still imagery"),
    ],
)
def test_what_does_not_suit_video_is_refused(options, message, clips, tmp_path):
    with pytest.raises(InputError, match=message):
        bird_detector.train(clips, clips, tmp_path / "m.onnx", **options)


def test_labels_drawn_on_a_larger_copy_are_refused(clips, tmp_path):
    table = pd.read_csv(clips / "a.csv")
    table.assign(**(table[BOX] * 4)).to_csv(tmp_path / "a.csv", index=False)
    with pytest.raises(InputError, match="lie outside its 15 frames of 256 x 192"):
        bird_detector.train(clips / "a.mp4", tmp_path / "a.csv", tmp_path / "m.onnx")


def test_qgis_trains_on_a_video(clips, tmp_path):
    real_qgis.new_profile(tmp_path, real_qgis.build_zip(tmp_path))
    values = {"INPUT": clips / "a.mp4", "LABELS": clips / "a.csv", "STEPS": 2, "OUTPUT": tmp_path / "m.onnx"}
    code = f"import processing\nprocessing.run('birddetector:train', { {k: str(v) for k, v in values.items()} })"
    run = real_qgis.run_code(tmp_path, code, BIRD_DETECTOR_PYTHON=sys.executable)
    assert run.returncode == 0, run.stdout
    assert load_model(tmp_path / "m.onnx").card.details["method"] == "temporal"
