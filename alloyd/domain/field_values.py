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
    pattern, rest, order = "", shown, []
    places = {item: found.start() for item in shown_items if (found := whole(item).search(shown))}
    for item in sorted(places, key=places.__getitem__):
        glue, _, rest = rest.partition(item)
        pattern += re.escape(glue) + "(.+?)"
        order.append(item)
    match = re.fullmatch(pattern + re.escape(rest), value)
    if not match or len(order) != len(shown_items):
        return None
    return [match[order.index(item) + 1] for item in shown_items]


def shows(content: str, texts: Sequence[str], value: str, items: Sequence[str]) -> bool:
    """Whether a widget's input, or its other texts, hold the value or else each of its items."""
    if holds(content, value) or holds(" ".join(texts), value):
        return True
    pieces = [content, *texts]
    pieces += [part for each in pieces if len(items) > 1 for part in re.split(r"[,;]", each)]
    folded = {plain(each).casefold() for each in pieces}
    return bool(items) and all(plain(each).casefold() in folded for each in items)
