"""Where on the compass a bird was. One camera gives no range, so every feature lies at the camera."""

from __future__ import annotations

import dataclasses
import datetime as dt
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...spec.errors import InputError
from ...spec.tools.video import VideoOptions
from ...spec.watch import BEARINGS, BEARINGS_STYLE

_COLUMNS = {"video": object, "track": "int64", "label": object, "score": float, "bearing": float, "elevation": float}


@dataclass(frozen=True)
class Camera:
    """Upright, with a lens that keeps straight lines straight. Angles are in degrees."""

    latitude: float
    longitude: float
    direction: float
    field_of_view: float
    tilt: float

    @classmethod
    def of(cls, options: VideoOptions) -> Camera | None:
        values = {field.name: getattr(options, field.name) for field in dataclasses.fields(cls)}
        missing = [f"--{name.replace('_', '-')}" for name, value in values.items() if value is None]
        if missing and (options.bearings or len(missing) < 4):
            raise InputError(f"Bearings need the camera's position, direction and view. Give {', '.join(missing)}.")
        return None if missing else cls(**values)

    def pixel_to_sky(self, x: float, y: float, size: tuple[int, int]) -> tuple[float, float]:
        """The bearing, clockwise from true north, and the elevation above the horizon."""
        focal = size[0] / 2 / math.tan(math.radians(self.field_of_view) / 2)
        right, up, tilt = x - size[0] / 2, size[1] / 2 - y, math.radians(self.tilt)
        ahead, above = focal * math.cos(tilt) - up * math.sin(tilt), focal * math.sin(tilt) + up * math.cos(tilt)
        bearing = (self.direction + math.degrees(math.atan2(right, ahead))) % 360
        return bearing, math.degrees(math.atan2(above, math.hypot(right, ahead)))


class BearingsLayer:
    """Features wait in ``rows`` until they are saved. Each has the columns, then its start and its end."""

    def __init__(self, path: Path, camera: Camera) -> None:
        from ...storage.styles import style_table
        from ...storage.vectors import write_layer

        self._path, self._camera = path, camera
        self.rows: list[tuple[Any, ...]] = []
        for ending in ("", "-wal", "-shm"):
            Path(f"{path}{ending}").unlink(missing_ok=True)
        write_layer(self._table(), path, BEARINGS, geometry_type="Point")
        write_layer(style_table({BEARINGS: BEARINGS_STYLE}), path, "layer_styles")

    def save(self) -> None:
        from ...storage.vectors import write_layer

        if self.rows:
            write_layer(self._table(), self._path, BEARINGS, append=True)
            self.rows.clear()

    def _table(self) -> Any:
        import geopandas as gpd
        import pandas as pd
        import shapely

        table = pd.DataFrame(self.rows, columns=[*_COLUMNS, "start", "end"]).astype(_COLUMNS)
        for name in ("start", "end"):
            table[name] = pd.to_datetime(table[name], utc=True).dt.tz_convert(dt.UTC).dt.as_unit("ms")
        place = shapely.Point(self._camera.longitude, self._camera.latitude)
        return gpd.GeoDataFrame(table, geometry=[place] * len(table), crs=4326)
