"""Tells a search of capture which five-minute periods it has to read.

Each period has a list of the distinct words in it, and each day a list of its periods' words. The
store keeps these encrypted, and deletes one when its capture grows or is forgotten.
"""

import math
import re
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass

from alloyd.domain.actions import Action
from alloyd.errors import AlloyError
from alloyd.services.capture.service import Capture
from alloyd.services.capture.timeline import STREAM_KIND, STREAM_SECONDS, last_instant
from alloyd.store.store import Store

_DAY_SECONDS = 24 * 3600
_DAYS_AT_ONCE = 64
_WORD = re.compile(r"\w+|\S")
_REVISION = b"1\n"
"""Begins each list. Raise it when the text that is searched changes."""


@dataclass(frozen=True)
class CapturedDay:
    start: float
    periods: list[float]
    """The starts of those that may hold what is sought, newest first."""
    actions_read: int = 0
    """To make the lists that were missing."""


@dataclass(frozen=True)
class WordIndex:
    store: Store
    capture: Capture
    text_of: Callable[[Action], str]

    async def days(self, sought: str, before: float = math.inf) -> AsyncIterator[CapturedDay]:
        """Yields the days that have capture before that time, newest first."""
        parts = _words_in(sought)
        while days := await self._latest(_DAY_SECONDS, -math.inf, before, _DAYS_AT_ONCE):
            for start, words in days.items():
                if words and not _holds(words, parts):
                    yield CapturedDay(start, [])
                    continue
                periods, read = await self._periods(start, complete=bool(parts and not words))
                found = [at for at, each in periods.items() if not each or _holds(each, parts)]
                yield CapturedDay(start, [at for at in found if at < before], read)
            before = min(days)

    async def has_earlier(self, before: float) -> bool:
        return bool(await self._latest(STREAM_SECONDS, -math.inf, before, 1))

    async def update(self) -> None:
        """Makes the lists that are missing, so that no search has to wait for them."""
        before = math.inf
        while days := await self._latest(_DAY_SECONDS, -math.inf, before, _DAYS_AT_ONCE):
            for start in (start for start, words in days.items() if not words):
                await self._periods(start, complete=True)
            before = min(days)

    async def _periods(self, day: float, complete: bool) -> tuple[dict[float, bytes], int]:
        """The day's periods with their words, and how many actions were read to `complete` them."""
        cache, read, made = self.store.periods, 0, {}
        with cache.building() as token:
            most = _DAY_SECONDS // STREAM_SECONDS
            periods = await self._latest(STREAM_SECONDS, day, day + _DAY_SECONDS, most)
            if not complete:
                return periods, 0
            for start in (start for start, words in periods.items() if not words):
                actions = await self.capture.between(start, last_instant(start))
                made[start] = _listed(_words_in(" ".join({*map(self.text_of, actions)})))
                read += len(actions)
            periods |= made
            words = {word for each in periods.values() for word in each.split(b"\n")[1:]}
            with suppress(AlloyError):  # a full disk must not stop a search
                await cache.put(token, STREAM_KIND, STREAM_SECONDS, made)
                await cache.put(token, STREAM_KIND, _DAY_SECONDS, {day: _listed(words)})
        return periods, read

    async def _latest(
        self, span: int, since: float, before: float, limit: int
    ) -> dict[float, bytes]:
        """A period's list is empty if it has yet to be made."""
        found = await self.store.periods.latest(STREAM_KIND, span, since, before, limit)
        return {at: e if e and e.startswith(_REVISION) else b"" for at, e in found.items()}


def _words_in(text: str) -> set[bytes]:
    return {word.encode(errors="replace") for word in {*_WORD.findall(text)}}


def _listed(words: set[bytes]) -> bytes:
    return _REVISION + b"\n".join(words)


def _holds(words: bytes, parts: set[bytes]) -> bool:
    """A search also matches part of a word."""
    return all(part in words for part in parts)
