"""Dividing labelled ground by photo or by place, so that no bird is in two splits."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray

from ...spec.errors import InputError
from ..scenes import UNKNOWN
from .pictures import NOWHERE, Picture, bird_count, complete_parts

HELD_OUT = 0.15  #: the share of validation, and of test
#: With fewer birds, the part that is held out would measure nothing and be missed in training.
FEWEST_TO_VALIDATE, FEWEST_TO_TEST = 40, 200
_ENOUGH_PHOTOS = 7
_PLACES = 20
_TRIES = 300

#: The cells that stay together, each with the position of its picture.
_Unit = list[tuple[int, shapely.Geometry]]


@dataclass(frozen=True)
class Fold:
    train: list[Picture]
    validation: list[Picture]


@dataclass(frozen=True)
class Splits:
    folds: list[Fold]  #: one for each model
    test: list[Picture]


def split(
    pictures: Sequence[Picture], validation: Sequence[Picture], test: Sequence[Picture], folds: int, seed: int
) -> Splits:
    """Take from ``pictures`` what the user has not set aside as ``validation`` or ``test``."""
    # Only completely marked ground can show false alarms, so that is what is held out, if there is enough of it.
    complete = complete_parts(pictures)
    pool = complete if bird_count(complete) >= FEWEST_TO_VALIDATE else list(pictures)
    birds = bird_count(pool)
    test_share = HELD_OUT * (not test and birds >= FEWEST_TO_TEST)
    if folds > 1 and not validation:
        shares = [(1 - test_share) / folds] * folds
    elif folds > 1:
        raise InputError("Folds choose their own validation ground. Leave out the folds, or the validation areas.")
    else:
        held = HELD_OUT * (not validation and birds >= FEWEST_TO_VALIDATE)
        shares = [1 - held - test_share, held]
    *parts, own_test = _divide(pool, [*shares, test_share], np.random.default_rng(seed))
    if folds > 1 and (birds < FEWEST_TO_VALIDATE or not all(map(bird_count, parts))):
        raise InputError(f"The labels are too few, or in too few photos, for {folds} folds. Choose fewer folds.")
    checks = parts if folds > 1 else [parts[1]]
    # The test's ground, with the slivers of its areas that were left out to go round a bird.
    free = _ground(_without([*pictures, *validation], own_test))
    tested = {
        path: (ground | free.get(path, NOWHERE)).envelope - free.get(path, NOWHERE)
        for path, ground in _ground([*test, *own_test]).items()
    }

    def blind(held: Sequence[Picture]) -> list[Picture]:
        return [replace(picture, hidden=tested.get(picture.path, NOWHERE)) for picture in held]

    made = [Fold(_without(pictures, [*check, *own_test]), blind([*validation, *check])) for check in checks]
    return Splits(made, [*test, *own_test])


def photo_names(pictures: Sequence[Picture]) -> list[str]:
    """Tiles named ``photo3_0.jpg``, ``photo3_1.jpg`` are one photo. ``DJI_0001.JPG`` is a photo of its own."""
    stems = [re.sub(r"(?<=\d)([_-]\d{1,4}){1,2}$", "", str(picture.path.with_suffix(""))) for picture in pictures]
    return stems if len(set(stems)) >= _ENOUGH_PHOTOS else [str(picture.path) for picture in pictures]


def _units(pictures: Sequence[Picture]) -> list[_Unit]:
    photos: dict[str, _Unit] = {}
    names = photo_names(pictures)
    for index, name in enumerate(names):
        photos.setdefault(name, []).append((index, pictures[index].ground.envelope))
    birds = [sum(len(pictures[index].boxes) for index, _ in unit) for unit in photos.values()]
    if np.count_nonzero(birds) >= _ENOUGH_PHOTOS:
        return list(photos.values())
    most = max(sum(birds) / _PLACES, 4)
    return [
        [(index, cell)]
        for index, picture in enumerate(pictures)
        for cell in _cells(np.array(picture.ground.bounds), picture.centres, most)
    ]


def _cells(box: NDArray[np.float64], centres: NDArray[np.float64], most: float) -> Iterator[shapely.Geometry]:
    """Rectangles that fill the box, halved until none holds more than ``most`` birds."""
    if len(centres) <= most or not np.ptp(centres, axis=0).any():
        yield shapely.box(*box)
        return
    axis = int(np.ptp(centres, axis=0).argmax())
    places = np.unique(centres[:, axis])
    middle = places[len(places) // 2 - 1 : len(places) // 2 + 1].mean()
    for side, own in ((axis + 2, centres[:, axis] < middle), (axis, centres[:, axis] >= middle)):
        yield from _cells(np.where(np.arange(4) == side, middle, box), centres[own], most)


def _divide(
    pictures: Sequence[Picture], shares: Sequence[float], generator: np.random.Generator
) -> list[list[Picture]]:
    units = _units(pictures)
    kinds = max(picture.classes.max(initial=0) for picture in pictures) + 1 - UNKNOWN
    counts = np.zeros((len(units), kinds))
    for row, unit in zip(counts, units, strict=True):
        for index, cell in unit:
            row += np.bincount(pictures[index].classes[pictures[index].birds_in(cell)] - UNKNOWN, minlength=kinds)
    cells: list[dict[int, list[shapely.Geometry]]] = [{} for _ in shares]
    for unit, part in zip(units, _assign(counts, np.array(shares), generator), strict=True):
        for index, cell in unit:
            cells[part].setdefault(index, []).append(cell)
    return [[pictures[index].around(shapely.union_all(own)) for index, own in part.items()] for part in cells]


def _assign(
    counts: NDArray[np.float64], shares: NDArray[np.float64], generator: np.random.Generator
) -> NDArray[np.intp]:
    """Each unit's part: of many random deals, the one that comes nearest to the shares, in all and class by class."""
    counts = counts[:, counts.any(axis=0)]
    peopled = counts.any(axis=1)

    def deal() -> NDArray[np.intp]:
        parts = np.zeros(len(counts), np.intp)
        for group in (peopled, ~peopled):
            places = (generator.permutation(group.sum()) + generator.random()) / max(group.sum(), 1)
            parts[group] = np.searchsorted(np.cumsum(shares) / shares.sum(), places)
        return parts

    def miss(parts: NDArray[np.intp]) -> float:
        dealt = np.eye(len(shares))[parts].T @ counts
        by_class = np.abs(dealt / counts.sum(axis=0) - shares[:, None]).sum(axis=0).mean()
        in_all = np.abs(dealt.sum(axis=1) / counts.sum() - shares).sum()
        return by_class + in_all + (dealt[0] == 0).sum() + (~dealt.any(axis=1) & (shares > 0)).sum()

    return min((deal() for _ in range(_TRIES)), key=miss)


def _ground(pictures: Sequence[Picture]) -> dict[Path, shapely.Geometry]:
    ground: dict[Path, shapely.Geometry] = {}
    for picture in pictures:
        ground[picture.path] = ground.get(picture.path, NOWHERE) | picture.ground
    return ground


def _without(pictures: Sequence[Picture], held: Sequence[Picture]) -> list[Picture]:
    taken = _ground(held)
    left = [p.within(p.ground - taken[p.path]) if p.path in taken else p for p in pictures]
    return [picture for picture in left if picture.ground.area]
