import dataclasses

import openpyxl
import pytest

from bird_detector import InputError
from bird_detector.spec.species import LISTS, UNIDENTIFIED, Species, bundled_lists, lookup
from bird_detector.storage.species_lists import load_list

HEADER = "code,common_name,scientific_name,age,behaviour,colour\n"
TERN = Species("SATE", "Charrán patinegro", "Thalasseus sandvicensis", "adult", "", "#112233")


def written(tmp_path, text, encoding="utf-8"):
    (tmp_path / "own.csv").write_bytes(text.encode(encoding))
    return tmp_path / "own.csv"


def test_bundled_lists():
    texas = load_list("texas-coast")
    assert bundled_lists() == ["texas-coast", "west-african-seabirds"]
    assert len(texas) == len({species.colour for species in texas}) == 16
    assert (lookup("brown pelican  CHICK").code, lookup("Brown Pelican Chick").age) == ("BRPE", "chick")
    assert lookup("Black-crowned Night-Heron").common_name == "Black-crowned Night Heron"


@pytest.mark.parametrize("name", bundled_lists())
def test_a_copy_of_a_bundled_list_reads_the_same(name):
    assert load_list(LISTS / f"{name}.csv") == load_list(name)


def test_a_list_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("List")
    for row in ["Our species"], [], HEADER.strip().split(","), dataclasses.astuple(TERN):
        sheet.append(row)
    book.save(path := tmp_path / "own.xlsx")
    assert load_list(path) == load_list(f"{path}|layername=List") == (TERN,)
    with pytest.raises(InputError, match="Choose from: Sheet, List"):
        load_list(f"{path}|layername=Birds")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("rows", [0, 20_000])
def test_the_only_accent_is_the_last_letter(tmp_path, encoding, rows):
    text = "name\r\n" + "Common Tern\r\n" * rows + "Pluvier argenté"
    assert load_list(written(tmp_path, text, encoding))[-1].common_name == "Pluvier argenté"


def test_codes_are_never_made_up():
    assert lookup("Atlantic Puffin").code == lookup("Great White Pelican").code == ""
    assert lookup("Bird") is UNIDENTIFIED


def test_a_code_names_a_class_only_if_it_has_just_one():
    texas = load_list("texas-coast")
    assert lookup("reeg", texas).common_name == lookup("Egretta rufescens", texas).common_name == "Reddish Egret"
    assert lookup("LAGU", texas).common_name == "LAGU"


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "SATE,Charrán patinegro,Thalasseus sandvicensis,adult,,#112233",
        "\ufeffOur species\r\n\r\nCommon name;Code;Notes;Scientific Name;Age;Color\r\n;;;;;\r\n"
        " Charrán  patinegro ;SATE;big, pale;Thalasseus sandvicensis;adult;112233\r\n",
        (HEADER + 'SATE,"Charra\u0301n patinegro",Thalasseus sandvicensis,adult,,#112233,,\n').replace(",", "\t"),
    ],
)
def test_lists_as_spreadsheets_save_them(tmp_path, text):
    assert load_list(written(tmp_path, text)) == (TERN,)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER, "lists no species"),
        ("a,b\n1,2", "no column for common_name"),
        (HEADER + "A,Tern\nB,tern", "line 3: .* repeats"),
        (HEADER + "A,,Sterna", "line 2: .* no common name"),
        (HEADER + "A,Tern,,,,reddish", "line 2: .* colour"),
        (HEADER + "A,Tern, Royal,,,,#112233", "line 2: there are 7 values"),
    ],
)
def test_bad_lists(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load_list(written(tmp_path, text, "cp1252"))
