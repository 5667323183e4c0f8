"""The daemon's end of the socket to one extension: sends it orders and awaits its answers."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress

from alloyd.errors import AlloyError

ANSWER_SECONDS = 15


class Extension:
    def __init__(
        self, send: Callable[[Mapping[str, object]], Awaitable[None]], version: str
    ) -> None:
        self.version = version
        self._send = send
        self._ids = itertools.count(1)
        self._waiting: dict[int, asyncio.Future[object]] = {}
        self._gone = False

    async def tell(self, order: Mapping[str, object]) -> None:
        """Gives an order without waiting for it to be carried out."""
        await self._give(order, next(self._ids))

    async def ask(self, order: Mapping[str, object]) -> object:
        """Returns the result once the order is carried out, or None if the browser has gone."""
        if self._gone:
            return None
        id_ = next(self._ids)
        answer = self._waiting[id_] = asyncio.get_running_loop().create_future()
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                await self._give(order, id_)
                outcome = await answer
        except TimeoutError:
            raise AlloyError(
                "The browser's Alloy extension did not answer; "
                "reload it or close that browser, then try again."
            ) from None
        finally:
            del self._waiting[id_]
        if isinstance(outcome, AlloyError):
            raise outcome
        return outcome

    def done(self, id_: int, outcome: object) -> None:
        """Completes an order. An AlloyError is raised to whoever asked; all else is returned."""
        answer = self._waiting.get(id_)
        if answer and not answer.done():
            answer.set_result(outcome)

    def gone(self, failure: AlloyError | None = None) -> None:
        self._gone = True
        for id_ in self._waiting:
            self.done(id_, failure)

    async def _give(self, order: Mapping[str, object], id_: int) -> None:
        # The socket's reader notices a lost connection too, and calls `gone`.
        with suppress(ConnectionError):
            await self._send({**order, "id": id_})
