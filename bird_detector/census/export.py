"""The ``export`` tool: a survey or a season as one zip for an agency."""

from __future__ import annotations

import tempfile
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pyproj

from ..spec.errors import InputError
from ..spec.messages import log, progress
from ..spec.options import as_list, takes
from ..spec.survey import BIRDS
from ..spec.tools._census import COLONIES
from ..spec.tools.export import ExportOptions
from ..storage.outputs import staged
from ..storage.styles import style_table
from ..storage.tables import write_csv
from ..storage.vectors import in_crs
from .agency import fields
from .agency.darwin import write_archive
from .agency.kml import write_kml
from .agency.methods import season_methods, survey_methods
from .agency.qml import species_style
from .agency.season import Season, build_season
from .agency.terms import read_terms
from .agency.workbook import write_workbook
from .layers import check_layers_output, write_layers
from .sources import read_sources, require, with_facts

COUNTS, PEAKS = "counts", "peaks"
_TEXT_BYTES = 254  #: the most that a shapefile's field holds
_CONTENTS = """\
counts.xlsx, counts.csv   a row for each site, date, species and unit
birds_shapefile.zip       a point for each one observed
colonies_shapefile.zip    the colonies' outlines
counts_shapefile.zip      the rows of counts.csv, each with the ground that was searched
survey.gpkg               the same layers as a GeoPackage
survey.kml                points and outlines for Google Earth
darwin_core.zip           a Darwin Core Archive
data_dictionary.csv       what each field means"""

Names = Mapping[str, Mapping[str, str]]  #: for each table, what its fields are called


@dataclass(frozen=True)
class ExportResult:
    output: Path
    count: int  #: the birds observed, over all visits
    visits: int


@takes(ExportOptions)
def export(options: ExportOptions) -> ExportResult:
    """Write the surveys in every format that agencies ask for, as one zip."""
    output = check_layers_output(options, [])
    target = _crs(options.crs)
    terms, agency_names = read_terms(options), fields.read_names(options.field_names)
    layers = read_sources(as_list(options.input), options.species_field, as_list(options.coverage))
    layers = with_facts(layers, vars(options))
    require(layers, "site", "date")
    for layer in layers:
        if layer.birds.crs is None or layer.birds.crs.geodetic_crs is None:
            raise InputError(f"{layer.path.name} has no CRS on the globe, which these formats need. Assign it one.")
    season = build_season(layers, terms, options)
    tables = _tables(season, target or layers[0].birds.crs)
    names = fields.rename(tables, agency_names)
    with staged(output) as fresh, tempfile.TemporaryDirectory(dir=fresh.parent) as folder:
        _write_files(season, tables, names, Path(folder))
        progress(0.9, "Packing")
        _pack(Path(folder).iterdir(), fresh)
    log.info("Wrote %s, with %d %s", output, season.count, options.unit)
    return ExportResult(output, season.count, len(season.sheets))


def _crs(text: str | None) -> pyproj.CRS | None:
    try:
        crs = pyproj.CRS.from_user_input(text).to_2d() if text else None
    except pyproj.exceptions.CRSError as error:
        raise InputError(f"'{text}' is not a known CRS. Give its code, such as EPSG:4326.") from error
    if crs and not (crs.is_projected or crs.is_geographic):
        raise InputError(f"{crs.name} is not a CRS for maps. Give a projected or geographic one, such as EPSG:4326.")
    return crs


def _tables(season: Season, crs: pyproj.CRS) -> dict[str, pd.DataFrame]:
    sheets = season.sheets
    parts = {
        BIRDS: [sheet.birds for sheet in sheets],
        COLONIES: [sheet.colonies for sheet in sheets],
        COUNTS: [gpd.GeoDataFrame(s.counts, geometry=[s.ground] * len(s.counts), crs=s.birds.crs) for s in sheets],
    }
    tables = {}
    for name, layers in parts.items():
        placed = [own.set_geometry(in_crs(own.geometry, crs, "The birds")) for own in layers]
        table = pd.concat(placed, ignore_index=True)
        if np.isinf(table.total_bounds).any():
            raise InputError(f"The birds lie outside {crs.name}. Choose a CRS for their part of the world.")
        tables[name] = table
    tables[BIRDS].insert(0, "bird_id", tables[BIRDS].index + 1)
    return tables | ({PEAKS: season.peaks} if len(sheets) > 1 else {})


def _write_files(season: Season, tables: Mapping[str, pd.DataFrame], names: Names, folder: Path) -> None:
    colours, layers = season.colours, [BIRDS, COLONIES, COUNTS]
    short = {name: fields.shorten(names[name].values()) for name in layers}
    dictionary = _dictionary(tables, names, short)
    named = {name: table.rename(columns=names[name]) for name, table in tables.items()}

    def style(layer: str, field: str) -> str:
        return species_style(field, colours, layer == BIRDS, 0.3 * (layer == COLONIES))

    progress(0.6, "Writing the files")
    for name in layers:
        with tempfile.TemporaryDirectory(dir=folder) as parts:
            path = Path(parts, f"{name}.shp")
            write_layers({name: _for_shapefile(named[name]).rename(columns=short[name])}, path)
            path.with_suffix(".qml").write_text(style(name, short[name][names[name]["species"]]), encoding="utf-8")
            write_csv(dictionary[dictionary.table == name], path.with_name(f"{name}_dictionary.csv"))
            _pack(path.parent.iterdir(), folder / f"{name}_shapefile.zip")
    styles = style_table({name: style(name, names[name]["species"]) for name in layers})
    write_layers({**named, "layer_styles": styles}, folder / "survey.gpkg")
    write_kml(season.title, tables, names, colours, folder / "survey.kml")
    write_archive(season.title, season, folder / "darwin_core.zip")

    plain = {
        name: pd.DataFrame(t).drop(columns="geometry", errors="ignore")
        for name, t in named.items()
        if name in (COUNTS, PEAKS)
    }
    for name, table in {**plain, "data_dictionary": dictionary}.items():
        write_csv(table, folder / f"{name}.csv")
    write_workbook({**plain, "dictionary": dictionary}, names[COUNTS]["date"], folder / "counts.xlsx")
    visits = [f"Survey of {s.visit.fact('site')} on {s.visit.fact('date')}. {survey_methods(s)}" for s in season.sheets]
    contents = _CONTENTS + "\npeaks.csv                 the highest count of each site and species" * (PEAKS in tables)
    crs = f"The shapefiles and the GeoPackage are in {tables[BIRDS].crs.name}."
    readme = [season.title, contents, crs, *visits, *season_methods(season)]
    (folder / "README.txt").write_text("\n\n".join(readme) + "\n", encoding="utf-8")


def _dictionary(tables: Mapping[str, pd.DataFrame], names: Names, short: Names) -> pd.DataFrame:
    rows = []
    for table, frame in tables.items():
        for field in frame.columns.drop("geometry", errors="ignore"):
            name, kind = names[table][field], {"i": "integer", "f": "number"}.get(frame[field].dtype.kind, "text")
            meaning = fields.MEANINGS.get(field, f"The field '{field}' of the surveyor's own layer")
            rows.append((table, name, short.get(table, {}).get(name, ""), kind, meaning))
    return pd.DataFrame(rows, columns=["table", "field", "shapefile_field", "type", "meaning"])


def _for_shapefile(table: pd.DataFrame) -> pd.DataFrame:
    """A shapefile has no times, and no long texts."""
    table = table.copy(deep=False)
    for field in table.select_dtypes(["object", "string", "datetime", "datetimetz"]):
        table[field] = texts = table[field].astype("string")
        long = [text for text in texts.dropna().unique() if len(text.encode()) > _TEXT_BYTES]
        if long:
            log.warning("Some texts of '%s' are cut short in the shapefile. The GeoPackage has them whole.", field)
            table[field] = texts.replace({text: text.encode()[:_TEXT_BYTES].decode(errors="ignore") for text in long})
    return table


def _pack(files: Iterable[Path], path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for file in sorted(files):
            archive.write(file, file.name, zipfile.ZIP_STORED if file.suffix in (".zip", ".xlsx") else None)
