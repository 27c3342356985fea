"""Every method of the video tool on the sky clips, with tracking: the table of docs/sky-model.md.

``train`` makes the models that are not bundled, and ``table`` scores all that are there.
"""

import argparse
import contextlib
import hashlib
import logging
import os
import tempfile
import time
from pathlib import Path
from unittest import mock

import pandas as pd

import bird_detector
from bird_detector.detectors.detector import Detector
from bird_detector.imagery.simulate_sky import write_video
from bird_detector.imagery.video import read_frames
from bird_detector.learning.metrics import CENTRE, IOU, Curve, Rule, match
from bird_detector.spec.install import ROOT
from bird_detector.spec.tools._shared import VOTINGS
from bird_detector.storage.labels import BOX

SKY = Path(os.environ.get("BIRD_DATA") or ROOT.parent / "shared" / "data") / "sky"
SIZES = {"to 3 px": (0, 3), "4-5 px": (4, 5), "6 px up": (6, 999)}  #: of a clip's usual bird, as the boxes are loose
EVERY = 6  #: one frame in so many makes 5 a second


def bird_clips(*splits):
    clips = pd.read_csv(SKY / "clips.csv", index_col="clip")
    return clips[clips.split.isin(splits) & clips.bird_px.notna()]


def train(work, what):
    """The validation clips set YOLOv4's threshold. The folds set theirs on their own sixths of the training clips."""
    videos = [SKY / f"{name}.mp4" for name in bird_clips("train", "val").index]
    jobs = {
        "yolov4": {"network": "yolov4", "width": 0.125, "steps": 1500, "batch": 16},
        "fold": {"folds": 6, "steps": 6 * 250, "learning_rate": 1e-3},
    }
    for name in what or jobs:
        bird_detector.train(videos, SKY, work / f"{name}.onnx", device="cpu", overwrite=True, **jobs[name])


def rows(work):
    folds = sorted(work.glob("fold*.onnx"))
    return {
        "motion": {"method": "motion"},
        "frame": {"method": "frame"},
        "tiles": {"method": "tiles"},
        "tiles-2x2": {"method": "tiles", "grid": "2x2"},
        "temporal": {},
        "temporal-5fps": {},
        **{voting: {"model": folds, "voting": voting} for voting in VOTINGS if folds},
        **{path.stem: {"model": path} for path in work.glob("yolov4.onnx")},
    }


def decimated(name, work):
    path = work / "5fps" / f"{name}.mp4"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        write_video((f for f in read_frames(SKY / path.name) if f.index % EVERY == 0), path, 5, crf="10")
    return path


def remembering():
    """The three votings share their models' answers, so only the first one's speed means anything."""
    answers, ask = {}, Detector.__call__

    def answer(detector, images, floor):
        key = detector.model.sha256, floor, *(hashlib.sha1(image).digest() for image in images)
        if key not in answers:
            answers[key] = ask(detector, images, floor)
        return answers[key]

    return mock.patch.object(Detector, "__call__", answer)


def score(found, clips, every):
    truth = pd.concat(pd.read_csv(SKY / f"{name}.csv").assign(video=f"{name}.mp4", px=px) for name, px in clips.items())
    truth = truth[truth.frame % every == 0].reset_index(drop=True)
    keys = pd.concat([found.assign(frame=found.frame * every), truth]).groupby(["video", "frame"]).ngroup().to_numpy()
    figures = {}
    for name, rule in (("AP at IoU 0.5", Rule(IOU)), ("centre-in-box AP", Rule(CENTRE))):
        matched = match(found[BOX], found.score, truth[BOX], rule, keys[: len(found)], keys[len(found) :])
        figures[name] = Curve.of(found.score, matched >= 0, len(truth)).ap
    seen = truth.index.isin(matched)
    recalls = {
        f"recall {name}": seen[own].mean() for name, ends in SIZES.items() if (own := truth.px.between(*ends)).any()
    }
    return {**figures, **recalls, "precision": (matched >= 0).mean()}


def table(work, split, names):
    clips, options, shared, results = bird_clips(split), rows(work), remembering(), {}
    for name in names or options:
        every = EVERY if name.endswith("5fps") else 1
        videos = [decimated(clip, work) if every > 1 else SKY / f"{clip}.mp4" for clip in clips.index]
        with tempfile.TemporaryDirectory() as folder, shared if name in VOTINGS else contextlib.nullcontext():
            wall, cpu = time.perf_counter(), time.process_time()
            output = bird_detector.video(videos, Path(folder, "birds.csv"), device="cpu", **options[name]).output
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            found = pd.read_csv(output)
        found.to_csv(work / f"{split}-{name}.csv", index=False)
        frames = clips.frames.sum() / every
        speed = {"frames a second": frames / wall, "frames a CPU second": frames / cpu}
        repeated = name in VOTINGS and results.keys() & set(VOTINGS)
        results[name] = score(found, clips.bird_px, every) | ({} if repeated else speed)
    print(pd.DataFrame(results).T.round(3).to_string())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=("table", "train"), nargs="?", default="table")
    parser.add_argument("names", nargs="*", help="the rows, or the models (yolov4, fold); all if none is given")
    parser.add_argument("--split", choices=("test", "val"), default="test")
    parser.add_argument("--work", type=Path, default=ROOT / "runs" / "sky-table", help="keeps models and detections")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    if options.job == "train":
        logging.basicConfig(level=logging.INFO, format="%(message)s")
        train(options.work, options.names)
    else:
        table(options.work, options.split, options.names)


if __name__ == "__main__":
    main()
