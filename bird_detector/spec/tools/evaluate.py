from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..options import Kind, Options, Output, StrPath, Tool, option
from ._shared import device_option, imagery_option, overwrite_option, species_field_option

MATCHES = "matches"


@dataclass(frozen=True)
class EvaluateOptions(Options):
    input: StrPath = option(
        Kind.VECTOR,
        "Detected birds",
        "A survey GeoPackage, any layer of birds, or the table of birds in images or videos.",
        positional=True,
    )
    truth: StrPath = option(
        Kind.VECTOR,
        "Labels",
        "A layer with a point or a box on each true bird, or a reviewed survey. For images and videos: COCO, Pascal "
        "VOC, YOLO, CSV or .bbx files.",
    )
    output: StrPath = option(
        Kind.OUTPUT_FILE,
        "Accuracy",
        "Where the figures go. Beside a JSON file go the page and the layer, unless they are named.",
        extensions=("json", "html"),
    )
    areas: StrPath | None = option(
        Kind.VECTOR,
        "Complete areas",
        "Polygons in which every bird is labelled. Left empty, they are the labels' 'complete_areas' layer or checked "
        "plots.",
        None,
    )
    split: str | None = option(
        Kind.TEXT, "Split", "Score only the areas or images whose 'split' field says this, such as test.", None
    )
    flight_plan: bool = option(
        Kind.FLAG,
        "Plan the next flight",
        "Detect again on ever coarser copies of the imagery, to show how high the drone can fly.",
        False,
    )
    page: StrPath | None = option(
        Kind.OUTPUT_FILE, "Page of plots", "A page that any browser opens.", None, extensions=("html",)
    )
    matches: StrPath | None = option(
        Kind.OUTPUT_LAYER,
        "Hits, misses and false alarms",
        "Each bird, with how it fared in the field 'result'.",
        None,
        extensions=("gpkg", "csv"),
        table=MATCHES,
        style="matches",
    )
    match: str = option(
        Kind.CHOICE,
        "Matching",
        "A detection is right if the boxes overlap (iou), if one's centre is in the other's box (centre), or if they "
        "are near (distance). 'auto' suits the labels.",
        "auto",
        choices=("auto", "iou", "centre", "distance"),
        advanced=True,
    )
    iou: float | None = option(
        Kind.NUMBER,
        "Least overlap",
        "The intersection over union that a match needs. Left empty, it is 0.5.",
        None,
        minimum=0.01,
        maximum=1,
        advanced=True,
    )
    distance: str | None = option(
        Kind.TEXT,
        "Greatest distance",
        "How far from its label a detection may be, such as 20cm on a map or 10px in images.",
        None,
        advanced=True,
    )
    score: float | None = option(
        Kind.NUMBER,
        "Lowest score",
        "Count detections from this score up. Left empty, all the detected birds count.",
        None,
        minimum=0,
        advanced=True,
    )
    unlabelled: str = option(
        Kind.CHOICE,
        "Images and frames without labels",
        "They hold no birds (empty), or are not scored (skip). 'auto' skips images, and takes frames as empty.",
        "auto",
        choices=("auto", "empty", "skip"),
        advanced=True,
    )
    species_field: str | None = species_field_option("truth")
    imagery: StrPath | Sequence[StrPath] | None = imagery_option()
    model: StrPath | Sequence[StrPath] | None = option(
        Kind.FILE,
        "Model for the flight plan",
        "The model that found the birds. Left empty, it is the one that the survey names.",
        None,
        many=True,
        extensions=("onnx",),
        advanced=True,
    )
    camera: str | None = option(
        Kind.TEXT,
        "Camera",
        "Its focal length, sensor width and photo width, such as 8.8mm 13.2mm 5472px. Left empty, the flight plan "
        "shows three common drones.",
        None,
        advanced=True,
    )
    device: str = device_option()
    overwrite: bool = overwrite_option()


TOOL = Tool(
    command="evaluate",
    title="Measure accuracy",
    help="Compare detected birds with labelled ones.\n\n"
    "It tells how many birds were found, missed and falsely reported, by species and size, and which threshold is "
    "best. Only areas in which every bird is labelled are scored. Use labels that the model was not trained on.",
    group="Learn",
    options=EvaluateOptions,
    module="learning.evaluation.tool",
    outputs=(
        Output("precision", Kind.NUMBER, "Precision"),
        Output("recall", Kind.NUMBER, "Recall"),
        Output("f1", Kind.NUMBER, "F1"),
        Output("ap50", Kind.NUMBER, "Average precision"),
        Output("best_threshold", Kind.NUMBER, "Best threshold"),
    ),
)
