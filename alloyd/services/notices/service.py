"""Tells the user what happened while they were away. The tray shows it on the desktop."""

import asyncio
import logging
import secrets
import time
from collections import deque
from collections.abc import Callable, Collection
from typing import Literal

from pydantic import Field

from alloyd.domain.base import Frozen
from alloyd.errors import AlloyError
from alloyd.services.feed import Feed
from alloyd.services.notices.webhook import Webhook

MAX_KEPT = 20
MAX_TEXT_LENGTH = 1000

log = logging.getLogger(__name__)


class Notice(Frozen):
    kind: Literal["failed", "needs_you", "paused", "output", "done", "test"]
    """The first three turn the tray to "needs you" until the user has seen them."""
    text: str
    """One sentence."""
    workflow: str = ""
    """Its name."""
    workflow_id: str | None = None
    run: str | None = None
    schedule: str | None = None
    batch: str | None = None
    id: str = Field(default_factory=lambda: secrets.token_hex(8))
    at: float = Field(default_factory=time.time)


class Notices:
    def __init__(self, webhook: Webhook, feed: Feed, mask: Callable[[str], str]) -> None:
        self.webhook = webhook
        self.told: deque[Notice] = deque(maxlen=MAX_KEPT)
        """Oldest first."""
        self.calls: deque[Notice] = deque(maxlen=MAX_KEPT)
        """Those that wait for the user."""
        self._feed = feed
        self._mask = mask
        self._sending: set[asyncio.Task[None]] = set()

    async def tell(self, notice: Notice) -> None:
        """Sends a notice to the desktop and the webhook. Never raises, and does not wait."""
        notice = self.show(notice)
        if notice.kind in ("failed", "needs_you", "paused"):
            self.call(notice)
        task = asyncio.create_task(self._send_or_log(notice))
        self._sending.add(task)
        task.add_done_callback(self._sending.discard)

    async def send(self, notice: Notice) -> None:
        """Sends a notice to the webhook only."""
        try:
            await self.webhook.send(notice)
        finally:
            self._feed.publish("status")

    def show(self, notice: Notice) -> Notice:
        """Shows a notice on the desktop only, and returns it masked."""
        notice = notice.but(text=self._mask(notice.text)[:MAX_TEXT_LENGTH])
        self.told.append(notice)
        self._feed.publish("status")
        return notice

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

    async def on_forgotten(self, workflows: Collection[str]) -> None:
        self.forget(workflows)

    def forget(self, ids: Collection[str]) -> None:
        """Drops the notices about these runs or workflows."""
        for kept in (self.told, self.calls):
            self._drop(kept, lambda each: each.run in ids or each.workflow_id in ids)

    async def close(self) -> None:
        await asyncio.gather(*self._sending)

    def _drop(self, kept: deque[Notice], goes: Callable[[Notice], bool]) -> None:
        for notice in [each for each in kept if goes(each)]:
            kept.remove(notice)
        self._feed.publish("status")

    async def _send_or_log(self, notice: Notice) -> None:
        try:
            await self.send(notice)
        except AlloyError as error:
            log.warning("%s", error)


def _subject(notice: Notice) -> str:
    """A later notice about the same thing replaces the earlier."""
    paused = notice.schedule if notice.kind == "paused" else None
    return notice.batch or paused or notice.workflow_id or notice.id
