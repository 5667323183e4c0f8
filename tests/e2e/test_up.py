import socket
import sys
from collections.abc import Iterator

import pytest

from support.daemon import Daemon

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Others always have a desktop.")


@pytest.fixture
def alloy(stopped_daemon: Daemon) -> Iterator[Daemon]:
    stopped_daemon.env |= {"DISPLAY": "", "WAYLAND_DISPLAY": ""}
    yield stopped_daemon
    stopped_daemon.call("stop")


def test_with_no_desktop_up_says_so_and_keeps_one_daemon_running(alloy: Daemon) -> None:
    assert "no desktop" in alloy.call("up").stderr
    pid = alloy.json("status")["pid"]
    assert "already running" in alloy.call("up").stderr
    assert alloy.json("status")["pid"] == pid
    refused = alloy.call("tray", check=False)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)


def test_up_says_that_a_daemon_without_its_passphrase_is_locked(alloy: Daemon) -> None:
    alloy.start()
    alloy.stop()
    alloy.env["ALLOY_PASSPHRASE"] = ""
    done = alloy.call("up", check=False)
    assert done.returncode == 3
    assert "alloyd unlock" in done.stderr


def test_up_passes_on_why_the_daemon_did_not_start(alloy: Daemon) -> None:
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", alloy.port))
        done = alloy.call("up", check=False)
    assert done.returncode == 1
    assert done.stderr.startswith(f"Port {alloy.port} cannot be used")
    assert done.stderr.count("\n") == 1
