"""A real `alloyd serve` in a home of its own, and the command pointed at it."""

import asyncio
import json
import os
import pty
import select
import socket
import subprocess
import sys
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import aiohttp

from alloyd.client import Client, NotRunningError
from alloyd.config import API, Config

ALLOYD = str(Path(sys.executable).with_name("alloyd"))
PASSPHRASE = "only for tests"
_GIVE_UP_SECONDS = 120


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def eventually(holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + _GIVE_UP_SECONDS
    while not holds():
        assert time.monotonic() < deadline, "It never came to that."
        time.sleep(0.05)


def entry(site: str, text: str, label: str = "City", **more: Any) -> dict[str, Any]:
    """An action as the extension reports it: `text` typed into a field, just now."""
    target = {"tag": "input", "family": "field", "role": "textbox", "name": label, "label": label}
    target |= {"path": f"form > #{label}", "attributes": {"name": label.lower()}}
    action = {"id": str(uuid.uuid4()), "at": time.time(), "kind": "enter", "tab": 1}
    return action | {"url": f"http://{site}/", "target": target, "value": text} | more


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
            "PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring",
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

    def refusal(self, *words: str, status: int = 1, stdin: str = "") -> str:
        """The one line that a failing command prints."""
        done = self.call(*words, stdin=stdin, check=False)
        assert (done.returncode, done.stdout) == (status, ""), done.stderr
        assert len(done.stderr.splitlines()) == 1, done.stderr
        return done.stderr

    def on_terminal(self, *words: str, answers: dict[str, str]) -> tuple[int, str]:
        """Types each answer once its question is on the screen. Gives the status and the screen."""
        ours, theirs = pty.openpty()
        streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
        command = subprocess.Popen(
            [ALLOYD, *words], env=self.env, start_new_session=True, **streams
        )
        os.close(theirs)
        screen, waiting = b"", list(answers.items())
        try:
            with suppress(OSError):  # how Linux says that the command has closed its end
                while select.select([ours], [], [], _GIVE_UP_SECONDS)[0] and (
                    shown := os.read(ours, 4096)
                ):
                    screen += shown
                    if waiting and waiting[0][0].encode() in screen and screen.endswith(b": "):
                        os.write(ours, f"{waiting.pop(0)[1]}\n".encode())
            assert not waiting, screen.decode()
            return command.wait(_GIVE_UP_SECONDS), screen.decode()
        finally:
            command.kill()
            os.close(ours)

    @property
    def extension_token(self) -> str:
        return str(json.loads((self.home / "extension" / "pairing.json").read_text())["token"])

    def report(self, *actions: dict[str, Any]) -> list[Any]:
        """Sends the actions as the extension would, and gives all that the daemon said back."""

        async def send() -> list[Any]:
            address = f"http://127.0.0.1:{self.port}{API}/extension/socket"
            async with aiohttp.ClientSession() as session, session.ws_connect(address) as link:
                await link.send_json({"type": "hello", "token": self.extension_token})
                await link.send_json({"type": "actions", "actions": actions})
                heard = [await link.receive_json(timeout=_GIVE_UP_SECONDS)]
                while heard[-1]["type"] != "stored":
                    heard.append(await link.receive_json(timeout=_GIVE_UP_SECONDS))
                return heard

        # In a thread, since Playwright's synchronous API holds this one's event loop.
        with ThreadPoolExecutor() as pool:
            return pool.submit(asyncio.run, send()).result()

    def record(self, name: str, site: str, text: str) -> None:
        """Makes a workflow that fills in a city and a password."""
        self.client.post("/recording/start", {"name": name})
        self.report(entry(site, text), entry(site, "", "Password", value=None, secret="password"))
        self.client.post("/recording/stop")

    def events(self) -> str:
        """The whole log, decrypted."""
        return json.dumps(list(self.client.stream("/events")), ensure_ascii=False)

    def on_disk(self) -> bytes:
        """Every file of the home, with its name, and what the daemon printed."""
        files = [self.log, *(path for path in self.home.rglob("*") if path.is_file())]
        return b"".join(path.name.encode() + path.read_bytes() for path in files)

    def json(self, *words: str) -> Any:
        """What the command prints with --json, whatever its exit status."""
        done = self.call(*words, "--json", check=False)
        assert done.stdout, f"{words} printed nothing: {done.stderr}"
        return json.loads(done.stdout)
