"""`alloyd batch` and `alloyd run --each`: one run for each row of a sheet."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from alloyd.cli.output import (
    json_option,
    local_time,
    out_json,
    out_table,
    say,
)
from alloyd.cli.questions import parse_values
from alloyd.cli.runs.batch_progress import (
    approved_request,
    counts_of,
    earlier_batch_note,
    follow,
    output_path,
    remote_browser_warning,
    report_end,
    write_output,
)
from alloyd.cli.runs.progress import SHORT_ID, refusal_as_json
from alloyd.client import connect, segment

_FILE = click.Path(dir_okay=False, path_type=Path)
_out = click.option("--out", type=_FILE, help="Write each row's outcome to this .csv or .xlsx.")
_at_once = click.option("--at-once", type=int, metavar="N", help="Rows at a time in each browser.")
_browsers = click.option(
    "--browser",
    "browsers",
    multiple=True,
    metavar="ADDRESS",
    help="A remote browser; repeat it for more. It sees the logins and secrets that it uses.",
)


@click.group()
def batch() -> None:
    """Run a workflow once for each row of a sheet."""


@batch.command()
@click.argument("name")
@click.argument("sheet", type=_FILE)
@_out
@click.option("--set", "pairs", multiple=True, metavar="PARAMETER=VALUE", help="For every row.")
@click.option("--ask", metavar="TEXT", help="A change for every row, in words.")
@_at_once
@_browsers
@click.option("--dates", type=click.Choice(["day-first", "month-first"]), help="For 03/04/2026.")
@click.option("--allow-empty", is_flag=True, help="An empty cell enters nothing.")
@click.option("--hidden-rows", type=click.Choice(["run", "skip"]), help="Those of a filter too.")
@click.option("--only-new", is_flag=True, help="Leave out rows that a batch has sent before.")
@click.option("--again", is_flag=True, help="Run every row, even if it was done before.")
@click.option("--yes", is_flag=True, help="Approve the changes of all rows.")
@json_option
def start(name: str, sheet: Path, pairs: tuple[str, ...], **options: Any) -> None:
    """As `run --each`, with more options."""
    run_each(name, sheet, values=parse_values(pairs), **options)


def run_each(
    name: str,
    each: str | Path,
    out: str | Path | None,
    values: Mapping[str, str],
    ask: str | None,
    yes: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Runs a batch and reports its end. `options` are further fields of the request."""
    path = f"/workflows/{segment(name)}/batches"
    with refusal_as_json(as_json):
        target = output_path(out, each)
        client = connect()
        request = {"sheet": str(Path(each).absolute()), "folder": str(Path.cwd()), "ask": ask}
        request = approved_request(
            client, path, {**request, **options, "values": dict(values)}, yes
        )
        begun = client.post(path, request, timeout=None)
        if before := begun["before"]:
            say(earlier_batch_note(before), fg="yellow")
        ended = follow(client, begun["batch"])
        write_output(client, ended["id"], target)
    report_end(client, ended, as_json, bool(before and before["status"] == "finished"))


@batch.command("list")
@click.argument("name", required=False)
@json_option
def list_batches(name: str | None, as_json: bool) -> None:
    """The latest batches, of one workflow or of all."""
    found = connect().get("/batches", name=name)
    if as_json:
        out_json(found)
    elif not found:
        say("There are no batches yet; start one with `alloyd run NAME --each SHEET`.")
    else:
        names = ("workflow", "sheet", "status")
        out_table(
            [
                [b["id"][:SHORT_ID], local_time(b["started"]), *map(b.get, names), counts_of(b)]
                for b in found
            ]
        )


@batch.command()
@click.argument("id_", metavar="BATCH")
@_out
@json_option
def show(id_: str, out: Path | None, as_json: bool) -> None:
    """How a batch stands, and its rows that did not succeed."""
    client = connect()
    page = client.get(f"/batches/{segment(id_)}", troubled="true", limit=1000)
    write_output(client, page["batch"]["id"], output_path(out, page["batch"]["sheet"]))
    if as_json:
        return out_json(page)
    shown = page["batch"]
    out_table([[shown["sheet"], shown["status"], counts_of(shown), shown["reason"] or ""]])
    return out_table([[f"Row {r['row']}", r["status"], r["reason"] or ""] for r in page["rows"]])


@batch.command()
@click.argument("id_", metavar="BATCH")
@_out
@_at_once
@_browsers
@click.option("--here", is_flag=True, help="Use this machine's browser instead of remote ones.")
@json_option
def resume(
    id_: str, out: Path | None, browsers: tuple[str, ...], here: bool, as_json: bool, **pace: Any
) -> None:
    """Run the rows that are waiting, and those that failed having sent nothing."""
    with refusal_as_json(as_json):
        client, path = connect(), f"/batches/{segment(id_)}"
        target = output_path(out, client.get(path, limit=1)["batch"]["sheet"])
        if browsers:
            say(remote_browser_warning(["the addresses given"]), fg="yellow")
        request: dict[str, Any] = pace | {"browsers": browsers or ([] if here else None)}
        ended = follow(client, client.post(f"{path}/resume", request))
        write_output(client, ended["id"], target)
    report_end(client, ended, as_json)


@batch.command()
@click.argument("id_", metavar="BATCH")
@json_option
def cancel(id_: str, as_json: bool) -> None:
    """Begin no more rows. Those under way end first, and the rest can be resumed."""
    ended = connect().post(f"/batches/{segment(id_)}/cancel", timeout=None)
    if as_json:
        out_json(ended)
    else:
        say(f"The batch is {ended['status']}: {counts_of(ended)}.")
