"""The user's choices about capture. Each is stored, then put into effect."""

import asyncio
import time
from functools import reduce

from alloyd.domain.base import Frozen
from alloyd.domain.capture.preferences import (
    EXCLUDED_BY_DEFAULT,
    BankAllowed,
    CaptureSwitched,
    ListEdited,
    ListName,
    Preferences,
    RetentionSet,
    RunRetentionSet,
    apply,
)
from alloyd.domain.consent import is_within
from alloyd.domain.wording import quoted
from alloyd.errors import AlloyError, NotFoundError, UsageError
from alloyd.redaction.patterns import check_pattern
from alloyd.remedies import advise
from alloyd.services import names
from alloyd.services.capture.banks import Bank, Banks
from alloyd.services.capture.hosts import parse_host, parse_site
from alloyd.services.capture.service import Capture
from alloyd.services.feed import Feed
from alloyd.store.store import EventRecord, Store

MAX_ENTRIES: dict[ListName, int] = {"excluded": 1000, "only": 1000, "patterns": 50}


class CapturePreferences:
    def __init__(self, store: Store, capture: Capture, banks: Banks, feed: Feed) -> None:
        self.current = Preferences()
        self._store = store
        self._capture = capture
        self._banks = banks
        self._feed = feed
        self._stream: str | None = None
        self._changing = asyncio.Lock()

    @property
    def paused_until(self) -> float | None:
        """None once the pause is over."""
        until = self.current.consent.paused_until
        return until if until and until > time.time() else None

    @property
    def capturing(self) -> bool:
        return self.current.consent.capturing(time.time())

    @property
    def is_damaged(self) -> bool:
        return self._stream is not None and self._store.is_damaged(self._stream)

    async def load(self) -> None:
        await self._banks.load()
        for stream in await self._store.streams("preferences"):
            self._stream = stream.id
            self.current, switched = await self._store.project(stream.id, self._project)
            lost = (each.version or 0 for each in self._store.damaged if each.stream == stream.id)
            # The lost event may have been an "off" or an exclusion, so consent is asked again.
            if max(lost, default=0) > switched:
                self.current = apply(self.current, CaptureSwitched(on=False))
        await self._capture.configure(self.current.consent)

    async def switch(self, on: bool) -> None:
        """Also ends a pause."""
        await self._change(CaptureSwitched(on=on), even_unstored=not on)

    async def pause(self, minutes: float) -> None:
        if not self.current.consent.on:
            raise AlloyError(advise("Capture is off, so cannot be paused", "start_capture"))
        event = CaptureSwitched(on=True, paused_until=time.time() + minutes * 60)
        await self._change(event, even_unstored=True)

    async def add(self, name: ListName, entry: str) -> None:
        if name == "patterns":
            check_pattern(entry)
        elif entry not in EXCLUDED_BY_DEFAULT:
            entry = await parse_site(entry, self._capture.has_host)
        entries = getattr(self.current.consent, name)
        if entry not in entries and len(entries) >= MAX_ENTRIES[name]:
            raise UsageError(f"That list holds {MAX_ENTRIES[name]} at most; remove one first.")
        await self._change(ListEdited(list=name, entry=entry, present=True))

    async def remove(self, name: ListName, entry: str) -> None:
        entry = entry if name == "patterns" else parse_host(entry)
        entries = getattr(self.current.consent, name)
        if entry not in entries:
            cause = f"{quoted(entry)} is not on that list"
            raise NotFoundError(names.suggestion(cause, entry, entries, "list_entries"))
        await self._change(ListEdited(list=name, entry=entry, present=False))

    @property
    def banks(self) -> list[Bank]:
        consent = self.current.consent
        sites = sorted({*self._banks.sites, *consent.allowed_banks})
        return [Bank(site=site, allowed=consent.allows_bank(site)) for site in sites]

    async def allow_bank(self, site: str, allowed: bool) -> None:
        """Any host of the bank names it."""
        host = parse_host(site)
        sites = [each.site for each in self.banks]
        if not (named := [each for each in sites if is_within(host, each)]):
            cause = f"{quoted(host)} is not known as a bank"
            raise NotFoundError(names.suggestion(cause, host, sites, "list_banks"))
        if not allowed and any(is_within(each, named[0]) for each in self.current.consent.only):
            raise UsageError(f"{quoted(host)} is among the only sites to capture; take it off.")
        for each in named:
            await self._change(BankAllowed(site=each, allowed=allowed))

    async def keep_for(self, days: int) -> None:
        await self._change(RetentionSet(days=days))

    async def keep_runs_for(self, detail_days: int, outcome_days: int) -> None:
        if outcome_days < detail_days:
            raise UsageError("Outcomes are kept at least as long as detail; give them more days.")
        await self._change(RunRetentionSet(detail_days=detail_days, outcome_days=outcome_days))

    def _project(self, _: object, log: list[EventRecord]) -> tuple[Preferences, int]:
        """The preferences after these events, and the version of the last switch on or off."""
        switches = (each.version for each in log if isinstance(each.event, CaptureSwitched))
        return reduce(apply, (each.event for each in log), self.current), max(switches, default=0)

    async def _change(self, event: Frozen, even_unstored: bool = False) -> None:
        """`even_unstored`: a full disk must not keep Alloy watching."""
        async with self._changing:
            stored = False
            try:
                self._stream = self._stream or (await self._store.create("preferences")).id
                await self._store.append(self._stream, event)
                stored = True
            finally:
                if stored or even_unstored:
                    self.current = apply(self.current, event)
                    self._feed.publish("status")
                    await self._capture.configure(self.current.consent)
