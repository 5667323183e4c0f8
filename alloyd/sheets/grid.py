"""A file's cells, before anything is known about what they mean."""

import csv
import io
import json
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

from alloyd.errors import UsageError

MAX_MB = 5
MAX_UNPACKED_MB = 50
MAX_ROWS = 10_000
MAX_COLUMNS = 100
MAX_TITLE_ROWS = 30
_MAX_CELLS = 3_000_000
"""Empty ones included: a small workbook can claim billions."""
_SEPARATORS = ",;\t|"
_OLD_OR_LOCKED_WORKBOOK = b"\xd0\xcf\x11\xe0"

Cell = str | Decimal | date | time | timedelta
Line = tuple[int, list[Cell]]
"""A row that is not empty, with the number that a spreadsheet shows beside it."""


@dataclass(frozen=True)
class Grid:
    lines: list[Line]
    tab: str | None = None
    fault: str | None = None
    """Why it could not be read to its end. That matters only if this grid is the table."""


def grids(content: bytes) -> list[Grid]:
    """Each visible tab of a workbook, or text as each separator would divide it."""
    if len(content) > MAX_MB * 2**20:
        raise UsageError(f"The sheet is over {MAX_MB} MB; split it.")
    if content.startswith(_OLD_OR_LOCKED_WORKBOOK):
        raise UsageError("The sheet is an old .xls or has a password; save it as plain .xlsx.")
    if content.startswith(b"PK\x03\x04"):
        return _tabs(content)
    try:
        text = content.decode(json.detect_encoding(content)).encode().decode()
    except UnicodeError:
        text = content.decode(errors="replace")
        line = text.count("\n", 0, text.find("\ufffd")) + 1
        raise UsageError(
            f"Row {line} of the sheet is not UTF-8 text; save it as “CSV UTF-8” or .xlsx."
        ) from None
    return [_grid(_divided(text, each)) for each in _SEPARATORS if each == "," or each in text]


def column_letters(place: int) -> str:
    """0 is A."""
    before, last = divmod(place, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def is_blank(cell: Cell) -> bool:
    return isinstance(cell, str) and not cell.strip()


def _divided(text: str, separator: str) -> Iterator[list[Cell]]:
    # Spaces after a closing quote would otherwise count as a broken quote.
    text = re.sub(
        rf'(?<!")((?:"")*") +(?={re.escape(separator)}|\r|$)', r"\1", text, flags=re.MULTILINE
    )
    file = io.StringIO(text, newline="")
    for row in csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True):
        yield list(row)


def _grid(rows: Iterable[list[Cell]], tab: str | None = None) -> Grid:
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
    return Grid(lines, tab)


def _tabs(content: bytes) -> list[Grid]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            # zipfile never gives more of a member than its stated size.
            unpacked = sum(each.file_size for each in archive.infolist())
        if unpacked <= MAX_UNPACKED_MB * 2**20:
            with warnings.catch_warnings(action="ignore"):
                book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
                shown = [each for each in book.worksheets if each.sheet_state == "visible"]
                return [_grid(_rows(each), each.title) for each in shown]
    except Exception:  # noqa: BLE001 - openpyxl passes on whatever its parsers raise
        raise UsageError("The sheet is not a sound .xlsx file; save it as .xlsx or CSV.") from None
    raise UsageError(f"The sheet unpacks to over {MAX_UNPACKED_MB} MB; split it, or save as CSV.")


def _rows(tab: Any) -> Iterator[list[Cell]]:
    # Some programs state a wrong size, which would cut the table short.
    tab.reset_dimensions()
    for row in tab.iter_rows():
        yield ["" if cell.value is None else _cell(cell.value, cell.number_format) for cell in row]


def _cell(value: Cell | float, look: str) -> Cell:
    """A number keeps the zeros that its format shows, and loses no digit that it hides."""
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, int | float):
        return value
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    if look.endswith("%"):
        return f"{(number * 100).normalize():f}%"
    if re.fullmatch(r"0[0\\ -]*0", look) and number == int(number) and number >= 0:
        digits = str(int(number)).zfill(look.count("0"))
        rest = iter(digits)
        spaced = re.sub("0", lambda _: next(rest), look.replace("\\", ""))
        return spaced if len(digits) == look.count("0") else digits
    if decimals := re.search(r"0\.(0+)", look):
        padded = Decimal(f"{number:.{len(decimals[1])}f}")
        return padded if padded == number else number
    return number
