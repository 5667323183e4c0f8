"""Copies a download from the machine of a remote browser, where DevTools leaves it."""

from __future__ import annotations

import base64
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from playwright.async_api import Download

Send = Callable[[str, dict[str, Any]], Awaitable[dict[str, Any]]]
PART_BYTES = 2**21
_INPUT = "Object.assign(document.createElement('input'), { type: 'file' })"
_READ = """async function (from, to) {
  const bytes = new Uint8Array(await this.files[0].slice(from, to).arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
}"""


async def save_download(download: Download, target: Path) -> None:
    """Saves it, wherever the browser is. Raises Playwright's Error, or OSError."""
    from playwright.async_api import Error

    try:
        await download.save_as(target)
    except Error:
        # Playwright looks on this machine for the path that it told the browser to save at.
        source, context = await download.path(), download.page.context
        async with await context.new_page() as blank:
            devtools = await context.new_cdp_session(blank)
            await copy_from_browser(devtools.send, str(source), target)


async def copy_from_browser(send: Send, source: str, target: Path) -> None:
    """Reads `source` as a file chosen in a blank page, to which `send` sends. Raises OSError."""
    made = await send("Runtime.evaluate", {"expression": _INPUT})
    field = {"objectId": made["result"]["objectId"]}
    await send("DOM.setFileInputFiles", field | {"files": [source]})
    reading = field | {"functionDeclaration": _READ, "awaitPromise": True}

    async def part(start: int) -> bytes:
        bounds = [{"value": start}, {"value": start + PART_BYTES}]
        answer = await send("Runtime.callFunctionOn", reading | {"arguments": bounds})
        if "exceptionDetails" in answer:
            raise OSError("The browser could not read the file.")
        return base64.b64decode(answer["result"]["value"])

    target.parent.mkdir(0o700, parents=True, exist_ok=True)
    try:
        with target.open("wb") as file:
            while data := await part(file.tell()):
                file.write(data)
    except BaseException:
        target.unlink(missing_ok=True)  # noqa: ASYNC240 - it must also work while cancelled
        raise
