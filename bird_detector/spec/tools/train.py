from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..options import Kind, Options, Output, StrPath, Tool, option
from ._shared import overwrite_option, species_field_option

OWN_NETWORK, YOLO = "centres", "yolov4"
DEFAULT_MINUTES = 5


def _advanced(kind: Kind, label: str, help: str, default: Any = None, **details: Any) -> Any:
    return option(kind, label, help, default, advanced=True, **details)


@dataclass(frozen=True)
class TrainOptions(Options):
    input: StrPath | Sequence[StrPath] = option(
        Kind.IMAGERY, "Imagery", "Orthomosaics, plain images, videos, or a folder of them.", positional=True, many=True
    )
    labels: StrPath = option(
        Kind.VECTOR,
        "Labels",
        "A layer with a point or a box on each marked bird, or a reviewed survey. For plain images: COCO, Pascal VOC, "
        "YOLO, DeepForest CSV or .bbx files. For videos: tables of frame, xmin, ymin, xmax and ymax.",
    )
    output: StrPath = option(
        Kind.OUTPUT_FILE, "Trained model", "The ONNX file to write. Its report goes beside it.", extensions=("onnx",)
    )
    areas: StrPath | None = option(
        Kind.VECTOR,
        "Complete areas",
        "Polygons in which every bird is marked. Those whose 'split' field says 'test' are only scored.",
        None,
    )
    minutes: float | None = option(
        Kind.NUMBER,
        "Minutes of training",
        "Left empty, it is 5. More birds and more species gain from more.",
        None,
        minimum=0.01,
        maximum=20_000,
    )
    model: StrPath = option(
        Kind.MODEL,
        "Starting model",
        "A bundled model, or one that was trained from it. For video, 'birds' stands for 'sky'.",
        "birds",
    )
    species_field: str | None = species_field_option("labels")
    marking: str = _advanced(
        Kind.CHOICE,
        "Marking",
        "Outside complete areas, is every bird marked (complete) or only some (partial)? 'auto' takes boxes on plain "
        "images as complete, and all else as partial.",
        "auto",
        choices=("auto", "complete", "partial"),
    )
    bird_size: str | None = _advanced(
        Kind.TEXT, "Bird length", "Such as 45cm or 30px. Left empty, it is measured at the labels."
    )
    fold_below: int = _advanced(
        Kind.INTEGER, "Fewest labels for a species", "Species with fewer labels become 'Other'.", 0, minimum=0
    )
    oversample: float = _advanced(
        Kind.NUMBER,
        "Oversampling",
        "0 shows species as often as they occur, and 1 shows rare ones as often as common ones.",
        0.5,
        minimum=0,
        maximum=1,
    )
    network: str = _advanced(
        Kind.CHOICE,
        "Network",
        "'centres' is Bird Detector's own, and learns in minutes on a laptop. The others need a GPU and complete "
        "marking.",
        OWN_NETWORK,
        choices=(OWN_NETWORK, "faster-rcnn", "retinanet", YOLO),
    )
    method: str | None = _advanced(
        Kind.CHOICE,
        "Video method",
        "The method that a model for video is taught. Left empty, it is 'temporal'. A folder of frames needs it.",
        choices=("temporal", "tiles", "frame"),
    )
    width: float | None = _advanced(
        Kind.NUMBER,
        "YOLOv4's width",
        "1 is the published network, from ImageNet. A narrower one starts from nothing. Left empty, it suits the "
        "device.",
        minimum=0.05,
        maximum=1,
    )
    weights: str = _advanced(
        Kind.CHOICE,
        "Starting weights",
        "What Faster R-CNN or RetinaNet starts from. They are downloaded once.",
        "imagenet",
        choices=("imagenet", "coco"),
    )
    tile: int = _advanced(
        Kind.INTEGER,
        "Tile size",
        "The side of the tiles for Faster R-CNN, RetinaNet and export, in pixels.",
        640,
        minimum=128,
        maximum=2048,
    )
    folds: int = _advanced(
        Kind.INTEGER,
        "Folds",
        "Train this many models, each validated on other ground, to vote together. They share the minutes.",
        1,
        minimum=1,
        maximum=10,
    )
    trials: int = _advanced(
        Kind.INTEGER,
        "Search trials",
        "Try this many learning rates and decays first, in half of the minutes.",
        0,
        minimum=0,
        maximum=200,
    )
    steps: int | None = _advanced(
        Kind.INTEGER, "Steps", "End after this many steps, for a run that can be repeated exactly.", minimum=1
    )
    batch: int | None = _advanced(
        Kind.INTEGER, "Batch size", "Pictures in a step. Left empty, it suits the device.", minimum=1, maximum=1024
    )
    learning_rate: float | None = _advanced(
        Kind.NUMBER, "Learning rate", "Left empty, it suits the network.", minimum=1e-6, maximum=1
    )
    weight_decay: float | None = _advanced(
        Kind.NUMBER, "Weight decay", "Left empty, it suits the network.", minimum=0, maximum=1
    )
    seed: int = _advanced(
        Kind.INTEGER, "Random seed", "It decides the splits and the crops.", 0, minimum=0, maximum=2**31 - 1
    )
    device: str = _advanced(
        Kind.CHOICE,
        "Device",
        "Where it trains. 'auto' takes an NVIDIA GPU that works, or else the CPU.",
        "auto",
        choices=("auto", "cpu", "cuda"),
    )
    report: StrPath | None = _advanced(
        Kind.OUTPUT_FILE,
        "Report",
        "The page of accuracy figures. Left empty, it goes beside the model.",
        extensions=("html",),
    )
    tiles: StrPath | None = _advanced(
        Kind.OUTPUT_FOLDER, "Folder for the tiles", "Also write the labelled tiles here, for other programs."
    )
    tile_format: str = _advanced(
        Kind.CHOICE, "Tile format", "How their labels are written.", "coco", choices=("coco", "yolo")
    )
    tiles_only: bool = _advanced(Kind.FLAG, "Tiles only", "Write the tiles, and train nothing.", False)
    overwrite: bool = overwrite_option()


TOOL = Tool(
    command="train",
    title="Train a model",
    help="Teach a model your birds, from points or boxes.\n\n"
    "About 100 points are a good start. For the best model and a true score, draw a few polygons, with birds and "
    "without, mark every bird inside them, and give them as complete areas. Elsewhere, unmarked birds do no harm. "
    "Species are learnt from the labels' species field. A run that is stopped carries on when it is started again.",
    group="Learn",
    options=TrainOptions,
    module="learning.training.tool",
    outputs=(Output("threshold", Kind.NUMBER, "Score threshold"),),
    extra="train",
)
