import shlex
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from alloyd.browser.launching.executable import for_recording
from alloyd.browser.launching.paired import LOOPBACK_ONLY
from alloyd.tray.icons import LOOKS
from support.daemon import Daemon

from .desktop import LAUNCH, until, virtual_desktop

VISIBLE_BROWSER = ("search", "--onlyvisible", "--name", "^Alloy - ")


@pytest.fixture
def alloy(stopped_daemon: Daemon) -> Iterator[Daemon]:
    """What `up` leaves running is known by this test's own home."""
    yield stopped_daemon
    home = str(stopped_daemon.home)
    for process in psutil.process_iter(["environ", "cmdline"]):
        ours = (process.info["environ"] or {}).get("ALLOY_HOME") == home
        if ours or f"--user-data-dir={home}/" in " ".join(process.info["cmdline"] or ()):
            with suppress(psutil.NoSuchProcess):
                process.kill()


def test_on_a_desktop_up_shows_the_tray_and_a_paired_browser(alloy: Daemon, tmp_path: Path) -> None:
    offline = tmp_path / "chromium"
    command = shlex.join([str(for_recording()), LOOPBACK_ONLY, "--window-position=100,100"])
    offline.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    offline.chmod(0o700)
    with virtual_desktop(tmp_path) as desktop:
        alloy.env |= desktop.env | {"ALLOY_BROWSER": str(offline)}
        alloy.call("up")
        assert alloy.json("status")["extension_connected"]
        until(lambda: desktop.shows(LOOKS["off"][0]), "the icon")
        until(lambda: desktop.xdotool("search", "--name", "^Alloy - "), "the studio")

        desktop.xdotool("search", "--name", "^Alloy - ", "windowminimize", "--sync")
        until(lambda: not desktop.xdotool(*VISIBLE_BROWSER), "the window to go")
        desktop.choose(3)  # Open the studio
        until(lambda: desktop.xdotool(*VISIBLE_BROWSER), "the window to come back")


def test_a_browser_that_fails_leaves_alloy_running(alloy: Daemon, tmp_path: Path) -> None:
    with virtual_desktop(tmp_path) as desktop:
        alloy.env |= desktop.env | {"ALLOY_BROWSER": "false"}
        done = alloy.call("up", check=False)
        assert done.returncode == 1
        assert done.stderr.splitlines()[-1].startswith("The browser did not start")
        assert alloy.json("status")["state"] == "off"


def test_the_login_entry_starts_the_tray_and_the_daemon(alloy: Daemon, tmp_path: Path) -> None:
    with virtual_desktop(tmp_path) as desktop:
        alloy.env |= desktop.env
        alloy.call("autostart", "on")
        # A login knows no port, so the daemon is found only if the entry carries it.
        login = alloy.env | {"ALLOY_PORT": "invalid"}
        subprocess.run([*LAUNCH, tmp_path / "autostart" / "alloyd.desktop"], env=login, check=True)
        until(lambda: desktop.shows(LOOKS["off"][0]), "the icon")
        assert alloy.json("status")["state"] == "off"
