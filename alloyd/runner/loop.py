"""Does a node's body once for each row of a list.

The whole list is read first. So a row that the work removes, renames or moves is neither skipped
nor done twice, and a row that it adds is left alone.
"""

import hashlib
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from alloyd.browser.errors import StopError, StopStatus, StuckError
from alloyd.browser.launching.session import go_to
from alloyd.browser.rows import ListReader, ListRow
from alloyd.browser.tab import Tab
from alloyd.domain.runs import RowFinished
from alloyd.domain.steps import Pin, Step
from alloyd.domain.wording import quoted, step_words
from alloyd.remedies import Message
from alloyd.runner.conditions import Conditions
from alloyd.runner.replay import Replay
from alloyd.sheets.safe_csv import as_csv

MAX_FAILURES_IN_A_ROW = 5
Identity = tuple[str, ...]
Perform = Callable[[Replay, Sequence[Step], Conditions], Awaitable[tuple[Step, StopError] | None]]


@dataclass
class LoopRunner:
    replay: Replay
    perform: Perform
    """Does steps in order, and gives the one at which it stopped."""
    _lines: dict[Identity, dict[str, str]] = field(default_factory=dict)
    _shared_keys: set[str] = field(default_factory=set)
    _failures: int = 0
    _stops: list[StopError] = field(default_factory=list)

    def __post_init__(self) -> None:
        node = self.replay.node
        self._body = node.body()
        self._watchdog = self.replay.tabs.watchdogs[node.id]
        assert node.loop
        assert self._body[0].aim
        self._loop, self._shown = node.loop, self._body[0].aim

    async def run(self) -> None:
        """Does every row, and raises StopError unless each succeeded or was skipped."""
        tab = await self.replay.tabs.of(self.replay.node, self._body[0])
        listing = ListReader(tab, self._shown, self._body[0].site)
        await listing.rows()
        first_page = tab.page.url
        todo, pages = await self._survey(listing)
        order = list(todo)
        try:
            async with self._watchdog.guard():
                # Work can move a row to a page that has been passed, so it may take more passes.
                while todo:
                    left = len(todo)
                    if pages > 1 or left < len(order):
                        await self._reopen(tab, first_page)
                    await self._pass(tab, listing, todo)
                    if len(todo) == left:
                        break
            for identity in todo:
                await self._end(identity, {}, StopError("it has left the list"))
        except StuckError as stuck:
            raise StopError(str(stuck), self._worst()) from None
        finally:
            self._keep_table(order)
        self._sum_up()

    async def _survey(self, listing: ListReader) -> tuple[dict[Identity, None], int]:
        rows: list[ListRow] = []
        page: list[ListRow] | None = await listing.rows()
        seen: set[Identity] = set()
        pages = 0
        while page and (new := [row for row in page if row.texts() not in seen]):
            pages += 1
            rows += new
            seen.update(row.texts() for row in new)
            page = await listing.turn(page) if len(rows) <= self._loop.limit else None
        if len(rows) > self._loop.limit:
            self._note(f"the list has more rows than the limit of {self._loop.limit}")
        keys = Counter(row.key(self._shown) for row in rows)
        self._shared_keys = {key for key, count in keys.items() if count > 1}
        return dict.fromkeys(map(self._identity, rows[: self._loop.limit])), pages

    def _identity(self, row: ListRow) -> Identity:
        key = row.key(self._shown)
        return (key, *row.texts()) if key in self._shared_keys else (key,)

    async def _pass(self, tab: Tab, listing: ListReader, todo: dict[Identity, None]) -> None:
        async for row in self._due(tab, listing, todo):
            address, before = tab.page.url, await tab.view()
            replay = await self._do(row, before.language)
            after = await tab.view()
            has_moved = (after.document, after.url) != (before.document, before.url)
            if has_moved or replay.has_failed or after.headings != before.headings:
                await self._reopen(tab, address)

    async def _due(
        self, tab: Tab, listing: ListReader, todo: dict[Identity, None]
    ) -> AsyncIterator[ListRow]:
        """Each row that is still to do, while it is on the page."""
        page: list[ListRow] | None = await listing.rows()
        turned: set[tuple[Identity, ...]] = set()
        while page and todo:
            if row := next((each for each in page if self._identity(each) in todo), None):
                del todo[self._identity(row)]
                marked = tab.actions
                yield row
                if tab.actions != marked:
                    page, turned = await listing.rows(), set()
            elif (showing := tuple(each.texts() for each in page)) in turned:
                return
            else:
                turned.add(showing)
                page = await listing.turn(page)

    async def _reopen(self, tab: Tab, address: str) -> None:
        await tab.mark()
        # Going to the address that a page already has, up to its "#", would load nothing.
        if "#" in address:
            await tab.page.goto("about:blank")
        try:
            await go_to(tab, address)
        except StopError:
            # The last page of a list that has shrunk is gone. The next pass begins at the first.
            if "?" not in address:
                raise

    async def _do(self, row: ListRow, language: str) -> Replay:
        scope, identity = self.replay.scope, self._identity(row)
        for name in self.replay.node.outputs():
            if any(name in step.outputs() for step in self._body):
                scope.values.pop(name, None)
        scope.values[self._loop.item] = identity[0]
        replay = Replay(self.replay.node, scope, self.replay.tabs)
        steps = [self._for(step, identity) for step in self._body]
        commits = {step.id for step in steps if step.commits}
        if commits and commits <= scope.inputs.earlier.commits:
            await self._end(identity, {}, None)
            return replay
        cells = {cell.column: cell.text for cell in reversed(row.cells) if cell.column}
        conditions = Conditions(replay, list(replay.node.when), cells, language)
        stop = None
        if stopped := await self.perform(replay, steps, conditions):
            step, stop = stopped
            replay.has_failed = stop.status != "skipped"
            if replay.has_failed:
                stop = StopError(
                    Message(f"{step_words(step, scope.values)}: {stop}", stop), stop.status
                )
        self.replay.sent |= replay.sent
        await self._end(identity, replay.outputs, stop)
        return replay

    def _for(self, step: Step, identity: Identity) -> Step:
        """Its id names the row, so that a resumed run knows which rows have been changed."""
        aim = step.aim
        if aim and aim.target.within and aim.target.within == self._shown.target.within:
            aim = aim.but(row=(*aim.row, *(Pin(text=(cell,)) for cell in identity[1:])))
        digest = hashlib.sha256(repr(identity).encode()).hexdigest()[:12]
        return step.but(id=f"{step.id}@{digest}", aim=aim)

    async def _end(self, identity: Identity, read: dict[str, str], stop: StopError | None) -> None:
        scope, node = self.replay.scope, self.replay.node
        end = RowFinished(node=node.id, row=scope.safe(identity[0]), status="succeeded")
        if stop:
            self._stops.append(stop)
            end = end.but(status=stop.status, reason=scope.safe(str(stop)))
        outcome = {"outcome": end.status, "reason": end.reason or ""}
        self._lines[identity] = {self._loop.item: end.row, **read, **outcome}
        await scope.report(end)
        if stop and stop.status in ("needs_you", "rehearsed"):
            raise stop
        if stop and self._watchdog.trouble:
            raise StopError(Message(f"{quoted(end.row)}: {stop}", stop), self._worst())
        self._failures = self._failures + 1 if end.status in ("failed", "unknown") else 0
        if stop and self._failures >= MAX_FAILURES_IN_A_ROW:
            raise StopError(
                Message(f"{self._failures} rows in a row went wrong, last {stop}", stop),
                self._worst(),
            )

    def _worst(self) -> StopStatus:
        is_in_doubt = any(line["outcome"] == "unknown" for line in self._lines.values())
        return "unknown" if is_in_doubt else "failed"

    def _keep_table(self, order: list[Identity]) -> None:
        scope, item = self.replay.scope, self._loop.item
        read = [name for step in self._body for name in step.outputs()]
        lines = [self._lines[each] for each in order if each in self._lines]
        columns = [item, *read, "outcome", "reason"]
        table = as_csv(columns, lines)
        scope.values[self._loop.table] = self.replay.outputs[self._loop.table] = table
        scope.values.pop(item, None)
        scope.inputs.downloads.mkdir(0o700, parents=True, exist_ok=True)
        (scope.inputs.downloads / f"{self._loop.table}.csv").write_text(table, "utf-8-sig")

    def _sum_up(self) -> None:
        counts = Counter(line["outcome"] for line in self._lines.values())
        tally = ", ".join(f"{count} {outcome}" for outcome, count in counts.items())
        wrong = [e for e in self._lines.values() if e["outcome"] in ("failed", "unknown")]
        if wrong:
            first = f"{quoted(wrong[0][self._loop.item])}: {wrong[0]['reason']}"
            raise StopError(
                Message(f"of its rows, {tally}; first {first}", *self._stops), self._worst()
            )
        self._note(f"of its rows, {tally}" if tally else "the list has no rows")

    def _note(self, text: str) -> None:
        self.replay.scope.notes.append(f"{quoted(self.replay.node.name)}: {text}.")
