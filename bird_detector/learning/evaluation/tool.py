"""The ``evaluate`` tool: detections against labels."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from ...spec.errors import InputError
from ...spec.messages import log, progress
from ...spec.options import split_source, takes
from ...spec.tools.evaluate import MATCHES, EvaluateOptions
from ...storage.labels import BOX, MAP, VIDEO, boxes_of
from ...storage.outputs import check_output, staged
from ...storage.tables import write_csv
from ...storage.vectors import protect_other_layers, write_layer
from ..metrics import CENTRE, DISTANCE, IOU, Rule, centres, lengths
from .gallery import gallery
from .inputs import Detected, Ground, read_inputs
from .page import render, rule_in_words
from .scoring import CM, HIT, PX, Evaluation, are_boxes, compare, usual_length

_USUAL_DISTANCE_CM = 25
_UNITS = {"px": 1, "mm": 0.1, "cm": 1, "m": 100}


@dataclass(frozen=True)
class EvaluateResult:
    output: Path
    page: Path | None
    matches: Path | None
    precision: float
    recall: float
    f1: float
    ap50: float | None  #: None where no bird is labelled
    best_threshold: float | None
    figures: dict[str, Any]  #: all that the JSON file holds


@takes(EvaluateOptions)
def evaluate(options: EvaluateOptions) -> EvaluateResult:
    """Score detected birds against labelled ones, and write the figures, a page of plots and a layer of matches."""
    check_output(options.output, ("json", "html"), options.overwrite)
    progress(0, "Reading the birds")
    notes: list[str] = []
    detected, ground = read_inputs(options, notes)
    output, page, matches = _outputs(options, ground)
    found, truth = ground.admit(detected.labels.marks), ground.truth
    evaluation = compare(found, truth, detected.threshold, _rule(options, found, truth, ground, notes), ground.unit)

    progress(0.1, "Matching")
    notes += _cautions(evaluation, options) + _at_the_edge(evaluation, ground)
    flight: Sequence[dict[str, Any]] = []
    if options.flight_plan or options.camera:
        from .flight import flight_plan  # it loads ONNX Runtime

        flight = flight_plan(options, detected, ground, evaluation.rule)
    about = _about(options, detected, ground)
    figures = {**evaluation.figures, "flight_plan": flight, "about": about, "notes": notes}

    progress(0.9, "Drawing the plots")
    texts = {output: json.dumps(figures, indent=2, allow_nan=False) + "\n"}
    if pages := [path for path in (output, page) if path and path.suffix.lower() == ".html"]:
        title = f"Accuracy of {detected.labels.path.name}"
        html = render(evaluation, title, about, notes, flight, _pictures(evaluation, ground, detected, notes))
        texts |= dict.fromkeys(pages, html)
    with contextlib.ExitStack() as stack:
        for path, text in texts.items():
            stack.enter_context(staged(path)).write_text(text, encoding="utf-8")
        if matches:
            _write_matches(evaluation, ground, stack.enter_context(staged(matches)))
    progress(1, "Done")
    _summarise(evaluation, flight, notes, [*texts, *filter(None, [matches])])
    headline = {key: evaluation.figures[key] for key in ("precision", "recall", "f1", "ap50", "best_threshold")}
    return EvaluateResult(output, page, matches, figures=figures, **headline)


def _outputs(options: EvaluateOptions, ground: Ground) -> tuple[Path, Path | None, Path | None]:
    output = Path(options.output).absolute()
    page, matches = options.page, options.matches
    if output.suffix.lower() == ".json":
        page = page or output.with_name(f"{output.stem}-page.html")
        matches = matches or output.with_name(
            f"{output.stem}-matches.{'gpkg' if ground.labels.space == MAP else 'csv'}"
        )
    inputs = [split_source(source)[0] for source in (options.input, options.truth, options.areas) if source]
    for path in map(Path, filter(None, (output, page, matches))):
        if path.exists() and any(path.samefile(source) for source in inputs):
            raise InputError(f"{path.name} is both an input and an output. Choose another output.")
        protect_other_layers(path, [MATCHES])
    return (
        output,
        check_output(page, ["html"], options.overwrite) if page else None,
        check_output(matches, ["gpkg", "csv"], options.overwrite) if matches else None,
    )


def _rule(options: EvaluateOptions, found: pd.DataFrame, truth: pd.DataFrame, ground: Ground, notes: list[str]) -> Rule:
    asked = {options.match, IOU if options.iou else "auto", DISTANCE if options.distance else "auto"} - {"auto"}
    if len(asked) > 1:
        raise InputError(f"The options ask for matching by both {' and '.join(sorted(asked))}. Choose one.")
    boxes = are_boxes(found, truth)
    points = all(len(table) and not usual_length(table) for table in (found, truth))
    # Overlap says little of specks in the sky inside loose boxes, and nothing of points that a reviewer added.
    loose = ground.labels.space == VIDEO or (ground.labels.space == MAP and not lengths(boxes_of(truth)).all())
    kind = asked.pop() if asked else DISTANCE if points else IOU if boxes and not loose else CENTRE
    if (kind == IOU and not boxes) or (kind == CENTRE and points):
        raise InputError(f"Matching by '{kind}' needs boxes, and these are points. Match by distance (--distance).")
    if kind != DISTANCE:
        return Rule(kind, options.iou or 0.5)
    if options.distance:
        return Rule(kind, _distance(options.distance, ground.unit))
    if ground.unit == PX:
        raise InputError("Say how far from its label a detection may be, such as 10px (--distance).")
    notes.append(f"Points match within {_USUAL_DISTANCE_CM} cm. About half a bird's length suits best (--distance).")
    return Rule(kind, _USUAL_DISTANCE_CM)


def _distance(text: str, unit: str) -> float:
    """In the ground's unit. Pixels need not be named, but a bare number on a map could be centimetres or metres."""
    parts = re.fullmatch(r"\s*(\d{0,6}[.,]?\d{1,6})\s*(px|mm|cm|m)?\s*", str(text).lower())
    given = (parts[2] or PX) if parts else ""
    if not parts or (given == PX) != (unit == PX) or not float(parts[1].replace(",", ".")):
        example = "on a map. Give a number and its unit, such as 20cm" if unit == CM else "in pixels. Give it as 10px"
        raise InputError(f"'{text}' is not a distance {example}.")
    return float(parts[1].replace(",", ".")) * _UNITS[given]


def _cautions(evaluation: Evaluation, options: EvaluateOptions) -> list[str]:
    figures, cautions = evaluation.figures, []
    if "train" in figures["splits"] and not options.split:
        cautions.append("These figures include the 'train' split. For a fair test, score another alone (--split).")
    if not figures["labelled"]:
        cautions.append("No bird is labelled on the scored ground, so only the false alarms mean anything.")
    if evaluation.rule.kind == IOU and figures["labelled"] and not options.iou and options.match == "auto":
        loose = compare(evaluation.found, evaluation.truth, rule=Rule(CENTRE)).curve.at(evaluation.threshold)
        if loose.recall > figures["recall"] + 0.1:
            cautions.append(
                f"Many boxes are on a bird, but fit its label's box poorly. Matched by centre (--match centre), which "
                f"is enough for counting, recall is {loose.recall:.3f} and precision {loose.precision:.3f}."
            )
    return cautions


def _at_the_edge(evaluation: Evaluation, ground: Ground) -> list[str]:
    """They stay mistakes: nothing is labelled beyond the edge, so nothing could tell the false alarms there apart."""
    if not ground.metres or ground.area is None or ground.labels.areas.empty:
        return []
    wrong = evaluation.results[evaluation.results.result != HIT]
    edges = [part.boundary for part in shapely.get_parts(ground.metres.from_map(ground.area)) if part.area]
    reach = (usual_length(evaluation.found) or 2 * _USUAL_DISTANCE_CM) / 2
    points = shapely.points(centres(boxes_of(wrong)) / 100)
    near = len(set(shapely.STRtree(edges).query(points, "dwithin", reach / 100)[0]))
    if near < max(5, len(wrong) / 4):
        return []
    return [
        f"{near:,} of the {len(wrong):,} mistakes are within {reach:.0f} cm of an area's edge, where a bird's label "
        "and its detection can fall on opposite sides. Draw the edges over bare ground where you can."
    ]


def _about(options: EvaluateOptions, detected: Detected, ground: Ground) -> dict[str, str]:
    """It names no folders, since the page is sent to other people."""
    labels = ground.labels
    scored = f"{len(labels.images):,} {'video' if labels.space == VIDEO else 'image'}(s)"
    if ground.metres:
        scored = "everywhere" if ground.area is None else f"{ground.metres.from_map(ground.area).area:,.0f} m\u00b2"
    about = {
        "Detections": detected.labels.path.name,
        "Model": detected.record.get("model"),
        "Labels": labels.path.name,
        "Split": options.split,
        "Scored": scored,
    }
    return {name: str(value) for name, value in about.items() if value}


def _pictures(evaluation: Evaluation, ground: Ground, detected: Detected, notes: list[str]) -> dict[str, list[str]]:
    try:
        return gallery(evaluation, ground, detected.imagery)
    except InputError as error:  # the figures need no imagery
        notes.append(f"The page has no pictures. {error}")
        return {}


def _write_matches(evaluation: Evaluation, ground: Ground, path: Path) -> None:
    """Hits and false alarms lie where they were detected, and misses where they were labelled."""
    rows, space = ground.restore(evaluation.results), ground.labels.space
    table = rows[["result", "labelled", "detected", "score", "split"]]
    x, y = centres(boxes_of(rows)).T
    if space == MAP:
        sizes = lengths(boxes_of(evaluation.results))
        table = table.assign(size_cm=np.where(sizes > 0, sizes.round(1), np.nan))
        shapes, place = shapely.points(x, y), {"x": x, "y": y}
    else:
        unique = len({Path(name).name for name in ground.labels.images.index}) == len(ground.labels.images)
        names = rows.image.map({name: Path(name).name if unique else name for name in rows.image.unique()})
        table = table.assign(**({"video": names, "frame": rows.frame} if space == VIDEO else {"image": names}))
        # QGIS hangs a plain image below the origin.
        shapes, place = shapely.box(rows.xmin, -rows.ymax, rows.xmax, -rows.ymin), dict(rows[BOX].round(2))
    if path.suffix.lower() == ".csv":
        write_csv(table.assign(**place), path)
    else:
        layer = gpd.GeoDataFrame(table, geometry=np.asarray(shapes), crs=ground.labels.crs)
        write_layer(layer, path, MATCHES, geometry_type="Point" if space == MAP else "Polygon")


def _summarise(evaluation: Evaluation, flight: Sequence[dict[str, Any]], notes: list[str], files: list[Path]) -> None:
    figures = evaluation.figures
    log.info("A detection is right if %s.", rule_in_words(evaluation))
    parts = {"All": figures, **(figures["splits"] if len(figures["splits"]) > 1 else {})}
    for row in flight:
        parts[f"At {row['pixel_cm']:.1f} cm" if row["pixel_cm"] else f"{row['coarsening']:g} times as high"] = row
    width = max(map(len, parts))
    log.info("%s  Labelled    Hits  Misses  False alarms  Precision  Recall     F1", " " * width)
    line = "{labelled:10,}{hits:8,}{misses:8,}{false_alarms:14,}{precision:11.3f}{recall:8.3f}{f1:7.3f}"
    for name, row in parts.items():
        log.info("%s%s", name.ljust(width), line.format(**row))
    if figures["labelled"]:
        log.info("Average precision %.3f. Count error %+.1f %%.", figures["ap"], 100 * figures["count_error"])
    if best := figures["at_best_threshold"]:
        log.info("F1 is highest, at %.3f, from a score of %.3f up.", best["f1"], figures["best_threshold"])
    for note in notes:
        log.warning("%s", note)
    for file in files:
        log.info("Wrote %s", file)
