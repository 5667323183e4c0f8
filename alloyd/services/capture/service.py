"""Tells the connected extensions when and where to capture, and stores the actions they send."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from functools import cache
from typing import Any, Literal
from urllib.parse import urlsplit

from alloyd.domain.actions import Action
from alloyd.domain.consent import Consent, admitted, canonical, host_of
from alloyd.errors import AlloyError
from alloyd.redaction.redactor import Redactor
from alloyd.services.capture.banks import Banks
from alloyd.services.capture.extensions import Extension
from alloyd.services.capture.pairing import extension_version
from alloyd.services.capture.timeline import BEHIND_SECONDS, Timeline, is_timely
from alloyd.store.store import Store

CaptureState = Literal["off", "capturing", "recording", "running", "needs_you", "locked"]

_LOOPBACK = {"127.0.0.1", "localhost", "::1"}
# A timer stands still while the computer sleeps, so a pause looks at the clock this often.
_PAUSE_CHECK_SECONDS = 15

log = logging.getLogger(__name__)


class Capture:
    def __init__(self, store: Store) -> None:
        self.consent = Consent()
        self.on_actions: list[Callable[[list[Action]], object]] = []
        self.on_forgotten: list[Callable[[], object]] = []
        self.on_bank_found: list[Callable[[], object]] = []
        self.banks = Banks(store.vault)
        self._redaction_key = store.derive("redaction")
        self.redactor = Redactor(self._redaction_key)
        self._timeline = Timeline(store)
        self._extensions: set[Extension] = set()
        self._recording = False
        self._recording_paused = False
        self._recording_resumed = False
        self._shown: CaptureState = "off"
        self._pause: asyncio.Task[None] | None = None
        self._started = False
        self._off_since: float | None = None
        self._off_periods: list[tuple[float, float]] = []

    async def start(self) -> None:
        """To carry on over a restart with no gap, call `configure` and `set_recording` first.

        For the time before this call the extension's word is taken: it watched only on the order
        of an earlier daemon, which may have died before storing what it saw.
        """
        self._started = True
        self._note_switch()
        await self._clear_banks()

    @property
    def connected(self) -> bool:
        return bool(self._extensions)

    @property
    def connected_version(self) -> str | None:
        """The connected extension's version. Of several, an outdated one's."""
        versions = sorted(extension.version for extension in self._extensions)
        return min(versions, key=lambda each: each == extension_version(), default=None)

    @property
    def on(self) -> bool:
        """Always-on capture is on and not paused."""
        return self.consent.capturing(time.time())

    @property
    def watching(self) -> bool:
        return self.on or self._recording

    def mask(self, text: str) -> str:
        """The text with its secrets hidden, by the user's current patterns."""
        return self.redactor.text(text)

    async def configure(self, consent: Consent) -> None:
        """Applies the consent, and returns once connected extensions and their tabs have it."""
        if consent.patterns != self.consent.patterns:
            self.redactor = Redactor(self._redaction_key, consent.patterns)
        self.consent = consent
        if self._pause:
            self._pause.cancel()
        paused = consent.on and not self.on
        self._pause = asyncio.create_task(self._outlast_pause()) if paused else None
        self._note_switch()
        await self.ask_all(self._state())

    async def set_recording(self, on: bool, *, paused: bool = False) -> None:
        """Starts or ends a recording's capture, and returns once every tab has the change."""
        self._recording_resumed = on and self._recording_paused
        self._recording, self._recording_paused = on, paused
        self._note_switch()
        await self._clear_banks()
        await self.ask_all(self._state())

    async def show(self, state: CaptureState) -> None:
        """Sets the badge. Between off, capturing and recording, it follows the facts by itself."""
        if state != self._shown:
            self._shown = state
            await self._tell_all()

    async def flush(self) -> None:
        """Returns once everything done so far in a connected browser is stored."""
        await self.ask_all({"type": "flush"})

    async def between(self, since: float, until: float | None = None) -> list[Action]:
        return await self._timeline.between(since, until)

    async def has_host(self, host: str) -> bool:
        """Whether any stored action names exactly that host."""
        return await self._timeline.has_host(host)

    async def forget(
        self, site: str | None = None, since: float | None = None, until: float | None = None
    ) -> int:
        """Destroys the streams that touch the site and the times, and returns their number."""
        # A flush ends the entry being typed, which clearing out old capture has no need to do.
        if until is None or until > time.time() - BEHIND_SECONDS:
            # What a browser that does not answer sends later is refused by the timeline.
            with suppress(AlloyError):
                await self.flush()
        return await self._destroy(site, since, until)

    async def _destroy(self, site: str | None, since: float | None, until: float | None) -> int:
        destroyed = await self._timeline.forget(site, since, until)
        if destroyed:
            for listener in self.on_forgotten:
                listener()
        return destroyed

    async def sign_in(self, hosts: list[str]) -> dict[str, Any] | None:
        """Playwright's `storage_state` for these hosts, or None with no browser connected."""
        names = [host_of(f"http://{host}") or canonical(host) for host in hosts]
        answers = await self.ask_all({"type": "sign_in", "hosts": names})
        states = [answer for answer in answers if isinstance(answer, dict)]
        # Two browsers may be signed in as different people, so their answers are never mixed.
        return max(
            states,
            key=lambda state: bool(state.get("cookies") or state.get("origins")),
            default=None,
        )

    async def ask_all(self, order: Mapping[str, object]) -> list[object]:
        """Each connected extension's result. `extension/worker.js` lists the orders."""
        return await asyncio.gather(*(extension.ask(order) for extension in self._extensions))

    @asynccontextmanager
    async def attached(self, extension: Extension) -> AsyncIterator[None]:
        self._extensions.add(extension)
        try:
            await extension.tell(self._state())
            yield
        finally:
            self._extensions.discard(extension)
            extension.gone()

    async def receive(self, actions: Sequence[Action], own_port: int | None = None) -> None:
        """Redacts and stores the consented actions. The extension may then forget them."""
        timely = [action for action in actions if is_timely(action)]
        if dropped := len(actions) - len(timely):
            log.warning("Dropped %d actions dated in the future or the distant past.", dropped)
        consented = self._admitted([a for a in timely if not self._was_off(a.at)], own_port)
        if self.consent.on and await self.banks.recognise(consented):
            consented = self._admitted(consented, own_port)
            # Not `ask_all`: an extension answers only once these very actions are acknowledged.
            await self._tell_all()
            for listener in self.on_bank_found:
                listener()
        await self._clear_banks()
        stored = await self._timeline.add([self.redactor.action(a) for a in consented])
        if stored:
            self._announce(stored)

    def _admitted(self, actions: Sequence[Action], own_port: int | None) -> list[Action]:
        consent = self._in_force()
        allows = cache(lambda url: consent.allows(url) and not _is_own(url, own_port))
        return [kept for action in actions if (kept := admitted(action, allows))]

    def _in_force(self) -> Consent:
        """The user's consent, with banks excluded too unless a recording is going."""
        consent = self.consent
        banks = [each for each in sorted(self.banks.sites) if not consent.allows_bank(each)]
        return consent if self._recording else consent.but(excluded=(*consent.excluded, *banks))

    async def _clear_banks(self) -> None:
        """Destroys the capture of newly found banks, once no recording may need it."""
        if self._started and not (self._recording or self._recording_paused):
            for site in list(self.banks.uncleared):
                if not self.consent.allows_bank(site):
                    await self._destroy(site, None, None)
                await self.banks.cleared(site)

    def _announce(self, stored: list[Action]) -> None:
        for listener in self.on_actions:
            try:
                listener(stored)
            except Exception:
                log.exception("A listener failed on actions that are already stored.")

    def _state(self) -> Mapping[str, object]:
        fact = "recording" if self._recording else "capturing" if self.on else "off"
        return {
            "type": "state",
            "watching": self.watching,
            "in_recording": self._recording or self._recording_paused,
            "shown": self._shown if self._shown in {"running", "needs_you", "locked"} else fact,
            "rules": {
                "excluded": [canonical(host) for host in self._in_force().excluded],
                "only": [canonical(host) for host in self.consent.only],
                "starts_recording": self._recording and not self._recording_resumed,
                "redaction": {"key": self._redaction_key.hex(), "patterns": self.consent.patterns},
            },
        }

    async def _tell_all(self) -> None:
        await asyncio.gather(*(extension.tell(self._state()) for extension in self._extensions))

    async def _outlast_pause(self) -> None:
        while (left := (self.consent.paused_until or 0) - time.time()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(min(left, _PAUSE_CHECK_SECONDS))
        self._note_switch()
        await self._tell_all()

    def _note_switch(self) -> None:
        if self.watching and self._off_since is not None:
            self._off_periods.append((self._off_since, time.time()))
            self._off_since = None
        elif self._started and not self.watching and self._off_since is None:
            self._off_since = time.time()

    def _was_off(self, at: float) -> bool:
        if self._off_since is not None and at >= self._off_since:
            return True
        return any(since <= at < until for since, until in self._off_periods)


def _is_own(url: str, own_port: int | None) -> bool:
    return host_of(url) in _LOOPBACK and urlsplit(url).netloc.endswith(f":{own_port}")
