"""Train the bundled models from the survey data that BIRD_DATA names."""

from __future__ import annotations

import argparse
import logging
import os
from pathlib import Path

from ...spec.install import MODELS, ROOT
from .recipe import Workshop
from .sources import pack, unpack


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m bird_detector.learning.bundled", description=__doc__)
    parser.add_argument("--work", type=Path, default=ROOT / "runs" / "bundled", help="keeps finished stages")
    parser.add_argument("--models", type=Path, default=MODELS, help="where the finished models go")
    parser.add_argument("--effort", type=float, default=1.0, help="the share of the training steps to run")
    parser.add_argument("--workers", type=int, default=Workshop.workers, help="processes that draw crops")
    parser.add_argument("--leave-out", metavar="SITE", help="only train 'birds' without this site, into --work")
    parser.add_argument("--train-only", action="store_true", help="stop before setting thresholds")
    options = parser.parse_args(arguments)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")

    # The first and last stages need the engine's GIS libraries, which a machine that only trains may lack.
    packed = options.work / "sources.npz"
    if not packed.exists():
        from .gather import COLONY, gather

        data = Path(os.environ.get("BIRD_DATA") or ROOT.parent / "shared" / "data")
        if not (data / COLONY).exists():
            parser.error(f"{data} does not hold the survey data. Set BIRD_DATA to its folder.")
        options.work.mkdir(parents=True, exist_ok=True)
        pack(gather(data), packed)
    workshop = Workshop(options.work, unpack(packed), options.effort, options.workers)
    if options.leave_out:
        if options.leave_out not in (sites := {source.site for source in workshop.sources}):
            parser.error(f"There is no site '{options.leave_out}'. Choose from: {', '.join(sorted(sites))}.")
        workshop.judged(options.leave_out)
        return
    trained = [workshop.judged(), workshop.seabirds()]
    if not options.train_only:
        from .publish import publish

        options.models.mkdir(parents=True, exist_ok=True)
        for path in trained:
            publish(path, workshop.sources, options.models)


if __name__ == "__main__":
    main()
