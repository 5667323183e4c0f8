"""`alloyd up`: the daemon, the tray and a browser with the extension."""

import subprocess
from pathlib import Path

import click

from alloyd.browser.launching import sandbox
from alloyd.browser.launching.paired import allow_extension_updates, window_command
from alloyd.cli import background
from alloyd.cli.capture.browser import download_option, find_or_offer
from alloyd.cli.output import say
from alloyd.cli.system.tray import start_tray
from alloyd.client import Client
from alloyd.config import HOST, Config
from alloyd.errors import AlloyError, NeedsYouError
from alloyd.operating_system import has_desktop


@click.command()
@download_option
def up(yes: bool) -> None:
    """Start Alloy, its tray icon and the studio, in a browser with the extension."""
    config = Config.from_env()
    client = Client(config)
    if background.is_running(config):
        say("Alloy is already running.")
    else:
        background.start_daemon(config)
        say("Alloy is running; `alloyd stop` ends it.")
    if has_desktop():
        try:
            start_tray(config)
        except AlloyError as error:
            say(str(error))
    locked = client.get("/status")["state"] == "locked"
    if not has_desktop():
        if locked:
            raise NeedsYouError("Alloy is locked; run `alloyd unlock`, then `alloyd up` again.")
        say("There is no desktop, so no tray or browser is opened; every command still works.")
        say("`alloyd demo` shows the whole job without one.")
        return
    window = open_studio(client, find_or_offer(config, yes))
    if locked:
        raise NeedsYouError("Alloy is locked; unlock it in the studio, or run `alloyd unlock`.")
    _wait_for_extension(config, window)
    say("The studio is open in the browser.")


def studio_url(client: Client, page: str = "") -> str:
    """The studio's address, which signs in whoever opens it first within two minutes."""
    entrance = f"http://{HOST}:{client.config.port}{client.post('/studio/ticket')['path']}"
    return f"{entrance}&page={page}" if page else entrance


def open_studio(client: Client, program: Path, page: str = "") -> subprocess.Popen[bytes]:
    home = client.config.home
    extension = Path(client.get("/extension")["path"])
    profile = home / "browser"
    try:
        allow_extension_updates(program, profile)
        command = window_command(program, profile, extension, studio_url(client, page))
    except OSError as error:
        raise AlloyError(f"{home} cannot be written ({error.strerror}); make room there.") from None
    # Chromium prints the addresses and console messages of pages, which must reach no file.
    return background.detach(command, log=None, env=sandbox.browser_environment())


def _wait_for_extension(config: Config, window: subprocess.Popen[bytes]) -> None:
    """A browser that hands its tab to an open window exits with 0, which is no failure."""
    settled = background.wait_until(
        lambda: bool(window.poll()) or background.extension_connected(config)
    )
    if window.returncode:
        raise AlloyError(
            "The browser did not start, though Alloy is running; `alloyd doctor` says why."
        )
    if not settled:
        raise AlloyError(
            "The browser's extension did not connect; at chrome://extensions, "
            "load the folder that `alloyd extension` prints."
        )
