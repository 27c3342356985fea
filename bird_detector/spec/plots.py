"""The names in a survey's ``plots`` and ``baseline`` tables. docs/counts.md describes them."""

from __future__ import annotations

#: 1 once a person has made every bird in the plot right, else 0. A checked plot is a completely labelled area.
CHECKED = "checked"

#: The columns of ``plots``.
PLOT_FIELDS: dict[str, type] = {
    "plot_id": int,  # the order in which to check them: the first so many are a fair sample too
    CHECKED: int,
    "prob": float,  # its chance of being drawn
    "detected": int,  # its birds when it was drawn
    "guide": float,  # what its chance is proportional to
    "turn": float,  # a random number over its guide; the lowest are drawn
    "survey": str,  # the ``created`` time of the detection run that it was drawn for
    "design": str,  # JSON: what it takes to draw more plots of the same sample
}

#: A species with at most this many birds is reviewed in full: a sample would hold too few of them.
RARE = 200
