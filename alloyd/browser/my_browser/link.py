"""The one DevTools connection to the user's browser, which all runs share.

The browser asks the user about each new connection, so this one is kept open between runs.
"""

from __future__ import annotations

import asyncio
import itertools
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import aiohttp

Json = dict[str, Any]
Receiver = Callable[[Json], None]
_CLOSED = {"error": {"code": -32000, "message": "Target closed"}}


class DevToolsError(Exception):
    """The browser refused a command, or has gone."""


class Outbox:
    """Sends messages in the order given, without making the sender wait."""

    def __init__(self, send: Callable[[str], Awaitable[None]]) -> None:
        self._queue: asyncio.Queue[Json] = asyncio.Queue()
        self._task = asyncio.create_task(self._drain(send))
        self.put = self._queue.put_nowait

    def close(self) -> None:
        self._task.cancel()

    async def _drain(self, send: Callable[[str], Awaitable[None]]) -> None:
        with suppress(ConnectionError):
            while True:
                await send(json.dumps(await self._queue.get()))


class DevToolsLink:
    def __init__(
        self, socket: aiohttp.ClientWebSocketResponse, http: aiohttp.ClientSession
    ) -> None:
        self.receivers: dict[str, Receiver] = {}
        """Who gets the events of each session."""
        self._socket = socket
        self._ids = itertools.count(1)
        self._waiting: dict[int, Receiver] = {}
        self._outbox = Outbox(socket.send_str)
        self.ended = asyncio.create_task(self._read(http))
        """Done once the browser has closed or disconnected."""

    def send(
        self, session: str | None, method: str, params: Json, on_answer: Receiver | None = None
    ) -> None:
        """Sends a command. `on_answer` is called in its turn among the browser's events."""
        id_ = next(self._ids)
        if on_answer and self._socket.closed:
            on_answer(_CLOSED)
        elif on_answer:
            self._waiting[id_] = on_answer
        where = {"sessionId": session} if session else {}
        self._outbox.put({"id": id_, "method": method, "params": params, **where})

    async def call(self, session: str | None, method: str, params: Json | None = None) -> Json:
        """Sends a command, and returns its result. Raises DevToolsError."""
        answers: asyncio.Queue[Json] = asyncio.Queue()
        self.send(session, method, params or {}, answers.put_nowait)
        answer = await answers.get()
        if "error" in answer:
            raise DevToolsError(method)
        return dict(answer["result"])

    async def close(self) -> None:
        await self._socket.close()
        await self.ended

    async def _read(self, http: aiohttp.ClientSession) -> None:
        try:
            async for frame in self._socket:
                if frame.type is not aiohttp.WSMsgType.TEXT:
                    break
                message = json.loads(frame.data)
                if "id" in message:
                    receiver = self._waiting.pop(message["id"], None)
                else:
                    receiver = self.receivers.get(message.get("sessionId"))
                if receiver:
                    receiver(message)
        finally:
            self._outbox.close()
            await self._socket.close()
            while self._waiting:
                self._waiting.popitem()[1](_CLOSED)
            await http.close()
