"""The address of the user's browser: `chrome`, `msedge`, or a DevTools URL."""

from __future__ import annotations

import asyncio
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from alloyd.browser.launching.executable import is_remote
from alloyd.errors import UsageError

if TYPE_CHECKING:
    from aiohttp import ClientSession

NAMES = {"chrome": "Chrome", "msedge": "Edge"}
MAX_LENGTH = 2000
_ANSWER_SECONDS = 5
_DATA_FOLDERS = {
    "chrome": {"darwin": "Google/Chrome", "win32": "Google/Chrome/User Data", "": "google-chrome"},
    "msedge": {
        "darwin": "Microsoft Edge",
        "win32": "Microsoft/Edge/User Data",
        "": "microsoft-edge",
    },
}


def checked(address: str) -> str:
    """The address as it is stored. Raises UsageError."""
    address = address.strip()
    if address.lower() in NAMES:
        return address.lower()
    with suppress(ValueError):
        parts = urlsplit(address)
        if is_remote(address) and parts.hostname and parts.port != 0 and len(address) <= MAX_LENGTH:
            return address
    raise UsageError(
        "That names no browser; give chrome, msedge, or a DevTools address such as "
        "http://127.0.0.1:9222."
    )


def shown(address: str) -> str:
    """The address without its path and user name, which may hold a token."""
    if address in NAMES:
        return address
    parts = urlsplit(address)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def called(address: str) -> str:
    """The browser's name for the middle of a sentence."""
    return f"your {NAMES[address]}" if address in NAMES else f"your browser at {shown(address)}"


def data_folder(name: str) -> Path:
    """Where that browser keeps its profiles."""
    from platformdirs import user_config_path

    folders = _DATA_FOLDERS[name]
    return user_config_path() / folders.get(sys.platform, folders[""])


async def socket_url(address: str, http: ClientSession) -> str:
    """The browser's WebSocket. Raises OSError, ValueError or ClientError if it is not there."""
    if address in NAMES:
        file = data_folder(address) / "DevToolsActivePort"
        port, path = (await asyncio.to_thread(file.read_text, "ascii")).split()
        return f"ws://127.0.0.1:{int(port)}{path}"
    if address.startswith("ws"):
        return address
    parts = urlsplit(address)
    version = parts._replace(path=f"{parts.path.rstrip('/')}/json/version").geturl()
    async with asyncio.timeout(_ANSWER_SECONDS), http.get(version) as answer:
        # Debugging that was turned on in the browser's own page serves the socket alone.
        told = await answer.json() if answer.ok else {}
    path = urlsplit(dict(told).get("webSocketDebuggerUrl", "")).path or "/devtools/browser"
    return parts._replace(scheme=parts.scheme.replace("http", "ws"), path=path).geturl()
