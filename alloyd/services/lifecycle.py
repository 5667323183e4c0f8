"""The daemon's life cycle (locked, unlocked, stopping) and its status report."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from alloyd.domain.base import Frozen
from alloyd.errors import NeedsYouError
from alloyd.remedies import advise
from alloyd.services.capture.pairing import extension_version
from alloyd.services.capture.service import CaptureState
from alloyd.services.container import Services
from alloyd.services.feed import Feed
from alloyd.services.notices.notice import Notice
from alloyd.services.sign_in import SignIn
from alloyd.services.workflows.repository import Recording
from alloyd.store.store import Damage, KeySource, LockedError


class Status(Frozen):
    state: CaptureState
    pid: int
    home: str
    practice_url: str
    extension_connected: bool = False
    extension_version: str | None = None
    """The connected extension's."""
    extension_outdated: bool = False
    """That is not this daemon's version. It updates itself, but not during a recording."""
    capture: bool = False
    """Always-on capture is on and not paused."""
    paused_until: float | None = None
    recording: Recording | None = None
    running: tuple[str, ...] = ()
    """The ids of the runs that are going."""
    needs_you: tuple[str, ...] = ()
    """One sentence for each thing that waits for the user."""
    waiting: tuple[Notice, ...] = ()
    """The same things, each with the run, batch or schedule that it is about."""
    notices: tuple[Notice, ...] = ()
    """The latest, oldest first, for the desktop to show."""
    suggestions: int = 0
    """How many routines are suggested. It can lag behind capture by a few minutes."""
    key_source: KeySource | None = None
    damaged: tuple[Damage, ...] = ()
    """What reads have had to skip since the daemon started."""


class Lifecycle:
    def __init__(
        self,
        open_services: Callable[[str | None], Awaitable[Services]],
        feed: Feed,
        home: Path,
        extension: Path,
        practice_url: str,
    ) -> None:
        self.feed = feed
        self.extension = extension
        self.sign_in = SignIn()
        self.stopping = asyncio.Event()
        self._open_services = open_services
        self._services: Services | None = None
        self._opening = asyncio.Lock()
        self._locked = Status(
            state="locked",
            pid=os.getpid(),
            home=str(home),
            practice_url=practice_url,
            needs_you=(advise("Alloy is locked", "unlock"),),
        )

    @property
    def services(self) -> Services:
        if self._services is None:
            raise NeedsYouError(self._locked.needs_you[0])
        return self._services

    async def unlock(self, passphrase: str | None) -> None:
        """Opens the store and starts the services. With no passphrase, the stored key is tried."""
        async with self._opening:
            if self._services is None:
                self._services = await self._open_services(passphrase)
                self.feed.publish("status")

    async def begin(self, passphrase: str | None) -> None:
        """Unlocks at start-up, or stays locked if there is no key. A wrong passphrase raises."""
        with suppress(LockedError):
            await self.unlock(passphrase)

    def status(self) -> Status:
        if (services := self._services) is None:
            return self._locked
        version = services.capture.connected_version
        return self._locked.but(
            state=state_of(services),
            extension_connected=services.capture.connected,
            extension_version=version,
            extension_outdated=version not in (None, extension_version()),
            capture=services.capture.on,
            paused_until=services.choices.paused_until,
            recording=services.recorder.current,
            running=tuple(services.runs.running),
            needs_you=tuple(each.text for each in services.notices.calls),
            waiting=tuple(services.notices.calls),
            notices=services.notices.since_start(),
            suggestions=services.routines.count,
            key_source=services.store.key_source,
            damaged=tuple(services.store.damaged),
        )


def state_of(services: Services) -> CaptureState:
    """The one state that the badge and the tray show: the most urgent that applies."""
    if services.recorder.current:
        return "recording"
    if services.notices.calls:
        return "needs_you"
    if services.runs.running:
        return "running"
    return "capturing" if services.capture.on else "off"
