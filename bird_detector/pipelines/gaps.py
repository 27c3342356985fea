"""Saying what ground was not searched, since a failed export or download can look just like a collar."""

from __future__ import annotations

import logging

import shapely

from ..spec.messages import log
from .sources import Source


def tell_of_gaps(source: Source, searched: shapely.Geometry) -> None:
    wanted = shapely.box(0, 0, *source.size) if source.area is None else source.area
    part = source.path.name if source.area is None else f"the area of interest in {source.path.name}"
    share = 100 - 100 * searched.area / wanted.area
    if not searched.area:
        log.warning("All of %s is empty or masked, so nothing was searched there.", part)
    elif share > 1e-7:  # more than rounding
        amount = "Under 1" if share < 1 else f"{min(share, 99):.0f}"
        log.info("%s %% of %s is empty or masked, and was not searched.", amount, part)

    rings = (ring for piece in shapely.get_parts(searched) if piece.area for ring in piece.interiors)
    if holes := [hole for ring in rings if (hole := shapely.Polygon(ring) & wanted).area >= 1]:
        column, row = source.facing.stored(shapely.bounds(max(holes, key=shapely.area)))[0, :2]
        gaps = "a gap in its imagery," if len(holes) == 1 else f"{len(holes)} gaps in its imagery, the largest"
        log.log(
            logging.INFO if source.is_masked else logging.WARNING,  # whoever made a mask probably meant its gaps
            f"%s has {gaps} near column %d, row %d. Birds there are not counted.",
            source.path.name, column, row,
        )  # fmt: skip
