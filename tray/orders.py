"""The actions behind the items of the tray's menu."""

import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

from alloyd.browser.launching import executable
from alloyd.cli import background
from alloyd.cli.system.up import open_studio
from alloyd.client import Client, NotRunningError, segment

from . import autostart


class Order(Protocol):
    """What a menu item does. It may return a sentence to show to the user."""

    def perform(self, client: Client) -> str | None: ...


@dataclass(frozen=True)
class StartDaemon:
    def perform(self, client: Client) -> None:
        if not background.is_running(client.config):
            background.start_daemon(client.config)


@dataclass(frozen=True)
class Quit:
    """Ends the tray and the daemon, so that capture never goes on with no icon to show it."""

    def perform(self, client: Client) -> None:
        with suppress(NotRunningError):
            client.post("/stop")


@dataclass(frozen=True)
class AtLogin:
    on: bool

    def perform(self, client: Client) -> None:
        autostart.turn(self.on, client.config)


@dataclass(frozen=True)
class OpenStudio:
    page: str = ""

    def perform(self, client: Client) -> None:
        open_studio(client, executable.for_recording(client.config.browser), self.page)


@dataclass(frozen=True)
class SwitchCapture:
    on: bool

    def perform(self, client: Client) -> str | None:
        client.post("/capture", {"on": self.on})
        return _if_no_browser(client) if self.on else None


@dataclass(frozen=True)
class PauseCapture:
    minutes: int

    def perform(self, client: Client) -> None:
        client.post("/capture/pause", {"minutes": self.minutes})


@dataclass(frozen=True)
class Forget:
    minutes: int

    def perform(self, client: Client) -> str:
        client.post("/forget", {"since": time.time() - self.minutes * 60})
        return f"The last {self.minutes} minutes are forgotten."


@dataclass(frozen=True)
class StartRecording:
    def perform(self, client: Client) -> str | None:
        client.post("/recording/start", {"name": time.strftime("Recording %Y-%m-%d %H.%M.%S")})
        return _if_no_browser(client)


@dataclass(frozen=True)
class StopRecording:
    def perform(self, client: Client) -> str:
        return f"“{client.post('/recording/stop')['name']}” is ready to run."


@dataclass(frozen=True)
class Hindsight:
    def perform(self, client: Client) -> str:
        made = client.post("/hindsight", {"name": time.strftime("Task %Y-%m-%d %H.%M.%S")})
        return f"“{made['name']}” is made. Check its steps in the studio before you run it."


@dataclass(frozen=True)
class RunWorkflow:
    name: str
    version: int
    approved: bool = False

    def perform(self, client: Client) -> str:
        """Neither result nor reason is quoted: notifications show on a locked screen."""
        request = {"version": self.version, "approved": self.approved}
        path = f"/runs/{client.post(f'/workflows/{segment(self.name)}/runs', request)['id']}"
        for _ in client.stream(f"{path}/events"):
            pass
        outcome = client.get(path)["status"].replace("_", " ")
        return f"“{self.name}” ended: {outcome}. The studio has the details."


@dataclass(frozen=True)
class Dismiss:
    def perform(self, client: Client) -> None:
        client.post("/attention/clear")


def _if_no_browser(client: Client) -> str | None:
    if background.extension_connected(client.config):
        return None
    return "No browser is connected, so nothing is seen yet; choose “Open the studio”."
