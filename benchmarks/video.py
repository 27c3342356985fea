"""The ``video`` tool on a simulated 4K wind-farm camera. Name parts to run only those: speed delay memory accuracy"""

import dataclasses
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from bird_detector.imagery.simulate_sky import Flight, Sky, write_video
from bird_detector.learning import metrics
from tests.video.camera import SCENE, Camera, frames_of

from .measure import tool
from .scenes import ROOT

CACHE = ROOT / ".envs" / "video"
BOX = ["xmin", "ymin", "xmax", "ymax"]
#: The model and the tracker were adjusted by other seeds.
SKIES = {
    "fair": Sky(seconds=40, seed=9011, birds=40, cloud=25, wind=10),
    "broken cloud": Sky(seconds=40, seed=9012, birds=40),
    "gale": Sky(seconds=40, seed=9003, birds=40, cloud=65, wind=60, gain=0.25, noise=4, speeds=(60, 400), rotor=0.4),
}
SUDDEN = tuple(Flight(4 + 2 * i, 5.6 + 2 * i, 300 + 500 * i + 200j, 120 + 20j, 0, 100, 0.5) for i in range(6))
LIVE = Sky(seconds=17, seed=9004, birds=SUDDEN)


def filmed(name, sky, **encoder):
    """The video, and its birds in every frame."""
    path, table = CACHE / name, CACHE / f"{name}.csv"
    if not table.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        rows = []

        def frames():
            for frame, truth in sky.frames():
                rows.extend((frame.index, bird, *box) for bird, box in zip(truth.birds, truth.boxes, strict=True))
                yield frame

        write_video(frames(), path, sky.fps, **encoder)
        pd.DataFrame(rows, columns=["frame", "bird", *BOX]).to_csv(table, index=False)
    return path, pd.read_csv(table)


def accuracy(folder):
    print("A bird is found if half of its frames are. A track is false if most of its rows have no bird.")
    for name, sky in SKIES.items():
        path, truth = filmed(f"{name}.mp4", sky)
        tool("video", path, "-o", folder / "found.csv")
        found = pd.read_csv(folder / "found.csv")
        labels = metrics.match(found[BOX], found.score, truth[BOX], metrics.Rule(), found.frame, truth.frame)
        seen = pd.Series(np.isin(truth.index, labels))
        birds, tracks = seen.groupby(truth.bird).mean() >= 0.5, pd.Series(labels >= 0).groupby(found.track).mean() < 0.5
        print(
            f"  {name:13} {birds.sum()} of {len(birds)} birds, in {seen.mean():.1%} of their frames; {len(tracks)} "
            f"tracks, {tracks.sum()} false in {sky.seconds} s; {(labels >= 0).mean():.1%} of rows are right"
        )


def speed(folder):
    sky = SKIES["broken cloud"]
    path, _ = filmed("broken cloud.mp4", sky)
    for method in ("temporal", "motion"):
        run = tool("video", path, "-o", folder / "found.csv", "--method", method)
        print(f"  {method:9} {sky.seconds} s of 4K at 5 frames a second: {run.seconds:.1f} s, {run.megabytes:.0f} MB")


def delay(folder):
    """From the moment that a bird's first frame is sent to the moment that a row of it can be read."""
    path, truth = filmed("live.ts", LIVE, tune="zerolatency")
    output, arrivals = folder / "live.csv", []
    with Camera(frames_of(path), interval_s=1 / LIVE.fps) as camera:
        command = [sys.executable, "-m", "bird_detector", "video", f"http://{camera.host}/", "-o", output]
        with subprocess.Popen([*command, "--reconnect", "0"], stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                rows = output.read_bytes().count(b"\n") - 1 if output.exists() else 0
                arrivals += [time.monotonic()] * (rows - len(arrivals))
                time.sleep(0.01)
    found = pd.read_csv(output)
    labels = metrics.match(found[BOX], found.score, truth[BOX], metrics.Rule(), found.frame, truth.frame)
    written = pd.Series(arrivals).groupby(truth.bird.reindex(labels).to_numpy()[: len(arrivals)]).min()
    delays = written - truth.groupby("bird").frame.min().map(camera.sent.__getitem__)
    print("  4K MPEG-TS on loopback, seconds until each bird is written:", delays.round(2).tolist())


def memory(folder):
    frames = [frame for frame, _ in SCENE.frames()]
    for minutes in (2, 60):
        path = CACHE / f"{minutes} minutes.mp4"
        if not path.exists():
            CACHE.mkdir(parents=True, exist_ok=True)
            looped = (dataclasses.replace(frames[i % len(frames)], time_s=i / 5) for i in range(minutes * 300))
            write_video(looped, path, 5, preset="ultrafast", crf="30")
        run = tool("video", path, "-o", folder / "long.csv", "--method", "motion")
        print(f"  {minutes} minutes at 320 x 240, by motion: {run.megabytes:.0f} MB")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, delay, memory, accuracy)}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            print(name)
            parts[name](Path(scratch))
