"""`alloyd export`, `import`, `rename`, `duplicate` and `delete`."""

from typing import Any, BinaryIO

import click

from alloyd.cli.output import (
    batches_and_schedules,
    counted,
    json_option,
    one_line,
    out,
    out_json,
    say,
)
from alloyd.cli.questions import confirm
from alloyd.client import connect, segment
from alloyd.errors import UsageError

# The daemon has the exact limit; this one only keeps a huge file out of memory.
_MAX_READ_BYTES = 1024 * 1024

at_option = click.option("--at", "version", type=int, metavar="VERSION", help="An earlier version.")


@click.command()
@click.argument("name")
@at_option
@click.option("--python", is_flag=True, help="Print a script that runs without the daemon.")
@click.option("--json", is_flag=True, expose_value=False, help="The default.")
def export(name: str, version: int | None, python: bool) -> None:
    """Print a workflow as JSON, without its secrets."""
    path, format_ = f"/workflows/{segment(name)}/export", "python" if python else "json"
    out(connect().get(path, version=version, format=format_)["text"])


@click.command("import")
@click.argument("file", type=click.File("rb"))
@click.option("--name", help="Default: the name in the file.")
@json_option
def import_(file: BinaryIO, name: str | None, as_json: bool) -> None:
    """Make a workflow of a FILE from `export` or Chrome's Recorder, and show what it changes."""
    content = file.read(_MAX_READ_BYTES + 1)
    if len(content) > _MAX_READ_BYTES:
        raise UsageError("The file is too large for a workflow; choose one from `alloyd export`.")
    try:
        # Windows PowerShell writes UTF-16 for `alloyd export NAME > FILE`.
        text = content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8")
    except UnicodeDecodeError:
        raise UsageError("The file is not text; choose one from `alloyd export`.") from None
    workflow = connect().post("/library/import", {"text": text, "name": name})
    _report(workflow, "Imported as", as_json)
    say(f"It opens {', '.join(workflow['sites']) or 'no site of its own'}.")
    for step in workflow["changing"]:
        say(f"It changes {step['site']}: {one_line(step['words'])}", fg="yellow")
    for warning in workflow["warnings"]:
        say(f"Warning: {one_line(warning)}", fg="yellow")


@click.command()
@click.argument("name")
@click.argument("new_name")
@json_option
def rename(name: str, new_name: str, as_json: bool) -> None:
    """Give a workflow another name."""
    workflow = connect().post(f"/workflows/{segment(name)}/rename", {"to": new_name})
    _report(workflow, "Renamed to", as_json)


@click.command()
@click.argument("name")
@click.argument("new_name", required=False)
@at_option
@click.option("--template", is_flag=True, help="Keep the copy as a template.")
@json_option
def duplicate(
    name: str, new_name: str | None, version: int | None, template: bool, as_json: bool
) -> None:
    """Copy a workflow or template, without its history, runs and secrets."""
    body = {"to": new_name, "version": version, "template": template}
    _report(connect().post(f"/workflows/{segment(name)}/duplicate", body), "Copied as", as_json)


@click.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask.")
@json_option
def delete(name: str, yes: bool, as_json: bool) -> None:
    """Destroy a workflow for good, with its history, secrets and runs."""
    client = connect()
    loss = client.post("/forget/plan", {"workflow": name})
    say(
        f"This destroys “{loss['workflows'][0]}”, with its history, its secrets, "
        f"{counted(loss['runs'], 'run')} and the capture from the minutes of its demonstration."
    )
    for line in batches_and_schedules(loss):
        say(f"It also destroys {line}.")
    if loss["recording"]:
        say(f"The open recording of “{loss['recording']}” goes too if it shares those minutes.")
    confirm("Delete it?", yes)
    lost = client.post(f"/workflows/{segment(name)}/delete", timeout=None)
    if as_json:
        out_json(lost)
    if lost["recording"]:
        say(f"The recording of “{lost['recording']}” was discarded.")
    say("Deleted.")


def _report(workflow: dict[str, Any], done: str, as_json: bool) -> None:
    if as_json:
        out_json(workflow)
    say(f"{done} “{workflow['name']}”.")
