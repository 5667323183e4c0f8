"""A site as a user names it: a host, or any address on it."""

import re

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
