"""The ``count`` tool: a table of counts."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ..spec.messages import log, progress
from ..spec.options import as_list, takes
from ..spec.plots import RARE
from ..spec.tools.count import CountOptions
from ..storage.outputs import staged
from ..storage.tables import write_csv
from .counts import NOT_SURVEYED, Counts, count_birds, without_false_zeros
from .layers import check_layers_output
from .plots import read_sample
from .sources import read_source
from .visits import are_unnamed
from .zones import ALL_BIRDS, WHOLE_SURVEY, read_zones, warn_of_overlap


@dataclass(frozen=True)
class CountResult:
    output: Path
    count: int  #: all birds observed, less the rejected
    estimate: int | None  #: None, like ``low`` and ``high``, without checked plots
    low: int | None
    high: int | None
    rows: list[dict[str, Any]]  #: for each zone and then the whole survey: each species, then all birds


@takes(CountOptions)
def count(options: CountOptions) -> CountResult:
    """Count birds by species and zone, and write the table to ``output``."""
    output = check_layers_output(options, [])
    layer = read_source(options.input, options.species_field, options.coverage)
    zones = read_zones(options.zones, layer, options.zone_field) if options.zones else None
    sample = read_sample(layer, options.plots)
    progress(0.5, "Counting")
    counts = count_birds(layer, zones, as_list(options.species), sample, options.precision / 100)

    whole = pd.concat([counts.species, counts.total.to_frame().T.astype(counts.species.dtypes)])
    place = {zone: index for index, zone in enumerate(counts.zone_totals.zone)}
    zoned = pd.concat([counts.zones, counts.zone_totals]).sort_values("zone", key=lambda z: z.map(place), kind="stable")
    everything = pd.concat([zoned, whole], ignore_index=True)
    table = everything = without_false_zeros(everything) if are_unnamed(layer.counted) else everything
    if not options.totals:
        table = table[(table.species != ALL_BIRDS) & ((table.zone != WHOLE_SURVEY) | (zones is None))]
    if zones is None:
        table = table.drop(columns=["zone", "surveyed_pct"])
    with staged(output) as fresh:
        write_csv(table[["species", *table.columns.drop("species")]], fresh)

    progress(1, "Done")
    rows = json.loads(everything.to_json(orient="records"))
    _summarise(rows[-len(whole) :], counts, options.precision)
    warn_of_overlap(counts.zone_totals["count"], counts.total["count"])
    if layer.coverage is None:
        log.warning(
            "The ground searched is unknown, so there are no densities, and a zero may mean unsurveyed. Give it as "
            "polygons (--coverage)."
        )
    if missed := list(counts.zone_totals.zone[counts.zone_totals.basis == NOT_SURVEYED]):
        log.warning("Not surveyed, so left without a count: %s.", ", ".join(missed))
    log.info("Wrote %s", output)
    total = rows[-1]
    return CountResult(output, total["count"] or 0, total["estimate"], total["low"], total["high"], rows)


def _summarise(rows: list[dict[str, Any]], counts: Counts, precision: float) -> None:
    width = max(len(row["species"]) for row in rows)
    for row in rows:
        corrected = "" if row["estimate"] is None else ": {estimate:,} (95 %: {low:,} to {high:,})".format(**row)
        seen = "" if row["count"] is None else f"{row['count']:,}"
        log.info("%s  %9s  %s%s", row["species"].ljust(width), seen, row["basis"], corrected)
    if not counts.plots_checked:
        step = (
            "Check the plots in QGIS's review panel" if counts.plots_drawn else "Draw plots ('sample') and check them"
        )
        log.info("These counts are uncorrected: no plots have been checked. %s to get an interval.", step)
        return
    log.info("%d of %d plots were checked.", counts.plots_checked, counts.plots_drawn)
    for row in rows:
        if row["more_plots"]:
            log.info("%s: about %d more plots would reach ±%g %%.", row["species"], row["more_plots"], precision)
        elif row["unreviewed"] and row["count"] <= RARE:
            log.info("%s: too few for a sample. Review the other %d birds.", row["species"], row["unreviewed"])
