"""A virtual desktop with a panel, a session bus of its own, a mouse and a keyboard."""

import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path

import pytest
from PIL import Image, ImageGrab

from alloyd.operating_system import borrow_pygobject

PROGRAMS = ("Xvfb", "openbox", "trayer", "xdotool", "dbus-daemon", "dbus-monitor")
PANEL = ("--edge", "top", "--align", "left", "--widthtype", "request", "--height", "32")
# No service folders, so that the bus starts none of this machine's programs.
BUS = """<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
</policy></busconfig>"""
# Starts a desktop entry as a login does.
LAUNCH = (
    sys.executable,
    "-c",
    (
        "import sys; from alloyd.operating_system import borrow_pygobject; borrow_pygobject();"
        "from gi.repository import Gio;"
        "Gio.DesktopAppInfo.new_from_filename(sys.argv[1]).launch()"
    ),
)


def until(ready: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + 60
    while not ready():
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.05)


@contextmanager
def running(*command: str, env: dict[str, str]) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


class Desktop:
    def __init__(self, env: dict[str, str], next_bus_line: Callable[[], str]) -> None:
        self.env = env
        self._heard: list[str] = []
        lines = iter(next_bus_line, "")
        threading.Thread(target=self._listen, args=[lines], daemon=True).start()

    def _listen(self, lines: Iterator[str]) -> None:
        for line in lines:
            self._heard.append(line)

    def await_notification(self, words: str) -> None:
        until(lambda: words in "".join(self._heard), f"a notification of “{words}”")
        self._heard.clear()

    def xdotool(self, *words: str) -> str:
        command = ["xdotool", *words]
        env = os.environ | self.env
        return subprocess.run(command, env=env, capture_output=True, text=True, check=False).stdout

    def screenshot(self) -> Image.Image:
        return ImageGrab.grab(xdisplay=self.env["DISPLAY"])

    def shows(self, colour: str) -> bool:
        """Whether the panel's icon is mostly of this colour."""
        wanted = Image.new("RGB", (1, 1), colour).getpixel((0, 0))
        counts = self.screenshot().crop((0, 0, 32, 32)).getcolors(32 * 32) or []
        return any(found == wanted and count > 20 for count, found in counts)

    def choose(self, *downs: int) -> None:
        """Clicks the icon, then goes down to that enabled item, from 0, in each nested menu."""
        self.xdotool("mousemove", "16", "16", "click", "1")
        until(self._menu_is_open, "the menu to open")
        for depth, count in enumerate(downs):
            self.xdotool("key", "--delay", "30", "Right" if depth else "Home", *["Down"] * count)
        self.xdotool("key", "Return")
        until(lambda: not self._menu_is_open(), "the menu to close")

    def _menu_is_open(self) -> bool:
        return self.screenshot().getpixel((60, 60)) != (0, 0, 0)


@contextmanager
def virtual_desktop(folder: Path) -> Iterator[Desktop]:
    borrow_pygobject()
    missing = [program for program in PROGRAMS if not shutil.which(program)]
    if missing or not find_spec("gi"):
        pytest.skip(f"The tray's desktop needs {', '.join(missing) or 'PyGObject'}.")
    (folder / "bus.conf").write_text(BUS)
    env = {"WAYLAND_DISPLAY": "", "NO_AT_BRIDGE": "1", "XDG_CONFIG_HOME": str(folder)}
    with ExitStack() as stack:

        def start(*command: str) -> Callable[[], str]:
            process = stack.enter_context(running(*command, env=os.environ | env))
            assert process.stdout
            return process.stdout.readline

        screen = start("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1000x600x24")
        env["DISPLAY"] = f":{screen().strip()}"
        bus = start("dbus-daemon", f"--config-file={folder}/bus.conf", "--print-address")
        env["DBUS_SESSION_BUS_ADDRESS"] = bus().strip()
        start("openbox", "--sm-disable", "--startup", "echo ready")()
        start("trayer", *PANEL)
        desktop = Desktop(env, start("dbus-monitor", "member=Notify"))
        until(lambda: desktop.xdotool("search", "--class", "trayer"), "the panel")
        yield desktop
