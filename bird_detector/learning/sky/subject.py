"""Labelled video as the subject of a course, and the ``train`` tool for it."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...detectors.devices import CORES
from ...detectors.model import load_model
from ...imagery.clips import find_clips
from ...pipelines.video.finding import METHOD, Finder
from ...spec.card import Card
from ...spec.errors import InputError
from ...spec.messages import progress
from ...spec.options import as_list
from ...spec.tools.train import OWN_NETWORK, YOLO, TrainOptions
from ...storage.labels import boxes_of
from .. import yolo
from ..evaluation.scoring import Evaluation
from ..fit import Plan, fit, torch_device
from ..scenes import Scene
from ..training.assess import choose_threshold
from ..training.dataset import ANY_BIRD
from ..training.learners import Settings, chosen_settings, yolo_card, yolo_width
from . import footage
from .footage import Stretch, bird_count
from .teaching import FAINTEST_SCORE, SkyDrawing, YoloDrawing, export_sky, load_sky

_MOST_PATCHES, _FEWEST_PATCHES = 7500, 60  #: 7,500 take 580 MB
_CROPS_A_SECOND, _CROPS_A_PATCH = 500, 12  #: a short run needs fewer patches
_ROUND_CROPS = 150_000  #: from one drawing of scenery
_BATCH = 32


@dataclass(frozen=True)
class Taught:
    path: Path  #: in the working folder
    card: Card
    losses: list[float]
    validation: Evaluation | None


class Videos:
    def __init__(self, options: TrainOptions) -> None:
        _refuse_options_for_stills(options)
        self._options, self.method = options, options.method or "temporal"
        self.start = None
        if options.network == OWN_NETWORK:
            self.start = load_model("sky" if options.model == TrainOptions.model else options.model)
            before = load_sky(self.start.path)[1]
            about = {"source": f"Trained from '{before.name}'", "revision": self.start.sha256}
            self._card = Card("", "", (ANY_BIRD,), threshold=before.threshold, credits=before.credits, **about)  # type: ignore[arg-type]
        else:
            self._card = replace(yolo_card(options, (ANY_BIRD,)), details={METHOD: self.method})
        self.settings = chosen_settings(options, Settings(2e-3 if self.start else 4e-3, 0.03))
        clips = find_clips(as_list(options.input))
        stretches = footage.labelled(clips, options.labels, options.species_field, options.marking == "complete")
        self.splits, self.folds = footage.folds(stretches, options.folds, options.seed), options.folds
        self.test = [stretch for stretch in stretches if stretch.split == "test"]
        self._patches: dict[Stretch, list[Scene]] = {}

    def _stretches(self) -> list[Stretch]:
        return list(dict.fromkeys(stretch for fold in self.splits for stretch in fold.train))

    def fingerprint(self) -> Iterator[bytes]:
        yield repr(self.start and self.start.sha256).encode()
        for stretch in self._stretches():
            file = stretch.clip.path.stat()
            yield repr((stretch.clip.path, file.st_size, file.st_mtime_ns, stretch.marks.kind.tolist())).encode()
            yield (
                stretch.frames.tobytes() + stretch.marks.frame.to_numpy().tobytes() + boxes_of(stretch.marks).tobytes()
            )

    def teach(self, fold: int, settings: Settings, plan: Plan, path: Path) -> Taught:
        options, own = self._options, self.splits[fold]
        on_gpu = torch_device(plan.device).type == "cuda"
        batch = options.batch or _BATCH * (1 + on_gpu)
        crops = min(plan.steps * batch, plan.seconds * _CROPS_A_SECOND)
        most = int(np.clip(crops / _CROPS_A_PATCH, _FEWEST_PATCHES, _MOST_PATCHES))
        if not self._patches:
            for_all = min(most * self.folds, _MOST_PATCHES)
            self._patches = footage.cut_patches(self._stretches(), self.method, for_all, options.seed)
        patches = [patch for stretch in own.train for patch in self._patches[stretch]]
        sizes = np.concatenate([np.empty((0, 2)), *(patch.sizes for patch in patches)])
        if not len(sizes):
            raise InputError(
                "None of the frames with labelled birds can be read. Choose the videos that were labelled."
            )
        rounds = min(math.ceil(crops / _ROUND_CROPS), 50)
        plan = replace(
            plan,
            batch=batch,
            learning_rate=settings.learning_rate,
            weight_decay=settings.weight_decay,
            backbone_rate=1,
            workers=min(CORES - 1, 8) if on_gpu and sys.platform == "linux" else 0,
            seed=plan.seed + fold,
            rounds=tuple(np.arange(1, rounds) / rounds),
        )
        drawing = self.method, most // 2, footage.backdrops(self._patches, own.train), np.random.default_rng(plan.seed)
        if self.start:
            network = load_sky(self.start.path)[0]
            losses = fit(network, patches, plan, SkyDrawing(*drawing, network))
            card = export_sky(network, self._card, self.method, path)
        else:
            large = yolo.build(1, sizes, yolo_width(options), options.seed)
            losses = fit(large, patches, plan, YoloDrawing(*drawing))
            card = yolo.export_yolo(large, self._card, path)
        progress(plan.span[1], "Checking the model")
        validation = self.assess([path], own.validation, 0.2)
        if validation and len(validation.curve.scores) and validation.curve.hits[-1]:
            # Labels mostly show plain birds, so their best threshold would cut off the faint ones that it was taught.
            highest = FAINTEST_SCORE if self.start else 1
            card = replace(card, threshold=min(choose_threshold(validation.curve, complete=True), highest))
        return Taught(path, card, losses, validation and replace(validation, threshold=card.threshold))

    def assess(self, models: Sequence[Path], held_out: Sequence[Stretch], score: float | None) -> Evaluation | None:
        if not bird_count(held_out):
            return None
        device = "cpu" if self._options.device == "cpu" else "auto"
        return footage.assess(Finder(models, self.method, device=device, score=score), held_out)

    def merit(self, model: Taught) -> float:
        return model.validation.curve.ap if model.validation else 0.0


def _refuse_options_for_stills(options: TrainOptions) -> None:
    if options.network not in (OWN_NETWORK, YOLO):
        raise InputError(f"'{options.network}' does not learn from video. Choose '{OWN_NETWORK}' or '{YOLO}'.")
    if options.marking == "partial":
        raise InputError(
            "Every bird must be marked in a labelled frame of a video. Mark them, and leave out --marking."
        )
    for name in ("areas", "bird_size", "tiles", "fold_below"):
        if getattr(options, name):
            raise InputError(f"--{name.replace('_', '-')} is for still imagery, not video. Leave it out.")
