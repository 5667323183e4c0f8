import json
import plistlib
import subprocess
import sys
from pathlib import Path

import pytest
from alloyd.tray.autostart import desktop_entry, launch_agent

from support.daemon import PASSPHRASE, Daemon

AWKWARD = ["two words", 'a"quote', "$HOME `id`", "100%u", "back\\slash", "new\nline=1", "<&>é"]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Uses a desktop entry.")


@on_linux
def test_autostart_keeps_the_settings_but_not_the_passphrase(
    stopped_daemon: Daemon, tmp_path: Path
) -> None:
    stopped_daemon.env["XDG_CONFIG_HOME"] = str(tmp_path)
    entry = tmp_path / "autostart" / "alloyd.desktop"
    assert stopped_daemon.json("autostart", "off") == {"autostart": False}

    assert stopped_daemon.json("autostart", "on") == {"autostart": True}
    assert f"ALLOY_HOME={stopped_daemon.home}" in entry.read_text()
    assert PASSPHRASE not in entry.read_text()

    assert stopped_daemon.json("autostart", "off") == {"autostart": False}
    assert not entry.exists()


@on_linux
def test_a_folder_that_cannot_be_written_gets_one_sentence(
    stopped_daemon: Daemon, tmp_path: Path
) -> None:
    (tmp_path / "autostart").write_text("a file")
    stopped_daemon.env["XDG_CONFIG_HOME"] = str(tmp_path)
    done = stopped_daemon.call("autostart", "on", check=False)
    assert done.returncode == 1
    assert done.stderr.startswith("Start at login could not be changed")
    assert done.stderr.count("\n") == 1


def test_a_desktop_hands_every_argument_over_unchanged(tmp_path: Path) -> None:
    pytest.importorskip("gi", reason="GLib is the desktop's own reader of these entries.")
    echo = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))"]
    entry = tmp_path / "echo.desktop"
    entry.write_bytes(desktop_entry([*echo, *AWKWARD]))
    launch = (
        "import sys; from gi.repository import Gio;"
        "Gio.DesktopAppInfo.new_from_filename(sys.argv[1]).launch()"
    )
    assert json.loads(subprocess.check_output([sys.executable, "-c", launch, entry])) == AWKWARD


def test_a_launch_agent_runs_the_command_at_login() -> None:
    agent = plistlib.loads(launch_agent(AWKWARD))
    assert (agent["ProgramArguments"], agent["RunAtLoad"]) == (AWKWARD, True)
