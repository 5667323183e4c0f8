"""Tables that are safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

_PLAIN_NUMBER = re.compile(r"[+-]?[\d.,]+")


def inert(cell: str) -> str:
    """A spreadsheet would run a cell that begins like a formula. An apostrophe keeps it text."""
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if is_formula and not _PLAIN_NUMBER.fullmatch(cell) else cell


def as_csv(columns: Sequence[str], lines: Iterable[Mapping[str, str]]) -> str:
    text = io.StringIO()
    rows = [columns, *([line.get(name, "") for name in columns] for line in lines)]
    csv.writer(text, lineterminator="\n").writerows(map(inert, row) for row in rows)
    return text.getvalue()
