"""`alloyd run`: asks for what a run needs, starts it, and shows how it goes."""

from pathlib import Path

import click

from alloyd.cli.output import json_option, on_terminal, say_differences
from alloyd.cli.questions import parse_values
from alloyd.cli.runs import progress
from alloyd.cli.runs.batch import run_each
from alloyd.cli.runs.files import append_option, one_off_destination, overwrite_option
from alloyd.cli.runs.progress import Json
from alloyd.client import connect, segment
from alloyd.errors import UsageError

_FILE = click.Path(path_type=Path, dir_okay=False)


@click.command()
@click.argument("name")
@click.option("--set", "pairs", multiple=True, metavar="PARAMETER=VALUE", help="For this run.")
@click.option("--ask", metavar="TEXT", help='For this run, such as "Paris instead of Tokyo".')
@click.option("--at", "version", type=int, metavar="VERSION", help="Run an earlier version.")
@click.option("--yes", is_flag=True, help="Approve the steps that change something.")
@click.option("--rehearse", is_flag=True, help="Change nothing, and say what it would do.")
@progress.visible_option
@progress.my_browser_option
@progress.wait_option
@click.option("--each", type=_FILE, metavar="IN", help="One run for each row of this sheet.")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="OUT",
    help="Save the table as .csv, .xlsx or .json. With --each, each row's outcome.",
)
@append_option
@overwrite_option
@json_option
def run(
    name: str,
    pairs: tuple[str, ...],
    ask: str | None,
    version: int | None,
    yes: bool,
    rehearse: bool,
    visible: bool,
    my_browser: bool,
    wait: bool,
    each: Path | None,
    out: Path | None,
    append: bool,
    overwrite: bool,
    as_json: bool,
) -> None:
    """Run a workflow and print its result."""
    path = f"/workflows/{segment(name)}"
    with progress.refusal_as_json(as_json):
        values = parse_values(pairs)
        if not out and (each or append or overwrite):
            raise UsageError("--each, --append and --overwrite need --out; give it a file.")
        if out and rehearse and not each:
            raise UsageError("A rehearsal saves no file; leave out --out.")
        if each and (append or rehearse or visible or wait or version is not None):
            raise UsageError(
                "--each cannot go with --append, --rehearse, --visible, --wait or --at; "
                "try one row with --set instead."
            )
    if each and out:
        run_each(name, each, out, values, ask, yes, as_json, my_browser=my_browser or None)
        return
    with progress.refusal_as_json(as_json):
        client = connect()
        request: Json = {
            "values": values,
            "ask": ask,
            "version": version,
            "folder": str(Path.cwd()),
            "approved": yes,
            "rehearse": rehearse,
            "visible": visible,
            "my_browser": my_browser or None,
            "waits": wait or on_terminal(),
            "save_to": out and one_off_destination(out, append, overwrite),
        }

        def plan(request: Json) -> Json:
            return dict(client.post(f"{path}/plan", request, timeout=None))

        if on_terminal():
            first = plan(request)
            request = progress.complete_request(
                request | {"version": first["version"]}, first, plan
            )
        elif ask:
            say_differences(plan(request))
        ended = progress.follow(client, client.post(f"{path}/runs", request))
    progress.report_end(ended, as_json)
