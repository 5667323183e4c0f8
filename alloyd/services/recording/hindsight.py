"""Makes a workflow from a period of always-on capture that the user picks afterwards."""

import asyncio
import time
from collections.abc import Collection

from alloyd.compiler.tidy import EFFECT_SECONDS
from alloyd.domain.actions import Action
from alloyd.domain.base import Frozen
from alloyd.domain.history import RecordingEnded, TabDropped
from alloyd.editing import merge_draft
from alloyd.errors import AlloyError, UsageError
from alloyd.routines.stretches import stretches, within
from alloyd.services.capture.activity import ActivityEntry, activity_entry
from alloyd.services.capture.service import Capture
from alloyd.services.capture.timeline import STREAM_KIND, site_of
from alloyd.services.workflows.repository import Revision, SavedWorkflow, Workflows
from alloyd.store.store import Store

OFFERED_SECONDS = 3600
MAX_ACTIONS = 2000
MAX_SECONDS = 24 * 3600


class StretchSummary(Frozen):
    since: float
    until: float
    sites: list[str]
    deeds: list[ActivityEntry]
    does_something: bool
    """More was done than opening pages and following links."""


async def suggested(store: Store, capture: Capture, before: float | None) -> list[StretchSummary]:
    """The likely tasks in the last hour of capture, newest first."""
    await capture.flush()
    streams = await store.streams(STREAM_KIND, None, before)
    if not streams:
        return []
    actions = await capture.between(streams[-1].created - OFFERED_SECONDS, before)
    found = await asyncio.to_thread(stretches, actions[-MAX_ACTIONS:])
    return [_stretch(*each) for each in reversed(found)]


async def latest(store: Store, capture: Capture) -> StretchSummary:
    """The task that the user has just done."""
    for each in await suggested(store, capture, None):
        if each.does_something and each.until > time.time() - OFFERED_SECONDS:
            return each
    raise AlloyError(
        "No task was captured in the last hour; with always-on capture on, do it once more, "
        "or pick an earlier one on the studio's Activity page."
    )


async def drafted(
    capture: Capture, name: str, since: float, until: float, without: Collection[int]
) -> merge_draft.LiveDraft:
    """The draft that a recording from `since` to `until` would give, without those tabs."""
    if not 0 <= until - since <= MAX_SECONDS:
        raise UsageError("A stretch ends after it begins, and within a day; choose other times.")
    await capture.flush()
    actions = within(await capture.between(since, until + EFFECT_SECONDS), since, until)
    if len(actions) > MAX_ACTIONS:
        raise UsageError(f"That stretch has more than {MAX_ACTIONS} actions; choose a shorter one.")
    dropped = [TabDropped(tab=tab, dropped=True) for tab in without]
    live = await asyncio.to_thread(merge_draft.live, name, actions, dropped, lambda fresh: fresh)
    if strangers := set(without) - {each.tab for each in live.tabs}:
        raise UsageError(f"Tab {min(strangers)} was not used in that stretch; choose one that was.")
    return live


async def keep(workflows: Workflows, live: merge_draft.LiveDraft) -> SavedWorkflow:
    if not live.workflow.nodes:
        raise AlloyError("Nothing was done in that stretch; choose other times, or other tabs.")
    first = Revision(live.workflow, "Made from captured activity", "demonstration")
    return await workflows.create(first, RecordingEnded(actions=tuple(live.actions)))


def _stretch(actions: list[Action], does_something: bool) -> StretchSummary:
    return StretchSummary(
        since=actions[0].at,
        until=actions[-1].at,
        sites=list(dict.fromkeys(filter(None, map(site_of, actions)))),
        deeds=[activity_entry(action) for action in actions],
        does_something=does_something,
    )
