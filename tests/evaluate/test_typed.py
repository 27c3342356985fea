"""Tables as people save them."""

import csv
import datetime

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bird_detector import InputError
from bird_detector.storage.tables import write_csv
from bird_detector.storage.typed import Column, read_table, tidy

COLUMNS = [
    Column("species", str, ("espèce",)),
    Column("area", float),
    Column("count", int, required=False),
    Column("date", datetime.date, required=False),
]
ROWS = [["Sterne à dos", 1234.5, 12], ["Gull", 0.25, 1500]]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table.csv"

    def read(content, columns=COLUMNS):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, columns)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "species,area,count\nSterne à dos,1234.5,12\nGull,0.25,1500",
        'species,area,count\nSterne a\u0300\u00a0dos,"1,234.5",12.0\n Gull ,2.5e-1,"1,500"\n',
        "sep=;\r\nESPECE;Area (m2);Count \r\nSterne à dos;1.234,5;12\r\n;;\r\nGull;0,25;1.500\r\nTotal;;1512\r\n",
        "Counts, May\r\rspecies\tarea\tcount\t\rSterne à dos\t1\u00a0234,5\t12\t\r   \rGull\t,25\t1 500\t\r",
        "```\ncount,notes,area,species\n\uff11\uff12,x,1234.5,Sterne à dos\n1500,,0.25,Gull\n```\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_spelling_gives_the_same_table(read, text, encoding):
    assert read(text.encode(encoding)).to_numpy().tolist() == ROWS


@pytest.mark.parametrize("name", ["Sterne à dos", "Garça-branca", "Ibis sacré", "Charrán", "Flußseeschwalbe", "Œ"])
def test_windows_text(read, name):
    assert read(f"species;area\r\n{name};1\r\n".encode("cp1252")).species.tolist() == [name]


def test_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in [["Counts"], [], ["Species", "Area", "Date"], [7, 1.234, datetime.date(2024, 5, 1)], ["Gull", "2,5"]]:
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    table = read_table(tmp_path / "a.xlsx", COLUMNS)
    assert table.to_numpy().tolist() == [["7", 1.234, datetime.date(2024, 5, 1)], ["Gull", 2.5, None]]
    assert table.index.tolist() == [4, 5]
    (tmp_path / "b.xlsx").write_text("species,area")
    with pytest.raises(InputError, match="not a workbook"):
        read_table(tmp_path / "b.xlsx", COLUMNS)


@pytest.mark.parametrize(
    "dates",
    [
        ("2024-05-01", "2024-05-13T10:30:00"),
        ("01/05/2024", "13/05/2024"),
        ("5/1/24", "5/13/24"),
        ("1.5.2024", "2024/05/13"),
        ("1 May 2024", "May 13, 2024"),
        ("20240501", "13-May-24"),
    ],
)
def test_dates(read, dates):
    table = read("species;area;date\n" + "".join(f"a;1;{date}\n" for date in dates))
    assert table.date.tolist() == [datetime.date(2024, 5, 1), datetime.date(2024, 5, 13)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("species,size\na,1", "no column for area"),
        ("species,area,Area\na,1,2", "two columns"),
        ("species,area\n\na,many", "line 3: area 'many' is not a number"),
        ('species,area\n"a\nb",1\nc,inf', "line 4: area 'inf'"),
        ("species,area\na,", "line 2: area is empty"),
        ("species,area\na,1,5", "3 values under 2 headings"),
        ("species;area\na;1.234", "'1.234' may have a decimal mark or a thousands mark"),
        ('species,area\na,"1,234"', "'1,234' may have"),
        ("species;area\na;1,5\nb;1.5\nc;1,234", "line 4"),
        ("species,area,count\na,1,2.5", "not a whole number"),
        ("species,area,date\na,1,01/02/2024", "whether days or months"),
        ("species,area,date\na,1,13/02/2024\na,1,02/13/2024", "whether days or months"),
        ("species,area,date\na,1,45413", "not a date"),
        ('species,area\n"a,1\nb,2\nc,3\n', "line 2"),
        ('area,species\n1,"a\n2,b\n3,c\n', "line 2"),
    ],
)
def test_doubt_is_refused_by_line_and_value(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


names = (
    st.text(st.characters(exclude_categories=["Cs", "Cc"]), min_size=1).map(tidy).filter(lambda t: t == tidy(t) != "")
)


@given(st.lists(st.tuples(names | st.just("=1+1"), st.floats(-1e15, 1e15)), min_size=1, max_size=5))
def test_what_we_write_comes_back(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    write_csv(pd.DataFrame(rows, columns=["species", "area"]), path)
    assert read_table(path, COLUMNS).to_numpy().tolist() == [list(row) for row in rows]


@given(st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=5), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_country_s_numbers(tmp_path_factory, cents, marks):
    path = tmp_path_factory.getbasetemp() / "numbers.csv"
    with path.open("w", newline="") as file:
        rows = [["a", f"{cent / 100:,.2f}".translate(str.maketrans(",.", marks))] for cent in cents]
        csv.writer(file, delimiter=";").writerows([["species", "area"], *rows])
    assert read_table(path, COLUMNS).area.tolist() == [cent / 100 for cent in cents]


@given(st.binary(max_size=40) | st.text('a1-e.,;"\n/', max_size=40).map(lambda t: f"species,area,count,date\n{t}"))
def test_anything_is_read_or_refused(read, content):
    try:
        assert read(content).area.notna().all()
    except InputError as error:
        assert "table.csv" in str(error)
