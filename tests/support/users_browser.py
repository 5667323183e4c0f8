"""A Chromium that stands for the user's own: started by itself, with a debugging port."""

import asyncio
import json
import subprocess
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import aiohttp

from alloyd.browser.launching.executable import for_recording
from support.chromium import CHOSEN, GIVE_UP_SECONDS, LEAN, LOOPBACK_ONLY
from support.daemon import eventually, free_port

LOADED = "completehttp:"


class UsersBrowser:
    def __init__(self, folder, *flags):
        self.profile, self.downloads = folder / "profile", folder / "Downloads"
        self.port, self.process, self._flags = free_port(), None, flags
        self.address = f"http://127.0.0.1:{self.port}"
        (self.profile / "Default").mkdir(parents=True)
        self.downloads.mkdir()
        settings = {"download": {"default_directory": str(self.downloads)}}
        (self.profile / "Default" / "Preferences").write_text(json.dumps(settings))

    def open(self):
        own = f"--user-data-dir={self.profile}", f"--remote-debugging-port={self.port}"
        quiet = "--headless", "--no-sandbox", "--disable-popup-blocking", *LOOPBACK_ONLY, LEAN
        self.process = subprocess.Popen(
            [for_recording(CHOSEN), *own, *quiet, *self._flags, "about:blank"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        eventually(self.tabs)
        return self

    def close(self):
        if self.process:
            self.process.terminate()
            self.process.wait()

    def ask(self, path, method="GET"):
        request = urllib.request.Request(f"{self.address}/json/{path}", method=method)
        with urllib.request.urlopen(request) as answer:
            return answer.read()

    def tabs(self):
        """The address of each tab by its id, the one in front first."""
        with suppress(OSError):
            return {e["id"]: e["url"] for e in json.loads(self.ask("list")) if e["type"] == "page"}
        return {}

    def open_tab(self, url):
        tab = json.loads(self.ask(f"new?{url}", "PUT"))["id"]
        eventually(lambda: self.evaluate(tab, "document.readyState + location.protocol") == LOADED)
        return tab

    def evaluate(self, tab, expression):
        """Unlike Playwright, it leaves nothing attached that would answer dialogs."""
        asked = {"expression": expression, "awaitPromise": True, "userGesture": True}
        return self.send(tab, "Runtime.evaluate", asked).get("result", {}).get("value")

    def click(self, tab, x, y):
        for kind in ("mousePressed", "mouseReleased"):
            press = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}
            self.send(tab, "Input.dispatchMouseEvent", press)

    def send(self, tab, method, params):
        async def exchange():
            address = f"{self.address}/devtools/page/{tab}"
            async with aiohttp.ClientSession() as http, http.ws_connect(address) as socket:
                await socket.send_json({"id": 1, "method": method, "params": params})
                return (await socket.receive_json(timeout=GIVE_UP_SECONDS)).get("result", {})

        with ThreadPoolExecutor() as pool:
            return pool.submit(asyncio.run, exchange()).result()
