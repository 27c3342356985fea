"""Every figure of an evaluation, from two tables of marks in the same flat coordinates."""

from __future__ import annotations

import dataclasses
import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...spec.species import UNIDENTIFIED
from ...storage.labels.marks import BIRD, BOX, UNSURE, boxes_of, one_spelling
from ..metrics import CENTRE, DISTANCE, IOU, Curve, Indices, Rule, Tally, covered, lengths, match

HIT, MISS, FALSE_ALARM = "hit", "miss", "false alarm"
PX, CM = "px", "cm"

_SIZE_STEPS = {PX: (8, 16, 32, 64, 128), CM: (20, 30, 45, 60, 90)}
_UNNAMED = UNIDENTIFIED.common_name


def compare(
    found: pd.DataFrame, truth: pd.DataFrame, threshold: float | None = None, rule: Rule | None = None, unit: str = PX
) -> Evaluation:
    """Both are ``mark_table``s, cut down to the ground where every bird is labelled.

    Detections below ``threshold`` only extend the curves. The default rule is IoU 0.5, or centre-in-box for points.
    """
    species = one_spelling(pd.concat([truth.species, found.species])).to_numpy()
    both = pd.concat([truth[["image", "frame"]], found[["image", "frame"]]])
    groups = both.groupby(["image", "frame"], sort=False).ngroup().to_numpy()
    truth = truth.assign(species=species[: len(truth)], group=groups[: len(truth)])
    found = found.assign(species=species[len(truth) :], group=groups[len(truth) :], score=found.score.fillna(1.0))
    birds, unsure = (truth[truth.kind == kind].reset_index(drop=True) for kind in (BIRD, UNSURE))
    found = found[found.kind == BIRD].sort_values("group", kind="stable").reset_index(drop=True)
    return Evaluation(found, birds, unsure, threshold, rule or Rule(IOU if are_boxes(found, birds) else CENTRE), unit)


def are_boxes(*tables: pd.DataFrame) -> bool:
    """Whether they can overlap. A few boxes that a slip of the mouse left without size do not change that."""
    return all(table.empty or (lengths(boxes_of(table)) > 0).mean() > 0.95 for table in tables)


def usual_length(marks: pd.DataFrame) -> float:
    """The median of the boxes' longer sides, or 0 if all are points."""
    sizes = lengths(boxes_of(marks))
    return float(np.median(sizes[sizes > 0])) if sizes.any() else 0.0


@dataclass(frozen=True)
class _Matching:
    labels: Indices  #: each detection's, or -1
    scored: NDArray[np.bool_]  #: False for a detection that is neither right nor wrong


@dataclass(frozen=True)
class Evaluation:
    found: pd.DataFrame
    truth: pd.DataFrame
    unsure: pd.DataFrame
    threshold: float | None
    rule: Rule
    unit: str

    @functools.cached_property
    def curve(self) -> Curve:
        """Birds against birds, whatever they are called."""
        return self._curve(self._matching)

    @functools.cached_property
    def class_curves(self) -> dict[str, Curve]:
        return self._class_curves(self.rule)

    @functools.cached_property
    def results(self) -> pd.DataFrame:
        """A row for each hit, false alarm and miss. ``size`` is the length of the label's box."""
        counted = self._matching.scored & (self.found.score.to_numpy() >= (self.threshold or -np.inf))
        labels = self._matching.labels[counted]
        found = self.found[counted].assign(
            result=np.where(labels >= 0, HIT, FALSE_ALARM),
            detected=self.found.species[counted],
            labelled=np.append(self.truth.species.to_numpy(), "")[labels],
            size=np.append(lengths(boxes_of(self.truth)), np.nan)[labels],
        )
        missed = self.truth.drop(labels[labels >= 0])
        missed = missed.assign(
            result=MISS, detected="", labelled=missed.species, score=np.nan, size=lengths(boxes_of(missed))
        )
        columns = ["result", "labelled", "detected", "score", "size", "split", "image", "frame", *BOX]
        return pd.concat([found[columns], missed[columns]]).reset_index(drop=True)

    @functools.cached_property
    def figures(self) -> dict[str, Any]:
        """What the JSON file holds: docs/evaluate.md describes it."""
        overall = self._summary(self.curve)
        classes = {name: self._summary(curve) for name, curve in self.class_curves.items()}
        for key, limit in (("ap50", 0.5), ("ap75", 0.75)):
            rule = Rule(IOU, limit)
            if rule == self.rule or (key == "ap50" and not self.has_boxes):
                whole, by_class = self.curve, self.class_curves
            elif self.has_boxes:
                whole, by_class = self._curve(self._match(rule)), self._class_curves(rule)
            else:
                whole, by_class = None, {}
            overall |= _ap(whole, key)
            classes = {name: figures | _ap(by_class.get(name), key) for name, figures in classes.items()}
        seen = self.results.labelled[self.results.result == HIT].value_counts()
        classes = {name: figures for name, figures in classes.items() if figures["labelled"] or figures["detected"]}
        for name, figures in classes.items():
            figures["found_as_any"] = int(seen.get(name, 0))

        means = {}
        for key in ("ap", "ap50", "ap75"):
            for name in (key, f"{key}_all_points"):
                known = [figures[name] for figures in classes.values() if figures[name] is not None]
                means[name] = float(np.mean(known)) if known and self.names_species else None
        best = self.curve.best_threshold if self.curve.at().hits and len(self.curve.steps) > 1 else None
        splits = {name: _counts(rows.result) for name, rows in self.results.groupby("split") if name}
        return {
            **overall,
            "threshold": self.threshold,
            "best_threshold": best,
            "at_best_threshold": None if best is None else describe(self.curve.at(best)),
            "match": {
                "rule": self.rule.kind,
                "limit": None if self.rule.kind == CENTRE else self.rule.limit,
                "unit": self.unit if self.rule.kind == DISTANCE else None,
            },
            "classes": classes,
            "class_mean": means,
            "confusion": self._confusion(),
            "sizes": self._sizes(),
            "splits": splits,
        }

    @property
    def has_boxes(self) -> bool:
        return are_boxes(self.found, self.truth)

    @property
    def names_species(self) -> bool:
        return bool((self.found.species != _UNNAMED).any())

    @functools.cached_property
    def _matching(self) -> _Matching:
        return self._match(self.rule)

    def _match(self, rule: Rule, found_groups: Any = None, truth_groups: Any = None) -> _Matching:
        boxes, own = boxes_of(self.found), self.found.group
        groups = (own, self.truth.group) if found_groups is None else (found_groups, truth_groups)
        labels = match(boxes, self.found.score, boxes_of(self.truth), rule, *groups)
        return _Matching(labels, (labels >= 0) | ~covered(boxes, boxes_of(self.unsure), rule, own, self.unsure.group))

    def _curve(self, matching: _Matching) -> Curve:
        return Curve.of(self.found.score[matching.scored], matching.labels[matching.scored] >= 0, len(self.truth))

    def _class_curves(self, rule: Rule) -> dict[str, Curve]:
        """Each species on its own. A name given to a bird that the labels leave unnamed is neither right nor wrong."""
        codes, names = pd.factorize(pd.concat([self.found.species, self.truth.species]), sort=True)
        if list(names) in ([], [_UNNAMED]):
            return {}
        found, truth = codes[: len(self.found)], codes[len(self.found) :]
        matching = self._match(rule, self.found.group * len(names) + found, self.truth.group * len(names) + truth)
        on_unnamed = np.append(self.truth.species == _UNNAMED, False)[self._matching.labels]
        scored = matching.scored & ((matching.labels >= 0) | ~on_unnamed)
        scores, hits = self.found.score.to_numpy()[scored], matching.labels[scored] >= 0
        return {
            name: Curve.of(scores[found[scored] == code], hits[found[scored] == code], int((truth == code).sum()))
            for code, name in enumerate(names)
            if name != _UNNAMED
        }

    def _summary(self, curve: Curve) -> dict[str, Any]:
        return describe(curve.at(self.threshold)) | _ap(curve, "ap")

    def _confusion(self) -> dict[str, dict[str, int]]:
        """Labelled species down, detected species across; with a column for misses and a row for false alarms."""
        rows = self.results
        counts = pd.crosstab(rows.labelled.replace("", FALSE_ALARM), rows.detected.replace("", "missed"))
        down, across = (sorted(set(names) - {""}) for names in (rows.labelled, rows.detected))
        counts = counts.reindex(index=[*down, FALSE_ALARM], columns=[*across, "missed"], fill_value=0)
        return {name: {column: int(count) for column, count in row.items()} for name, row in counts.iterrows()}

    def _sizes(self) -> list[dict[str, Any]]:
        """Recall by the longer side of the label's box. Points have no size."""
        rows = self.results[self.results["size"] > 0]
        steps = [0, *_SIZE_STEPS[self.unit], None]
        bins = np.digitize(rows["size"].round(3), _SIZE_STEPS[self.unit])
        return [
            {"from": steps[i], "to": steps[i + 1], "unit": self.unit, "labelled": len(hit), "recall": float(hit.mean())}
            for i, hit in (rows.result == HIT).groupby(bins)
        ]


def _counts(results: pd.Series) -> dict[str, Any]:
    return describe(Tally(*(int((results == result).sum()) for result in (HIT, FALSE_ALARM, MISS))))


def describe(tally: Tally) -> dict[str, Any]:
    return {
        "precision": tally.precision,
        "recall": tally.recall,
        "f1": tally.f1,
        "count_error": tally.count_error,
        "labelled": tally.hits + tally.misses,
        "detected": tally.hits + tally.false_alarms,
        **dataclasses.asdict(tally),
    }


def _ap(curve: Curve | None, key: str) -> dict[str, float | None]:
    if curve is None or not curve.labelled:
        return {key: None, f"{key}_all_points": None}
    return {key: curve.ap, f"{key}_all_points": curve.ap_all_points}
