"""Labelled clips, cut into stretches that are trained on, validated on or tested."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...imagery.clips import FrameFolder, VideoFile
from ...imagery.stacks import moments
from ...pipelines.video.finding import Finder, zoom
from ...spec.errors import InputError
from ...spec.messages import log, progress
from ...spec.options import StrPath
from ...storage.cells import refuse
from ...storage.labels import BIRD, BOX, VIDEO, boxes_of, mark_table, read_labels
from ...storage.labels.marks import split_name
from ...storage.labels.names import pair_names
from ...storage.typed import Column, read_table
from ..evaluation.scoring import Evaluation, compare
from ..metrics import CENTRE, Rule, centres
from ..scenes import Scene
from ..training.splits import FEWEST_TO_VALIDATE
from .patches import SPACINGS_S, background_patches, patches

SPLIT_TABLE = "clips.csv"  #: in a folder of labels: ``clip`` and ``split``
_SPLIT_COLUMNS = (
    Column("video", str, ("clip", "file", "filename", "name")),
    Column("split", str, ("set", "subset", "partition"), required=False),
)
_PARTS = 5  #: one of so many is held out
_EMPTY_SHARE = 0.22  #: of the patches come from frames without birds
_SCORED_PIXELS, _FEWEST_SCORED = 150e6, 40  #: the latter in frames


@dataclass(frozen=True, eq=False)
class Stretch:
    clip: VideoFile | FrameFolder
    frames: NDArray[np.int64]  #: those in which every bird is marked, in order
    marks: pd.DataFrame
    split: str

    @property
    def bird_marks(self) -> pd.DataFrame:
        return self.marks[self.marks.kind == BIRD]

    @property
    def birds(self) -> int:
        return len(self.bird_marks)

    def of_frames(self, frames: NDArray[np.int64]) -> Stretch:
        return dataclasses.replace(self, frames=frames, marks=self.marks[self.marks.frame.isin(frames)])

    def thinned(self, share: float) -> Stretch:
        count = math.ceil(min(share, 1) * len(self.frames))
        return self.of_frames(self.frames[((np.arange(count) + 0.5) * len(self.frames) / max(count, 1)).astype(int)])


@dataclass(frozen=True)
class Fold:
    train: list[Stretch]
    validation: list[Stretch]


def bird_count(stretches: Sequence[Stretch]) -> int:
    return sum(stretch.birds for stretch in stretches)


def labelled(
    clips: Sequence[VideoFile | FrameFolder], source: StrPath, field: str | None = None, complete: bool = False
) -> list[Stretch]:
    """A stretch for each labelled clip. Unless marking is ``complete``, a frame without marks may hold birds."""
    labels = read_labels(source, species_field=field)
    if labels.space != VIDEO:
        raise InputError(f"{labels.path.name} does not label video. Give a table with frame, {', '.join(BOX)}.")
    by_path, names = {str(clip.path): clip for clip in clips}, labels.images.index.tolist()
    paired = pair_names(names, by_path)
    if len(clips) == 1 and names == [labels.path.stem]:  # a table that names no video
        paired = {names[0]: str(clips[0].path)}
    if not paired:
        raise InputError(f"{labels.path.name} names none of the videos, such as '{clips[0].name}'. Choose its videos.")
    if len(paired) < len(clips):
        log.warning("%d video(s) have no labels, and are left out.", len(clips) - len(paired))
    splits = {**_listed_splits(Path(source), names), **labels.images.split[labels.images.split != ""].to_dict()}
    stretches = []
    for name, path in sorted(paired.items()):
        clip, marks = by_path[path], labels.marks[labels.marks.image == name].assign(image=path, species="")
        count = round((clip.duration_s or 0) / clip.interval_s)
        outside = ((xy := centres(boxes_of(marks))) < 0).any(axis=1) | (xy > clip.size).any(axis=1)
        if outside.sum() > 0.05 * len(marks) or (count and (marks.frame > count).sum() > 0.05 * len(marks)):
            raise InputError(
                f"The labels of {clip.name} lie outside its {count} frames of {clip.size[0]} x {clip.size[1]} px. "
                "Choose the video that was labelled, at the same size and frame rate."
            )
        frames = np.union1d(marks.frame, np.arange(count if complete or marks.empty else 0)).astype(np.int64)
        stretches += [Stretch(clip, frames, marks, splits.get(name, ""))] * bool(len(frames))
    return stretches


def _listed_splits(folder: Path, names: Sequence[str]) -> dict[str, str]:
    if not (folder / SPLIT_TABLE).is_file():
        return {}
    table = read_table(folder / SPLIT_TABLE, _SPLIT_COLUMNS).reindex(columns=["video", "split"], fill_value="")
    table = table.assign(split=table.split.map(split_name)).drop_duplicates()
    refuse(folder / SPLIT_TABLE, table.video, table.video.duplicated(), "is in two splits. Delete one of its rows.")
    splits = dict(zip(table.video, table.split, strict=True))
    return {name: splits[row] for row, name in pair_names(splits, names).items()}


def folds(stretches: Sequence[Stretch], count: int, seed: int) -> list[Fold]:
    """Whole clips are held out where there are enough, and else unbroken parts of them. Test clips are in no fold."""
    given = [stretch for stretch in stretches if stretch.split == "val"]
    pool = [stretch for stretch in stretches if stretch.split not in ("val", "test")]
    if not bird_count(pool):
        raise InputError("The labels hold no birds to train on. Mark some, outside the 'val' and 'test' splits.")
    if count == 1 and (bird_count(given) or bird_count(pool) < FEWEST_TO_VALIDATE):
        return [Fold(pool, given)]
    parts = _PARTS if count == 1 else count
    pieces = math.ceil(parts / sum(bool(stretch.birds) for stretch in pool))
    cut = [piece for stretch in pool for piece in _pieces(stretch, pieces)]
    cut = sorted((cut[i] for i in np.random.default_rng(seed).permutation(len(cut))), key=lambda piece: not piece.birds)
    made = [Fold([piece for i, piece in enumerate(cut) if i % parts != k], cut[k::parts]) for k in range(count)]
    if all(bird_count(fold.train) and bird_count(fold.validation) for fold in made):
        return made
    if count > 1:
        raise InputError(f"Too few frames are labelled for {count} folds. Label more, or ask for fewer folds.")
    return [Fold(pool, given)]


def _pieces(stretch: Stretch, count: int) -> Iterator[Stretch]:
    """With as many marked frames in each."""
    marked = np.unique(stretch.marks.frame) if stretch.birds else stretch.frames
    starts = [part[0] for part in np.array_split(marked, count)[1:] if len(part)]
    return map(stretch.of_frames, np.split(stretch.frames, np.searchsorted(stretch.frames, starts)))


def cut_patches(stretches: Sequence[Stretch], method: str, most: int, seed: int) -> dict[Stretch, list[Scene]]:
    """About so many patches at the method's scale, from frames spread over all the stretches."""
    owners: dict[Any, dict[int, Stretch]] = {}
    for with_birds, share in ((True, 1 - _EMPTY_SHARE), (False, _EMPTY_SHARE)):
        parts = [
            stretch.of_frames(stretch.frames[np.isin(stretch.frames, stretch.bird_marks.frame) == with_birds])
            for stretch in stretches
        ]
        all_patches = sum(len(part.frames) * (background_patches(part.clip.size) + with_birds) for part in parts)
        for stretch, part in zip(stretches, parts, strict=True):
            frames = part.thinned(share * most / max(all_patches, 1)).frames.tolist()
            owners.setdefault(stretch.clip, {}).update(dict.fromkeys(frames, stretch))
    rng = np.random.default_rng(seed)
    cut: dict[Stretch, list[Scene]] = {stretch: [] for stretch in stretches}
    for done, (clip, wanted) in enumerate(owners.items()):
        for moment in moments(clip.frames(), SPACINGS_S[1], wanted):
            progress(0.03 * done / len(owners), "Reading the videos")
            stretch = wanted[index := moment.view.frame.index]
            marks = stretch.marks[stretch.marks.frame == index]
            cut[stretch] += patches(moment, marks, zoom(method, "full", clip.size), rng)
    return cut


def backdrops(cut: Mapping[Stretch, Sequence[Scene]], stretches: Sequence[Stretch]) -> list[Scene]:
    """The patches that are sure to hold no bird: even careful labels miss some, where birds are about."""
    return [patch for stretch in stretches if not stretch.birds for patch in cut[stretch] if patch.complete is None]


def assess(finder: Finder, stretches: Sequence[Stretch]) -> Evaluation:
    """Centre-in-box, before tracking, on as many of the frames as can be searched in a short while."""
    frames = sum(len(stretch.frames) for stretch in stretches)
    pixels = sum(len(stretch.frames) * math.prod(stretch.clip.size) for stretch in stretches)
    sample = [stretch.thinned(max(_SCORED_PIXELS / pixels, _FEWEST_SCORED / frames)) for stretch in stretches]
    tables = [mark_table()]
    for stretch in sample:
        for frame, found, _ in finder(stretch.clip.frames(), only=set(stretch.frames.tolist())):
            table = pd.DataFrame(found.boxes, columns=BOX)
            tables.append(mark_table(table.assign(image=str(stretch.clip.path), frame=frame.index, score=found.scores)))
    truth = pd.concat([stretch.marks for stretch in sample])
    return compare(pd.concat(tables), truth, finder.threshold, Rule(CENTRE))
