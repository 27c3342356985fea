"""Files that are too large are refused unread, and a label file reaches nothing but itself."""

import json
import subprocess
import sys
import zipfile

import geopandas as gpd
import numpy as np
import openpyxl
import pandas as pd
import pytest
import shapely
from PIL import Image

import bird_detector
from bird_detector import InputError
from bird_detector.census import zones
from bird_detector.storage import vectors
from bird_detector.storage.labels import read_labels
from bird_detector.storage.rows import MAX_BYTES, MAX_CELLS, MAX_ROWS
from bird_detector.storage.tables import write_csv

UNDER_A_CAP = """
import resource, sys
from bird_detector import InputError
from bird_detector.storage.species_lists import load_list
from bird_detector.storage.labels import read_labels

resource.setrlimit(resource.RLIMIT_DATA, (1024**3,) * 2)
for file in sys.argv[1:]:
    try:
        print((load_list if "species" in file else read_labels)(file))
    except InputError as error:
        print(error)
"""


def birds(count=1):
    return gpd.GeoDataFrame({"species": ["Gull"] * count}, geometry=shapely.points(np.ones((count, 2))), crs=4326)


def write_ods(path, rows):
    """Runs of rows, each of runs of cells, as LibreOffice writes them."""

    def cell(times, text):
        value = f' office:value-type="string"><text:p>{text}</text:p></table:table-cell>' if text else "/>"
        return f'<table:table-cell table:number-columns-repeated="{times}"{value}'

    body = "".join(
        f'<table:table-row table:number-rows-repeated="{times}">{"".join(cell(*run) for run in runs or [(1024, "")])}'
        "</table:table-row>"
        for times, runs in rows
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="A">{body}</table:table>')


def test_cells_that_are_only_formatted_are_no_part_of_a_sheet(tmp_path):
    rows = ["image", "x", "y"], ["a.jpg", "5", "6"]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.active["XFD1048576"].number_format = "0.00"
    book.save(tmp_path / "a.xlsx")
    write_ods(tmp_path / "a.ods", [*((1, [*((1, text) for text in row), (1021, "")]) for row in rows), (1_048_574, [])])
    for name in "a.xlsx", "a.ods":
        assert read_labels(tmp_path / name).marks[["xmin", "ymin"]].to_numpy().tolist() == [[5, 6]]


@pytest.mark.skipif(sys.platform != "linux", reason="it caps memory as Linux does")
def test_huge_files_are_refused_in_little_memory(tmp_path):
    for name, size in {"a.csv": MAX_BYTES, "a.xml": 64 << 20, "a.geojson": 1 << 30, "species.csv": 8 << 20}.items():
        with (tmp_path / name).open("wb") as file:
            file.truncate(size + 1)
    (tmp_path / "rows.csv").write_text("image,x,y\n" + "a,1,2\n" * MAX_ROWS)
    (tmp_path / "cells.csv").write_text("image,x,y\n" + "," * MAX_CELLS)
    (tmp_path / "lists.json").write_text("[" + "{}," * (MAX_ROWS + 1) + "0]")
    (tmp_path / "b.txt").write_text("0 .5 .5 .1 .1\n" * (MAX_ROWS + 1))
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.write(tmp_path / "a.csv", "xl/worksheets/sheet1.xml")
    for cell in "XFD1048576", "CA1048576", "XFD3000":
        book = openpyxl.Workbook()
        book.active["A1"], book.active[cell] = "image", "a slip of the hand"
        book.save(tmp_path / f"{cell}.xlsx")
    write_ods(tmp_path / "far.ods", [(1, [(1, "image")]), (1_000_000, []), (1, [(80, ""), (1, "a slip")])])
    files = sorted(file.name for file in tmp_path.iterdir())
    Image.new("RGB", (8, 8)).save(tmp_path / "b.png")
    run = subprocess.run([sys.executable, "-c", UNDER_A_CAP, *files], cwd=tmp_path, capture_output=True, text=True)
    assert [line.split()[0] for line in run.stdout.splitlines() if "over the limit" in line] == files, run


def test_too_many_features_and_zones(tmp_path, monkeypatch):
    birds(3).to_file(tmp_path / "birds.gpkg")
    gpd.GeoSeries([shapely.box(0, 0, 2, 2)] * 3, crs=4326).to_file(tmp_path / "zones.gpkg")
    monkeypatch.setattr(zones, "MAX_ZONES", 2)
    with pytest.raises(InputError, match="limit of 2 zones"):
        bird_detector.count(tmp_path / "birds.gpkg", tmp_path / "a.csv", tmp_path / "zones.gpkg")
    monkeypatch.setattr(vectors, "MAX_ROWS", 2)
    with pytest.raises(InputError, match="limit of 2 features"):
        bird_detector.count(tmp_path / "birds.gpkg", tmp_path / "a.csv")


def test_class_names_are_only_text(tmp_path):
    """Each line doubles what a loader that merges would build."""
    doubling = "".join(f"k{i + 1}: &k{i + 1} {{<<: [*k{i}, *k{i}]}}\n" for i in range(60))
    (tmp_path / "DATA.YAML").write_text("k0: &k0 {a: 1}\n" + doubling + "names: [no, 1.10]")
    (tmp_path / "a.txt").write_text("0 .5 .5 .1 .1\n1 .5 .5 .1 .1")
    Image.new("RGB", (8, 8)).save(tmp_path / "a.png")
    assert read_labels(tmp_path / "DATA.YAML").marks.species.tolist() == ["no", "1.10"]


def test_reading_gml_writes_nothing_beside_it(tmp_path):
    birds().to_file(tmp_path / "a.gml", XSISCHEMA="OFF")
    before = set(tmp_path.iterdir())
    assert read_labels(tmp_path / "a.gml").marks.species.tolist() == ["Gull"]
    assert set(tmp_path.iterdir()) == before


def test_a_layer_of_labels_is_not_followed_elsewhere(tmp_path):
    birds().to_file(other := tmp_path / "other.geojson")
    link = {"type": "link", "properties": {"href": other.as_uri(), "type": "proj4"}}
    (tmp_path / "link.geojson").write_text(json.dumps(json.loads(birds(500).to_json()) | {"crs": link}))
    with zipfile.ZipFile(tmp_path / "packed.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        layer = f'<OGRVRTLayer name="other"><SrcDataSource>{other}</SrcDataSource></OGRVRTLayer>'
        archive.writestr("a.vrt", f"<OGRVRTDataSource>{layer}</OGRVRTDataSource>")
    for name in ("link.geojson", "packed.zip"):
        with pytest.raises(InputError, match="points to data elsewhere"):
            read_labels(tmp_path / name)


def test_no_heading_or_cell_becomes_a_formula(tmp_path):
    table = pd.DataFrame({"=a": ["+1", None], "b": pd.Categorical(["@c", "d"]), "c": [-1, 2]})
    write_csv(table, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == "'=a,b,c\n'+1,'@c,-1\n,d,2\n"


def test_names_are_not_run_as_queries(tmp_path):
    name = 'a\'; DROP TABLE "b"; --'
    birds(2).rename(columns={"species": name}).to_file(tmp_path / "a.gpkg", layer=name)
    result = bird_detector.count(f"{tmp_path / 'a.gpkg'}|layername={name}", tmp_path / "a.csv", species_field=name)
    assert (result.rows[0]["species"], result.count) == ("Gull", 2)
