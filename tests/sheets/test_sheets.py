"""Sheets as people save them give the clean sheet's values, or the place of what is unclear."""

import csv
import io
import zipfile
from datetime import date, datetime, time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from alloyd.domain.workflows import Parameter
from alloyd.errors import UsageError
from alloyd.sheets.grid import MAX_MB, MAX_ROWS
from alloyd.sheets.table import read_table
from alloyd.sheets.workbook import MAX_ELEMENTS_AT_ONCE, MAX_UNPACKED_MB
from alloyd.sheets.writing import csv_file, xlsx_file

SHOWN = {"code": "001", "name": "Ada", "due_date": "15/01/2026", "amount": "10.50"}
PARAMETERS = [Parameter(name=name, default=value) for name, value in SHOWN.items()]
HEAD = "code,name,due date,amount\n"
ZOE, ACME = "007,Zoë Ek,2026-03-25,1234.50\n", '012,"Acme, Ltd",2026-04-03,-5.25\n'
CLEAN = HEAD + ZOE + ACME
VALUES = [
    {"code": "007", "name": "Zoë Ek", "due_date": "25/03/2026", "amount": "1234.50"},
    {"code": "012", "name": "Acme, Ltd", "due_date": "03/04/2026", "amount": "-5.25"},
]


def values(content, parameters=PARAMETERS, **options):
    content = content.encode() if isinstance(content, str) else content
    return [row.values for row in read_table(content, parameters, **options).rows]


def divided(separator, **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(csv.reader(io.StringIO(CLEAN)))
    return text.getvalue()


def dated(first, second):
    return CLEAN.replace("2026-03-25", first).replace("2026-04-03", second)


def workbook(*rows, looks=(), before=None, hidden=()):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for place, look in dict(looks).items():
        book.active[place].number_format = look
    for number in hidden:
        book.active.row_dimensions[number].hidden = True
    if before:
        book.create_sheet("Other", 0).append(before)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def column(shown, *cells, **options):
    parameters = [Parameter(name="x", default=shown)]
    return [each["x"] for each in values(workbook(["x"], *zip(cells)), parameters, **options)]


SAME = {
    "clean": CLEAN,
    "semicolons": divided(";"),
    "tabs": divided("\t"),
    "all quoted": divided(",", quoting=csv.QUOTE_ALL),
    "decimal commas": divided(";").replace("1234.50", "1.234,50").replace("5.25", "5,25"),
    "thousands": CLEAN.replace("1234.50", '"1,234.50"').replace("-5", "\u22125"),
    "spaced thousands": CLEAN.replace("1234.50", "1\u202f234.50"),
    "wide digits": CLEAN.replace("1234", "\uff11\uff12\uff13\uff14"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Excel on Windows": CLEAN.encode("cp1252"),
    "Unicode text": divided("\t").encode("utf-16"),
    "separator line": "sep=;\n" + divided(";"),
    "carriage returns": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "title": f"Invoices, March\nName\n\n{CLEAN}",
    "empty rows": f"{HEAD}\n,,,\n{ZOE}  \n{ACME}\n\n",
    "header again": HEAD + ZOE + HEAD + ACME,
    "letter case": " CODE ,Name,DueDate,AMOUNT\n" + ZOE + ACME,
    "spaces": HEAD + ZOE.replace(",", " , ") + ACME.replace(',"', ', "').replace('",', '" ,'),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "unused column": "".join(f"note,{line}" for line in (HEAD, ZOE, ACME)),
    "decomposed letters": CLEAN.replace("ë ", "e\u0308\xa0"),
    "zeros kept by a formula": CLEAN.replace("007", '="007"'),
    "day first": dated("25/3/2026", "3/4/2026"),
    "month first": dated("03/25/26", "04/03/26"),
    "dots": dated("25.03.2026", "03.04.2026"),
    "month names": dated("25 March 2026", '"Apr 3rd, 2026"'),
    "midnight": dated("2026-03-25 00:00:00", "2026/04/03"),
    "workbook": workbook(
        ["Invoices"],
        [],
        [None, "Code", "Name", "Due date", "Amount"],
        [None, 7, "Zoë Ek", date(2026, 3, 25), 1234.5],
        [None, "012", "Acme, Ltd", datetime.fromisoformat("2026-04-03"), -5.25],
        looks={"B4": "000", "E4": "#,##0.00"},
        before=["Read me"],
    ),
}
REFUSED = {
    "Row 2, column D .* is empty": CLEAN.replace("1234.50", ""),
    "Row 3, column B .* is empty": HEAD + ZOE + "012\n",
    "Row 2, column C .* day or the month": dated("03-05-2026", "04-03-2026"),
    "Row 2, column C .* not a date": dated("46106", "2026-04-03"),
    "Row 3, column C .* not a date": dated("2026-03-25", "3 April"),
    "Row 2, column C .*14:30.* not a date": dated("2026-03-25 14:30", "2026-04-03"),
    "Row 2, column C .*02-30.* not a date": dated("2026-02-30", "2026-04-03"),
    "Row 2, column D .* 1234 or 1.234": HEAD + ZOE.replace("1234.50", '"1,234"'),
    "Row 2, column D .*n/a.* not a plain number": CLEAN.replace("1234.50", "n/a"),
    "Row 3, column D .* not a plain number": CLEAN.replace("-5.25", "(5.25)"),
    "Row 2, column D .*#DIV/0!.* error": CLEAN.replace("1234.50", "#DIV/0!"),
    "Row 2, column A .* lost digits": CLEAN.replace("007", "1.23E+11"),
    "Row 2, column B .* control character": CLEAN.replace("Ek", "\x1b[32m"),
    "Row 3, column E has no heading": CLEAN.replace('"', ""),
    "Row 3 has a stray quotation mark": CLEAN.replace('Ltd"', "Ltd"),
    "Row 4, column B .* total": "x,name,amount\n,Ada,1\n,Bo,2\n,Total,3\n",
    "Row 1, column D .* nearly the parameter “amount”": CLEAN.replace("amount", "amonut"),
    "Row 1, column B .* same parameter": CLEAN.replace("name", "Code"),
    "western or central European": CLEAN.replace("Zoë", "Jiří Dvořák").encode("cp1250"),
    "Row 2 of the sheet is not UTF-8": CLEAN.replace("Zoë", "Юлия").encode("cp1251"),
    "Row 3 of the sheet is not UTF-8": "name\nAda\nJürgen\n".encode("mac-roman"),
    "Row 3, column A .* total": "name,amount\nAda,1\nSub-total,1\nBo,2\n",
    "Row 4, column A .*name.* total": "name;amount\nAda;1,5\nBo;2\nSumme;3,5\n",
    "Row 4, column A .*code.* total": "code,amount\n1,1\n2,2\nTotal (2 rows),3\n",
    "Row 4, column A .*x.* total": "x,amount\nRome,1\nRome,2\nRome Total,3\nOslo,4\n",
    "Row 4, column B .*amount.* total": "x,amount\nAda,1\nBo,2\n,3\n",
    "Row 2, column C .* 1965 or 2065": dated("25/03/65", "2026-04-03"),
    "No row of the sheet names a parameter": "",
    "nothing under its header": HEAD,
    "both fit": workbook(["name"], ["Ada"], before=["name"]),
    "not a sound .xlsx": workbook(["name"], ["Ada"])[:900],
    "old .xls": b"\xd0\xcf\x11\xe0" + bytes(100),
    f"over {MAX_MB} MB": bytes(MAX_MB * 2**20 + 1),
    "over 10,000 rows": "name\n" + "Ada\n" * (MAX_ROWS + 1),
    "Row 2 has over 100 columns": "name\n" + "x," * 101,
}


@pytest.mark.parametrize("kind", SAME)
def test_an_ordinary_variant_gives_the_values_of_the_clean_sheet(kind):
    assert values(SAME[kind]) == VALUES


@pytest.mark.parametrize("said", REFUSED)
def test_what_is_unclear_is_refused_with_its_cause_and_place(said):
    with pytest.raises(UsageError, match=said):
        values(REFUSED[said])


def test_a_workbook_that_unpacks_to_too_much_is_not_opened():
    file = io.BytesIO(workbook(["name"], ["Ada"]))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("filler", bytes(MAX_UNPACKED_MB * 2**20))
    with pytest.raises(UsageError, match="unpacks"):
        values(file.getvalue())


@pytest.mark.parametrize(
    ("part", "place", "filler"),
    [("xl/styles.xml", b"</cellXfs>", b"<xf/>"), ("xl/worksheets/sheet1.xml", b"</row>", b"<c/>")],
)
def test_a_workbook_with_too_many_styles_or_too_wide_a_row_is_not_parsed(part, place, filler):
    source, file = zipfile.ZipFile(io.BytesIO(workbook(["name"], ["Ada"]))), io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name in source.namelist():
            more = filler * MAX_ELEMENTS_AT_ONCE * (name == part)
            archive.writestr(name, source.read(name).replace(place, more + place, 1))
    with pytest.raises(UsageError, match="too many cells or styles"):
        values(file.getvalue())


def test_hidden_rows_count_only_as_the_user_says():
    content = workbook(["name"], ["Ada"], ["Bo"], hidden=[3])
    with pytest.raises(UsageError, match=r"Row 3 is hidden.*--hidden-rows"):
        values(content)
    assert values(content, hidden_rows="skip") == [{"name": "Ada"}]
    assert values(content, hidden_rows="run") == [{"name": "Ada"}, {"name": "Bo"}]


@pytest.mark.parametrize(
    ("cell", "look", "typed"),
    [
        (612345678, '0#" "##" "##" "##" "##', "06 12 34 56 78"),
        (1067, "00000;@", "01067"),
        (2125550123, r"[<=9999999]###\-####;\(###\)\ ###\-####", "(212) 555-0123"),
        (5550123, r"[<=9999999]###\-####;\(###\)\ ###\-####", "555-0123"),
        (12, '"INV-"0000', "INV-0012"),
        (123456, "000", "123456"),
        (1234, r"#\ ##0", "1234"),
        (1234, '0" kg"', "1234"),
        ("Ann_x000D_\nLee", "General", "Ann\nLee"),
    ],
)
def test_a_workbook_cell_is_read_as_it_is_shown(cell, look, typed):
    assert values(workbook(["name"], [cell], looks={"A2": look})) == [{"name": typed}]


def test_one_column_keeps_its_decimal_commas():
    assert values("amount\n1,50\n2,75\n") == [{"amount": "1.50"}, {"amount": "2.75"}]


def test_a_name_with_the_word_total_is_a_record():
    assert len(values("name,amount\nAda,1\nBo,2\nTotal Wine,5\nCy,8\n")) == 4


def test_an_allowed_empty_cell_enters_nothing_and_not_the_demonstrated_value():
    assert values("name,code\n,1\n", allow_empty=True) == [{"name": "", "code": "1"}]


@pytest.mark.parametrize(
    ("shown", "cell", "typed"),
    [
        ("2026-01-15", date(2027, 3, 4), "2027-03-04"),
        ("1/15/26", date(2027, 3, 4), "3/4/27"),
        ("15.01.2026", "4 Mar 2027", "04.03.2027"),
        ("January 15, 2026", "2027-03-04", "March 4, 2027"),
        ("15/01/2026", "04/03/2027", "04/03/2027"),
        ("01/02/2026", "04/03/2027", "04/03/2027"),
        ("25. März 2026", "4. Mai 2027", "4. Mai 2027"),
        ("25. März 2026", date(2027, 10, 4), "4. Oktober 2027"),
        ("20260115", "20269999", "20269999"),
        ("2:30 PM", time(0, 5), "12:05 AM"),
        ("14:30", time(9, 5), "09:05"),
        ("2026-01-15T14:30", datetime.fromisoformat("2027-03-04 09:05"), "2027-03-04T09:05"),
        ("10,50", 0.1 + 0.2, "0,3"),
        ("2", "3.0", "3"),
        ("2", "007", "007"),
        ("12", "12a", "12a"),
        ("Ada", 4915112345678, "4915112345678"),
    ],
)
def test_a_cell_is_written_as_the_demonstration_wrote_its_value(shown, cell, typed):
    assert column(shown, cell) == [typed]


def test_a_demonstrated_date_that_reads_both_ways_needs_the_order():
    with pytest.raises(UsageError, match=r"Row 2, column A .* --dates"):
        column("01/02/2026", date(2027, 3, 4))
    assert column("01/02/2026", date(2027, 3, 4), dates="month-first") == ["03/04/2027"]


def test_a_secret_is_taken_as_it_stands_and_never_quoted():
    secret = [Parameter(name="password", kind="secret"), Parameter(name="name", default="Ada")]
    assert values("name,password\nBo,#N/A \n", secret)[0]["password"] == "#N/A "
    with pytest.raises(UsageError, match=r"Row 2, column B .* empty"):
        values("name,password\nBo,\n", secret, allow_empty=True)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(',;\t"\n\r 0127./-aE+=\x00', max_size=60))
def test_any_text_gives_values_or_a_sentence(text):
    try:
        found = values(HEAD + text)
    except UsageError as error:
        found = str(error)
    assert found[-1] == "." if isinstance(found, str) else found[0].keys() == SHOWN.keys()


def test_no_cell_of_the_output_is_a_formula():
    headings, rows = ["=a", "b", "b"], [["=1+1", "007", "@x\x00"]]
    assert csv_file(headings, rows).decode().split() == ["'=a,b,b", "2", "'=1+1,007,'@x\x00"]
    cells = load_workbook(io.BytesIO(xlsx_file(headings, rows))).active
    assert {cell.data_type for row in cells for cell in row} == {"s"}
    assert [cell.value for cell in cells[2]] == ["=1+1", "007", "@x\ufffd"]
