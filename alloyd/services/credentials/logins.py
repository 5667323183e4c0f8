"""The sign-ins that runs may use: kept in the vault, kept fresh, and never given out."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from pydantic import ValidationError

from alloyd.domain.consent import is_within
from alloyd.domain.logins import Login, LoginSource, StorageState, StoredLogin
from alloyd.domain.workflows import Workflow
from alloyd.errors import AlloyError, NeedsYouError, NotFoundError
from alloyd.remedies import advise
from alloyd.services.capture.service import Capture
from alloyd.services.feed import Feed
from alloyd.store.store import Vault

_SCOPE = "logins"
# Longer than the extension waits for a tab. After it, a run goes on with what is stored.
_RETAKE_SECONDS = 3


class Logins:
    def __init__(self, vault: Vault, capture: Capture, feed: Feed) -> None:
        self._vault = vault
        self._capture = capture
        self._feed = feed
        self._writing = asyncio.Lock()

    async def all(self) -> list[Login]:
        return [held.login for held in await self._all()]

    async def share(self, host: str, chain: Sequence[str]) -> Login:
        state = await self._from_browser([host, *chain])
        if state is None:
            raise NeedsYouError(
                advise(
                    "No browser with Alloy's extension is connected", "connect_browser", host=host
                )
            )
        if not state:
            raise NeedsYouError(
                f"The connected browser has no sign-in to {host}; "
                "sign in there, leave the tab open, and share it again."
            )
        return await self.keep(host, chain, "browser", state)

    async def keep(
        self, host: str, chain: Sequence[str], source: LoginSource, state: StorageState
    ) -> Login:
        now = time.time()
        login = Login(host=host, chain=tuple(chain), source=source, since=now, refreshed=now)
        taken = state if source == "browser" else StorageState()
        async with self._writing:
            await self._put(StoredLogin(login=login, state=state, taken=taken))
        self._feed.publish("status")
        return login

    async def revoke(self, host: str) -> Login:
        async with self._writing:
            if not (held := await self._get(host)):
                raise NotFoundError(advise(f"No login to {host} is kept", "list_logins"))
            await self._vault.delete(_SCOPE, host)
        self._feed.publish("status")
        return held.login

    async def on_site(self, site: str) -> list[Login]:
        """The logins that hold anything of the site or its subdomains."""
        logins = await self.all()
        return [each for each in logins if any(is_within(host, site) for host in each.hosts())]

    async def lend(self, workflow: Workflow) -> list[StoredLogin]:
        """The logins that the workflow needs, refreshed if possible, the freshest last."""
        needed = [held for held in await self._all() if held.login.serves(workflow)]
        fresh = await asyncio.gather(*map(self._retaken, needed))
        return sorted(filter(None, fresh), key=lambda held: held.login.refreshed)

    async def take_back(self, lent: Sequence[StoredLogin], left: Mapping[str, object]) -> None:
        """Saves the cookies and storage that a run's sites renewed."""
        state = StorageState.model_validate(left)
        for held in lent:
            own = state.only(held.login.hosts()).completed_from(held.state)
            if own and own != held.state:
                await self._replace(held, held.but(state=own))

    async def _retaken(self, held: StoredLogin) -> StoredLogin | None:
        now = None
        if held.login.source == "browser":
            with suppress(AlloyError, TimeoutError):
                async with asyncio.timeout(_RETAKE_SECONDS):
                    now = await self._from_browser(held.login.hosts())
        if now and (fresh := held.after_taking(now)) is not held:
            await self._replace(held, fresh)
        return await self._get(held.login.host)

    async def _replace(self, old: StoredLogin, new: StoredLogin) -> None:
        """What was revoked or renewed meanwhile stays so."""
        async with self._writing:
            if await self._get(old.login.host) == old:
                await self._put(new.but(login=new.login.but(refreshed=time.time())))

    async def _from_browser(self, hosts: list[str]) -> StorageState | None:
        answer = await self._capture.sign_in(hosts)
        try:
            return None if answer is None else StorageState.model_validate(answer).only(hosts)
        except ValidationError:
            raise AlloyError(
                "The extension's answer could not be read; reload the extension and try again."
            ) from None

    async def _all(self) -> list[StoredLogin]:
        return [held for host in await self._vault.names(_SCOPE) if (held := await self._get(host))]

    async def _get(self, host: str) -> StoredLogin | None:
        stored = await self._vault.get(_SCOPE, host)
        return StoredLogin.model_validate_json(stored) if stored else None

    async def _put(self, held: StoredLogin) -> None:
        await self._vault.put(_SCOPE, held.login.host, held.model_dump_json())
