"""The ``change`` tool: surveys compared where all of them saw the ground."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import shapely

from ..spec.errors import InputError
from ..spec.messages import log, progress
from ..spec.options import as_list, takes
from ..spec.species import lookup
from ..spec.tools._census import CHANGE, GROUND, GROUND_COLOURS, PAGES, TREND
from ..spec.tools.change import ChangeOptions
from ..storage.outputs import check_output, staged
from ..storage.tables import write_csv
from .comparison import Comparison, compare
from .documents.charts import trend_charts
from .documents.content import Block, Heading, Headline, Picture, Table, Text, interval, number
from .documents.maps import SEARCHED, Map
from .documents.page import write_document
from .layers import check_layers_output, write_layers
from .sources import read_sources, require, with_facts
from .visits import Visit, gather
from .zones import ALL_BIRDS, SHARED, read_zones, warn_of_overlap

_SIGNED = "+,.0f"
_MOST_MAPS = 8


@dataclass(frozen=True)
class ChangeResult:
    output: Path
    page: Path
    before: int  #: birds of all species, on the ground that every survey saw
    after: int
    change: int


@takes(ChangeOptions)
def change(options: ChangeOptions) -> ChangeResult:
    """Compare the first survey with the last. Three or more dates give a trend too."""
    output = check_layers_output(options, [GROUND, CHANGE, TREND])
    page = check_output(options.page or output.with_suffix(".html"), PAGES, options.overwrite)
    visits = _visits(options)
    files = {CHANGE: output} if output.suffix.lower() == ".csv" else {}
    if files and len(visits) > 2:
        files[TREND] = check_output(output.with_name(f"{output.stem}-trend.csv"), ["csv"], options.overwrite)
    zones = read_zones(options.zones, visits[0].layers[0], options.zone_field) if options.zones else None
    progress(0.2, "Comparing")
    found = compare(visits, zones, options)
    progress(0.8, "Writing")
    tables = {CHANGE: _without_totals(found.change)}
    if len(visits) > 2:
        tables[TREND] = _without_totals(found.trend)
    with contextlib.ExitStack() as stack:
        write_document("Change between surveys", list(_page(found)), stack.enter_context(staged(page)))
        for name, path in files.items():
            write_csv(tables[name], stack.enter_context(staged(path)))
        if not files:
            write_layers({GROUND: found.ground, **tables}, stack.enter_context(staged(output)))

    for caution in found.cautions:
        log.warning("%s", caution)
    whole = found.change[found.change.zone == SHARED]
    zoned = found.change[(found.change.zone != SHARED) & (found.change.species == ALL_BIRDS)]
    warn_of_overlap(zoned.after, whole.after.iloc[-1])
    for row in whole.itertuples():
        log.info("%s: %d to %d (%+d)", row.species, row.before, row.after, row.change)
    log.info("Wrote %s and %s", output, page.name)
    return ChangeResult(output, page, *map(int, whole.iloc[-1][["before", "after", "change"]]))


def _visits(options: ChangeOptions) -> list[Visit]:
    sources = [options.input, *as_list(options.after)]
    layers = read_sources(sources, options.species_field, as_list(options.coverage))
    layers = with_facts(layers, {"date": options.date})
    if len(layers) == 2:  # they need no dates, and may be of one day
        before, after = (layer.record.get("date") for layer in layers)
        if before and after and before > after:
            log.warning("The survey given as 'before' (%s) is later than the other (%s).", before, after)
        return [Visit.of([layer]) for layer in layers]
    require(layers, "date")
    visits = gather(layers, "date")
    if len(visits) < 2:
        raise InputError(f"All the surveys are of {visits[0].fact('date')}. Give each its own date (--date).")
    return visits


def _without_totals(table: pd.DataFrame) -> pd.DataFrame:
    """A file's rows can be summed, since no row holds another."""
    for column, total in (("zone", SHARED), ("species", ALL_BIRDS)):
        if (table[column] != total).any():
            table = table[table[column] != total]
    return table


def _page(found: Comparison) -> Iterator[Block]:
    visits, whole = found.visits, found.change[found.change.zone == SHARED]
    total = whole.iloc[-1]
    names = [visit.fact("date") or visit.layers[0].path.name for visit in visits]
    area = "" if pd.isna(total.shared_ha) else f", on the {total.shared_ha:,.2f} ha that every survey saw"
    yield Text(f"From {names[0]} to {names[-1]}{area}.")
    yield Headline(
        [
            (number(total.before), "birds before"),
            (number(total.after), "birds after"),
            (number(total.change, _SIGNED), "observed change"),
        ]
    )
    yield from (Text(caution, "warning") for caution in found.cautions)
    for zone, rows in found.change.groupby("zone", sort=False):
        yield Heading(str(zone))
        yield _table(rows) if rows.change.notna().any() else Text("Not every survey saw this zone.")
        if zone == SHARED:
            yield Text(
                "The corrected change and its interval come from each survey's checked plots."
                if pd.notna(total.est_change)
                else "These counts are uncorrected. An interval needs checked plots in both surveys.",
                "note",
            )
    if len(visits) > 2:
        yield Heading("Trend")
        trend = found.trend[found.trend.zone == SHARED]
        colours = {name: lookup(name).colour for name in trend.species} | {ALL_BIRDS: "#55616b"}
        yield from trend_charts(trend, colours, "birds")
        yield Table(
            ["Species", "Date", "Observed", "Since the last", "Corrected", "95 % interval"],
            [
                [
                    r["species"],
                    r["date"],
                    number(r["count"]),
                    number(r["change"], _SIGNED),
                    number(r["estimate"]),
                    interval(r["low"], r["high"]),
                ]
                for r in trend.to_dict("records")
            ],
            texts=2,
        )
    yield from _maps(found, list(whole.species))


def _table(rows: pd.DataFrame) -> Table:
    head = ["Species", "Before", "After", "Change", "%", "Corrected change", "95 % interval"]
    cells = [
        [
            str(row.species),
            *map(number, (row.before, row.after)),
            number(row.change, _SIGNED),
            number(row.change_pct, "+,.1f"),
            number(row.est_change, _SIGNED),
            interval(row.low, row.high, _SIGNED),
        ]
        for row in rows.itertuples()
    ]
    width = len(head) if rows.est_change.notna().any() else -2
    return Table(head[:width], [row[:width] for row in cells], total=True)


def _maps(found: Comparison, species: Sequence[str]) -> Iterator[Block]:
    mapped = [name for name in species if name in set(found.ground.species)]
    if mapped:
        yield Heading("Ground gained, kept and lost")
    for name in mapped[:_MOST_MAPS]:
        own = found.ground[found.ground.species == name]
        drawn = Map(shapely.total_bounds([found.shared, *own.geometry]), own.crs)
        drawn.fill(found.shared, SEARCHED)
        for fate, shape in zip(own.ground, own.geometry, strict=True):
            drawn.fill(shape, GROUND_COLOURS[fate])
        legend = [(GROUND_COLOURS[row.ground], f"{row.ground}: {row.area_m2:,.0f} m\u00b2") for row in own.itertuples()]
        yield Heading(name, 3)
        yield Picture(drawn.jpeg(), f"Map of the colonies of {name}", [*legend, (SEARCHED, "compared ground")])
    if len(mapped) > _MOST_MAPS:
        yield Text(f"The GeoPackage maps {len(mapped) - _MOST_MAPS} more species.", "note")
