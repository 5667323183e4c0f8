"""Writes a new date, time or number as the demonstrated value was written. It never guesses."""

import re
import unicodedata

from alloyd.parsing.date_spelling import respell_date
from alloyd.parsing.hints import Hints
from alloyd.parsing.number_spelling import respell_number

_MAX_LENGTH = 60
"""Longer text is neither a date nor a number."""


def respell(new: str, shown: str, hints: Hints | None = None) -> str:
    """`new` in the format of `shown`, or as it is unless both are dates, times or numbers.

    Raises UnclearError where the result would be a guess, or would lose a part of `new`.
    """
    hints = hints or Hints()
    text, model = (unicodedata.normalize("NFKC", each).strip() for each in (new, shown))
    if not text or max(len(text), len(model)) > _MAX_LENGTH or "\n" in text:
        return new
    if text == model and not hints.order:
        return new
    text = re.sub(" +", " ", text).replace("\u2212", "-")
    written = respell_date(text, model, hints)
    return written or respell_number(text, model, hints) or new
