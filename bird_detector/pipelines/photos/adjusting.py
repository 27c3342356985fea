"""Bundle adjustment: moving all cameras at once until their rays meet, with the tags as a prior.

The unknowns are each camera's position and turn; each lens's eight numbers; each flight's error in height and
attitude; the plane that each block's ground lies near; and the points. The points are eliminated at every step, and the
rest is one sparse system.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import splu
from scipy.spatial.transform import Rotation

from ...imagery.photos.camera import Camera, Floats, Lens, distort
from ...imagery.photos.terrain import Terrain
from .shots import RTK_M, YAW_ERROR, Shot

Indices = NDArray[np.intp]

#: How far a lens may be from its tags: focal length and principal point, in focal lengths, then k1, k2, p1, p2, k3.
_LENS_ERRORS = {
    False: [0.05, 0.01, 0.01, 0.15, 0.1, 0.002, 0.002, 0.03],
    True: [0.01, 0.003, 0.003, 0.02, 0.02, 0.001, 0.001, 0.01],
}
_FIXED, _FREE = 1e-5, 1e3
_HEIGHT_ERROR = 0.05  #: a photo's, a flight's and the ground's, each as a share of the flying height
_MOST_TURN = 0.3  #: radians in a step
_SHARED_TILT = 2
_SLOPE = 0.02  #: most ground is level, and some is nowhere near
_SLOPE_OVER_M = 2
_STEPS, _LOOSE_STEPS = 16, 3
_FLATTEST = 0.002  #: the least relief that is allowed for, as a share of the flying height


@dataclass(frozen=True)
class Sights:
    """Points seen in photos, one row for each time."""

    shot: Indices
    point: Indices
    pixels: Floats

    def __getitem__(self, rows: Any) -> Sights:
        return Sights(self.shot[rows], np.unique(self.point[rows], return_inverse=True)[1], self.pixels[rows])

    def sum_by_point(self, values: Floats) -> Floats:
        total = np.zeros((self.point.max() + 1, *values.shape[1:]))
        np.add.at(total, self.point, values)
        return total


@dataclass(frozen=True)
class Start:
    """For each shot."""

    cameras: list[Camera]
    block: Indices  #: photos that are linked, directly or not, have one number
    level: Floats  #: how far its ground lies above the terrain; not 0 where the tags' height is plainly wrong
    turned: NDArray[np.bool_]  #: its yaw is unknown or plainly wrong
    noise: Floats  #: a feature's error, in its pixels


@dataclass(frozen=True)
class Adjusted:
    cameras: list[Camera]
    wobble: Floats  #: how far each photo's ground could move against its neighbours', in metres
    position_error: Floats  #: that of each photo's tags, as far as the others show it
    slopes: Floats  #: (blocks, 2): of their planes


def by_shot(shot: Indices) -> list[tuple[int, Indices]]:
    order = np.argsort(shot, kind="stable")
    numbers, starts = np.unique(shot[order], return_index=True)
    return list(zip(numbers.tolist(), np.split(order, starts[1:]), strict=False))


def adjust(shots: Sequence[Shot], start: Start, sights: Sights, terrain: Terrain) -> Adjusted:
    problem = _Problem(shots, start, sights, terrain)
    for step in range(_STEPS):
        if problem.step(step < _LOOSE_STEPS) < 0.15 and step > _LOOSE_STEPS:
            break
    return problem.result()


def _robust(errors: Floats, scale: Any) -> Floats:
    """Cauchy's weights, as factors for residuals."""
    return 1 / np.sqrt(1 + (errors / scale) ** 2)


def _rows(values: NDArray[Any], columns: Indices, width: int) -> sparse.csr_array:
    """A sparse matrix with the same number of entries in each row."""
    size = values.shape[-1]
    flat = np.broadcast_to(columns, values.shape).ravel()
    return sparse.csr_array((values.ravel(), flat, np.arange(0, values.size + 1, size)), (values.size // size, width))


class _Problem:
    def __init__(self, shots: Sequence[Shot], start: Start, sights: Sights, terrain: Terrain) -> None:
        self.shots, self.start, self.sights, self.terrain = shots, start, sights, terrain
        self.position = np.array([camera.position for camera in start.cameras])
        self.rotation = np.array([camera.rotation for camera in start.cameras])
        self.height = np.array([shot.height for shot in shots]) - start.level
        self.solved = np.array([shot.is_solved for shot in shots])
        self.position_error = np.array([shot.tags.position_error for shot in shots])
        self.relief = np.full(start.block.max() + 1, np.inf)

        kinds = [(shot.tags.camera, shot.camera.lens, shot.is_solved) for shot in shots]
        numbers = {kind: number for number, kind in enumerate(dict.fromkeys(kinds))}
        self.lenses: list[Lens] = [lens for _, lens, _ in numbers]
        self.lens, flight = np.array([numbers[kind] for kind in kinds]), np.array([shot.flight for shot in shots])
        self.tagged = np.array([[lens.focal, *lens.centre, *lens.distortion] for lens in self.lenses])
        lens_errors = np.array([_LENS_ERRORS[lens.calibrated] for lens in self.lenses])
        lens_errors[[solved and lens.calibrated for _, lens, solved in numbers]] = _FIXED
        lens_errors[:, :3] *= self.tagged[:, :1]
        usual = np.median(self.height)
        flight_errors = np.tile(
            [_HEIGHT_ERROR * usual, *np.radians([_SHARED_TILT, _SHARED_TILT, YAW_ERROR])], (flight.max() + 1, 1)
        )
        plane_errors = np.tile([_HEIGHT_ERROR * usual, _SLOPE, _SLOPE], (len(self.relief), 1))
        planes = np.zeros_like(plane_errors)
        planes[start.block, 0] = start.level
        plane_errors[start.block[(start.level != 0) | self.solved | [shot.guessed for shot in shots]], 0] = _FREE

        # All but the cameras and the points, in one vector: each has a value by the tags, and an error.
        self.shared = np.concatenate([self.tagged.ravel(), 0 * flight_errors.ravel(), planes.ravel()])
        self.expected = self.shared.copy()
        self.errors = np.concatenate([lens_errors.ravel(), flight_errors.ravel(), plane_errors.ravel()])
        self.lens_at = 8 * self.lens[:, None] + np.arange(8)
        self.flight_at = self.tagged.size + 4 * flight[:, None] + np.arange(4)
        self.plane_at = self.tagged.size + flight_errors.size + 3 * np.arange(len(planes))[:, None] + np.arange(3)
        self.first, self.width = 6 * len(shots), 6 * len(shots) + len(self.shared)

        level_ground = np.empty((len(sights.shot), 3))
        for number, rows in by_shot(sights.shot):
            level = shots[number].camera.position[2] - self.height[number]
            level_ground[rows] = terrain.pixel_to_world(start.cameras[number], sights.pixels[rows], level)
        self.points = sights.sum_by_point(level_ground) / np.bincount(sights.point)[:, None]
        self.viewer = np.zeros(len(self.points), np.intp)
        self.viewer[sights.point] = sights.shot
        self.block = start.block[self.viewer]
        self.middle = np.zeros((len(planes), 2))
        for number, rows in by_shot(self.block):
            self.middle[number] = self.points[rows, :2].mean(axis=0)

    def step(self, loose: bool) -> float:
        """One step of Gauss and Newton. It returns how far the worst photo's sights moved, in units of their noise."""
        seen, by_camera, by_point = self._reprojection(loose)
        lying, by_plane, by_place = self._ground(loose)
        tagged, by_tags = self._tags(loose)
        residuals, others = np.concatenate([seen.ravel(), lying]), sparse.vstack([by_camera, by_plane], format="csr")
        count = len(self.points)
        columns = 3 * np.arange(count)[:, None, None] + np.arange(3)
        points = sparse.vstack(
            [_rows(by_point, columns[self.sights.point], 3 * count), _rows(by_place[:, None], columns, 3 * count)],
            "csr",
        )
        own = (
            self.sights.sum_by_point(by_point.transpose(0, 2, 1) @ by_point) + by_place[:, :, None] * by_place[:, None]
        )
        inverse = _rows(np.linalg.inv(own + 1e-6 * np.eye(3)), columns, 3 * count)
        transposed = others.T.tocsr()
        mixed = transposed @ points
        carried, pull = mixed @ inverse, points.T @ residuals
        self.normal = (transposed @ others + by_tags.T @ by_tags - carried @ mixed.T).tocsc()
        solver = splu(self.normal, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
        change = solver.solve(carried @ pull - transposed @ residuals - by_tags.T @ tagged)
        moved = -inverse @ (pull + mixed.T @ change)
        caution = _MOST_TURN / max(np.abs(change[: self.first].reshape(-1, 6)[:, 3:]).max(), _MOST_TURN)
        change, moved = caution * change, caution * moved

        self.points += moved.reshape(-1, 3).clip(-self.height.min() / 4, self.height.min() / 4)
        self.position += change[: self.first].reshape(-1, 6)[:, :3]
        self.rotation = Rotation.from_rotvec(change[: self.first].reshape(-1, 6)[:, 3:]).as_matrix() @ self.rotation
        self.shared += change[self.first :]
        shift = np.hypot(*(others @ change + points @ moved)[: seen.size].reshape(-1, 2).T)
        return float((np.bincount(self.sights.shot, shift) / np.bincount(self.sights.shot).clip(1)).max())

    def _reprojection(self, loose: bool) -> tuple[Floats, sparse.csr_array, Floats]:
        """The weighted residuals (n, 2), and their derivatives by the camera and lens, and by the point (n, 2, 3)."""
        shot = self.sights.shot
        lens, back = self.shared[self.lens_at[shot]], self.rotation[shot].transpose(0, 2, 1)
        offset = self.points[self.sights.point] - self.position[shot]
        local = (back @ offset[..., None])[..., 0]
        depth = np.maximum(local[:, 2], 0.05 * self.height[shot])
        xy = local[:, :2] / depth[:, None]
        stretch = np.array([[1, each.aspect] for each in self.lenses])[self.lens[shot]]
        middle = np.array([each.size for each in self.lenses])[self.lens[shot]] / 2
        focals, distorted = lens[:, :1] * stretch, distort(xy, lens[:, 3:])
        residuals = (distorted * focals + middle + lens[:, 1:3] - self.sights.pixels) / self.start.noise[shot, None]

        (x, y), (k1, k2, _, _, k3) = xy.T, lens[:, 3:].T
        r2 = x * x + y * y
        radial, growth = 1 + r2 * (k1 + r2 * (k2 + r2 * k3)), k1 + r2 * (2 * k2 + 3 * r2 * k3)
        by_xy = radial[:, None, None] * np.eye(2) + 2 * growth[:, None, None] * xy[:, :, None] * xy[:, None]
        by_local = np.concatenate([by_xy, -by_xy @ xy[..., None]], axis=2) * (focals / depth[:, None])[..., None]
        by_point = by_local @ back
        terms = [xy.T * r2, xy.T * r2**2, [2 * x * y, r2 + 2 * y * y], [r2 + 2 * x * x, 2 * x * y], xy.T * r2**3]
        parts = [
            -by_point,
            np.cross(by_point, offset[:, None]),
            (distorted * stretch)[..., None],
            np.broadcast_to(np.eye(2), (len(xy), 2, 2)),
            np.array(terms).T * focals[..., None],
        ]
        # A photo that is still far from its place must not have all its sights taken for mismatches.
        errors = np.hypot(*residuals.T)
        usual = np.zeros(len(self.shots))
        for number, rows in by_shot(shot):
            usual[number] = np.sort(errors[rows])[len(rows) // 2]
        scale = np.maximum(usual[shot] * (3 if loose else 2), 1.5)
        weights = _robust(errors, scale) / np.clip(usual[shot] / 10, 1, None)
        factor = (weights / self.start.noise[shot])[:, None, None]
        columns = np.hstack([6 * shot[:, None] + np.arange(6), self.first + self.lens_at[shot]])[:, None]
        by_camera = _rows(np.concatenate(parts, axis=2) * factor, columns, self.width)
        return residuals * weights[:, None], by_camera, by_point * factor

    def _ground(self, loose: bool) -> tuple[Floats, sparse.csr_array, Floats]:
        """Points lie near their block's plane, by as much as they turn out to. Flat ground thus keeps a block flat."""
        terms = np.column_stack([np.ones(len(self.points)), self.points[:, :2] - self.middle[self.block]])
        planes = self.plane_at[self.block]
        rises = self.points[:, 2] - self.terrain.height(self.points[:, :2]) - (terms * self.shared[planes]).sum(axis=1)
        usual = np.median(self.height)
        for number, rows in by_shot(self.block):
            self.relief[number] = 0.02 * usual if loose else max(2 * np.median(np.abs(rises[rows])), _FLATTEST * usual)
        weights = _robust(rises, 2 * self.relief[self.block]) / self.relief[self.block]
        # A rise counts against its distance from a camera. In metres, it could be lessened by squashing the block.
        share = rises / np.maximum(self.position[self.viewer, 2] - self.points[:, 2], 0.2 * self.height[self.viewer])
        values = np.column_stack([-terms, -share]) * weights[:, None]
        columns = np.column_stack([self.first + planes, 6 * self.viewer + 2])
        steps, xy = _SLOPE_OVER_M * np.eye(2), self.points[:, :2]
        climbs = np.column_stack([self.terrain.height(xy + step) - self.terrain.height(xy - step) for step in steps])
        by_place = np.column_stack([-climbs / (2 * _SLOPE_OVER_M) - self.shared[planes[:, 1:]], 1 + share])
        return rises * weights, _rows(values, columns, self.width), by_place * weights[:, None]

    def _tags(self, loose: bool) -> tuple[Floats, sparse.csr_array]:
        bias = self.shared[self.flight_at] * ~self.solved[:, None]
        stated = np.array([shot.camera.rotation for shot in self.shots])
        stated = np.where(self.start.turned[:, None, None], [camera.rotation for camera in self.start.cameras], stated)
        turn = Rotation.from_matrix(self.rotation @ stated.transpose(0, 2, 1)).as_rotvec()
        residuals = np.hstack([self.position - [shot.camera.position for shot in self.shots], turn])
        residuals[:, 2:] -= bias

        # Tags that claim more than they keep, as "RTK" ones may, get the error that they show.
        claimed = np.array([shot.tags.position_error for shot in self.shots])
        inside = np.isin(np.arange(len(claimed)), self.sights.shot)
        shown = 1.5 * np.median(np.abs(residuals[inside, :3]), axis=0) + (2 if loose else 0)
        self.position_error = np.maximum(claimed, shown[:2].mean())
        vertical = np.maximum(np.where(claimed < RTK_M, 2 * claimed, _HEIGHT_ERROR * self.height), shown[2])
        tilt = np.radians([shot.tags.tilt_error for shot in self.shots])
        yaw = np.where(self.start.turned, 2, np.radians(YAW_ERROR))
        errors = np.column_stack([self.position_error, self.position_error, vertical, tilt, tilt, yaw])
        errors[self.solved] = _FIXED * np.array([100, 100, 100, 1, 1, 1])
        weights = np.where(self.solved[:, None], 1, _robust(residuals, 3 * errors)) / errors

        firmness, slopes = 1 / self.errors, self.plane_at[:, 1:]
        firmness[slopes] *= 0.2 if loose else _robust(self.shared[slopes], 2 * _SLOPE)
        diagonal = sparse.diags_array(np.concatenate([weights.ravel(), firmness]))
        rows = 6 * np.arange(len(self.shots))[:, None] + np.arange(2, 6)
        values = -weights[:, 2:] * ~self.solved[:, None]
        biases = sparse.coo_array((values.ravel(), (rows.ravel(), self.first + self.flight_at.ravel())), diagonal.shape)
        weighted = np.concatenate([(residuals * weights).ravel(), (self.shared - self.expected) * firmness])
        return weighted, (diagonal + biases).tocsr()

    def result(self) -> Adjusted:
        values = self.shared[: self.tagged.size].reshape(-1, 8).tolist()
        lenses = [
            dataclasses.replace(lens, focal=row[0], centre=tuple(row[1:3]), distortion=tuple(row[3:]))
            for lens, row in zip(self.lenses, values, strict=True)
        ]
        cameras = [
            Camera(lenses[lens], *pose) for lens, *pose in zip(self.lens, self.position, self.rotation, strict=True)
        ]
        index = np.arange(self.first).reshape(-1, 6)
        blocks = self.normal.tocsr()[np.repeat(index, 6, axis=1).ravel(), np.tile(index, 6).ravel()].reshape(-1, 6, 6)
        wobble = [_wobble(*each) for each in zip(cameras, self.height, np.linalg.inv(blocks), strict=True)]
        return Adjusted(cameras, np.array(wobble), self.position_error, self.shared[self.plane_at[:, 1:]])


def _wobble(camera: Camera, height: float, covariance: Floats) -> float:
    """The worst standard error, on the ground, of four points halfway to a photo's corners."""
    pixels = np.array(camera.lens.size) * np.array([[1, 1], [1, 3], [3, 1], [3, 3]]) / 4
    offsets = Terrain().pixel_to_world(camera, pixels, camera.position[2] - height) - camera.position
    moves = np.concatenate([np.tile(np.eye(3), (4, 1, 1)), np.cross(offsets[:, None], np.eye(3))], axis=2)
    on_ground = moves[:, :2] - (offsets[:, :2] / offsets[:, 2:])[..., None] * moves[:, 2:]
    return float(np.sqrt(np.abs(np.einsum("nij,jk,nik->n", on_ground, covariance, on_ground)).max()))
