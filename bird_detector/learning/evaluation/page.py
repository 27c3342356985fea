"""An evaluation as a page of plots."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...storage.pages import figure, figure_uri, render_page
from ..metrics import CENTRE, IOU, Curve, Indices
from .scoring import FALSE_ALARM, HIT, MISS, Evaluation

_MOST_POINTS = 400
_MOST_CURVES = 7
_WORST_IMAGES = 10


def render(
    evaluation: Evaluation,
    title: str,
    about: Mapping[str, str] | None = None,
    notes: Sequence[str] = (),
    flight: Sequence[Mapping[str, Any]] = (),
    pictures: Mapping[str, Sequence[str]] | None = None,
) -> str:
    """The page's HTML. ``about`` is a table of what was compared, and ``notes`` are warnings."""
    figures, plots = evaluation.figures, {}
    if len(evaluation.curve.steps) > 1 and evaluation.curve.labelled:
        plots["curve"] = _plot(lambda axes: _precision_recall(axes, evaluation))
        plots["threshold"] = _plot(lambda axes: _thresholds(axes, evaluation))
    if figures["sizes"]:
        plots["sizes"] = _plot(lambda axes: _sizes(axes, figures["sizes"]))
    if flight:
        plots["flight"] = _plot(lambda axes: _flight(axes, flight))
    by_image = evaluation.results.groupby("image").result.value_counts().unstack(fill_value=0)
    by_image = by_image.reindex(columns=[HIT, MISS, FALSE_ALARM], fill_value=0)
    mistakes = (by_image[MISS] + by_image[FALSE_ALARM]).nlargest(_WORST_IMAGES)
    worst = [(Path(name).name, *by_image.loc[name]) for name in mistakes[mistakes > 0].index if len(by_image) > 1]
    return render_page(
        Path(__file__).with_name("evaluation.html"),
        title=title,
        about={**(about or {}), "A detection is right if": rule_in_words(evaluation)},
        notes=notes,
        figures=figures,
        has_boxes=evaluation.has_boxes,
        names_species=evaluation.names_species,
        plots=plots,
        worst=worst,
        flight=flight,
        pictures=pictures or {},
    )


def rule_in_words(evaluation: Evaluation) -> str:
    rule = evaluation.rule
    if rule.kind == IOU:
        return f"its box overlaps a label's with an IoU of at least {rule.limit:g}"
    if rule.kind == CENTRE:
        return "its box holds a labelled point, or its centre is in a labelled box"
    return f"it is within {rule.limit:g} {evaluation.unit} of a label"


def _plot(draw: Callable[[Any], None]) -> str:
    with figure() as drawn:
        axes = drawn.subplots()
        axes.set_ylim(0, 1.03)
        axes.grid(axis="y", color="#e4e8eb")
        axes.set_axisbelow(True)
        draw(axes)
        return figure_uri(drawn)


def _some_steps(curve: Curve) -> Indices:
    steps = curve.steps
    return steps[np.unique(np.linspace(0, len(steps) - 1, min(len(steps), _MOST_POINTS)).astype(int))]


def _precision_recall(axes: Any, evaluation: Evaluation) -> None:
    named = [(name, curve) for name, curve in evaluation.class_curves.items() if curve.labelled and len(curve.scores)]
    curves = [("All birds", evaluation.curve), *sorted(named, key=lambda each: -each[1].labelled)[:_MOST_CURVES]]
    lines = []
    for number, (_, curve) in enumerate(curves):
        steps = _some_steps(curve)
        lines += axes.plot(curve.recall[steps], curve.precision[steps], linewidth=1 if number else 2.2)
    lines += axes.plot(evaluation.figures["recall"], evaluation.figures["precision"], "o", color="black")
    axes.legend(lines, [*(name[:30] for name, _ in curves), "As counted"], loc="lower left")
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1.02))


def _thresholds(axes: Any, evaluation: Evaluation) -> None:
    curve, steps = evaluation.curve, _some_steps(evaluation.curve)
    for name, values in (("F1", curve.f1), ("Precision", curve.precision), ("Recall", curve.recall)):
        axes.plot(curve.scores[steps], values[steps], label=name, linewidth=2.2 if name == "F1" else 1)
    for name, key, style in (("Used", "threshold", "-"), ("Best", "best_threshold", ":")):
        if (score := evaluation.figures[key]) is not None:
            axes.axvline(score, color="black", linestyle=style, linewidth=0.9, label=f"{name}: {score:.2f}")
    axes.legend()
    axes.set(xlabel="Lowest score counted")


def _sizes(axes: Any, sizes: Sequence[Mapping[str, Any]]) -> None:
    names = [f"{size['from']}\u2013{size['to']}" if size["to"] else f"{size['from']}+" for size in sizes]
    ticks = [f"{name}\nn = {size['labelled']:,}" for name, size in zip(names, sizes, strict=True)]
    axes.bar_label(axes.bar(ticks, [size["recall"] for size in sizes], width=0.6), fmt="%.2f", padding=2)
    axes.set(xlabel=f"Length of the labelled box ({sizes[0]['unit']})", ylabel="Recall", xlim=(-0.8, len(sizes) - 0.2))


def _flight(axes: Any, flight: Sequence[Mapping[str, Any]]) -> None:
    key = "pixel_cm" if flight[0]["pixel_cm"] else "coarsening"
    x = [row[key] for row in flight]
    for name in ("F1", "Precision", "Recall"):
        style = {"linewidth": 2.2, "marker": "o"} if name == "F1" else {"linewidth": 1}
        axes.plot(x, [row[name.lower()] for row in flight], label=name, **style)
    axes.legend()
    axes.set(xlabel="Pixel size on the ground (cm)" if key == "pixel_cm" else "Times as high as this flight")
    for camera, altitude in [*flight[0]["altitude_m"].items()][:1]:
        ratio = altitude / x[0]
        above = axes.secondary_xaxis("top", functions=(lambda cm, k=ratio: cm * k, lambda m, k=ratio: m / k))
        above.set_xlabel(f"Altitude (m), {camera}")
