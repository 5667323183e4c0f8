"""Remembers the sites that were recognised as banks, in the vault and never in the log."""

import logging
from collections.abc import Iterable
from contextlib import suppress

from alloyd.domain.actions import Action
from alloyd.domain.base import Frozen
from alloyd.domain.capture.banks import bank_site
from alloyd.domain.consent import is_within
from alloyd.store.store import DiskFullError, Vault

MAX_BANKS = 1000
_SCOPE = "banks"
_UNCLEARED_SCOPE = "banks to clear"

log = logging.getLogger(__name__)


class Bank(Frozen):
    site: str
    allowed: bool
    """The user lets always-on capture watch it."""


class Banks:
    def __init__(self, vault: Vault) -> None:
        self.sites: set[str] = set()
        self.uncleared: set[str] = set()
        """Those whose earlier capture is still to be destroyed."""
        self._vault = vault

    async def load(self) -> None:
        self.sites.update(await self._vault.names(_SCOPE))
        self.uncleared.update(await self._vault.names(_UNCLEARED_SCOPE))

    async def recognise(self, actions: Iterable[Action]) -> bool:
        """Notes the banks that these actions show. Returns whether any is new."""
        # Nothing else of an action tells of a bank, and most actions repeat these.
        distinct = {
            (a.url, a.title, a.secret, a.bank_sign_in, a.followed.url, a.followed.headings): a
            for a in actions
        }
        shown = set(filter(None, map(bank_site, distinct.values())))
        new = [site for site in shown if not any(is_within(site, each) for each in self.sites)]
        if new and len(self.sites) >= MAX_BANKS:
            log.warning("No more than %d banks are recognised; exclude any other.", MAX_BANKS)
            return False
        self.sites.update(new)
        self.uncleared.update(new)
        # On a full disk they are still left alone until Alloy stops.
        with suppress(DiskFullError):
            for site in new:
                await self._vault.put(_UNCLEARED_SCOPE, site, "")
                await self._vault.put(_SCOPE, site, "")
        return bool(new)

    async def cleared(self, site: str) -> None:
        self.uncleared.discard(site)
        with suppress(DiskFullError):
            await self._vault.delete(_UNCLEARED_SCOPE, site)
