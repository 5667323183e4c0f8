"""When a node runs, and how often: conditions and loops."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from alloyd.domain.base import Frozen

MOST_ROWS = 5000
Test = Literal[
    "is", "is not", "contains", "does not contain", "is below", "is at most", "is above",
    "is at least", "is before", "is after",
]  # fmt: skip


class Condition(Frozen):
    subject: str | None = None
    """A parameter, an output or, in a loop, a column of the row. None: the page's text."""
    test: Test
    value: Annotated[str, StringConstraints(max_length=500)]

    def words(self) -> str:
        subject = "the page" if self.subject is None else f"‹{self.subject}›"
        return f"{subject} {self.test} “{self.value}”"


class Loop(Frozen):
    """The node's steps, from the first that names `item`, are done for each row of a list."""

    item: str
    """The output that holds the name of the current row."""
    table: str
    """The output that holds a line for each row, as CSV."""
    limit: Annotated[int, Field(ge=1, le=MOST_ROWS)] = 200
    """The most rows that are looked at. A run says so if the list had more."""
