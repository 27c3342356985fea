"""What agencies ask of a count, and the ways in which people keep their birds."""

import io
import zipfile

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from agency.simulated import DISC, ELL, GROUND, nests, placed, points, write_survey

import bird_detector
from bird_detector import InputError

TERNS, GULLS = nests(DISC, 4), nests(ELL, 6)
WHEN = {"site": "Island", "date": "2026-05-01"}


def saved(layer, path):
    layer.to_file(path)
    return path


def export(sources, folder, **options):
    """The counts, the occurrences and the birds' shapefile."""
    with zipfile.ZipFile(bird_detector.export(sources, folder / "a.zip", overwrite=True, **options).output) as file:
        archive = zipfile.ZipFile(file.extract("darwin_core.zip", folder))
        occurrences = pd.read_csv(io.BytesIO(archive.read("occurrence.txt")), sep="\t")
        shapes = gpd.read_file(file.extract("birds_shapefile.zip", folder))
        return pd.read_csv(file.open("counts.csv")), occurrences.set_index("vernacularName"), shapes


def counts_of(sources, folder, **options):
    return export(sources, folder, **options)[0].set_index("species")["count"].to_dict()


def test_every_row_states_its_unit_and_nothing_is_converted_unasked(tmp_path):
    birds = saved(points({"Brown Pelican Adult": TERNS, "Brown Pelican Chick": GULLS}), tmp_path / "a.gpkg")
    counts, _, shapes = export(birds, tmp_path, **WHEN)
    assert counts[["age", "unit", "count"]].to_numpy().tolist() == [
        ["adult", "individuals", len(TERNS)],
        ["chick", "individuals", len(GULLS)],
    ]
    assert set(shapes.unit) == {"individuals"}


def test_points_are_nests_only_if_a_person_says_so(tmp_path):
    birds = saved(points({"Royal Tern": TERNS}), tmp_path / "a.gpkg")
    counts, occurrences, _ = export(birds, tmp_path, unit="nests", **WHEN)
    assert list(counts.unit) == list(occurrences.organismQuantityType) == ["nests"]
    assert occurrences.individualCount.isna().all()
    assert b"each point is one nest" in zipfile.ZipFile(tmp_path / "a.zip").read("README.txt")


def test_a_species_is_not_absent_where_nobody_named_the_birds(tmp_path):
    survey = write_survey(tmp_path / "a.gpkg", {"Bird": TERNS, "": GULLS}, **WHEN)
    rows = bird_detector.count(survey, tmp_path / "a.csv", species="Royal Tern").rows
    assert [(row["species"], row["count"], row["basis"]) for row in rows[:2]] == [
        ("Unidentified bird", len(TERNS) + len(GULLS), "uncorrected"),
        ("Royal Tern", None, "not identified"),
    ]


def test_gbif_gets_its_terms_and_zeros_of_species_only(tmp_path):
    (tmp_path / "species.csv").write_text("species\nRoyal Tern\nCaspian Tern\nGull\nOther")
    survey = write_survey(tmp_path / "a.gpkg", {"Royal Tern": TERNS}, **WHEN)
    counts, occurrences, _ = export(survey, tmp_path, species_table=tmp_path / "species.csv")
    assert list(counts["count"]) == [len(TERNS), 0, 0, 0]
    assert occurrences.occurrenceStatus.to_dict() == {"Royal Tern": "present", "Caspian Tern": "absent"}
    terms = "occurrenceID basisOfRecord scientificName eventDate eventID samplingProtocol decimalLatitude"
    terms += " decimalLongitude geodeticDatum organismQuantity organismQuantityType"
    assert occurrences[terms.split()].notna().all(axis=None) and occurrences.occurrenceID.is_unique


def test_a_shapefile_keeps_long_names_and_times_readable(tmp_path):
    seen = pd.Timestamp("2026-05-01 10:30")
    layer = points({"Gull": GULLS}, first_seen_at=seen, first_seen_by="Aïda", SCORE=0.5)
    shapes = export(saved(layer, tmp_path / "a.gpkg"), tmp_path, **WHEN)[2]
    assert shapes.loc[0, ["first_seen", "first_se_2", "score"]].tolist() == [str(seen), "Aïda", 0.5]


def test_a_name_typed_over_another_does_not_keep_its_code(tmp_path):
    layer = points(
        {"Sandwich Tern": TERNS[:1], "Puffin": TERNS[1:2], "Canada Goose": TERNS[2:3]},
        code=["ROYT", "UNBI", "CANG"],
        named_by=["model", "", "person"],
        model_cls=["Royal Tern", "bird", "bird"],
    )
    birds, codes = saved(layer, tmp_path / "a.gpkg"), {"Sandwich Tern": "", "Puffin": "", "Canada Goose": "CANG"}
    assert {r["species"]: r["code"] for r in bird_detector.count(birds, tmp_path / "a.csv").rows[:-1]} == codes
    assert export(birds, tmp_path, **WHEN)[0].set_index("species").code.fillna("").to_dict() == codes


def test_hidden_nests_say_that_they_are(tmp_path):
    (tmp_path / "species.csv").write_text("Espèce;Sensitive species\nroyal-tern;Oui", encoding="cp1252")
    survey = write_survey(tmp_path / "a.gpkg", {"Royal Tern": TERNS}, **WHEN)
    _, occurrences, shapes = export(survey, tmp_path, species_table=tmp_path / "species.csv")
    assert occurrences[["dataGeneralizations", "informationWithheld"]].notna().all(axis=None)
    assert shapes.geometry.nunique() == 1 and occurrences.coordinateUncertaintyInMeters.min() >= 10_000


def test_layers_that_share_out_one_site_s_birds_all_count(tmp_path):
    options = {"coverage": saved(placed([GROUND]), tmp_path / "ground.gpkg"), **WHEN}
    parts = {"terns": {"Tern": TERNS}, "gulls": {"Gull": TERNS + 1}, "east": {"tern": GULLS}}
    terns, gulls, east = (saved(points(birds), tmp_path / f"{name}.shp") for name, birds in parts.items())
    assert counts_of([terns, gulls, east], tmp_path, **options) == {"Tern": len(TERNS) + len(GULLS), "Gull": len(TERNS)}
    unnamed = saved(points({"": TERNS}), tmp_path / "unnamed.shp")
    for again in (saved(points({"TERN": TERNS}), tmp_path / "again.shp"), unnamed):
        with pytest.raises(InputError, match="counted twice"):
            export([terns, again], tmp_path, **options)


def test_fields_for_site_and_date_lose_no_birds(tmp_path):
    ground = saved(placed([GROUND]), tmp_path / "ground.gpkg")
    halves = np.arange(len(TERNS)) % 2
    layer = points({"Tern": TERNS}, Site=np.where(halves, "Île", "île "), Date="13/05/2026")
    counts = export(saved(layer, tmp_path / "a.gpkg"), tmp_path, coverage=ground)[0]
    assert counts[["date", "count"]].to_numpy().tolist() == [["2026-05-13", len(TERNS)]]

    sites = saved(layer.assign(Site=np.where(halves, "North", "South")), tmp_path / "b.gpkg")
    later = saved(points({"Tern": GULLS}, date="2026-06-01"), tmp_path / "c.gpkg")
    assert bird_detector.change(sites, later, tmp_path / "change.csv", coverage=ground).before == len(TERNS)


def test_count_and_export_agree_on_spellings(tmp_path):
    birds = {
        "Black-headed Gull": TERNS,
        "black headed gull.": GULLS,
        "Black\u2013headed_Gull": shapely.get_coordinates(DISC.centroid),
    }
    layer, total = saved(points(birds), tmp_path / "a.gpkg"), len(TERNS) + len(GULLS) + 1
    assert bird_detector.count(layer, tmp_path / "a.csv").rows[0]["count"] == total
    assert counts_of(layer, tmp_path, **WHEN) == {"Black-headed Gull": total}
