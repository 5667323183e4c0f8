"""Tells extensions when to watch, and stores what they saw while they were meant to."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager

from alloyd.domain.actions import Action
from alloyd.services.extensions import Extension
from alloyd.services.timeline import Timeline, is_timely
from alloyd.store.store import Store

log = logging.getLogger(__name__)


class Capture:
    def __init__(self, store: Store) -> None:
        self.on = False
        """Always-on capture, as opposed to the recording of one demonstration."""
        self.listeners: list[Callable[[list[Action]], object]] = []
        self._timeline = Timeline(store)
        self._extensions: set[Extension] = set()
        self._recording = False
        self._off_since: float | None = None
        self._off_periods: list[tuple[float, float]] = []

    async def start(self) -> None:
        """To carry a recording over a restart with no gap, call `set_recording` first.

        For the time before this call the extension's word is taken: it watched only on the order
        of an earlier daemon, which may have died before storing what it saw.
        """
        self._note_switch()

    @property
    def connected(self) -> bool:
        return bool(self._extensions)

    @property
    def watching(self) -> bool:
        return self.on or self._recording

    async def set_recording(self, on: bool) -> None:
        """Returns once connected extensions and their tabs have the change."""
        self._recording = on
        self._note_switch()
        await self._ask_all(self._state())

    async def flush(self) -> None:
        """Returns once everything done so far in a connected browser is stored."""
        await self._ask_all({"type": "flush"})

    async def between(self, since: float, until: float | None = None) -> list[Action]:
        return await self._timeline.between(since, until)

    @asynccontextmanager
    async def attached(self, extension: Extension) -> AsyncIterator[None]:
        self._extensions.add(extension)
        try:
            await extension.tell(self._state())
            yield
        finally:
            self._extensions.discard(extension)
            extension.gone()

    async def receive(self, actions: Sequence[Action]) -> None:
        """Once this returns, the extension may forget these actions."""
        timely = [action for action in actions if is_timely(action)]
        if dropped := len(actions) - len(timely):
            log.warning("Dropped %d actions dated in the future or the distant past.", dropped)
        stored = await self._timeline.add([a for a in timely if not self._was_off(a.at)])
        if stored:
            self._announce(stored)

    def _announce(self, stored: list[Action]) -> None:
        for listener in list(self.listeners):
            try:
                listener(stored)
            except Exception:
                log.exception("A listener failed on actions that are already stored.")

    def _state(self) -> Mapping[str, object]:
        return {"type": "state", "watching": self.watching}

    async def _ask_all(self, order: Mapping[str, object]) -> None:
        await asyncio.gather(*(extension.ask(order) for extension in self._extensions))

    def _note_switch(self) -> None:
        if self.watching and self._off_since is not None:
            self._off_periods.append((self._off_since, time.time()))
            self._off_since = None
        elif not self.watching and self._off_since is None:
            self._off_since = time.time()

    def _was_off(self, at: float) -> bool:
        if self._off_since is not None and at >= self._off_since:
            return True
        return any(since <= at < until for since, until in self._off_periods)
