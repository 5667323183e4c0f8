"""When a node runs, and how often: conditions and loops."""

from collections.abc import Callable
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints

from alloyd.domain.base import Frozen

MAX_ROWS = 5000
USUAL_CHANGED_ROWS = 200
"""The limit of a new loop that changes something."""
ColumnName = Annotated[str, StringConstraints(max_length=200, strip_whitespace=True)]
ConditionTest = Literal[
    "is", "is not", "contains", "does not contain", "is below", "is at most", "is above",
    "is at least", "is before", "is after",
]  # fmt: skip


class Comparison(Frozen):
    subject: str | None = None
    """A parameter, an output or, in a loop, a column of the row. None: the page's text."""
    test: ConditionTest
    value: Annotated[str, StringConstraints(max_length=500)]


class Condition(Comparison):
    """A test that holds if its own comparison does, or any of its alternatives."""

    alternatives: Annotated[tuple[Comparison, ...], Field(max_length=100)] = ()
    is_literal: bool = False
    """An "and" or "or" in the value is known to be part of that value."""

    def comparisons(self) -> list["Condition"]:
        """Its own and its alternatives, each as a condition by itself."""
        return [
            Condition(subject=c.subject, test=c.test, value=c.value, is_literal=self.is_literal)
            for c in (self, *self.alternatives)
        ]

    def with_subjects(self, rename: Callable[[str], str]) -> Self:
        alternatives = (c.but(subject=c.subject and rename(c.subject)) for c in self.alternatives)
        subject = self.subject and rename(self.subject)
        return self.but(subject=subject, alternatives=tuple(alternatives))

    def with_values(self, swap: Callable[[str], str]) -> Self:
        alternatives = (c.but(value=swap(c.value)) for c in self.alternatives)
        return self.but(value=swap(self.value), alternatives=tuple(alternatives))

    def words(self) -> str:
        return " or ".join(
            f"{'the page' if c.subject is None else f'‹{c.subject}›'} {c.test} “{c.value}”"
            for c in self.comparisons()
        )


class Conjunction(Condition):
    """A condition as it is written, with those that "and" joins to it. A node keeps them apart."""

    also: Annotated[tuple[Condition, ...], Field(max_length=100)] = ()

    def conditions(self) -> list[Condition]:
        return [Condition(**{name: value for name, value in self if name != "also"}), *self.also]


class Loop(Frozen):
    """The node's steps, from the first that names `item`, are done for each row of a list."""

    item: str
    """The output that holds the name of the current row."""
    table: str
    """The output that holds a line for each row, as CSV."""
    limit: Annotated[int, Field(ge=1, le=MAX_ROWS)] = 200
    """The most rows that are worked on. A run fails if the list has more."""
    only_new: bool = False
    """It passes the rows that an earlier run has done."""
    columns: dict[ColumnName, ColumnName] = {}
    """New names for the table's columns, by their own. An empty name drops the column."""
    together: bool = False
    """The first step ticks each row, and the rest send the ticked rows at once."""
    inner: str | None = None
    """The id of the step that reads a list on the row's own page, which is taken whole."""

    def words(self) -> str:
        rows = "every new row" if self.only_new else "every row"
        return f"{rows}{' together' * self.together}, up to {self.limit}"
