"""A batch on the terminal: its approval, progress bar, output file and summary."""

import base64
import os
import sys
from pathlib import Path
from typing import Any

import click

from alloyd.cli.output import counted, local_time, on_terminal, one_line, out_json, printable, say
from alloyd.cli.questions import confirm, read_parameter_secret
from alloyd.cli.runs.progress import SHORT_ID
from alloyd.client import Client, NotRunningError
from alloyd.errors import AlloyError, NeedsYouError, UsageError

_ROWS_SHOWN = 10
_COUNTS = {"succeeded": "succeeded", "failed": "failed", "unknown": "in doubt", "left": "left"}


def output_path(out: str | Path | None, sheet: str | Path) -> Path | None:
    """The checked path for --out. `sheet` is a path, or for an earlier batch only a name."""
    if out is None:
        return None
    target, source = Path(out), Path(sheet)
    sources = [source, target.parent / source] if source.name == sheet else [source]
    if target.exists() and any(each.exists() and target.samefile(each) for each in sources):
        raise UsageError("--out would overwrite the sheet itself; give it another name.")
    if target.suffix.lower() not in (".csv", ".xlsx"):
        raise UsageError("--out takes a file that ends in .csv or .xlsx; rename it.")
    if target.is_dir() or not os.access(target if target.exists() else target.parent, os.W_OK):
        raise UsageError(f"{target} cannot be written; give --out a file in a folder of yours.")
    return target


def write_output(client: Client, id_: str, target: Path | None) -> None:
    """Writes the sheet with each row's outcome to `target`, if one is given."""
    if target is None:
        return
    parts = client.stream(f"/batches/{id_}/output?format={target.suffix.lower()[1:]}")
    content = b"".join(base64.b64decode(part["content"]) for part in parts)
    try:
        target.write_bytes(content)
    except OSError as error:
        raise AlloyError(
            f"{target} could not be written ({error.strerror}); get the outcomes with "
            f"`alloyd batch show {id_[:SHORT_ID]} --out FILE`."
        ) from None


def remote_browser_warning(hosts: list[str]) -> str:
    return f"The browsers at {', '.join(hosts)} see every login, secret and value that they use."


def approved_request(
    client: Client, path: str, request: dict[str, Any], yes: bool
) -> dict[str, Any]:
    """Shows how the sheet was understood, and returns the request with the user's approval."""
    plan = client.post(f"{path}/plan", request, timeout=None)
    request = request | {"version": plan["version"], "approved": yes}
    if plan["same"] and plan["same"]["status"] in ("running", "finished"):
        return request
    _show(plan)
    if not on_terminal() or (plan["done"] and not request.get("only_new")):
        return request
    if plan["commits"] and not yes:
        say("Each row will make changes:", bold=True)
        for commit in plan["commits"]:
            say(one_line(f"On {commit['site']}, {commit['node']}: {commit['words']}"))
        confirm("Go ahead?", yes=False)
        request["approved"] = True
    for each in plan["missing"]:
        if each["name"] == each["site"]:
            request["values"][each["name"]] = read_parameter_secret(each["name"])
            continue
        question = printable(f"{each['name']} (for every row)")
        hide = each["kind"] == "secret"
        request["values"][each["name"]] = click.prompt(question, hide_input=hide, err=True)
    return request


def _show(plan: dict[str, Any]) -> None:
    say(f"“{plan['name']}”, {counted(plan['total'], 'row')}. The first:", bold=True)
    for column in plan["columns"]:
        if name := column["parameter"]:
            example = "•••" if column["example"] is None else column["example"]
            say(f"  {name} = {one_line(example)}")
    for name, value in plan["fixed"].items():
        say(f"  {name} = {one_line(value)} (no column: the same in every row)", fg="yellow")
    if unused := [f"“{each['heading']}”" for each in plan["columns"] if not each["parameter"]]:
        say(one_line(f"Not used: {', '.join(unused)}."))
    if plan["my_browser"]:
        say("The rows run in your own browser.")
    if plan["browsers"]:
        say(remote_browser_warning(plan["browsers"]), fg="yellow")


def earlier_batch_note(before: dict[str, Any]) -> str:
    """Says that an earlier batch had the same rows, and what happens now."""
    which = f"batch {before['id'][:SHORT_ID]} of {local_time(before['started'])}"
    if before["status"] == "finished":
        return (
            f"These rows were already run, as {which}, and nothing was run now; "
            "repeat them with `alloyd batch start --again`."
        )
    verb = "Following" if before["status"] == "running" else "Resuming"
    return f"{verb} {which}: {counts_of(before)}."


def counts_of(batch: dict[str, Any]) -> str:
    """A batch's tally in words, such as “3 succeeded, 1 failed”."""
    tally = batch["tally"]
    return ", ".join(f"{tally[key]} {words}" for key, words in _COUNTS.items() if tally[key])


def follow(client: Client, batch: dict[str, Any]) -> dict[str, Any]:
    """Shows progress until the end, and returns the final state. Ctrl-C cancels."""
    path = f"/batches/{batch['id']}"
    bar: Any = click.progressbar(
        length=batch["total"],
        file=sys.stderr,
        hidden=not sys.stderr.isatty(),
        show_pos=True,
        item_show_func=lambda now: now and counts_of(now),
    )
    try:
        with bar:
            for now in client.stream(f"{path}/progress"):
                bar.update(max(now["total"] - now["tally"]["left"] - bar.pos, 0), now)
                if now["status"] != "running":
                    return dict(now)
    except KeyboardInterrupt:
        say("Stopping once the rows under way have ended…")
        return dict(client.post(f"{path}/cancel", timeout=None))
    except NotRunningError:
        pass
    raise AlloyError(
        "Alloy stopped during the batch; start it, and the same command goes on from there."
    )


def report_end(
    client: Client, batch: dict[str, Any], as_json: bool, was_done: bool = False
) -> None:
    """Prints how it ended, and raises unless all of it succeeded."""
    page = client.get(f"/batches/{batch['id']}", troubled="true", limit=_ROWS_SHOWN)
    for host in page["lost"]:
        say(f"The browser at {host} was lost.", fg="yellow")
    for row in page["rows"]:
        say(one_line(f"Row {row['row']}, {row['status']}: {row['reason']}"))
    result = f"{counted(batch['total'], 'row')}: {counts_of(batch)}."
    short, reason = batch["id"][:SHORT_ID], None
    if batch["tally"]["succeeded"] != batch["total"]:
        advice = f"`alloyd batch show {short}` lists the rows that did not succeed."
        if batch["tally"]["resumable"]:
            advice = f"`alloyd batch resume {short}` runs those that have sent nothing."
        reason = " ".join(filter(None, [batch["reason"], result, advice]))
    status = "needs_you" if batch["status"] == "paused" else "failed" if reason else "succeeded"
    if as_json:
        said = {"status": status, "reason": reason, "result": result}
        out_json(said | {"batch": batch, "already_run": was_done})
    if reason:
        raise (NeedsYouError if status == "needs_you" else AlloyError)(reason)
    say(result)
