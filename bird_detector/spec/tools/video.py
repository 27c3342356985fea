from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..options import Kind, Options, Output, StrPath, Tool, option
from ..watch import BEARINGS
from ._shared import device_option, overwrite_option, voting_option

METHODS = ("temporal", "tiles", "frame", "motion")


def _number(label: str, help: str, low: float, high: float | None = None, default: float | None = None) -> Any:
    return option(Kind.NUMBER, label, help, default, minimum=low, maximum=high, advanced=True)


def _beside(label: str, help: str, extension: str) -> Any:
    return option(Kind.OUTPUT_FILE, label, help, None, extensions=(extension,), advanced=True)


@dataclass(frozen=True)
class VideoOptions(Options):
    input: StrPath | Sequence[StrPath] = option(
        Kind.FILE,
        "Videos",
        "Video files, folders of them, folders of frames, or the address of one live stream.",
        positional=True,
        many=True,
    )
    output: StrPath = option(
        Kind.OUTPUT_FILE,
        "Detections",
        "A row for each bird in each frame. The tracks and the birds an hour go beside it.",
        extensions=("csv",),
    )
    method: str = option(
        Kind.CHOICE,
        "Method",
        "'temporal' compares each frame with its neighbours, and finds the most. 'tiles' looks at one frame, and "
        "'frame' at one frame made smaller. 'motion' needs no model, but a fixed camera and a calm sky.",
        "temporal",
        choices=METHODS,
    )
    model: StrPath | Sequence[StrPath] = option(
        Kind.MODEL, "Model", "'sky' finds birds in flight. An ONNX file works too, and several models vote.", "sky",
        many=True,
    )  # fmt: skip
    mask: StrPath | None = option(
        Kind.FILE,
        "Mask",
        "A picture of the camera's view, painted black over what to ignore, such as rotors or trees.",
        None,
        extensions=("png", "jpg", "tif", "bmp"),
    )
    start: str | None = option(
        Kind.TEXT,
        "Start time",
        "When the first frame was taken, as YYYY-MM-DD HH:MM:SS. Left empty, it is read from each video's name or "
        "tags.",
        None,
    )
    annotated: StrPath | None = option(
        Kind.OUTPUT_FILE, "Annotated video", "A copy of the video with the birds marked.", None, extensions=("mp4",)
    )
    bearings: StrPath | None = option(
        Kind.OUTPUT_LAYER,
        "Bearings",
        "A map layer of the direction and time of each bird. It needs the camera's position, direction and field of "
        "view.",
        None,
        extensions=("gpkg",),
        table=BEARINGS,
        style=BEARINGS,
    )
    latitude: float | None = _number("Camera latitude", "In degrees, negative in the south.", -89.9, 89.9)
    longitude: float | None = _number("Camera longitude", "In degrees, negative in the west.", -180, 180)
    direction: float | None = _number("Camera direction", "In degrees clockwise from true north.", 0, 360)
    field_of_view: float | None = _number("Field of view", "In degrees, from the left edge to the right.", 0.1, 170)
    tilt: float = _number("Camera tilt", "In degrees above the horizon.", -90, 90, 0)
    fps: float | None = _number(
        "Frame rate", "The frames a second that were taken. Left empty, each frame's own time is used.", 0.01, 1000
    )
    rate: float | None = _number(
        "Frames to search a second", "Fewer are quicker, and 5 is enough. Left empty, all are searched.", 1
    )
    duration: float | None = _number("Duration", "Stop after this many seconds of each video or stream.", 0.1)
    reconnect: float = _number("Reconnect for", "The seconds to keep trying a stream that has dropped.", 0, None, 60)
    score: float | None = _number(
        "Lowest score", "Count detections from this score up. Left empty, it is the model's own threshold.", 0.01, 1
    )
    grid: str = option(
        Kind.CHOICE,
        "Tiles",
        "'full' searches at full resolution. '2x2' resizes each quarter of the frame to the model.",
        "full",
        choices=("full", "2x2"),
        advanced=True,
    )
    voting: str = voting_option()
    min_area: float = _number("Smallest area", "Of a bird for 'motion', in square pixels.", 1, None, 4)
    max_area: float = _number("Largest area", "Of a bird for 'motion', in square pixels.", 1, None, 2500)
    device: str = device_option()
    tracks: StrPath | None = _beside("Tracks", "A row for each bird's flight through the view.", "csv")
    hourly: StrPath | None = _beside("Birds an hour", "A row for each hour, with the time that was watched.", "csv")
    plot: StrPath | None = _beside("Plot of birds an hour", "The same as a picture.", "png")
    draft_labels: StrPath | None = _beside("Draft labels", "The detections as labels, to correct and train on.", "csv")
    overwrite: bool = overwrite_option()


TOOL = Tool(
    command="video",
    title="Detect birds in video",
    help="Find and track birds in flight, in videos or a live stream.\n\n"
    "Results are written as they come. Stopping the watch of a stream keeps what was found. A bird that leaves the "
    "view and returns is counted again.",
    group="Detect",
    options=VideoOptions,
    module="pipelines.video.tool",
    outputs=(
        Output("count", Kind.INTEGER, "Number of birds"),
        Output("watched_s", Kind.NUMBER, "Seconds watched"),
        Output("skipped", Kind.INTEGER, "Stretches and files skipped"),
        Output("device", Kind.TEXT, "Device that ran the model"),
    ),
)
