"""Posts each notice to the user's webhook, whose address may hold a token and is a secret."""

import asyncio
from urllib.parse import urlsplit

import aiohttp

from alloyd.domain.base import Frozen
from alloyd.errors import AlloyError, UsageError
from alloyd.store.store import Vault

TIMEOUT_SECONDS = 10
MAX_ADDRESS_LENGTH = 2000
_PLACE = ("notices", "webhook")


class Webhook:
    def __init__(self, vault: Vault) -> None:
        self.problem: str | None = None
        """Why the latest notice did not arrive."""
        self._vault = vault
        self._in_turn = asyncio.Lock()

    async def host(self) -> str | None:
        address = await self._vault.get(*_PLACE)
        return urlsplit(address).hostname if address else None

    async def put(self, address: str) -> None:
        await self._vault.put(*_PLACE, _checked(address.strip()))
        self.problem = None

    async def remove(self) -> None:
        await self._vault.delete(*_PLACE)
        self.problem = None

    async def send(self, notice: Frozen) -> None:
        """Posts the notice, if there is an address. Waiting its turn counts towards the timeout."""
        if (address := await self._vault.get(*_PLACE)) is None:
            return
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS), self._in_turn:
                fault = await _posted(address, notice)
        except TimeoutError:
            fault = f"did not answer in {TIMEOUT_SECONDS} seconds"
        except (aiohttp.ClientError, ValueError):
            # The library's message quotes the address.
            fault = "cannot be reached"
        host = urlsplit(address).hostname
        self.problem = fault and f"The webhook at {host} {fault}; check its address."
        if self.problem:
            raise AlloyError(self.problem)


async def _posted(address: str, notice: Frozen) -> str | None:
    body = notice.model_dump(mode="json")
    async with (
        aiohttp.ClientSession() as session,
        session.post(address, json=body, allow_redirects=False) as answer,
    ):
        if 300 <= answer.status < 400:
            return "redirects, which is not followed"
        return None if answer.ok else f"answered {answer.status}"


def _checked(address: str) -> str:
    try:
        parts = urlsplit(address)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_web = False
    if not is_web or " " in address or not address.isprintable():
        raise UsageError("That is no web address; give one that begins with https:// or http://.")
    if len(address) > MAX_ADDRESS_LENGTH:
        raise UsageError(
            f"An address is at most {MAX_ADDRESS_LENGTH} characters; give a shorter one."
        )
    return address
