"""`alloyd retention`: for how long capture and runs are kept."""

import click

from alloyd.cli.output import counted, json_option, out, out_json, say
from alloyd.cli.questions import confirm
from alloyd.client import connect

_DAYS = click.IntRange(1, 3650)


@click.command()
@click.argument("days", type=int, required=False)
@click.option("--runs", type=_DAYS, metavar="DAYS", help="For the steps and tables of runs.")
@click.option("--outcomes", type=_DAYS, metavar="DAYS", help="For how runs ended, and downloads.")
@click.option("--yes", is_flag=True, help="Shorten it without asking.")
@json_option
def retention(
    days: int | None, runs: int | None, outcomes: int | None, yes: bool, as_json: bool
) -> None:
    """Show or set for how many DAYS capture and pictures are kept, and for how many runs are."""
    client = connect()
    kept, of_runs = client.get("/preferences")["retention_days"], client.get("/retention/runs")
    detail = runs or min(of_runs["detail_days"], outcomes or of_runs["detail_days"])
    outcome = outcomes or max(of_runs["outcome_days"], detail)
    if outcome < detail:
        raise click.UsageError("--outcomes cannot be less than --runs")
    is_first = bool(runs or outcomes) and of_runs["spares_old_runs"]
    losses = [
        f"{what} older than {counted(new, 'day')} will be forgotten now."
        for what, new, is_shorter in (
            ("Capture and pictures", days or 0, 0 < (days or 0) < kept),
            ("The steps and tables of runs", detail, is_first or detail < of_runs["detail_days"]),
            ("Runs and their downloads", outcome, is_first or outcome < of_runs["outcome_days"]),
        )
        if is_shorter
    ]
    if losses:
        say("\n".join(losses))
        confirm("Go ahead?", yes)
    if days is not None:
        kept = client.post("/retention", {"days": days}, timeout=None)["retention_days"]
    if runs or outcomes:
        chosen = {"detail_days": detail, "outcome_days": outcome}
        of_runs = client.post("/retention/runs", chosen, timeout=None)
    if as_json:
        out_json({"days": kept, "runs": of_runs})
        return
    out(f"Capture and pictures are kept for {counted(kept, 'day')}.")
    out(f"Runs are kept for {counted(detail, 'day')}, and their outcomes for {outcome}.")
    if of_runs["spares_old_runs"]:
        out("Runs from Alloy 0.1.0 are kept whole until you give --runs or --outcomes.")
