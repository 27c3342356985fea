"""``make bench``: detection beside SAHI and bare inference. Name parts to run only those: peers colony merge mosaic"""

import dataclasses
import json
import os
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

import numpy as np
import pyogrio

from bird_detector.detectors.cards import with_card
from bird_detector.detectors.detections import Detections, nms
from bird_detector.detectors.model import load_model
from bird_detector.pipelines.merging import merge
from bird_detector.pipelines.tiling import cut
from bird_detector.spec.card import bundled_cards

from .measure import Run, best, run, tool
from .scenes import COLONY, ROOT, write_photo_sized, write_repeated

PEER = ROOT / ".envs" / "sahi"
PEER_PACKAGES = ["sahi==0.12.8", "ultralytics>=8.4,<8.5", "onnx", "onnxslim", "onnxruntime"]
PEER_PYTHON = PEER / ("Scripts" if sys.platform == "win32" else "bin") / "python"
PEER_ENVIRONMENT = {
    **os.environ,
    "OPENCV_LOG_LEVEL": "ERROR",
    "YOLO_OFFLINE": "1",
    "YOLO_AUTOINSTALL": "0",
    "YOLO_CONFIG_DIR": str(PEER),
}
YOLO = PEER / "yolo11n.onnx"
EXPORT = (
    "from ultralytics import YOLO; YOLO('yolo11n.yaml').save('yolo11n.pt'); YOLO('yolo11n.pt').export(format='onnx')"
)
SAHI = """
import sys
from sahi import AutoDetectionModel
from sahi.predict import get_sliced_prediction
model = AutoDetectionModel.from_pretrained(model_type="ultralytics", model_path=sys.argv[2], device="cpu")
get_sliced_prediction(sys.argv[1], model, slice_height=640, slice_width=640, overlap_height_ratio=0.2,
                      overlap_width_ratio=0.2, perform_standard_pred=False, verbose=0)
"""


def install_peer():
    if not YOLO.exists():
        venv.create(PEER, with_pip=True)
        subprocess.run([PEER_PYTHON, "-m", "pip", "install", "--quiet", *PEER_PACKAGES], check=True)
        run(PEER_PYTHON, "-c", EXPORT, cwd=PEER, env=PEER_ENVIRONMENT)


def bare(*arguments):
    return Run(float(run(sys.executable, "-m", "benchmarks.bare", *arguments, cwd=ROOT).output), 0, "")


def show(runs):
    for name, result in runs.items():
        print(f"  {name:40} {result.seconds:7.2f} s", f"{result.megabytes:6.0f} MB" if result.megabytes else "")
    return [result.seconds for result in runs.values()]


def peers(folder):
    install_peer()
    raster, output = write_photo_sized(folder / "photo.tif", bundled_cards()["birds"]), folder / "b.gpkg"
    print("8192 x 5460 px deflate GeoTIFF, birds everywhere")
    jobs = {
        "SAHI, YOLO11n": lambda: run(PEER_PYTHON, "-c", SAHI, raster, YOLO, env=PEER_ENVIRONMENT),
        "Bird Detector, YOLO11n": lambda: tool("detect", raster, "-o", output, "--model", YOLO, "--overlap", 128),
        "bare inference, YOLO11n": lambda: bare(raster, YOLO, 128),
        "bare inference, birds": lambda: bare(raster, "birds"),
        "Bird Detector, birds": lambda: tool("detect", raster, "-o", output),
    }
    sahi, yolo, floor, _, ours = show(best(jobs))
    (searched,) = json.loads(pyogrio.read_dataframe(output, layer="survey").searches[0])
    print(f"  {pyogrio.read_info(output, layer='birds')['features']:,} birds, at a zoom of {searched['zoom'][0]}")
    print(f"  birds is {sahi / ours:.2f}x as fast as SAHI (goal 5); YOLO11n takes {yolo / floor:.2f}x bare (goal 1.15)")


def colony(folder):
    print("The tern colony")
    jobs = {
        "Bird Detector": lambda: tool("detect", COLONY, "-o", folder / "b.gpkg"),
        "bare inference": lambda: bare(COLONY, "birds"),
    }
    _, floor = show(best(jobs))
    print(f"  goal: 1.3 x bare + 2 = {1.3 * floor + 2:.2f} s")


def unsure(folder):
    """A threshold of 0.9 in the card makes the model unsure of birds that it knows well."""
    raster, output = write_photo_sized(folder / "photo.tif", bundled_cards()["birds"]), folder / "b.gpkg"
    model = load_model("birds")
    (folder / "unsure.onnx").write_bytes(with_card(model.graph, dataclasses.replace(model.card, threshold=0.9)))
    print("The second look, on the same GeoTIFF")
    jobs = {
        "sure": lambda: tool("detect", raster, "-o", output),
        "unsure": lambda: tool("detect", raster, "-o", output, "--model", folder / "unsure.onnx"),
    }
    quick, slow = show(best(jobs, rounds=1))
    looks = json.loads(pyogrio.read_dataframe(output, layer="survey").searches[0])[0]["second_looks"]
    print(f"  {looks:,} looks, at {1000 * (slow - quick) / looks:.1f} ms each")


def mosaic(folder):
    print("The tern colony, and 13 of it side by side: 10.3 gigapixels")
    one = best({"colony": lambda: tool("detect", COLONY, "-o", folder / "b.gpkg")})
    many = tool("detect", write_repeated(COLONY, folder / "mosaic.vrt", 13, 1), "-o", folder / "m.gpkg")
    small, large = show({**one, "mosaic": many})
    print(f"  {1300 * small / large:.0f} % of the colony's speed a valid pixel (goal 90)")


def merging(count):
    """Birds at the density of a tern colony, each seen by every window that holds its centre."""
    random, side = np.random.default_rng(0), int(25 * count**0.5)
    centres = random.uniform(0, side, (count, 2))
    found = Detections.of(np.hstack([centres - 9, centres + 9]), random.random(count))
    windows = cut((0, 0, side, side), 1024, 128)
    parts = [found[((centres >= w.box[:2]) & (centres < w.box[2:])).all(axis=1)] for w in windows]
    start = time.perf_counter()
    merge(windows, [nms(part, 0.5) for part in parts], 0.5)
    return Run(time.perf_counter() - start, 0, "")


def merges(folder):
    print("Suppressing duplicates within and across windows")
    small, large = show(best({f"{n:,} boxes": lambda n=n: merging(n) for n in (100_000, 1_000_000)}, rounds=2))
    print(f"  {large / small:.1f}x as long (goal 15)")


PARTS = {"peers": peers, "unsure": unsure, "colony": colony, "merge": merges, "mosaic": mosaic}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        if part in ("colony", "mosaic") and not COLONY.exists():
            print(f"Skipped '{part}': BIRD_DATA has no tern colony.")
            continue
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[part](Path(scratch))
