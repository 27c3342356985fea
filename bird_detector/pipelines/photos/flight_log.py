"""Photos' positions and attitudes from a table with a row for each."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from ...imagery.photos.tags import Tags, on_earth
from ...spec.errors import InputError
from ...spec.messages import log
from ...storage.typed import Column, read_table
from .folder import Folder


def _optional(name: str, unit: Literal["m", "deg"], *aliases: str) -> Column:
    return Column(name, float, aliases, required=False, unit=unit)


_COLUMNS = (
    Column("image", str, ("photo", "filename", "file", "image name", "photo name", "name", "label", "source file")),
    Column("latitude", float, ("lat", "gps latitude"), blanks=True, unit="deg"),
    Column("longitude", float, ("lon", "long", "lng", "gps longitude"), blanks=True, unit="deg"),
    _optional("height", "m", "relative altitude", "rel alt", "agl", "height above ground", "altitude agl"),
    _optional("altitude", "m", "alt", "absolute altitude", "gps altitude", "elevation"),
    _optional("yaw", "deg", "gimbal yaw", "gimbal yaw degree", "heading"),
    _optional("pitch", "deg", "gimbal pitch", "gimbal pitch degree"),
    _optional("roll", "deg", "gimbal roll", "gimbal roll degree"),
    _optional("accuracy", "m", "horizontal accuracy", "accuracy horz"),
)
_LEVEL_WITHIN = 20  #: a log whose usual pitch is within this many degrees of 0 counts it from straight down


def apply_log(folder: Folder, path: Path) -> None:
    """What the log says of a photo replaces what its tags say."""
    table = read_table(path, _COLUMNS).reindex(columns=[column.name for column in _COLUMNS])
    table = table.dropna(subset=["latitude", "longitude"]).drop_duplicates()
    for line, row in table.iterrows():
        if abs(row.latitude) > 90 or abs(row.longitude) > 180:
            raise InputError(f"{path.name}, line {line}: this is no latitude and longitude. Give WGS 84 degrees.")
    usual = table.pitch.median() if table.pitch.notna().any() else 0
    if usual > 3 * _LEVEL_WITHIN:
        raise InputError(f"The pitch in {path.name} is about {usual:.0f}. Write straight down as -90, or as 0.")
    lines = dict(zip(table.index, table.image, strict=True))
    rows = {file: table.loc[line] for line, file in match_names(lines, folder, path).items()}
    if unlisted := sum(photo.path not in rows for photo in folder.photos):
        log.warning("%s has no row for %d of the photos, which keep their own tags.", path.name, unlisted)
    gimbal = bool(usual < -_LEVEL_WITHIN)
    folder.photos = [_logged(p, rows[p.path], gimbal) if p.path in rows else p for p in folder.photos]


def match_names(names: dict[Any, str], folder: Folder, source: Path) -> dict[Any, Path]:
    """The photo that each name means, whatever its case, with or without its extension and folders."""
    files: dict[str, list[Path]] = {}
    for photo in folder.photos:
        for ending in _endings(photo.path.as_posix()):
            files.setdefault(ending, []).append(photo.path)
    found: dict[Path, Any] = {}
    for key, name in names.items():
        fitting = next((files[ending] for ending in _endings(name) if ending in files), [])
        if len(fitting) > 1:
            raise InputError(f"'{name}' in {source.name} fits several photos. Add its subfolder to the name.")
        if fitting and found.setdefault(fitting[0], key) != key:
            raise InputError(f"{source.name} places '{name}' twice. Delete one of the two.")
    if not found:
        raise InputError(f"{source.name} names none of the photos. Choose the one of this flight.")
    return {key: file for file, key in found.items()}


def _endings(name: str) -> Iterable[str]:
    """The longest first."""
    parts = re.split(r"[\\/]", re.sub(r"\.(jpe?g|tiff?|png|dng)$", "", name.casefold()))
    return ("/".join(parts[start:]) for start in range(len(parts)))


def _logged(tags: Tags, row: pd.Series, gimbal: bool) -> Tags:
    given: dict[str, Any] = row[["height", "altitude", "yaw", "pitch"]].dropna().to_dict()
    if "pitch" in given:
        given |= {"gimbal": gimbal, "roll": 0 if pd.isna(row.roll) else row.roll, "tilt_error": 2 if gimbal else 8}
    if row.accuracy > 0:
        given["position_error"] = max(row.accuracy, 0.03)
    return dataclasses.replace(tags, lonlat=on_earth(row.longitude, row.latitude) or tags.lonlat, **given)
