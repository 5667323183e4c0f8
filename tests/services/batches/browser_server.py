"""Playwright's own server on this machine, as a stand-in for one elsewhere."""

import json
import socket
import subprocess
import sys
from contextlib import suppress
from urllib.parse import quote

import psutil

from alloyd.browser.launching.executable import for_running_unseen
from support.chromium import CHOSEN, LOOPBACK_ONLY
from support.daemon import eventually, free_port


class BrowserServer:
    def __enter__(self) -> "BrowserServer":
        self.port = free_port()
        self.host = f"127.0.0.1:{self.port}"
        # Only with --unsafe may a client name the Chromium that this machine has.
        words = ["run-server", "--unsafe", "--host", "127.0.0.1", "--port", str(self.port)]
        self._process = psutil.Popen(
            [sys.executable, "-m", "playwright", *words], stdout=subprocess.DEVNULL
        )
        launch = {"executablePath": str(for_running_unseen(CHOSEN)), "args": list(LOOPBACK_ONLY)}
        self.address = f"ws://{self.host}/?launch-options={quote(json.dumps(launch))}"
        eventually(self._listens)
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def kill(self) -> None:
        """The server and its browsers, as when their machine loses power."""
        with suppress(psutil.NoSuchProcess):
            for process in [self._process, *self._process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self._process.wait()

    def freeze(self) -> None:
        """Its connections stay open and silent, as when a cable is pulled."""
        for process in self._process.children():
            process.suspend()

    def _listens(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
