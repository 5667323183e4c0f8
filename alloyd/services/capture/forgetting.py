"""Forgetting by site, time or workflow: finds every copy, says so, and destroys its key.

A stream that holds something seen on a site is found by its label: `workflow` and `run` (ids) and
`sites` (hosts, separated by spaces).
"""

import asyncio
import math
import time
from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import Field

from alloyd.domain.base import Frozen
from alloyd.domain.batches import BatchStarted
from alloyd.domain.consent import host_of, is_within
from alloyd.domain.history import Changed, RecordingEnded
from alloyd.domain.runs import RunResumed
from alloyd.errors import UsageError
from alloyd.remedies import advise
from alloyd.services.capture.hosts import parse_site
from alloyd.services.capture.service import Capture
from alloyd.services.credentials.logins import Logins
from alloyd.services.recording.recorder import Recorder
from alloyd.services.runs.condensed import run_id_of
from alloyd.services.runs.downloads import Downloads
from alloyd.services.runs.service import Runs
from alloyd.services.schedules.repository import ScheduleRepository
from alloyd.services.workflows.repository import SavedWorkflow, Workflows
from alloyd.store.store import Store, Stream, StreamKind

DAY_SECONDS = 24 * 3600
_RELATED_KINDS: tuple[StreamKind, ...] = ("run", "pictures", "batch", "model")
# Forgetting rounds outwards, so a sweep keeps well clear of an open recording.
_MARGIN_SECONDS = 3600


class ForgetScope(Frozen):
    """What to forget: exactly one of these, counting `since` and `until` as one."""

    site: str | None = None
    """With its subdomains, and every workflow and run that saw it."""
    workflow: str | None = None
    last_minutes: float | None = Field(default=None, gt=0)
    older_than_days: float | None = Field(default=None, ge=0)
    since: float | None = None
    until: float | None = None


class ForgetPreview(Frozen):
    """What forgetting would destroy, besides the capture itself."""

    workflows: list[str]
    runs: int
    """Each with its pictures and downloads."""
    batches: list[str]
    """Each as its sheet and workflow."""
    schedules: list[str]
    """Each as its times and workflow."""
    logins: list[str]
    """Their hosts."""
    recording: str | None
    """The open recording. It is discarded if any of it is forgotten."""


@dataclass(frozen=True)
class _ForgetTargets:
    site: str | None = None
    periods: tuple[tuple[float | None, float | None], ...] = ()
    """Of capture."""
    workflows: tuple[SavedWorkflow, ...] = ()
    logins: tuple[str, ...] = ()
    by_time: bool = False


class Forgetting:
    def __init__(
        self,
        store: Store,
        capture: Capture,
        workflows: Workflows,
        recorder: Recorder,
        runs: Runs,
        logins: Logins,
        downloads: Downloads,
        schedules: ScheduleRepository,
    ) -> None:
        self.lock = asyncio.Lock()
        self._schedules = schedules
        self._store = store
        self._capture = capture
        self._workflows = workflows
        self._recorder = recorder
        self._runs = runs
        self._logins = logins
        self._downloads = downloads

    async def plan(self, scope: ForgetScope) -> ForgetPreview:
        targets = await self._targets(scope)
        return await self._preview(targets, await self._related_streams(targets))

    async def forget(self, scope: ForgetScope) -> ForgetPreview:
        """Destroys all in the scope. Workflows go last, so it can be repeated after a crash."""
        async with self.lock:
            return await self._forget(scope)

    async def _forget(self, scope: ForgetScope) -> ForgetPreview:
        targets = await self._targets(scope)
        async with self._recorder.kept_whole():
            streams = await self._related_streams(targets)
            preview = await self._preview(targets, streams)
            for since, until in targets.periods:
                await self._capture.forget(site=targets.site, since=since, until=until)
        for host in targets.logins:
            await self._logins.revoke(host)
        runs = {run_id_of(each) for each in streams if each.kind == "run"}
        for run in runs:
            await self._runs.cancel(run)
            await self._downloads.remove(run)
        # A run may have taken its first picture since, and its pictures are dated a little later.
        pictures = await self._store.streams("pictures")
        streams += [each for each in pictures if each.label.get("run") in runs]
        await self._store.forget([each.id for each in streams])
        await self._workflows.forget([each.id for each in targets.workflows])
        await self._runs.forgotten(list(runs))
        return preview.but(recording=None) if self._recorder.current else preview

    async def sweep(self, days: int) -> None:
        """Forgets the capture and the pictures that are older than that."""
        until = time.time() - days * DAY_SECONDS
        if recording := self._recorder.current:
            until = min(until, recording.since - _MARGIN_SECONDS)
        await self._capture.forget(until=until)
        if pictures := await self._store.streams("pictures", None, until):
            await self._store.forget([each.id for each in pictures])

    async def _targets(self, scope: ForgetScope) -> _ForgetTargets:
        given = {name for name, value in scope if value is not None}
        if len(given) != 1 and given != {"since", "until"}:
            raise UsageError(advise("Say what to forget", "choose_scope"))
        if scope.site is not None:
            site = await parse_site(scope.site, self._has_host)
            visitors = [
                each for each in self._workflows.all() if await self._has_visited(each, site)
            ]
            logins = tuple(each.host for each in await self._logins.on_site(site))
            return _ForgetTargets(site, ((None, None),), tuple(visitors), logins)
        if scope.workflow is not None:
            saved = self._workflows.find(scope.workflow)
            shown = tuple(
                (each.event.actions[0].at, each.event.actions[-1].at)
                for each in await self._store.read(saved.id)
                if isinstance(each.event, RecordingEnded) and each.event.actions
            )
            return _ForgetTargets(None, shown, (saved,))
        return _ForgetTargets(periods=(_period(scope),), by_time=True)

    async def _has_host(self, host: str) -> bool:
        named = {host_of(site) for each in self._workflows.all() for site in each.workflow.sites()}
        named.update(name for each in await self._store.streams("run") for name in _hosts(each))
        return host in named or await self._capture.has_host(host)

    async def _has_visited(self, saved: SavedWorkflow, site: str) -> bool:
        log = await self._store.read(saved.id)
        urls = {url for each in log for url in _addresses(each.event)}
        return any(is_within(host_of(url), site) for url in urls)

    async def _related_streams(self, targets: _ForgetTargets) -> list[Stream]:
        if targets.by_time:
            # Cancelling a run half way is not what "forget the last minutes" asks for.
            going = set(self._runs.running)
            return [
                stream
                for kind in _RELATED_KINDS
                for stream in await self._store.streams(kind, *targets.periods[0])
                if not going & {stream.id, stream.label.get("run")}
            ]
        found: list[Stream] = []
        owners = {each.id for each in targets.workflows}
        for kind in _RELATED_KINDS:
            for stream in await self._store.streams(kind):
                links = {stream.id, stream.label.get("workflow"), stream.label.get("run")}
                if _is_on(stream, targets.site) or owners & links:
                    found.append(stream)
                    owners.add(stream.id)
                    if kind == "run" and stream.label.get("workflow") not in owners:
                        owners.update(await self._copies_of(stream))
        if targets.site:
            # A stream from 0.1.0 has no label, so its hashes may be of any site.
            routines = await self._store.streams("routines")
            found += [each for each in routines if not each.label or _is_on(each, targets.site)]
        return found

    async def _copies_of(self, run: Stream) -> list[str]:
        """The ids of its batch and of the run that resumed it, which both hold what it read."""
        events = [each.event for each in await self._store.read(run.id)]
        resumed = [each.by for each in events if isinstance(each, RunResumed)]
        return [*resumed, *filter(None, [run.label.get("batch")])]

    async def _batch_names(self, streams: list[Stream]) -> list[str]:
        ends = [await self._store.ends(each.id) for each in streams if each.kind == "batch"]
        return [
            f"“{start.sheet}” for “{start.workflow}”"
            for each in ends
            if each and isinstance(start := each[0].event, BatchStarted)
        ]

    def _schedule_names(self, targets: _ForgetTargets) -> list[str]:
        owners = {each.id: each.workflow.name for each in targets.workflows}
        return [
            f"“{each.terms.timetable.when}” for “{name}”"
            for each in self._schedules.by_id.values()
            if (name := owners.get(each.workflow_id))
        ]

    async def _preview(self, targets: _ForgetTargets, streams: list[Stream]) -> ForgetPreview:
        recording = self._recorder.current
        return ForgetPreview(
            workflows=[each.workflow.name for each in targets.workflows],
            runs=len({run_id_of(each) for each in streams if each.kind == "run"}),
            batches=await self._batch_names(streams),
            schedules=self._schedule_names(targets),
            logins=list(targets.logins),
            recording=recording.name if recording else None,
        )


def _hosts(stream: Stream) -> list[str]:
    return stream.label.get("sites", "").split()


def _is_on(stream: Stream, site: str | None) -> bool:
    return site is not None and any(is_within(host, site) for host in _hosts(stream))


def _period(scope: ForgetScope) -> tuple[float | None, float | None]:
    if scope.last_minutes is not None:
        return max(time.time() - scope.last_minutes * 60, 0), None
    if scope.older_than_days is not None:
        return None, max(time.time() - scope.older_than_days * DAY_SECONDS, 0)
    if (scope.since or 0) > (math.inf if scope.until is None else scope.until):
        raise UsageError("The start is later than the end; swap them.")
    return scope.since, scope.until


def _addresses(event: Frozen) -> Iterator[str]:
    """The addresses of the pages whose content a workflow's event may hold."""
    if isinstance(event, Changed):
        yield from (step.site for node in event.nodes for step in node.steps)
    elif isinstance(event, RecordingEnded):
        for action in event.actions:
            yield action.url
            yield action.followed.url or ""
            if action.target and action.target.frame:
                yield action.target.frame.url
