"""The capture service with its store and socket, on a thread, beside a small site to act on."""

import asyncio
import threading
import time
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from aiohttp import web

from alloyd.domain.actions import Action
from alloyd.services.capture.pairing import pair
from alloyd.services.capture.service import Capture
from alloyd.store.store import Store
from alloyd.web.extension_socket import extension_socket
from support.daemon import PASSPHRASE, free_port

SOCKET_PATH = "/api/v1/extension/socket"
T = TypeVar("T")


class Servers:
    """Applications on an event loop of their own, since Playwright holds this thread's."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._runners: list[web.AppRunner] = []
        self._thread.start()

    def do(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def serve(self, app: web.Application, port: int) -> None:
        runner = web.AppRunner(app, shutdown_timeout=0.1)
        self._runners.append(runner)
        self.do(runner.setup())
        self.do(web.TCPSite(runner, "127.0.0.1", port).start())

    def close(self) -> None:
        for runner in self._runners:
            self.do(runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


class Site:
    """Serves `pages` by path, under any name that ends in `localhost`."""

    def __init__(self, servers: Servers) -> None:
        self.pages: dict[str, str] = {}
        self.port = free_port()
        app = web.Application()
        app.router.add_route("*", "/{path:.*}", self._answer)
        servers.serve(app, self.port)

    def url(self, path: str = "/", host: str = "shop.localhost") -> str:
        return f"http://{host}:{self.port}{path}"

    async def _answer(self, request: web.Request) -> web.Response:
        await asyncio.sleep(float(request.query.get("wait", 0)))
        if "to" in request.query:
            raise web.HTTPSeeOther(request.query["to"])
        if request.path.endswith(".csv"):
            return web.Response(text="a,b", headers={"Content-Disposition": "attachment"})
        html = self.pages.get(request.path, "<p>Plain</p>")
        return web.Response(text=f"<!doctype html>{html}", content_type="text/html")


class Capturing:
    def __init__(self, servers: Servers, store: Store, home: Path) -> None:
        self.do = servers.do
        self.store = store
        self.port = free_port()
        self.pairing = pair(home, self.port)
        self.capture = Capture(store)
        self.site = Site(servers)
        self.since = time.time()
        self.do(self.capture.start())
        app = web.Application()
        app.router.add_get(SOCKET_PATH, extension_socket(self.capture, self.pairing.token))
        app.router.add_get("/", _own_page)
        servers.serve(app, self.port)

    def seen(self, *kinds: str) -> list[Action]:
        """All that was done from `since` on, or only those kinds."""
        self.do(self.capture.flush())
        actions = self.do(self.capture.between(self.since))
        return [action for action in actions if not kinds or action.kind in kinds]


async def _own_page(_request: web.Request) -> web.Response:
    return web.Response(text="<button>Studio</button>", content_type="text/html")


@contextmanager
def capturing(home: Path) -> Iterator[Capturing]:
    servers = Servers()
    store = Store.open(home, PASSPHRASE)
    try:
        yield Capturing(servers, store, home)
    finally:
        servers.close()
        store.close()
