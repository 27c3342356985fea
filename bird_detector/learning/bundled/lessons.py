"""How much each source is shown, at what sizes, and what is pasted into it."""

from __future__ import annotations

import collections
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from ..metrics import centres
from ..scenes import Scene
from . import drawing
from .collage import Collage, Kind, Sprite, cut_outs, drawn_birds, drawn_clutter
from .selftraining import inside
from .sources import NO_BIRDS, Source, paint

USUAL_LENGTHS = (15.0, 38.0)  #: pixels; the lengths at which ``birds`` sees most birds
ALL_LENGTHS = (10.0, 72.0)

#: Each site's share of the crops. Sites of a few birds get ``_SMALL_SITE``.
_SHARES = {
    "colony": 2.2,
    "terns": 0.7,
    "albatrosses": 1.3,
    "chinstraps": 0.9,
    "penguins": 1.0,
    "palmyra": 0.8,
    "white_pelicans": 0.7,
    NO_BIRDS: 3.5,
}
_SMALL_SITE = 0.25
_DRAWN_GROUND = 1.5
MISTAKES = 28.0  #: the share of ground that has fooled the network, of the crops that are not on birds
_COARSE_SIDE = 1000  #: pixels
_FAINT = 20  #: grey levels darker than the ground around


def _group(source: Source) -> str:
    return "colony" if source.role == "colony" else source.site


def _interest(source: Source) -> float:
    """A source's share within its site grows with its birds, but slowly, so that lone birds are seen too."""
    if source.site == NO_BIRDS:
        return source.scene.pixels.size**0.25
    return (len(source.scene.boxes) + 3) ** 0.4


def distinct(source: Source) -> Source:
    """The penguin tiles mark many birds that barely show. Taught as birds, they make any faint spot one."""
    if source.site != "penguins":
        return source
    scene, grey = source.scene, source.scene.pixels.mean(2, dtype=np.float32)
    darkness = cv2.dilate(cv2.GaussianBlur(grey, (0, 0), 3.5) - cv2.GaussianBlur(grey, (0, 0), 0.9), np.ones((3, 3)))
    columns, rows = scene.centres.astype(int).clip(0, np.array(grey.shape[::-1]) - 1).T
    faint, complete = darkness[rows, columns] <= _FAINT, scene.complete_mask()
    paint(complete, scene.boxes[faint], False)
    return replace(source, scene=replace(scene.only(~faint), complete=complete))


def well_marked(sources: list[Source]) -> list[Source]:
    """Those in which what looks like a bird, and is not marked, can be trusted to be none."""
    return [source for source in sources if source.role != "colony" and source.site != "penguins"]


def scenes(sources: list[Source]) -> list[Scene]:
    """Each source twice: mostly with its birds at the usual lengths, and now and then at any length."""
    totals: dict[str, float] = collections.defaultdict(float)
    for source in sources:
        totals[_group(source)] += _interest(source)
    shown = []
    for source in sources:
        weight = _SHARES.get(_group(source), _SMALL_SITE) * _interest(source) / totals[_group(source)]
        for (shortest, longest), share in ((USUAL_LENGTHS, 0.75), (ALL_LENGTHS, 0.25)):
            length = source.length or 20.0
            zoom = (shortest / length, min(longest / length, 4.5))
            if source.site == NO_BIRDS:
                zoom = (0.3, 1.3) if share > 0.5 else (1.0, 3.5)
            shown.append(replace(source.scene, zoom=zoom, weight=weight * share))
    return shown


def from_high_up(sources: list[Source]) -> list[Scene]:
    """Bird-free ground in coarse, sharp pixels, magnified. Else only penguins look so, and every gap becomes one."""
    photos = [source.scene.pixels for source in sources if source.site == NO_BIRDS]
    factors = (min(_COARSE_SIDE / max(pixels.shape), 1) for pixels in photos)
    coarse = (
        cv2.resize(p, None, fx=f, fy=f, interpolation=cv2.INTER_AREA) for p, f in zip(photos, factors, strict=True)
    )
    return [replace(Scene.of_boxes(np.asarray(p, np.uint8)), zoom=(2.2, 4.3), weight=1 / len(photos)) for p in coarse]


def drawn_ground(rng: Generator, count: int) -> list[Scene]:
    grounds = (Scene.of_boxes(drawing.ground(rng)) for _ in range(count))
    return [replace(scene, zoom=(0.6, 1.8), weight=_DRAWN_GROUND / count) for scene in grounds]


def real_birds(sources: list[Source], rng: Generator) -> list[Kind]:
    """Cut-outs, a kind for each picture whose birds are large enough to cut, and for each species of the colony."""
    kinds: dict[str, list[Sprite]] = collections.defaultdict(list)
    for source in sources:
        if source.role != "colony" and source.length >= 20:
            kinds[source.name] += cut_outs(source.scene, 40, rng)
        elif source.role == "colony":
            for species in np.unique(source.scene.classes):
                one = replace(source.scene, sized=source.scene.sized & (source.scene.classes == species))
                if len(kinds[f"colony {species}"]) < 60:
                    kinds[f"colony {species}"] += cut_outs(one, 6, rng)
    return [Kind(sprites) for sprites in kinds.values() if sprites]


def collage(sources: list[Source], rng: Generator, kinds: int) -> Collage:
    groups = [group for group in (drawn_birds(kinds, rng), real_birds(sources, rng)) if group]
    return Collage(groups, drawn_clutter(kinds // 2, rng), (12.0, 52.0))


def scouting(sources: list[Source]) -> list[Scene]:
    """The colony's own marks. Its empty ground weighs heavily, or ground seen only under birds comes to mean birds."""
    shown = []
    for source in (source for source in sources if source.site == "terns" and source.role != "train"):
        scene = source.scene
        birds, searched = (
            len(scene.boxes) ** 0.5,
            1.0 if scene.complete is None else float(scene.complete.mean()) ** 0.5,
        )
        weight = birds / 80 + searched / 5 if source.role == "colony" else birds / 15
        shown.append(replace(scene, zoom=(0.65, 1.0), weight=weight))
    return shown


def regional(colony: list[Source], empty: list[Source], zoom: float) -> list[Scene]:
    """The colony at very nearly one scale, since size tells species apart; its litter; and some bird-free photos."""
    shown, total = [], sum(map(_interest, colony))
    marks = max(sum(len(block.no_bird) for block in colony), 1)
    for block in colony:
        complete = block.scene.complete_mask()
        paint(complete, block.no_bird, True)
        birds = block.scene.only(np.flatnonzero(~inside(block.scene.centres, block.no_bird).any(1)))
        shown.append(replace(birds, complete=complete, zoom=(zoom * 0.92, zoom * 1.08), weight=_interest(block)))
        if len(block.no_bird):
            weight = total * len(block.no_bird) / marks / 2
            shown.append(replace(shown[-1], places=centres(block.no_bird), weight=weight))
    return shown + [replace(source.scene, zoom=(0.5, 2.0), weight=total / 3 / len(empty)) for source in empty]
