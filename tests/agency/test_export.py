import io
import re
import zipfile

import geopandas as gpd
import numpy as np
import openpyxl
import pandas as pd
import pypdfium2
import pytest
import shapely
from agency.simulated import DISC, ELL, GROUND, check_plots, local, nests, points, write_survey
from dwca.read import DwCAReader

import bird_detector
from bird_detector import InputError
from bird_detector.census.agency.coarsening import coarsen
from bird_detector.census.agency.fields import shorten

BIRDS = {"Royal Tern": nests(DISC, 0.8), "Ñandú": nests(ELL, 2)}
WHEN = {"site": "Île aux Oiseaux", "date": "2026-05-01"}


class Export:
    def __init__(self, sources, folder, **options):
        with zipfile.ZipFile(
            bird_detector.export(sources, folder / "out.zip", overwrite=True, **options).output
        ) as file:
            file.extractall(folder / "out")
        self.folder = folder / "out"
        self.counts = pd.read_csv(self.folder / "counts.csv")

    def shapefile(self, name):
        return gpd.read_file(self.folder / f"{name}_shapefile.zip")

    def layer(self, name, file="survey.gpkg"):
        return gpd.read_file(self.folder / file, layer=name)

    def archive(self):
        def short(row):
            return {term.rpartition("/")[2]: value for term, value in row.data.items()}

        with DwCAReader(str(self.folder / "darwin_core.zip")) as archive:
            assert archive.metadata.find("dataset/title") is not None
            rows = [
                short(r) | {m["measurementType"]: m["measurementValue"] for m in map(short, r.extensions)}
                for r in archive
            ]
        return pd.DataFrame(rows).set_index("vernacularName")


def report(sources, folder, **options):
    """The page, and the text of the PDF."""
    result = bird_detector.report(sources, folder / "r.html", folder / "r.pdf", overwrite=True, **options)
    pages = (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(result.pdf))
    return result.output.read_text(encoding="utf-8"), " ".join(" ".join(pages).split())


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    return check_plots(write_survey(tmp_path_factory.mktemp("checked") / "survey.gpkg", BIRDS, **WHEN))


def test_counts_and_estimates_agree_everywhere(checked, tmp_path):
    figures = ["count", "estimate", "low", "high"]
    truth = pd.read_csv(bird_detector.count(checked, tmp_path / "count.csv").output).set_index("species")[figures]
    layer = gpd.read_file(checked, layer="birds")
    observed = layer[layer.status != "rejected"].species.value_counts().to_dict()
    assert truth["count"].to_dict() == observed and truth.estimate.iloc[0] < observed["Royal Tern"]
    out = Export(checked, tmp_path, crs="EPSG:3857")
    for table in (
        out.counts,
        pd.read_excel(out.folder / "counts.xlsx", engine="openpyxl"),
        out.shapefile("counts"),
        out.layer("counts"),
    ):
        assert table.set_index("species")[figures].to_dict() == truth.to_dict()
        assert set(table.site) == {"Île aux Oiseaux"} and set(table.unit) == {"individuals"}
    for birds in (out.shapefile("birds"), out.layer("birds"), out.layer("birds", "survey.kml")):
        assert birds.species.value_counts().to_dict() == observed
        assert shapely.dwithin(local(birds), DISC | ELL, 0.01).all()
    assert out.shapefile("birds").crs == out.layer("colonies").crs == 3857
    assert out.shapefile("colonies").set_index("species")["count"].to_dict() == observed
    assert len(out.layer("colonies", "survey.kml")) == 2
    archive = out.archive()
    assert archive.individualCount.astype(int).to_dict() == observed and set(archive.locality) == {"Île aux Oiseaux"}
    assert archive["corrected estimate"].astype(int).to_dict() == truth.estimate.to_dict()
    page, pdf = report(checked, tmp_path)
    for name, (count, estimate, low, high) in truth.iterrows():
        for text in (" ".join(re.sub("<.*?>", " ", page).split()), pdf):
            assert re.search(f"{name} .*?{count:,} {estimate:,} {low:,} to {high:,}", text)
            assert all(
                part in text for part in ("Île aux Oiseaux", "1.2 cm", "'birds'"[1:-1], "0.4", "plots were checked")
            )
    assert not re.search(r"(src|href)=\"(?!data:)", page)
    files = {name[-4:] for name in zipfile.ZipFile(out.folder / "birds_shapefile.zip").namelist()}
    assert files >= {".shp", ".shx", ".dbf", ".prj", ".cpg", ".csv"}


@pytest.mark.parametrize("text", ["=1+1", '<b>x</b> & "y"'])
def test_names_stay_text(tmp_path, text):
    survey = write_survey(tmp_path / "s.gpkg", {text: nests(DISC, 2)}, crs=4326)
    facts = {"site": text, "date": "2026-05-01", "observer": text, "notes": text, "time": "7:30"}
    out = Export(survey, tmp_path, **facts)
    assert out.counts.site[0] == ("'" + text if text[0] == "=" else text) and out.counts.time[0] == "07:30"
    cell = openpyxl.load_workbook(out.folder / "counts.xlsx")["counts"]["A2"]
    assert (cell.value, cell.data_type) == (text, "s")
    for layer in (out.shapefile("birds"), out.layer("birds", "survey.kml"), out.layer("colonies")):
        assert {*layer.site, *layer.species} == {text}
    assert set(out.archive().loc[text, ["locality", "recordedBy", "eventRemarks"]]) == {text}
    page, pdf = report(survey, tmp_path, **facts)
    assert "<b>" not in page and f"Site: {text}" in pdf


def test_the_tools_work_is_not_passed_off_as_the_surveyors(tmp_path):
    birds = gpd.GeoDataFrame(geometry=gpd.points_from_xy([321_240, 321_250], [1_501_240] * 2), crs=32628)
    birds = birds.assign(species="Gull", status=["detected", "rejected"], named_by=["", "score"], look_alike=1, eggs=2)
    birds.to_file(source := tmp_path / "a.gpkg")
    assert {"eggs", "look_alike"} & set(Export(source, tmp_path, **WHEN).layer("birds")) == {"eggs"}
    page = bird_detector.report(source, tmp_path / "a.html", **WHEN).output.read_text(encoding="utf-8")
    assert "1 more were rejected by a classifier or for a low score" in page


def test_a_missing_site_or_date_is_asked_for(tmp_path):
    survey = write_survey(tmp_path / "s.gpkg", {})
    for options, cause in (({}, "--site NAME --date"), ({"site": "A", "date": "01/02/2026"}, "YYYY-MM-DD")):
        with pytest.raises(InputError, match=cause):
            bird_detector.export(survey, tmp_path / "out.zip", **options)
    assert not (tmp_path / "out.zip").exists()
    assert "Site: not recorded" in report(survey, tmp_path)[1]
    out = Export(survey, tmp_path, **WHEN)
    assert list(out.counts["count"]) == [0] and list(out.archive().occurrenceStatus) == ["absent"]


def test_agency_terms_zeros_and_pairs(tmp_path):
    xy = nests(DISC, 2)
    birds = {
        "Brown Pelican Adult": xy[:100],
        "Brown Pelican Chick": xy[100:150],
        "Laughing Gull Flying": xy[150:160],
        "Ibis": xy[160:200],
    }
    layer = points(birds, field="Espèce vue", behaviour=[""] * 190 + ["Flying"] * 10, count=1)
    layer.assign(observation_note_1="a", observation_note_2="é" * 200).to_file(tmp_path / "hand.gpkg")
    (tmp_path / "species.csv").write_bytes(
        "Species;Code;Factor\r\nBrown Pelican;P1;0,55\r\nLaughing Gull;G1;0,5\r\nÑandú;N1;\r\n".encode("cp1252")
    )
    (tmp_path / "fields.csv").write_text("field,name\ncode,SpeciesCodeAgency\nspecies,SpeciesCommonName\n")
    options = {"species_field": "Espèce vue", "species_table": tmp_path / "species.csv", "pairs": "ibis=0.5", **WHEN}
    out = Export(tmp_path / "hand.gpkg", tmp_path, field_names=tmp_path / "fields.csv", **options)
    counts = out.counts.set_index(["unit", "SpeciesCommonName"])
    assert counts["count"]["pairs"].to_dict() == {"Brown Pelican Adult": 55, "Ibis": 15}
    assert counts["count"]["individuals"].to_dict() == {name: len(xy) for name, xy in birds.items()} | {"Ñandú": 0}
    assert list(counts.SpeciesCodeAgency["individuals"].fillna("")) == ["P1", "P1", "", "G1", "N1"]
    assert out.archive().occurrenceStatus["Ñandú"] == "absent"
    dictionary = pd.read_csv(out.folder / "data_dictionary.csv").query("table == 'birds'").set_index("field")
    shapes = out.shapefile("birds")
    assert list(dictionary.shapefile_field) == list(shapes.columns[:-1])
    assert shapes[dictionary.shapefile_field["observation_note_2"]][0] == "é" * 127
    assert "Brown Pelican Adult, 0.55" in report(tmp_path / "hand.gpkg", tmp_path, **options)[1]


def test_shapefile_names_never_collide():
    names = ["observation_1", "Observation_2", "observatio", "Año", "鳥", "鴨", "2nd", "fid"]
    short = shorten(names)
    assert len({name.lower() for name in short.values()}) == len(names) and short["observatio"] == "observatio"
    assert all(re.fullmatch(r"[A-Za-z]\w{0,9}", name, re.ASCII) for name in short.values())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sensitive": "Royal Turn"}, "no species is named"),
        ({"pairs": "Royal Tern"}, "no factor"),
        ({"pairs": "Royal Tern=67"}, "at most 2"),
        ({"crs": "EPSG:1"}, "not a known CRS"),
        ({"date": ["2026-05-01", "2026-05-02"]}, "2 values"),
        ({"field_names": "field,name\ncount,N\nestimate,n"}, "both be called"),
        ({"field_names": "field,name\ncuont,N"}, "no field 'cuont'"),
        ({"species_table": "species,sensitive\nGull,perhaps"}, "line 2"),
    ],
)
def test_mistakes_are_refused(tmp_path, options, cause):
    for name in options.keys() & {"field_names", "species_table"}:
        (tmp_path / "table.csv").write_text(options[name])
        options = {name: tmp_path / "table.csv"}
    survey = write_survey(tmp_path / "s.gpkg", {"Royal Tern": nests(DISC, 9)}, **WHEN)
    with pytest.raises(InputError, match=cause):
        bird_detector.export(survey, tmp_path / "out.zip", **options)


def test_a_season_counts_shared_ground_once(tmp_path):
    west, east = shapely.box(0, 0, 60, 200), shapely.box(40, 0, 300, 200)
    surveys = [
        write_survey(tmp_path / "west.gpkg", BIRDS, west, **WHEN),
        write_survey(tmp_path / "east.gpkg", BIRDS, east, 4326, **WHEN),
        write_survey(tmp_path / "june.gpkg", {"royal tern": nests(DISC, 0.7)}, site=WHEN["site"]),
        write_survey(tmp_path / "other.gpkg", {"Unidentified bird": nests(DISC, 4)}, site="Other", date="2026-05-01"),
    ]
    out = Export(surveys, tmp_path, date="2026-06-01")
    counts = out.counts.assign(species=out.counts.species.str.title()).set_index(["site", "date", "species"])["count"]
    assert counts[WHEN["site"], "2026-05-01"].to_dict() == {n: len(xy) for n, xy in BIRDS.items()} | {
        "Unidentified Bird": 0
    }
    assert counts[WHEN["site"], "2026-06-01", "Ñandú"] == 0 and np.isnan(counts["Other", "2026-05-01", "Ñandú"])
    assert len(out.shapefile("birds")) == counts.sum()
    peaks = pd.read_csv(out.folder / "peaks.csv").query("site != 'Other' and count > 0")
    assert peaks[["date", "count"]].to_numpy().tolist() == [
        ["2026-06-01", len(nests(DISC, 0.7))],
        ["2026-05-01", len(BIRDS["Ñandú"])],
    ]
    assert out.counts.area_ha.to_list() == pytest.approx([GROUND.area / 1e4] * 9, rel=0.002)
    assert f"2026-06-01 {len(nests(DISC, 0.7)):,}" in report(surveys, tmp_path, date="2026-06-01")[1]

    (tmp_path / "again").mkdir()  # one layer whose fields name its sites and dates
    again = Export(out.folder / "survey.gpkg", tmp_path / "again")
    assert again.counts["count"].equals(out.counts["count"])


def test_bare_layers_of_one_date_may_not_overlap(tmp_path):
    for name in ("a.shp", "b.shp"):
        points(BIRDS).to_file(tmp_path / name)
    with pytest.raises(InputError, match="counted twice"):
        bird_detector.export([tmp_path / "a.shp", tmp_path / "b.shp"], tmp_path / "out.zip", **WHEN)


def contents(data, name=""):
    """Every file in a zip and in its zips. A GeoPackage and a workbook hold the time of writing, and are left out."""
    if not name or name.endswith(".zip"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        return {k: v for inner in archive.namelist() for k, v in contents(archive.read(inner), inner).items()}
    return {} if name.endswith((".gpkg", ".xlsx")) else {name: data}


def test_the_files_do_not_depend_on_where_sensitive_birds_are(tmp_path):
    """The colony and its surroundings move, and its rows change places with those of other birds."""
    results = []
    for number, shift in enumerate([0, 60]):
        folder = tmp_path / str(number)
        folder.mkdir()
        secret = {
            "Brown Pelican Adult": nests(DISC, 1),
            "Brown Pelican Chick": nests(DISC, 9),
            "Unidentified bird": nests(DISC, 15),
        }
        layer = points({**{name: xy + np.array([0, shift]) for name, xy in secret.items()}, "Ñandú": BIRDS["Ñandú"]})
        hidden = layer.species != "Ñandú"
        layer = layer.assign(
            box_xmin=layer.geometry.x,
            northing=layer.geometry.y,
            status=np.where(layer.index % 3, "detected", "confirmed"),
        )
        layer = layer.assign(
            score=np.where(hidden, layer.geometry.y % 1, 0.5), source=np.where(hidden, f"tile{number}", "a")
        )
        layer = layer.sort_values("northing", ascending=False).assign(bird_id=range(len(layer)))
        survey = write_survey(folder / "s.gpkg", {}, shapely.box(0, shift / 6, 200, 150 + shift / 6), **WHEN)
        layer.to_file(survey, layer="birds")
        options = {"sensitive": "brown pelican adult", "coarsen": 2000}
        out = Export(survey, folder, **options)
        tables = {name: out.layer(name).to_json() for name in ("birds", "colonies", "counts")}
        results.append(
            contents((folder / "out.zip").read_bytes()) | tables | {"page": report(survey, folder, **options)[0]}
        )
    assert [name for name in results[0] if results[0][name] != results[1][name]] == []
    birds = out.layer("birds")
    assert len(birds) == len(layer) and birds[birds.species != "Ñandú"].geometry.nunique() == 1
    assert shapely.dwithin(local(birds[birds.species == "Ñandú"]), ELL, 0.01).all()
    assert out.archive().informationWithheld["Brown Pelican Chick"]


def test_a_visit_without_them_does_not_give_the_site_away(tmp_path):
    surveys = [
        write_survey(tmp_path / f"{i}.gpkg", birds, site="A", date=f"2026-05-0{i}")
        for i, birds in ((1, BIRDS), (2, {}))
    ]
    out = Export(surveys, tmp_path, sensitive="all")
    assert out.layer("counts").area.to_list() == pytest.approx([1e8] * 4, rel=0.01)
    assert out.archive().informationWithheld.all()
    assert report(surveys, tmp_path, sensitive="all")[1].count("no imagery or birds") == 2


def test_a_colony_on_a_grid_line_is_not_split():
    xy = np.column_stack([np.linspace(-0.001, 0.001, 50), np.full(50, 51.5)])
    squares = coarsen(xy, gpd.GeoSeries(crs=4326).crs, 1000)
    assert len(np.unique(squares.middles, axis=0)) == 1 and squares.within_m == 1000
