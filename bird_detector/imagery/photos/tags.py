"""What a photo's EXIF and XMP say about its camera."""

from __future__ import annotations

import contextlib
import dataclasses
import datetime
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from defusedxml import ElementTree
from PIL.ExifTags import GPS, IFD, Base

from . import makers
from .camera import Floats, Lens, attitude, heading_of
from .pixels import opened

_GEOTIFF_TAGS = {33922, 34264}
_MM_IN_UNIT = {2: 25.4, 3: 10, 4: 1, 5: 0.001}
_FULL_FRAME_MM = math.hypot(36, 24)


@dataclass(frozen=True)
class Tags:
    """Each is None where the photo does not say. Angles are in degrees and lengths in metres."""

    path: Path
    size: tuple[int, int]
    camera: str = ""  #: its make and model
    time: datetime.datetime | None = None
    lonlat: tuple[float, float] | None = None
    position_error: float = makers.GPS_ERROR_M
    altitude: float | None = None
    height: float | None = None  #: above the take-off point
    yaw: float | None = None
    pitch: float = -90.0
    roll: float = 0.0
    gimbal: bool = True  #: as ``camera.attitude`` takes it
    tilt_error: float = 8.0
    lens: Lens | None = None
    solved: Floats | None = None  #: the rotation, if another program has solved the camera
    thermal: bool = False
    is_map: bool = False

    def unrolled(self) -> Tags:
        """Ready to have some of its angles replaced. Looking down, a gimbal may write any part of its yaw as roll."""
        if not self.gimbal or not self.roll:
            return self
        rotation = attitude(self.yaw or 0, self.pitch, self.roll, gimbal=True)
        pitch = math.degrees(math.atan2(rotation[2, 2], -rotation[2, 1]))
        return dataclasses.replace(self, yaw=None if self.yaw is None else heading_of(rotation), pitch=pitch, roll=0.0)


class _Xmp(dict[str, str]):
    """Tags by prefix and name, in lower case, be they attributes, elements or lists."""

    def __init__(self, packet: bytes) -> None:
        with contextlib.suppress(ElementTree.ParseError, ValueError, LookupError):  # the EXIF may still place it
            for element in ElementTree.fromstring(packet[packet.find(b"<") : packet.rfind(b">") + 1]).iter():
                texts = ",".join(text.strip() for text in element.itertext() if text.strip())
                for name, text in [*element.attrib.items(), (element.tag, texts)]:
                    space, _, tag = name.lower().partition("://")[2].partition("}")
                    if text and (prefix := makers.NAMESPACES.get(space.rstrip("/"))):
                        self[f"{prefix}:{tag}"] = text

    def text(self, name: str) -> str:
        return self.get(name.lower(), "")

    def numbers(self, *names: str) -> list[float]:
        texts = (part for name in names for part in self.text(name).rpartition(";")[2].split(","))
        return [value for value in map(_number, texts) if value is not None]

    def number(self, *names: str) -> float | None:
        return next(iter(self.numbers(*names)), None)


def read_tags(path: Path) -> Tags:
    """It raises ``pixels.Unreadable`` for a file that is no image."""
    with opened(path) as image:
        root, size = image.getexif(), image.size
        exif, gps = {**root, **root.get_ifd(IFD.Exif)}, root.get_ifd(IFD.GPSInfo)
        packet = image.info.get("xmp") or b""
    xmp = _Xmp(packet.encode() if isinstance(packet, str) else bytes(packet))
    make, model = xmp.text("tiff:Make") or exif.get(Base.Make, ""), exif.get(Base.Model) or xmp.text("tiff:Model")
    kind = " ".join(map(xmp.text, makers.KIND)).lower()
    tags = Tags(
        path,
        size,
        camera=" ".join(f"{make} {model}".replace("\0", " ").split()),
        time=_time(exif.get(Base.DateTimeOriginal) or exif.get(Base.DateTime)),
        lonlat=_lonlat(xmp, gps),
        position_error=_position_error(xmp),
        altitude=_first(xmp.number(*makers.ALTITUDE), _altitude(gps)),
        height=xmp.number(*makers.HEIGHT),
        yaw=_number(gps.get(GPS.GPSImgDirection)),
        lens=_lens(size, exif, xmp),
        thermal=any(word in kind for word in makers.THERMAL_WORDS)
        or bool(re.fullmatch(r".*\d_t|irx_.*", path.stem.lower())),
        is_map=not _GEOTIFF_TAGS.isdisjoint(exif),
    )
    return _with_attitude(tags, xmp)


def lens_of(size: tuple[int, int], focal_35mm: float) -> Lens:
    """A frame wider than 3:2 is taken to be cut from a 4:3 sensor, whose diagonal the focal length refers to."""
    diagonal = 1.25 * max(size) if max(size) > 1.6 * min(size) else math.hypot(*size)
    return Lens(size, focal_35mm * diagonal / _FULL_FRAME_MM)


def _number(value: Any) -> float | None:
    """Also from a fraction such as "4096/100"."""
    above, _, below = str(value).partition("/")
    try:
        number = float(above) / float(below or 1)
    except (ValueError, ZeroDivisionError):
        return None
    return number if abs(number) < 1e9 else None


def _first(*values: float | None) -> float | None:
    return next((value for value in values if value is not None), None)


def _time(text: Any) -> datetime.datetime | None:
    try:
        return datetime.datetime.strptime(str(text)[:19].replace("-", ":").replace("T", " "), "%Y:%m:%d %H:%M:%S")
    except ValueError:
        return None


def on_earth(longitude: float | None, latitude: float | None) -> tuple[float, float] | None:
    """A drone without a fix writes zeros."""
    if longitude is None or latitude is None or not (abs(longitude) <= 180 and abs(latitude) <= 90):
        return None
    return (longitude, latitude) if longitude or latitude else None


def _lonlat(xmp: _Xmp, gps: Mapping[int, Any]) -> tuple[float, float] | None:
    def degrees(parts: Any, side: Any) -> float | None:
        numbers = [_number(part) for part in (parts if isinstance(parts, Sequence) else [parts])]
        if not numbers or numbers[0] is None:
            return None
        value = sum((number or 0) / 60**i for i, number in enumerate(numbers))
        return -value if str(side)[:1] in ("S", "W") else value

    return on_earth(xmp.number(*makers.LONGITUDE), xmp.number(*makers.LATITUDE)) or on_earth(
        degrees(gps.get(GPS.GPSLongitude), gps.get(GPS.GPSLongitudeRef)),
        degrees(gps.get(GPS.GPSLatitude), gps.get(GPS.GPSLatitudeRef)),
    )


def _altitude(gps: Mapping[int, Any]) -> float | None:
    value = _number(gps.get(GPS.GPSAltitude))
    return -value if value and gps.get(GPS.GPSAltitudeRef) in (1, b"\x01") else value


def _position_error(xmp: _Xmp) -> float:
    stated, flag = max(xmp.numbers(*makers.POSITION_ERROR), default=0), xmp.number("dji:RtkFlag")
    if flag is None:
        return max(stated, makers.RTK_ERROR_M[0][1]) if stated > 0 else makers.GPS_ERROR_M
    return max(stated, next(error for least, error in makers.RTK_ERROR_M if max(flag, 0) >= least))


def _with_attitude(tags: Tags, xmp: _Xmp) -> Tags:
    for way in makers.CONVENTIONS:
        if way.camera in tags.camera.lower() and (pitch := xmp.number(way.pitch)) is not None:
            yaws = [yaw for yaw in xmp.numbers(*way.yaw) if yaw or not way.zero_yaw_is_none]
            return dataclasses.replace(
                tags,
                yaw=_first(*yaws, tags.yaw),
                pitch=pitch,
                roll=xmp.number(way.roll) or 0,
                gimbal=way.gimbal,
                tilt_error=way.tilt_error,
            )
    return tags


def _lens(size: tuple[int, int], exif: Mapping[int, Any], xmp: _Xmp) -> Lens | None:
    """From the best source that is plausible. Tags describe the photo as it was taken, which may have been larger."""
    taken = max(_number(exif.get(side)) or 0 for side in (Base.ExifImageWidth, Base.ExifImageHeight))
    shrink = max(size) / taken if taken else 1
    mm_in_unit = _MM_IN_UNIT.get(exif.get(Base.FocalPlaneResolutionUnit, 2), math.inf)
    px_in_mm = shrink * (_number(exif.get(Base.FocalPlaneXResolution)) or 0) / mm_in_unit
    lenses = []
    if len(dewarp := xmp.numbers("dji:DewarpData")) == 9 and dewarp[0] > 0:
        fx, fy, cx, cy = (value * shrink for value in dewarp[:4])
        undone = xmp.number("dji:DewarpFlag") == 1
        lenses.append(Lens(size, fx) if undone else Lens(size, fx, (cx, cy), tuple(dewarp[4:]), fy / fx, True))
    if focal := xmp.number("camera:PerspectiveFocalLength"):
        k1, k2, k3, p1, p2 = [*xmp.numbers("camera:PerspectiveDistortion"), 0, 0, 0, 0, 0][:5]
        point = xmp.numbers("camera:PrincipalPoint")
        centre = tuple(mm * px_in_mm - side / 2 for mm, side in zip(point, size, strict=False))
        lenses.append(
            Lens(size, focal * px_in_mm, centre if len(point) == 2 else (0, 0), (k1, k2, p1, p2, k3), 1, True)
        )
    lenses += [
        Lens(size, shrink * (xmp.number("dji:CalibratedFocalLength") or 0)),
        Lens(size, px_in_mm * (_number(exif.get(Base.FocalLength)) or 0)),
        lens_of(size, _number(exif.get(Base.FocalLengthIn35mmFilm)) or 0),
    ]
    return next(filter(is_plausible, lenses), None)


def is_plausible(lens: Lens) -> bool:
    sides = max(lens.size)
    shape = 0.9 < lens.aspect < 1.1 and max(map(abs, lens.centre)) < sides / 4 and max(map(abs, lens.distortion)) < 50
    return 0.25 < lens.focal / sides < 50 and shape
