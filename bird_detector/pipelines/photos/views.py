"""What to search in each photo: the ground that it owns and a margin, at the scale that suits the flight."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely

from ...imagery.photos.camera import Camera, Floats
from ...imagery.photos.pixels import Cutout, Part, Pixels, decode, quick_zoom
from ...imagery.photos.terrain import Terrain
from ...spec.errors import InputError
from ..scale import MAX_ZOOM, BirdSize, Scale, bird_pixels, choose_scale
from ..workers import Toolkit, Workers
from .owning import Claim, polygonal

REACH = 2.5  #: how many standard errors apart two photos may put one bird
_MARGIN = 48  #: in the model's pixels: half the longest bird
_STRIP = 256
_SAME_SCALE = 1.1
_TILES_ACROSS, _TILES_DOWN, _TILE_M = 4, 3, 8
_PHOTOS_FOR_A_SAMPLE = 6


@dataclass(frozen=True)
class View:
    claim: Claim
    part: Part
    area: shapely.Geometry  #: what is searched, in the part's pixels
    zone: shapely.Geometry  #: and about the same on the map

    @property
    def path(self) -> Path:
        return self.claim.placed.shot.tags.path

    @property
    def camera(self) -> Camera:
        return self.claim.placed.camera


@dataclass(frozen=True)
class FlightScale:
    """One model's scale, which holds for pixels of the flight's usual size."""

    usual: Scale
    pixel_cm: float

    @property
    def model_cm(self) -> float:
        return self.pixel_cm / self.usual.zoom.factors.mean()

    def at(self, pixel_cm: float) -> Scale:
        if 1 / _SAME_SCALE < pixel_cm / self.pixel_cm < _SAME_SCALE:
            return self.usual
        factor = min(pixel_cm / self.model_cm, max(MAX_ZOOM, self.usual.zoom.factors.mean()))
        return Scale(quick_zoom(factor), self.usual.reason)


def usual_pixel_cm(claims: Sequence[Claim]) -> float:
    return float(np.quantile([claim.pixel_cm for claim in claims], 0.5, method="lower"))


def sharp_enough(claims: Sequence[Claim], size: BirdSize | None) -> list[Claim]:
    """Less the ground that is seen too coarsely to show a bird. If that is all of it, the flight is refused."""
    usual, kept, refusal = usual_pixel_cm(claims), [], None
    for claim in claims:
        own = BirdSize(size.length * usual / claim.pixel_cm, True) if size and size.in_pixels else size
        try:
            bird_pixels(Cutout(claim.placed.shot.tags.path, Part((0, 0, 1, 1), (), claim.pixel_cm)), own)
            kept.append(claim)
        except InputError as error:
            refusal = error
    if refusal and not kept:
        raise refusal
    return kept


def find_scales(
    claims: Sequence[Claim],
    terrain: Terrain,
    models: Sequence[str],
    size: BirdSize | None,
    bands: tuple[int, ...],
    toolkit: Toolkit,
    workers: Workers,
) -> list[FlightScale]:
    """As for a raster: one that is pieced together from spots all over the flight."""
    usual = usual_pixel_cm(claims)
    alike = [claim for claim in claims if 1 / _SAME_SCALE < claim.pixel_cm / usual < _SAME_SCALE]
    side = min(int(np.clip(100 * _TILE_M / usual, 512, 1536)), *(min(claim.placed.camera.lens.size) for claim in alike))
    box = (0, 0, _TILES_ACROSS * side, _TILES_DOWN * side)
    sheet = None
    if not size and any(toolkit.model(name).card.bird_px_range for name in models):
        cut = sorted(workers.run(_cut_tiles, _spots(alike, terrain, side)), key=lambda done: done[0][0])
        tiles = np.concatenate([tiles for _, tiles in cut]).reshape(_TILES_DOWN, _TILES_ACROSS, side, side, 3)
        sheet = tiles.transpose(0, 2, 1, 3, 4).reshape(box[3], box[2], 3)
    raster = Cutout(alike[0].placed.shot.tags.path, Part(box, (box,), usual, bands), sheet)
    scales = dict(workers.run(functools.partial(_choose, toolkit, raster, size), models))
    return [FlightScale(scales[name], usual) for name in models]


def _choose(toolkit: Toolkit, raster: Cutout, size: BirdSize | None, model: str) -> Scale:
    scale = choose_scale(raster, toolkit.detector(model), size, None)
    return dataclasses.replace(scale, zoom=quick_zoom(scale.zoom.factors.mean()))


def _spots(claims: Sequence[Claim], terrain: Terrain, side: int) -> list[tuple[int, Path, Floats, int]]:
    """The corners of the tiles to cut from each of a few photos. Each photo costs a decoding."""
    rng, tiles = np.random.default_rng(0), _TILES_ACROSS * _TILES_DOWN
    count = int(np.clip(len(claims) // _PHOTOS_FOR_A_SAMPLE, min(3, len(claims)), tiles))
    areas = np.cumsum([claim.ground.area for claim in claims])
    jobs = []
    for number, own in enumerate(np.array_split(np.arange(tiles), count)):
        claim = claims[np.searchsorted(areas, areas[-1] * (number + 0.5) / count)]
        xy = rng.uniform(claim.ground.bounds[:2], claim.ground.bounds[2:], (50 * len(own), 2))
        xy = xy[np.argsort(~shapely.intersects_xy(claim.ground, xy), kind="stable")[: len(own)]]
        camera = claim.placed.camera
        corners = (camera.world_to_pixel(terrain.on(xy)) - side / 2).clip(0, np.array(camera.lens.size) - side)
        jobs.append((number, claim.placed.shot.tags.path, corners, side))
    return jobs


def _cut_tiles(job: tuple[int, Path, Floats, int]) -> Pixels:
    _, path, corners, side = job
    pixels = decode(path)[0]
    return np.stack([pixels[top : top + side, left : left + side] for left, top in corners.astype(int)])


def make_views(claims: Sequence[Claim], terrain: Terrain, model_cm: float, bands: tuple[int, ...]) -> list[View]:
    """A margin reaches as far into a neighbour's ground as the two may disagree. The largest views come first."""
    tree, views = shapely.STRtree([claim.ground for claim in claims]), []
    farthest = REACH * 1.5 * max(claim.placed.map_error for claim in claims)
    for claim in claims:
        own, camera = claim.placed, claim.placed.camera
        others = [claims[i] for i in np.sort(tree.query(claim.ground, "dwithin", farthest))]
        zones = [claim.ground.buffer(REACH * own.seam_error if own.matches else 0, quad_segs=2)]
        zones += [
            polygonal(other.ground & claim.ground.buffer(REACH * own.error_against(other.placed), quad_segs=2))
            for other in others
            if other.placed.block != own.block
        ]
        zone = polygonal(shapely.union_all(zones) & claim.footprint.whole)
        area = to_pixels(zone, camera, terrain).buffer(_MARGIN * model_cm / claim.pixel_cm, quad_segs=2)
        area = polygonal(area & shapely.box(0, 0, *camera.lens.size))
        if not area.area:
            continue
        first, last = np.reshape(area.bounds, (2, 2))
        first, last = first.astype(int) // 8 * 8, np.ceil(last).astype(int)
        area = shapely.transform(area, functools.partial(np.add, -first))
        tops = np.arange(0, last[1] - first[1], _STRIP)
        strips = shapely.get_parts(shapely.intersection(area, shapely.box(0, tops, last[0], tops + _STRIP)))
        blocks = tuple(map(tuple, shapely.bounds(strips[shapely.area(strips) > 0]).round().astype(int).tolist()))
        part = Part((*first.tolist(), *last.tolist()), blocks, claim.pixel_cm, bands)
        views.append(View(claim, part, area, zone.buffer(_MARGIN * model_cm / 100, quad_segs=2)))
    return sorted(views, key=lambda view: -view.area.area)


def to_pixels(ground: shapely.Geometry, camera: Camera, terrain: Terrain) -> shapely.Geometry:
    detailed = ground.segmentize(max(ground.length / 64, 0.1))
    pixels = shapely.transform(detailed, lambda xy: camera.world_to_pixel(terrain.on(xy)))
    return shapely.make_valid(pixels, method="structure", keep_collapsed=False)


def to_map(pixels: shapely.Geometry, camera: Camera, terrain: Terrain) -> shapely.Geometry:
    ground = shapely.transform(pixels.segmentize(_STRIP), lambda xy: terrain.pixel_to_world(camera, xy)[:, :2])
    return shapely.make_valid(ground, method="structure", keep_collapsed=False)
