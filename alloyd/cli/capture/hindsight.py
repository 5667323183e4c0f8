"""`alloyd hindsight`: a workflow of what was just done, with no recording."""

import time
from typing import Any

import click

from alloyd.cli.capture.forget import parse_time
from alloyd.cli.output import counted, json_option, local_time, out, out_json, out_table, say
from alloyd.cli.workflows.show import draw
from alloyd.client import Client, connect
from alloyd.errors import UsageError


@click.command()
@click.argument("name", required=False)
@click.option("--stretch", type=click.IntRange(1), help="By its number in the list.")
@click.option("--last", type=click.FloatRange(0, 24 * 60), metavar="MINUTES", help="The latest.")
@click.option("--since", type=parse_time, metavar="TIME", help="From this local ISO time.")
@click.option("--until", type=parse_time, metavar="TIME", help="With --since. Default: now.")
@click.option("--without", type=int, multiple=True, metavar="TAB", help="Leave out this tab.")
@click.option("--preview", is_flag=True, help="Draw the draft and list its tabs; make nothing.")
@json_option
def hindsight(
    name: str | None, without: tuple[int, ...], preview: bool, as_json: bool, **times: Any
) -> None:
    """Make the workflow NAME of what you just did.

    It needs always-on capture. With no NAME, it lists the latest stretches of activity.
    """
    client = connect()
    which = _chosen(client, **times) | {"without": without}
    if name is not None and not preview:
        workflow = client.post("/hindsight", which | {"name": name})
        (out_json if as_json else draw)(workflow)
    elif preview or without or "since" in which:
        (out_json if as_json else _draw_draft)(client.post("/hindsight/draft", which))
    else:
        (out_json if as_json else _list)(client.get("/hindsight"))


def _chosen(
    client: Client,
    stretch: int | None,
    last: float | None,
    since: float | None,
    until: float | None,
) -> dict[str, Any]:
    ways = sum(each is not None for each in (stretch, last, since))
    if ways > 1 or (until is not None and since is None):
        raise UsageError("Say which stretch with one of --stretch, --last, or --since and --until.")
    if stretch is not None:
        listed = client.get("/hindsight")
        if stretch > len(listed):
            raise UsageError(f"There is no stretch {stretch}; `alloyd hindsight` lists them.")
        return {end: listed[stretch - 1][end] for end in ("since", "until")}
    now = time.time()
    since = since if last is None else now - last * 60
    return {} if since is None else {"since": since, "until": now if until is None else until}


def _list(stretches: list[dict[str, Any]]) -> None:
    if not stretches:
        say("Nothing is captured; turn on always-on capture with `alloyd capture on`.")
        return
    rows = [
        (str(n), local_time(s["since"]), counted(len(s["deeds"]), "action"), ", ".join(s["sites"]))
        for n, s in enumerate(stretches, 1)
    ]
    out_table([("STRETCH", "BEGAN", "LENGTH", "SITES"), *rows])
    say("Make a workflow of one with `alloyd hindsight NAME --stretch NUMBER`.")


def _draw_draft(draft: dict[str, Any]) -> None:
    draw(draft | {"version": 1, "secrets_set": [], "loopable": []})
    out("\nTabs", bold=True)
    rows = [
        (str(each["tab"]), each["site"], "left out" if each["dropped"] else each["title"])
        for each in draft["tabs"]
    ]
    out_table(rows, "  ")
