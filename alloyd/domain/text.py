"""Text made of literals and typed references. Never a template, so `{now}` stays as typed."""

from collections.abc import Callable, Iterator, Mapping
from typing import Literal

from alloyd.domain.base import Frozen


class Ref(Frozen):
    kind: Literal["parameter", "output"]
    name: str


Text = tuple[str | Ref, ...]
Values = Mapping[str, str]
"""Parameters and outputs by name. A workflow never gives one name to both."""


def render(text: Text, values: Values, escape: Callable[[str], str] = str) -> str:
    """The text with its references filled in. Raises KeyError for one that has no value."""
    return "".join(part if isinstance(part, str) else escape(values[part.name]) for part in text)


def outline(text: Text) -> str:
    """The text for display, with each reference shown as ‹name›."""
    return "".join(part if isinstance(part, str) else f"‹{part.name}›" for part in text)


def references(text: Text) -> list[Ref]:
    return [part for part in text if isinstance(part, Ref)]


def texts_in(value: object) -> Iterator[str]:
    """Every string in a dumped model, however deeply nested."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from texts_in(each)
