"""Reads a loop's whole list before any row is worked on, and names its columns."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from contextlib import aclosing
from dataclasses import dataclass, field

from alloyd.browser.guards.masking import shown_texts
from alloyd.browser.rows import ListReader, ListRow
from alloyd.browser.tab import Tab
from alloyd.domain.flow import MAX_ROWS
from alloyd.runner.context import RunContext
from alloyd.runner.new_rows import RowMarks, RowMemory

Identity = tuple[str, ...]
"""A row's name, followed by all of its texts if another row has that name too."""


@dataclass(frozen=True, slots=True)
class SurveyedRow:
    key: str
    link: str
    texts: tuple[str, ...]
    values: dict[str, str]
    """By column, as the page names it."""
    marks: RowMarks | None


@dataclass
class Survey:
    rows: list[SurveyedRow] = field(default_factory=list)
    shortfall: str | None = None
    """Why these are not all the rows, as a clause."""
    _names: dict[tuple[str, bool], str] = field(default_factory=dict)
    """The columns' names, by a cell's slot and whether it is the column of that cell's links."""
    _order: list[str] = field(default_factory=list)
    _keys: Counter[str] = field(default_factory=Counter)

    async def read(self, reader: ListReader, tab: Tab, scope: RunContext) -> None:
        texts: list[str] = []

        async def on_page(has_grown: bool) -> None:
            """A page that only grows is searched for secrets once, when it is at its longest."""
            latest = await shown_texts(tab.page)
            if not (has_grown and sum(map(len, latest)) > sum(map(len, texts))):
                scope.note_secrets_in(texts)
            texts[:] = latest

        try:
            await self._read(reader, on_page, scope.inputs.done_rows)
        finally:
            scope.note_secrets_in(texts)

    async def _read(
        self,
        reader: ListReader,
        on_page: Callable[[bool], Awaitable[None]],
        memory: RowMemory | None,
    ) -> None:
        async with aclosing(reader.walk(on_page)) as rows:
            async for row in rows:
                if len(self.rows) == MAX_ROWS:
                    self.shortfall = (
                        f"the list has more than the {MAX_ROWS:,} rows that Alloy reads"
                    )
                    return
                marks = RowMarks.of(row, memory) if memory else None
                self.rows.append(
                    SurveyedRow(row.key, row.link, row.texts, self._values(row), marks)
                )
                self._keys[row.key] += 1
        if reader.shortfall:
            self.shortfall = f"Alloy saw {len(self.rows):,} rows, but {reader.shortfall}"

    def columns(self) -> list[str]:
        """Each column with a heading or a value, followed by that of its links if it has any."""
        names = (
            self._names.get((slot, is_link)) for slot in self._order for is_link in (False, True)
        )
        return [name for name in names if name]

    def identity(self, row: ListRow | SurveyedRow) -> Identity:
        return (row.key, *row.texts) if self._keys[row.key] > 1 else (row.key,)

    def _values(self, row: ListRow) -> dict[str, str]:
        values, place = {}, 0
        for number, cell in enumerate(row.cells, 1):
            if cell.slot not in self._order:
                self._order.insert(place, cell.slot)
            place = self._order.index(cell.slot) + 1
            if cell.text or cell.column:
                name = self._name((cell.slot, False), cell.column or f"Column {number}")
                values[name] = cell.text
                if cell.link:
                    values[self._name((cell.slot, True), f"{name} link")] = cell.link
        return values

    def _name(self, column: tuple[str, bool], wanted: str) -> str:
        if column not in self._names:
            self._names[column] = unused(wanted, self._names.values())
        return self._names[column]


def unused(wanted: str, names: Iterable[str]) -> str:
    """The name, numbered if it is one of those already."""
    taken = {name.casefold() for name in names}
    tries = (wanted, *(f"{wanted} {number}" for number in range(2, len(taken) + 3)))
    return next(name for name in tries if name.casefold() not in taken)
