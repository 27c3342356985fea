"""One job's runs, in order: the search's trials, then a model for each fold. They share the budget and the progress."""

from __future__ import annotations

import contextlib
import dataclasses
import hashlib
import itertools
import math
import shutil
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import torch
from filelock import FileLock, Timeout

from ...detectors.detections import Detections
from ...pipelines.journal import KEEP_S, journal_path
from ...spec.card import Card
from ...spec.errors import BirdDetectorError
from ...spec.install import version
from ...spec.messages import log, progress
from ...spec.tools.train import DEFAULT_MINUTES, TrainOptions
from ..fit import Plan
from .assess import Ground, choose_threshold, merit
from .learners import Learner, Settings
from .sizes import Teaching
from .splits import Fold, Splits
from .tuning import tune

_PROGRESS = (0.03, 0.94)
_SEARCH_SHARE = 0.5
#: Options that change nothing of what is learnt. The budget is one, so a stopped run can be given more or less.
_INCIDENTAL = {"output", "report", "tiles", "tile_format", "overwrite", "device", "minutes", "steps"}


@dataclass(frozen=True)
class Trained:
    path: Path  #: in the working folder
    card: Card
    losses: list[float]
    validation: Ground
    found: list[Detections]  #: on the validation ground


class Course:
    """It works in a folder named after all that decides the result, so the same job finds its checkpoints again.

    Leaving the ``with`` block normally removes that folder, and leaving it by an exception keeps it.
    """

    def __init__(self, options: TrainOptions, learner: Learner, splits: Splits, teaching: Teaching) -> None:
        self._options, self._learner, self._splits, self._teaching = options, learner, splits, teaching
        self._root = journal_path().with_name("unfinished-training")
        self._spent = 0.0  # of the budget

    def __enter__(self) -> Self:
        try:
            self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
            for old in self._root.iterdir():
                if time.time() - old.stat().st_mtime > KEEP_S:
                    shutil.rmtree(old, ignore_errors=True)
            for twin in itertools.count():  # the same job may be running already, to another output
                self._folder = self._root / f"{self._key()}-{twin}"
                self._lock = FileLock(self._folder / "lock")
                with contextlib.suppress(Timeout):
                    self._lock.acquire(blocking=False)
                    break
        except OSError as error:
            raise self._no_room(error) from error
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self._lock.release()
        if error is None:
            shutil.rmtree(self._folder, ignore_errors=True)
        elif isinstance(error, torch.OutOfMemoryError | MemoryError):
            raise BirdDetectorError("Memory ran out. Train again with a smaller batch size (--batch).") from error
        elif isinstance(error, OSError):
            raise self._no_room(error) from error

    def _no_room(self, error: OSError) -> BirdDetectorError:
        return BirdDetectorError(
            f"Training cannot keep its files in {self._root} ({error}). Free some space, or name another folder in "
            "the environment variable BIRD_DETECTOR_CACHE."
        )

    def _key(self) -> str:
        options = {name: value for name, value in dataclasses.asdict(self._options).items() if name not in _INCIDENTAL}
        for name in ("input", "labels", "areas", "model"):  # QGIS copies layers to new files: content counts
            del options[name]
        digest = hashlib.sha256(repr((version(), options, self._learner.identity, self._learner.classes)).encode())
        for picture in (picture for fold in self._splits.folds for picture in (*fold.train, *fold.validation)):
            file = picture.path.stat()
            digest.update(repr((picture.path, file.st_size, file.st_mtime_ns, picture.zoom)).encode())
            digest.update(
                picture.ground.wkb + picture.complete.wkb + picture.boxes.tobytes() + picture.classes.tobytes()
            )
        return digest.hexdigest()[:20]

    def search(self) -> Settings:
        """The settings that do best on the first fold's validation ground."""
        trials = self._options.trials
        if not trials:
            return self._learner.settings

        def attempt(number: int, settings: Settings) -> float:
            self._spent = _SEARCH_SHARE * number / trials
            trained = self._run(f"trial-{number}", self._splits.folds[0], settings, _SEARCH_SHARE / trials)
            trained.path.unlink()
            trained.path.with_suffix(".safetensors").unlink()
            curve = trained.validation.curve(trained.found)
            return curve.ap if trained.validation.complete else float(merit(curve, complete=False).max())

        best = tune(self._learner.settings, attempt, trials, self._options.seed, self._folder / "trials.json")
        self._spent = _SEARCH_SHARE
        log.info("The search chose: %s.", best)
        return best

    def models(self, settings: Settings) -> list[Trained]:
        share = (1 - self._spent) / len(self._splits.folds)
        return [self._run(f"fold-{number}", fold, settings, share) for number, fold in enumerate(self._splits.folds)]

    def _run(self, name: str, fold: Fold, settings: Settings, share: float) -> Trained:
        options, learner, teaching = self._options, self._learner, self._teaching
        first, last = np.interp([self._spent, self._spent + share], (0, 1), _PROGRESS).tolist()
        self._spent += share
        plan = Plan(
            seconds=60 * share * (options.minutes or (math.inf if options.steps else DEFAULT_MINUTES)),
            steps=math.ceil(share * options.steps) if options.steps else math.inf,
            namer_rate=8,  # a user's species start from nothing, while the rest only adapts
            device=options.device,
            seed=options.seed,
            checkpoint=self._folder / f"{name}.safetensors",
            span=(first, last),
        )
        torch.manual_seed(options.seed)
        network, losses = learner.teach(fold.train, teaching, settings, plan)
        progress(last, "Checking the model")
        card = replace(
            learner.card,
            resolution_cm=teaching.resolution_cm,
            bird_px=teaching.bird_px,
            details={"zoom": teaching.zoom},
        )
        path = self._folder / f"{name}.onnx"
        card = learner.export(network, card, path)
        validation = Ground.of(fold.validation, learner.scored_pixels)
        found = validation.search(path, options.device)
        if len((curve := validation.curve(found)).scores) and curve.hits[-1]:
            card = replace(card, threshold=choose_threshold(curve, validation.complete))
        return Trained(path, card, losses, validation, found)
