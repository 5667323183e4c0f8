"""Parses a site as a user types it, as a host or any address on it, into a host."""

import re
from collections.abc import Awaitable, Callable

from alloyd.domain.consent import host_of
from alloyd.domain.wording import quoted
from alloyd.errors import UsageError

_HOST = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63}){0,30}|[0-9a-f]*:[0-9a-f:]{1,40}")


def parse_host(text: str) -> str:
    text = text.strip().removeprefix("*.")
    host = host_of(text if "://" in text else f"http://{text}")
    if not _HOST.fullmatch(host):
        raise UsageError(f"{quoted(text)} is not a host; give one such as example.com.")
    return host


async def parse_site(text: str, is_known: Callable[[str], Awaitable[bool]]) -> str:
    """As `parse_host`, but refuses a bare word such as `chase`, which would match nothing.

    A host with no dot passes if it is written as an address, or if Alloy has met it.
    """
    host = parse_host(text)
    if re.fullmatch(r"[\w-]+", text.strip()) and host != "localhost" and not await is_known(host):
        raise UsageError(
            f"{quoted(host)} is not a whole host; give it as the address bar shows it, such as "
            f"{host}.com, or write http://{host} if its name really has no dot."
        )
    return host
