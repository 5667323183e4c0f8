"""Loads pystray with a backend that has a menu, or says what is missing."""

import os
import sys
from typing import Any

from alloyd.errors import AlloyError

_USES_GTK = sys.platform not in {"darwin", "win32"}
_NO_GTK = (
    "The tray needs PyGObject and Ayatana AppIndicator; on Debian or Ubuntu run `sudo apt install "
    "gir1.2-ayatanaappindicator3-0.1 libgirepository1.0-dev libcairo2-dev python3-dev`, "
    f"then `{sys.executable} -m pip install 'PyGObject<3.51'`."
)


def load() -> Any:
    if _USES_GTK:
        # Left to choose, pystray falls back to bare X11, which shows an icon with no menu.
        os.environ.setdefault("PYSTRAY_BACKEND", "appindicator")
        _check_gtk()
    try:
        import pystray
    except (ImportError, ValueError) as error:
        raise AlloyError(_NO_GTK) from error
    return pystray


def bus_errors() -> tuple[type[Exception], ...]:
    if not _USES_GTK:
        return ()
    from gi.repository import GLib

    return (GLib.Error,)


def _check_gtk() -> None:
    """Without a session bus pystray fails halfway through starting, and then never exits."""
    try:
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
