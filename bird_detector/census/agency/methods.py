"""The methods in words, made from what the surveys record."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...spec.install import version
from ...spec.survey import COVERAGE
from ...spec.tools._census import NESTS
from ...storage.birds import BirdLayer
from ...storage.vectors import layer_names, read_layer
from .season import Season, Sheet


def survey_methods(sheet: Sheet) -> str:
    """How one visit's birds were found and counted."""
    visit = sheet.visit
    sentences = list(dict.fromkeys(_detection(layer, bool(sheet.hidden)) for layer in visit.layers))
    if visit.coverage is None:
        sentences.append("The extent of the searched ground was not recorded.")
    else:
        sentences.append(f"The searched ground covers {sheet.counts.area_ha.iloc[0]:,.2f} ha.")
    if any(own is not None for own in visit.owned):
        sentences.append("Ground that several mosaics show was counted once, in the first of them.")
    sentences.append("Observed counts leave out rejected detections.")
    if sheet.counts.estimate.notna().any():
        sentences.append(
            "Corrected estimates and their 95 % intervals come from a random sample of plots checked by eye, weighted "
            "by each plot's chance of being drawn. They allow for missed, false and misnamed birds in the imagery, but "
            "not for birds that were hidden or away."
        )
    else:
        sentences.append("They are uncorrected: no complete sample of plots was checked, so their error is unknown.")
    return " ".join(sentences)


def season_methods(season: Season) -> Iterator[str]:
    """The rules that hold for every visit."""
    options = season.options
    point = "nest" if options.unit == NESTS else "bird"
    near = f"within {options.gap:g} m of each other" if options.gap else "linked at a distance set by their own spacing"
    yield (
        f"The unit is {options.unit}: each point is one {point}. A colony is a group of at least {options.min_birds} "
        f"{point}s of one species, {near}; flying birds are left out. Areas and distances are in metres on the ground. "
        f"Tables and maps were made with Bird Detector {version()}."
    )
    if factors := [f"{name}, {taxon.factor:g}" for name, taxon in season.taxa.items() if taxon.factor]:
        yield (
            f"Pairs are {point}s times a factor that the analyst stated, in pairs for each {point}: "
            f"{'; '.join(factors)}. Flying birds and chicks were not counted as pairs. The intervals leave out any "
            "error in the factors."
        )
    if hidden := list(dict.fromkeys(name for sheet in season.sheets for name in sheet.hidden)):
        yield (
            f"Positions are withheld for {', '.join(hidden)}. These birds, their colonies and the searched ground are "
            f"placed only to squares of {options.coarsen:,.0f} m."
        )


def _detection(layer: BirdLayer, discreet: bool) -> str:
    record = layer.record
    if "model" not in record:
        return "The birds come from a layer that does not record how they were found."
    names = [path.name for path in layer.imagery]
    imagery = ", ".join(names) if 0 < len(names) <= 3 else f"{len(names)} images"
    imagery = "aerial imagery" if discreet or not names else f"aerial imagery ({imagery})"  # a name may tell the place
    if "photos" in record:
        imagery = f"{record['photos']:,} aerial photos"
    if COVERAGE in layer_names(layer.path):
        sizes = read_layer(f"{layer.path}|layername={COVERAGE}").get("pixel_cm")
        if sizes is not None and sizes.notna().any():
            ends = dict.fromkeys(f"{size:.3g}" for size in (np.nanmin(sizes), np.nanmax(sizes)))
            imagery += f" at {' to '.join(ends)} cm a pixel"
    hashes = ", ".join(text[:12] for text in str(record.get("model_hash", "")).split(", "))
    model = f"the model '{record['model']}'" + f" (SHA-256 {hashes})" * bool(hashes)
    threshold = f" and a score threshold of {record['threshold']:g}" if "threshold" in record else ""
    found = f"Birds were detected in {imagery} by {record.get('software', 'Bird Detector')}, with {model}{threshold}."
    return " ".join([found, *_placing(layer)])


def _placing(layer: BirdLayer) -> Iterator[str]:
    if "photos" not in layer.record:
        return
    yield "Each piece of ground was counted in one photo, and birds along the borders were matched between photos."
    if by_tags := layer.record.get("by_tags"):
        yield f"{by_tags:,} of the photos could not be lined up with others, and were placed by their tags alone."
    if missing := layer.record.get("missing"):
        yield f"The survey is partial: {missing:,} more could not be placed, so ground that only they show is left out."
