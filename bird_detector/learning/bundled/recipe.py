"""The networks, in the order that they are trained. This needs PyTorch and OpenCV, and no GIS library."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...detectors.judge import NETWORK, Eye
from ...spec.messages import log
from ..augment import Variety
from ..export import export, load
from ..fit import Plan, fit, torch_device
from ..network import Network
from ..scenes import Scene
from . import lessons
from .cards import BIRDS, SEABIRDS
from .judging import Harvest, make_eye, teach
from .mistakes import mistakes
from .selftraining import marked, sightings
from .sources import COLONY_CM, NO_BIRDS, SPECIES, Source

_SCOUT_ZOOM = 0.8


@dataclass(frozen=True)
class Workshop:
    """Each product is a file in ``folder``, and is made only where it is missing."""

    folder: Path
    sources: list[Source]
    effort: float = 1.0  #: the share of the recipe's steps, and of its drawings, to make
    workers: int = max((os.cpu_count() or 1) - 2, 0)

    def imagenet(self) -> Network:
        path = self.folder / "imagenet.onnx"
        if not path.exists():
            export(Network(imagenet=True), BIRDS, path)
        return load(path)[0]

    def _share(self, amount: int, least: int = 1) -> int:
        return max(round(amount * self.effort), least)

    def _plan(self, steps: int, batch: int, learning_rate: float, variety: Variety) -> Plan:
        batch = min(batch, self._share(20 * batch, least=2))  # only trial runs are so slight as to shrink it
        return Plan(
            steps=self._share(steps), batch=batch, learning_rate=learning_rate, variety=variety, workers=self.workers
        )

    def colony(self) -> list[Source]:
        """The colony's blocks with all their birds, as a network taught on the colony's few marks finds them."""
        blocks, path = [source for source in self.sources if source.role == "colony"], self.folder / "sightings.npz"
        if not path.exists():
            log.info("Marking the colony's birds.")
            scout = self.imagenet()
            variety = Variety(size=96, on_birds=0.5, oversample=0, colour=0.3, coarsen=0)
            fit(scout, lessons.scouting(self.sources), replace(self._plan(1200, 16, 3e-3, variety), workers=0))
            scout.to(torch_device())
            seen = {block.name: np.column_stack(sightings(scout, block.scene.pixels, _SCOUT_ZOOM)) for block in blocks}
            np.savez(path, allow_pickle=False, **seen)
        with np.load(path) as rows:
            return [marked(block, rows[block.name][:, :4], rows[block.name][:, 4]) for block in blocks]

    def _taught(self, leave_out: str | None) -> list[Source]:
        stills = [lessons.distinct(source) for source in self.sources if source.role == "train"]
        return [source for source in stills + self.colony() if source.site != leave_out]

    def _path(self, leave_out: str | None, prefix: str = "") -> Path:
        return self.folder / (prefix + (f"without-{leave_out}.onnx" if leave_out else "birds.onnx"))

    def draft(self, leave_out: str | None = None) -> Path:
        """A network that finds birds, and much else."""
        path = self._path(leave_out, "draft-")
        if not path.exists():
            sources = self._taught(leave_out)
            log.info("Training %s.", path.name)
            rng, network = np.random.default_rng(0), self.imagenet()
            collage = lessons.collage(sources, rng, kinds=self._share(1000, least=8))
            variety = Variety(on_birds=0.45, oversample=0.3, colour=0.5, coarsen=0.1, splice=0.5, retouch=collage)
            scenes = lessons.scenes(sources) + lessons.drawn_ground(rng, self._share(150))
            fit(network, scenes, self._plan(8400, 96, 3e-3, variety))
            export(network, BIRDS, path)
        return path

    def birds(self, leave_out: str | None = None) -> Path:
        """The draft, taught further on its own false alarms."""
        path = self._path(leave_out)
        if not path.exists():
            network, sources, rng = load(self.draft(leave_out))[0], self._taught(leave_out), np.random.default_rng(1)
            log.info("Training %s.", path.name)
            collage = replace(lessons.collage(sources, rng, kinds=self._share(1000, least=8)), share=0.45)
            ground = lessons.drawn_ground(rng, self._share(150)) + lessons.from_high_up(sources)
            usual, searched = lessons.scenes(sources) + ground, lessons.scenes(lessons.well_marked(sources)) + ground
            found: list[list[Scene]] = []

            def scenes(_: int) -> list[Scene]:
                found[:] = [*found[-1:], mistakes(network, searched, self._share(1000), lessons.MISTAKES / 2, rng)]
                return usual + found[0] + found[-1]

            variety = Variety(112, on_birds=0.35, oversample=0.3, colour=0.45, grey=0.2, splice=0.25, retouch=collage)
            fit(network, scenes, replace(self._plan(3200, 32, 1.2e-3, variety), rounds=(0.2, 0.4, 0.65)))
            export(network, BIRDS, path)
        return path

    def judged(self, leave_out: str | None = None) -> Path:
        """``birds``, with the weights of its judge in its card."""
        path = self._path(leave_out, "judged-")
        if not path.exists():
            network, sources = load(self.birds(leave_out))[0], self._taught(leave_out)
            log.info("Teaching the judge of %s.", path.name)
            # The draft's false alarms, since ``birds`` has none left on the ground that it was taught on.
            harvest = Harvest(load(self.draft(leave_out))[0], np.random.default_rng(2), self.effort)
            general = harvest.of_no_site(sources)
            if not NETWORK.exists():  # it is made once: the weights in every card are for this very file
                make_eye(general.crops(), NETWORK)
            weights = teach(Eye(NETWORK), general + harvest.of_sites(sources))
            export(network, replace(BIRDS, details=BIRDS.details | {"judge": weights}), path)
        return path

    def seabirds(self) -> Path:
        """Its card takes the judge of ``birds``."""
        path = self.folder / f"{SEABIRDS.name}.onnx"
        if not path.exists():
            draft = self.folder / f"draft-{path.name}"
            empty = [source for source in self.sources if source.role == "train" and source.site == NO_BIRDS]
            scenes = lessons.regional(self.colony(), empty, COLONY_CM / (SEABIRDS.resolution_cm or COLONY_CM))
            variety, rng = Variety(on_birds=0.7, oversample=0.7, colour=0.4, coarsen=0.05), np.random.default_rng(3)
            log.info("Training %s.", path.name)
            if not draft.exists():
                network = load(self.draft())[0]
                network.reset_classes(len(SPECIES))
                fit(network, scenes, self._plan(2750, 96, 2e-3, variety))
                export(network, SEABIRDS, draft)
            network, weight = load(draft)[0], sum(scene.weight or 0 for scene in scenes) / 3

            def with_mistakes(_: int) -> list[Scene]:
                return scenes + mistakes(network, scenes[-len(empty) :], self._share(700), weight, rng)

            plan = self._plan(2400, 32, 1e-3, replace(variety, size=128, on_birds=0.55))
            fit(network, with_mistakes, replace(plan, rounds=(0.35,)))
            judge = load(self.judged())[1].details["judge"]
            export(network, replace(SEABIRDS, details={"judge": judge}), path)
        return path
