"""Finds the later run that has taken over a stopped run's work, which a resume would double."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import PurePath

from alloyd.domain.runs import RunFinished, RunStarted, RunSuperseded, commits
from alloyd.services.runs.condensed import OUTCOME_OF, outcome_id, run_id_of
from alloyd.services.runs.log import Run, RunLog
from alloyd.store.store import Store, Stream, StreamQuery

MAX_RUNS_LOOKED_BACK = 50


async def superseded_by(run: Run, log: RunLog) -> str | None:
    """The id of the latest run that has taken over the work of `run`."""
    if not _could_resume(run):
        return None
    later = await _others(run, log.store, later=True)
    return await _successor(run, later, log) or run.superseded_by


async def mark_superseded(id_: str, log: RunLog) -> None:
    """Notes in earlier runs that this one has taken over, in case it is forgotten before them."""
    later = await log.get(id_)
    if later.committed != "none":
        most = MAX_RUNS_LOOKED_BACK + 1
        for earlier in await _others(later, log.store, later=False, limit=most):
            await _mark(earlier, [id_], log)


async def mark_superseded_by_any(
    workflow_id: str, later: Sequence[Stream], going: Collection[str], log: RunLog
) -> None:
    """The same for runs that are about to go, in all the earlier ones that stay."""
    whole = StreamQuery("run", workflow_id, lacking=["batch", OUTCOME_OF], until=later[-1].created)
    async for earlier in log.store.index.walk(whole):
        if earlier.id not in going:
            after = (run_id_of(each) for each in later if each.created > earlier.created)
            await _mark(earlier.id, after, log)


async def _others(run: Run, store: Store, *, later: bool, limit: int | None = None) -> list[str]:
    """The ids of its workflow's runs after it, or else before it, newest first."""
    for stream in await store.index.with_id("run", run.id):
        query, made = StreamQuery("run", run.workflow_id, newest_first=True), stream.created
        query = replace(query, since=made) if later else replace(query, until=made)
        return [run_id_of(e) for e in await store.index.find(query, limit) if e.id != run.id]
    return []


async def _mark(id_: str, later: Iterable[str], log: RunLog) -> None:
    ends = await log.store.ends(id_)
    if ends and isinstance(end := ends[1].event, RunFinished) and end.status == "succeeded":
        return
    run = await log.summary(id_)
    is_open = run and _could_resume(run) and not run.superseded_by
    if run and is_open and (by := await _successor(run, later, log)):
        await log.append_or_hold(id_, RunSuperseded(by=by))


async def _successor(run: Run, later: Iterable[str], log: RunLog) -> str | None:
    for id_ in later:
        ends = await log.store.ends(id_) or await log.store.ends(outcome_id(id_))
        start = ends[0].event if ends else None
        is_same = isinstance(start, RunStarted) and is_same_work(run, start)
        if is_same and await _goes_beyond(await log.get(id_), run, log):
            return id_
    return None


def _could_resume(run: Run) -> bool:
    is_stopped = run.status not in ("running", "succeeded")
    return is_stopped and not (run.rehearsal or run.batch or run.resumed_by or run.condensed)


async def _goes_beyond(later: Run, run: Run, log: RunLog) -> bool:
    """Whether `later` has succeeded, is still going, or has sent a change that `run` lacks."""
    if later.status in ("succeeded", "running"):
        return not later.rehearsal
    if later.condensed:
        return later.committed != "none"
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
