"""The commands of `alloyd browser` for runs in the user's own browser."""

from typing import Any

import click

from alloyd.cli.output import json_option, one_line, out, out_json, say
from alloyd.client import connect, segment

_TURN_ON = (
    "Turn on remote debugging at {scheme}://inspect/#remote-debugging. The browser then asks "
    "before it lets a program in, and one that you allow can see and do all that you can there."
)


@click.command()
@click.argument("address")
@json_option
def use(address: str, as_json: bool) -> None:
    """Name your own browser: chrome, msedge, or a DevTools address."""
    state = connect().post("/my-browser", {"address": address})
    if scheme := {"chrome": "chrome", "msedge": "edge"}.get(state["address"]):
        say(_TURN_ON.format(scheme=scheme))
    _report(state, as_json)


@click.command("connect")
@json_option
def connect_now(as_json: bool) -> None:
    """Connect to your browser now, so that no later run has to ask."""
    say("If your browser asks, choose Allow.")
    _report(connect().post("/my-browser/connect", timeout=None), as_json)


@click.command()
@click.argument("name")
@click.argument("which", type=click.Choice(["mine", "alloy"]))
@json_option
def choose(name: str, which: str, as_json: bool) -> None:
    """Choose the browser for a workflow's runs, schedules and batches."""
    choice = {"my_browser": which == "mine"}
    _report(connect().post(f"/workflows/{segment(name)}/browser", choice), as_json)


@click.command()
@json_option
def show(as_json: bool) -> None:
    """Print your browser, and the workflows that run in it."""
    _report(connect().get("/my-browser"), as_json)


@click.command()
@json_option
def forget(as_json: bool) -> None:
    """Disconnect from your browser, and forget it."""
    _report(connect().post("/my-browser", {"address": None}), as_json)


COMMANDS = use, connect_now, choose, show, forget


def _report(state: dict[str, Any], as_json: bool) -> None:
    if as_json:
        out_json(state)
        return
    out(f"Your browser: {state['address'] or 'none'}" + " (connected)" * state["connected"])
    for name in state["workflows"].values():
        out(one_line(f"“{name}” runs in it."))
