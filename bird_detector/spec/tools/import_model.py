from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..options import Kind, Options, Output, StrPath, Tool, option
from ._shared import overwrite_option

LAYOUTS = (
    "yolov4",
    "yolov5",
    "yolov8",
    "yolov8-obb",
    "yolo-end2end",
    "yolo-end2end-obb",
    "yolox",
    "yolox-decoded",
    "detr",
    "detr-sigmoid",
    "rt-detr",
    "rt-detr-transformers",
    "rt-detr-ultralytics",
    "rt-detr-ultralytics-old",
    "torchvision",
    "detectron2",
)


@dataclass(frozen=True)
class ImportModelOptions(Options):
    input: StrPath = option(
        Kind.FILE,
        "Model or weights",
        "An ONNX file, torchvision or DeepForest weights, or a name on Hugging Face such as weecology/deepforest-bird.",
        positional=True,
        extensions=("onnx", "safetensors", "pt", "pth", "ckpt", "pl", "bin"),
    )
    output: StrPath = option(Kind.OUTPUT_FILE, "Model", "Where the model goes, with its card.", extensions=("onnx",))
    classes: StrPath | Sequence[str] | None = option(
        Kind.TEXT,
        "Class names",
        "The names in the model's order, separated by commas, or a text file with one a line. Left empty, they are "
        "the model's own.",
        None,
    )
    resolution: float | None = option(
        Kind.NUMBER,
        "Pixel size (cm)",
        "The ground size of a pixel that the model was trained on. Imagery is resampled to it.",
        None,
        minimum=0.01,
        maximum=1000,
    )
    layout: str = option(
        Kind.CHOICE,
        "Layout",
        "How an ONNX model gives its boxes. Choose one if 'auto' cannot tell.",
        "auto",
        choices=("auto", *LAYOUTS),
    )
    bird_pixels: float | None = option(
        Kind.NUMBER,
        "Bird length (pixels)",
        "The length of a typical bird in the images that the model was trained on.",
        None,
        minimum=4,
        maximum=2000,
        advanced=True,
    )
    score: float | None = option(
        Kind.NUMBER,
        "Lowest score",
        "The model's threshold: detections from this score up are birds.",
        None,
        minimum=0.01,
        maximum=1,
        advanced=True,
    )
    tile: int | None = option(
        Kind.INTEGER,
        "Tile size",
        "The side of the images that the model was trained on, in pixels.",
        None,
        minimum=64,
        maximum=4096,
        advanced=True,
    )
    max_boxes: int | None = option(
        Kind.INTEGER,
        "Most boxes in a tile",
        "A tile with this many boxes is searched again in parts. Left empty, it is found from the model.",
        None,
        minimum=1,
        maximum=10_000,
        advanced=True,
    )
    pixel_range: str = option(
        Kind.CHOICE,
        "Pixel values",
        "The values that an ONNX model takes. 'auto' is what its layout usually takes.",
        "auto",
        choices=("auto", "0-1", "0-255", "imagenet"),
        advanced=True,
    )
    channels: str = option(
        Kind.CHOICE,
        "Channel order",
        "The order in which an ONNX model takes red, green and blue.",
        "auto",
        choices=("auto", "RGB", "BGR"),
        advanced=True,
    )
    revision: str | None = option(
        Kind.TEXT,
        "Revision",
        "A commit, tag or branch on Hugging Face. Left empty, it is the newest.",
        None,
        advanced=True,
    )
    overwrite: bool = overwrite_option()


TOOL = Tool(
    command="import-model",
    title="Import a model",
    help="Make a detector from elsewhere ready for use.\n\n"
    "It gives an ONNX file a card with its layout, classes and pixel size, or changes the card that it has. It also "
    "converts torchvision and DeepForest weights, which needs the training tools. No code in a file is ever run.",
    group="Learn",
    options=ImportModelOptions,
    module="pipelines.import_model",
    outputs=(Output("layout", Kind.TEXT, "Layout"),),
)
