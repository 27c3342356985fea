"""Cameras as their tags place them, on one map, with how far each may be wrong."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyproj
from scipy.spatial.transform import Rotation

from ...imagery.photos.camera import Camera, Floats, attitude
from ...imagery.photos.tags import Tags
from ...imagery.photos.terrain import MAX_OBLIQUITY, Dem, Terrain
from ...spec.messages import log
from ...spec.tools.photos import PhotosOptions
from .folder import Folder, flights

YAW_ERROR = 6.0  #: degrees
RTK_M = 0.1  #: a position that is surer than this has a sure altitude too
_GUESSED_HEIGHT_M = 50
_LEAST_HEIGHT_M = 3
_FARTHEST_M = 400e3  #: from the middle of the map, beyond which its scale is off
_DATUM_SLACK_M = 10


@dataclass(frozen=True)
class Shot:
    tags: Tags
    camera: Camera
    flight: int
    height: float  #: above the ground below it
    guessed: bool  #: nothing says what that height is, so only matching can place the photo

    @property
    def is_solved(self) -> bool:
        return self.tags.solved is not None

    @property
    def has_yaw(self) -> bool:
        return self.is_solved or self.tags.yaw is not None

    @property
    def tag_error(self) -> float:
        """About how far, in metres, the tags alone put a bird from its place."""
        lens, slant = self.camera.lens, 1 / np.cos(np.radians(self.camera.tilt))
        reach = self.height * slant * min(lens.size) / lens.focal / 2
        angles = np.radians([self.tags.tilt_error, YAW_ERROR]) * [self.height * slant**2, reach]
        return float(np.linalg.norm([self.tags.position_error, *angles]))


def utm_of(lonlat: Floats) -> pyproj.CRS:
    longitude, latitude = np.quantile(lonlat, 0.5, axis=0, method="lower")
    return pyproj.CRS.from_epsg((32601 if latitude >= 0 else 32701) + int((longitude + 180) // 6) % 60)


def grid_north(crs: pyproj.CRS, lonlat: Floats) -> Floats:
    """(n, 3, 3): the rotations from true east, north and up to the map's."""
    angles = pyproj.Proj(crs).get_factors(lonlat[:, 0], lonlat[:, 1]).meridian_convergence
    return Rotation.from_euler("z", np.nan_to_num(angles, posinf=0)[:, None], degrees=True).as_matrix()


def place_by_tags(folder: Folder, options: PhotosOptions) -> tuple[list[Shot], pyproj.CRS, Terrain]:
    """The shots are in order of time."""
    lonlat = np.array([photo.lonlat for photo in folder.photos], float)
    crs = utm_of(lonlat)
    xy = np.column_stack(pyproj.Proj(crs)(*lonlat.T))
    cameras = {}
    for photo, place, north in zip(folder.photos, xy, grid_north(crs, lonlat), strict=True):
        turn = attitude(photo.yaw or 0, photo.pitch, photo.roll, photo.gimbal) if photo.solved is None else photo.solved
        if photo.lens:
            cameras[photo.path] = Camera(photo.lens, np.append(place, 0), north @ turn)
    middle = np.quantile(xy, 0.5, axis=0, method="lower")
    far = [path for path, camera in cameras.items() if not np.hypot(*(camera.position[:2] - middle)) < _FARTHEST_M]
    folder.leave_out(far, f"lies over {_FARTHEST_M / 1000:.0f} km from most photos, and needs a run of its own")
    level = [photo.path for photo in folder.photos if cameras[photo.path].tilt > MAX_OBLIQUITY]
    folder.leave_out(level, "looks at the horizon by its tags; if it does not, give its pitch (--pitch)")
    folder.require_photos()

    terrain = Terrain()
    if options.dem:
        xy = np.array([cameras[photo.path].position[:2] for photo in folder.photos])
        reach = 3 * max(_GUESSED_HEIGHT_M, *(photo.height or 0 for photo in folder.photos))
        terrain = Terrain(Dem.read(Path(options.dem), crs, np.append(xy.min(axis=0) - reach, xy.max(axis=0) + reach)))
    shots = []
    for number, flight in enumerate(flights(folder.photos)):
        ground = terrain.height(np.array([cameras[photo.path].position[:2] for photo in flight]))
        for photo, below, z, guessed in zip(flight, ground, *_levels(flight, ground, terrain, options), strict=True):
            camera = cameras[photo.path]
            camera = dataclasses.replace(camera, position=np.append(camera.position[:2], z))
            shots.append(Shot(photo, camera, number, max(z - below, 1), bool(guessed)))
    return shots, crs, terrain


def _levels(flight: Sequence[Tags], ground: Floats, terrain: Terrain, options: PhotosOptions) -> tuple[Floats, Floats]:
    """The cameras' heights in the terrain's terms, and which of them are guesses."""
    altitude, height = np.array([(photo.altitude, photo.height) for photo in flight], float).T
    solved = np.array([photo.solved is not None for photo in flight])
    usual_ground = np.median(ground)
    takeoff = _median(altitude - height)
    if terrain.dem and np.isfinite(altitude).all():
        lowest, highest = terrain.dem.heights.min() - _DATUM_SLACK_M, terrain.dem.heights.max() + _DATUM_SLACK_M
        clear = np.median(altitude - ground) > _LEAST_HEIGHT_M
        if clear and not options.takeoff_height and not (takeoff < lowest or takeoff > highest):
            return altitude, np.zeros(len(flight))
        if not options.takeoff_height:
            log.warning(
                "The photos' altitudes do not fit the terrain model, whose datum may differ. They are not used."
            )

    above = height + options.takeoff_height
    if solved.any():  # their altitudes have a datum of their own
        above = np.where(solved, altitude - _median((altitude - above)[solved]), above)
    elif all(photo.position_error < RTK_M for photo in flight):
        above = np.where(np.isfinite(altitude), altitude - takeoff + options.takeoff_height, above)
    above = np.where(np.isnan(above), altitude - _median(altitude - above), above)
    if not _median(above) > _LEAST_HEIGHT_M:
        known = altitude if np.isfinite(altitude).any() else height
        return usual_ground + _GUESSED_HEIGHT_M + np.nan_to_num(known - _median(known)), np.ones(len(flight))
    return usual_ground + np.where(np.isnan(above), _median(above), above), np.isnan(above)


def _median(values: Floats) -> float:
    return float(np.nanmedian(values)) if np.isfinite(values).any() else np.nan
