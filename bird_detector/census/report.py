"""The ``report`` tool: a survey or a season as a page or a PDF that is fit to send."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ..imagery.raster import find_imagery
from ..spec.messages import log, progress
from ..spec.options import as_list, takes
from ..spec.species import fold
from ..spec.survey import ADDED, CONFIRMED, CORRECTED, REJECTED
from ..spec.tools._census import PAGES, PAIRS
from ..spec.tools.report import ReportOptions
from ..storage.outputs import check_output, staged
from .agency.methods import season_methods, survey_methods
from .agency.pictures import MOST_COLONIES, sample_birds, survey_map, visit_imagery
from .agency.season import Season, Sheet, build_season
from .agency.terms import read_terms
from .counts import REVIEWED
from .documents.charts import bar_chart, trend_charts
from .documents.content import Block, Heading, Headline, Table, Text, interval, number
from .documents.page import write_document
from .plots import judged, read_sample
from .sources import read_sources, require, with_facts
from .zones import ALL_BIRDS

_FIGURES = ["Observed", "Corrected estimate", "95 % interval"]


@dataclass(frozen=True)
class ReportResult:
    output: Path
    pdf: Path | None
    count: int  #: the birds observed, over all visits


@takes(ReportOptions)
def report(options: ReportOptions) -> ReportResult:
    """Write the report of one visit, or of a season with its peak counts."""
    output = check_output(options.output, PAGES, options.overwrite)
    pdf = check_output(options.pdf, ["pdf"], options.overwrite) if options.pdf else None
    terms, imagery = read_terms(options), find_imagery(as_list(options.imagery))
    layers = read_sources(as_list(options.input), options.species_field, as_list(options.coverage), imagery)
    layers = with_facts(layers, vars(options))
    if len(layers) > 1:  # only these tell visits from mosaics of one visit
        require(layers, "site", "date")
    elif missing := [name for name in ("site", "date") if not layers[0].record.get(name)]:
        log.warning("The report will say that the %s went unrecorded. Give --site and --date.", " and ".join(missing))
    season = build_season(layers, terms, options)
    progress(0.6, "Drawing")
    blocks = list(_blocks(season))
    with contextlib.ExitStack() as stack:
        for path in dict.fromkeys([output, pdf or output]):
            write_document(season.title, blocks, stack.enter_context(staged(path)))
    log.info("Wrote %s", f"{output} and {pdf}" if pdf else output)
    return ReportResult(output, pdf, season.count)


def _blocks(season: Season) -> Iterator[Block]:
    if len(season.sheets) == 1:
        yield from _visit(season.sheets[0], season, 2)
        yield Heading("Methods")
        yield Text(survey_methods(season.sheets[0]))
    else:
        yield from _overview(season)
        for sheet in season.sheets:
            yield Heading(f"{sheet.visit.fact('site')}, {sheet.visit.fact('date')}")
            yield from _visit(sheet, season, 3)
            yield Heading("Methods", 3)
            yield Text(survey_methods(sheet))
        yield Heading("Methods for all visits")
    yield from map(Text, season_methods(season))


def _overview(season: Season) -> Iterator[Block]:
    unit = season.options.unit
    yield Heading("Visits")
    rows = [
        [s.visit.fact("site"), s.visit.fact("date"), number(s.counts.area_ha.iloc[0], ",.2f"), *_figures(s.total)]
        for s in season.sheets
    ]
    yield Table(["Site", "Date", "Searched (ha)", *_FIGURES], rows, texts=2)
    yield Heading("Peak counts")
    rows = [
        [row["site"], row["species"], row["unit"], row["date"], *_figures(row)]
        for row in season.peaks.to_dict("records")
    ]
    yield Table(["Site", "Species", "Unit", "Date", *_FIGURES], rows, texts=4)
    yield Text("A peak is the highest count observed on one day. Visits may have searched different ground.", "note")
    counts = season.counts[season.counts.unit == unit]
    for _, own in counts.groupby(counts.site.map(fold), sort=False):
        if own.date.nunique() > 1:
            yield Heading(f"{own.site.iloc[0]} through the season", 3)
            yield from trend_charts(own, season.colours, unit)


def _visit(sheet: Sheet, season: Season, level: Any) -> Iterator[Block]:
    fact, total, unit = sheet.visit.fact, sheet.total, season.options.unit
    facts = {"Site": fact("site") or "not recorded", "Date": fact("date") or "not recorded"} if level == 2 else {}
    facts |= {"Time": fact("time"), "Observer": fact("observer")}
    if line := "  \u00b7  ".join(f"{label}: {value}" for label, value in facts.items() if value):
        yield Text(line)
    if fact("notes"):
        yield Text(f"Notes: {fact('notes')}")
    figures = [(number(total["count"]), f"{unit} observed")]
    if pd.notna(total.estimate):
        figures += [(number(total.estimate), "corrected estimate"), (interval(total.low, total.high), "95 % interval")]
    if pd.notna(hectares := sheet.counts.area_ha.iloc[0]):
        figures.append((f"{hectares:,.2f} ha", "searched"))
    yield Headline([*figures, (number(len(sheet.colonies)), "colony" if len(sheet.colonies) == 1 else "colonies")])
    if pd.isna(total.estimate):
        yield Text("These counts are uncorrected and have no interval: they lack a sample of checked plots.", "warning")

    counts, pairs = (sheet.counts[sheet.counts.unit == own] for own in (unit, PAIRS))
    yield Heading(f"Counts, in {unit}", level)
    rows = [[row["species"], row["sci_name"], row["code"], *_figures(row)] for row in counts.to_dict("records")]
    yield Table(
        ["Species", "Scientific name", "Code", *_FIGURES], [*rows, [ALL_BIRDS, "", "", *_figures(total)]], 3, True
    )
    if in_full := list(counts.species[counts.basis == REVIEWED]):
        yield Text(f"Reviewed in full: {', '.join(in_full)}.", "note")
    if counts["count"].isna().any():
        yield Text("A dash for an observed count means that it is not known, and is no zero.", "note")
    if len(seen := counts[counts["count"].fillna(0) > 0]):
        yield bar_chart(seen.sort_values("count", ascending=False, kind="stable"), season.colours, unit)
    if len(pairs):
        yield Heading("Pairs", level)
        rows = [[row["species"], f"{row['factor']:g}", *_figures(row)] for row in pairs.to_dict("records")]
        yield Table(["Species", "Stated factor", "Pairs from observed", *_FIGURES[1:]], rows)
    yield Heading("Review", level)
    yield Text(_review(sheet))

    imagery = visit_imagery(sheet)
    with ThreadPoolExecutor(1) as pool:  # both spend their time decoding imagery
        drawn = pool.submit(_section, "Map", level, survey_map(sheet, season.colours, imagery))
        samples = _section("Sample birds", level, sample_birds(sheet, season.colours, imagery))
    yield from [*drawn.result(), *_section("Colonies", level, _colonies(sheet.colonies)), *samples]


def _section(title: str, level: Any, blocks: Iterator[Block]) -> list[Block]:
    found = list(blocks)
    return [Heading(title, level), *found] if found else []


def _figures(row: Any) -> list[str]:
    return [number(row["count"]), number(row["estimate"]), interval(row["low"], row["high"])]


def _colonies(colonies: pd.DataFrame) -> Iterator[Block]:
    rows = [
        [
            str(r["colony_id"]),
            r["species"],
            number(r["count"]),
            number(r["area_m2"], ",.1f"),
            number(r["density"], ".3g"),
            number(r["nn_dist_m"], ".2f"),
        ]
        for r in colonies[:MOST_COLONIES].to_dict("records")
    ]
    if rows:
        yield Table(
            ["No.", "Species", "Observed", "Area (m\u00b2)", "Per m\u00b2", "Nearest neighbour (m)"], rows, texts=2
        )
    if len(colonies) > len(rows):
        yield Text(f"These are the {len(rows)} largest of {len(colonies)} colonies. The export lists them all.", "note")


def _review(sheet: Sheet) -> str:
    layers = sheet.visit.layers
    if not any("model" in layer.record or (layer.birds.status != ADDED).any() for layer in layers):
        text = "The points carry no record of a review."
    else:
        birds = pd.concat([layer.birds.reindex(columns=["status", "named_by"]) for layer in layers])
        by_tools = (birds.status == REJECTED) & ~judged(birds)
        by_person = birds.status[~by_tools].value_counts().reindex([CONFIRMED, CORRECTED, REJECTED, ADDED]).fillna(0)
        found, seen = len(birds) - by_person[ADDED], by_person.drop(ADDED).sum()
        text = f"A person judged {seen:,.0f} of {found:,.0f} detections ({100 * seen / max(found, 1):.1f} %)"
        details = ", ".join(f"{count:,.0f} {status}" for status, count in by_person.drop(ADDED).items())
        text += f": {details}." if seen else "."
        text += f" They added {by_person[ADDED]:,.0f} missed birds." * bool(by_person[ADDED])
        text += f" {by_tools.sum():,} more were rejected by a classifier or for a low score." * bool(by_tools.any())
    samples = [sample for layer in layers if (sample := read_sample(layer))]
    checked, drawn = sum(int(s.checked.sum()) for s in samples), sum(len(s.plots) for s in samples)
    if not checked:
        return f"{text} No sample plots were checked."
    held = sum(s.plots.detected[s.checked].sum() for s in samples)
    return f"{text} {checked:,} of {drawn:,} sample plots were checked in full; they held {held:,.0f} detections."
