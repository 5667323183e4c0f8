"""`alloyd model`: which model is used, and what was sent to it."""

from typing import Any

import click

from alloyd.cli.output import json_option, local_time, out, out_json, out_table, say
from alloyd.cli.questions import confirm, read_secret
from alloyd.client import connect, segment


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def model(context: click.Context, as_json: bool) -> None:
    """Show or choose the model, and see what was sent to it."""
    if context.invoked_subcommand:
        return
    state = connect().get("/model")
    if as_json:
        out_json(state)
    else:
        out(_words(state))


@model.command("set")
@click.argument("name")
@click.option("--url", help="An OpenAI-compatible server, such as http://127.0.0.1:11434/v1.")
@click.option("--key", "has_key", is_flag=True, help="Read its key from stdin, or ask unseen.")
@click.option("--context", type=int, metavar="TOKENS", help="How much it reads. Default: 128000.")
@click.option("--yes", is_flag=True, help="Agree to what a remote model is sent.")
def set_model(name: str, url: str | None, has_key: bool, context: int | None, yes: bool) -> None:
    """Choose the model, and try it."""
    client = connect()
    choice = {"model": name, "url": url} | ({} if context is None else {"context": context})
    if leaves := client.post("/model/preview", choice)["leaves"]:
        say(leaves)
        confirm("Use it?", yes)
    key = read_secret("Key") if has_key else None
    state = client.post("/model", choice | {"key": key, "agreed": True})
    say(f"Alloy now uses {state['endpoint']['model']} at {state['endpoint']['url']}.")
    trial = client.post("/model/trial", timeout=None)
    say(trial["words"], fg=None if trial["calls_tools"] else "yellow")


@model.command()
def unset() -> None:
    """Use no model, and destroy its key."""
    say(_words(connect().post("/model/unset")))


@model.command()
@click.option("--limit", default=20, show_default=True, help="How many, newest first.")
@click.option("--run", metavar="ID", help="Only those of one run.")
@click.option("--full", is_flag=True, help="With every word that was sent and answered.")
@json_option
def calls(limit: int, run: str | None, full: bool, as_json: bool) -> None:
    """List what was sent, to whom, and the tokens used."""
    found = connect().get("/model/calls", limit=limit, run=run)
    made = [each["call"] for each in found]
    if as_json:
        out_json(found)
    elif not made:
        say("There is no record of anything sent to a model.")
    elif full:
        for call in made:
            out("  ".join(_row(call)), bold=True)
            out("\n\n".join(filter(None, (call["system"], call["user"], call["shape"]))))
            out(f"Answer: {call['answer']}\n")
    else:
        out_table([("SENT", "FOR", "TO", "TOKENS", "OUTCOME"), *map(_row, made)])


@model.command()
@click.argument("name")
def refine(name: str) -> None:
    """Have the model reword a workflow that was recorded without it."""
    connect().post(f"/workflows/{segment(name)}/refine")
    say("It goes on in the background; `alloyd history` shows the new version, if there is one.")


def _row(call: dict[str, Any]) -> tuple[str, ...]:
    return (
        local_time(call["at"]),
        call["purpose"],
        f"{call['model']} at {call['host']}",
        f"{call['prompt_tokens']} + {call['answer_tokens']}",
        call["error"] or "answered",
    )


def _words(state: dict[str, Any]) -> str:
    if not (endpoint := state["endpoint"]):
        return "No model is used; choose one with `alloyd model set NAME --url URL`."
    by = ", chosen by ALLOY_MODEL" if state["source"] == "environment" else ""
    where = state["leaves"] or "Its server is on this machine."
    return f"{endpoint['model']} at {endpoint['url']}{by}.\n{where}"
