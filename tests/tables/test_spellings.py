"""Dates, names and lists as people spell them."""

import csv
import datetime
import io
import types

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bird_detector import InputError
from bird_detector.census.agency.terms import read_terms
from bird_detector.spec.dates import read_date
from bird_detector.spec.species import fold
from bird_detector.spec.text import tidy
from bird_detector.storage.birds import read_birds
from bird_detector.storage.labels import MAP, NON_BIRD, boxes_of, read_labels
from bird_detector.storage.rows import Column, read_text
from bird_detector.storage.species_lists import load_list
from bird_detector.storage.typed import read_table

days = st.dates(datetime.date(1970, 1, 1), datetime.date(2068, 12, 31))


@given(days, st.sampled_from(["%Y-%m-%d", "%Y%m%d", "%Y:%m:%d 10:30:00", "%d.%m.%y", "%A, %B %d, %Y", "%d-%b-%y"]))
def test_dates_that_read_one_way(day, form):
    assert read_date(day.strftime(form)) == day.isoformat()


@given(days, st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%y-%m-%d", "%d-%m-%y", "%m-%d-%Y"]))
def test_a_date_is_never_misread(day, form):
    try:
        assert read_date(day.strftime(form)) == day.isoformat()
    except InputError:
        assert day.day <= 12 or "-%y" in form or "%y-" in form


@pytest.mark.parametrize("text", ["2 août 2026", "2 de agosto de 2026", "2nd Aug. 2026", "2026-08-02T23:30:00-05:00"])
def test_dates_in_words(text):
    assert read_date(text) == "2026-08-02"


@given(st.text("0123456789/-.: mayT\u0663", max_size=14))
def test_any_date_is_read_or_refused(text):
    try:
        assert datetime.date.fromisoformat(read_date(text))
    except InputError as error:
        assert "YYYY-MM-DD" in str(error)


names = st.text("abÉñŒ ,;\"'=", min_size=1, max_size=8).map(lambda text: tidy(f"x{text}"))


@given(
    st.lists(st.tuples(names, names), min_size=1, max_size=4, unique_by=lambda row: fold(row[0]).replace("é", "e")),
    st.sampled_from([("Species", "Code"), ("Nom commun", "CODE"), ("PRIMARY_COM_NAME", "species code")]),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]),
    st.booleans(),
)
def test_a_species_list_is_a_species_table_too(tmp_path_factory, rows, header, separator, encoding, titled):
    path, text = tmp_path_factory.getbasetemp() / "list.csv", io.StringIO()
    csv.writer(text, delimiter=separator).writerows([*[["Our birds"], []] * titled, header, *rows, [], header])
    path.write_bytes(text.getvalue().encode(encoding))
    assert [(species.common_name, species.code) for species in load_list(path)] == rows
    terms = read_terms(types.SimpleNamespace(species_table=path))
    assert list(zip(terms.common_name, terms.code, strict=True)) == rows


@given(st.text('a1#,;"\n\r\x00 ', max_size=30), st.sampled_from(["name,code,colour", "species;x;y", "label,wkt"]))
def test_any_list_or_table_of_places_is_read_or_refused(tmp_path_factory, text, header):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text(f"{header}\n{text}")
    for read in (load_list, read_birds, read_labels):
        try:
            read(path)
        except InputError as error:
            assert "any.csv" in str(error)


LOG = [
    Column("latitude", float, unit="deg"),
    Column("height", float, ("altitude agl",), unit="m"),
    Column("altitude", float, required=False, unit="m"),
]


def logged(folder, *rows):
    with (folder / "log.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    return read_table(folder / "log.csv", LOG)


@given(
    st.tuples(st.integers(0, 89), st.integers(0, 59), st.integers(0, 599)),
    st.sampled_from(["{}°{}'{}\"S", "{} deg {}' {}\" S", "S {}\u00ba {}\u2032 {}\u2033", "-{}° {}\u2019 {}"]),
    st.sampled_from(".,"),
)
def test_degrees_minutes_and_seconds(tmp_path_factory, angle, form, mark):
    text = form.format(*angle[:2], angle[2] / 10).replace(".", mark)
    table = logged(tmp_path_factory.getbasetemp(), ["Latitude", "Height"], [text, 1], ["13.456 N", 1], ["-13,456", 1])
    assert table.latitude.tolist() == pytest.approx([-angle[0] - angle[1] / 60 - angle[2] / 36_000, 13.456, -13.456])


@pytest.mark.parametrize("text", ["-13.5 S", "13°75'", "13 30", "13.5 O", "1.234.5"])
def test_doubtful_angles_are_refused(tmp_path, text):
    with pytest.raises(InputError, match="line 2: latitude"):
        logged(tmp_path, ["Latitude", "Height"], [text, 1])


@pytest.mark.parametrize(
    ("heading", "text"),
    [("Height (ft)", "100"), ("height_feet", "100"), ("Height", "100 ft"), ("Altitude (AGL)", "+30,48 m")],
)
def test_feet_are_not_taken_for_metres(tmp_path, heading, text):
    table = logged(tmp_path, ["latitude", heading, "Altitude (MSL)"], [0, text, "7.5 m Above Sea Level"])
    assert table.iloc[0].tolist() == pytest.approx([0, 30.48, 7.5])


def test_a_table_as_r_writes_it(tmp_path):
    rows = ['"","photo","lon","lat","label","score"', '"1","a.jpg",-16.5,13.5,"Not_a_bird",NA']
    (tmp_path / "a.csv").write_text("\n".join(rows))
    labels = read_labels(tmp_path / "a.csv")
    assert (labels.space, labels.marks.kind[0], labels.marks.score.isna()[0]) == (MAP, NON_BIRD, True)
    assert boxes_of(labels.marks).tolist() == [[-16.5, 13.5, -16.5, 13.5]]


def test_no_sheet_is_passed_over_in_silence(tmp_path):
    book = openpyxl.Workbook()
    for name, x in (("May", 1), ("June", 2), ("Broken", "#REF!")):
        sheet = book.create_sheet(name)
        sheet.append(["image", "x", "y", "score"])
        sheet.append(["a.jpg", 5, 5, x])
    book.save(path := tmp_path / "a.xlsx")
    assert read_labels(f"{path}|layername=June").marks.score.tolist() == [2]
    with pytest.raises(InputError, match="May, June"):
        read_labels(path)
    with pytest.raises(InputError, match="#REF!"):
        read_labels(f"{path}|layername=Broken")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_the_only_accent_may_be_the_files_last_letter(tmp_path, encoding):
    text = "code,name\n" + "A,Tern\n" * 40 + "B,Cormoran huppé"
    (tmp_path / "list.csv").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "list.csv") == text
