"""A season as it may be shared. ``export`` and ``report`` draw on nothing else, so their figures agree."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from ...spec.messages import log, progress
from ...spec.review import TOOL_FIELDS
from ...spec.species import UNIDENTIFIED, fold
from ...spec.tools._census import PAIRS
from ...spec.tools.export import ExportOptions
from ...spec.tools.report import ReportOptions
from ...storage.birds import BirdLayer, centres, own_codes
from ...storage.vectors import find_field
from ..colonies import outline_colonies
from ..stages import FLYING, YOUNG, birds_are
from ..tallies import FIGURES, species_of, tally
from ..visits import FACTS, Visit, gather, moved
from ..zones import ALL_BIRDS, WHOLE_SURVEY
from .coarsening import coarsen
from .fields import MEANINGS
from .terms import Taxon, describe

_BIRD_FIELDS = {"status": str, "score": float, "size_cm": float, "source": str, "coarse_m": float}


@dataclass(frozen=True)
class Sheet:
    """One visit's part. Its layers are in the visit's CRS, with sensitive species already coarsened."""

    visit: Visit
    counts: pd.DataFrame  #: a row for each species and unit
    total: pd.Series  #: ``FIGURES`` for all birds
    birds: gpd.GeoDataFrame
    colonies: gpd.GeoDataFrame
    ground: shapely.Geometry | None  #: what was searched; where birds are hidden, the squares that hold them
    hidden: list[str]  #: the species that are coarsened at its site


@dataclass(frozen=True)
class Season:
    sheets: Sequence[Sheet]  #: by site, then date
    taxa: dict[str, Taxon]
    options: ExportOptions | ReportOptions

    @property
    def title(self) -> str:
        sites = list({fold(name): name for sheet in self.sheets if (name := sheet.visit.fact("site"))}.values())
        dates = sorted({date for sheet in self.sheets if (date := sheet.visit.fact("date"))})
        where = ", ".join(sites) if len(sites) <= 3 else f"{len(sites)} sites"
        details = ", ".join(filter(None, [where, " to ".join(dict.fromkeys(dates[:1] + dates[-1:]))]))
        return ("Bird surveys" if len(self.sheets) > 1 else "Bird survey") + f": {details}" * bool(details)

    @property
    def colours(self) -> dict[str, str]:
        return {name: taxon.species.colour for name, taxon in self.taxa.items()}

    @property
    def counts(self) -> pd.DataFrame:
        return pd.concat([sheet.counts for sheet in self.sheets], ignore_index=True)

    @property
    def count(self) -> int:
        return sum(len(sheet.birds) for sheet in self.sheets)

    @property
    def peaks(self) -> pd.DataFrame:
        """For each site, species and unit, the visit with the highest observed count; of equals, the earliest."""
        counts = self.counts.dropna(subset="count")
        groups = counts.groupby([counts.site.map(fold), "species", "unit"], sort=False)["count"]
        peaks = counts.assign(visits=groups.transform("size")).loc[groups.idxmax()]
        return peaks[["site", "species", "code", "unit", "date", *FIGURES, "basis", "visits"]].reset_index(drop=True)


def build_season(layers: Sequence[BirdLayer], terms: pd.DataFrame, options: ExportOptions | ReportOptions) -> Season:
    visits = gather(layers, "site", "date")
    codes = {name: code for visit in visits for name, code in own_codes(visit.birds).items()}
    taxa = describe(species_of(visits), codes, terms, options)
    taxa = taxa or describe([UNIDENTIFIED.common_name], {}, terms, options)
    sheets = []
    for done, visit in enumerate(visits):
        progress(0.1 + 0.5 * done / len(visits), "Counting and outlining")
        sheets.append(_sheet(visit, taxa, options))
    sheets = [_beside_hidden(sheet, sheets) for sheet in sheets]
    if hidden := list(dict.fromkeys(name for sheet in sheets for name in sheet.hidden)):
        log.info("Coarsened to squares of %g m: %s.", options.coarsen, ", ".join(hidden))
        if isinstance(options, ExportOptions) and any(s.hidden and s.birds.coarse_m.isna().any() for s in sheets):
            log.warning("Other species keep their positions, and show where you flew. To hide all: --sensitive all.")
    return Season(sheets, taxa, options)


def _beside_hidden(sheet: Sheet, sheets: Sequence[Sheet]) -> Sheet:
    """A visit without sensitive birds would give their site away, so it takes the squares of those that have some."""
    telling = [own for own in sheets if own.hidden and fold(own.visit.fact("site")) == fold(sheet.visit.fact("site"))]
    if sheet.hidden or not telling:
        return sheet
    ground = shapely.union_all([moved(own.ground, own.birds.crs, sheet.visit.layers[0]) for own in telling])
    return replace(sheet, ground=ground, hidden=list(dict.fromkeys(name for own in telling for name in own.hidden)))


def _sheet(visit: Visit, taxa: dict[str, Taxon], options: ExportOptions | ReportOptions) -> Sheet:
    spelling = {fold(name): name for name in taxa}
    respelt = {name: spelling[fold(name)] for name in visit.birds.species.unique()}
    birds = visit.birds.assign(species=visit.birds.species.map(respelt).astype(str))
    figures = tally(visit, list(taxa)).loc[WHOLE_SURVEY]
    counts = _counts(visit, birds, figures, taxa, options.unit)
    colonies = outline_colonies(visit, options).replace({"species": respelt}).assign(coarse_m=np.nan)

    birds = _bird_fields(birds)
    ground, hidden = visit.coverage, [name for name in taxa if taxa[name].sensitive and name in respelt.values()]
    if hidden:
        birds, colonies, ground = _hide(birds, colonies, hidden, options.coarsen)
    for layer in (birds, colonies):
        at = layer.columns.get_loc("species")
        layer.insert(at + 1, "code", layer.species.map({name: t.species.code for name, t in taxa.items()}).astype(str))
        layer.insert(at, "date", visit.fact("date"))
        layer.insert(at, "site", visit.fact("site"))
    birds.insert(4, "unit", options.unit)
    colonies.insert(5, "unit", options.unit)
    return Sheet(visit, counts, figures.loc[ALL_BIRDS], birds, colonies, ground, hidden)


def _bird_fields(birds: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """Those that are shared, then the user's own. Ids and boxes stay behind, as they tell where birds are."""
    shared = birds.reindex(columns=[find_field(birds, name) or name for name in _BIRD_FIELDS])
    shared.columns = pd.Index(_BIRD_FIELDS)
    for name, kind in _BIRD_FIELDS.items():
        shared[name] = (pd.to_numeric(shared[name], errors="coerce") if kind is float else shared[name]).astype(kind)
    known = {*TOOL_FIELDS, *_BIRD_FIELDS, "site", "date"}
    own = birds[[name for name in birds if name.casefold() not in known]].convert_dtypes()
    own = own.rename(columns=lambda name: f"own_{name}" if name.casefold() in MEANINGS.keys() - FACTS else name)
    own = own.loc[:, ~own.columns.duplicated()]
    return gpd.GeoDataFrame(pd.concat([birds.species, shared, own], axis=1), geometry=birds.geometry)


def _counts(
    visit: Visit, birds: pd.DataFrame, figures: pd.DataFrame, taxa: dict[str, Taxon], unit: str
) -> pd.DataFrame:
    breeders = birds.species[~(birds_are(FLYING, birds) | birds_are(YOUNG, birds))].value_counts()
    hectares = np.nan if visit.coverage is None else round(visit.metres.from_map(visit.coverage).area / 1e4, 3)
    rows = []
    for name, taxon in taxa.items():
        species, own = taxon.species, figures.loc[name]
        row = {fact: visit.fact(fact) for fact in FACTS} | {"species": name, "code": species.code}
        row |= {"sci_name": species.scientific_name, "age": species.age, "behaviour": species.behaviour}
        rows.append(row | {"unit": unit, **own, "factor": np.nan, "area_ha": hectares})
        if taxon.factor:
            share = breeders.get(name, 0) / own["count"] if pd.notna(own["count"]) and own["count"] else 1
            pairs = np.floor((own[FIGURES].astype("Float64").astype(float) * share * taxon.factor).round(6) + 0.5)
            rows.append(rows[-1] | {"unit": PAIRS, **pairs, "factor": taxon.factor})
    table = pd.DataFrame(rows).astype(dict.fromkeys(FIGURES, "Int64"))
    last = ["time", "observer", "notes"]
    return table[[*table.columns.drop(last), *last]]


def _hide(
    birds: gpd.GeoDataFrame, colonies: gpd.GeoDataFrame, hidden: Sequence[str], side_m: float
) -> tuple[gpd.GeoDataFrame, gpd.GeoDataFrame, shapely.Geometry]:
    """Sensitive birds keep only their species and status, and go last in an order that says nothing of their places."""
    secret = birds.species.isin(hidden)
    squares = coarsen(centres(birds[secret]), birds.crs, side_m)
    points = gpd.points_from_xy(*squares.middles.T, crs=birds.crs)
    coarse = gpd.GeoDataFrame(birds.loc[secret, ["species", "status"]], geometry=points).assign(
        coarse_m=squares.within_m
    )
    order = coarse.assign(x=points.x, y=points.y).sort_values(["species", "x", "y", "status"]).index

    # A colony takes the squares of its species, since its own could differ from theirs and narrow it down.
    cells = pd.DataFrame({"species": coarse.species, "middle": squares.middles @ [1, 1j], "shape": squares.shapes})
    cells = cells.drop_duplicates(["species", "middle"]).sort_values("middle")
    shapes = {name: shapely.union_all(own["shape"].to_numpy()) for name, own in cells.groupby("species")}
    outlines = [shapes.get(name, outline) for name, outline in zip(colonies.species, colonies.geometry, strict=True)]
    colonies = colonies.set_geometry(gpd.array.from_shapely(np.array(outlines, object), colonies.crs))
    colonies["coarse_m"] = np.where(colonies.species.isin(hidden), squares.within_m, np.nan)
    colonies = colonies.sort_values(["count", "area_m2"], ascending=False, ignore_index=True)
    colonies["colony_id"] = colonies.index + 1
    birds = pd.concat([birds[~secret], coarse.loc[order]], ignore_index=True)
    return birds, colonies, shapely.union_all(list(shapes.values()))
