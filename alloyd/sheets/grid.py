"""A grid: the raw cells of one tab or CSV file, within the limits on a sheet's size."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal

MAX_MB = 5
MAX_ROWS = 10_000
MAX_COLUMNS = 100
MAX_TITLE_ROWS = 30
_MAX_CELLS = 3_000_000
"""Empty ones included: a small workbook can claim billions."""

Cell = str | Decimal | date | time | timedelta
Line = tuple[int, list[Cell]]
"""A row that is not empty, with the number that a spreadsheet shows beside it."""


@dataclass(frozen=True)
class Grid:
    lines: list[Line]
    tab: str | None = None
    fault: str | None = None
    """Why it could not be read to its end. That matters only if this grid is the table."""
    hidden: frozenset[int] = frozenset()
    """The numbers of the rows that a filter or the user has hidden."""


def column_letters(place: int) -> str:
    """A column's letters in a spreadsheet: 0 is A."""
    before, last = divmod(place, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def is_blank(cell: Cell) -> bool:
    return isinstance(cell, str) and not cell.strip()


def grid_of(
    rows: Iterable[list[Cell]], tab: str | None = None, hidden: frozenset[int] = frozenset()
) -> Grid:
    lines: list[Line] = []
    number = seen = 0
    try:
        for number, cells in enumerate(rows, 1):
            seen += len(cells) + 1
            while cells and is_blank(cells[-1]):
                cells.pop()
            if len(cells) > MAX_COLUMNS:
                fault = f"Row {number} has over {MAX_COLUMNS} columns; remove those not needed."
                return Grid(lines, tab, fault)
            if seen > _MAX_CELLS or len(lines) > MAX_ROWS + MAX_TITLE_ROWS:
                return Grid(lines, tab, f"The sheet has over {MAX_ROWS:,} rows; split it.")
            if cells:
                lines.append((number, cells))
    except csv.Error:
        fault = f"Row {number + 1} has a stray quotation mark or too long a cell; correct it."
        return Grid(lines, tab, fault)
    return Grid(lines, tab, hidden=hidden)
