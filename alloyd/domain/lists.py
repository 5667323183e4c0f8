"""What a loop finds in its list, and what it remembers of the rows that it has done."""

from typing import Literal

from alloyd.domain.base import Frozen

RowState = Literal["done", "read", "sent", "undone"]
"""`read`: it is done if the run succeeds, since a later node may have to pass it on.
`sent`: a change was about to be sent for it. `undone` takes that back."""


class RowsListed(Frozen):
    """A loop has read its list, and has changed nothing yet."""

    node: str
    total: int
    """How many rows the list has."""
    count: int
    """How many of them it will work on."""
    names: tuple[str, ...] = ()
    """Those of the rows that it will change."""
    sample: str = ""
    """The list's first rows as CSV, with the columns as the page names them."""


class RowsNoted(Frozen):
    """Rows that a run has done, known only by keyed hashes."""

    run: str
    state: RowState
    digests: tuple[str, ...]


EVENTS = (RowsListed, RowsNoted)
