"""Serves the practice site on a loopback port of its own, so that it is an origin of its own."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from urllib.parse import urlsplit

from aiohttp import web

from alloyd.errors import AlloyError
from alloyd.practice.shop import Shop
from alloyd.practice.site import Site

HOST = "127.0.0.1"


@asynccontextmanager
async def serve(port: int = 0, shop: Shop | None = None) -> AsyncIterator[str]:
    """Serves the site, and gives its URL with no closing slash. Port 0 is any free port."""
    runner = web.AppRunner(Site(shop or Shop()).application(), access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, HOST, port).start()
        except OSError as error:
            raise AlloyError(
                f"The practice site cannot use port {port}; choose another with --port."
            ) from error
        yield f"http://{HOST}:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()


@asynccontextmanager
async def serve_on_remembered_port(memory: Path) -> AsyncIterator[str]:
    """Keeps one port across restarts, since workflows recorded on the site hold its URL.

    While that port is taken the site uses another, and returns to its own at the next start.
    """
    port = _recall(memory)
    async with AsyncExitStack() as stack:
        try:
            url = await stack.enter_async_context(serve(port))
        except AlloyError:
            url = await stack.enter_async_context(serve())
        if not port:
            _remember(memory, url)
        yield url


def _recall(memory: Path) -> int:
    try:
        port = int(memory.read_text())
    except (OSError, ValueError):
        return 0
    return port if 0 < port < 2**16 else 0


def _remember(memory: Path, url: str) -> None:
    memory.write_text(f"{urlsplit(url).port}\n")
