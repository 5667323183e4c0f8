"""Sends a notice to the user's address, which may hold a token and is a secret.

A plain web address gets the notice as JSON. A chat service or email gets it through Apprise.
"""

import asyncio
import re
from urllib.parse import urlsplit

import aiohttp

from alloyd.errors import AlloyError, UsageError
from alloyd.services.notices import apprise_sender
from alloyd.services.notices.notice import Notice
from alloyd.store.store import Vault

TIMEOUT_SECONDS = 10
MAX_ADDRESS_LENGTH = 2000
_PLACE = ("notices", "webhook")
_WEB = re.compile("https?://", re.IGNORECASE)


class Webhook:
    def __init__(self, vault: Vault) -> None:
        self.problem: str | None = None
        """Why the latest notice did not arrive."""
        self._vault = vault
        self._in_turn = asyncio.Lock()

    async def host(self) -> str | None:
        address = await self._vault.get(*_PLACE)
        return _shown(address) if address else None

    async def put(self, address: str) -> None:
        await self._vault.put(*_PLACE, await asyncio.to_thread(_checked, address.strip()))
        self.problem = None

    async def remove(self) -> None:
        await self._vault.delete(*_PLACE)
        self.problem = None

    async def send(self, notice: Notice) -> None:
        """Sends the notice, if there is an address. Waiting its turn counts towards the timeout."""
        if (address := await self._vault.get(*_PLACE)) is None:
            return
        try:
            async with asyncio.timeout(2 * TIMEOUT_SECONDS), self._in_turn:
                fault = await _sent(address, notice)
        except TimeoutError:
            fault = f"did not answer in {TIMEOUT_SECONDS} seconds"
        except (aiohttp.ClientError, ValueError):
            # The library's message quotes the address.
            fault = "cannot be reached"
        self.problem = fault and f"The address for notices ({_shown(address)}) {fault}; check it."
        if self.problem:
            raise AlloyError(self.problem)


async def _sent(address: str, notice: Notice) -> str | None:
    """Sends the notice, and returns what went wrong."""
    if service := await asyncio.to_thread(apprise_sender.service_at, address):
        took = await asyncio.to_thread(apprise_sender.send, service, notice, TIMEOUT_SECONDS)
        return None if took else "refused the notice or cannot be reached"
    async with (
        aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(TIMEOUT_SECONDS)) as session,
        session.post(address, json=notice.model_dump(mode="json"), allow_redirects=False) as answer,
    ):
        if 300 <= answer.status < 400:
            return "redirects, which is not followed"
        return None if answer.ok else f"answered {answer.status}"


def _shown(address: str) -> str:
    """The host of a web address. In Apprise's, the host can be a token, so only their kind."""
    if _WEB.match(address):
        return urlsplit(address).hostname or ""
    scheme = address.partition(":")[0].lower()
    return "email" if scheme.startswith("mailto") else scheme


def _checked(address: str) -> str:
    if len(address) > MAX_ADDRESS_LENGTH:
        raise UsageError(
            f"An address is at most {MAX_ADDRESS_LENGTH} characters; give a shorter one."
        )
    if not (address.isprintable() and _is_address(address)):
        raise UsageError(
            "That is no web address and none that Apprise knows; give one that begins with "
            "https://, or for email one like mailtos://USER:PASSWORD@example.com."
        )
    return address


def _is_address(address: str) -> bool:
    try:
        if not _WEB.match(address):
            return apprise_sender.service_at(address) is not None
        parts = urlsplit(address)
        return bool(parts.hostname) and parts.port != 0 and " " not in address
    except ValueError:
        return False
