"""Remembers what was forgotten, so that a browser that was offline cannot send it again.

Sites are kept as keyed hashes, and a tombstone goes once no action that old would be accepted.
"""

import hmac
import json
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from alloyd.domain.consent import canonical
from alloyd.errors import AlloyError
from alloyd.store.store import DiskFullError, Store

_PLACE = "capture", "tombstones"


class _Tombstone(NamedTuple):
    site: str | None
    since: float
    until: float


class Tombstones:
    def __init__(self, store: Store, lifetime: float) -> None:
        self._vault = store.vault
        self._key = store.derive("tombstones")
        self._lifetime = lifetime
        self._loaded = False
        self._all: list[_Tombstone] = []

    async def load(self) -> None:
        if not self._loaded:
            # Damage here must not stop capture for good.
            with suppress(AlloyError):
                saved = json.loads(await self._vault.get(*_PLACE) or "[]")
                self._all = [_Tombstone(*fields) for fields in saved]
            self._loaded = True

    async def add(self, site: str | None, since: float, until: float) -> None:
        await self.load()
        added = _Tombstone(None if site is None else self._hash(canonical(site)), since, until)
        horizon = time.time() - self._lifetime
        before, self._all = self._all, [t for t in (*self._all, added) if t.until > horizon]
        if self._all != before:
            # Forgetting has to work on a full disk, and the tombstone still holds in memory.
            with suppress(DiskFullError):
                await self._vault.put(*_PLACE, json.dumps(self._all))

    def cover(self, hosts: Sequence[str], at: float) -> bool:
        sites = {
            tombstone.site for tombstone in self._all if tombstone.since <= at <= tombstone.until
        }
        if not sites:
            return False
        return None in sites or any(
            self._hash(host.split(".", depth)[-1]) in sites
            for host in hosts
            for depth in range(host.count(".") + 1)
        )

    def _hash(self, site: str) -> str:
        return hmac.digest(self._key, site.encode(), "sha256").hex()
