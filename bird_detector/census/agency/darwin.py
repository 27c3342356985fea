"""A Darwin Core Archive: an occurrence for each site, date and species, with estimates and pairs as measurements."""

from __future__ import annotations

import uuid
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from ...spec.messages import log
from ...spec.species import UNIDENTIFIED
from ...spec.tools._census import INDIVIDUALS, PAIRS
from ...storage.birds import centres
from ..tallies import FIGURES
from .markup import DECLARATION, xml
from .methods import season_methods, survey_methods
from .season import Season, Sheet

_TERMS = "http://rs.tdwg.org/dwc/terms/"
_OCCURRENCE = """
    occurrenceID basisOfRecord eventID eventDate eventTime samplingProtocol sampleSizeValue sampleSizeUnit locality
    decimalLatitude decimalLongitude geodeticDatum coordinateUncertaintyInMeters kingdom class scientificName
    vernacularName lifeStage behavior occurrenceStatus individualCount organismQuantity organismQuantityType recordedBy
    eventRemarks dataGeneralizations informationWithheld
"""
_MEASUREMENT = "occurrenceID measurementType measurementValue measurementUnit measurementMethod"
_KINDS = {
    "count": "observed count",
    "estimate": "corrected estimate",
    "low": "lower 95 % limit of the corrected estimate",
    "high": "upper 95 % limit of the corrected estimate",
}


def write_archive(title: str, season: Season, path: Path) -> None:
    occurrences, measurements = [], []
    for sheet in season.sheets:
        event, places = _event(sheet), _places(sheet)
        for row in sheet.counts.dropna(subset="count").to_dict("records"):
            key = _identifier(row["site"], row["date"], row["species"])
            measurements += [{"occurrenceID": key, **each} for each in _measurements(row)]
            # A zero that is only known as "a bird" or "a gull" would tell GBIF that there were none of any kind.
            specific = len(row["sci_name"].split()) != 1
            if row["unit"] != PAIRS and (row["count"] or specific or not len(sheet.birds)):
                place = places.get(row["species"]) or places.get("", {})
                occurrences.append({"occurrenceID": key, **event, **place, **_occurrence(row)})
    kept = {row["occurrenceID"] for row in occurrences}
    measurements = [row for row in measurements if row["occurrenceID"] in kept]
    if unnamed := [name for name, taxon in season.taxa.items() if not taxon.species.scientific_name]:
        message = "No scientific name is known for %s, which GBIF needs. Give it in a species table (--species-table)."
        log.warning(message, ", ".join(unnamed))
    files = {
        "meta.xml": _descriptor(),
        "eml.xml": _metadata(title, season),
        "occurrence.txt": _text(_OCCURRENCE.split(), occurrences),
        "measurementorfact.txt": _text(_MEASUREMENT.split(), measurements),
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)


def _identifier(*parts: str) -> str:
    """The same for the same site, date and species, so that a corrected export updates the records."""
    return uuid.uuid5(uuid.NAMESPACE_URL, "\n".join(["bird-detector", *parts])).urn


def _event(sheet: Sheet) -> dict[str, Any]:
    fact, hectares = sheet.visit.fact, sheet.counts.area_ha.iloc[0]
    automatic = any("model" in layer.record for layer in sheet.visit.layers)
    return {
        "basisOfRecord": "MachineObservation" if automatic else "HumanObservation",
        "eventID": _identifier(fact("site"), fact("date")),
        "eventDate": fact("date"),
        "eventTime": fact("time"),
        "samplingProtocol": "Aerial imagery, counted by automatic detection" if automatic else "Count of mapped points",
        "locality": fact("site"),
        "recordedBy": fact("observer"),
        "eventRemarks": fact("notes"),
        **({} if pd.isna(hectares) else {"sampleSizeValue": hectares, "sampleSizeUnit": "hectare"}),
    }


def _places(sheet: Sheet) -> dict[str, dict[str, Any]]:
    """A circle around each species' birds, and under "" one around the ground, for the species that were absent."""
    birds, places = sheet.birds, {}
    groups = {name: centres(birds.iloc[rows]) for name, rows in birds.groupby("species").indices.items()}
    groups[""] = centres(birds) if sheet.ground is None else shapely.get_coordinates(sheet.ground)
    for name, xy in groups.items():
        if len(xy):
            middle = (xy.min(axis=0) + xy.max(axis=0)) / 2
            metres = sheet.visit.metres.from_map(np.vstack([middle, xy]))
            coarse = birds.coarse_m[birds.species == name].fillna(0).max() if name else 0
            point = gpd.GeoSeries([shapely.Point(middle)], crs=birds.crs).to_crs(4326).iloc[0]
            places[name] = {
                "decimalLatitude": f"{point.y:.6f}",
                "decimalLongitude": f"{(point.x + 180) % 360 - 180:.6f}",
                "geodeticDatum": "EPSG:4326",
                "coordinateUncertaintyInMeters": max(round(np.hypot(*(metres - metres[0]).T).max() + coarse), 1),
            }
            if name in sheet.hidden or (sheet.hidden and not name):
                places[name]["dataGeneralizations"] = "Coordinates were moved to the middle of a grid square."
                places[name]["informationWithheld"] = "Precise positions are withheld to protect a sensitive species."
    return places


def _occurrence(row: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "kingdom": "Animalia",
        "class": UNIDENTIFIED.scientific_name,
        "scientificName": row["sci_name"] or (UNIDENTIFIED.scientific_name if row["count"] else row["species"]),
        "vernacularName": row["species"],
        "lifeStage": row["age"],
        "behavior": row["behaviour"],
        "occurrenceStatus": "present" if row["count"] else "absent",
        "individualCount": row["count"] if row["unit"] == INDIVIDUALS else "",
        "organismQuantity": row["count"],
        "organismQuantityType": row["unit"],
    }


def _measurements(row: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    for figure in FIGURES if row["unit"] == PAIRS else FIGURES[1:]:
        if pd.notna(row[figure]):
            method = ["Corrected by a random sample of checked plots."] * (figure != "count")
            method += [f"Converted to pairs with a stated factor of {row['factor']:g}."] * (row["unit"] == PAIRS)
            yield {
                "measurementType": _KINDS[figure],
                "measurementValue": row[figure],
                "measurementUnit": row["unit"],
                "measurementMethod": " ".join(method),
            }


def _text(terms: Sequence[str], rows: Sequence[Mapping[str, Any]]) -> str:
    """No value is quoted, so none may hold a tab or a line break."""
    lines = [terms, *([" ".join(str(row.get(term, "")).split()) for term in terms] for row in rows)]
    return "".join("\t".join(line) + "\n" for line in lines)


def _descriptor() -> str:
    parts = []
    for element, kind, key, terms, first in (
        ("core", "Occurrence", "id", _OCCURRENCE, 0),
        ("extension", "MeasurementOrFact", "coreid", _MEASUREMENT, 1),
    ):
        fields = [f'    <field index="{i}" term="{_TERMS}{term}"/>\n' for i, term in enumerate(terms.split())][first:]
        parts.append(
            f'  <{element} encoding="UTF-8" fieldsTerminatedBy="\\t" linesTerminatedBy="\\n" fieldsEnclosedBy="" '
            f'ignoreHeaderLines="1" rowType="{_TERMS}{kind}">\n'
            f'    <files><location>{kind.lower()}.txt</location></files>\n    <{key} index="0"/>\n'
            f"{''.join(fields)}  </{element}>\n"
        )
    return (
        f'{DECLARATION}<archive xmlns="http://rs.tdwg.org/dwc/text/" metadata="eml.xml">\n{"".join(parts)}</archive>\n'
    )


def _metadata(title: str, season: Season) -> str:
    """It names no licence, and no person but the observers: those are for the publisher to add."""
    observers = dict.fromkeys(name for sheet in season.sheets if (name := sheet.visit.fact("observer")))
    people = [f"<individualName><surName>{xml(name)}</surName></individualName>" for name in observers]
    people = people or ["<positionName>Not recorded</positionName>"]
    methods = [*dict.fromkeys(map(survey_methods, season.sheets)), *season_methods(season)]
    return (
        f'{DECLARATION}<eml:eml xmlns:eml="eml://ecoinformatics.org/eml-2.1.1" packageId="{_identifier(title)}" '
        f'system="http://gbif.org" xml:lang="en">\n<dataset>\n<title>{xml(title)}</title>\n'
        + "".join(f"<creator>{person}</creator>\n" for person in people)
        + f"<abstract>{''.join(f'<para>{xml(text)}</para>' for text in methods)}</abstract>\n"
        f"<contact>{people[0]}</contact>\n</dataset>\n</eml:eml>\n"
    )
