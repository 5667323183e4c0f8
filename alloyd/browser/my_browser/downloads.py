"""Takes a run's downloads from the user's browser, without changing how that saves files."""

from __future__ import annotations

import asyncio
import shutil
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from alloyd.browser.my_browser.link import DevToolsError, DevToolsLink, Json
from alloyd.browser.remote_files import copy_from_browser

_JUST_NOW_SECONDS = 60


class RunDownloads:
    def __init__(self, link: DevToolsLink, root: str, folder: Path) -> None:
        self.begun: set[str] = set()
        """The ids of the downloads that the run's own pages began."""
        self._link = link
        self._root = root
        self._folder = folder

    async def watch(self) -> None:
        """Turns on the browser's reports of downloads.

        They come only with a rule for downloads, which would replace the user's own. So the rule
        is given to a private profile made for the purpose, unless a policy forbids those.
        """
        call, rule = partial(self._link.call, self._root), {"behavior": "default"}
        private: Json = {}
        with suppress(DevToolsError):
            private = await call("Target.createBrowserContext", {"disposeOnDetach": True})
        await call("Browser.setDownloadBehavior", rule | private | {"eventsEnabled": True})
        if private:
            await call("Target.disposeBrowserContext", private)

    async def take(self, completed: Json) -> Json:
        """Puts a finished download where Playwright looks for it. Returns the event to pass on."""
        told = completed["params"]
        saved, wanted = told.get("filePath", ""), self._folder / Path(told["guid"]).name
        try:
            if not await asyncio.to_thread(_moved, Path(saved), told["receivedBytes"], wanted):
                await self._copy(saved, wanted)
        except (OSError, DevToolsError):
            return completed | {"params": told | {"state": "canceled"}}
        return completed

    async def _copy(self, saved: str, wanted: Path) -> None:
        """For a browser on another machine, or in a container."""
        call, blank = self._link.call, {"url": "about:blank", "background": True}
        tab = await call(None, "Target.createTarget", blank)
        try:
            session = await call(None, "Target.attachToTarget", tab | {"flatten": True})
            await copy_from_browser(partial(call, session["sessionId"]), saved, wanted)
        finally:
            self._link.send(None, "Target.closeTarget", tab)


def _moved(saved: Path, size: int, wanted: Path) -> bool:
    """Moves the file, if it is on this machine. An older file of that name is not the one."""
    if not saved.is_file() or (found := saved.stat()).st_size != size:
        return False
    if time.time() - max(found.st_mtime, found.st_ctime) > _JUST_NOW_SECONDS:
        return False
    shutil.move(saved, wanted)
    return True
