import json
import plistlib
import runpy
import subprocess
import sys
from pathlib import Path
from unittest.mock import MagicMock

import pytest

from alloyd.config import Config
from alloyd.operating_system import borrow_pygobject
from alloyd.tray import autostart
from support.daemon import PASSPHRASE, Daemon

from .desktop import LAUNCH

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
    borrow_pygobject()
    pytest.importorskip("gi", reason="GLib is the desktop's own reader of these entries.")
    echo = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))"]
    entry = tmp_path / "echo.desktop"
    entry.write_bytes(autostart.desktop_entry([*echo, *AWKWARD]))
    assert json.loads(subprocess.check_output([*LAUNCH, entry])) == AWKWARD


def test_macos_gets_a_launch_agent(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("ALLOY_HOME", "set")
    config = Config(tmp_path / "<two> words")
    autostart.turn(True, config)
    agent = plistlib.loads((tmp_path / "Library/LaunchAgents/alloyd.plist").read_bytes())
    assert agent["RunAtLoad"]
    assert {"tray", "--start", f"--env=ALLOY_HOME={config.home}"} <= set(agent["ProgramArguments"])
    autostart.turn(False, config)
    assert not autostart.is_on()


def test_windows_gets_a_run_value_that_opens_no_console(monkeypatch: pytest.MonkeyPatch) -> None:
    winreg = MagicMock()
    monkeypatch.setitem(sys.modules, "winreg", winreg)
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setenv("ALLOY_HOME", "set")
    turn = runpy.run_path(autostart.__file__)["turn"]
    turn(True, Config(Path("two words")))
    winreg.CreateKey.assert_called_once_with(winreg.HKEY_CURRENT_USER, autostart.RUN_KEY)
    command = winreg.SetValueEx.call_args.args[-1]
    assert "pythonw.exe" in command
    assert 'tray --start "--env=ALLOY_HOME=two words"' in command
    turn(False, Config(Path()))
    assert winreg.DeleteValue.call_args.args[-1] == winreg.SetValueEx.call_args.args[1]
