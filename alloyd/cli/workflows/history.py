"""`alloyd history`, `rewind`, `undo`, `redo` and `adapt`: a workflow's versions."""

from typing import Any

import click

from alloyd.cli.output import (
    difference_lines,
    json_option,
    local_time,
    on_terminal,
    one_line,
    out,
    out_json,
    out_table,
    printable,
    say,
    say_differences,
)
from alloyd.cli.questions import confirm
from alloyd.client import connect, segment
from alloyd.errors import UsageError


@click.command()
@click.argument("name")
@click.option("--compare", nargs=2, type=int, metavar="OLD NEW", help="Show what differs.")
@json_option
def history(name: str, compare: tuple[int, int] | None, as_json: bool) -> None:
    """List a workflow's versions, or compare two."""
    path = f"/workflows/{segment(name)}"
    if compare:
        found = connect().get(f"{path}/compare", old=compare[0], new=compare[1])
    else:
        found = connect().get(f"{path}/history")
    if as_json:
        out_json(found)
    elif compare:
        out("\n".join(difference_lines(found)) or "They are the same.")
    else:
        rows = [(str(v["version"]), local_time(v["at"]), v["author"], v["summary"]) for v in found]
        out_table([("VERSION", "MADE", "BY", "CHANGE"), *rows])


@click.command()
@click.argument("name")
@click.argument("version", type=int)
@json_option
def rewind(name: str, version: int, as_json: bool) -> None:
    """Add a version that equals an earlier one."""
    workflow = connect().post(f"/workflows/{segment(name)}/rewind", {"version": version})
    _report(workflow, f"Rewound to version {version}", as_json)


@click.command()
@click.argument("name")
@json_option
def undo(name: str, as_json: bool) -> None:
    """Take back a workflow's latest change."""
    workflow = connect().post(f"/workflows/{segment(name)}/undo")
    _report(workflow, f"Undid: {workflow['redo']}", as_json)


@click.command()
@click.argument("name")
@json_option
def redo(name: str, as_json: bool) -> None:
    """Make the change that was last undone again."""
    workflow = connect().post(f"/workflows/{segment(name)}/redo")
    _report(workflow, f"Redid: {workflow['undo']}", as_json)


@click.command()
@click.argument("name")
@click.argument("text")
@click.option("--yes", is_flag=True, help="Do not ask.")
@json_option
def adapt(name: str, text: str, yes: bool, as_json: bool) -> None:
    """Change a workflow as a sentence asks, such as "Paris instead of Tokyo"."""
    client, path = connect(), f"/workflows/{segment(name)}/adapt"
    preview = client.post(f"{path}/preview", {"text": text}, timeout=None)
    while likeliest := preview["likeliest"]:
        if yes or not on_terminal():
            raise UsageError(preview["notes"][0])
        say("That sentence is not clear. Press Enter to accept this reading, or type another.")
        text = click.prompt("Change", default=printable(likeliest), err=True)
        preview = client.post(f"{path}/preview", {"text": text}, timeout=None)
    say_differences(preview)
    confirm("Apply this?", yes)
    _report(client.post(path, {"text": text, "base": preview["base"]}), "Adapted", as_json)


def _report(workflow: dict[str, Any], done: str, as_json: bool) -> None:
    if as_json:
        out_json(workflow)
    say(f"{one_line(done)}. “{workflow['name']}” is at version {workflow['version']}.")
