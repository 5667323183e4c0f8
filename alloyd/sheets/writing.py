"""Writes a table as CSV or .xlsx, in such a way that no cell is a formula."""

import io
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from alloyd.sheets.safe_csv import as_csv

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet


def distinct(names: Iterable[str]) -> list[str]:
    """The names made unique: one that is taken gets a number."""
    taken: dict[str, str] = {}
    for name in names:
        free, count = name, 1
        while free.casefold() in taken:
            count += 1
            free = f"{name} {count}".strip()
        taken[free.casefold()] = free
    return list(taken.values())


def csv_file(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> bytes:
    columns = distinct(headings)
    return as_csv(columns, (dict(zip(columns, row, strict=True)) for row in rows)).encode()


def xlsx_file(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> bytes:
    """Every cell is text, so 007 stays and =1+1 needs no apostrophe."""
    from openpyxl import Workbook

    book = Workbook()
    tab = book.worksheets[0]
    tab.title, tab.freeze_panes = "Results", "A2"
    for number, row in enumerate([distinct(headings), *rows], 1):
        put_row(tab, number, row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def put_row(tab: "Worksheet", number: int, row: Sequence[str], first_column: int = 1) -> None:
    """Writes the cells as text into the row of that number."""
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    for place, text in enumerate(row, first_column):
        cell = tab.cell(number, place, ILLEGAL_CHARACTERS_RE.sub("\ufffd", text))
        cell.data_type, cell.number_format = "s", "@"
