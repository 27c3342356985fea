"""Which birds are flying or young, from their class or from fields that a person filled in."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..spec.species import lookup

FLYING = re.compile(r"\b(flying(?![ -]steamer)|(in )?flight|flyovers?|en vol|en vuelo|volando)\b", re.IGNORECASE)
YOUNG = re.compile(
    r"\b(chicks?|young|nestlings?|fledglings?|juv(eniles?)?|immatures?|pull(us|i)|poussins?|pollos?|polluelos?)\b",
    re.IGNORECASE,
)
_STAGE = re.compile(rf"{FLYING.pattern}|{YOUNG.pattern}|\b(adults?|nests?|nesting)\b", re.IGNORECASE)
_FIELDS = {"age", "stage", "life_stage", "lifestage", "behaviour", "behavior", "activity", "status"}


def without_stage(name: str) -> str:
    """'Brown Pelican' for 'Brown Pelican Chick'."""
    return _STAGE.sub("", name.replace("_", " ")).strip(" ,()-") or name


def class_is(stage: re.Pattern[str], name: str) -> bool:
    listed = lookup(name)
    return bool(stage.search(f"{name} {listed.age} {listed.behaviour}".replace("_", " ")))


def birds_are(stage: re.Pattern[str], birds: pd.DataFrame) -> NDArray[np.bool_]:
    found = birds.species.isin([name for name in birds.species.unique() if class_is(stage, name)])
    for column in birds:
        if column.casefold() in _FIELDS:
            found |= birds[column].isin([value for value in birds[column].unique() if stage.search(str(value))])
    return found.to_numpy()
