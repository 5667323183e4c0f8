"""The change feed: says that the status, a workflow or a run changed, but not how."""

import asyncio
from collections.abc import AsyncGenerator
from typing import Literal

from alloyd.domain.base import Frozen

Topic = Literal["status", "workflow", "run"]


class Change(Frozen):
    topic: Topic
    id: str | None = None
    """The id of the workflow or run."""


class Feed:
    def __init__(self) -> None:
        # Equal changes merge, so a slow listener holds little and misses nothing.
        self._listeners: dict[asyncio.Event, dict[Change, None]] = {}
        self._closed = False

    def publish(self, topic: Topic, id_: str | None = None) -> None:
        change = Change(topic=topic, id=id_)
        for news, pending in self._listeners.items():
            pending[change] = None
            news.set()

    async def listen(self) -> AsyncGenerator[Change]:
        """Yields a `status` change at once, then every later change until the feed is closed."""
        news = asyncio.Event()
        pending = self._listeners[news] = {Change(topic="status"): None}
        try:
            while True:
                while pending:
                    change = next(iter(pending))
                    del pending[change]
                    yield change
                if self._closed:
                    return
                news.clear()
                await news.wait()
        finally:
            del self._listeners[news]

    def close(self) -> None:
        self._closed = True
        for news in self._listeners:
            news.set()
