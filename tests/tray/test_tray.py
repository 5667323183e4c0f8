"""The real icon and menu, clicked on a virtual desktop, against a real daemon."""

import asyncio
import subprocess
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pytest

from alloyd.domain.steps import Expect, Step
from alloyd.domain.workflows import SUMMARY, Node, Workflow
from alloyd.services.feed import Feed
from alloyd.services.workflows.repository import SavedWorkflow, Workflows
from alloyd.store.store import Store
from alloyd.tray.icons import LOOKS
from alloyd.tray.menu import menu
from alloyd.tray.view import fetch_state
from support.daemon import ALLOYD, PASSPHRASE, Daemon, free_port

from .desktop import Desktop, running, until, virtual_desktop


@dataclass
class Tray:
    daemon: Daemon
    desktop: Desktop
    process: subprocess.Popen[str]

    def choose(self, *labels: str) -> None:
        items, downs = menu(fetch_state(self.daemon.client)), []
        for label in labels:
            enabled = [item for item in items if item.order or item.items]
            downs.append(next(n for n, item in enumerate(enabled) if item.label.startswith(label)))
            items = enabled[downs[-1]].items
        self.desktop.choose(*downs)

    def becomes(self, state: str) -> None:
        until(lambda: fetch_state(self.daemon.client).state == state, f"the state {state}")
        until(lambda: self.desktop.shows(LOOKS[state][0]), f"the icon for {state}")


async def save_a_change(home: Path, site: str) -> None:
    url = f"{site}/sign-in"
    step = Step(id="s1", kind="navigate", site=site, value=(url,), expect=Expect(url=url))
    step = step.but(commits=True)
    nodes = (Node(id="n1", name="Go", steps=(step,)), Node(id=SUMMARY, name="End", after=("n1",)))
    with closing(Store.open(home, PASSPHRASE)) as store:
        stream = await store.create("workflow", {"name": "Change it"})
        workflow = Workflow(name="Change it", nodes=nodes)
        await Workflows(store, Feed()).save(SavedWorkflow(stream.id), workflow, "user", "Made")


@pytest.fixture(scope="module")
def tray(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Tray]:
    folder = tmp_path_factory.mktemp("tray")
    with virtual_desktop(folder) as desktop:
        daemon, practice_port = Daemon(folder), free_port()
        daemon.env |= desktop.env
        daemon.home.mkdir()
        (daemon.home / "practice-port").write_text(str(practice_port))
        asyncio.run(save_a_change(daemon.home, f"http://127.0.0.1:{practice_port}"))
        daemon.start()
        try:
            with running(ALLOYD, "tray", env=daemon.env) as process:
                tray = Tray(daemon, desktop, process)
                tray.becomes("off")
                yield tray
        finally:
            daemon.call("stop", check=False)
            daemon.stop()


def test_capture_is_turned_on_paused_resumed_and_turned_off(tray: Tray) -> None:
    tray.choose("Always-on capture")
    tray.desktop.await_notification("No browser is connected")
    tray.becomes("capturing")
    tray.choose("Pause capture", "For an hour")
    tray.becomes("paused")
    tray.choose("Resume capture")
    tray.desktop.await_notification("No browser is connected")
    tray.becomes("capturing")
    tray.choose("Always-on capture")
    tray.becomes("off")


def test_forgetting_is_confirmed(tray: Tray) -> None:
    tray.choose("Forget the last 15 minutes", "Forget it for good")
    tray.desktop.await_notification("The last 15 minutes are forgotten.")
    assert [each["name"] for each in tray.daemon.json("list")] == ["Change it"]


def test_a_recording_gets_a_name_and_an_empty_one_is_explained(tray: Tray) -> None:
    tray.choose("Start recording")
    tray.desktop.await_notification("No browser is connected")
    tray.becomes("recording")
    assert tray.daemon.json("status")["recording"]["name"].startswith("Recording 2")
    tray.choose("Stop recording")
    tray.desktop.await_notification("Nothing was recorded")
    tray.becomes("off")


def test_a_run_that_lacked_approval_shows_and_can_be_approved(tray: Tray) -> None:
    assert tray.daemon.json("run", "Change it")["status"] == "needs_you"
    tray.becomes("needs_you")
    tray.choose("Run", "Change it", "Approve and run")
    tray.desktop.await_notification("“Change it” ended")
    assert tray.daemon.client.get("/runs")[0]["status"] == "succeeded"
    tray.daemon.client.post("/attention/clear")
    tray.becomes("off")


def test_start_at_login_is_ticked_and_unticked(tray: Tray) -> None:
    entry = Path(tray.desktop.env["XDG_CONFIG_HOME"], "autostart", "alloyd.desktop")
    tray.choose("Start at login")
    until(entry.exists, "the login entry")
    # The icon is redrawn with the menu, so a change of state shows that the tick is there.
    tray.daemon.client.post("/capture", {"on": True})
    tray.becomes("capturing")
    tray.choose("Start at login")
    until(lambda: not entry.exists(), "the login entry to go")
    tray.daemon.client.post("/capture", {"on": False})
    tray.becomes("off")


def test_the_icon_follows_a_daemon_that_restarts_locked(tray: Tray) -> None:
    tray.daemon.stop()
    tray.daemon.env["ALLOY_PASSPHRASE"] = ""
    tray.daemon.start()
    tray.becomes("locked")
    tray.daemon.client.post("/unlock", {"passphrase": PASSPHRASE})
    tray.becomes("off")


def test_a_second_tray_leaves_the_first_alone(tray: Tray) -> None:
    assert "showing" in tray.daemon.call("tray").stderr
    assert tray.process.poll() is None


def test_the_menu_starts_a_stopped_daemon_and_quitting_ends_both(tray: Tray) -> None:
    tray.daemon.stop()
    tray.becomes("down")
    tray.choose("Start Alloy")
    tray.becomes("off")
    tray.choose("Quit Alloy")
    assert tray.process.wait(60) == 0
    until(lambda: not tray.daemon.client.config.token_file.exists(), "the daemon to end")
