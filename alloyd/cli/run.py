"""`alloyd run`: asks for what a run needs, starts it, and shows how it goes."""

from pathlib import Path
from typing import Any

import click

from alloyd.cli.output import harmless, json_option, on_terminal, one_line, out, out_json, say
from alloyd.cli.questions import confirm
from alloyd.client import Client, NotRunningError, connect, segment
from alloyd.errors import AlloyError, NeedsYouError, UsageError


@click.command()
@click.argument("name")
@click.option("--set", "pairs", multiple=True, metavar="PARAMETER=VALUE", help="For this run.")
@click.option("--ask", metavar="TEXT", help='For this run, such as "Paris instead of Tokyo".')
@click.option("--at", "version", type=int, metavar="VERSION", help="Run an earlier version.")
@click.option("--yes", is_flag=True, help="Approve the steps that change something.")
@json_option
def run(
    name: str,
    pairs: tuple[str, ...],
    ask: str | None,
    version: int | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Run a workflow and print its result."""
    path = f"/workflows/{segment(name)}"
    try:
        client = connect()
        request = {
            "values": _values(pairs),
            "ask": ask,
            "version": version,
            "folder": str(Path.cwd()),
            "approved": yes,
        }
        if on_terminal():
            request = _completed(client, path, request)
        ended = _followed(client, client.post(f"{path}/runs", request))
    except AlloyError as error:
        if as_json:
            status = "needs_you" if isinstance(error, NeedsYouError) else "failed"
            out_json({"status": status, "reason": str(error), "result": ""})
        raise
    if as_json:
        out_json(ended)
    elif ended["result"]:
        out(ended["result"])
    for note in ended["notes"]:
        say(f"Note: {one_line(note)}", fg="yellow")
    if ended["status"] != "succeeded":
        kind = NeedsYouError if ended["status"] == "needs_you" else AlloyError
        raise kind(ended["reason"] or f"The run ended as {ended['status']}.")


def _values(pairs: tuple[str, ...]) -> dict[str, str]:
    values = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        # The pair is not quoted back, since it may be a secret.
        if not (name and equals):
            raise UsageError("--set takes PARAMETER=VALUE; `alloyd show` lists the parameters.")
        if name in values:
            raise UsageError(f"“{name}” is set twice; give it one value.")
        values[name] = value
    return values


def _completed(client: Client, path: str, request: dict[str, Any]) -> dict[str, Any]:
    """The request, with the user's answers and approval."""
    plan = client.post(f"{path}/plan", request)
    request = request | {"version": plan["version"]}
    # Secrets come after the approval, so that a one-time code is still fresh when it is used.
    if plain := [each for each in plan["missing"] if each["kind"] != "secret"]:
        request["values"] |= {each["name"]: _asked(each) for each in plain}
        plan = client.post(f"{path}/plan", request)
    if plan["commits"] and not request["approved"]:
        say(f"“{plan['name']}” will make changes:", bold=True)
        for commit in plan["commits"]:
            say(one_line(f"On {commit['site']}, {commit['node']}: {commit['words']}"))
        for name, value in plan["values"].items():
            say(f"  {name} = {one_line(value)}")
        confirm("Go ahead?", yes=False)
        request["approved"] = True
    request["values"] |= {each["name"]: _asked(each) for each in plan["missing"]}
    return request


def _asked(parameter: dict[str, Any]) -> str:
    where = f" for {parameter['site']}" if parameter["site"] else ""
    question = harmless(f"{parameter['name']}{where} (this run only)")
    return str(click.prompt(question, hide_input=parameter["kind"] == "secret", err=True))


def _followed(client: Client, started: dict[str, Any]) -> dict[str, Any]:
    path = f"/runs/{started['id']}"
    nodes = started.pop("nodes")
    try:
        for recorded in client.stream(f"{path}/events"):
            event = recorded["event"]
            if recorded["type"] == "RunFinished":
                return started | dict(event) | {"finished": recorded["at"]}
            if recorded["type"] == "StepDone":
                note = f" ({event['note']})" if event["note"] else ""
                say(one_line(f"{nodes.get(event['node'], event['node'])}: {event['words']}{note}"))
    except KeyboardInterrupt:
        return dict(client.post(f"{path}/cancel"))
    except NotRunningError:
        pass
    reason = "Alloy stopped during the run; start it, and `alloyd runs` says how far the run got."
    return started | {"status": "unknown", "reason": reason}
