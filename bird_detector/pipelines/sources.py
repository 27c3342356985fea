"""The rasters of a detection, checked. Only an area of interest loads geopandas, which is slow to import."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import shapely

from ..imagery.georeference import Georeference
from ..imagery.raster import Raster
from ..spec.errors import InputError
from ..spec.messages import log
from ..spec.tools.detect import DetectOptions
from .scale import BirdSize, bird_pixels
from .workers import Toolkit

if TYPE_CHECKING:
    import geopandas as gpd


@dataclass(frozen=True)
class Source:
    path: Path
    size: tuple[int, int]
    georeference: Georeference | None
    area: shapely.Geometry | None  #: the area of interest, in its pixels


def inspect_sources(
    paths: Sequence[Path], toolkit: Toolkit, options: DetectOptions, output: Path, bird_size: BirdSize | None
) -> list[Source]:
    """Open every input before the long work, so that a bad one is refused at once."""
    aoi = None
    if options.aoi:
        from ..storage.vectors import read_area

        aoi = read_area(options.aoi)
    sources: list[Source] = []
    for path in paths:
        raster = toolkit.raster(path)
        if output.exists() and output.samefile(path):
            raise InputError(f"{path.name} is both the imagery and the output. Choose another output.")
        if not raster.georeference and output.suffix.lower() != ".csv":
            raise InputError(
                f"{path.name} has no georeference, so its birds cannot go on a map. "
                "Write to a .csv file for pixel positions, or georeference the image."
            )
        if not raster.georeference and options.review:
            raise InputError(f"{path.name} has no georeference to place the earlier review on. Leave it out.")
        if not raster.georeference and options.classifier:
            raise InputError(f"{path.name} has no georeference, so the classifier cannot tell sizes. Leave it out.")
        if raster.georeference and not raster.georeference.crs:
            log.warning("%s names no CRS, so the birds have none and their sizes are unknown.", path.name)
        bird_pixels(raster, bird_size)
        area = None if aoi is None else _area_in_pixels(aoi, raster)
        if area is None or area.area:
            sources.append(Source(path, (raster.width, raster.height), raster.georeference, area))
    if not sources:
        raise InputError("The area of interest lies outside the imagery. Check the area, and the CRS of each.")
    systems = {source.georeference.crs for source in sources if source.georeference}
    if len(systems) > 1 and not all(crs and crs.geodetic_crs for crs in systems):
        raise InputError("The rasters cannot share a map, since some have no CRS or a local one. Run them one by one.")
    return sources


def _area_in_pixels(aoi: gpd.GeoSeries, raster: Raster) -> shapely.Geometry:
    from ..storage.vectors import in_crs

    if not raster.georeference:
        raise InputError(f"{raster.path.name} has no georeference to place the area of interest on. Leave it out.")
    area = in_crs(aoi, raster.georeference.crs, "The area of interest").iloc[0]
    area = (
        shapely.make_valid(raster.georeference.map_to_pixel(area)) if area.length < float("inf") else shapely.Polygon()
    )
    return area & shapely.box(0, 0, raster.width, raster.height)
