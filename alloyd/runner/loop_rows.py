"""Does a loop's steps for one row, or for rows that are ticked and then sent together."""

import hashlib
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence

from alloyd.browser.errors import AmbiguousError, ElementNotFoundError, EmptyError, StopError
from alloyd.browser.query import query_for, renamed_by
from alloyd.browser.rows import ListReader
from alloyd.domain.flow import Condition
from alloyd.domain.lists import RowState
from alloyd.domain.steps import Expect, Pin, Step
from alloyd.domain.text import Ref
from alloyd.domain.wording import step_words
from alloyd.parsing.meaning import words
from alloyd.remedies import Message
from alloyd.runner.conditions import Conditions
from alloyd.runner.loop_table import TableLine
from alloyd.runner.replay import Replay
from alloyd.runner.row_page import is_page_of
from alloyd.runner.survey import Identity, Survey, SurveyedRow

Perform = Callable[[Replay, Sequence[Step], Conditions], Awaitable[tuple[Step, StopError] | None]]
"""Does steps in order, and gives the one at which it stopped."""


class RowWorker:
    def __init__(self, replay: Replay, perform: Perform, survey: Survey) -> None:
        node = replay.node
        assert node.loop
        self._replay, self._perform, self._survey = replay, perform, survey
        self._node, self._loop, self._body, self._scope = node, node.loop, node.body(), replay.scope
        self._done: set[str] = set()
        self._renamed = dict(self._scope.renamed)
        self.blanks: Counter[str] = Counter()
        """By output, how many rows' own pages did not have it."""
        self.changes = any(step.commits for step in self._body)

    def outputs(self) -> list[str]:
        """What the steps read, beyond the cells of a list."""
        steps = (s for s in self._body if not (self._reads_cell(s) or s.id == self._loop.inner))
        return [name for step in steps for name in step.outputs()]

    def only_copies(self) -> bool:
        """Whether the list itself gives all that the steps read and the conditions test."""
        return all(map(self._reads_cell, self._body)) and all(map(self._is_listed, self._node.when))

    def may_open_links(self) -> bool:
        """Whether the steps only click the row, and read the page that this leads to."""
        first, *rest = self._body
        return (
            first.kind == "click"
            and not self.changes
            and not self._loop.together
            and not any(map(self._is_on_row, rest))
        )

    def was_sent(self, identity: Identity) -> bool:
        """Whether the run that this one resumes has made all of the row's changes."""
        made = self._scope.inputs.earlier.commits
        return self.changes and all(
            any(each.startswith(f"{step.id}@") and _digest(identity) in each for each in made)
            for step in self._body
            if step.commits
        )

    async def test(self, line: TableLine, language: str) -> StopError | None:
        """Tests the conditions that need only the row's cells, without going to the row."""
        known = [each for each in self._node.when if self._loop.together or self._is_listed(each)]
        if not known:
            return None
        try:
            await Conditions(self._replay, known, self._cells(line), language).check(None)
        except StopError as stop:
            return stop
        return None

    async def do(
        self, group: Mapping[Identity, list[TableLine]], language: str, *, by_link: bool = False
    ) -> StopError | None:
        """Gives why it stopped, if it did. What it read is put on the rows' lines.

        With `by_link`, the row's link is opened in place of the click on it.
        """
        scope, lines = self._scope, [line for each in group.values() for line in each]
        for name in (name for step in self._body for name in step.outputs()):
            scope.values.pop(name, None)
        scope.values[self._loop.item] = lines[-1].row.key
        scope.renamed = dict(self._renamed)
        steps = self._steps_for(list(group))
        if by_link:
            steps[0] = self._opening(steps[0], lines[0].row)
        replay = Replay(self._node, scope, self._replay.tabs)
        pending = [] if self._loop.together else list(self._node.when)
        conditions = Conditions(replay, pending, self._cells(lines[0]), language)
        conditions.before_change = lambda: self.note(lines, "sent")
        stop: StopError | None = None
        try:
            stop = await self._steps(replay, steps, conditions, lines)
        finally:
            self._replay.sent |= replay.sent
            is_refused = stop is not None and stop.status == "failed" and len(replay.sent) == 1
            if self.changes and (is_refused or not replay.sent):
                await self.note(lines, "undone")
        for line in lines:
            line.read = replay.outputs
        return stop

    async def recall(self) -> set[str]:
        """The digests of the rows that earlier runs have done."""
        if memory := self._scope.inputs.done_rows:
            self._done = await memory.recall(self._loop.table)
        return self._done

    async def note(self, lines: Iterable[TableLine], state: RowState) -> None:
        marks = (line.row.marks for line in lines)
        digests = (e for each in marks if each for e in each.digests() if e not in self._done)
        if memory := self._scope.inputs.done_rows:
            await memory.note(self._loop.table, digests, state)

    async def _steps(
        self, replay: Replay, steps: list[Step], conditions: Conditions, lines: list[TableLine]
    ) -> StopError | None:
        ids = [step.id.partition("@")[0] for step in steps]
        split = ids.index(self._loop.inner) if self._loop.inner in ids else len(steps)
        stopped = await self._perform_for(lines[0].row, replay, steps[:split], conditions)
        if not stopped and steps[split:]:
            stopped = await self._read_inner(steps[split], lines) or await self._perform_for(
                lines[0].row, replay, steps[split + 1 :], conditions
            )
        if stopped is None or stopped[1].status == "skipped":
            return stopped and stopped[1]
        step, stop = stopped
        said = f"{step_words(step, self._scope.values)}: {stop}"
        return StopError(Message(said, stop), stop.status)

    async def _perform_for(
        self, row: SurveyedRow, replay: Replay, steps: list[Step], conditions: Conditions
    ) -> tuple[Step, StopError] | None:
        """Does the steps. A value that the row's own page does not have is left empty."""
        while (stopped := await self._perform(replay, steps, conditions)) and await self._is_blank(
            row, *stopped
        ):
            name, steps = stopped[0].saves or "", steps[steps.index(stopped[0]) + 1 :]
            self._scope.values[name] = replay.outputs[name] = ""
            self.blanks[name] += 1
            if not steps:
                try:
                    await conditions.check(None)
                except StopError as stop:
                    return stopped[0], stop
        return stopped

    async def _is_blank(self, row: SurveyedRow, step: Step, stop: StopError) -> bool:
        is_absent = isinstance(stop, EmptyError | ElementNotFoundError)
        if step.kind != "read" or not is_absent or isinstance(stop, AmbiguousError):
            return False
        # A later step would enter the empty value, or look for it.
        is_used = any(ref.name == step.saves for each in self._body for ref in each.references())
        is_on_list = self._is_on_row(step) or self._body[0].kind == "read"
        if is_used or (is_on_list and not isinstance(stop, EmptyError)):
            return False
        return await is_page_of(row, await self._replay.tabs.of(self._node, step), step.site)

    def _opening(self, click: Step, row: SurveyedRow) -> Step:
        """A step that opens the row's link. Later steps learn the row's name, as from the click."""
        assert click.aim
        shown = click.aim.target
        found = shown.but(within=shown.within and shown.within.but(cells=row.texts))
        self._scope.renamed |= renamed_by(query_for(click, click.aim, self._scope.values), found)
        return click.but(kind="navigate", aim=None, value=(row.link,), expect=Expect())

    async def _read_inner(
        self, step: Step, lines: list[TableLine]
    ) -> tuple[Step, StopError] | None:
        assert step.aim
        inner, tab = Survey(), await self._replay.tabs.of(self._node, step)
        try:
            await inner.read(ListReader(tab, step.aim, step.site), tab, self._scope)
        except StopError as stop:
            return step, stop
        if not inner.rows and not await is_page_of(lines[0].row, tab, step.site):
            return step, StopError("the page has no such list, and does not seem to be the row's")
        for line in lines:
            line.inner = inner
        return (step, StopError(inner.shortfall)) if inner.shortfall else None

    def _steps_for(self, rows: list[Identity]) -> list[Step]:
        """A step's id names its rows, so that a resumed run knows which have been changed."""
        first, *rest = self._body
        ticks = [self._aimed(first, row).but(id=f"{first.id}@{_digest(row)}") for row in rows]
        digests = "+".join(map(_digest, rows))
        return [*ticks, *(self._aimed(e, rows[-1]).but(id=f"{e.id}@{digests}") for e in rest)]

    def _aimed(self, step: Step, row: Identity) -> Step:
        if not (aim := step.aim) or not self._is_on_row(step):
            return step
        if self._loop.together:
            item = (Ref(kind="output", name=self._loop.item),)

            def named(pin: Pin) -> Pin:
                return pin.but(text=row[:1]) if pin.text == item else pin

            aim = aim.but(name=aim.name and named(aim.name), row=tuple(map(named, aim.row)))
        return step.but(aim=aim.but(row=(*aim.row, *(Pin(text=(cell,)) for cell in row[1:]))))

    def _is_on_row(self, step: Step) -> bool:
        shown = self._body[0].aim
        record = step.aim.target.within if step.aim else None
        return step is self._body[0] or bool(record and shown and record == shown.target.within)

    def _reads_cell(self, step: Step) -> bool:
        is_whole = not any(each.strip() for each in step.around)
        return step.kind == "read" and is_whole and self._is_on_row(step)

    def _cells(self, line: TableLine) -> dict[str, str]:
        """The row's values, by each name that a condition may use."""
        values = dict.fromkeys(self._survey.columns(), "") | line.row.values
        named = {old.casefold(): new for old, new in self._loop.columns.items() if new}
        renamed = {named[old.casefold()]: v for old, v in values.items() if old.casefold() in named}
        return renamed | values | renamed | {self._loop.item: line.row.key}

    def _is_listed(self, condition: Condition) -> bool:
        names = (*self._survey.columns(), *self._loop.columns.values(), self._loop.item)
        known = [words(name) for name in names]
        return all(c.subject and words(c.subject) in known for c in condition.comparisons())


def _digest(row: Identity) -> str:
    return hashlib.sha256(repr(row).encode()).hexdigest()[:12]
