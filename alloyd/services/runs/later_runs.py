"""Finds the later run that has taken over a stopped run's work, which a resume would double."""

from pathlib import PurePath

from alloyd.domain.runs import RunStarted, RunSuperseded, commits
from alloyd.services.runs.log import Run, RunLog

MAX_RUNS_LOOKED_BACK = 50


async def superseded_by(run: Run, log: RunLog) -> str | None:
    """The id of the latest run that has taken over the work of `run`."""
    if not _could_resume(run):
        return None
    for id_ in reversed((await log.neighbours(run))[1]):
        start = await log.start_of(id_)
        if start and is_same_work(run, start) and await _goes_beyond(await log.get(id_), run, log):
            return id_
    return run.superseded_by


async def mark_superseded(id_: str, log: RunLog) -> None:
    """Notes in earlier runs that this one has taken over, in case it is forgotten before them."""
    later, start = await log.get(id_), await log.start_of(id_)
    if later.committed == "none" or not start:
        return
    for earlier in (await log.neighbours(later))[0][-MAX_RUNS_LOOKED_BACK:]:
        if await log.has_succeeded(earlier) or not await log.start_of(earlier):
            continue
        run = await log.get(earlier)
        is_open = _could_resume(run) and not run.superseded_by
        if is_open and is_same_work(run, start) and await _goes_beyond(later, run, log):
            await log.append_or_hold(earlier, RunSuperseded(by=id_))


def _could_resume(run: Run) -> bool:
    is_stopped = run.status not in ("running", "succeeded")
    return is_stopped and not (run.rehearsal or run.batch or run.resumed_by)


async def _goes_beyond(later: Run, run: Run, log: RunLog) -> bool:
    """Whether `later` has succeeded, is still going, or has sent a change that `run` lacks."""
    if later.status in ("succeeded", "running"):
        return not later.rehearsal
    made = commits(each.event for each in await log.read(run.id))[0]
    confirmed, in_doubt = commits(each.event for each in await log.read(later.id))
    return bool((confirmed | {each.step for each in in_doubt}) - made)


def is_same_work(run: Run, start: RunStarted) -> bool:
    """Whether both have the same request and values, allowing for edited parameters."""
    ours, theirs = _comparable(run.values), _comparable(start.values)
    if ours.keys() == theirs.keys():
        return run.ask == start.ask and ours == theirs
    is_extended = ours.items() <= theirs.items() or theirs.items() <= ours.items()
    return run.ask == start.ask and (is_extended or [*ours.values()] == [*theirs.values()])


def _comparable(values: dict[str, str]) -> dict[str, str]:
    """A file counts by its name, since each upload gets a folder of its own."""
    return {k: PurePath(v).name if PurePath(v).is_absolute() else v for k, v in values.items()}
