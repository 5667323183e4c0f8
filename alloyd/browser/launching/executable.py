"""Finds a browser on this machine, or fetches one.

Recording needs a Chromium, since branded Chrome and Edge ignore `--load-extension`. A run loads
no extension, so it can use those too.
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from platformdirs import user_cache_path

from alloyd.errors import AlloyError
from alloyd.remedies import advise

CHROMIUM_COMMANDS = ("chromium", "chromium-browser")
SHELL_COMMANDS = ("chromium-headless-shell", "chrome-headless-shell")
BRANDED_COMMANDS = ("google-chrome", "google-chrome-stable", "microsoft-edge")

# Relative to a folder of applications: macOS first, then Windows.
CHROMIUM_APPLICATIONS = ("Chromium.app/Contents/MacOS/Chromium", "Chromium/Application/chrome.exe")
BRANDED_APPLICATIONS = (
    "Google Chrome.app/Contents/MacOS/Google Chrome",
    "Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
PLAYWRIGHT_PROGRAMS = (
    "chrome-linux*/chrome",
    "chrome-mac*/*.app/Contents/MacOS/*",
    "chrome-win*/chrome.exe",
)
BRANDED_NAME = re.compile(
    r"google[-/ ]chrome(?! for testing)|microsoft[-/ ]edge|msedge", re.IGNORECASE
)


class NoBrowserError(AlloyError):
    """No suitable browser is installed. Fetching one would help."""


def is_remote(address: str) -> bool:
    return address.startswith(("ws://", "wss://", "http://", "https://"))


def for_recording(address: str | None = None) -> Path:
    """A local Chromium that can load an extension: `address`, if that is one."""
    if address and not is_remote(address):
        chosen = _chosen(address)
        if not BRANDED_NAME.search(chosen.as_posix()):
            return chosen
    if found := next(_chromiums(), None):
        return found
    raise NoBrowserError(
        advise("No Chromium that can load an extension was found", "install_browser")
    )


def for_running(address: str | None = None) -> Path:
    """Any local browser that a run can use: `address`, if one is given."""
    if address:
        return _chosen(address)
    branded = _installed(BRANDED_COMMANDS, BRANDED_APPLICATIONS)
    if found := next(_chromiums(), None) or next(branded, None):
        return found
    raise NoBrowserError(advise("No Chromium, Chrome or Edge was found", "install_browser"))


def for_running_unseen(address: str | None = None) -> Path:
    """Prefers Chromium's headless shell, in which a fresh context takes a quarter of the work."""
    shell = None if address else next(_installed(SHELL_COMMANDS, ()), None)
    return shell or for_running(address)


def install() -> Path:
    """Downloads Playwright's Chromium, with its progress on stderr."""
    command = [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]
    done = subprocess.run(command, stdout=sys.stderr, check=False)
    if done.returncode == 0 and (found := next(_downloaded(), None)):
        return found
    raise AlloyError(
        "Chromium could not be downloaded; check the connection, "
        "or install it with your system's package manager."
    )


def _chosen(address: str) -> Path:
    if found := shutil.which(str(Path(address).expanduser())):
        return Path(found)
    raise AlloyError(
        f"ALLOY_BROWSER names {address}, which is not a program; "
        "correct it, or unset it to let Alloy find a browser."
    )


def _chromiums() -> Iterator[Path]:
    installed = list(_installed(CHROMIUM_COMMANDS, CHROMIUM_APPLICATIONS))
    # A snap cannot read hidden folders, where the profile and the extension are kept.
    yield from (program for program in installed if not _is_snap(program))
    yield from _downloaded()


def _is_snap(program: Path) -> bool:
    """Also true of Ubuntu's `chromium-browser`, a script that starts the snap."""
    if program.resolve().name == "snap":
        return True
    with program.open("rb") as file:
        return b"/snap/bin/chromium" in file.read(4096)


def _installed(commands: Iterable[str], applications: Iterable[str]) -> Iterator[Path]:
    places = [str(folder / name) for name in applications for folder in _application_folders()]
    for candidate in (*commands, *places):
        if found := shutil.which(candidate):
            yield Path(found)


def _application_folders() -> list[Path]:
    windows = ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)")
    folders = [Path(os.environ[name]) for name in windows if name in os.environ]
    return [*folders, Path("/Applications"), Path.home() / "Applications"]


def _downloaded() -> Iterator[Path]:
    """Playwright's builds, newest first. Asking Playwright itself would cost a Node process."""
    finished = _playwright_folder().glob("chromium-[0-9]*/INSTALLATION_COMPLETE")
    builds = [marker.parent for marker in finished]
    for build in sorted(builds, key=lambda build: (len(build.name), build.name), reverse=True):
        for pattern in PLAYWRIGHT_PROGRAMS:
            yield from build.glob(pattern)


def _playwright_folder() -> Path:
    if chosen := os.environ.get("PLAYWRIGHT_BROWSERS_PATH"):
        return Path(chosen)
    return user_cache_path("ms-playwright", appauthor=False, opinion=False)
