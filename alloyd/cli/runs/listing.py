"""`alloyd runs`: what has run, and how it ended."""

from textwrap import shorten
from typing import Any

import click

from alloyd.cli.output import json_option, local_time, out_json, out_table, say
from alloyd.cli.runs.progress import SHORT_ID
from alloyd.client import connect

_MAX_NOTE_LENGTH = 200


@click.command()
@click.argument("name", required=False)
@click.option("--limit", type=int, default=20, show_default=True, help="How many to list.")
@json_option
def runs(name: str | None, limit: int, as_json: bool) -> None:
    """List the latest runs, newest first: all, or those of the workflow NAME."""
    found = connect().get("/runs", name=name, limit=limit)
    if as_json:
        out_json(found)
    elif not found:
        say("Nothing has run yet; try `alloyd run NAME`.")
    else:
        rows = [
            (
                run["id"][:SHORT_ID],
                local_time(run["started"]),
                run["workflow"],
                _status(run),
                shorten(run["reason"] or run["result"], _MAX_NOTE_LENGTH, placeholder="…"),
            )
            for run in found
        ]
        out_table([("RUN", "STARTED", "WORKFLOW", "STATUS", "RESULT"), *rows])


def _status(run: dict[str, Any]) -> str:
    status: str = "waits for you" if run["question"] else run["status"].replace("_", " ")
    return f"rehearsal, {status}" if run["rehearsal"] and status != "rehearsed" else status
