"""`alloyd node`: when a node runs, and how often."""

from typing import Any

import click

from alloyd.cli.output import json_option, one_line, out_json, say
from alloyd.client import connect, segment
from alloyd.errors import UsageError


@click.group()
def node() -> None:
    """Give a node a loop, a condition or a fallback.

    NODE is its number in `alloyd show`, or its name.
    """


@node.command()
@click.argument("name")
@click.argument("which", metavar="NODE")
@click.option(
    "--limit", type=int, help="The most rows to do. At first 200, or 5000 if it only reads."
)
@click.option(
    "--only-new/--all-rows", default=None, help="Pass the rows that earlier runs have done."
)
@click.option("--reset", is_flag=True, help="Forget which rows earlier runs have done.")
@click.option("--off", is_flag=True, help="Do it for the demonstrated row alone again.")
@json_option
def repeat(
    name: str,
    which: str,
    limit: int | None,
    only_new: bool | None,
    reset: bool,
    off: bool,
    as_json: bool,
) -> None:
    """Do the node for every row of its list, or collect the list as a table."""
    if reset:
        path = f"/workflows/{segment(name)}"
        connect().post(f"{path}/done-rows/reset", {"node": _id_of(connect().get(path), which)})
        say("Every row is new again.")
        if limit is None and only_new is None and not (off or as_json):
            return
    wanted = None if off else "same" if limit is None else limit
    _edit(name, which, as_json, op="set_loop", limit=wanted, only_new=only_new)


@node.command("column")
@click.argument("name")
@click.argument("which", metavar="NODE")
@click.argument("column")
@click.option("--as", "new", metavar="TEXT", help="Its new name.")
@click.option("--drop", is_flag=True, help="Leave it out of the table.")
@json_option
def rename_column(
    name: str, which: str, column: str, new: str | None, drop: bool, as_json: bool
) -> None:
    """Rename or drop a column of a loop's table."""
    if drop == bool(new):
        raise UsageError("Give either --as with a name, or --drop.")
    _edit(name, which, as_json, op="rename_column", column=column, name=new or "")


@node.command("only-if")
@click.argument("name")
@click.argument("which", metavar="NODE")
@click.argument("conditions", nargs=-1)
@json_option
def only_if(name: str, which: str, conditions: tuple[str, ...], as_json: bool) -> None:
    """Run it only if all CONDITIONS hold, such as "price below 900". With none, always."""
    read = [connect().post("/conditions", {"text": text}) for text in conditions]
    _edit(name, which, as_json, op="set_conditions", conditions=read)


@node.command()
@click.argument("name")
@click.argument("which", metavar="NODE")
@click.option("--off", is_flag=True, help="Make it required again.")
@json_option
def optional(name: str, which: str, off: bool, as_json: bool) -> None:
    """Let the run go on without the node."""
    _edit(name, which, as_json, op="set_optional", optional=not off)


@node.command()
@click.argument("name")
@click.argument("which", metavar="NODE")
@click.option("--for", "first", metavar="NODE", help="Leave it out to make it ordinary again.")
@json_option
def fallback(name: str, which: str, first: str | None, as_json: bool) -> None:
    """Run the node only if another has failed."""
    instead_of = first and _id_of(connect().get(f"/workflows/{segment(name)}"), first)
    _edit(name, which, as_json, op="set_fallback", instead_of=instead_of)


def _edit(name: str, which: str, as_json: bool, /, **edit: object) -> None:
    client, path = connect(), f"/workflows/{segment(name)}"
    before = client.get(path)
    edits = [{"node": _id_of(before, which), **edit}]
    workflow = client.post(f"{path}/edits", {"edits": edits, "base": before["version"]})
    if as_json:
        out_json(workflow)
    is_changed = workflow["version"] != before["version"]
    say(f"{one_line(workflow['undo'])}." if is_changed else "It was so already.")


def _id_of(workflow: dict[str, Any], which: str) -> str:
    found = [
        each["id"]
        for number, each in enumerate(workflow["nodes"], 1)
        if which.casefold() in (str(number), each["name"].casefold())
    ]
    if len(found) != 1:
        raise UsageError(f"“{which}” does not name one node; give its number in `alloyd show`.")
    return str(found[0])
