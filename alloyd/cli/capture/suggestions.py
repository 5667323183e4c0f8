"""`alloyd suggestions`: routines found in always-on capture."""

import shlex
from typing import Any

import click

from alloyd.cli.output import json_option, out, out_json, out_table, say
from alloyd.cli.workflows.show import draw
from alloyd.client import Client, connect, segment
from alloyd.errors import NotFoundError


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def suggestions(context: click.Context, as_json: bool) -> None:
    """List the tasks that you did three times or more."""
    if context.invoked_subcommand:
        return
    client = connect()
    found = client.get("/suggestions")
    if as_json:
        out_json(found)
    elif found:
        rows = [(s["id"], s["name"], ", ".join(s["sites"]), s["summary"]) for s in found]
        out_table([("ID", "TASK", "SITES", "HABIT"), *rows])
        say("Look at one with `alloyd suggestions show ID`, then `accept` or `dismiss` it.")
    elif client.get("/status")["capture"]:
        say("No task has been done three times yet.")
    else:
        say("Routines are found in always-on capture; turn it on with `alloyd capture on`.")


@suggestions.command()
@click.argument("id_", metavar="ID")
@json_option
def show(id_: str, as_json: bool) -> None:
    """Draw the workflow that a suggestion would make."""
    found = _listed(connect(), id_)
    if found is None:
        raise NotFoundError("There is no such suggestion now; `alloyd suggestions` lists them.")
    if as_json:
        out_json(found)
        return
    draw(found["preview"] | {"version": 1, "secrets_set": [], "loopable": []})
    out(f"\n{found['summary']}.")
    if found["schedule"]:
        out(f"Proposed schedule: {found['schedule']}")


@suggestions.command()
@click.argument("id_", metavar="ID")
@click.option("--name", help="The workflow's name. Default: the suggested one.")
@json_option
def accept(id_: str, name: str | None, as_json: bool) -> None:
    """Make a workflow of a suggestion."""
    client = connect()
    found = _listed(client, id_)
    workflow = client.post(f"/suggestions/{segment(id_)}/accept", {"name": name})
    if as_json:
        out_json(workflow)
    else:
        draw(workflow)
    if found and found["schedule"]:
        command = shlex.join(["alloyd", "schedule", "add", workflow["name"], found["schedule"]])
        say(f"To run it when you usually do: {command}")


@suggestions.command()
@click.argument("id_", metavar="ID")
def dismiss(id_: str) -> None:
    """Never suggest this routine again."""
    connect().post(f"/suggestions/{segment(id_)}/dismiss")
    say("It will not be suggested again.")


def _listed(client: Client, id_: str) -> dict[str, Any] | None:
    return next((each for each in client.get("/suggestions") if each["id"] == id_), None)
