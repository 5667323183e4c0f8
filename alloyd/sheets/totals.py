"""Finds a row that sums up others, which must not be run as a record."""

import re
from collections import defaultdict
from decimal import Decimal

from alloyd.parsing.meaning import words
from alloyd.parsing.numbers import numbers_in
from alloyd.parsing.words import TOTAL_QUALIFIERS, TOTALS
from alloyd.sheets.cells import as_text
from alloyd.sheets.grid import Line, is_blank

_WORD = re.compile(r"(?!EUR|USD|GBP|CHF)\b[^\W\d]")
_MAX_LENGTH = 60


def total_cell(lines: list[Line]) -> tuple[int, int] | None:
    """The row's number and the column's place of the first cell that shows a row to be a total.

    A label such as "Subtotal" is enough. One that may be a name, such as "Total Wine", or no
    label at all, counts only beside the sum of the rows above.
    """
    sums: dict[int, Decimal] = defaultdict(Decimal)
    leftmost = next(place for place, cell in enumerate(lines[0][1]) if not is_blank(cell))
    for count, (number, cells) in enumerate(lines):
        filled = {p: as_text(c)[:_MAX_LENGTH] for p, c in enumerate(cells) if not is_blank(c)}
        labels = {p: words(text) for p, text in filled.items() if _WORD.search(text)}
        first = min(filled)
        if count and _is_label(labels.get(first, [])):
            return number, first
        named = [place for place, label in labels.items() if TOTALS.intersection(label)]
        is_bare = count > 1 and not labels and first > leftmost
        for place, text in filled.items():
            amounts = set() if place in labels else numbers_in(text)
            if (named or is_bare) and sums[place] and sums[place] in amounts:
                return number, named[0] if named else place
            sums[place] += max(amounts, default=0)
    return None


def _is_label(label: list[str]) -> bool:
    rest = {word for word in label if not word.isdigit()} - TOTAL_QUALIFIERS
    return bool(rest) and rest <= TOTALS
