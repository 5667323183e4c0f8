"""`alloyd resume` and `alloyd answer`: helping a run that has stopped, or that waits."""

from pathlib import Path

import click

from alloyd.cli.output import json_option, on_terminal, one_line, say
from alloyd.cli.questions import parse_values, read_secret
from alloyd.cli.runs import progress
from alloyd.cli.runs.progress import SHORT_ID, Json
from alloyd.client import Client, connect, segment
from alloyd.errors import NeedsYouError, NotFoundError, UsageError


@click.command()
@click.argument("run")
@click.option("--made", is_flag=True, help="The site has every change that is in doubt.")
@click.option("--not-made", is_flag=True, help="The site has none of them, so send them again.")
@click.option("--set", "pairs", multiple=True, metavar="PARAMETER=VALUE", help="One not stored.")
@click.option("--yes", is_flag=True, help="Approve the steps that change something.")
@progress.visible_option
@progress.my_browser_option
@progress.wait_option
@json_option
def resume(
    run: str,
    made: bool,
    not_made: bool,
    pairs: tuple[str, ...],
    yes: bool,
    visible: bool,
    my_browser: bool,
    wait: bool,
    as_json: bool,
) -> None:
    """Go on with a run that stopped, without making any change twice.

    RUN is its id in `alloyd runs`.
    """
    path = f"/runs/{segment(run)}"
    with progress.refusal_as_json(as_json):
        if made and not_made:
            raise UsageError("--made and --not-made contradict each other; give one.")
        client = connect()
        request: Json = {"values": parse_values(pairs), "folder": str(Path.cwd()), "approved": yes}
        request |= {"visible": visible, "my_browser": my_browser, "waits": wait or on_terminal()}

        def plan(request: Json) -> Json:
            return dict(client.post(f"{path}/remainder", request))

        doubts = plan(request)["doubts"]
        if made or not_made:
            request["made"] = {each["step"]: made for each in doubts}
        elif on_terminal():
            request["made"] = {each["step"]: _was_made(each) for each in doubts}
        if on_terminal():
            request = progress.complete_request(request, plan(request), plan)
        ended = progress.follow(client, client.post(f"{path}/resume", request))
    progress.report_end(ended, as_json)


def _was_made(doubt: Json) -> bool:
    if doubt["refused"]:
        say(f"The site refused this: {one_line(doubt['words'])}", bold=True)
        click.confirm("Send it again, with the same values?", abort=True, err=True)
        return False
    say(f"This was sent and not confirmed: {one_line(doubt['words'])}", bold=True)
    return click.confirm("Look at the site. Was the change made?", default=None, err=True)


@click.command()
@click.argument("run", required=False)
@click.option("--yes", is_flag=True, help="Approve, or hand the window back.")
@click.option("--no", is_flag=True, help="Decline, which stops the run.")
def answer(run: str | None, yes: bool, no: bool) -> None:
    """Answer a run that waits for you. A one-time code is read from stdin."""
    if yes and no:
        raise UsageError("--yes and --no contradict each other; give one.")
    if yes and not run:
        raise UsageError("--yes needs the run's id, so that it cannot approve another run.")
    client = connect()
    waiting = _waiting(client, run or "")
    question = waiting["question"]
    reply: Json = {"question": question["id"], "go_on": not no}
    if question["kind"] == "code" and not (no or on_terminal()):
        reply["code"] = read_secret("Code")
    elif not no and (question["kind"] == "code" or not yes):
        if not on_terminal():
            how = f"alloyd answer {waiting['id'][:SHORT_ID]} --yes"
            raise NeedsYouError(f"{one_line(question['text'])} Answer with `{how}`, or --no.")
        reply = progress.reply_on_terminal(question)
    client.post(f"/runs/{waiting['id']}/answer", reply)
    say(f"“{waiting['workflow']}” has your answer.")


def _waiting(client: Client, start: str) -> Json:
    ids = [id_ for id_ in client.get("/status")["running"] if id_.startswith(start.lower())]
    found: list[Json] = [run for id_ in ids if (run := client.get(f"/runs/{id_}"))["question"]]
    if not found:
        raise NotFoundError("No such run is waiting for you; `alloyd runs` shows how each stands.")
    if len(found) > 1:
        names = ", ".join(f"{run['id'][:SHORT_ID]} (“{run['workflow']}”)" for run in found)
        raise UsageError(f"Several runs are waiting; name one of {names}.")
    return found[0]
