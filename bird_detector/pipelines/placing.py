"""From detections in rasters' pixels to the tables of a survey."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import pandas as pd
import pyproj
import shapely

from ..detectors.detections import Detections
from ..imagery.georeference import Georeference, apply
from ..spec.messages import log
from ..spec.survey import DETECTED, FIELDS, IMAGE_FIELDS
from ..storage.vectors import in_crs
from .naming import Jury
from .sources import Source


@dataclass(frozen=True)
class Sheet:
    """One raster's result, in its pixels."""

    name: str
    source: Source
    birds: Detections
    candidates: Detections
    ground: shapely.Geometry


def image_table(sheets: Sequence[Sheet], jury: Jury) -> pd.DataFrame:
    tables = []
    for sheet in sheets:
        boxes = sheet.source.facing.stored(sheet.birds.boxes.clip(0, np.tile(sheet.source.size, 2))).round(2)
        columns = [sheet.name, *boxes.T, jury.names(sheet.birds)["species"], sheet.birds.scores.astype(float).round(4)]
        tables.append(pd.DataFrame(dict(zip(IMAGE_FIELDS, columns, strict=True))))
    return pd.concat(tables, ignore_index=True)


def map_tables(
    sheets: Sequence[Sheet], jury: Jury, boxes: bool
) -> tuple[gpd.GeoDataFrame, gpd.GeoDataFrame, gpd.GeoDataFrame]:
    """Birds, candidates and coverage, in the first raster's CRS. Ground that rasters share belongs to the first."""
    places = [sheet.source.georeference for sheet in sheets if sheet.source.georeference]
    crs = places[0].crs
    birds: list[pd.DataFrame] = []
    candidates, coverage = [], []
    searched = shapely.Polygon()
    for sheet, place in zip(sheets, places, strict=True):
        ground = in_crs(gpd.GeoSeries([place.pixel_to_map(sheet.ground)], crs=place.crs), crs, sheet.name).iloc[0]
        own, doubtful = (_table(found, sheet, place, jury, crs, boxes) for found in (sheet.birds, sheet.candidates))
        pixel = np.sqrt(ground.area / sheet.ground.area) if ground.area else 0
        if shapely.dwithin(searched, ground, pixel):
            fresh = _not_yet_counted(own, pd.concat(birds), searched, ground, pixel)
            if not fresh.all():
                log.info("%s: %d birds on ground that an earlier raster shows count once.", sheet.name, (~fresh).sum())
            own, doubtful = own[fresh], doubtful[~shapely.intersects_xy(searched, *_centres(doubtful))]
        new = polygons(ground - searched)
        square_cm = np.prod(place.pixel_cm) if place.pixel_cm else np.nan
        area = new.area / pixel**2 * square_cm / 1e4 if pixel else 0.0
        coverage.append({"source": sheet.name, "area_m2": area, "pixel_cm": np.sqrt(square_cm), "geometry": new})
        birds.append(own)
        candidates.append(doubtful)
        searched |= new
    counted = numbered(birds, crs, 1)
    return counted, numbered(candidates, crs, len(counted) + 1), gpd.GeoDataFrame(coverage, crs=crs)


def _table(
    found: Detections, sheet: Sheet, place: Georeference, jury: Jury, crs: pyproj.CRS | None, boxes: bool
) -> pd.DataFrame:
    corners = apply(place.transform, found.boxes[:, [[0, 1], [0, 3], [2, 3], [2, 1]]])
    if crs and place.crs and crs != place.crs:
        moved = pyproj.Transformer.from_crs(place.crs, crs, always_xy=True).transform(corners[..., 0], corners[..., 1])
        corners = np.stack(moved, axis=-1)
    sides_cm = (found.boxes[:, 2:] - found.boxes[:, :2]) * (place.pixel_cm or np.nan)
    return bird_table(found, corners, sides_cm.max(axis=1), sheet.name, jury, boxes)


def bird_table(
    found: Detections, corners: np.ndarray, sizes_cm: np.ndarray, source: str | np.ndarray, jury: Jury, boxes: bool
) -> pd.DataFrame:
    """``corners`` are (n, 4, 2), on the map."""
    bounds = np.hstack([corners.min(axis=1), corners.max(axis=1)])
    return pd.DataFrame(
        {
            **jury.names(found),
            "score": found.scores.astype(float).round(4),
            "status": DETECTED,
            "size_cm": sizes_cm.round(1),
            "source": source,
            **dict(zip(("box_xmin", "box_ymin", "box_xmax", "box_ymax"), bounds.T, strict=True)),
            "geometry": shapely.polygons(corners) if boxes else shapely.points(corners.mean(axis=1)),
        }
    )


def _centres(table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return (table.box_xmin + table.box_xmax).to_numpy() / 2, (table.box_ymin + table.box_ymax).to_numpy() / 2


def _not_yet_counted(
    own: pd.DataFrame, earlier: pd.DataFrame, searched: shapely.Geometry, ground: shapely.Geometry, pixel: float
) -> np.ndarray:
    """The birds off the ground already searched, less the second halves of birds that its border cuts."""
    border = searched.boundary & ground.buffer(2 * pixel)
    shapely.prepare([searched, border])

    def on_border(table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        shapes = shapely.box(table.box_xmin, table.box_ymin, table.box_xmax, table.box_ymax)
        rows = np.flatnonzero(shapely.dwithin(border, np.asarray(shapes), pixel))
        return rows, np.asarray(shapes)[rows]

    fresh = ~shapely.intersects_xy(searched, *_centres(own))
    (rows, halves), (_, counted) = on_border(own), on_border(earlier)
    half, other = shapely.STRtree(counted).query(halves, "dwithin", 2 * pixel)
    closest = np.argsort(shapely.distance(shapely.centroid(halves[half]), shapely.centroid(counted[other])))
    fresh[rows[half[closest][np.unique(other[closest], return_index=True)[1]]]] = False
    return fresh


def polygons(geometry: shapely.Geometry) -> shapely.MultiPolygon:
    return shapely.MultiPolygon([part for part in shapely.get_parts(shapely.get_parts(geometry)) if part.area])


def numbered(tables: Sequence[pd.DataFrame], crs: pyproj.CRS | None, first: int) -> gpd.GeoDataFrame:
    table = pd.concat(tables, ignore_index=True)
    table["bird_id"] = np.arange(first, first + len(table), dtype=np.int32)
    columns = [*FIELDS, *table.columns.drop([*FIELDS, "geometry"])]
    return gpd.GeoDataFrame(table[columns], geometry=gpd.array.from_shapely(table.geometry.to_numpy(), crs))
