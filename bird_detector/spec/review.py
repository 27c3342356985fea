"""Telling what people did to a survey from what the tools did."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import Any

from .species import UNIDENTIFIED, lookup
from .survey import DETECTED, FIELDS, PIXEL_BOX, REJECTED
from .tools.species import BEST_GUESS, LABEL_NEXT, LOOK_ALIKE

#: The values of ``named_by``. The review panel's slider rejects birds by their score.
MODEL, CLASSIFIER, PERSON, SCORE = "model", "classifier", "person", "score"

#: The columns that tools write. Any other is the user's.
TOOL_FIELDS = frozenset({*FIELDS, *PIXEL_BOX, BEST_GUESS, LABEL_NEXT, LOOK_ALIKE, "fid", "geometry"})
#: A layer with these columns is a tool's, so its edits can be told apart.
WRITTEN_BY_A_TOOL = frozenset({"status", "named_by"})


def is_judged(status: str | None, named_by: str | None) -> bool:
    """Whether a person has said that this is, or is not, a bird."""
    return status != DETECTED and not (status == REJECTED and named_by in (CLASSIFIER, SCORE))


def is_renamed(species: str | None, named_by: str | None, model_cls: str | None) -> bool:
    """Whether a person gave the species: in the review panel, or by typing over it."""
    if named_by in (PERSON, CLASSIFIER, SCORE):
        return named_by == PERSON
    return _listed(species) != (_listed(model_cls) if named_by == MODEL else UNIDENTIFIED.common_name)


def is_edited(bird: Mapping[str, Any]) -> bool:
    """Whether a row of ``birds``, with None for its empty values, holds any of a person's work."""
    return (
        is_judged(bird.get("status"), bird.get("named_by"))
        or is_renamed(bird.get("species"), bird.get("named_by"), bird.get("model_cls"))
        or any(bird[name] not in (None, "") for name in bird.keys() - TOOL_FIELDS)
    )


def count_edits(birds: Sequence[Mapping[str, Any]], last_fid: int) -> int:
    """The birds that people changed, added or deleted. Deleting one leaves a gap in the feature ids."""
    return sum(map(is_edited, birds)) + max(last_fid - len(birds), 0)


@functools.lru_cache(maxsize=1024)
def _listed(name: str | None) -> str:
    return lookup(name or "").common_name
