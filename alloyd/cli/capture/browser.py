"""`alloyd browser`: the Chromium in which demonstrations are recorded, and the user's own."""

from pathlib import Path

import click

from alloyd.browser.launching import executable, sandbox
from alloyd.cli.output import json_option, on_terminal, out, out_json, say
from alloyd.cli.questions import confirm
from alloyd.cli.runs import my_browser
from alloyd.config import Config
from alloyd.operating_system import restricts_user_namespaces

download_option = click.option(
    "--yes", is_flag=True, help="Download a Chromium without asking, if none is installed."
)


@click.group(commands=my_browser.COMMANDS)
def browser() -> None:
    """Fetch a Chromium for the extension, or use your own browser for runs."""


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


@browser.command("allow-sandbox")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def allow_sandbox(yes: bool) -> None:
    """Let that Chromium make its sandbox on Ubuntu, with an AppArmor profile. It uses sudo."""
    if restricts_user_namespaces():
        _allow(executable.for_recording(Config.from_env().browser), yes)
    else:
        say("This system needs no profile for that.")


def find_or_offer(config: Config, yes: bool) -> Path:
    """The browser for recording. Offers to install one, and to allow it its sandbox."""
    program = _found_or_installed(config, yes)
    if sandbox.is_on() and restricts_user_namespaces():
        import asyncio

        from alloyd.browser.launching.launch import try_launch

        try:
            asyncio.run(try_launch(program))
        except sandbox.SandboxDeniedError:
            if not on_terminal():
                raise
            say("This system lets a browser make its sandbox only with an AppArmor profile.")
            _allow(program, yes=False)
    return program


def _allow(program: Path, yes: bool) -> None:
    profile = sandbox.apparmor_profile(program)
    say(f"{profile}\nAny program at that path may then make user namespaces.")
    confirm(f"Save this as {sandbox.PROFILE_FILE} and load it, with sudo?", yes)
    sandbox.install_profile(profile)
    say("The browser may now make its sandbox.")


def _found_or_installed(config: Config, yes: bool) -> Path:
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
