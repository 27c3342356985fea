"""Each layout against the library that exports it: ``python -m benchmarks.exports [LIBRARY ...]``.

The library makes a model, exports it and predicts a photograph. ``detect`` must then give the same boxes within 1 px
and 0.01 of score. Stripped of its metadata, the same file must give them again or be refused. The first run installs
the libraries into .envs, and downloads facebook/detr-resnet-50.
"""

import asyncio
import json
import logging
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from unittest import mock

import numpy as np
import onnx
import pandas as pd
from PIL import Image
from rattler import VirtualPackage, install, solve
from scipy.optimize import linear_sum_assignment

from bird_detector import InputError, detect, import_model

from .scenes import ROOT

HOME = ROOT / ".envs" / "exports"
CONDA = ROOT / ".envs" / "detectron2"
WORK = HOME / "work"
PYTHON = HOME / ("Scripts" if sys.platform == "win32" else "bin") / "python"
LIBRARIES = "ultralytics yolov5 yolox transformers rfdetr torchvision deepforest geodeep detectron2".split()  # noqa: SIM905

PACKAGES = ["deepforest==2.1.0", "transformers==5.12.1", "setuptools<81", "polars", "loguru", "tabulate", "gitpython"]
#: Their own requirements would bring a second OpenCV and ONNX Runtime, or no longer resolve.
BARE_PACKAGES = ["ultralytics==8.4.190", "yolov5==7.0.14", "yolox==0.3.0", "geodeep==0.9.13", "rfdetr==1.13.0"]
BARE_PACKAGES += ["ultralytics-thop", "seaborn"]
OFFLINE = {"YOLO_OFFLINE": "1", "YOLO_AUTOINSTALL": "0", "YOLOv5_AUTOINSTALL": "0"}
SETTINGS = {**OFFLINE, "YOLO_CONFIG_DIR": str(HOME), "YOLOV5_CONFIG_DIR": str(HOME), "PYTHONPATH": str(ROOT)}


def install_libraries():
    """The environment borrows this one's packages, PyTorch above all, and changes none of them."""
    if (WORK / "photo.png").exists():
        return
    venv.create(HOME)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(HOME)}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--no-compile"]
    subprocess.run([*pip, *PACKAGES], check=True)
    subprocess.run([*pip, "--no-deps", "--no-build-isolation", *BARE_PACKAGES], check=True)
    WORK.mkdir(exist_ok=True)
    Image.open(packages / "ultralytics" / "assets" / "bus.jpg").crop((0, 150, 810, 960)).save(WORK / "photo.png")


async def install_detectron2():
    specs = ["detectron2 ==0.6 cpu*", "python 3.12.*", "onnx"]
    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=CONDA, show_progress=False)


def export(library, *names):
    """The folder of its models and predictions."""
    install_libraries()
    python = CONDA / "bin" / "python" if library == "detectron2" else PYTHON
    if not python.exists():
        asyncio.run(install_detectron2())
    folder = WORK / library
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    shutil.copy(WORK / "photo.png", folder)
    command = [python, "-m", f"benchmarks.exporters.with_{library}", *names]
    done = subprocess.run(command, cwd=folder, env=os.environ | SETTINGS, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{library} failed:\n{done.stderr[-3000:]}")
    return folder


def expectation(case, side):
    """The best few dozen boxes, and a threshold that lies well between two of their scores.

    Like ``detect``, it keeps one class for a box, and no box whose centre is past the picture's far edges.
    """
    table = pd.DataFrame(case["boxes"]).assign(score=case["scores"], label=case["labels"])
    table = table.sort_values("score", ascending=False).drop_duplicates([0, 1, 2, 3])
    table = table[(table[0] + table[2] <= 2 * side) & (table[1] + table[3] <= 2 * side)]
    scores = np.append(table.score[table.score > 0.26], 0.26)[:30]
    cut = len(scores) // 2 + np.argmax(-np.diff(scores[len(scores) // 2 - 1 :]))
    table[[0, 1, 2, 3]] = table[[0, 1, 2, 3]].clip(0, side)
    return table[:cut], (scores[cut - 1] + scores[cut]) / 2


def compare(case, model, image, labels=True):
    """Whether ``detect`` agrees with the library, and the figures."""
    expected, threshold = expectation(case, Image.open(image).width)
    output = image.with_suffix(".csv")
    with mock.patch("bird_detector.detectors.detector.are_birds", lambda names: np.ones(len(names), bool)):  # a bus too
        detect(image, output, model=model, score=threshold, nms_iou=case["nms_iou"], device="cpu", overwrite=True)
    found = pd.read_csv(output)
    found = found.sort_values("score", ascending=False).drop_duplicates(["xmin", "ymin", "xmax", "ymax"])
    if len(found) != len(expected):
        return False, f"{len(found)} boxes, not {len(expected)}"
    pixels = np.abs(expected[[0, 1, 2, 3]].to_numpy()[:, None] - found.iloc[:, 1:5].to_numpy()).max(axis=2)
    scores = np.abs(expected.score.to_numpy()[:, None] - found.score.to_numpy())
    pairs = linear_sum_assignment(pixels + 100 * scores)
    named = not labels or list(expected.label.str.lower()) == list(found.label.str.lower().iloc[pairs[1]])
    worst = pixels[pairs].max(), scores[pairs].max()
    figures = f"{len(found):2} boxes, {worst[0]:.2f} px, {worst[1]:.4f}" + ("" if named else ", other labels")
    return named and worst[0] <= 1 and worst[1] <= 0.01, figures


def without_metadata(case, model, image):
    graph = onnx.load(model)
    if not graph.metadata_props and not model.with_name("config.json").exists():
        return True, ""
    del graph.metadata_props[:]
    onnx.save(graph, bare := image.with_name("bare.onnx"))
    try:
        return compare(case, bare, image, labels=False)
    except InputError as error:
        return "cannot be told for sure" in str(error), "refused"


def check(path):
    case, name = json.loads(path.read_text(encoding="utf-8")), path.name.removesuffix(".case.json")
    model, image = path.parent / case["model"], path.with_name(f"{name}.png")
    bare = (True, "")
    if case["importing"] is None:
        bare = without_metadata(case, model, image)
    else:
        model = import_model(model, path.with_name("imported.onnx"), overwrite=True, **case["importing"]).output
    agrees, figures = compare(case, model, image)
    print(f"{'ok' if agrees and bare[0] else 'FAILED':7}{name:31}{figures:29}{bare[1]}", flush=True)
    return agrees and bare[0]


def main():
    logging.getLogger("bird_detector").setLevel(logging.ERROR)
    print(f"{'':7}{'export':31}{'largest differences':29}without metadata")
    results = [check(path) for name in sys.argv[1:] or LIBRARIES for path in sorted(export(name).glob("*.case.json"))]
    sys.exit(0 if results and all(results) else 1)


if __name__ == "__main__":
    main()
