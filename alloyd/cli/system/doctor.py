"""`alloyd doctor`: checks what Alloy needs of this machine, and gives the remedy for each fault."""

import asyncio
import shutil
import sys
import tempfile
from dataclasses import asdict, dataclass
from typing import Any, Literal

import click

from alloyd import operating_system
from alloyd.browser.launching import executable, sandbox
from alloyd.cli.output import json_option, out, out_json
from alloyd.client import Client, NotRunningError
from alloyd.config import Config
from alloyd.errors import AlloyError

LOW_SPACE_MB = 500
_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red", "skipped": None}

Status = dict[str, Any] | None
"""The daemon's, or None if it is not running."""


@dataclass(frozen=True)
class Check:
    name: str
    status: Literal["ok", "warning", "failed", "skipped"]
    finding: str
    remedy: str | None = None


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check the browser and its sandbox, the extension, the keychain, the tray and the disk.

    It needs no running daemon. It fails if a check does, and not for a warning.
    """
    config = Config.from_env()
    daemon, status = _daemon(config)
    checks = [
        daemon,
        *_browser_and_sandbox(config),
        _extension(status),
        _keychain(config, status),
        _tray(),
        _disk(config),
    ]
    is_sound = all(each.status != "failed" for each in checks)
    if as_json:
        out_json({"ok": is_sound, "checks": [asdict(each) for each in checks]})
    else:
        for each in checks:
            out(f"{each.status:9}{each.name:11}{each.finding}", fg=_COLOURS[each.status])
            if each.remedy:
                out(f"{'':20}{each.remedy}")
    sys.exit(0 if is_sound else 1)


def _from_error(name: str, status: Literal["warning", "failed"], error: AlloyError) -> Check:
    """An error's sentence is its cause, a semicolon, and what to do."""
    cause, _, remedy = str(error).partition("; ")
    return Check(name, status, f"{cause.rstrip('.')}.", remedy[:1].upper() + remedy[1:] or None)


def _daemon(config: Config) -> tuple[Check, Status]:
    try:
        status = Client(config).get("/status")
    except AlloyError as error:
        is_stopped = isinstance(error, NotRunningError)
        return _from_error("daemon", "warning" if is_stopped else "failed", error), None
    if status["state"] == "locked":
        return Check("daemon", "warning", "Alloy is locked.", "Run `alloyd unlock`."), None
    return Check("daemon", "ok", f"Alloy is running on port {config.port}."), status


def _browser_and_sandbox(config: Config) -> tuple[Check, Check]:
    """Starts the browser for recording, and that for runs if it is another on this machine."""
    from alloyd.browser.launching.launch import try_launch

    local = None if executable.is_remote(config.browser or "") else config.browser
    try:
        programs = executable.for_recording(local), executable.for_running_unseen(local)
        found = [f"{each} ({asyncio.run(try_launch(each))})" for each in dict.fromkeys(programs)]
    except sandbox.SandboxError as error:
        browser = Check("browser", "skipped", "It does not start without its sandbox.")
        return browser, _from_error("sandbox", "failed", error)
    except AlloyError as error:
        untried = Check("sandbox", "skipped", "No browser started.")
        return _from_error("browser", "failed", error), untried
    browser = Check("browser", "ok", f"Started {' and '.join(found)}.")
    if sandbox.is_on():
        return browser, Check("sandbox", "ok", "The browser's sandbox is on.")
    finding = "The browser's sandbox is off, since root cannot have one."
    return browser, Check("sandbox", "warning", finding, "Run Alloy as an ordinary user.")


def _extension(status: Status) -> Check:
    if status is None:
        return Check("extension", "skipped", "Only a running, unlocked Alloy can tell.")
    if not status["extension_connected"]:
        remedy = (
            "Open one with `alloyd up`, or at chrome://extensions load the folder that "
            "`alloyd extension` prints."
        )
        return Check("extension", "warning", "No browser with the extension is connected.", remedy)
    # A daemon that was started before an upgrade does not report these.
    version = status.get("extension_version") or "unknown"
    if status.get("extension_outdated", True):
        remedy = "End any recording, then reload it at chrome://extensions, or restart Alloy."
        return Check("extension", "warning", f"Its version, {version}, is not Alloy's.", remedy)
    return Check("extension", "ok", f"Version {version} is connected.")


def _keychain(config: Config, status: Status) -> Check:
    source = status["key_source"] if status else "passphrase" if config.passphrase else None
    if source == "passphrase":
        return Check("keychain", "ok", "None is needed, since a passphrase opens the store.")
    if source == "keychain":
        return Check("keychain", "ok", "It holds the store's key.")
    if source == "file" or (config.home / "store.key").is_file():
        finding = "The store's key is in a file beside it, for whoever can read your files."
        return Check("keychain", "warning", finding, "Protect it with `alloyd passphrase`.")
    if operating_system.has_keychain():
        return Check("keychain", "ok", "This system has one.")
    remedy = "Start GNOME Keyring or KWallet, or use a passphrase."
    return Check("keychain", "warning", "There is none to keep a store's key.", remedy)


def _tray() -> Check:
    if not operating_system.has_desktop():
        return Check("tray", "skipped", "There is no desktop; every command works without one.")
    from alloyd.tray import toolkit

    try:
        toolkit.load()
    except AlloyError as error:
        return _from_error("tray", "warning", error)
    return Check("tray", "ok", "The desktop has what the icon needs.")


def _disk(config: Config) -> Check:
    elsewhere = "set ALLOY_HOME to a folder of yours on a disk with room."
    try:
        folder = next(each for each in (config.home, *config.home.parents) if each.exists())
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(bytes(4096))
        free = shutil.disk_usage(folder).free // 10**6
    except OSError as error:
        finding = f"{config.home} cannot be written ({error.strerror})."
        return Check("disk", "failed", finding, f"Correct that, or {elsewhere}")
    finding = f"{free:,} MB are free for {config.home}."
    if free < LOW_SPACE_MB:
        return Check("disk", "warning", finding, f"Free some space, or {elsewhere}")
    return Check("disk", "ok", finding)
