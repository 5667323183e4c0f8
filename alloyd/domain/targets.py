"""An element's fingerprint, as `extension/page/target.js` describes it for capture and replay."""

from typing import Literal

from alloyd.domain.base import Frozen

Family = Literal["field", "list", "box", "file", "control", "text", "area"]
"""What can be done with an element: type, choose, tick, upload, click, only read, or drop into."""


class Record(Frozen):
    """The row, card or section that tells an element from those that look like it."""

    cells: tuple[str, ...] = ()
    key: str = ""
    """The cell that names the record."""
    column: str = ""
    """The table heading above the key."""
    columns: tuple[str, ...] | None = None
    """The headings above all of its cells. None: they were not recorded."""
    shape: str = ""
    """The record's tag and first class, to know a record that has no siblings left."""


class Frame(Frozen):
    url: str
    title: str = ""


class Target(Frozen):
    tag: str
    family: Family = "control"
    role: str = ""
    name: str = ""
    """What a person would call it: its accessible name, or its text."""
    parts: tuple[str, ...] = ()
    """Its separate pieces of text, where it has several, as a search result does."""
    label: str = ""
    """The text that introduces it: a label, a table heading or the term before it."""
    column: str = ""
    """The table heading above it."""
    attributes: dict[str, str] = {}
    classes: tuple[str, ...] = ()
    near: str = ""
    section: str = ""
    """The heading, legend or dialog that it stands under."""
    region: str = ""
    """The landmark around it: nav, header, footer, dialog, form or main."""
    path: str = ""
    box: tuple[int, int, int, int] = (0, 0, 0, 0)
    within: Record | None = None
    frame: Frame | None = None
    alike: int = 1
    """How many elements looked the same, itself included."""
    rank: int | None = None
    """Its place, from 0, when it is an item of a list of results or options."""
    rivals: tuple[str, ...] = ()
    """Names of the controls beside it, which it must never be mistaken for."""
    options: tuple[str, ...] = ()
    """The labels that a short native list offers."""
    opens: bool = False
    """It opens a menu, tab or section."""
    banner: bool = False
    """It belongs to a consent or promotion overlay, which is there only sometimes."""
    selectors: tuple[tuple[str, ...], ...] = ()
    """Only for an imported element that Alloy has not seen: chains from an ancestor down to it.

    Of a candidate on the page, those of them that lead to it alone.
    """
    group: str = ""
    """The name of the list, menu or set of buttons that it is a choice in."""
    place: int | None = None
    """Which of its record's wordless controls it is, from 0."""
    day: str = ""
    """For a calendar's cell, its ISO date."""
    pages: bool = False
    """It brings another page of a list."""
