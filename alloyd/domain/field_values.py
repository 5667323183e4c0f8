"""The value that a widget is set to: its items, and whether the widget shows them."""

import re
from collections.abc import Sequence

from alloyd.parsing.meaning import holds, plain, whole


def joined(items: Sequence[str]) -> str:
    """Several options as one value."""
    return ("\n" if any("," in each for each in items) else ", ").join(items)


def items_of(value: str, shown: str, shown_items: Sequence[str]) -> list[str] | None:
    """Splits a value as the demonstrated one was split into the things that were clicked.

    None if it has another shape, such as a time of day that nobody clicked.
    """
    if shown == joined(shown_items):
        mark = "\n" if "\n" in value + shown or len(shown_items) == 1 else ","
        return [each.strip() for each in value.split(mark) if each.strip()]
    spans: list[tuple[int, int]] = []
    for item in shown_items:
        # An hour may be the same number as its day or its minutes.
        found = (each.span() for each in whole(item).finditer(shown))
        free = (s for s in found if all(s[1] <= start or end <= s[0] for start, end in spans))
        if (span := next(free, None)) is None:
            return None
        spans.append(span)
    pattern, done = "", 0
    for start, end in sorted(spans):
        is_number = shown[start:end].isdigit()
        pattern += re.escape(shown[done:start]) + (r"(\d+)" if is_number else "(.+?)")
        done = end
    match = re.fullmatch(pattern + re.escape(shown[done:]), value)
    return [match[sorted(spans).index(span) + 1] for span in spans] if match else None


def shows(content: str, texts: Sequence[str], value: str, items: Sequence[str]) -> bool:
    """Whether a widget's input, or its other texts, hold the value or else each of its items."""
    if holds(content, value) or holds(" ".join(texts), value):
        return True
    pieces = [content, *texts]
    pieces += [part for each in pieces if len(items) > 1 for part in re.split(r"[,;]", each)]
    folded = {plain(each).casefold() for each in pieces}
    return bool(items) and all(plain(each).casefold() in folded for each in items)
