"""A folder as it comes off the card: which of its files are the survey's photos, and why the others are not."""

from __future__ import annotations

import collections
import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ...imagery.folders import files_in
from ...imagery.photos.pixels import Unreadable
from ...imagery.photos.tags import Tags, lens_of, read_tags
from ...spec.errors import InputError
from ...spec.imagery import IMAGE_EXTENSIONS
from ...spec.messages import progress
from ...spec.tools.photos import PhotosOptions

MAX_PHOTOS = 20_000
_RAW = (".dng", ".arw", ".cr2", ".cr3", ".nef", ".iiq", ".raf", ".rw2", ".orf", ".heic", ".heif", ".hif")
_ANNOTATED = ".annotated.jpg"  #: such a copy can never replace a photo, nor be taken for one
_NEW_FLIGHT_AFTER_S = 300
_TWIN_S, _TWIN_DEGREES = 2, 2e-5
_LOW_SHARE, _LOW_M = 1 / 3, 8  #: a take-off shot is under this share of its flight's height, and under this height
_STANDING_M = 1


@dataclass
class Folder:
    """Its photos dwindle as they are left out."""

    names: dict[Path, str]  #: of every file, in order
    photos: list[Tags] = field(default_factory=list)
    reasons: dict[Path, str] = field(default_factory=dict)  #: why each file was left out, to follow "It"
    missing: set[Path] = field(default_factory=set)  #: those of them that may show ground which no other does

    def leave_out(self, paths: Iterable[Path], reason: str, missed: bool = True) -> None:
        gone = set(paths)
        self.reasons |= dict.fromkeys(gone, reason)
        self.missing |= gone if missed else set()
        self.photos = [photo for photo in self.photos if photo.path not in gone] if gone else self.photos

    def require_photos(self) -> None:
        if not self.photos:
            reasons = collections.Counter(self.reasons[path] for path in self.missing or self.reasons)
            example = next(path for path in self.names if self.reasons[path] == reasons.most_common(1)[0][0])
            raise InputError(f"None of the photos can be placed. {self.names[example]} {self.reasons[example]}.")


def read_folder(options: PhotosOptions) -> Folder:
    root = Path(options.input).absolute()
    if root.is_file():
        raise InputError(f"{root.name} is a file. Choose the folder that holds the photos.")
    if not root.exists():
        raise InputError(f"{root} does not exist. Check its name, and that its drive is connected.")
    listed = sorted(file for file in files_in(root, (*IMAGE_EXTENSIONS, *_RAW)) if not file.name.endswith(_ANNOTATED))
    files = [file for file in listed if file.suffix.lower() not in _RAW]
    stems = {file.stem.lower() for file in files}
    raws = [file for file in listed if file.suffix.lower() in _RAW and file.stem.lower() not in stems]
    if not listed:
        raise InputError(f"{root} holds no photos. Choose a folder of JPEG or TIFF files.")
    if len(files) > MAX_PHOTOS:
        raise InputError(f"{root} holds over {MAX_PHOTOS:,} photos. Run its flights one by one.")
    everything = sorted([*files, *raws])
    unique = len({file.name for file in everything}) == len(everything)
    folder = Folder({file: file.name if unique else file.relative_to(root).as_posix() for file in everything})
    folder.leave_out(raws, "is a raw or HEIF file, which must first be converted to JPEG with its tags")
    for number, file in enumerate(files):
        progress(0.01 * number / len(files), "Reading the photos' tags")
        try:
            folder.photos.append(_overridden(read_tags(file), options))
        except Unreadable as error:
            folder.leave_out([file], error.cause)
    maps = (photo.path for photo in folder.photos if photo.is_map)
    folder.leave_out(maps, "is a map and no raw photo: 'detect' counts an orthomosaic", missed=False)
    if not all(photo.thermal for photo in folder.photos):
        folder.leave_out((photo.path for photo in folder.photos if photo.thermal), "is thermal", missed=False)
    return folder


def annotated_name(source: str) -> str:
    return source + _ANNOTATED


def _overridden(tags: Tags, options: PhotosOptions) -> Tags:
    lens = lens_of(tags.size, options.focal_length) if options.focal_length else tags.lens
    return dataclasses.replace(tags, lens=lens)


def sort_out(folder: Folder, options: PhotosOptions) -> None:
    """Leave out what cannot be placed, and what is no part of the survey."""
    if options.pitch is not None:
        folder.photos = [
            dataclasses.replace(photo.unrolled(), pitch=options.pitch, roll=0.0, gimbal=True) for photo in folder.photos
        ]
    folder.leave_out(list(_twins(folder.photos)), "is the smaller twin of another photo", missed=False)
    for flight in flights(folder.photos):
        _leave_out_low(folder, flight, options)
    lost = (photo.path for photo in folder.photos if not photo.lonlat)
    folder.leave_out(lost, "has no GPS position, which a flight log can give (--flight-log)")
    blind = (photo.path for photo in folder.photos if not photo.lens)
    folder.leave_out(blind, "has no focal length, which can be given (--focal-length)")
    folder.require_photos()


def _leave_out_low(folder: Folder, flight: Sequence[Tags], options: PhotosOptions) -> None:
    """Heights count from the take-off point. A flight that goes well below it is not landing, but down a cliff."""
    heights = {photo.path: photo.height for photo in flight if photo.height is not None}
    usual, cliff = np.quantile([*heights.values()] or [0], 0.75), options.takeoff_height
    low = min(_LOW_SHARE * (usual + cliff), _LOW_M)
    under = {path for path, height in heights.items() if low > 1 and height + cliff < low}
    standing = {path for path, height in heights.items() if usual > _LOW_M and abs(height) < _STANDING_M}
    flying = under - standing if min(heights.values(), default=0) < -_LOW_M else set()
    folder.leave_out(under - flying | standing, "was taken at take-off or landing", missed=False)
    if not options.dem:
        folder.leave_out(flying, "was taken too low for the take-off point's level, and needs a terrain model (--dem)")


def flights(photos: Sequence[Tags]) -> list[list[Tags]]:
    """The photos in order of time, split at pauses. A lone photo, such as a take-off shot, joins those that follow."""
    found: list[list[Tags]] = []
    for photo in sorted(photos, key=lambda photo: (_seconds(photo), photo.path)):
        if not found or (len(found[-1]) > 1 and _seconds(photo) - _seconds(found[-1][-1]) > _NEW_FLIGHT_AFTER_S):
            found.append([])
        found[-1].append(photo)
    if len(found) > 1 and len(found[-1]) == 1:
        found[-2:] = [found[-2] + found[-1]]
    return found


def _seconds(photo: Tags) -> float:
    time = photo.time
    return time.toordinal() * 86400 + time.hour * 3600 + time.minute * 60 + time.second if time else 0


def _twins(photos: Sequence[Tags]) -> Iterator[Path]:
    """Photos taken with one of at least twice their pixels, by a second camera that does not say that it is thermal."""
    if len({photo.size for photo in photos}) < 2:
        return
    placed = [photo for photo in photos if photo.lonlat]
    seconds, places = np.array([_seconds(p) for p in placed]), np.array([p.lonlat for p in placed])
    pixels = np.array([p.size for p in placed], float).reshape(-1, 2).prod(axis=1)
    for i, photo in enumerate(placed):
        near = np.abs(places - places[i]).max(axis=1) < _TWIN_DEGREES
        if (near & (np.abs(seconds - seconds[i]) <= _TWIN_S) & (pixels >= 2 * pixels[i])).any():
            yield photo.path
