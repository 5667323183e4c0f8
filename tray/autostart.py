"""Start at login: a desktop entry on Linux, a launch agent on macOS, a Run value on Windows."""

import os
import plistlib
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from alloyd.config import Config
from alloyd.errors import AlloyError

NAME = "alloyd"
RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"


def login_command(config: Config) -> list[str]:
    """The command run at login, with this home's settings but never the passphrase."""
    python = Path(sys.executable)
    if sys.platform == "win32":
        python = python.with_name("pythonw.exe")
    values = {"ALLOY_HOME": config.home, "ALLOY_PORT": config.port, "ALLOY_BROWSER": config.browser}
    settings = [f"--env={name}={value}" for name, value in values.items() if os.environ.get(name)]
    return [str(python), "-P", "-m", "alloyd", "tray", "--start", *settings]


def desktop_entry(command: list[str]) -> bytes:
    line = " ".join(map(_desktop_argument, command))
    return os.fsencode(f"[Desktop Entry]\nType=Application\nName=Alloy\nExec={line}\n")


def _desktop_argument(word: str) -> str:
    """The format unescapes twice: once as a string, and once as a quoted argument."""
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%")
    return '"' + quoted.replace("\\", "\\\\").replace("\n", r"\n").replace("\r", r"\r") + '"'


def launch_agent(command: list[str]) -> bytes:
    return plistlib.dumps({"Label": NAME, "ProgramArguments": command, "RunAtLoad": True})


def turn(on: bool, config: Config) -> None:
    """Turns start at login on or off."""
    try:
        if on:
            _add(login_command(config))
        else:
            with suppress(FileNotFoundError):
                _remove()
    except OSError as error:
        raise AlloyError(
            f"Start at login could not be changed ({error.strerror}); "
            f"check that you may write to {error.filename or RUN_KEY}."
        ) from error


if sys.platform == "win32":
    import winreg

    def is_on() -> bool:
        try:
            with winreg.OpenKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key:
                winreg.QueryValueEx(key, NAME)
        except FileNotFoundError:
            return False
        return True

    def _add(command: list[str]) -> None:
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key:
            winreg.SetValueEx(key, NAME, 0, winreg.REG_SZ, subprocess.list2cmdline(command))

    def _remove() -> None:
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key:
            winreg.DeleteValue(key, NAME)

else:

    def is_on() -> bool:
        return os.path.exists(_file())  # noqa: PTH110 - Path.exists raises on an unreadable folder

    def _add(command: list[str]) -> None:
        describe = launch_agent if sys.platform == "darwin" else desktop_entry
        _file().parent.mkdir(parents=True, exist_ok=True)
        _file().touch(mode=0o600)
        _file().write_bytes(describe(command))

    def _remove() -> None:
        _file().unlink()

    def _file() -> Path:
        from platformdirs import user_config_path

        if sys.platform == "darwin":
            return Path.home() / "Library" / "LaunchAgents" / f"{NAME}.plist"
        return user_config_path() / "autostart" / f"{NAME}.desktop"
