"""The ``sample`` tool: plots to check by eye."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ..pipelines.carry_over import protect_review
from ..spec.errors import InputError
from ..spec.messages import log, progress
from ..spec.options import takes
from ..spec.plots import RARE
from ..spec.survey import CANDIDATES, DETECTED, PLOTS, REJECTED
from ..spec.tools.sample import SampleOptions
from ..storage.birds import BirdLayer, centres
from ..storage.outputs import check_output
from ..storage.survey import check_copy_output
from ..storage.vectors import layer_names, read_layer
from .drawing import Design, draw, extend
from .intervals import Floats
from .plots import Sample, judged, read_sample, write_sample
from .sources import read_source

_SHARE, _LEAST_BIRDS = 0.05, 500
_BIRD_LENGTHS, _BIRD_CM = 40, 30.0  #: a plot of open ground fills a screen, with birds still easy to see


@dataclass(frozen=True)
class SampleResult:
    output: Path
    plots: int
    birds: int  #: detected in them
    rare: list[str]  #: the species to review in full


@takes(SampleOptions)
def sample(options: SampleOptions) -> SampleResult:
    """Draw plots, and write the survey with them to ``output``."""
    layer = read_source(options.input, options.species_field, options.coverage)
    output = _check_output(options, layer)
    if (layer.coverage is None and layer.counted.empty) or (layer.coverage is not None and not layer.coverage.area):
        raise InputError(f"{layer.path.name} shows no ground that was searched. Give it as polygons (--coverage).")
    if layer.coverage is None:
        log.warning(
            "The ground searched is unknown, so plots are drawn only between the outermost birds. Give it (--coverage) "
            "to find birds that were missed beyond them."
        )
    progress(0.3, "Drawing plots")
    if options.more:
        if (old := read_sample(layer)) is None:
            raise InputError(f"{layer.path.name} has no plots to add to. Leave 'More plots' (--more) empty.")
        drawn = extend(layer, old, options.more)
    else:
        drawn = draw(layer, _candidates(layer), design_for(layer, options))
    write_sample(drawn, layer, output)
    progress(1, "Done")
    return _summarise(drawn, layer, output)


def design_for(layer: BirdLayer, options: SampleOptions) -> Design:
    birds = layer.counted
    wanted = len(birds) * options.percent / 100 if options.percent else max(_SHARE * len(birds), _LEAST_BIRDS)
    sizes = pd.to_numeric(birds.get("size_cm", pd.Series()), errors="coerce")
    length_cm = sizes[sizes > 0].median() if (sizes > 0).any() else _BIRD_CM
    return Design(wanted, options.ground, options.plot_size or _BIRD_LENGTHS * float(length_cm) / 100, options.seed)


def _check_output(options: SampleOptions, layer: BirdLayer) -> Path:
    """Plots join the birds' own file freely, unless they would replace others."""
    own = Path(options.output).exists() and Path(options.output).samefile(layer.path)
    output = check_output(options.output, ["gpkg"], options.overwrite or own)
    protect_review(output, layer.path)
    check_copy_output(output, layer)
    if own and PLOTS in map(str.lower, layer_names(output)) and not (options.overwrite or options.more):
        raise InputError(
            f"{output.name} already has plots. Add to them (--more), or allow replacing them (--overwrite)."
        )
    return output


def _candidates(layer: BirdLayer) -> Floats:
    """Where a tool saw something, and did not count it."""
    doubted = [layer.birds[(layer.birds.status == REJECTED) & ~judged(layer.birds)]]
    if layer.record and CANDIDATES in layer_names(layer.path):
        doubted.append(read_layer(f"{layer.path}|layername={CANDIDATES}"))
    return np.concatenate([centres(table) for table in doubted])


def _summarise(drawn: Sample, layer: BirdLayer, output: Path) -> SampleResult:
    birds, detected = layer.counted, drawn.plots.detected
    numbers = birds.species.value_counts()
    rare = [name for name in numbers.index[numbers <= RARE] if name in set(birds.species[birds.status == DETECTED])]
    log.info(
        "%s plots hold %s of the %s birds. %s of the plots look empty.",
        *(f"{number:,}" for number in (len(detected), detected.sum(), len(birds), (detected == 0).sum())),
    )
    log.info("Check them in order in QGIS's review panel: reject false alarms, correct species, add missed birds.")
    if rare:
        log.info("Too few for a sample, so review every bird: %s.", ", ".join(f"{n} ({numbers[n]})" for n in rare))
    log.info("Wrote %s", output)
    return SampleResult(output, len(detected), int(detected.sum()), rare)
