"""Commands that say when and where Alloy may watch."""

import click

from alloyd.cli.output import counted, json_option, local_time, out, out_json, out_table, say
from alloyd.client import connect


@click.group()
def capture() -> None:
    """Turn always-on capture on or off, or pause it."""


@capture.command()
def on() -> None:
    """Capture what is done in the browser, outside banks and excluded sites."""
    connect().post("/capture", {"on": True})
    say("Capture is on.")


@capture.command()
def off() -> None:
    """Capture nothing, except during a recording."""
    client = connect()
    client.post("/capture", {"on": False})
    say("Capture is off.")
    if client.get("/status")["recording"]:
        say("The recording goes on until `alloyd record stop` or `alloyd record cancel`.")


@capture.command()
@click.argument("minutes", type=float)
def pause(minutes: float) -> None:
    """Stop capturing for that many MINUTES."""
    consent = connect().post("/capture/pause", {"minutes": minutes})["consent"]
    say(f"Capture is paused until {local_time(consent['paused_until'])}.")


def _list_commands(name: str, field: str, what: str, purpose: str, if_empty: str) -> click.Group:
    group = click.Group(name, help=purpose)

    def edit(verb: str, entry: str) -> None:
        entries = connect().post(f"/preferences/{field}/{verb}", {"entry": entry})["consent"][field]
        say(f"The list now has {counted(len(entries), what.lower())}." if entries else if_empty)

    @group.command(help=f"Put {what} on the list.")
    @click.argument("entry", metavar=what)
    def add(entry: str) -> None:
        edit("add", entry)

    @group.command(help=f"Take {what} off the list.")
    @click.argument("entry", metavar=what)
    def remove(entry: str) -> None:
        edit("remove", entry)

    @group.command("list", help="Print the list.")
    @json_option
    def show(as_json: bool) -> None:
        entries = connect().get("/preferences")["consent"][field]
        if as_json:
            out_json(entries)
        elif entries:
            out("\n".join(sorted(entries)))
        else:
            say(if_empty)

    return group


exclude = _list_commands(
    "exclude",
    "excluded",
    "HOST",
    "Never capture these hosts or their subdomains.",
    "No site is excluded.",
)
only = _list_commands(
    "only",
    "only",
    "HOST",
    "Capture only these hosts and their subdomains.",
    "The list is empty, so every site that is not excluded may be captured.",
)
pattern = _list_commands(
    "pattern",
    "patterns",
    "PATTERN",
    "Also redact text that matches these regular expressions.",
    "There are no patterns of your own; the built-in rules still apply.",
)


@click.group()
def banks() -> None:
    """See the banks that always-on capture leaves alone, or allow one."""


@banks.command("list")
@json_option
def list_banks(as_json: bool) -> None:
    """Print the sites that were recognised as banks."""
    found = connect().get("/banks")
    if as_json:
        out_json(found)
    elif found:
        out_table(
            [(each["site"], "allowed" if each["allowed"] else "left alone") for each in found]
        )
    else:
        say("No bank has been recognised yet.")


@banks.command()
@click.argument("host")
def allow(host: str) -> None:
    """Let always-on capture watch the bank at HOST."""
    connect().post("/banks", {"site": host, "allowed": True})
    say("Always-on capture now watches it, unless it is excluded.")


@banks.command()
@click.argument("host")
def disallow(host: str) -> None:
    """Leave the bank at HOST alone again."""
    connect().post("/banks", {"site": host, "allowed": False})
    say("It is left alone. What was captured there stays until `alloyd forget --site`.")
