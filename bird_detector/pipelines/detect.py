"""The ``detect`` tool: orthomosaics or plain images to birds."""

from __future__ import annotations

import contextlib
import dataclasses
import importlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from ..detectors.classes import are_birds
from ..detectors.classifier import Classifier, load_classifier
from ..imagery.raster import find_imagery
from ..spec.dates import read_date
from ..spec.messages import log, progress
from ..spec.options import as_list, takes
from ..spec.species import UNIDENTIFIED
from ..spec.survey import FORMATS
from ..spec.tools.detect import DetectOptions
from ..storage.outputs import check_output
from .gaps import tell_of_gaps
from .journal import Journal
from .naming import Jury
from .scale import BirdSize
from .search import Request, search
from .sources import inspect_sources
from .workers import Toolkit, open_workers


@dataclass(frozen=True)
class DetectResult:
    output: Path
    count: int
    counts: dict[str, int]  #: by species, the commonest first
    device: str


@dataclass(frozen=True)
class Job:
    """What a detecting tool settles before its long work."""

    output: Path
    date: str | None
    classifier: Classifier | None
    bird_size: BirdSize | None
    models: list[str]


def prepare(options: DetectOptions) -> Job:
    output = check_output(options.output, FORMATS, overwrite=True)
    if output.exists() or options.review:
        from .delivery import check_replacing

        check_replacing(output, options)
    return Job(
        output,
        read_date(options.date) if options.date else None,
        load_classifier(options.classifier) if options.classifier else None,
        BirdSize.parse(options.bird_size) if options.bird_size else None,
        [str(Path(name).absolute() if Path(name).is_file() else name) for name in as_list(options.model)],
    )


@takes(DetectOptions)
def detect(options: DetectOptions) -> DetectResult:
    """Find the birds of orthomosaics or plain images, and write them to ``output``."""
    # geopandas takes a third of a second to load, so what needs it is imported late, while the search runs.
    paths = find_imagery(as_list(options.input))
    job = prepare(options)
    options = dataclasses.replace(options, date=job.date)

    with contextlib.closing(Toolkit(options.device, options.tile, options.bands)) as toolkit, Journal() as journal:
        sources = inspect_sources(paths, toolkit, options, job.output, job.bird_size)
        models = [toolkit.model(name) for name in job.models]
        jury = Jury([model.card for model in models], options.score, options.voting)
        requests = [
            Request(s.path, name, m.sha256, s.area, job.bird_size, options.overlap, jury.floor(m.card), options.nms_iou)
            for s in sources
            for name, m in zip(job.models, models, strict=True)
        ]
        with open_workers(options.scheduler) as workers, ThreadPoolExecutor(1) as meanwhile:
            meanwhile.submit(importlib.import_module, ".delivery", __package__)
            findings = search(requests, toolkit, workers, journal)
        for source, found in zip(sources, findings[:: len(models)], strict=True):
            tell_of_gaps(source, found.ground)
        progress(0.96, "Writing the birds")
        device = " and ".join(sorted(set.union(*(found.devices for found in findings))))
        from .delivery import deliver

        counts = deliver(options, sources, models, jury, findings, device, job.classifier, job.output)

    result = DetectResult(job.output, sum(counts.values()), counts, device)
    progress(1, "Done")
    summarise(result, names_birds=bool(job.classifier) or are_birds(jury.classes).sum() > 1)
    return result


def summarise(result: DetectResult, names_birds: bool) -> None:
    log.info("Ran on: %s", result.device)
    rows = [*result.counts.items(), ("Total", result.count)]
    width = max(len(name) for name, _ in rows)
    for name, count in rows:
        log.info("%s  %s", name.ljust(width), f"{count:9,}")
    if UNIDENTIFIED.common_name in result.counts:
        log.info(
            "The model is not sure enough to name some birds. Name them in the layer's 'species' field."
            if names_birds
            else "This model finds birds and does not name them. For species, choose a regional model such as "
            "'west-african-seabirds' (--model), or name about 20 birds of each species and run 'species'."
        )
    log.info("Wrote %s", result.output)
