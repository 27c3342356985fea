"""Cameras that OpenDroneMap has solved."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyproj
from scipy.spatial.transform import Rotation

from ...imagery.photos.camera import Floats, Lens
from ...imagery.photos.tags import Tags, is_plausible
from ...spec.errors import InputError
from ...spec.messages import log
from ...storage.rows import read_bytes
from .flight_log import match_names
from .folder import Folder
from .shots import grid_north, utm_of

_MAX_BYTES = 1024**3
_MODELS = ("brown", "perspective", "radial", "simple_radial")


@dataclass(frozen=True)
class _Pose:
    name: str
    lonlat: tuple[float, float]
    altitude: float
    rotation: Floats  #: from the camera to true east, north and up
    camera: dict[str, Any]


def apply_poses(folder: Folder, path: Path) -> None:
    """A solved pose replaces the photo's tags."""
    try:
        content = _read(path)
        found = _shots(content, path) if isinstance(content, dict) else _reconstruction(content, path)
        poses = {pose.name: pose for pose in found}
        solved = {file: poses[name] for name, file in match_names(poses, folder, path).items()}
        folder.photos = [_solved(p, solved[p.path]) if p.path in solved else p for p in folder.photos]
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RuntimeError) as error:
        raise InputError(
            f"{path.name} holds no cameras that can be used ({type(error).__name__}: {error}). Choose OpenDroneMap's "
            "odm_report/shots.geojson or opensfm/reconstruction.json."
        ) from error
    log.info("%s places %d of the %d photos.", path.name, len(solved), len(folder.photos))


def _read(path: Path) -> Any:
    return json.loads(read_bytes(path, _MAX_BYTES))


def _shots(content: dict[str, Any], path: Path) -> Iterator[_Pose]:
    """Its rotations are against the UTM grid. The lenses are in cameras.json, in the project's folder."""
    beside = [file for folder in path.absolute().parents[:2] if (file := folder / "cameras.json").is_file()]
    cameras = {name.removeprefix("v2 "): camera for file in beside[:1] for name, camera in _read(file).items()}
    only = next(iter(cameras.values())) if len(cameras) == 1 else None
    places = np.array([feature["geometry"]["coordinates"] for feature in content["features"]], float)
    norths = grid_north(utm_of(places[:, :2]), places[:, :2])
    for feature, place, north in zip(content["features"], places, norths, strict=True):
        shot = feature["properties"]
        rotation = north.T @ Rotation.from_rotvec(shot["rotation"]).as_matrix().T
        camera = cameras.get(str(shot.get("camera")).removeprefix("v2 "), only or {"focal": shot["focal"]})
        yield _Pose(shot["filename"], (place[0], place[1]), place[2], rotation, camera)


def _reconstruction(content: list[Any], path: Path) -> Iterator[_Pose]:
    """OpenSfM counts east and north from a reference point. OpenDroneMap keeps that file under another name."""
    if (original := path.with_name("reconstruction.topocentric.json")).is_file() and original != path:
        content = _read(original)
    for part in content:
        origin = part["reference_lla"]
        frame = pyproj.Proj(
            proj="aeqd", lon_0=float(origin["longitude"]), lat_0=float(origin["latitude"]), ellps="WGS84"
        )
        for name, shot in part["shots"].items():
            rotation = Rotation.from_rotvec(shot["rotation"]).as_matrix().T
            x, y, z = -rotation @ shot["translation"]
            yield _Pose(
                name, frame(x, y, inverse=True), z + origin["altitude"], rotation, part["cameras"][shot["camera"]]
            )


def _solved(tags: Tags, pose: _Pose) -> Tags:
    """Lengths in its cameras are shares of the photo's longer side."""
    camera, side = pose.camera, max(tags.size)
    if camera.get("projection_type", "brown") not in _MODELS:
        raise ValueError(f"the lens model is {camera['projection_type']}")
    focal = float(camera.get("focal_x") or camera["focal"])
    lens = Lens(
        tags.size,
        focal * side,
        tuple(side * float(camera.get(name, 0)) for name in ("c_x", "c_y")),
        tuple(float(camera.get(name, 0)) for name in ("k1", "k2", "p1", "p2", "k3")),
        camera.get("focal_y", focal) / focal,
        calibrated="k1" in camera,
    )
    if not is_plausible(lens) or not np.isfinite([*pose.lonlat, pose.altitude, *pose.rotation.flat]).all():
        raise ValueError(f"the camera of {pose.name} is impossible")
    return dataclasses.replace(tags, lonlat=pose.lonlat, altitude=pose.altitude, lens=lens, solved=pose.rotation)
