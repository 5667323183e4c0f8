"""Calls `picture_layers.py` in a process of its own, which ends when it has been idle a while.

An image library and its buffers would stay in the daemon's memory for good.
"""

import asyncio
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

from alloyd.errors import AlloyError

IDLE_SECONDS = 5
# -P keeps a folder named `alloyd` in the current directory from being imported instead.
_COMMAND = sys.executable, "-P", "-m", "alloyd.services.runs.picture_layers"


class PictureWorker:
    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._busy = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._idle: threading.Timer | None = None

    async def layer(self, jpeg: bytes, before: bytes | None, allowance: int) -> tuple[bytes, bool]:
        made: tuple[bytes, bool] = await self._ask("layer", jpeg, before, allowance)
        return made

    async def jpeg_of(self, layers: tuple[bytes, ...]) -> bytes:
        return bytes(await self._ask("jpeg_of", layers))

    async def _ask(self, name: str, *arguments: object) -> Any:
        async with self._turn:  # so that waiting calls take no threads from other work
            return await asyncio.to_thread(self._call, pickle.dumps((name, arguments)))

    def _call(self, request: bytes) -> Any:
        with self._busy:
            if self._idle:
                self._idle.cancel()
            try:
                process = self._process = self._process or _start()
                assert process.stdin
                assert process.stdout
                process.stdin.write(request)
                process.stdin.flush()
                answer = pickle.load(process.stdout)  # noqa: S301 - from our own program
            except (OSError, EOFError, pickle.UnpicklingError) as error:
                self._end()
                raise AlloyError("A picture could not be converted: try again.") from error
            self._idle = threading.Timer(IDLE_SECONDS, self._rest)
            self._idle.daemon = True
            self._idle.start()
            return answer

    def _rest(self) -> None:
        with self._busy:
            self._end()

    def _end(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def _start() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        _COMMAND,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
