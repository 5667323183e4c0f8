"""A real `alloyd serve` in a home of its own, and the command pointed at it."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from alloyd.client import Client, NotRunningError
from alloyd.config import Config

ALLOYD = str(Path(sys.executable).with_name("alloyd"))
PASSPHRASE = "only for tests"
_GIVE_UP_SECONDS = 120


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Daemon:
    def __init__(self, folder: Path) -> None:
        self.home = folder / "home"
        self.log = folder / "daemon.log"
        self.port = free_port()
        self.client = Client(Config(self.home, self.port))
        self.env = {key: value for key, value in os.environ.items() if key != "ALLOY_MODEL"} | {
            "ALLOY_HOME": str(self.home),
            "ALLOY_PORT": str(self.port),
            "ALLOY_PASSPHRASE": PASSPHRASE,
        }
        self.process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Returns once the daemon answers."""
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [ALLOYD, "serve"], env=self.env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        deadline = time.monotonic() + _GIVE_UP_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                self.client.get("/status")
            except NotRunningError:
                time.sleep(0.05)
            else:
                return
        self.kill()
        raise AssertionError(f"The daemon did not start:\n{self.log.read_text()}")

    def stop(self) -> None:
        """Sends SIGTERM and waits."""
        if self.process:
            self.process.terminate()
            try:
                self.process.wait(_GIVE_UP_SECONDS)
            finally:
                self.kill()

    def kill(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()

    def call(
        self, *words: str, stdin: str = "", check: bool = True
    ) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            [ALLOYD, *words],
            env=self.env,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=_GIVE_UP_SECONDS,
            check=False,
        )
        assert not (check and done.returncode), f"{words} gave {done.returncode}: {done.stderr}"
        return done

    def json(self, *words: str) -> Any:
        """What the command prints with --json, whatever its exit status."""
        done = self.call(*words, "--json", check=False)
        assert done.stdout, f"{words} printed nothing: {done.stderr}"
        return json.loads(done.stdout)
