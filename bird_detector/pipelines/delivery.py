"""The end of a detection: from what the models found to the output file."""

from __future__ import annotations

import dataclasses
import datetime
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ..detectors.classifier import Classifier
from ..detectors.model import Model
from ..spec.install import version
from ..spec.options import Kind
from ..spec.survey import REJECTED
from ..spec.tools.detect import DetectOptions
from ..storage.birds import read_birds
from ..storage.outputs import check_output, staged
from ..storage.survey import Survey, check_survey_output, write_survey
from ..storage.tables import write_csv
from .carry_over import carry_over, protect_review, read_review
from .naming import Jury
from .placing import Sheet, image_table, map_tables
from .search import Findings
from .sources import Source

_PATHS = (Kind.VECTOR, Kind.FILE, Kind.OUTPUT_LAYER, Kind.OUTPUT_FILE, Kind.OUTPUT_FOLDER)


def check_replacing(output: Path, options: DetectOptions) -> None:
    """Refuse, before the long work, to lose what the output holds or to carry over a review that cannot be read."""
    check_survey_output(output, options.overwrite)
    protect_review(output, options.review)
    if options.review:
        read_birds(options.review)  # it is read again at the end, for the edits saved during the run


def deliver(
    options: DetectOptions,
    sources: Sequence[Source],
    models: Sequence[Model],
    jury: Jury,
    findings: Sequence[Findings],
    device: str,
    classifier: Classifier | None,
    output: Path,
) -> dict[str, int]:
    """Write the birds, and return their counts by species."""
    sheets = _sheets(sources, findings, jury)
    if all(source.georeference for source in sources):
        birds, candidates, coverage = map_tables(sheets, jury, options.geometry == "box")
        record = make_record(options, models, jury, findings, device)
        survey = Survey(birds, candidates, coverage, geometry_type(options), [s.path for s in sources], record)
        return save(complete(survey, options, classifier), options, output)
    table = image_table(sheets, jury)
    with staged(check_output(output, ["csv"], options.overwrite)) as fresh:
        write_csv(table, fresh)
    return _counts(table.label)


def geometry_type(options: DetectOptions) -> str:
    return "Polygon" if options.geometry == "box" else "Point"


def complete(survey: Survey, options: DetectOptions, classifier: Classifier | None) -> Survey:
    """A fresh survey with the classifier's names and the earlier review, where the options ask for them."""
    if classifier:
        from .classifying import classify_survey

        survey = classify_survey(survey, classifier, options.bands)
    return carry_over(survey, read_review(options.review)) if options.review else survey


def save(survey: Survey, options: DetectOptions, output: Path) -> dict[str, int]:
    """Write the survey, and return its counts by species."""
    protect_review(output, options.review)  # again: the run may have been long
    write_survey(survey, output, options.overwrite)
    return _counts(survey.birds.species[survey.birds.status != REJECTED])


def _counts(species: pd.Series) -> dict[str, int]:
    return {str(name): int(count) for name, count in species.value_counts().items()}


def _sheets(sources: Sequence[Source], findings: Sequence[Findings], jury: Jury) -> list[Sheet]:
    """A raster goes by its file's name, with as much of its path as tells it from the others."""
    unique = len({source.path.name for source in sources}) == len(sources)
    one_drive = len({source.path.anchor for source in sources}) == 1
    root = os.path.commonpath([source.path for source in sources]) if one_drive else ""
    sheets = []
    for i, source in enumerate(sources):
        own = findings[i * len(jury.cards) : (i + 1) * len(jury.cards)]
        name = source.path.name if unique else source.path.as_posix()[len(root) :].lstrip("/")
        birds, candidates = jury.decide([each.found for each in own])
        sheets.append(Sheet(name, source, birds, candidates, own[0].ground))
    return sheets


def make_record(
    options: DetectOptions,
    models: Sequence[Model],
    jury: Jury,
    findings: Sequence[Findings],
    device: str,
) -> dict[str, Any]:
    """What the survey says about how it was made. It names no folders, since it is sent to other people."""
    private = {"input", "output", "model", "scheduler", "overwrite", "site", "date"}
    settings = {name: value for name, value in dataclasses.asdict(options).items() if name not in private}
    for name in (option.name for option in options.declared() if option.kind in _PATHS and settings.get(option.name)):
        settings[name] = Path(settings[name]).name
    return {
        "site": options.site,
        "date": options.date,
        "created": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
        "software": f"Bird Detector {version()}",
        "model": ", ".join(model.card.name for model in models),
        "model_hash": ", ".join(model.sha256 for model in models),
        "threshold": min(map(jury.threshold, jury.cards)),
        "device": device,
        "options": json.dumps(settings, ensure_ascii=False, default=str),
        "searches": json.dumps([found.plan.summary() | {"second_looks": found.second_looks} for found in findings]),
    }
