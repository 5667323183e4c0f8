"""Shows Playwright a browser that holds only one run's tabs.

Playwright takes over every tab that it can see: it runs scripts there, dismisses dialogs and
holds requests. So it talks to this relay, which passes on what concerns the run's own tabs and
their pop-ups, and refuses what would reach the rest of the user's browser.
"""

from __future__ import annotations

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from pathlib import Path

from alloyd.browser.my_browser.downloads import RunDownloads
from alloyd.browser.my_browser.link import DevToolsError, DevToolsLink, Json, Receiver

FIRST_ADDRESS = "about:blank#alloy-run"
"""The extension knows a run's tab by this: see `extension/runs.js`."""
_CLOSING_SECONDS = 2
_HARMLESS = {
    "Browser.getVersion",
    "Browser.cancelDownload",
    "Target.attachToBrowserTarget",
    "Target.attachToTarget",
    "Target.detachFromTarget",
    "Target.getTargetInfo",
}
_WHOLE_PROFILE = (
    "Browser.",
    "Storage.",
    "Network.clearBrowser",
    "Network.deleteCookies",
    "Network.getAllCookies",
    "Network.setCookie",
    "Page.setDownloadBehavior",
)
"""Commands that reach beyond the tab to which they are sent."""
_WITHIN_A_PAGE = [{"type": "iframe"}, {"type": "worker"}]
"""Service workers and shared workers serve the user's tabs too."""
_KEEP_DRAWING = {"maxWidth": 2, "maxHeight": 2}
"""Unless it is filmed, a tab in the background draws once a second, and gives no picture."""


class Relay:
    def __init__(self, link: DevToolsLink, root: str, downloads: Path, tell: Receiver) -> None:
        """`root` is a session of the browser for this run alone. `tell` sends to Playwright."""
        self._link = link
        self._root = root
        self._tell = tell
        self._downloads = RunDownloads(link, root, downloads)
        self._tabs: dict[str, str | None] = {}
        """The run's open tabs, each with its first session."""
        self._frames: set[str] = set()
        """The ids of all its tabs and frames so far. A tab's is that of its top frame."""
        self._browser_sessions = {root}
        self._tasks: set[asyncio.Task[None]] = set()
        self._is_closing = False
        link.receivers[root] = self._on_event

    def on_command(self, command: Json) -> None:
        """Takes a message from Playwright."""
        session, method = command.get("sessionId", self._root), command["method"]
        params = command.get("params") or {}

        def answer(outcome: Json) -> None:
            self._pass_on(outcome | {"id": command["id"], "sessionId": session})

        is_ours = self._link.receivers.get(session) == self._on_event
        if not is_ours or params.get("targetId", self._root) not in (self._root, *self._frames):
            answer(_refusal(method))
        elif session in self._browser_sessions:
            self._to_browser(session, method, params, answer)
        else:
            self._to_page(session, method, params, answer)

    async def close(self) -> None:
        """Closes the run's tabs, and lets go of the browser."""
        self._is_closing = True
        try:
            # A tab that is being opened is not in the list yet, and one may open another.
            while self._tabs or self._tasks:
                await asyncio.gather(*map(self._close_tab, list(self._tabs)))
                if self._tasks:
                    await asyncio.wait(self._tasks)
        finally:
            for session, receiver in list(self._link.receivers.items()):
                if receiver == self._on_event:
                    del self._link.receivers[session]
            self._link.send(None, "Target.detachFromTarget", {"sessionId": self._root})

    def _to_browser(self, session: str, method: str, params: Json, answer: Receiver) -> None:
        if method == "Target.createTarget" and not self._is_closing:
            self._answer_with(self._open_tab(), answer)
        elif method == "Target.closeTarget":
            self._answer_with(self._close_tab(params["targetId"]), answer)
        elif method == "Target.setAutoAttach":
            # Only this holds a pop-up until the run's guards are in it.
            self._link.send(session, method, params | {"filter": [{"type": "page"}]}, answer)
        elif method == "Storage.getCookies":
            # A run asks only to learn that the browser still answers.
            none: Json = {"result": {"cookies": []}}
            self._link.send(
                session, "Browser.getVersion", {}, lambda e: answer(e if "error" in e else none)
            )
        elif method in _HARMLESS:
            self._link.send(session, method, params, answer)
        else:
            answer(_refusal(method))

    def _to_page(self, session: str, method: str, params: Json, answer: Receiver) -> None:
        if method.startswith(_WHOLE_PROFILE):
            answer(_refusal(method))
            return
        if method == "Target.setAutoAttach":
            params |= {"filter": _WITHIN_A_PAGE}
        self._link.send(session, method, params, answer)
        if method == "Network.enable":
            # What a page sent through the site's service worker would pass the run's checks.
            self._link.send(session, "Network.setBypassServiceWorker", {"bypass": True})

    def _on_event(self, event: Json) -> None:
        method, params = event["method"], event["params"]
        if method == "Target.attachedToTarget" and not self._admit(event["sessionId"], params):
            return
        if method == "Target.detachedFromTarget":
            if not self._link.receivers.pop(params["sessionId"], None):
                return
            self._tabs = {k: v for k, v in self._tabs.items() if v != params["sessionId"]}
        elif method == "Page.frameAttached":
            self._frames.add(params["frameId"])
        elif method == "Page.frameNavigated" and params["frame"]["id"] in self._tabs:
            self._link.send(event["sessionId"], "Page.startScreencast", _KEEP_DRAWING)
        elif method == "Page.screencastFrame":
            return
        elif method.startswith("Browser.download"):
            self._on_download(event)
            return
        self._pass_on(event)

    def _on_download(self, event: Json) -> None:
        params = event["params"]
        if params.get("frameId") in self._frames:
            self._downloads.begun.add(params["guid"])
        if params["guid"] not in self._downloads.begun:
            return
        if params.get("state") == "completed":
            self._answer_with(self._downloads.take(event), self._pass_on)
        else:
            self._pass_on(event)

    def _admit(self, parent: str, attached: Json) -> bool:
        """Whether a new session is the run's. Any other is dropped at once, and never read."""
        session, target = attached["sessionId"], attached["targetInfo"]
        if target["type"] == "browser":
            self._browser_sessions.add(session)
        elif parent == self._root and self._is_new_tab(target):
            self._tabs[target["targetId"]] = session
        elif parent == self._root:
            if attached["waitingForDebugger"]:
                self._link.send(session, "Runtime.runIfWaitingForDebugger", {})
            self._link.send(parent, "Target.detachFromTarget", {"sessionId": session})
            return False
        self._frames.add(target["targetId"])
        self._link.receivers[session] = self._on_event
        return True

    def _is_new_tab(self, target: Json) -> bool:
        if target["targetId"] in self._tabs:
            return self._tabs[target["targetId"]] is None
        return target.get("openerId") in self._frames

    async def _open_tab(self) -> Json:
        if not self._frames:
            await self._downloads.watch()
        wanted = {"url": FIRST_ADDRESS, "background": True}
        made = await self._link.call(self._root, "Target.createTarget", wanted)
        self._tabs[made["targetId"]] = None
        await self._link.call(self._root, "Target.attachToTarget", made | {"flatten": True})
        return {"result": made}

    async def _close_tab(self, tab: str) -> Json:
        if session := self._tabs.pop(tab, None):
            # A page may save a half-filled form as it is left. A frozen one gives no answer.
            with suppress(DevToolsError, TimeoutError):
                async with asyncio.timeout(_CLOSING_SECONDS):
                    off = {"value": True}
                    await self._link.call(session, "Emulation.setScriptExecutionDisabled", off)
        with suppress(DevToolsError):
            await self._link.call(self._root, "Target.closeTarget", {"targetId": tab})
        return {"result": {}}

    def _answer_with(self, work: Coroutine[None, None, Json], answer: Receiver) -> None:
        async def finish() -> None:
            try:
                answer(await work)
            except DevToolsError as error:
                answer(_refusal(str(error)))

        task = asyncio.create_task(finish())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _pass_on(self, message: Json) -> None:
        is_root = message["sessionId"] == self._root
        self._tell({k: v for k, v in message.items() if k != "sessionId"} if is_root else message)


def _refusal(method: str) -> Json:
    return {"error": {"code": -32000, "message": f"{method} is not possible in this browser"}}
