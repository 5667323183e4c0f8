"""Loads pystray with a backend that has a menu, or says what is missing."""

import os
import subprocess
import sys
from typing import Any

from alloyd.errors import AlloyError
from alloyd.operating_system import borrow_pygobject, is_macos, is_windows

_NO_GTK = (
    f"The tray needs Ayatana AppIndicator, and PyGObject for Python 3.{sys.version_info.minor}; on "
    "Debian or Ubuntu run `sudo apt install python3-gi gir1.2-ayatanaappindicator3-0.1`, and if "
    "/usr/bin/python3 is another version, install Alloy again with `--python /usr/bin/python3`."
)


def load() -> Any:
    if _uses_gtk():
        # Left to choose, pystray falls back to bare X11, which shows an icon with no menu.
        os.environ.setdefault("PYSTRAY_BACKEND", "appindicator")
        _check_gtk()
    try:
        import pystray
    except (ImportError, ValueError) as error:
        raise AlloyError(_NO_GTK) from error
    return pystray


def notification_errors() -> tuple[type[Exception], ...]:
    """What pystray raises when the desktop takes no notification."""
    if not _uses_gtk():
        return (subprocess.CalledProcessError,)
    from gi.repository import GLib

    return (GLib.Error,)


def _uses_gtk() -> bool:
    return not (is_macos() or is_windows())


def _check_gtk() -> None:
    """Without a session bus pystray fails halfway through starting, and then never exits."""
    try:
        borrow_pygobject()
        import gi

        gi.require_version("Gtk", "3.0")
        from gi.repository import Gio, GLib, Gtk
    except (ImportError, ValueError) as error:
        raise AlloyError(_NO_GTK) from error
    if not Gtk.init_check()[0]:
        raise AlloyError("The tray cannot reach the desktop; check DISPLAY or WAYLAND_DISPLAY.")
    try:
        Gio.bus_get_sync(Gio.BusType.SESSION, None)
    except GLib.Error as error:
        raise AlloyError(
            "The tray found no D-Bus session; start it with `dbus-run-session alloyd tray`."
        ) from error
