from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..options import Kind, Options, Output, StrPath, Tool, option
from ..survey import BIRDS, FORMATS
from ._shared import birds_option, imagery_option, overwrite_option, species_field_option

# The columns that the tool adds to ``birds``.
LABEL_NEXT = "label_next"  #: int: 1 for the bird most worth labelling, then 2 and on; empty for most birds
LOOK_ALIKE = "look_alike"  #: int: birds that look alike share a number, and 1 is the largest group
BEST_GUESS = "best_guess"  #: text: the classifier's likeliest class, however unsure; ``name_score`` is its chance

#: The class that rejections teach. A bird that the classifier puts in it gets this ``best_guess``, the status
#: "rejected", ``named_by`` "classifier" and no species. A rerun judges it anew, unless ``named_by`` is then "person".
NOT_A_BIRD = "Not a bird"

CONFIDENCE = 0.7


@dataclass(frozen=True)
class SpeciesOptions(Options):
    input: StrPath = birds_option()
    output: StrPath = option(
        Kind.OUTPUT_LAYER,
        "Named birds",
        "Where the named birds go. A GeoPackage keeps the whole survey.",
        extensions=tuple(FORMATS),
        table=BIRDS,
        style="birds",
    )
    imagery: StrPath | Sequence[StrPath] | None = imagery_option()
    labels: StrPath | None = option(
        Kind.VECTOR,
        "Labels",
        "Points, boxes or areas that name birds. Birds named or rejected in the layer itself always count too.",
        None,
    )
    species_list: StrPath | None = option(
        Kind.FILE,
        "Species list",
        "Your own table of names and codes. The bundled lists are always used.",
        None,
        extensions=("csv", "xlsx"),
    )
    save_classifier: StrPath | None = option(
        Kind.OUTPUT_FILE,
        "Classifier",
        "Save what was learnt, to name the birds of the next survey as they are detected.",
        None,
        extensions=("classifier",),
    )
    confidence: float = option(
        Kind.NUMBER,
        "Lowest confidence",
        "A bird whose species is less sure than this stays unidentified.",
        CONFIDENCE,
        minimum=0,
        maximum=1,
        advanced=True,
    )
    ignore_ground: bool = option(
        Kind.FLAG,
        "Ignore the ground",
        "Judge each bird by its looks alone, and not by its ground or neighbours. Try it where species mix.",
        False,
        advanced=True,
    )
    groups: int = option(
        Kind.INTEGER,
        "Look-alike groups",
        "The number of groups that the birds are sorted into by their looks.",
        24,
        minimum=1,
        maximum=200,
        advanced=True,
    )
    species_field: str | None = species_field_option()
    label_field: str | None = option(
        Kind.FIELD,
        "Species field of the labels",
        "The field that names the species. Left empty, it is the one called 'species' or 'label'.",
        None,
        parent="labels",
        advanced=True,
    )
    overwrite: bool = overwrite_option()


TOOL = Tool(
    command="species",
    title="Name species from a few labels",
    help="Name every bird from about 20 examples of each species.\n\n"
    "Rejected birds teach it what is not a bird. It never changes a name that a person gave. The field 'label_next' "
    "ranks the birds most worth labelling next, and 'look_alike' groups similar birds, even with no labels at all.",
    group="Review",
    options=SpeciesOptions,
    module="learning.species.tool",
    outputs=(
        Output("counts", Kind.TEXT, "Counts by species, as JSON"),
        Output("accuracy", Kind.NUMBER, "Cross-validated accuracy"),
    ),
)
