"""From cameras placed by their tags to cameras that agree with each other, and the ground that they see."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...imagery.photos.camera import Camera, Floats
from ...imagery.photos.pixels import Unreadable
from ...imagery.photos.tags import is_plausible
from ...imagery.photos.terrain import Terrain, Ties
from ...spec.messages import progress
from ..workers import Workers
from .adjusting import Adjusted, Sights, Start, adjust, by_shot
from .features import MIN_MATCHES, Features, Glance, find_features, usual_zoom
from .folder import Folder
from .guessing import first_guess
from .linking import blocks, link_photos, make_points, spread
from .shots import Shot

SOLVED, MATCHED, TAGS = "solved", "matched", "tags"
SHARE = 0.3  #: of the progress bar

_NOISE = 0.6  #: a feature's error, in the pixels of the small picture
_MISMATCH = 5  #: in units of that noise
_LEAST_PARALLAX = np.radians(3)
_SHARED_GPS = 0.6  #: the part of a position's error that a flight's photos have in common
_ROUNDS = 3


@dataclass(frozen=True)
class Placed:
    shot: Shot
    camera: Camera
    method: str
    block: int  #: photos with one number are lined up with each other
    matches: int
    seam_error: float  #: about how far, in metres, it puts a bird from where its block's other photos do
    map_error: float  #: and from the bird's true place
    turned: bool = False

    def error_against(self, other: Placed) -> float:
        if self.block == other.block:
            return float(np.hypot(self.seam_error, other.seam_error))
        return float(np.hypot(self.map_error, other.map_error))


def align(folder: Folder, shots: Sequence[Shot], terrain: Terrain, workers: Workers) -> tuple[list[Placed], Terrain]:
    shots, features, noise = _look_at(folder, shots, workers)
    progress(0.8 * SHARE, "Matching the photos")
    links = link_photos(shots, features, workers)
    progress(0.9 * SHARE, "Lining up the photos")
    placed = [_by_tags(shot, len(shots) + number) for number, shot in enumerate(shots)]
    for rounds_left in reversed(range(_ROUNDS)):
        if not links:
            break
        start = first_guess(shots, links, noise)
        sights, matches = make_points(features, links)
        if not len(sights.shot):
            break
        adjusted = adjust(shots, start, spread(sights, matches, shots), terrain)
        points, good, sure = _triangulate(adjusted.cameras, sights, noise)
        astray = [_astray(*each) for each in zip(shots, adjusted.cameras, adjusted.position_error, strict=True)]
        borne_out = {
            pair: found
            for (pair, found), rows in zip(links.items(), matches, strict=True)
            if np.append(good, False)[rows].all(axis=1).sum() >= max(MIN_MATCHES // 2 + 1, len(rows) / 4)
            and not (astray[pair[0]] or astray[pair[1]])
        }
        block = blocks(len(shots), borne_out)
        if borne_out and (not rounds_left or (block == start.block).all()):
            linked = np.bincount(block)[block] > 1
            rows = np.flatnonzero(good & sure & linked[sights.shot])
            rows = rows[np.unique(sights.point[rows], return_index=True)[1]]
            slopes, reach = adjusted.slopes[start.block[sights.shot[rows]]], np.median([s.height for s in shots])
            terrain = Terrain(terrain.dem, Ties(points[sights.point[rows]], slopes, float(reach)))
            start = dataclasses.replace(start, block=block)
            placed = _placed(placed, start, adjusted, sights[good], terrain)
            break
        links = borne_out

    alone = [each.shot for each in placed if each.method == TAGS]
    heightless = (shot.tags.path for shot in alone if shot.guessed)
    folder.leave_out(heightless, "matches no other photo, and has no height above the ground (--flight-log)")
    folder.leave_out((shot.tags.path for shot in alone if not shot.has_yaw), "matches no other photo, and has no yaw")
    folder.require_photos()
    return [each for each in placed if each.shot.tags.path not in folder.reasons], terrain


def _look_at(folder: Folder, shots: Sequence[Shot], workers: Workers) -> tuple[list[Shot], list[Features], Floats]:
    """The shots that can be read, their features, and the features' noise. All are seen at about one ground scale."""
    pixel_m = np.array([s.height / np.cos(np.radians(s.camera.tilt)) / s.camera.lens.focal for s in shots])
    usual = np.array([usual_zoom(shot.tags.size) for shot in shots])
    change = (pixel_m / usual / np.median(pixel_m / usual)).clip(0.4, 2)
    zooms = np.minimum(usual * np.where(np.abs(np.log(change)) < 0.15, 1, change), 1)
    glances = [Glance(s.tags.path, s.camera, s.height, zoom) for s, zoom in zip(shots, zooms.tolist(), strict=True)]
    found = {}
    for number, (glance, result) in enumerate(workers.run(find_features, glances), 1):
        progress(0.01 + 0.75 * SHARE * number / len(shots), "Looking at the photos")
        if isinstance(result, Unreadable):
            folder.leave_out([glance.path], result.cause)
        else:
            found[glance.path] = result
    folder.require_photos()
    kept = [number for number, shot in enumerate(shots) if shot.tags.path in found]
    return [shots[i] for i in kept], [found[shots[i].tags.path] for i in kept], _NOISE / zooms[kept]


def _by_tags(shot: Shot, block: int) -> Placed:
    if shot.is_solved:
        return Placed(shot, shot.camera, SOLVED, -1, 0, 0.005 * shot.height, shot.tags.position_error)
    return Placed(shot, shot.camera, TAGS, block, 0, shot.tag_error, shot.tag_error)


def _triangulate(
    cameras: Sequence[Camera], sights: Sights, noise: Floats
) -> tuple[Floats, NDArray[np.bool_], NDArray[np.bool_]]:
    """Where each point's rays meet; which sights agree with that; and which are of a point whose height is sure."""
    groups, rays = by_shot(sights.shot), np.empty((len(sights.shot), 3))
    for number, rows in groups:
        rays[rows] = cameras[number].rays(sights.pixels[rows])
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)
    origins = np.array([camera.position for camera in cameras])[sights.shot]
    seen = np.bincount(sights.point)
    # Rays from one spot never meet, so each point is drawn faintly to some way along them.
    middle = sights.sum_by_point(origins + 50 * rays) / seen[:, None]
    across = np.eye(3) - rays[:, :, None] * rays[:, None]
    pull = sights.sum_by_point(across @ (origins - middle[sights.point])[..., None])
    points = middle + np.linalg.solve(sights.sum_by_point(across) + 1e-6 * np.eye(3), pull)[..., 0]
    errors = np.empty(len(rays))
    for number, rows in groups:
        off = cameras[number].world_to_pixel(points[sights.point[rows]]) - sights.pixels[rows]
        errors[rows] = np.hypot(*off.T) / noise[number]
    good = (sights.sum_by_point((errors > _MISMATCH).astype(float)) == 0)[sights.point]
    parallax = 2 * np.arccos((np.linalg.norm(sights.sum_by_point(rays), axis=1) / seen).clip(0, 1))
    return points, good, (parallax > _LEAST_PARALLAX)[sights.point]


def _astray(shot: Shot, camera: Camera, position_error: float) -> bool:
    """Whether its matches have taken a camera where it cannot have been, as false ones do."""
    moved = np.hypot(*(camera.position - shot.camera.position)[:2])
    return not (moved < 8 * position_error + shot.height and camera.tilt < 80 and is_plausible(camera.lens))


def _placed(by_tags: list[Placed], start: Start, adjusted: Adjusted, sights: Sights, terrain: Terrain) -> list[Placed]:
    """A photo's seam error is measured: it is how far it puts shared points from where the others do."""
    landed = np.empty((len(sights.shot), 2))
    groups = dict(by_shot(sights.shot))
    for number, rows in groups.items():
        landed[rows] = terrain.pixel_to_world(adjusted.cameras[number], sights.pixels[rows])[:, :2]
    apart = np.hypot(*(landed - (sights.sum_by_point(landed) / np.bincount(sights.point)[:, None])[sights.point]).T)
    members = np.bincount(start.block)[start.block]
    solved = set(start.block[[each.method == SOLVED for each in by_tags]].tolist())
    placed = []
    for number, (each, camera) in enumerate(zip(by_tags, adjusted.cameras, strict=True)):
        shot, block = each.shot, int(start.block[number])
        if members[number] == 1 or number not in groups:  # it still gains what the others showed of its lens
            placed.append(dataclasses.replace(each, camera=dataclasses.replace(shot.camera, lens=camera.lens)))
            continue
        seam = float(np.hypot(np.quantile(apart[groups[number]], 0.68), adjusted.wobble[number]))
        on_map = [seam, _SHARED_GPS * adjusted.position_error[number], shot.tag_error / np.sqrt(members[number])]
        placed.append(
            Placed(
                shot,
                camera,
                SOLVED if shot.is_solved else MATCHED,
                -1 if block in solved else block,
                len(groups[number]),
                seam,
                float(np.linalg.norm(on_map)),
                bool(start.turned[number] and shot.has_yaw),
            )
        )
    return placed
