import tracemalloc
import zipfile
from datetime import datetime, time

import openpyxl
import pytest
import xlwt

from quizgen.formats.responses import read_responses
from quizgen.formats.roster import read_roster
from quizgen.formats.tables import read_tables
from quizgen.model.errors import UserError

MARCH_4 = datetime(2027, 3, 4)
SHOWN = [
    (0.8, "0%", "80%"),
    (0.07, "0.00%", "7.00%"),
    (429, "0000", "0429"),
    (12345678, "000-00-0000", "012-34-5678"),
    (429, '"S"00000', "S00429"),
    (2.5, "0.00", "2.50"),
    (2.675, "0.00", "2.68"),
    (2.5, "0.0##", "2.5"),
    (1234567, "#,##0", "1,234,567"),
    (1200, '"$"#,##0.00', "$1,200.00"),
    (-1200, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)', "-$1,200"),
    (0, '_(* #,##0_);_(* \\(#,##0\\);_(* "-"_);_(@_)', "0"),
    (12.5, "#,##0.00\\ [$€-407]", "12.50 €"),
    (12, '0" cm"', "12 cm"),
    (12.5, 'General" m/s"', "12.5 m/s"),
    (80, '0"%"', "80%"),
    (1 / 3, "# ?/?", "1/3"),
    (1.75, "# ??/??", "1 3/4"),
    (1.75, "?/?", "7/4"),
    (0.5, "# ?/8", "4/8"),
    (0.3, "# ?/10", "3/10"),
    (6.67e-11, "0.00E+00", "6.67E-11"),
    (9.999, "0.0E+0", "1.0E+1"),
    (12500, "##0.0E+0", "12.5E+3"),
    (0.1 + 0.2, "General", "0.3"),
    (True, "General", "TRUE"),
    (MARCH_4, "d-mmm", "4-Mar"),
    (MARCH_4, "m/d", "3/4"),
    (MARCH_4, "mmmm d, yyyy", "March 4, 2027"),
    (time(15, 4), "h:mm AM/PM", "3:04 PM"),
]


@pytest.fixture(params=["xlsx", "xls"])
def write(request, tmp_path):
    """Writes rows in which a cell is a value, or a value with its number format."""

    def write_rows(*rows):
        path = tmp_path / f"book.{request.param}"
        book = openpyxl.Workbook() if request.param == "xlsx" else xlwt.Workbook()
        sheet = book.active if request.param == "xlsx" else book.add_sheet("One")
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                value, code = cell if isinstance(cell, tuple) else (cell, "General")
                if request.param == "xlsx":
                    sheet.cell(row + 1, column + 1, value).number_format = code
                else:
                    sheet.write(row, column, value, xlwt.easyxf(num_format_str=code))
        book.save(path)
        return path

    return write_rows


def write_ods(path, rows, before=""):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("content.xml", f'<document>{before}<table name="One">{rows}</table></document>')
    return path


def ods_row(*cells):
    """A cell is its text, or its text, kind and value."""
    cells = [(cell, "string", "") if isinstance(cell, str) else cell for cell in cells]
    xml = (f'<table-cell value-type="{kind}" value="{value}"><p>{text}</p></table-cell>' for text, kind, value in cells)
    return f"<table-row>{''.join(xml)}</table-row>"


def test_a_cell_is_what_the_spreadsheet_shows(write):
    (table,) = read_tables(write(*([(value, code)] for value, code, _ in SHOWN)))
    assert [row.cells[0] for row in table.rows] == [shown for _, _, shown in SHOWN]


def test_ids_keep_the_zeros_that_their_format_shows(write):
    path = write(["Student ID", "Name"], [(429, "0000"), "Ana"], [(1234567, "#,##0.00"), "Bo"])
    assert [person.id for person in read_roster(path).people] == ["0429", "1234567"]


def test_formatted_answers_have_one_reading(write):
    answers = [(0.8, "0%"), (1200, "#,##0"), (1200, "$#,##0.00"), (1 / 3, "# ?/?"), (MARCH_4, "m/d"), (-5, "0;(0)")]
    (row,) = read_responses(write(["copy", *(f"Q{n}" for n in range(1, 8))], [1, *answers])).rows
    assert list(row.answers.values()) == ["80%", "1200", "$1200", "1/3", "0.75", "-5", ""]


@pytest.mark.parametrize(
    ("header", "cell", "message"),
    [
        ("Q2", (2.5, "0"), "shows '3' but holds 2.5"),
        ("Q2", (0.804, "0%"), "shows '80%' but holds 0.804"),
        ("Q2", (0.33, "# ?/?"), "shows '1/3' but holds 0.33"),
        ("Q2", (MARCH_4, "d-mmm"), "shows '4-Mar' but holds a date"),
        ("Q2", (12000, "#,##0,"), "shows '12000' but holds a number in the format"),
        ("Q2 points", (1.5, "0"), "shows '2' but holds 1.5"),
        ("student_id", (20260012, "0.00E+00"), "shows '2.03E.07' but holds 20260012"),
    ],
)
def test_a_cell_in_doubt_is_named(write, header, cell, message):
    with pytest.raises(UserError, match=f"cell C2 {message}"):
        read_responses(write(["copy", "Q1", header], [1, "A", cell]))


def test_a_rounded_cell_that_nothing_rests_on_is_no_error(write):
    assert len(read_responses(write(["copy", "Q1", "Total"], [1, "A", (2 / 3, "0%")])).rows) == 1


def test_a_formula_without_its_result_is_not_a_blank(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["copy", "Q1", "Q2"])
    book.active.append([1, "A", "=4*20"])
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(UserError, match=r"cell C2 .* a formula"):
        read_responses(tmp_path / "a.xlsx")


def test_ods_in_another_country(tmp_path):
    answers = [
        ("80 %", "percentage", 0.8),
        ("1.200", "float", 1200),
        ("2,50", "float", 2.5),
        (" $(5) ", "currency", -5),
    ]
    rows = ods_row("student_id", "Q1", "Q2", "Q3", "Q4") + ods_row(("0429", "float", 429), *answers)
    filler = '<table-row number-rows-repeated="1048000"><table-cell number-columns-repeated="16384"/></table-row>'
    (row,) = read_responses(write_ods(tmp_path / "a.ods", rows + filler)).rows
    assert (row.student_id, *row.answers.values()) == ("0429", "80 %", "1200", "2.5", "-$5")


@pytest.mark.parametrize("cell", [("3", "float", 2.5), ("03/04/27", "date", "")])
def test_ods_cell_in_doubt(tmp_path, cell):
    with pytest.raises(UserError, match="cell B2 shows"):
        read_responses(write_ods(tmp_path / "a.ods", ods_row("copy", "Q1") + ods_row("1", cell)))


def test_hidden_ods_sheets_are_passed_over(tmp_path):
    hidden = '<style name="h"><table-properties display="false"/></style>'
    hidden += f'<table name="Old" style-name="h">{ods_row("Bo")}</table>'
    (table,) = read_tables(write_ods(tmp_path / "a.ods", ods_row("Ana<s/><span>Ruiz</span>"), hidden))
    assert table.rows[0].cells == ("Ana Ruiz",)


def repeated(rows, columns, text):
    cell = f'<table-cell number-columns-repeated="{columns}"><p>{text}</p></table-cell>'
    return lambda path: write_ods(path, f'<table-row number-rows-repeated="{rows}">{cell}</table-row>')


def xlsx_with(rows):
    def write_bomb(path):
        openpyxl.Workbook().save(empty := path.with_name("empty.xlsx"))
        main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
        kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
        with zipfile.ZipFile(empty) as source, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
            parts = {name: source.read(name).decode() for name in source.namelist()}
            parts["xl/worksheets/sheet1.xml"] = f"<worksheet {main}><sheetData>{rows()}</sheetData></worksheet>"
            parts["xl/sharedStrings.xml"] = f"<sst {main}><si><t>{'x' * 30_000}</t></si></sst>"
            listed = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>'
            parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("</Types>", listed)
            for name, xml in parts.items():
                book.writestr(name, xml)
        return path

    return write_bomb


@pytest.mark.parametrize(
    "write_bomb",
    [
        repeated(90_000, 1000, "a"),
        repeated(1, 10**12, "a"),
        repeated(10**12, 1, "a"),
        repeated(1000, 100, "a" * 30_000),
        xlsx_with(lambda: ("<row>" + '<c t="s"><v>0</v></c>' * 100 + "</row>") * 1000),
        xlsx_with(lambda: "<row>" + "<c/>" * 2_000_000 + "</row>"),
        xlsx_with(lambda: '<row r="99999999999"><c><v>1</v></c></row>'),
    ],
)
def test_a_small_file_that_unfolds_is_refused_in_little_memory(tmp_path, write_bomb, monkeypatch):
    monkeypatch.setattr("quizgen.formats.workbooks._LAST_ROW", 110_000)
    path = write_bomb(tmp_path / "class")
    tracemalloc.start()
    try:
        with pytest.raises(UserError, match="over the limit"):
            read_tables(path)
        assert tracemalloc.get_traced_memory()[1] < 50_000_000
    finally:
        tracemalloc.stop()


def test_only_a_real_percent_sign_scales_an_answer(write, tmp_path):
    cells = [(0.25, "0%"), (25, '0"%"'), (25, '0.00"%"'), (25, "0.00\\%")]
    excel = write(["copy", "Q1"], *([copy, cell] for copy, cell in enumerate(cells, 1)))
    rows = ods_row("copy", "Q1") + ods_row("1", ("25,00 %", "percentage", 0.25)) + ods_row("2", ("25%", "float", 25))
    for path in (excel, write_ods(tmp_path / "book.ods", rows)):
        assert {row.answers[1].replace(" ", "") for row in read_responses(path).rows} == {"25%"}
