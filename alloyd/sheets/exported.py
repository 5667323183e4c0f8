"""Undoes what Alloy adds to a batch's output, so that the file can be used as a sheet again."""

import re
from typing import get_args

from alloyd.domain.runs import Outcome
from alloyd.sheets.grid import Cell, Line
from alloyd.sheets.safe_csv import inert

RESULT_HEADINGS = ("status", "reason", "result")
"""The columns that a batch adds to its sheet."""
_STATUSES = {*get_args(Outcome), "waiting", "running"}
_REDACTED = re.compile(r"⟦\w+:\w+⟧|^•••$")


def is_redacted(cell: Cell) -> bool:
    """Whether the cell holds a marker in place of a secret."""
    return isinstance(cell, str) and bool(_REDACTED.search(cell))


def as_first_given(header: Line, lines: list[Line]) -> tuple[Line, list[Line]]:
    """The table without the apostrophes that guard formulas, and with its own headings back."""
    header, *lines = ((n, [_unguarded(cell) for cell in cells]) for n, cells in [header, *lines])
    number, headings = header
    width = len(RESULT_HEADINGS)
    for place in range(len(headings)):
        if tuple(headings[place : place + width]) != RESULT_HEADINGS:
            continue
        if any(cell in _STATUSES for _, cells in lines for cell in cells[place : place + 1]):
            # A parameter may be called "reason" too, and must not get the batch's own.
            own = [_unnumbered(each) for each in headings[:place]]
            added = [f"earlier batch's {name}" for name in RESULT_HEADINGS]
            return (number, [*own, *added, *headings[place + width :]]), lines
    return header, lines


def _unguarded(cell: Cell) -> Cell:
    is_guarded = isinstance(cell, str) and cell.startswith("'") and inert(cell[1:]) == cell
    return str(cell)[1:] if is_guarded else cell


def _unnumbered(heading: Cell) -> Cell:
    """The output numbers a heading of the sheet that clashes with one of its own."""
    name = str(heading).removesuffix(" 2")
    return name if name.casefold() in RESULT_HEADINGS else heading
