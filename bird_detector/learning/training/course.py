"""One job's runs, in order: the search's trials, then a model for each fold. They share the budget and the progress."""

from __future__ import annotations

import contextlib
import dataclasses
import hashlib
import itertools
import math
import shutil
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Generic, Protocol, Self, TypeVar

import numpy as np
import torch
from filelock import FileLock, Timeout

from ...pipelines.journal import KEEP_S, journal_path
from ...spec.errors import BirdDetectorError
from ...spec.install import version
from ...spec.messages import log
from ...spec.tools.train import DEFAULT_MINUTES, TrainOptions
from ..fit import Plan
from .learners import Settings
from .tuning import tune

_PROGRESS = (0.03, 0.94)
_SEARCH_SHARE = 0.5
#: Options that change nothing of what is learnt. The budget is one, so a stopped run can be given more or less.
_INCIDENTAL = {"output", "report", "tiles", "tile_format", "overwrite", "device", "minutes", "steps"}


Model = TypeVar("Model")


class Subject(Protocol[Model]):
    """What is to be learnt: stills or video, with a network."""

    settings: Settings
    folds: int

    def fingerprint(self) -> Iterable[bytes]:
        """It changes with the imagery, the labels and the starting weights."""

    def teach(self, fold: int, settings: Settings, plan: Plan, path: Path) -> Model:
        """Train on the fold, write the model to the path, and try it on the fold's validation data."""

    def merit(self, model: Model) -> float: ...


class Course(Generic[Model]):
    """It works in a folder named after all that decides the result, so the same job finds its checkpoints again.

    Leaving the ``with`` block normally removes that folder, and leaving it by an exception keeps it.
    """

    def __init__(self, options: TrainOptions, subject: Subject[Model]) -> None:
        self._options, self._subject = options, subject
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
        digest = hashlib.sha256(repr((version(), options)).encode())
        for part in self._subject.fingerprint():
            digest.update(part)
        return digest.hexdigest()[:20]

    def search(self) -> Settings:
        """The settings that do best on the first fold's validation ground."""
        trials = self._options.trials
        if not trials:
            return self._subject.settings

        def attempt(number: int, settings: Settings) -> float:
            self._spent = _SEARCH_SHARE * number / trials
            trained = self._run(f"trial-{number}", 0, settings, _SEARCH_SHARE / trials)
            for suffix in ("onnx", "safetensors"):
                (self._folder / f"trial-{number}.{suffix}").unlink()
            return self._subject.merit(trained)

        best = tune(self._subject.settings, attempt, trials, self._options.seed, self._folder / "trials.json")
        self._spent = _SEARCH_SHARE
        log.info("The search chose: %s.", best)
        return best

    def models(self, settings: Settings) -> list[Model]:
        share = (1 - self._spent) / self._subject.folds
        return [self._run(f"fold-{fold}", fold, settings, share) for fold in range(self._subject.folds)]

    def _run(self, name: str, fold: int, settings: Settings, share: float) -> Model:
        options = self._options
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
        return self._subject.teach(fold, settings, plan, self._folder / f"{name}.onnx")
