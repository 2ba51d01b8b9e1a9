import csv
import io
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quizgen.formats.roster import read_roster
from quizgen.formats.tables import csv_bytes, read_tables
from quizgen.model.errors import UserError
from quizgen.model.files import decode_text


def write_xlsx(path, **sheets):
    """Each sheet maps places such as B2 to values."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for place, value in cells.items():
            sheet[place] = value
    book.save(path)
    return path


def cells_of(path):
    return [(row.number, *row.cells) for row in read_tables(path)[0].rows]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_by_content(tmp_path, separator, encoding):
    path = tmp_path / "list.xls"
    path.write_bytes('Fall, 2026\r\n\r\nid~name\r\n="0012"~"Muñoz, Ana"\r\n'.replace("~", separator).encode(encoding))
    assert cells_of(path)[1:] == [(3, "id", "name"), (4, "0012", "Muñoz, Ana")]


def test_declared_separator_keeps_line_numbers(tmp_path):
    (tmp_path / "a").write_bytes(b'sep=;\na,b;"c\nd"\ne,f;g\n')
    assert cells_of(tmp_path / "a") == [(2, "a,b", "c\nd"), (4, "e,f", "g")]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [(name, "cp1252") for name in ("José García", "Ana Muñoz", "Søren Berg", "Seán O’Neil")]
    + [(name, "cp1256") for name in ("ليلى الحداد", "محمد علي")],
)
def test_one_name_settles_the_code_page(tmp_path, name, encoding):
    text = f"id,name\n1,{name}\n"
    assert decode_text(text.encode(encoding), tmp_path) == text


@pytest.mark.parametrize("others", [0, 3, 299])
@pytest.mark.parametrize(
    ("name", "encoding"),
    [(name, "cp1256") for name in ("أحمد", "علي", "مي", "وليد", "هدى حسن")]
    + [
        (name, "cp1252")
        for name in ("Zoë Smith", "Maitê Vieira", "Päivi Määttä", "Guðrún Þórðardóttir", "Ó Súilleabháin")
    ],
)
def test_a_code_page_is_read_rightly_or_refused(tmp_path, name, encoding, others):
    classmates = "".join(f"{1000 + number};Alex Smith\n" for number in range(others))
    (tmp_path / "class.csv").write_bytes((f"id;name\n1;{name}\n" + classmates).encode(encoding))
    try:
        assert read_roster(tmp_path / "class.csv").people[0].name == name
    except UserError as error:
        assert "ambiguous" in str(error) and "--encoding" in str(error)
    assert read_roster(tmp_path / "class.csv", encoding=encoding).people[0].name == name


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Rosalinda Bauzà", "cp1252"),
        ("Zoë Brontë", "cp1252"),
        ("Alois Tůma", "cp1250"),
        ("Mare Jeršov", "cp1257"),
        ("홍영철", "cp949"),
        ("曹志雄", "cp950"),
    ],
)
def test_one_name_that_fits_two_code_pages_is_not_guessed(tmp_path, name, encoding):
    with pytest.raises(UserError, match=r"ambiguous.*--encoding"):
        decode_text(f"id,name\n1,{name}\n2,Alex Smith\n".encode(encoding), tmp_path)


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["Łukasz Wąs", "Małgorzata Żak"], "cp1250"),
        (["Jiří Dvořák", "Eliška Černá", "Tomáš Růžička"], "cp1250"),
        (["Łukasz Wąs", "Jiří Dvořák", "Małgorzata Żak"], "cp852"),
        (["José Muñoz", "Zoë Müller"], "mac-roman"),
        (["Иван Петров", "Ольга Смирнова"], "cp1251"),
        (["Νίκος Παπαδόπουλος", "Ελένη Γεωργίου"], "cp1253"),
        (["Ayşe Yılmaz", "Çağrı Öztürk"], "cp1254"),
        (["דוד כהן", "שרה לוי"], "cp1255"),
        (["Jānis Bērziņš", "Līga Kalniņa"], "cp1257"),
        (["佐藤 さくら", "鈴木 太郎"], "cp932"),
    ],
)
def test_windows_and_mac_lists(tmp_path, names, encoding):
    rows = "".join(f"{number},{name}\r\n" for number, name in enumerate(names, 101))
    (tmp_path / "class.csv").write_bytes(f"Student ID,Name\r\n{rows}".encode(encoding))
    roster = read_roster(tmp_path / "class.csv")
    assert [person.name for person in roster.people] == names
    assert names[0] in str(roster.skipped[0]) and "--encoding" in str(roster.skipped[0])


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(
    "text", ["What’s the “stride” of a 3×3 window – at 20 °C? {=1 ~2}\n", 'title = "Contrôle de géométrie"\n']
)
def test_prose(tmp_path, text, encoding):
    assert decode_text(text.encode(encoding), tmp_path) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")), st.sampled_from([None, "cp1251"]))
def test_valid_utf8_is_always_utf8(text, encoding):
    assert decode_text(text.encode(), Path("list"), encoding) == text


@pytest.mark.parametrize(
    ("encoding", "message"), [("klingon", "no encoding"), ("hex", "no encoding"), ("ascii", "not text in")]
)
def test_a_wrong_encoding_is_named(tmp_path, encoding, message):
    with pytest.raises(UserError, match=message):
        decode_text("Muñoz".encode("cp1252"), tmp_path, encoding)


def test_one_arabic_name_in_a_long_utf8_file(tmp_path):
    text = "id;name\n" + "12345;Alex Smith\n" * 60 + "2;هدى حسن\n" + "12345;Alex Smith\n" * 150
    assert decode_text(text.encode(), tmp_path) == text


@pytest.mark.parametrize("others", [0, 3, 30])
def test_utf8_with_many_accents_is_not_taken_for_a_code_page(tmp_path, others):
    text = "name,id\nRië Nögö-Buçsölö,39668030\n" + "Alex Smith,1234\n" * others
    assert decode_text(text.encode(), tmp_path) == text


def test_workbook_numbers_and_rows(tmp_path):
    path = write_xlsx(tmp_path / "a.csv", One={"B3": "id", "B4": 202600000012, "B5": "0012", "B6": 2.5})
    assert cells_of(path) == [(3, "", "id"), (4, "", "202600000012"), (5, "", "0012"), (6, "", "2.5")]


def test_a_number_longer_than_excel_keeps_is_no_id(tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", One={"A1": "ID", "B1": "Name", "A2": 12345678901234500, "B2": "Ana"})
    with pytest.raises(UserError, match=r"row 2.*rounded"):
        read_roster(path)


def test_choosing_a_sheet(tmp_path):
    first, second = {"A1": "Name", "A2": "Ana"}, {"A1": "Name", "A2": "Bo"}
    roster = read_roster(write_xlsx(tmp_path / "a.xlsx", Notes={"A1": "Room 4"}, Monday=first))
    assert roster.people[0].name == "Ana" and "Notes" in str(roster.skipped[0])
    path = write_xlsx(tmp_path / "b.xlsx", Monday=first, Friday=second)
    with pytest.raises(UserError, match="'Monday', 'Friday' with --column sheet="):
        read_roster(path)
    assert read_roster(path, {"sheet": "friday"}).people[0].name == "Bo"


def test_oversized_workbooks_are_refused(tmp_path, monkeypatch):
    with pytest.raises(UserError, match="over the limit"):
        read_tables(write_xlsx(tmp_path / "far.xlsx", One={"A1": 1, "ZZ9000": 2}))
    monkeypatch.setattr("quizgen.formats.workbooks.MAX_UNPACKED_BYTES", 10_000)
    with pytest.raises(UserError, match="over the limit"):
        read_tables(write_xlsx(tmp_path / "packed.xlsx", One={"A1": "x" * 20_000}))


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "empty"), (b"PK\x03\x04x", "damaged"), (b"<html>", "not a table"), (b'a,b\n1,"x\n2,y\n', "row 2")],
)
def test_broken_files(tmp_path, content, message):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(UserError, match=message):
        read_tables(tmp_path / "a")


def test_written_numbers_stay_numbers():
    assert csv_bytes([["=1+1", "-0.25", -1, None, "ليلى"]]) == "\ufeff'=1+1,-0.25,-1,,ليلى\r\n".encode()


@given(st.text('=+-@a ,"\n\t'))
def test_written_text_never_runs(text):
    ((cell,),) = csv.reader(io.StringIO(csv_bytes([[text]]).decode("utf-8-sig"), newline=""))
    assert cell in (text, "'" + text)
    assert (len(cell) == 1 and cell in "+-") or not cell.lstrip().startswith(tuple("=+-@"))
