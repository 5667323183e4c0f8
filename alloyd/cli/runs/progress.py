"""A run on the terminal: asks for what it needs, shows its progress, and prints its end."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from alloyd.cli.output import (
    counted,
    local_time,
    on_terminal,
    one_line,
    out,
    out_json,
    printable,
    say,
    say_differences,
)
from alloyd.cli.questions import confirm, read_parameter_secret
from alloyd.client import Client, NotRunningError
from alloyd.errors import AlloyError, NeedsYouError, UsageError

SHORT_ID = 8
Json = dict[str, Any]

wait_option = click.option(
    "--wait", is_flag=True, help="With no terminal, wait for `alloyd answer` or the studio."
)
my_browser_option = click.option(
    "--my-browser", is_flag=True, help="In a new tab of your own browser: see `browser use`."
)
visible_option = click.option(
    "--visible", is_flag=True, help="In a window, where you can sign in or solve a captcha."
)


@contextmanager
def refusal_as_json(as_json: bool) -> Iterator[None]:
    """With --json, also prints an error raised inside as the JSON of a run that stopped."""
    try:
        yield
    except AlloyError as error:
        if as_json:
            status = "needs_you" if isinstance(error, NeedsYouError) else "failed"
            out_json({"status": status, "reason": str(error), "result": ""})
        raise


def complete_request(request: Json, plan: Json, plan_again: Callable[[Json], Json]) -> Json:
    """Asks for missing values and for approval, and returns the request with them."""
    if plain := [each for each in plan["missing"] if each["kind"] != "secret"]:
        request["values"] |= {each["name"]: _asked(each) for each in plain}
        plan = plan_again(request)
    say_differences(plan)
    if plan["needs_approval"]:
        _show(plan)
        confirm("Go ahead?", yes=False)
        request["approved"] = True
    request["values"] |= {each["name"]: _asked(each) for each in plan["missing"]}
    return request


def follow(client: Client, started: Json) -> Json:
    """Shows progress until the end, and returns the final state. Ctrl-C cancels."""
    path = f"/runs/{started['id']}"
    nodes = started.pop("nodes")
    try:
        for recorded in client.stream(f"{path}/events"):
            kind, event = recorded["type"], recorded["event"]
            if kind == "RunFinished":
                return _ended(client, started | event | {"finished": recorded["at"]})
            if kind == "QuestionAsked":
                _ask_or_announce(client, started["id"], event)
            elif words := _progress(kind, event):
                say(one_line(f"{nodes.get(event['node'], event['node'])}: {words}"))
    except (KeyboardInterrupt, click.Abort):
        return dict(client.post(f"{path}/cancel"))
    except NotRunningError:
        pass
    reason = "Alloy stopped during the run; start it, and `alloyd runs` says how far the run got."
    return started | {"status": "unknown", "reason": reason}


def report_end(ended: Json, as_json: bool) -> None:
    """Prints how it ended, and raises unless all of it succeeded."""
    if as_json:
        out_json(ended)
    elif ended["result"]:
        out(ended["result"])
    for file in ended["files"]:
        say(f"Saved {file}")
    if calls := ended["model_calls"]:
        say(f"The model used {ended['tokens']:,} tokens in {calls} call{'s' * (calls > 1)}.")
    for note in ended["notes"]:
        say(f"Note: {one_line(note)}", fg="yellow")
    if ended["status"] in ("succeeded", "rehearsed"):
        return
    # After a confirmed change the reason itself leads to the resume.
    if ended["committed"] != "none" and not ended["changes_made"]:
        command = f"alloyd resume {ended['id'][:SHORT_ID]}"
        say(f"Note: `{command}` goes on from here, and makes no change twice.", fg="yellow")
    kind = NeedsYouError if ended["status"] == "needs_you" else AlloyError
    raise kind(ended["reason"] or f"The run ended as {ended['status']}.")


def reply_on_terminal(question: Json) -> Json:
    """Asks a run's question on the terminal, and returns the answer to send."""
    say(f"{one_line(question['text'])} {_deadline(question)}", bold=True)
    if question["kind"] == "code":
        code = click.prompt("Code", hide_input=True, err=True)
        return {"question": question["id"], "code": code}
    is_approval = question["kind"] == "approval"
    words = "Approve?" if is_approval else "Hand back and go on?"
    go_on = click.confirm(words, default=not is_approval, err=True)
    return {"question": question["id"], "go_on": go_on}


def _ended(client: Client, known: Json) -> Json:
    try:
        return dict(client.get(f"/runs/{known['id']}"))
    except AlloyError:
        # A daemon that is stopping tells the end, and then answers no more.
        return known | {"committed": "in_doubt"} if known["status"] == "unknown" else known


def _ask_or_announce(client: Client, run: str, question: Json) -> None:
    if question["watched"]:
        say(f"{one_line(question['text'])} {_deadline(question)}", bold=True)
        return
    if not on_terminal():
        how = f"Answer in the studio, or with `alloyd answer {run[:SHORT_ID]}`."
        say(f"{one_line(question['text'])} {how} {_deadline(question)}")
        return
    while True:
        try:
            client.post(f"/runs/{run}/answer", reply_on_terminal(question))
        except UsageError as error:
            say(str(error))
            continue
        except AlloyError as error:
            # It was answered elsewhere, or too late; the run's events say which.
            say(str(error))
        return


def _deadline(question: Json) -> str:
    return f"The run waits until {local_time(question['until'])[-8:]}."


def _progress(kind: str, event: Json) -> str | None:
    if kind == "StepDone":
        return str(event["words"]) + (f" ({event['note']})" if event["note"] else "")
    why = f" ({event['reason']})" if event.get("reason") else ""
    if kind == "RowsListed":
        names = ", ".join(f"“{name}”" for name in event["names"])
        return (
            f"Found {counted(event['total'], 'row')}, {event['count']} to do"
            + f": {names}" * bool(names)
        )
    if kind == "RowFinished":
        return f"Row “{event['row']}” {event['status'].replace('_', ' ')}{why}"
    return f"Skipped{why}" if kind == "NodeFinished" and event["status"] == "skipped" else None


def _show(plan: Json) -> None:
    if plan["strange"]:
        say(f"“{plan['name']}” came from a file. It visits:", bold=True)
        for site in plan["sites"]:
            say(f"  {one_line(site)}")
    effect = "will make changes:" if plan["commits"] else "says that it changes nothing."
    where = ", in your own browser," * plan["my_browser"]
    say(f"“{plan['name']}”{where} {effect}", bold=True)
    for commit in plan["commits"]:
        say(one_line(f"On {commit['site']}, {commit['node']}: {commit['words']}"))
    for name, value in plan["values"].items():
        say(f"  {name} = {one_line(value)}")


def _asked(parameter: Json) -> str:
    if parameter["name"] == parameter["site"]:
        return read_parameter_secret(parameter["name"])
    where = f" for {parameter['site']}" if parameter["site"] else ""
    question = printable(f"{parameter['name']}{where} (this run only)")
    return str(click.prompt(question, hide_input=parameter["kind"] == "secret", err=True))
