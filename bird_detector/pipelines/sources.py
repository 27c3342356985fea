"""The rasters of a detection, checked. Only an area of interest loads geopandas, which is slow to import."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import shapely

from ..imagery.facing import Facing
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
    facing: Facing
    georeference: Georeference | None
    is_masked: bool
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
    for path in _pictures(paths, toolkit):
        raster = toolkit.raster(path)
        if output.exists() and output.samefile(path):
            raise InputError(f"{path.name} is both the imagery and the output. Choose another output.")
        if not raster.georeference and all(source.georeference for source in sources):
            _check_plain(path, paths, options, output)
        if raster.georeference and not raster.georeference.crs:
            log.warning("%s names no CRS, so the birds have none and their sizes are unknown.", path.name)
        bird_pixels(raster, bird_size)
        area = None if aoi is None else _area_in_pixels(aoi, raster)
        if area is None or area.area:
            size = raster.width, raster.height
            sources.append(Source(path, size, raster.facing, raster.georeference, raster.is_masked, area))
    if not sources:
        raise InputError("The area of interest lies outside the imagery. Check the area, and the CRS of each.")
    systems = {source.georeference.crs for source in sources if source.georeference}
    if len(systems) > 1 and not all(crs and crs.geodetic_crs for crs in systems):
        raise InputError("The rasters cannot share a map, since some have no CRS or a local one. Run them one by one.")
    return sources


def _pictures(paths: Sequence[Path], toolkit: Toolkit) -> Iterator[Path]:
    """A mapping program's folder also holds the terrain's heights, which would claim the orthomosaic's ground."""
    others = []
    for path in paths:
        if toolkit.raster(path).is_measurements:
            others.append(path)
        else:
            yield path
    if len(others) == len(paths):
        yield from others
    elif others:
        names = ", ".join(path.name for path in others[:5]) + ", and more" * (len(others) > 5)
        log.warning("Left out, as one band of decimals is taken for heights or an index: %s.", names)


def _check_plain(first: Path, paths: Sequence[Path], options: DetectOptions, output: Path) -> None:
    """For the first image that has no georeference."""
    from ..imagery.photos.overlap import are_a_flight

    if output.suffix.lower() != ".csv":
        raise InputError(
            "These are raw drone photos, with no georeference. Count them with 'photos' ('Detect birds in drone "
            "photos' in QGIS), which places them and counts each bird once."
            if are_a_flight(paths)
            else f"{first.name} has no georeference, so its birds cannot go on a map. Write to a .csv file for pixel "
            "positions, or georeference the image."
        )
    if options.review:
        raise InputError(f"{first.name} has no georeference to place the earlier review on. Leave it out.")
    if options.classifier:
        raise InputError(f"{first.name} has no georeference, so the classifier cannot tell sizes. Leave it out.")
    if len(paths) > 1 and are_a_flight(paths):
        log.warning("These photos overlap, so a bird counts in every photo that shows it. 'photos' counts each once.")


def _area_in_pixels(aoi: gpd.GeoSeries, raster: Raster) -> shapely.Geometry:
    from ..storage.vectors import in_crs

    if not raster.georeference:
        raise InputError(f"{raster.path.name} has no georeference to place the area of interest on. Leave it out.")
    place = raster.georeference
    area = in_crs(aoi, place.crs, "The area of interest", near=place.transform.c).iloc[0]
    if not math.isfinite(area.length):
        return shapely.Polygon()
    return shapely.make_valid(place.map_to_pixel(area)) & shapely.box(0, 0, raster.width, raster.height)
