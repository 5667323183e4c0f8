"""`alloyd login`: the sign-ins that runs may use."""

from typing import Any

import click

from alloyd.cli.output import (
    json_option,
    local_time,
    on_terminal,
    out_json,
    out_table,
    printable,
    say,
)
from alloyd.client import connect, connect_unlocked


@click.group()
def login() -> None:
    """Let runs use a sign-in of yours."""


@login.command()
@click.argument("host")
@click.option("--with", "named", multiple=True, metavar="HOST", help="Another host of its sign-in.")
@click.option("--yes", is_flag=True, help="Also share the hosts that it signs in through.")
@json_option
def share(host: str, named: tuple[str, ...], yes: bool, as_json: bool) -> None:
    """Let runs use the connected browser's sign-in to HOST."""
    client = connect()
    others = [] if named else client.post("/logins/chain", {"host": host})["hosts"]
    through = printable(f"It signs in through {', '.join(others)}")
    if others and not yes and on_terminal():
        yes = click.confirm(f"{through}. Share your sign-in there too?", err=True)
    elif others and not yes:
        say(f"{through}; to share your sign-in there too, add --yes.")
    chain = [*named, *(others if yes else [])]
    _kept(client.post("/logins/share", {"host": host, "chain": chain}), as_json)


@login.command("open")
@click.argument("host")
@json_option
def open_window(host: str, as_json: bool) -> None:
    """Sign in to HOST, or at an address, in a window of Alloy's own, then close the window."""
    client = connect_unlocked()
    if on_terminal():
        say("Sign in in the window that opens, then close it.")
    _kept(client.post("/logins/open", {"host": host}, timeout=None), as_json)


@login.command("list")
@json_option
def list_logins(as_json: bool) -> None:
    """List the logins that are kept."""
    found = connect().get("/logins")
    if as_json:
        out_json(found)
    elif not found:
        say("No login is kept; add one with `alloyd login share HOST`.")
    else:
        rows = [
            (
                each["host"],
                ", ".join(each["chain"]),
                each["source"],
                local_time(each["refreshed"]),
                ", ".join(each["workflows"]),
            )
            for each in found
        ]
        out_table([("HOST", "THROUGH", "FROM", "REFRESHED", "USED BY"), *rows])


@login.command()
@click.argument("host")
def revoke(host: str) -> None:
    """Destroy Alloy's copy of the sign-in to HOST. Your own browser stays signed in."""
    gone = connect().post("/logins/revoke", {"host": host})
    say(f"Runs on {gone['host']} no longer use your sign-in to {_hosts(gone)}.")


def _hosts(kept: dict[str, Any]) -> str:
    return ", ".join([kept["host"], *kept["chain"]])


def _kept(kept: dict[str, Any], as_json: bool) -> None:
    if as_json:
        out_json(kept)
    say(f"Runs on {kept['host']} may now use your sign-in to {_hosts(kept)}.")
    if not kept["workflows"]:
        say("No workflow needs it yet: none acts on that very host without signing in by itself.")
