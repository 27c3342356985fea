"""What the bundled models say of themselves. Their thresholds and figures are added once they are measured."""

from __future__ import annotations

from ...spec.card import Card
from ..export import LAYOUT
from ..network import BACKBONE
from . import judging
from .lessons import ALL_LENGTHS
from .sources import COLONY_CM, SPECIES

_CREDITS = (
    "Kellenberger, Veen, Folmer and Tuia (2021), CDLA-Permissive as reported second hand, with boxes by Tom Gause. "
    "Weinstein et al. (2022), CC BY 4.0, with images of Hayes et al. (2021, CC0), Pfeifer et al. (2019) and the USGS. "
    "Hodgson et al. (2018), CC0. Qian et al. (2023) and the British Antarctic Survey, CC0. Weecology and DeepForest "
    "samples, MIT. Dennis Baldwin's Caliterra set, CC0. Piero Toffanin's Brighton Beach set, BSD 2-Clause. "
    f"Backbones: timm/{BACKBONE} and timm/{judging.BACKBONE}, Apache-2.0."
)

BIRDS = Card(
    name="birds",
    layout=LAYOUT,
    classes=("bird",),
    title="Any bird",
    description="Finds birds seen from above, on ground, on water and in trees. It does not name them.",
    threshold=0.4,
    resolution_cm=1.25,
    bird_px=24,
    bird_px_range=ALL_LENGTHS,
    overlap=64,
    details={"speck_px": 15},
    training_data="Published labels from five sites; model-labelled birds in ten more pictures and over a whole tern "
    "colony; cut-out and drawn birds pasted on these and on bird-free photos; and its own false alarms on them.",
    credits=_CREDITS,
    licence="GPL-2.0-or-later",
    limits="Taught on few sites, so check a sample at a new one. It misses birds that are hidden, camouflaged or only "
    "a few pixels long, and can take stones, litter and shadows for birds. It counts flying birds too.",
)

SEABIRDS = Card(
    name="west-african-seabirds",
    layout=LAYOUT,
    classes=SPECIES,
    title="West African seabirds",
    description="Names Royal and Caspian Terns, gulls, Great Cormorants and Great White Pelicans in colonies.",
    threshold=0.4,
    name_threshold=0.5,
    resolution_cm=COLONY_CM,
    bird_px=26,
    bird_px_range=(18, 90),
    overlap=96,
    training_data="The model 'birds', taught further on one tern colony, outside its completely marked areas. "
    "Positions are mostly model-labelled, and species come from ground that holds a single species.",
    credits=_CREDITS,
    licence="GPL-2.0-or-later",
    limits="Taught and scored on one flight over one colony. It tells species partly by size, so it needs the "
    "imagery's true ground resolution, about 1 cm a pixel. Any other species gets one of its five names, or none.",
)
