"""`alloyd browser`: the Chromium in which demonstrations are recorded."""

from pathlib import Path

import click

from alloyd.browser.launching import executable
from alloyd.cli.output import json_option, on_terminal, out, out_json
from alloyd.config import Config

download_option = click.option(
    "--yes", is_flag=True, help="Download a Chromium without asking, if none is installed."
)


@click.group()
def browser() -> None:
    """Find or fetch a Chromium that can load the extension."""


@browser.command()
@json_option
def path(as_json: bool) -> None:
    """Print where that Chromium is."""
    _report(executable.for_recording(Config.from_env().browser), as_json)


@browser.command()
@json_option
def install(as_json: bool) -> None:
    """Download Playwright's build of Chromium."""
    _report(executable.install(), as_json)


def find_or_offer(config: Config, yes: bool) -> Path:
    """Finds the browser for recording, or offers to install one."""
    try:
        return executable.for_recording(config.browser)
    except executable.NoBrowserError:
        question = "Alloy needs a Chromium that can load its extension. Download one now?"
        if yes or (on_terminal() and click.confirm(question, default=True, err=True)):
            return executable.install()
        raise


def _report(program: Path, as_json: bool) -> None:
    if as_json:
        out_json({"path": str(program)})
    else:
        out(str(program))
