"""A Bayesian search for the learning rate and the decays."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Callable
from pathlib import Path

import optuna

from ...spec.messages import log
from ...storage.outputs import staged
from ..fit import Unstable
from .learners import Settings

_RANDOM_TRIALS = 3  #: before the search starts to follow its results


def tune(usual: Settings, attempt: Callable[[int, Settings], float], trials: int, seed: int, record: Path) -> Settings:
    """The settings whose attempt scores highest. ``record`` keeps the scores, so that a stopped search carries on."""
    scores: list[float] = json.loads(record.read_text()) if record.exists() else []
    optuna.logging.set_verbosity(optuna.logging.ERROR)  # or a stop by the user prints a traceback
    sampler = optuna.samplers.TPESampler(n_startup_trials=_RANDOM_TRIALS, seed=seed)
    study = optuna.create_study(direction="maximize", sampler=sampler)
    decay = usual.weight_decay or 1e-5
    study.enqueue_trial({"learning_rate": usual.learning_rate, "weight_decay": decay, "drop": usual.drop})

    def objective(trial: optuna.Trial) -> float:
        settings = Settings(
            trial.suggest_float("learning_rate", usual.learning_rate / 10, usual.learning_rate * 5, log=True),
            trial.suggest_float("weight_decay", decay / 30, decay * 10, log=True),
            usual.drop and trial.suggest_float("drop", 0.03, 0.7, log=True),
        )
        if trial.number == len(scores):
            try:
                scores.append(attempt(trial.number, settings))
            except Unstable:
                scores.append(0.0)
            with staged(record) as fresh:
                fresh.write_text(json.dumps(scores))
        log.info("Trial %d of %d: %s scores %.3f.", trial.number + 1, trials, settings, scores[trial.number])
        return scores[trial.number]

    study.optimize(objective, trials)
    return dataclasses.replace(usual, **study.best_params)
