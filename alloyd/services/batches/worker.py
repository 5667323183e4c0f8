"""Hands a batch's rows to its browsers, until all are done or going on would do harm."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import aclosing

from alloyd.domain.batches import (
    BatchBrowserLost,
    BatchEnding,
    BatchRowBegun,
    BatchRowEnded,
    BatchStopped,
    SheetRow,
    tally,
)
from alloyd.domain.runs import NodeFinished
from alloyd.errors import AlloyError, UsageError
from alloyd.remedies import Message
from alloyd.runner.session_keeper import SessionKeeper
from alloyd.services.batches.browsers import RemoteBrowserPool
from alloyd.services.batches.log import NO_ROOM, BatchLog, BatchState, row_of
from alloyd.services.batches.plans import BatchOptions
from alloyd.services.credentials.secrets import Secrets
from alloyd.services.runs.log import Run
from alloyd.services.runs.options import RunOptions
from alloyd.services.runs.plans import Plan
from alloyd.services.runs.service import Runs
from alloyd.store.store import DiskFullError

MAX_FAILURES_IN_A_ROW = 5

log = logging.getLogger(__name__)


class BatchWorker:
    def __init__(
        self,
        state: BatchState,
        options: BatchOptions,
        runs: Runs,
        secrets: Secrets,
        batch_log: BatchLog,
        note_sent: Callable[[SheetRow, BatchRowEnded], Awaitable[None]],
    ) -> None:
        self.state = state
        self._options = options
        self._runs = runs
        self._secrets = secrets
        self._log = batch_log
        self._note_sent = note_sent
        self._sheet = {each.row: each for each in state.sheet.rows}
        # Rows that failed before go last, so that they cannot pause the batch again and again.
        due = [row for row in state.rows.values() if row.may_repeat]
        self._queue = deque(row.row for row in sorted(due, key=lambda row: row.status != "waiting"))
        self._in_flight = 0
        self._has_succeeded = False
        """Until a row has succeeded they go singly, so that a wrong password is tried once."""
        self._failures = 0
        self._turn = asyncio.Condition()
        self._halt: tuple[BatchEnding, str] | None = None

    def halt(self, status: BatchEnding, reason: str) -> None:
        """No more rows begin. Those under way go on to their end."""
        self._halt = self._halt or (status, reason)

    async def run(self) -> BatchStopped:
        pace = self._options.pace
        remotes = [RemoteBrowserPool(address) for address in pace.browsers or ()]
        browsers: list[RemoteBrowserPool | None] = [*remotes] or [None]
        try:
            await asyncio.gather(*map(self._work, browsers * (pace.at_once or 1)))
        finally:
            await asyncio.gather(*(each.close() for each in remotes))
        if self._queue:
            hosts = ", ".join(self.state.lost)
            self.halt("paused", f"No browser answers at {hosts}; start one, or name others.")
        counts = tally(self.state.rows.values())
        if self._halt and (self._queue or counts.left or self._halt[0] == "paused"):
            return BatchStopped(status=self._halt[0], reason=self._halt[1], tally=counts)
        return BatchStopped(status="finished", tally=counts)

    async def _work(self, remote: RemoteBrowserPool | None) -> None:
        async with aclosing(SessionKeeper()) as keeper:
            await self._take_rows(remote, keeper)

    async def _take_rows(self, remote: RemoteBrowserPool | None, keeper: SessionKeeper) -> None:
        while (number := await self._next(remote)) is not None:
            try:
                await self._do(number, remote, keeper)
            except DiskFullError:
                self.halt("interrupted", NO_ROOM)
            except AlloyError as error:
                self.halt("interrupted", str(error))
            except Exception:
                log.exception("A batch met a fault.")
                self.halt("interrupted", "The batch met a fault; the daemon's log says where.")
            async with self._turn:
                self._in_flight -= 1
                self._turn.notify_all()

    async def _next(self, remote: RemoteBrowserPool | None) -> int | None:
        async with self._turn:
            # With no row left it still waits for those in flight: a lost browser gives its back.
            await self._turn.wait_for(
                lambda: not self._in_flight or (self._queue and self._has_succeeded)
            )
            if self._halt or not self._queue or (remote and remote.lost.is_set()):
                return None
            self._in_flight += 1
            return self._queue.popleft()

    async def _do(
        self, number: int, remote: RemoteBrowserPool | None, keeper: SessionKeeper
    ) -> None:
        async def begun(run: str) -> None:
            await self._log.append(self.state.id, BatchRowBegun(row=number, run=run))
            self.state.rows[number] = BatchRowEnded(row=number, status="running", run=run)
            await self._note_sent(self._sheet[number], self.state.rows[number])

        try:
            planned = await self._options.plan(number, self._runs, self._secrets)
        except UsageError as error:
            return await self._keep(BatchRowEnded(row=number, status="failed", reason=str(error)))
        options = RunOptions(
            batch=self.state.id,
            plan=planned,
            browsers=remote,
            keeper=keeper,
            pictures=False,
            on_started=begun,
        )
        run = await self._run(options, remote)
        is_unsent = run.status in ("failed", "needs_you") and run.committed == "none"
        if is_unsent and keeper.was_reused and not (remote and remote.lost.is_set()):
            # What the row before left in the session may be the cause.
            run = await self._run(options, remote)
            if run.status == "succeeded":
                keeper.note_spoiled()
        is_lost = remote is not None and remote.lost.is_set()
        row = row_of(number, run, was_cut=is_lost or run.status == "cancelled")
        await self._keep(row)
        if remote and is_lost and remote.host not in self.state.lost:
            self.state.lost.append(remote.host)
            await self._log.append(self.state.id, BatchBrowserLost(host=remote.host))
        if row.status == "waiting":
            self._queue.appendleft(number)
        if not is_lost:
            await self._halt_if_hopeless(number, run, planned)
        return None

    async def _run(self, options: RunOptions, remote: RemoteBrowserPool | None) -> Run:
        id_ = (await self._runs.start(self._options.common, options)).id
        if remote is None:
            return await self._runs.ended(id_)
        end = asyncio.create_task(self._runs.ended(id_))
        loss = asyncio.create_task(remote.lost.wait())
        await asyncio.wait([end, loss], return_when=asyncio.FIRST_COMPLETED)
        loss.cancel()
        await self._runs.cancel(id_)
        run = await end
        if run.status == "succeeded" or not remote.lost.is_set():
            return run
        reason = f"The browser at {remote.host} was lost after a change was sent; look at the site."
        return run.but(reason=reason, remedies=())

    async def _keep(self, row: BatchRowEnded) -> None:
        await self._note_sent(self._sheet[row.row], row)
        await self._log.append(self.state.id, row)
        self.state.rows[row.row] = row

    async def _halt_if_hopeless(self, number: int, run: Run, planned: Plan) -> None:
        """Halts the batch if this row's end shows that the next rows would fail too."""
        if run.status == "succeeded":
            self._failures, self._has_succeeded = 0, True
        elif run.status == "cancelled":
            self.halt("interrupted", run.reason or "")
        elif await self._is_locked_out(number, run, planned):
            self.halt("paused", Message(f"Row {number}: {run.reason}", run))
        else:
            self._failures += 1
            if self._failures >= MAX_FAILURES_IN_A_ROW and self._queue:
                reason = f"{self._failures} rows in a row failed. Row {number}: {run.reason}"
                self.halt("paused", Message(reason, run))

    async def _is_locked_out(self, number: int, run: Run, planned: Plan) -> bool:
        signs_in = [step for step in planned.workflow.steps() if step.signs_in]
        secrets = planned.secrets.keys() & self._options.rows[number].keys()
        ours = [self._options.rows[number][name] for name in secrets]
        if signs_in and secrets and self._queue:
            following = self._options.rows[self._queue[0]]
            if ours != [following[name] for name in secrets]:
                return False  # each row signs in as somebody else
        log = await self._runs.log.read(run.id)
        stops = {each.event.step for each in log if isinstance(each.event, NodeFinished)}
        return run.status == "needs_you" or any(step.id in stops for step in signs_in)
