"""`alloyd events`: prints the stored events."""

import click

from alloyd.cli.output import json_option, local_time, out, out_json
from alloyd.client import connect


@click.command()
@json_option
def events(as_json: bool) -> None:
    """Print the log, oldest first. With --json, each event is whole and decrypted."""
    for each in connect().stream("/events"):
        if as_json:
            out_json(each, indent=None)
        else:
            when = local_time(each["at"])
            out(f"{each['position']:>6}  {when}  {each['stream'][:8]}  {each['type']}")
