"""What Alloy does differently on Windows, macOS and Linux, but for `tray/autostart.py`."""

import io
import os
import stat
import sys
import sysconfig
from collections.abc import Callable
from contextlib import suppress
from importlib import machinery, util
from pathlib import Path

USER_NAMESPACE_RESTRICTION = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
SANDBOX_HELPERS = (
    Path("/opt/google/chrome/chrome-sandbox"),
    Path("/opt/microsoft/msedge/msedge-sandbox"),
    Path("/usr/lib/chromium/chrome-sandbox"),
)
_PYTHON = f"python3.{sys.version_info.minor}"
SYSTEM_PACKAGES = (
    Path("/usr/lib/python3/dist-packages"),
    Path("/usr/lib64", _PYTHON, "site-packages"),
    Path("/usr/lib", _PYTHON, "site-packages"),
)


def is_windows() -> bool:
    return sys.platform == "win32"


def is_macos() -> bool:
    return sys.platform == "darwin"


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def has_desktop() -> bool:
    return is_windows() or is_macos() or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def has_keychain() -> bool:
    import keyring

    # Backends below 1 are not keychains: they discard the key, or write it to a plain file.
    with suppress(Exception):
        return bool(keyring.get_keyring().priority >= 1)
    return False


def prepare_streams() -> None:
    """Makes the standard streams usable on Windows.

    `pythonw`, which starts Alloy at login, has none. A redirected one has the local code page.
    """
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115
        elif is_windows() and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def on_main_thread(work: Callable[[], None]) -> None:
    """Runs a change of the tray. macOS ends a process that makes one from another thread."""
    if is_macos():
        from PyObjCTools.AppHelper import callAfter

        callAfter(work)
    else:
        work()


def restricts_user_namespaces() -> bool:
    """Whether a program needs an AppArmor profile to make a sandbox, as on Ubuntu since 23.10."""
    try:
        return USER_NAMESPACE_RESTRICTION.read_bytes().strip() == b"1"
    except OSError:
        return False


def sandbox_helper() -> Path | None:
    """An installed browser's setuid program, which can make the sandbox of another Chromium."""
    for path in SANDBOX_HELPERS:
        if path.is_file() and path.stat().st_uid == 0 and path.stat().st_mode & stat.S_ISUID:
            return path
    return None


def borrow_pygobject() -> None:
    """Imports Linux's own `gi` if this environment has none and that one fits this Python.

    PyGObject has no wheel. Only this package is taken, so no other can shadow a dependency.
    """
    if util.find_spec("gi"):
        return
    compiled = f"gi/_gi{sysconfig.get_config_var('EXT_SUFFIX')}"
    fitting = [str(folder) for folder in SYSTEM_PACKAGES if (folder / compiled).exists()]
    if (spec := machinery.PathFinder.find_spec("gi", fitting)) and spec.loader:
        sys.modules["gi"] = module = util.module_from_spec(spec)
        spec.loader.exec_module(module)
