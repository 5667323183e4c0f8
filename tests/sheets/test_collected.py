"""A collected table is written in each format, and appended to files as people save them."""

import io
import json

import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.chart import BarChart

from alloyd.errors import AlloyError
from alloyd.sheets.collected import Table
from alloyd.sheets.safe_csv import as_csv

ROWS = [{"part": "=1+1", "bay": "007"}, {"part": "Écrou,\n“M4”", "bay": "'s"}]
TABLE = Table.from_csv(as_csv(["part", "bay"], ROWS))
MORE = Table(["part", "price"], [{"part": "Nut", "price": "3"}])


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_every_format_gives_back_the_cells_and_none_is_a_formula():
    assert json.loads(TABLE.file("json")) == ROWS
    assert TABLE.file("csv").decode().startswith("\ufeffpart,bay\n'=1+1,007\n")
    tab = load_workbook(io.BytesIO(TABLE.file("xlsx"))).active
    assert list(tab.values) == [("part", "bay"), *(tuple(row.values()) for row in ROWS)]
    assert tab["A2"].data_type == "s"


def test_appended_cells_go_under_their_headings():
    old = b"note;part\r\nmine;Bolt"
    new = MORE.appended_to(old, "csv").decode("utf-8-sig")
    assert new == "note;part;price\nmine;Bolt\n;Nut;3\n"
    assert json.loads(MORE.appended_to(TABLE.file("json"), "json")) == [*ROWS, *MORE.rows]


def test_a_workbook_keeps_its_formulas_and_other_sheets():
    book = Workbook()
    for row in (["sum", "part"], ["=1+2", "Bolt"]):
        book.active.append(row)
    book.active["A9"].number_format = "0"
    book.create_sheet("Mine")["A1"] = 5
    book = load_workbook(io.BytesIO(MORE.appended_to(saved(book), "xlsx")))
    assert list(book.active.values)[:3] == [
        ("sum", "part", "price"),
        ("=1+2", "Bolt", None),
        (None, "Nut", "3"),
    ]
    assert book["Mine"]["A1"].value == 5


def charted():
    book = Workbook()
    book.active.append(["part"])
    book.active.add_chart(BarChart())
    return saved(book)


@pytest.mark.parametrize(
    ("old", "form", "cause"),
    [
        (b"name,age\nAda,36\n", "csv", "another table"),
        ("part\nÉcrou\n".encode("cp1252"), "csv", "UTF-8"),
        (b'{"part": 1}', "json", "not a .json table"),
        (b"part\n", "xlsx", "not a .xlsx table"),
        (charted(), "xlsx", "charts"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_file_that_appending_would_spoil_is_refused(old, form, cause):
    with pytest.raises(AlloyError, match=cause):
        MORE.appended_to(old, form)
