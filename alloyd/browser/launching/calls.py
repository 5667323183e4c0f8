"""The time limit on calls that prepare the browser or clean up, outside any node's watchdog."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager, suppress

from alloyd.errors import AlloyError
from alloyd.remedies import retry

ANSWER_SECONDS = 30.0


async def answers(call: Awaitable[object]) -> bool:
    """Whether the call succeeds in time. It never raises."""
    # Some versions of Playwright report a dead driver as a bare Exception.
    with suppress(Exception):
        async with asyncio.timeout(ANSWER_SECONDS):
            await call
        return True
    return False


@asynccontextmanager
async def in_time() -> AsyncIterator[None]:
    """Raises AlloyError if its body takes too long."""
    try:
        async with asyncio.timeout(ANSWER_SECONDS):
            yield
    except TimeoutError:
        raise AlloyError(retry("The browser stopped answering", "; try again")) from None
