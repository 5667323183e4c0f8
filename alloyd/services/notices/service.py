"""Tells the user what happened while they were away, and keeps that across restarts.

The tray shows a notice on the desktop. If the user has given an address, it is sent there too.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable, Collection, Coroutine
from contextlib import suppress

from alloyd.domain.base import Frozen
from alloyd.errors import AlloyError
from alloyd.services.feed import Feed
from alloyd.services.notices.notice import Notice
from alloyd.services.notices.webhook import Webhook
from alloyd.services.records import VaultRecords
from alloyd.store.store import Vault

MAX_KEPT = 20
MAX_TEXT_LENGTH = 1000
RETRY_SECONDS = (5, 30, 120, 600)
_UNDELIVERED = "undelivered"
"""The id of the call that says that a notice did not arrive."""
_RECORD = "kept"

log = logging.getLogger(__name__)


class StoredNotices(Frozen):
    told: tuple[Notice, ...] = ()
    calls: tuple[Notice, ...] = ()
    unsent: tuple[Notice, ...] = ()
    undelivered: tuple[Notice, ...] = ()
    problem: str | None = None


class Notices:
    def __init__(self, vault: Vault, feed: Feed, mask: Callable[[str], str]) -> None:
        self.webhook = Webhook(vault)
        self.told: deque[Notice] = deque(maxlen=MAX_KEPT)
        """Oldest first."""
        self.calls: deque[Notice] = deque(maxlen=MAX_KEPT)
        """Those that wait for the user."""
        self.unsent: deque[Notice] = deque()
        """Those that are still being tried."""
        self.undelivered: deque[Notice] = deque(maxlen=MAX_KEPT)
        """Those that were given up."""
        self._records = VaultRecords(vault, "notices", StoredNotices)
        self._stored = StoredNotices()
        self._feed = feed
        self._mask = mask
        self._started = time.time()
        self._storing = asyncio.Lock()
        self._closing = asyncio.Event()
        self._tasks: set[asyncio.Task[None]] = set()

    async def load(self) -> None:
        """Reads what the last daemon kept, and goes on sending what it had not."""
        with suppress(AlloyError):  # a damaged record must not keep the daemon from starting
            self._stored = await self._records.get(_RECORD) or self._stored
        self.told += self._stored.told
        self.calls += self._stored.calls
        self.unsent += self._stored.unsent
        self.undelivered += self._stored.undelivered
        self.webhook.problem = self._stored.problem
        for notice in self.unsent:
            self._track(self._deliver(notice))

    def since_start(self) -> tuple[Notice, ...]:
        """Those for the desktop, which has shown the earlier ones already."""
        return tuple(each for each in self.told if each.at >= self._started)

    async def tell(self, notice: Notice) -> None:
        """Shows and stores a notice, and sends it in the background. Never raises."""
        notice = self._show(notice)
        if notice.kind in ("failed", "needs_you", "paused"):
            self.call(notice)
        self.unsent.append(notice)
        self._track(self._deliver(notice))
        await self._store()

    async def test(self) -> None:
        """Shows a notice and sends it once. Raises AlloyError unless the address takes it."""
        notice = self._show(Notice(kind="test", text="This is a test of Alloy's notices."))
        try:
            await self.webhook.send(notice)
            self._drop(self.calls, lambda each: each.id == _UNDELIVERED)
        finally:
            self._changed()

    async def set_address(self, address: str | None) -> None:
        """Sends later notices to that address, or with None to none."""
        await (self.webhook.remove() if address is None else self.webhook.put(address))
        self._drop(self.calls, lambda each: each.id == _UNDELIVERED)

    def call(self, notice: Notice) -> None:
        """Marks the tray as "needs you", with no pop-up, for a user who has seen it happen."""
        self._drop(self.calls, lambda each: _subject(each) == _subject(notice))
        self.calls.append(notice)

    def withdraw(self, notice: Notice) -> None:
        self._drop(self.calls, lambda each: each.id == notice.id)

    def withdraw_schedule(self, id_: str) -> None:
        """Clears a schedule's "needs you" notices, except those about a run."""
        self._drop(self.calls, lambda each: each.schedule == id_ and not each.run)

    def settle(self, workflow_id: str) -> None:
        """Clears a workflow's "needs you" notices, as a new run of it starts."""
        self._drop(self.calls, lambda each: _subject(each) == workflow_id)

    def clear(self) -> None:
        self._drop(self.calls, lambda _: True)

    async def on_forgotten(self, ids: Collection[str]) -> None:
        """Destroys the notices about these runs or workflows."""
        before = self._state()
        for kept in (self.told, self.calls, self.unsent, self.undelivered):
            self._drop(kept, lambda each: each.run in ids or each.workflow_id in ids)
        if self._state() != before:
            # Unlike replacing it, removing the record leaves no old copy in the file.
            async with self._storing:
                await self._records.remove([_RECORD])
                self._stored = StoredNotices()
            await self._store()

    async def close(self) -> None:
        """Waits for the tries under way. What is left is sent after the next start."""
        self._closing.set()
        while self._tasks:
            await asyncio.wait(self._tasks)

    def _show(self, notice: Notice) -> Notice:
        notice = notice.but(text=self._mask(notice.text)[:MAX_TEXT_LENGTH])
        self.told.append(notice)
        self._changed()
        return notice

    async def _deliver(self, notice: Notice) -> None:
        for wait in (*RETRY_SECONDS, None):
            if notice not in self.unsent:
                return
            try:
                await self.webhook.send(notice)
                break
            except AlloyError as error:
                log.warning("%s", error)
                self._changed()
                if wait is None:
                    self._give_up(notice, str(error))
                elif await self._closes_within(wait):
                    return
        self._drop(self.unsent, lambda each: each.id == notice.id)

    def _give_up(self, notice: Notice, problem: str) -> None:
        if notice in self.unsent:
            self.undelivered.append(notice)
            text = f"A notice did not arrive. {problem}"
            self.call(Notice(kind="needs_you", text=text, id=_UNDELIVERED))

    async def _closes_within(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._closing.wait(), seconds)
        return self._closing.is_set()

    def _drop(self, kept: deque[Notice], goes: Callable[[Notice], bool]) -> None:
        for notice in [each for each in kept if goes(each)]:
            kept.remove(notice)
        self._changed()

    def _changed(self) -> None:
        self._feed.publish("status")
        self._track(self._store())

    def _state(self) -> StoredNotices:
        return StoredNotices(
            told=tuple(self.told),
            calls=tuple(self.calls),
            unsent=tuple(self.unsent),
            undelivered=tuple(self.undelivered),
            problem=self.webhook.problem,
        )

    async def _store(self) -> None:
        # A full disk must not keep the user from being told of it.
        with suppress(AlloyError):
            async with self._storing:
                if (state := self._state()) != self._stored:
                    await self._records.put(_RECORD, state)
                    self._stored = state

    def _track(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)


def _subject(notice: Notice) -> str:
    """A later notice about the same thing replaces the earlier."""
    paused = notice.schedule if notice.kind == "paused" else None
    return notice.batch or paused or notice.workflow_id or notice.id
