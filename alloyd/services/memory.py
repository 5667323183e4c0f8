"""Gives memory that is no longer in use back to the system, once the daemon has gone quiet."""

import asyncio
import linecache
import sys

from alloyd.services.feed import Feed

QUIET_SECONDS = 5


async def release_when_quiet(feed: Feed) -> None:
    timer: asyncio.TimerHandle | None = None
    try:
        async for _ in feed.listen():
            if timer:
                timer.cancel()
            timer = asyncio.get_running_loop().call_later(QUIET_SECONDS, _release)
    finally:
        if timer:
            timer.cancel()


def _release() -> None:
    # pydantic reads each model's source for the docstrings of its fields.
    linecache.clearcache()
    if sys.platform == "linux":
        import ctypes

        # glibc keeps what was freed in the middle of its heap. musl has no such call, nor need.
        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)
