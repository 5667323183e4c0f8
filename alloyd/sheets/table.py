"""Finds the table in a sheet, matches its columns to parameters, and gives each row's values."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Literal

from alloyd.domain.wording import quoted
from alloyd.domain.workflows import Parameter
from alloyd.errors import UsageError
from alloyd.parsing.dates import DateOrder
from alloyd.parsing.errors import UnclearError, UnclearOrderError
from alloyd.parsing.meaning import words
from alloyd.parsing.numbers import is_number
from alloyd.remedies import Message, advise
from alloyd.sheets.cells import as_text, speller
from alloyd.sheets.exported import as_first_given, is_redacted
from alloyd.sheets.files import grids
from alloyd.sheets.grid import (
    MAX_ROWS,
    MAX_TITLE_ROWS,
    Cell,
    Grid,
    Line,
    column_letters,
    is_blank,
)
from alloyd.sheets.totals import total_cell

_NEAR_MISS = 0.8

HiddenRows = Literal["run", "skip"]


@dataclass(frozen=True)
class Column:
    place: int
    heading: str
    parameter: Parameter | None

    def at(self, row: int) -> str:
        return f"Row {row}, column {column_letters(self.place)} ({quoted(self.heading)})"


@dataclass(frozen=True)
class Row:
    number: int
    cells: list[str] = field(repr=False)
    """One for each column, as the sheet has it."""
    values: dict[str, str] = field(repr=False)
    """By parameter, as the site is to get them. Secrets are among them."""


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    rows: list[Row]


def read_table(
    content: bytes,
    parameters: Sequence[Parameter],
    *,
    given: Collection[str] = (),
    dates: DateOrder | None = None,
    allow_empty: bool = False,
    hidden_rows: HiddenRows | None = None,
) -> Table:
    """Reads a file's table. `given` names the parameters that have one value for all rows."""
    known = {_key(each.description): each for each in parameters if each.description}
    labels = [_key(each.description) for each in parameters]
    known = {key: each for key, each in known.items() if key and labels.count(key) == 1}
    known |= {_key(each.name): each for each in parameters}
    grid, header, lines = _located(grids(content), known)
    header, lines = as_first_given(header, _counted(lines, grid.hidden, hidden_rows))
    if len(header[1]) == 1 and not grid.tab:
        lines = [(number, _rejoined(cells)) for number, cells in lines]
    columns = _columns(header, known, given)
    headings = [_key(cell) for cell in header[1]]
    # Joined exports and printed reports repeat their header.
    lines = [line for line in lines if [_key(cell) for cell in line[1]] != headings]
    if not lines:
        raise UsageError(f"The sheet has nothing under its header in row {header[0]}; add rows.")
    if len(lines) > MAX_ROWS:
        raise UsageError(f"The sheet has over {MAX_ROWS:,} rows; split it.")
    _check_shape(lines, columns)
    for _, cells in lines:
        cells.extend([""] * (len(columns) - len(cells)))
    rows = [Row(number, [as_text(cell) for cell in cells], {}) for number, cells in lines]
    faults = [
        fault
        for column in columns
        for fault in _fill(rows, [cells[column.place] for _, cells in lines], column, dates)
        if not (allow_empty and fault[1] is None)
    ]
    if faults:
        raise UsageError(_refusal(faults))
    return Table(columns, rows)


def _key(cell: Cell) -> str:
    return "".join(words(as_text(cell)))


def _located(found: list[Grid], known: dict[str, Parameter]) -> tuple[Grid, Line, list[Line]]:
    """The header is the row that names most parameters. It also tells the separator."""
    headers = []
    for grid in found:
        scores = [
            (len({known[key].name for key in map(_key, cells) if key in known}), len(cells) > 1)
            for _, cells in grid.lines[:MAX_TITLE_ROWS]
        ]
        if scores and max(scores)[0]:
            headers.append((max(scores), grid, scores.index(max(scores))))
    if not headers:
        names = ", ".join(dict.fromkeys(quoted(each.name) for each in known.values()))
        raise UsageError(
            (found and found[0].fault)
            or f"No row of the sheet names a parameter; head its columns with any of {names}."
        )
    best = [each for each in headers if each[0] == max(score for score, _, _ in headers)]
    if len(tabs := [grid.tab for _, grid, _ in best if grid.tab]) > 1:
        raise UsageError(
            f"The tabs {quoted(tabs[0])} and {quoted(tabs[1])} both fit; hide all but one."
        )
    _, grid, place = best[0]
    if grid.fault:
        raise UsageError(grid.fault)
    return grid, grid.lines[place], grid.lines[place + 1 :]


def _counted(lines: list[Line], hidden: frozenset[int], choice: HiddenRows | None) -> list[Line]:
    """The rows that count. Only the user knows whether hidden ones do."""
    first = next((number for number, _ in lines if number in hidden), None)
    if first and not choice:
        raise UsageError(advise(f"Row {first} is hidden or filtered out", "choose_hidden_rows"))
    return [line for line in lines if choice == "run" or line[0] not in hidden]


def _rejoined(cells: list[Cell]) -> list[Cell]:
    """A file of one column shows no separator, so the comma of 1,50 is not quoted."""
    whole = ",".join(map(as_text, cells))
    return [whole] if len(cells) > 1 and is_number(whole.strip("€$£% ")) else cells


def _columns(header: Line, known: dict[str, Parameter], given: Collection[str]) -> list[Column]:
    number, cells = header
    columns = [Column(n, as_text(cell), known.get(_key(cell))) for n, cell in enumerate(cells)]
    filled: dict[str, Column] = {}
    for column in columns:
        if column.parameter is None:
            continue
        name = column.parameter.name
        if name in given:
            raise UsageError(advise(column.at(number), "drop_value"))
        if (first := filled.setdefault(name, column)) is not column:
            raise UsageError(
                f"{column.at(number)} names the same parameter as column "
                f"{column_letters(first.place)}; rename or remove one."
            )
    # A misspelt heading would send the demonstrated value in every row.
    unfilled = {key: each.name for key, each in known.items() if each.name not in {*filled, *given}}
    for column in columns:
        close = get_close_matches(_key(column.heading)[:100], unfilled, 1, _NEAR_MISS)
        if close and column.parameter is None:
            raise UsageError(
                advise(
                    f"{column.at(number)} is nearly the parameter {quoted(unfilled[close[0]])}",
                    "correct_heading",
                )
            )
    return columns


def _check_shape(lines: list[Line], columns: list[Column]) -> None:
    for number, cells in lines:
        if len(cells) > len(columns):
            raise UsageError(
                f"Row {number}, column {column_letters(len(cells) - 1)} has no heading; "
                "give it one, or put quotation marks around a value that holds the separator."
            )
    if total := total_cell(lines):
        raise UsageError(
            f"{columns[total[1]].at(total[0])} looks like a total; remove the row, or if it is a "
            "record, make it the first."
        )


def _fill(
    rows: list[Row], cells: list[Cell], column: Column, dates: DateOrder | None
) -> list[tuple[int, str | None, Column]]:
    """Gives each row its value of this column. A fault with no words is an empty cell."""
    if (parameter := column.parameter) is None:
        return []
    faults: list[tuple[int, str | None, Column]] = []
    is_spelt = parameter.kind in ("text", "choice")
    spell = speller(parameter.default or "", cells, dates) if is_spelt else as_text
    for row, cell in zip(rows, cells, strict=True):
        row.values[parameter.name] = ""
        if is_blank(cell) and not is_spelt:
            faults.append((row.number, "is empty; fill it in", column))
        elif is_blank(cell):
            faults += [(row.number, None, column)] if parameter.default != "" else []
        elif is_redacted(cell):
            faults.append((row.number, "was redacted; put the real value back", column))
        elif parameter.kind == "secret" and isinstance(cell, str):
            row.values[parameter.name] = cell
        else:
            try:
                row.values[parameter.name] = spell(cell)
            except UnclearError as error:
                cause = f"cannot be used: {error}"
                if isinstance(error, UnclearOrderError):
                    cause = advise(cause, "choose_date_order", end="")
                faults.append((row.number, cause, column))
    return faults


def _refusal(faults: list[tuple[int, str | None, Column]]) -> str:
    row, cause, column = min(faults, key=lambda fault: fault[0])
    cause = cause or advise("is empty", "allow_empty", end="")
    others = sorted({fault[0] for fault in faults} - {row})
    listed = ", ".join(map(str, others[:5])) + (" and more" if others[5:] else "")
    more = f" (see also row{'s' * (len(others) > 1)} {listed})" if others else ""
    return Message(f"{column.at(row)} {cause}{more}.", cause)
