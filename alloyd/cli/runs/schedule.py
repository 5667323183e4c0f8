"""`alloyd schedule`: runs a workflow at set times."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import click

from alloyd.cli.output import (
    counted,
    json_option,
    on_terminal,
    one_line,
    out,
    out_json,
    out_table,
    say,
    say_differences,
)
from alloyd.cli.questions import confirm, parse_values
from alloyd.cli.runs import progress
from alloyd.cli.runs.files import append_option, destination, destination_words, overwrite_option
from alloyd.cli.runs.progress import Json
from alloyd.client import Client, connect, segment
from alloyd.errors import UsageError

_SHORT_ID = 6
_zone = click.option("--zone", help="Such as Europe/Paris. Default: this machine's.")
_yes = click.option("--yes", is_flag=True, help="Approve the changes that its runs make.")
_TERMS = (
    _zone,
    click.option(
        "--set", "pairs", multiple=True, metavar="PARAMETER=VALUE", help="Such as day=yesterday."
    ),
    click.option("--ask", metavar="TEXT", help='Such as "Paris instead of Tokyo".'),
    click.option(
        "--dates-like", multiple=True, metavar="DATE", help="25 January 2031 as the site writes it."
    ),
    click.option(
        "--catch-up/--no-catch-up", default=None, help="Run the latest missed time late (default)."
    ),
    click.option(
        "--watch", "watched", multiple=True, metavar="OUTPUT", help="Tell me when it changes."
    ),
    click.option(
        "--alert", "limits", multiple=True, metavar="CONDITION", help='Such as "price below 900".'
    ),
    click.option(
        "--out", metavar="PATH", help='Where its files go, as for `files set`. "": unset.'
    ),
    append_option,
    overwrite_option,
    _yes,
    json_option,
)


def _terms(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_TERMS):
        command = option(command)
    return command


@click.group()
def schedule() -> None:
    """Run a workflow at set times.

    WHEN is five-field cron, or English such as "every weekday at 8:30am". SCHEDULE is an id from
    `schedule list`, or the name of a workflow that has only one.
    """


@schedule.command()
@click.argument("name")
@click.argument("when")
@_terms
def add(name: str, pairs: tuple[str, ...], yes: bool, as_json: bool, **given: Any) -> None:
    """Add a schedule to a workflow."""
    client = connect()
    request = _complete_request(
        client, name, _given_options(given) | {"values": parse_values(pairs)}, yes
    )
    _report(client.post(f"/workflows/{segment(name)}/schedules", request, timeout=None), as_json)


@schedule.command()
@click.argument("when")
@_zone
@click.option("--after", metavar="TIME", help="Such as 2031-03-04T08:30, local to the zone.")
@click.option("--count", type=int, default=5, show_default=True)
@json_option
def preview(as_json: bool, **asked: Any) -> None:
    """Print the next times that WHEN names."""
    times = connect().get("/schedule-preview", **asked)
    if as_json:
        out_json(times)
    else:
        out_table([(f"{datetime.fromisoformat(each):%a}", each) for each in times])


@schedule.command("list")
@click.argument("name", required=False)
@json_option
def list_(name: str | None, as_json: bool) -> None:
    """List the schedules, or those of one workflow."""
    found = connect().get("/schedules", name=name)
    if as_json:
        out_json(found)
    elif not found:
        say("There are no schedules; add one with `alloyd schedule add NAME WHEN`.")
    else:
        out_table([("ID", "WORKFLOW", "WHEN", "NEXT", "LAST"), *map(_row, found)])
        for each in found:
            _warn(each)


@schedule.command()
@click.argument("which", metavar="SCHEDULE")
@json_option
def show(which: str, as_json: bool) -> None:
    """Show a schedule and its latest outcomes."""
    found = connect().get(_path(which))
    _report(found, as_json)
    if not as_json:
        zone = ZoneInfo(found["wish"]["zone"])
        out_table([_outcome(each, zone) for each in found["outcomes"]], "  ")


@schedule.command()
@click.argument("which", metavar="SCHEDULE")
@click.argument("when", required=False)
@click.option("--unset", multiple=True, metavar="PARAMETER", help="Go back to its usual value.")
@click.option("--no-alerts", is_flag=True, help="Drop every --watch and --alert.")
@_terms
def edit(
    which: str,
    pairs: tuple[str, ...],
    unset: tuple[str, ...],
    no_alerts: bool,
    yes: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Change a schedule. What you leave out stays as it is."""
    client = connect()
    old = client.get(_path(which), limit=1)
    if unknown := set(unset) - old["wish"]["values"].keys():
        raise UsageError(f"It does not set “{min(unknown)}”; `alloyd schedule show` lists those.")
    kept = {name: value for name, value in old["wish"]["values"].items() if name not in unset}
    changes: Json = ({"watched": [], "limits": []} if no_alerts else {}) | _given_options(given)
    changes["dates_like"] = [*old["wish"]["dates_like"], *given["dates_like"]]
    changes["ask"] = changes.get("ask", old["wish"]["ask"]) or None
    _change(client, old, changes | {"values": kept | parse_values(pairs)}, yes, as_json)


@schedule.command()
@click.argument("which", metavar="SCHEDULE")
@_yes
@json_option
def approve(which: str, yes: bool, as_json: bool) -> None:
    """Let a schedule run the workflow's latest version, in the browser chosen for it."""
    client = connect()
    _change(client, client.get(_path(which), limit=1), {"version": None}, yes, as_json)


@schedule.command()
@click.argument("which", metavar="SCHEDULE")
@json_option
def pause(which: str, as_json: bool) -> None:
    """Stop a schedule until it is resumed."""
    _report(connect().post(f"{_path(which)}/pause"), as_json)


@schedule.command()
@click.argument("which", metavar="SCHEDULE")
@json_option
def resume(which: str, as_json: bool) -> None:
    """Go on with a paused schedule, from its next time."""
    _report(connect().post(f"{_path(which)}/resume"), as_json)


@schedule.command()
@click.argument("which", metavar="SCHEDULE")
@json_option
def run(which: str, as_json: bool) -> None:
    """Run a schedule now, besides its due times."""
    with progress.refusal_as_json(as_json):
        client = connect()
        ended = progress.follow(client, client.post(f"{_path(which)}/run"))
    progress.report_end(ended, as_json)


@schedule.command()
@click.argument("which", metavar="SCHEDULE")
@click.option("--yes", is_flag=True, help="Do not ask.")
def remove(which: str, yes: bool) -> None:
    """Remove a schedule. Its runs stay."""
    client = connect()
    found = client.get(_path(which), limit=1)
    confirm(f"Remove schedule {found['id'][:_SHORT_ID]} and its outcomes?", yes)
    client.post(f"{_path(found['id'])}/remove")
    say(f"“{found['workflow']}” no longer runs {found['wish']['when']}.")


def _path(which: str) -> str:
    return f"/schedules/{segment(which)}"


def _given_options(options: Json) -> Json:
    given = {name: value for name, value in options.items() if value not in (None, ())}
    path, append, overwrite = (given.pop(each, None) for each in ("out", "append", "overwrite"))
    if not path and (append or overwrite):
        raise UsageError("--append and --overwrite need --out; give it a file.")
    if path is not None:
        given["save_to"] = destination(path, append, overwrite) if path else None
    return given


def _change(client: Client, old: Json, changes: Json, yes: bool, as_json: bool) -> None:
    request = _complete_request(client, old["workflow_id"], old["wish"] | changes, yes, old["id"])
    _report(client.post(f"{_path(old['id'])}/edit", request, timeout=None), as_json)


def _complete_request(
    client: Client, name: str, request: Json, yes: bool, old: str | None = None
) -> Json:
    """Asks about date formats and for approval, and returns the request with the answers."""
    request = request | {"folder": str(Path.cwd()), "approved": yes}
    if not on_terminal():
        return request
    path = f"/workflows/{segment(name)}/schedules/plan"
    while question := (plan := client.post(path, request | {"replaces": old}, timeout=None))[
        "question"
    ]:
        say(f"{question['text']}.")
        answer = click.prompt("Which", type=click.Choice(question["options"]), err=True)
        request["dates_like"] = [*request.get("dates_like", ()), answer]
    say_differences(plan)
    if plan["differences"] and not plan["needs_approval"]:
        confirm("Keep these changes for every run?", yes)
    if plan["needs_approval"] and not yes:
        say(one_line(f"It runs {plan['when']}."), bold=True)
        say(f"From {_time(plan['coming'][0])} on, without asking, each run will:", bold=True)
        where = ", in your own browser" * plan["my_browser"]
        say(one_line(f"Visit {', '.join(plan['sites'])}{where}"))
        for commit in plan["commits"]:
            say(one_line(f"On {commit['site']}, {commit['node']}: {commit['words']}"))
        for parameter, value in plan["values"].items():
            say(f"  {parameter} = {one_line(value)}")
        confirm("Go ahead?", yes=False)
        request["approved"] = True
    return request | {"version": plan["version"]}


def _time(iso: str) -> str:
    return f"{datetime.fromisoformat(iso):%a %Y-%m-%d %H:%M}"


def _row(found: Json) -> tuple[str, ...]:
    is_waiting = found["state"] == "waiting" and found["coming"]
    return (
        found["id"][:_SHORT_ID],
        found["workflow"],
        f"{found['wish']['when']} ({found['wish']['zone']})",
        _time(found["coming"][0]) if is_waiting else found["state"].replace("_", " "),
        (found["last"] or "").replace("_", " "),
    )


def _outcome(outcome: Json, zone: ZoneInfo) -> tuple[str, ...]:
    first, last = (
        _time(datetime.fromtimestamp(each or outcome["due"], zone).isoformat())
        for each in (outcome["due"], outcome["last"])
    )
    status = outcome["status"].replace("_", " ") + " (by hand)" * outcome["by_hand"]
    if outcome["times"] != 1:
        status += f" {outcome['times'] or 'over 1000'} times, until {last}"
    read = outcome["outputs"] | {name: counted(n, "row") for name, n in outcome["rows"].items()}
    outputs = ", ".join(f"{name} = {text[:40]}" for name, text in read.items())
    return first, status, outcome["reason"] or outputs


def _report(found: Json, as_json: bool) -> None:
    if as_json:
        out_json(found)
    else:
        id_, name, when, *_ = _row(found)
        request = found["wish"]
        out(f"{id_}: “{name}”, version {request['version']}, {when}", bold=True)
        facts = [
            ("Next", ", ".join(map(_time, found["coming"])) or "none, it is paused"),
            *(("Set", f"{parameter} = {value}") for parameter, value in request["values"].items()),
            *([("Ask", request["ask"])] if request["ask"] else []),
            *(("Alert", f"{output} changes") for output in request["watched"]),
            *(("Alert", limit) for limit in request["limits"]),
            *(("Files", destination_words(to)) for to in [request["save_to"]] if to),
        ]
        out_table(facts)
    _warn(found)


def _warn(found: Json) -> None:
    id_ = found["id"][:_SHORT_ID]
    if found["reason"]:
        say(f"{id_}: {found['reason']}", fg="yellow")
    if found["browser_unapproved"]:
        say(f"{id_}: its change of browser needs `alloyd schedule approve {id_}`.", fg="yellow")
    if found["unapproved"]:
        say(
            f"{id_}: version {found['unapproved']} would change something else, so it still runs "
            f"version {found['wish']['version']}; see `alloyd schedule approve {id_}`.",
            fg="yellow",
        )
