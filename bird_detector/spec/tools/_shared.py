"""Options that several tools have."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..options import Kind, Options, StrPath, option

DEVICES = ("auto", "cpu", "cuda", "directml", "coreml", "webgpu")
VOTINGS = ("affirmative", "consensus", "unanimous")


def overwrite_option() -> Any:
    return option(Kind.FLAG, "Overwrite", "Replace the output if it exists.", False, advanced=True)


def device_option() -> Any:
    help = "Where the model runs. 'auto' takes a GPU that works, or else the CPU."
    return option(Kind.CHOICE, "Device", help, "auto", choices=DEVICES, advanced=True)


def voting_option() -> Any:
    help = "With several models, a bird needs one of them (affirmative), most (consensus) or all (unanimous)."
    return option(Kind.CHOICE, "Voting", help, "consensus", choices=VOTINGS, advanced=True)


@dataclass(frozen=True)
class DetectorOptions(Options):
    """What every detecting tool takes."""

    model: StrPath | Sequence[StrPath] = option(
        Kind.MODEL,
        "Model",
        "'birds' finds any bird and names none. 'west-african-seabirds' names terns, gulls, cormorants and "
        "pelicans. An ONNX file works too, and several models vote.",
        "birds",
        many=True,
    )
    bird_size: str | None = option(
        Kind.TEXT,
        "Bird length",
        "The length of a typical bird seen from above, such as 45cm or 30px. Left empty, it is found from the imagery.",
        None,
    )
    aoi: StrPath | None = option(
        Kind.VECTOR, "Area of interest", "Search only inside these polygons, in any CRS.", None
    )
    geometry: str = option(Kind.CHOICE, "Geometry", "How each bird is drawn.", "point", choices=("point", "box"))
    score: float | None = option(
        Kind.NUMBER,
        "Lowest score",
        "Count detections from this score up. Left empty, it is the model's own threshold.",
        None,
        minimum=0.01,
        maximum=1,
        advanced=True,
    )
    device: str = device_option()
    tile: int | None = option(
        Kind.INTEGER,
        "Tile size",
        "The side of the windows that the model sees, in its pixels. Left empty, it suits the model.",
        None,
        minimum=64,
        maximum=4096,
        advanced=True,
    )
    overlap: int | None = option(
        Kind.INTEGER,
        "Tile overlap",
        "The pixels that neighbouring windows share: more than a bird's length. Left empty, it suits the model.",
        None,
        minimum=0,
        advanced=True,
    )
    nms_iou: float = option(
        Kind.NUMBER,
        "Duplicate overlap",
        "Two boxes, of any classes, whose intersection over union is above this are one bird.",
        0.5,
        minimum=0.01,
        maximum=1,
        advanced=True,
    )
    voting: str = voting_option()
    scheduler: str | None = option(
        Kind.TEXT,
        "Dask scheduler",
        "The address of a Dask cluster whose workers can read the imagery.",
        None,
        advanced=True,
    )
    overwrite: bool = overwrite_option()


def birds_option() -> Any:
    help = "A survey GeoPackage, or any layer with a point or a box for each bird."
    return option(Kind.VECTOR, "Birds", help, positional=True)


def species_field_option(parent: str = "input") -> Any:
    help = "The field that names the species. Left empty, it is the one called 'species' or 'label'."
    return option(Kind.FIELD, "Species field", help, None, parent=parent, advanced=True)


def coverage_option() -> Any:
    help = "Polygons of the ground that was searched, for a layer that is not a survey GeoPackage."
    return option(Kind.VECTOR, "Ground searched", help, None, advanced=True)


def imagery_option() -> Any:
    help = "The orthomosaic that the birds were found in. Left empty, it is the one that the survey names."
    return option(Kind.IMAGERY, "Imagery", help, None, many=True)
