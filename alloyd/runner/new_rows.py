"""Tells the rows that earlier runs have done from the new ones."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from alloyd.browser.rows import ListRow
from alloyd.domain.lists import RowState


class RowMemory(Protocol):
    """What a workflow's loops have done, across runs. A loop is known by its table's name."""

    def digest(self, text: str) -> str: ...

    async def recall(self, loop: str) -> set[str]:
        """The digests of the rows that are done, or whose change may have been made."""

    async def note(self, loop: str, digests: Iterable[str], state: RowState) -> None: ...

    async def confirm(self) -> None:
        """Called when the run has succeeded: the rows that it only read are done."""


@dataclass(frozen=True, slots=True)
class RowMarks:
    """Three digests by which a later run may know a row, although its other cells change."""

    whole: str
    name: str
    link: str
    """Empty if its name is no link."""

    @classmethod
    def of(cls, row: ListRow, memory: RowMemory) -> "RowMarks":
        # A link's query may carry a session or a position, so the name goes with its path alone.
        name = repr(("name", row.key, row.link.partition("?")[0]))
        link = row.link and memory.digest(repr(("link", row.link)))
        return cls(memory.digest(repr((row.link, row.texts))), memory.digest(name), link)

    def digests(self) -> list[str]:
        return [each for each in (self.whole, self.name, self.link) if each]


def are_new(rows: Sequence[RowMarks], done: set[str]) -> list[bool]:
    """For each row, whether it is new. A name or link that two rows share tells nothing."""
    uses = Counter(digest for row in rows for digest in (row.name, row.link))
    return [
        row.whole not in done
        and not any(each in done and uses[each] == 1 for each in (row.name, row.link))
        for row in rows
    ]
