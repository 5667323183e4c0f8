"""Commands about the daemon itself, and `restore`, which prepares a home for one."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from alloyd.cli.output import counted, json_option, local_time, out, out_json, out_table, say
from alloyd.cli.questions import read_secret
from alloyd.client import Client, NotRunningError, connect
from alloyd.config import Config
from alloyd.errors import AlloyError

_STOP_SECONDS = 60
_KEYS = {
    "passphrase": "your passphrase",
    "keychain": "the system keychain",
    "file": "a file beside the store, so whoever can read your files can read the store; "
    "`alloyd passphrase` protects it",
}


@click.command()
def serve() -> None:
    """Run the daemon alone, in the foreground."""
    from alloyd.daemon import run

    run(Config.from_env())


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Make a new home from a backup FILE. It never replaces a store."""
    from alloyd.daemon import restore_home

    config = Config.from_env()
    restore_home(config, file, read_secret("The backup's passphrase"))
    say(f"The backup is restored to {config.home}; start Alloy with `alloyd up`.")


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Say what Alloy is doing, and how much space it uses. Fails if it is not running."""
    client = connect()
    now = client.get("/status") | {"space": None}
    with suppress(AlloyError):  # a locked or damaged store cannot tell
        now["space"] = client.get("/space")
    if as_json:
        out_json(now)
    else:
        out_table(_status_rows(now))


def _status_rows(now: dict[str, Any]) -> list[tuple[str, str]]:
    rows = [("State", now["state"].replace("_", " "))]
    rows += [("Needs you", sentence) for sentence in now["needs_you"]]
    if now["state"] != "locked":
        paused = now["paused_until"] and f"paused until {local_time(now['paused_until'])}"
        rows += [
            ("Capture", paused or ("on" if now["capture"] else "off")),
            ("Extension", "connected" if now["extension_connected"] else "not connected"),
            ("Key", _KEYS.get(now["key_source"], now["key_source"])),
        ]
    if now["recording"]:
        rows.append(("Recording", now["recording"]["name"]))
    if now["running"]:
        rows.append(("Running", counted(len(now["running"]), "run")))
    if now["damaged"]:
        rows.append(("Damaged", f"{counted(len(now['damaged']), 'event')}; run `alloyd verify`"))
    if now["space"]:
        rows.append(("Space", _space_words(now["space"])))
    return [*rows, ("Home", now["home"]), ("Practice site", now["practice_url"])]


def _space_words(space: dict[str, int]) -> str:
    parts = [f"{name} {_size(size)}" for name, size in space.items() if size and name != "total"]
    return f"{_size(space['total'])}: {', '.join(parts)}"


def _size(size: int) -> str:
    for unit, each in ("GB", 10**9), ("MB", 10**6):
        if size >= each:
            return f"{size / each:.1f} {unit}"
    return f"{-(-size // 1000)} KB"


@click.command()
@json_option
def extension(as_json: bool) -> None:
    """Print the folder of the paired extension, to load unpacked."""
    folder = connect().get("/extension")
    if as_json:
        out_json(folder)
    else:
        out(folder["path"])


@click.command()
def stop() -> None:
    """End the daemon. Runs that are going are cancelled."""
    config = Config.from_env()
    try:
        Client(config).post("/stop")
    except NotRunningError:
        if _home_is_taken(config):
            raise AlloyError(
                f"The Alloy of {config.home} does not answer on port {config.port}; "
                "set ALLOY_PORT to the one it was started with, or wait if it is starting."
            ) from None
        say("Alloy was not running.")
        return
    deadline = time.monotonic() + _STOP_SECONDS
    while config.token_file.exists():
        if time.monotonic() > deadline:
            raise AlloyError("Alloy is still stopping; wait a little, or end its process.")
        time.sleep(0.02)
    say("Alloy has stopped.")


def _home_is_taken(config: Config) -> bool:
    """Whether a daemon runs on this home. Its lock tells, since the token outlives a crash."""
    from filelock import FileLock, Timeout

    if not config.lock_file.exists():
        return False
    try:
        with FileLock(config.lock_file, blocking=False, mode=0o600):
            return False
    except Timeout:
        return True
