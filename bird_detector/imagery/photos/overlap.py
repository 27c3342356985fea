"""Telling a flight's raw photos from other plain images."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Sequence
from pathlib import Path

import pyproj

from .pixels import Unreadable
from .tags import read_tags

_SAMPLE = 20
_USUAL_HEIGHT_M = 50


def are_a_flight(paths: Sequence[Path]) -> bool:
    """Whether two of the first few are geotagged, and near enough for their height to show the same ground."""
    tagged = []
    for path in paths[:_SAMPLE]:
        with contextlib.suppress(Unreadable):
            tags = read_tags(path)
            if tags.lonlat and not tags.is_map:
                reach = (tags.height or _USUAL_HEIGHT_M) * (min(tags.size) / tags.lens.focal if tags.lens else 1)
                tagged.append((tags.lonlat, reach))
    earth = pyproj.Geod(ellps="WGS84")
    return any(earth.inv(*a, *b)[2] < reach for (a, reach), (b, _) in itertools.combinations(tagged, 2))
