import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quizgen.formats.roster import read_roster
from quizgen.model.errors import UserError


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("lists") / "class.csv"

    def read_text(text, **columns):
        path.write_bytes(text.encode())
        return read_roster(path, columns)

    return read_text


def pairs(roster):
    return [(person.id, person.name) for person in roster.people]


@pytest.mark.parametrize(
    "name", ["canvas_gradebook.csv", "blackboard_gradecenter.xls", "moodle_grades.csv", "moodle_participants.csv"]
)
def test_exports(shared, name):
    case = json.loads((shared / "cases/class-files.json").read_text(encoding="utf-8"))["files"][name]
    roster = read_roster(shared / "cases/rosters" / name)
    expected = case["rows"] + case.get("extra_rows", [])
    fields = sorted(expected[0].keys() - {"score", "sortable_name"})
    assert sorted([getattr(person, field) for field in fields] for person in roster.people) == sorted(
        [row[field] for field in fields] for row in expected
    )
    assert "Robin <Bo> O'Neil & Ward, Jr." in [person.name for person in roster.people]
    assert all(text in " ".join(map(str, roster.skipped)) for text in case.get("skip", []))


@pytest.mark.parametrize(
    "text",
    [
        "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n#0012,#aruiz,Ruiz,Ana,#",
        'Student ID,Name,Quiz [10]\n0012,"Ruiz, Ana",9',
        "Term:,Fall\nName:,NET 101\n\nID,STUDENT_NO,SURNAME,GIVEN NAME\n1,0012,Ruiz,Ana\nTotal,1,,",
        "Matrikelnummer;Name;Vorname\n0012;Ruiz;Ana",
        "N° étudiant;Nom;Prénom\n'0012;Ruiz;Ana",
        "Número de ID,Nombre,Apellido(s)\n0012.0,Ana,Ruiz",
        "م,الرقم الجامعي,اسم الطالب\n1,٠٠١٢,Ana Ruiz\n,المجموع,1",
        "ID,Name,First name\n0012,Ana Ruiz,Ana",
        "ID,Name\nGroup A,\n0012,Ana Ruiz\nID,Name\nPrinted on 5 May",
        "ID,Name,Role\n0012,Ana Ruiz,Student\n9,Bo Li,Teaching Assistant\n8,Cy Ek,Non-editing teacher",
        "ID,SIS User ID,Student\n,,Points Possible\n77,0012,Ana Ruiz",
    ],
)
def test_layouts(read, text):
    assert pairs(read(text)) == [("0012", "Ana Ruiz")]


@pytest.mark.parametrize(
    "text",
    [
        'Last Name,First Name,Email Address,Quiz\nDate,,,"Oct 5"\nPoints,,,4\nRuiz,Ana,a@x.edu,3',
        "Last Name,First Name,Email Address\nDate,,\nPoints,,\nClass average,,\nRuiz,Ana,a@x.edu",
        "Last Name,First Name,Email Address,Quiz\nTarih,,,5.10\nPuan,,,4\nRuiz,Ana,a@x.edu,3",
        'Student,ID,SIS Login ID,Quiz\n,,,Manual Posting\n  Points Possible,,,4\nAna Ruiz,7,a,3\n"Student, Test",8,t,',
        "Last name,First name,Email address,Grade\nRuiz,Ana,a@x.edu,3\nGroup average,,,3\nOverall average,,,3",
        "Last Name,First Name,Username\nRuiz,Ana,aruiz\nLi_PreviewUser,Bo,bli_previewuser",
        "OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n#12,Ruiz,Ana,#\n#Demo.6,ZZStudent,ZZDemo,#",
        "Full Name,Email Address,Assignments,Points\nAna Ruiz,a@x.edu,Quiz 1,3\nAna Ruiz,a@x.edu,Quiz 2,4",
        "First Name,Last Name,Email Address,Quiz\nDue date,,,5 May\nMax points,,,4\nAna,Ruiz,a@x.edu,3",
        "1. Summary\nMeeting title,Lab\n2. Participants\nName,First Join,Email,Role\nBo Li,9:00,b@x.edu,Organizer\n"
        "Ana Ruiz,9:01,a@x.edu,Attendee\n3. In-Meeting Activities\nName,Join Time,Email\nAna Ruiz,9,a@x.edu",
        "ID,Name,Quiz\n12,Ana Ruiz,3\n,Max,3\n,Min,3\n,Average,3",
    ],
)
def test_rows_that_are_not_students(read, text):
    assert [person.name for person in read(text).people] == ["Ana Ruiz"]


def test_students_called_like_such_rows(read):
    text = "Last Name,First Name,Email,Quiz\nSukarno,,,1\nDate,Kimiko,,2\nPoints,,p@x.edu,3\nMean,,m@x.edu,4"
    assert [person.name for person in read(text).people] == ["Sukarno", "Kimiko Date", "Points", "Mean"]


def test_canvas_id_is_not_the_school_id(read):
    (person,) = read('Student,ID,SIS User ID,SIS Login ID\n"Ruiz, Ana",77,,aruiz').people
    assert (person.id, person.canvas_id) == ("aruiz", "77")


def test_bare_names(read):
    roster = read("Class list\nAna Ruiz\nSid\nAna Ruiz")
    assert pairs(roster) == [("", "Ana Ruiz"), ("", "Sid"), ("", "Ana Ruiz")]
    assert "Class list" in str(roster.skipped[0])


def test_names_that_resemble_other_things(read):
    assert pairs(read("Last name,First name,ID\nMean,Sok,1")) == [("1", "Sok Mean")]
    assert pairs(read('ID,Name\n1,"Bo Li, Jr."\n2,"Li, Bo, Jr."')) == [("1", "Bo Li, Jr."), ("2", "Bo Li, Jr.")]


def test_language_and_large_print(read):
    people = read("ID,Name,Language,Large print\n1,Ana,Arabic,YES\n2,Bo,,\n3,Cy,en+ar,no").people
    assert [(p.lang, p.large_print) for p in people] == [("ar", True), (None, False), ("en+ar", False)]


def test_named_columns(read):
    assert pairs(read("Tunnus,Nimi\n0012,Ana", id="tunnus", name="Nimi")) == [("0012", "Ana")]
    assert pairs(read("0012,Ruiz,Ana", id="1", last="2", first="3")) == [("0012", "Ana Ruiz")]
    assert pairs(read("Name,Phone\nAna,55501\nBo,55502", id="")) == [("", "Ana"), ("", "Bo")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ID,Name\n1,Ana\n\n1,Bo", "row 2 and row 4"),
        ("ID,Name\n1.23E+11,Ana", "row 2.*rounded"),
        ("Tunnus,Nimi\n1,Ana", "'Tunnus', 'Nimi'.*--column id=HEADER"),
        ("Tunnus,Name\n10001,Ana\n10002,Bo", "--column id=HEADER"),
        ("Student ID,Student Number,Name\n1,2,Ana", "both.*--column id=HEADER"),
        ("1,Ana,Student\n2,Bo,Student", "Cannot tell"),
        ("ID,Name\n1,Ruiz, Ana", "row 2 has more cells"),
        ("ID,Name,Lang\n1,Ana,French", "row 2.*'French'"),
        ("ID,Name,Large print\n1,Ana,maybe", "row 2.*'maybe'"),
        ("ID,Name\n1,Ma?gorzata", "row 2.*garbled"),
        ("ID,Name\n1,Ana MuÃ±oz", "row 2.*garbled"),
        ("ID,Name\n#N/A,Ana", "row 2.*error #N/A"),
        ("ID,Name\n", "no students"),
    ],
)
def test_refusals(read, text, message):
    with pytest.raises(UserError, match=message):
        read(text)


@given(st.lists(st.text("0123456789", min_size=1, max_size=20), min_size=1, unique=True), st.sampled_from(",;\t"))
def test_ids_and_namesakes_survive(read, ids, separator):
    text = f"Name{separator}ID\n" + "".join(f"Ana Ruiz{separator}{number}\n" for number in ids)
    assert pairs(read(text)) == [(number, "Ana Ruiz") for number in ids]


def test_an_empty_name_column_is_named_as_the_cause(read):
    with pytest.raises(UserError, match="nothing below 'Name'"):
        read("ID,Name,Notes\n1,,late\n2,,late")
