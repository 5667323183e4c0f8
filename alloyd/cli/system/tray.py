"""`alloyd tray` and `alloyd autostart`: the tray icon, and starting it at login."""

import os

import click

from alloyd.cli import background
from alloyd.cli.output import json_option, out, out_json, say
from alloyd.config import Config
from alloyd.errors import AlloyError
from alloyd.operating_system import has_desktop

SHOWING = "The tray icon is showing."


@click.command()
@click.option("--start", is_flag=True, help="Also start Alloy, if it is not running.")
# Login entries have no common way to set variables.
@click.option("--env", "settings", multiple=True, hidden=True)
def tray(start: bool, settings: tuple[str, ...]) -> None:
    """Show the tray icon, in the foreground."""
    for setting in settings:
        name, _, value = setting.partition("=")
        if name not in {"ALLOY_HOME", "ALLOY_PORT", "ALLOY_BROWSER"}:
            raise click.BadParameter(f"{name} is not a setting", param_hint="--env")
        os.environ[name] = value
    if not has_desktop():
        raise AlloyError("There is no desktop for the tray; every other command works without it.")
    from alloyd.tray.app import show

    show(Config.from_env(), start=start, showing=lambda: say(SHOWING))


def start_tray(config: Config) -> None:
    """Starts the tray if it is not running, and waits until its icon shows."""
    log = config.home / "tray.log"
    process = background.detach([*background.ALLOYD, "tray"], log, background.environment(config))

    def showing() -> bool:
        return SHOWING in log.read_text(errors="replace")

    background.wait_until(lambda: process.poll() is not None or showing())
    if not showing():
        process.kill()
        unknown = "The tray did not start; run `alloyd tray` to see why."
        raise AlloyError(background.last_line(log) or unknown)


@click.command()
@click.argument("choice", type=click.Choice(["on", "off"]), required=False)
@json_option
def autostart(choice: str | None, as_json: bool) -> None:
    """Start Alloy and its tray at login, or say whether they do."""
    from alloyd.tray import autostart as login

    if choice:
        login.turn(choice == "on", Config.from_env())
    if as_json:
        out_json({"autostart": login.is_on()})
    else:
        out("Alloy starts at login." if login.is_on() else "Alloy does not start at login.")
