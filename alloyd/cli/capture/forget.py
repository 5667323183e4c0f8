"""`alloyd forget`: says what will go, asks, and destroys it."""

from datetime import datetime
from typing import Any

import click

from alloyd.cli.output import batches_and_schedules, counted, json_option, out_json, say
from alloyd.cli.questions import confirm
from alloyd.client import connect


def parse_time(text: str) -> float:
    """A local ISO time as seconds since the epoch."""
    try:
        return datetime.fromisoformat(text).timestamp()
    except (ValueError, OverflowError, OSError):
        raise click.BadParameter("give a time such as 2030-01-31T09:30") from None


@click.command()
@click.option("--site", metavar="HOST", help="Also its subdomains, and workflows and runs there.")
@click.option("--workflow", metavar="NAME", help="With its demonstration, secrets and runs.")
@click.option("--last", "last_minutes", type=float, metavar="MINUTES", help="The latest minutes.")
@click.option("--since", type=parse_time, metavar="TIME", help="From this local ISO time.")
@click.option("--until", type=parse_time, metavar="TIME", help="Up to this local ISO time.")
@click.option("--older-than", "older_than_days", type=float, metavar="DAYS", help="By age.")
@click.option("--yes", is_flag=True, help="Do not ask.")
@json_option
def forget(yes: bool, as_json: bool, **scope: Any) -> None:
    """Make what Alloy saw unreadable for good.

    A range of time is rounded outwards by a few minutes, and leaves workflows alone.
    """
    client = connect()
    loss = client.post("/forget/plan", scope)
    say("This forgets for good:")
    for line in _lines(scope, loss):
        say(f"  {line}")
    confirm("Forget it?", yes)
    lost = client.post("/forget", scope, timeout=None)
    if as_json:
        out_json(lost)
    if lost["recording"]:
        say(f"The recording of “{lost['recording']}” was discarded.")
    say("Forgotten. Backups made earlier still hold it.")


def _lines(scope: dict[str, Any], loss: dict[str, Any]) -> list[str]:
    if scope["site"]:
        lines = [f"all capture on {scope['site']} and its subdomains"]
    elif scope["workflow"]:
        lines = ["the capture from the minutes of its demonstration"]
    else:
        lines = ["the capture from that time"]
    lines += [f"the workflow “{name}”, with its history and secrets" for name in loss["workflows"]]
    if loss["runs"]:
        lines.append(f"{counted(loss['runs'], 'run')}, with results, pictures and downloaded files")
    lines += batches_and_schedules(loss)
    lines += [f"the login to {host}" for host in loss["logins"]]
    if loss["recording"]:
        lines.append(f"the open recording of “{loss['recording']}”, if any of it is among that")
    return lines
