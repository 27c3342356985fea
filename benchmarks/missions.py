"""Simulated drone missions: photos of an orthomosaic through a lens, with DJI's tags and their errors.

It shares no geometry with the product: OpenCV's camera model makes the pictures.
"""

import contextlib
import datetime
import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path

import cv2
import numpy as np
import pyproj
import rasterio
import shapely
from affine import Affine
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

DJI = "http://www.dji.com/drone-dji/1.0/"


@dataclass(frozen=True)
class Plan:
    lines: int = 4
    photos: int = 5  #: on each line
    size: tuple[int, int] = (2000, 1500)
    overlap: float = 0.7
    focal_35mm: int = 24
    distortion: tuple[float, ...] = (-0.08, 0.03, 0.0005, -0.0003, 0.0)  #: k1, k2, p1, p2, k3
    declared: bool = False  #: whether the tags tell the distortion
    errors: tuple[float, ...] = (
        3.0,
        5.0,
        2.0,
        0.05,
    )  #: standard errors: metres on each axis, yaw, tilt, share of height
    shared: bool = False  #: whether the flight has one error, of that full size, or each photo its own
    moving: float = 0.02  #: the share of the birds that stand elsewhere in each photo
    turning: bool = field(default=True, repr=False)  #: whether the camera turns round for every other line
    heading: float = 0.0
    pitch: float = -90.0
    slope: tuple[float, float] = (0.0, 0.0)  #: the ground's rise towards east and north
    zoom: float = 1.0  #: a photo's pixel, in the orthomosaic's
    seed: int = 0
    tags: dict = field(default_factory=dict, repr=False)  #: more of DJI's


@dataclass(frozen=True)
class Ground:
    pixels: np.ndarray
    transform: Affine
    crs: pyproj.CRS

    @classmethod
    def read(cls, path, window=None):
        with rasterio.open(path) as file:
            pixels = np.ascontiguousarray(file.read((1, 2, 3), window=window, masked=True).filled(0).transpose(1, 2, 0))
            return cls(pixels, file.window_transform(window) if window else file.transform, pyproj.CRS(file.crs))


def xmp(tags, prefix="drone-dji", namespace=DJI, elements=False):
    inner = "".join(f"<{prefix}:{k}>{v}</{prefix}:{k}>" for k, v in tags.items()) if elements else ""
    attributes = "" if elements else " ".join(f'{prefix}:{k}="{v}"' for k, v in tags.items())
    return f'<rdf:Description xmlns:{prefix}="{namespace}" {attributes}>{inner}</rdf:Description>'


def save_photo(path, pixels, lonlat=None, altitude=None, descriptions=(), time=None, **exif_tags):
    """``descriptions`` are from ``xmp``, and ``exif_tags`` go by Pillow's names."""
    exif = Image.Exif()
    for name, value in {"Make": "DJI", "Model": "FC6310", "FocalLengthIn35mmFilm": 24, **exif_tags}.items():
        if value is not None:
            (exif if name in ("Make", "Model", "Orientation") else exif.get_ifd(IFD.Exif))[Base[name]] = value
    if time:
        exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = f"{time:%Y:%m:%d %H:%M:%S}"
    gps = exif.get_ifd(IFD.GPSInfo)
    for value, tag, sides in zip(lonlat or (), (GPS.GPSLongitude, GPS.GPSLatitude), ("EW", "NS"), strict=False):
        minutes, seconds = divmod(abs(value) * 3600, 60)
        gps[tag - 1], gps[tag] = sides[int(value < 0)], (*divmod(minutes, 60), round(seconds, 5))
    if altitude is not None:
        gps[GPS.GPSAltitudeRef], gps[GPS.GPSAltitude] = bytes([int(altitude < 0)]), round(abs(altitude), 3)
    return _save(Image.fromarray(pixels), path, exif, descriptions)


def _save(image, path, exif, descriptions):
    rdf = f'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">{"".join(descriptions)}</rdf:RDF>'
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    packet = f'<x:xmpmeta xmlns:x="adobe:ns:meta/">{rdf}</x:xmpmeta>'.encode()
    image.save(path, "JPEG", quality=92, exif=exif, xmp=packet)
    return Path(path)


def retag(source, path, pixels=None, **changes):
    """A copy of a photo with other DJI tags: each a value, or a function of the old one."""
    with Image.open(source) as image:
        tags = dict(re.findall(r'drone-dji:(\w+)="(.*?)"', image.info["xmp"].decode()))
        tags |= {name: change(float(tags[name])) if callable(change) else change for name, change in changes.items()}
        _save(image if pixels is None else Image.fromarray(pixels), path, image.getexif(), [xmp(tags)])


def _axes(yaw, pitch, roll):
    """The camera's right, down and forward as columns, in east, north and up."""
    yaw, pitch, roll = np.radians([yaw, pitch, roll])
    forward = np.array([np.sin(yaw) * np.cos(pitch), np.cos(yaw) * np.cos(pitch), np.sin(pitch)])
    right = np.array([np.cos(yaw), -np.sin(yaw), 0])
    down = np.cross(forward, right)
    return np.column_stack(
        [right * np.cos(roll) + down * np.sin(roll), down * np.cos(roll) - right * np.sin(roll), forward]
    )


def _angles(axes):
    """Yaw, pitch and roll, as a gimbal reports them. Past straight down, that is with a roll of about 180."""
    right, down, forward = axes.T
    return np.degrees([np.arctan2(forward[0], forward[1]), np.arcsin(forward[2]), np.arctan2(-right[2], -down[2])])


def _tilted(axes, rng, degrees):
    return axes @ cv2.Rodrigues(np.radians([*(rng * degrees), 0]))[0]


def fly(ground, plan, folder, birds=(), start=datetime.datetime(2026, 5, 14, 9), prefix="DJI", middle=None):
    """Write the photos. It returns the truth: each photo's pose and footprint, and where birds moved from and to."""
    rng, width = np.random.default_rng(plan.seed), plan.size[0]
    focal, pixel = plan.focal_35mm * width / 36, ground.transform.a * plan.zoom
    matrix = _matrix(plan)
    rays = cv2.initInverseRectificationMap(matrix, np.array(plan.distortion), None, np.eye(3), plan.size, cv2.CV_32FC2)[
        0
    ]
    centre = np.array(ground.transform @ (np.array(ground.pixels.shape[1::-1]) / 2))
    middle = centre if middle is None else np.array(middle)
    to_lonlat, canvas = pyproj.Proj(ground.crs), ground.pixels.copy()
    movers = _Movers(canvas, ground.transform, np.reshape(birds, (-1, 2)), plan.moving, rng)
    signs, truth = rng.choice([-1.0, 1.0], 6), {"plan": asdict(plan), "photos": {}}
    for number, (line, step) in enumerate(np.ndindex(plan.lines, plan.photos)):
        step = plan.photos - 1 - step if line % 2 else step
        along = (
            np.array([line - (plan.lines - 1) / 2, step - (plan.photos - 1) / 2])
            * plan.size
            * pixel
            * (1 - plan.overlap)
        )
        yaw = plan.heading + 180 * (line % 2 and plan.turning) + rng.normal(0, 2)
        axes = _tilted(_axes(yaw, plan.pitch, 0), rng.normal(size=2), 1)
        target = (
            middle + _axes(plan.heading, -90, 0)[:2, :2] @ (along * [1, -1]) + rng.normal(0, 0.01 * width * pixel, 2)
        )
        position = np.append(target, 0) - _axes(yaw, plan.pitch, 0)[:, 2] * focal * pixel * rng.normal(1, 0.01)

        # The ground is a plane, so a homography takes rays to the orthomosaic's pixels.
        normal = np.array([-plan.slope[0], -plan.slope[1], 1])
        drop = normal @ (np.append(centre, 0) - position)
        to_map = np.vstack([np.outer(position[:2], normal @ axes) + drop * axes[:2], normal @ axes])
        to_pixels = np.array([[1, 0, -0.5], [0, 1, -0.5], [0, 0, 1]]) @ np.reshape(~ground.transform, (3, 3)) @ to_map
        spots = cv2.perspectiveTransform(rays, to_pixels / np.abs(to_pixels[2]).max())
        with movers.elsewhere():
            picture = cv2.remap(canvas, spots, None, cv2.INTER_CUBIC)
        picture = cv2.convertScaleAbs(picture, alpha=rng.normal(1, 0.02))

        draw = signs if plan.shared else rng.normal(size=6)
        lonlat = to_lonlat(*(position[:2] + draw[:2] * plan.errors[0]), inverse=True)
        wrong_yaw = draw[2] * plan.errors[1] + to_lonlat.get_factors(*lonlat).meridian_convergence
        told = _angles(cv2.Rodrigues(np.radians([0, 0, -wrong_yaw]))[0] @ _tilted(axes, draw[3:5], plan.errors[2]))
        above = position[2] * (1 + draw[5] * plan.errors[3])
        tags = dict(zip(("GimbalYawDegree", "GimbalPitchDegree", "GimbalRollDegree"), told.round(2), strict=True))
        tags |= {"RelativeAltitude": f"{above:+.2f}", "AbsoluteAltitude": f"{above + 30:+.2f}"}
        tags |= plan.tags
        if plan.declared:
            tags |= {
                "DewarpData": "2026-01-01;" + ",".join(map(str, (focal, focal, 0, 0, *plan.distortion))),
                "DewarpFlag": 0,
            }
        name, time = f"{prefix}_{number + 1:04}.JPG", start + datetime.timedelta(seconds=2 * number)
        save_photo(
            Path(folder, name), picture, lonlat, above + 30, [xmp(tags)], time, FocalLengthIn35mmFilm=plan.focal_35mm
        )
        edge = np.concatenate([spots[0, ::20], spots[::20, -1], spots[-1, ::-20], spots[::-20, 0]]).astype(float) + 0.5
        outline = shapely.Polygon(np.column_stack(ground.transform @ edge.T))
        truth["photos"][name] = {"position": position.tolist(), "axes": axes.tolist(), "footprint": outline.wkt}
        truth["photos"][name]["to_map"] = to_map.tolist()
    truth["moved"] = movers.places
    return json.loads(json.dumps(truth))


def true_places(truth, name, pixels):
    """Where a photo's (n, 2) pixels really lie."""
    plan, photo = Plan(**truth["plan"]), truth["photos"][name]
    rays = cv2.undistortPoints(np.array(pixels, float)[:, None] - 0.5, _matrix(plan), np.array(plan.distortion))
    return cv2.perspectiveTransform(rays, np.array(photo["to_map"]))[:, 0]


def _matrix(plan):
    (width, height), focal = plan.size, plan.focal_35mm * plan.size[0] / 36
    return np.array([[focal, 0, width / 2 - 0.5], [0, focal, height / 2 - 0.5], [0, 0, 1]])


class _Movers:
    """Birds that are lifted off the ground, and put down up to a metre away for each photo."""

    RADIUS_M, ROAM_M = 0.17, 1.0

    def __init__(self, canvas, transform, birds, share, rng):
        self.canvas, self.transform, self.rng = canvas, transform, rng
        self.radius, self.roam = round(self.RADIUS_M / transform.a), round(self.ROAM_M / transform.a)
        self.disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * self.radius + 1,) * 2)
        spots = np.column_stack(~transform @ birds[rng.random(len(birds)) < share].T).astype(int)
        clear = self.radius + self.roam + 4
        self.spots = spots[((spots > clear) & (spots < np.array(canvas.shape[1::-1]) - clear)).all(axis=1)]
        self.looks = [self._patch(spot).copy() for spot in self.spots]
        for spot in self.spots:
            around = self._patch(spot, 3)
            around[:] = cv2.inpaint(np.ascontiguousarray(around), np.pad(self.disc, 3), 3, cv2.INPAINT_TELEA)
        self.places = {"from": self._on_map(self.spots), "to": []}

    def _on_map(self, spots):
        return np.column_stack(self.transform @ spots.T).tolist()

    def _patch(self, spot, more=0):
        (x, y), reach = spot, self.radius + more
        return self.canvas[y - reach : y + reach + 1, x - reach : x + reach + 1]

    def elsewhere(self):
        spots, undo = self.spots + self.rng.integers(-self.roam, self.roam, self.spots.shape), contextlib.ExitStack()
        self.places["to"].append(self._on_map(spots))
        for spot, look in zip(spots, self.looks, strict=True):
            undo.callback(np.copyto, self._patch(spot), self._patch(spot).copy())
            np.copyto(self._patch(spot), look, where=self.disc[..., None] > 0)
        return undo
