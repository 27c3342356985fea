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
from ...storage.labels.names import pair_names
from ...storage.typed import Column, read_table
from .folder import Folder


def _optional(name: str, unit: Literal["m", "deg"], *aliases: str) -> Column:
    return Column(name, float, aliases, required=False, unit=unit)


_IMAGE = ("photo", "filename", "file", "image name", "photo name", "name", "label", "source file")
_COLUMNS = (
    Column("image", str, _IMAGE, blanks=True),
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
    table = table[table.image != ""].dropna(thresh=2).drop_duplicates()  # a name and at least one value
    for line, row in table.iterrows():
        if abs(row.latitude) > 90 or abs(row.longitude) > 180:
            raise InputError(f"{path.name}, line {line}: this is no latitude and longitude. Give WGS 84 degrees.")
    usual = table.pitch.median() if table.pitch.notna().any() else 0
    if usual > 3 * _LEVEL_WITHIN:
        raise InputError(f"The pitch in {path.name} is about {usual:.0f}. Write straight down as -90, or as 0.")
    keys = table.image.str.casefold().str.replace(r"\.jpe?g$", "", regex=True)
    lines, repeated = dict(zip(table.image, table.index, strict=True)), keys.duplicated(keep=False)
    rows = {}
    for name, file in match_names(lines, folder, path).items():
        if repeated[lines[name]]:
            raise InputError(f"{path.name}, line {lines[name]}: '{name}' is placed twice. Delete one of its rows.")
        rows[file] = table.loc[lines[name]]
    if unlisted := sum(photo.path not in rows for photo in folder.photos):
        log.warning("%s has no row for %d of the photos, which keep their own tags.", path.name, unlisted)
    gimbal = bool(usual < -_LEVEL_WITHIN)
    folder.photos = [_logged(p, rows[p.path], gimbal) if p.path in rows else p for p in folder.photos]


def match_names(names: Iterable[str], folder: Folder, source: Path) -> dict[str, Path]:
    """The photo that each name means. A raw file's name stands for the photo that was made from it."""
    given = {re.sub(r"(?i)\.dng$", "", name): name for name in names}
    paired = pair_names(given, map(str, [*(photo.path for photo in folder.photos), *sorted(folder.missing)]))
    if not paired:
        raise InputError(f"{source.name} names none of the photos. Choose the one of this flight.")
    return {given[name]: Path(file) for name, file in paired.items()}


def _logged(tags: Tags, row: pd.Series, gimbal: bool) -> Tags:
    given: dict[str, Any] = row[["height", "altitude", "yaw", "pitch"]].dropna().to_dict()
    if "pitch" in given:
        given |= {"gimbal": gimbal, "roll": 0 if pd.isna(row.roll) else row.roll, "tilt_error": 2 if gimbal else 8}
    if "yaw" in given or "pitch" in given:
        tags = tags.unrolled()
    if row.accuracy > 0:
        given["position_error"] = max(row.accuracy, 0.03)
    return dataclasses.replace(tags, lonlat=on_earth(row.longitude, row.latitude) or tags.lonlat, **given)
