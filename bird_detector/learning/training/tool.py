"""The ``train`` tool."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import onnx
import torch

from ...detectors.cards import with_card
from ...imagery.clips import PICTURES, VIDEOS
from ...spec.errors import InputError
from ...spec.messages import log, progress
from ...spec.options import as_list, takes
from ...spec.tools.train import OWN_NETWORK, YOLO, TrainOptions
from ...storage.outputs import check_output, staged
from ..fit import torch_device
from ..sky import footage
from ..sky.report import VideoReport
from ..sky.subject import Videos
from .course import Course, Subject
from .dataset import ANY_BIRD, Labelled
from .learners import Large, Learner, Own, Yolo
from .pictures import Picture, bird_count
from .report import Report
from .splits import FEWEST_TO_VALIDATE, Splits, split
from .stills import Stills
from .tiles import boxed_pictures
from .tileset import check_folder, write_tiles

_LEARNERS: dict[str, Callable[[TrainOptions, Labelled], Learner]] = {OWN_NETWORK: Own, YOLO: Yolo}


@dataclass(frozen=True)
class TrainResult:
    output: Path | None  #: the model; None where only tiles were asked for
    models: list[Path]  #: one for each fold, ``output`` first
    report: Path | None
    threshold: float | None
    accuracy: dict[str, float]  #: as on the card


@takes(TrainOptions)
def train(options: TrainOptions) -> TrainResult:
    """Teach a detector the labelled birds, and write it to ``output`` with a report beside it."""
    if options.tiles_only and not options.tiles:
        raise InputError("There is no folder to write the tiles to. Name one (--tiles).")
    folder = check_folder(options.tiles) if options.tiles else None
    paths, page = _check_outputs(options)
    if options.device == "cuda" and not torch.cuda.is_available():
        raise InputError("PyTorch finds no NVIDIA GPU that it can use. Install its CUDA build, or choose the CPU.")
    if options.method or _holds_video(options):
        videos = Videos(options)
        fold = videos.splits[0]
        _announce([*map(footage.bird_count, (fold.train, fold.validation, videos.test))], options)
        return _teach(options, videos, functools.partial(VideoReport, videos), paths, page, "video")

    labelled = Labelled(options)
    learner = _LEARNERS.get(options.network, Large)(options, labelled)
    dataset = labelled.at_scale(Large.wanted_px if options.tiles_only else learner.wanted_px)
    pictures, validation, test = map(learner.usable, (dataset.pictures, dataset.validation, dataset.test))
    if not bird_count(boxed_pictures(dataset.pictures) if folder else pictures):
        raise InputError(
            f"{'Exported tiles need' if folder else 'This network needs'} ground on which every bird is marked. Give "
            "complete areas, or say that the marking is complete (--marking complete)."
        )
    splits = split(pictures, validation, test, options.folds, options.seed)
    _announce([*map(bird_count, (splits.folds[0].train, splits.folds[0].validation, splits.test))], options)
    if not bird_count(boxed_pictures(splits.folds[0].train)):
        log.info(
            "No ground is known to be completely marked, so unmarked birds are allowed for. If every bird is marked, "
            "say so (--marking complete) for a better model and a full score."
        )
    if folder:
        _export(splits, labelled, options, folder)
    if options.tiles_only:
        return TrainResult(None, [], None, None, {})
    stills = Stills(learner, splits, dataset.teaching)
    return _teach(options, stills, functools.partial(Report, options, learner, splits), paths, page, "detect")


def _holds_video(options: TrainOptions) -> bool:
    """A drone's folder may hold a video beside its photos, so any still makes it a job on stills."""
    paths = [Path(path) for path in as_list(options.input)]
    suffixes = {file.suffix.lower() for path in paths for file in (path.rglob("*") if path.is_dir() else [path])}
    return bool(suffixes & {*VIDEOS}) and not suffixes & {*PICTURES, ".vrt", ".jp2"}


def _teach(
    options: TrainOptions, subject: Subject[Any], reporter: Callable[..., Any], paths: list[Path], page: Path, tool: str
) -> TrainResult:
    log.info("Training on the %s.", "GPU" if torch_device(options.device).type == "cuda" else "CPU")
    with Course(options, subject) as course:
        settings = course.search()
        models = course.models(settings)
        progress(0.95, "Scoring the model")
        report = reporter(settings, models)
        cards = [report.card(model, path.stem) for model, path in zip(models, paths, strict=True)]
        with staged(page) as fresh, staged(paths[0]) as first:
            fresh.write_text(report.page(cards), encoding="utf-8")
            for model, card, path in zip(models, cards, paths, strict=True):
                first.with_name(path.name).write_bytes(with_card(onnx.load(model.path), card))
    progress(1, "Done")
    report.summarise(cards[0])
    log.info("Wrote %s and its report, %s", paths[0], page.name)
    if len(paths) > 1:
        log.info(
            "For the ensemble, give '%s' all of its models: %s", tool, " ".join(f"--model {p.name}" for p in paths)
        )
    return TrainResult(paths[0], paths, page, cards[0].threshold, cards[0].accuracy)


def _check_outputs(options: TrainOptions) -> tuple[list[Path], Path]:
    overwrite = options.overwrite or options.tiles_only
    first = check_output(options.output, ["onnx"], overwrite)
    others = [first.with_stem(f"{first.stem}-{fold}") for fold in range(2, options.folds + 1)]
    page = check_output(options.report or first.with_name(f"{first.stem}-report.html"), ["html"], overwrite)
    return [first, *(check_output(path, ["onnx"], overwrite) for path in others)], page


def _announce(counts: Sequence[int], options: TrainOptions) -> None:
    log.info("Birds: %d to train on, %d to set the threshold, %d to test.", *counts)
    if not counts[1]:
        if options.trials:
            raise InputError(
                f"A search needs birds to validate on. Mark at least {FEWEST_TO_VALIDATE}, or leave it out."
            )
        log.warning("With under %d labels none is held out, and the threshold is the usual one.", FEWEST_TO_VALIDATE)


def _export(splits: Splits, labelled: Labelled, options: TrainOptions, folder: Path) -> None:
    fold = splits.folds[0]
    parts: dict[str, Sequence[Picture]] = {"train": fold.train, "val": fold.validation, "test": splits.test}
    boxed = {name: boxed_pictures(pictures, len(labelled.classes)) for name, pictures in parts.items()}
    unnamed = any((picture.classes == len(labelled.classes)).any() for part in boxed.values() for picture in part)
    write_tiles(boxed, [*labelled.classes, *[ANY_BIRD] * unnamed], options.tile, options.tile_format, folder)
