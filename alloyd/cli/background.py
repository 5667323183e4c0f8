"""Starts programs that outlive the command, and waits until they are ready."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from alloyd.client import Client, NotRunningError
from alloyd.config import Config
from alloyd.environment import secret_variable
from alloyd.errors import AlloyError, NeedsYouError

# -P keeps a folder named `alloyd` in the current directory from being imported instead.
ALLOYD = (sys.executable, "-P", "-m", "alloyd")
PATIENCE_SECONDS = 60
POLL_SECONDS = 0.05


def detach(
    command: Sequence[str], log: Path | None, env: Mapping[str, str] | None = None
) -> subprocess.Popen[bytes]:
    """Starts a program that neither Ctrl-C nor closing the terminal ends."""
    try:
        if log:
            log.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with open(log or os.devnull, "wb", opener=partial(os.open, mode=0o600)) as file:
            return subprocess.Popen(
                command,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
    except OSError as error:
        raise AlloyError(
            f"{error.filename} cannot be used ({error.strerror}); "
            "check ALLOY_HOME and ALLOY_BROWSER."
        ) from error


def last_line(log: Path) -> str:
    return log.read_text("utf-8", errors="replace").strip().rpartition("\n")[2]


def wait_until(ready: Callable[[], bool]) -> bool:
    """Waits for a condition, and returns whether it held in time."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not ready():
        if time.monotonic() > deadline:
            return False
        time.sleep(POLL_SECONDS)
    return True


def is_running(config: Config) -> bool:
    try:
        Client(config).get("/status")
    except NotRunningError:
        return False
    return True


def extension_connected(config: Config) -> bool:
    return bool(Client(config).get("/status")["extension_connected"])


def environment(config: Config) -> dict[str, str]:
    """The environment that gives another `alloyd` process the same settings."""
    return os.environ | {
        "ALLOY_HOME": str(config.home),
        "ALLOY_PORT": str(config.port),
        "ALLOY_PASSPHRASE": config.passphrase or "",
        "ALLOY_BROWSER": config.browser or "",
        "OPENAI_API_KEY": secret_variable("OPENAI_API_KEY"),
    }


def start_daemon(config: Config) -> subprocess.Popen[bytes]:
    """Starts the daemon and waits until it answers, or raises its reason for refusing."""
    log = config.home / "daemon.log"
    daemon = detach([*ALLOYD, "serve"], log, environment(config))
    if not wait_until(lambda: daemon.poll() is not None or is_running(config)):
        daemon.kill()
        raise AlloyError("Alloy did not start in time; run `alloyd serve` to see why.")
    if daemon.returncode is None:
        return daemon
    reason = last_line(log) or "Alloy stopped as it started; run `alloyd serve` to see why."
    raise NeedsYouError(reason) if daemon.returncode == 3 else AlloyError(reason)
