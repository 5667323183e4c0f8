"""Does a node's body once for each row of a list.

The whole list is read first. So a row that the work removes, renames or moves is neither skipped
nor done twice, and a row that it adds is left alone.
"""

from collections import Counter
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field

from alloyd.browser.errors import StopError, StopStatus, StuckError
from alloyd.browser.launching.session import go_to
from alloyd.browser.rows import ListReader, ListRow
from alloyd.domain.destinations import file_name
from alloyd.domain.lists import RowsListed
from alloyd.domain.runs import RowFinished
from alloyd.domain.traffic import origin
from alloyd.domain.wording import quoted
from alloyd.remedies import Message
from alloyd.runner.loop_rows import Perform, RowWorker
from alloyd.runner.loop_table import TableLine, table_csv
from alloyd.runner.new_rows import are_new
from alloyd.runner.replay import Replay
from alloyd.runner.survey import Identity, Survey

MAX_FAILURES_IN_A_ROW = 5
SAMPLE_ROWS = 20
REHEARSED_ROWS = 3
MAX_ALL_BLANK = 2
"""Of a longer list, more rows than this that all lack a value show that their page has changed."""
Todo = dict[Identity, list[TableLine]]
"""Rows that are alike in every cell share an entry."""


@dataclass
class LoopRunner:
    replay: Replay
    perform: Perform
    _survey: Survey = field(default_factory=Survey)
    _lines: list[TableLine] = field(default_factory=list)
    _opened: set[Identity] = field(default_factory=set)
    """The rows whose links have been tried."""
    _failures: int = 0
    _stops: list[StopError] = field(default_factory=list)

    def __post_init__(self) -> None:
        node = self.replay.node
        assert node.loop
        self._loop, self._scope = node.loop, self.replay.scope
        self._watchdog = self.replay.tabs.watchdogs[node.id]
        self._worker = RowWorker(self.replay, self.perform, self._survey)

    async def run(self) -> None:
        """Does every row, and raises StopError unless the list was whole and no row went wrong."""
        first = self.replay.node.body()[0]
        assert first.aim
        self._tab = await self.replay.tabs.of(self.replay.node, first)
        self._reader = ListReader(self._tab, first.aim, first.site)
        await self._reader.rows()
        first_page = self._tab.page.url
        await self._survey.read(self._reader, self._tab, self._scope)
        found, only_copies = self._sample(), self._worker.only_copies()
        shortfall = await self._choose_rows()
        stops = await self._test_rows()
        due = [line for line, stop in zip(self._lines, stops, strict=True) if not stop]
        names = tuple(self._scope.safe(line.row.key) for line in due if self._worker.changes)
        await self._scope.report(found.but(count=len(due), names=names))
        if shortfall and self._worker.changes:
            raise StopError(f"nothing was changed, because {shortfall}")
        try:
            async with self._watchdog.guard():
                for line, stop in zip(self._lines, stops, strict=True):
                    # A row that is only copied gets no event, so a long list does not fill the log.
                    if stop and (self._worker.changes or stop.status != "skipped"):
                        await self._end([line], stop)
                    elif stop or only_copies:
                        line.end = self._ending(line, stop)
                if not only_copies:
                    await self._work(due, first_page)
        except StuckError as stuck:
            raise StopError(str(stuck), self._worst()) from None
        finally:
            self._keep_table()
        self._sum_up(shortfall)
        if not self._worker.changes:
            kept = (each for each in due if each.end and each.end.status == "succeeded")
            await self._worker.note(kept, "read")

    def _sample(self) -> RowsListed:
        rows, columns = self._survey.rows, self._survey.columns()
        first = [TableLine(row) for row in rows[:SAMPLE_ROWS]]
        sample = table_csv(first, columns, (), {}, self._scope.safe, has_outcomes=False)
        return RowsListed(node=self.replay.node.id, total=len(rows), count=0, sample=sample)

    async def _choose_rows(self) -> str | None:
        """Takes the rows to work on. Gives the reason if some are left out."""
        rows, loop = self._survey.rows, self._loop
        done = await self._worker.recall()
        if loop.only_new and done:
            news = are_new([row.marks for row in rows if row.marks], done)
            rows = [row for row, is_new in zip(rows, news, strict=True) if is_new]
        self._lines = [TableLine(row) for row in rows[: loop.limit]]
        kind = "new rows" if loop.only_new else "rows"
        too_many = f"the list has {len(rows):,} {kind}, and the node's limit is {loop.limit:,}"
        return self._survey.shortfall or (too_many if len(rows) > loop.limit else None)

    async def _test_rows(self) -> list[StopError | None]:
        """For each row, why its cells alone rule it out, if they do."""
        language = (await self._tab.view()).language
        return [await self._worker.test(line, language) for line in self._lines]

    async def _work(self, lines: list[TableLine], first_page: str) -> None:
        if self._scope.inputs.rehearse and not self._worker.changes and lines[REHEARSED_ROWS:]:
            lines = lines[:REHEARSED_ROWS]
            self._note(f"a rehearsal visits only the first {REHEARSED_ROWS} rows")
        todo: Todo = {}
        for line in lines:
            todo.setdefault(self._survey.identity(line.row), []).append(line)
        for identity in list(filter(self._worker.was_sent, todo)):
            await self._end(todo.pop(identity), None)
        # Work can move a row to a page that has been passed, so it may take more passes.
        is_first = True
        while left := len(todo):
            if self._reader.has_moved or not is_first:
                await self._reopen(first_page)
                self._reader.restart()
            is_first = False
            await self._pass(todo)
            if len(todo) == left:
                break
        for lost in todo.values():
            await self._end(lost, StopError("it has left the list"))

    async def _pass(self, todo: Todo) -> None:
        tab = self._tab
        async for group in self._due(todo):
            address, before = tab.page.url, await tab.view()
            stop = await self._worker.do(group, before.language)
            await self._end([line for lines in group.values() for line in lines], stop)
            after = await tab.view()
            has_moved = (after.document, after.url) != (before.document, before.url)
            has_failed = stop is not None and stop.status != "skipped"
            link = next(iter(group.values()))[0].row.link
            if stop is None and after.url == link and after.document != before.document:
                await self._open_links(todo, origin(link), before.language)
            is_wanted = bool(todo) or self._is_followed()
            if is_wanted and (has_moved or has_failed or after.headings != before.headings):
                await self._reopen(address)

    async def _open_links(self, todo: Todo, site: str, language: str) -> None:
        """Does rows by their links, once a click has been seen to lead straight to one.

        This spares loading the list, and paging to the row, for each. A row that goes wrong this
        way is left to be clicked.
        """
        if not self._worker.may_open_links():
            return
        uses = Counter(row.link for row in self._survey.rows)
        for identity, lines in list(todo.items()):
            link = lines[0].row.link
            if origin(link) != site or uses[link] > 1 or "#" in link or identity in self._opened:
                continue
            self._opened.add(identity)
            stop = await self._worker.do({identity: lines}, language, by_link=True)
            if stop and stop.status == "failed" and not self._watchdog.trouble:
                return
            await self._end(todo.pop(identity), stop)

    def _is_followed(self) -> bool:
        """Whether a later node may go on in the list's tab."""
        later = (each for each in self._scope.workflow.nodes if self.replay.node.id in each.after)
        return any(each.steps for each in later)

    async def _due(self, todo: Todo) -> AsyncIterator[Todo]:
        """The rows still to do, while they are drawn: one by one, or together those that show."""
        drawn: list[ListRow] | None = await self._reader.rows()
        turned: set[int] = set()
        while drawn and todo:
            due = [
                each for each in dict.fromkeys(map(self._survey.identity, drawn)) if each in todo
            ]
            if due:
                yield {each: todo.pop(each) for each in (due if self._loop.together else due[:1])}
                drawn, turned = await self._reader.rows() if todo else None, set()
            elif (showing := hash(tuple(drawn))) in turned:
                return
            else:
                turned.add(showing)
                drawn = await self._reader.turn(drawn)

    async def _reopen(self, address: str) -> None:
        await self._tab.mark()
        # Going to the address that a page already has, up to its "#", would load nothing.
        if "#" in address:
            await self._tab.page.goto("about:blank")
        try:
            await go_to(self._tab, address)
        except StopError:
            # The last page of a list that has shrunk is gone. The next pass begins at the first.
            if "?" not in address:
                raise

    def _ending(self, line: TableLine, stop: StopError | None) -> RowFinished:
        end = RowFinished(node=self.replay.node.id, row=line.row.key, status="succeeded")
        return end.but(status=stop.status, reason=self._scope.safe(str(stop))) if stop else end

    async def _end(self, lines: Sequence[TableLine], stop: StopError | None) -> None:
        for line in lines:
            line.end = self._ending(line, stop).but(row=self._scope.safe(line.row.key))
            await self._scope.report(line.end)
        if stop is None and self._worker.changes:
            await self._worker.note(lines, "done")
        if stop is None or stop.status == "skipped":
            self._failures = 0
            return
        self._stops.append(stop)
        if stop.status in ("needs_you", "rehearsed"):
            raise stop
        if self._watchdog.trouble:
            name = quoted(self._scope.safe(lines[0].row.key))
            raise StopError(Message(f"{name}: {stop}", stop), self._worst())
        self._failures += 1
        if self._failures >= MAX_FAILURES_IN_A_ROW:
            raise StopError(
                Message(f"{self._failures} rows in a row went wrong, last {stop}", stop),
                self._worst(),
            )

    def _worst(self) -> StopStatus:
        is_in_doubt = any(line.end and line.end.status == "unknown" for line in self._lines)
        return "unknown" if is_in_doubt else "failed"

    def _keep_table(self) -> None:
        scope, loop, changes = self._scope, self._loop, self._worker.changes
        lines = [e for e in self._lines if e.end and (changes or e.end.status != "skipped")]
        table = table_csv(
            lines, self._survey.columns(), self._worker.outputs(), loop.columns, scope.safe,
            has_outcomes=changes or bool(self._stops),
        )  # fmt: skip
        scope.values[loop.table] = self.replay.outputs[loop.table] = table
        scope.values.pop(loop.item, None)
        scope.inputs.downloads.mkdir(0o700, parents=True, exist_ok=True)
        file = scope.inputs.downloads / f"{file_name(loop.table)}.csv"
        file.write_bytes(table.encode("utf-8-sig"))

    def _sum_up(self, shortfall: str | None) -> None:
        ends = [line.end for line in self._lines if line.end]
        counts = Counter(end.status for end in ends)
        tally = ", ".join(f"{count} {outcome}" for outcome, count in counts.items())
        if wrong := next((end for end in ends if end.status in ("failed", "unknown")), None):
            said = f"of its rows, {tally}; first {quoted(wrong.row)}: {wrong.reason}"
            raise StopError(Message(said, *self._stops), self._worst())
        if shortfall:
            raise StopError(shortfall)
        for name, count in self._worker.blanks.items():
            is_enough = count > MAX_ALL_BLANK or count == len(self._survey.rows)
            if is_enough and not any(line.read.get(name) for line in self._lines):
                raise StopError(f"none of the {count} rows’ pages has ‹{name}›")
            self._note(f"‹{name}› is empty for {count} of its rows")
        empty = "nothing is new" if self._survey.rows else "the list has no rows"
        self._note(f"of its rows, {tally}" if tally else empty)

    def _note(self, text: str) -> None:
        self._scope.notes.append(f"{quoted(self.replay.node.name)}: {text}.")
