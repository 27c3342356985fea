from __future__ import annotations

from dataclasses import dataclass

from ..options import Kind, Output, StrPath, Tool, option
from ..survey import BIRDS, FORMATS
from .detect import DetectOptions


@dataclass(frozen=True)
class PhotosOptions(DetectOptions):
    input: StrPath = option(
        Kind.FOLDER,
        "Folder of photos",
        "The drone's photos as they come off its card, subfolders too.",
        positional=True,
    )
    output: StrPath = option(
        Kind.OUTPUT_LAYER,
        "Birds",
        "Where the birds go. A GeoPackage keeps the whole survey.",
        extensions=tuple(FORMATS),
        table=BIRDS,
        style="birds",
    )
    dem: StrPath | None = option(
        Kind.FILE,
        "Terrain model",
        "A raster of the ground's heights. Left empty, they are found from the photos.",
        None,
        extensions=("tif", "tiff", "vrt"),
    )
    flight_log: StrPath | None = option(
        Kind.FILE,
        "Flight log",
        "A table with each photo's name, latitude and longitude, and if known its height, yaw, pitch and roll.",
        None,
        extensions=("csv", "txt", "xlsx"),
        advanced=True,
    )
    poses: StrPath | None = option(
        Kind.FILE,
        "OpenDroneMap poses",
        "The cameras that OpenDroneMap solved: its shots.geojson or reconstruction.json.",
        None,
        extensions=("geojson", "json"),
        advanced=True,
    )
    takeoff_height: float = option(
        Kind.NUMBER,
        "Take-off height, in metres",
        "How far the take-off point lies above the birds' ground, as on a cliff. Negative if it lies below.",
        0.0,
        minimum=-3000,
        maximum=3000,
        advanced=True,
    )
    pitch: float | None = option(
        Kind.NUMBER,
        "Camera pitch, in degrees",
        "Use this in place of the photos' own. Straight down is -90.",
        None,
        minimum=-90,
        maximum=-20,
        advanced=True,
    )
    focal_length: float | None = option(
        Kind.NUMBER,
        "Focal length, in mm",
        "Use this 35 mm equivalent in place of the photos' own.",
        None,
        minimum=10,
        maximum=1200,
        advanced=True,
    )
    mosaic: StrPath | None = option(
        Kind.OUTPUT_LAYER, "Quick mosaic", "A picture of the ground to see the birds on.", None, extensions=("tif",)
    )
    photo_table: StrPath | None = option(
        Kind.OUTPUT_FILE,
        "Table of photos",
        "Each photo's count, and how it was placed or why it was left out. A GeoPackage holds this too.",
        None,
        extensions=("csv",),
        advanced=True,
    )
    annotated: StrPath | None = option(
        Kind.OUTPUT_FOLDER,
        "Annotated photos",
        "A folder for copies of the photos, with the birds counted in each drawn on it.",
        None,
        advanced=True,
    )


TOOL = Tool(
    command="photos",
    title="Detect birds in drone photos",
    help="Count a whole flight from its raw photos, each bird once.\n\n"
    "No orthomosaic is needed. The photos are placed by their GPS tags and lined up by what they show, and each "
    "piece of ground is searched in one photo. Photos that cannot be placed are listed with the reason.",
    group="Detect",
    options=PhotosOptions,
    module="pipelines.photos.tool",
    outputs=(
        Output("count", Kind.INTEGER, "Number of birds"),
        Output("counts", Kind.TEXT, "Counts by species, as JSON"),
        Output("device", Kind.TEXT, "Device that ran the model"),
        Output("placed", Kind.INTEGER, "Photos placed"),
        Output("missing", Kind.INTEGER, "Photos that could not be placed"),
    ),
)
