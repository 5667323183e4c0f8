"""`alloyd record`: starts, stops or cancels the recording of a task."""

import click

from alloyd.cli.output import json_option, out_json, say
from alloyd.cli.workflows.show import draw
from alloyd.client import connect


@click.group()
def record() -> None:
    """Show a task once, to make a workflow of it."""


@record.command()
@click.argument("name")
@click.option("--more", is_flag=True, help="Add to the end of the existing workflow NAME.")
@click.option("--node", help="Record this node of NAME anew, by its number or name.")
@json_option
def start(name: str, more: bool, node: str | None, as_json: bool) -> None:
    """Begin recording the workflow NAME."""
    client = connect()
    recording = client.post("/recording/start", {"name": name, "more": more, "node": node})
    if as_json:
        out_json(recording)
    say(f"Recording “{recording['name']}”. Do the task, then run `alloyd record stop`.")
    if not client.get("/status")["extension_connected"]:
        say("No browser is connected yet; `alloyd up` opens one.", fg="yellow")


@record.command()
@json_option
def stop(as_json: bool) -> None:
    """End the recording and make the workflow."""
    workflow = connect().post("/recording/stop")
    if as_json:
        out_json(workflow)
    else:
        draw(workflow)


@record.command()
def pause() -> None:
    """Leave out what is done until `record resume`."""
    say(f"The recording of “{connect().post('/recording/pause')['name']}” is paused.")


@record.command()
def resume() -> None:
    """Go on with a paused recording."""
    say(f"Recording “{connect().post('/recording/resume')['name']}” again.")


@record.command()
def cancel() -> None:
    """End the recording and keep nothing of it."""
    say(f"The recording of “{connect().post('/recording/cancel')['name']}” is cancelled.")
