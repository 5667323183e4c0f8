"""Suggestions and hindsight over a real store, with no daemon."""

import asyncio
import time

import pytest

from alloyd.domain.consent import Consent
from alloyd.errors import AlloyError, NotFoundError, UsageError
from alloyd.services.capture.service import Capture
from alloyd.services.feed import Feed
from alloyd.services.recording import hindsight, routines
from alloyd.services.workflows.repository import Workflows
from alloyd.store.store import Store
from support.actions import enter, go, save, shown
from support.daemon import PASSPHRASE

HOUR = 3600


class Home:
    def __init__(self, folder):
        self.folder = folder
        self.now = time.time()

    async def open(self):
        self.store, feed = Store.open(self.folder, PASSPHRASE), Feed()
        self.capture, self.workflows = Capture(self.store), Workflows(self.store, feed)
        self.routines = routines.Routines(self.store, self.capture, self.workflows, feed)
        self.capture.on_actions = [self.routines.on_actions]
        self.capture.on_forgotten = [self.routines.on_forgotten]
        await self.capture.configure(Consent(on=True))
        await self.workflows.load()

    async def add_customers(self, *hours_ago):
        for hours in hours_ago:
            task = shown(go("/new"), enter("Company", f"Mill {hours}"), save())
            start = self.now - hours * HOUR - 10
            await self.capture.receive([a.but(id=f"{a.id}.{hours}", at=start + a.at) for a in task])

    async def times(self):
        return [len(each.routine.occurrences) for each in await self.routines.suggested()]

    async def counts(self, count):
        async with asyncio.timeout(60):
            while self.routines.count != count:  # noqa: ASYNC110
                await asyncio.sleep(0.01)


@pytest.fixture
async def home(tmp_path):
    home = Home(tmp_path)
    await home.open()
    await home.add_customers(30, 20, 10)
    yield home
    home.store.close()


async def test_a_dismissal_outlasts_a_restart_and_the_capture_that_it_came_from(home):
    [found] = await home.routines.suggested()
    await home.routines.dismiss(found.id)
    home.store.close()
    await home.open()
    assert await home.times() == []
    await home.capture.forget(until=home.now - 9 * HOUR)
    await home.add_customers(3, 2, 1)
    assert await home.times() == []
    with pytest.raises(NotFoundError):
        await home.routines.accept(found.id, None)


async def test_forgotten_capture_leaves_no_suggestion(home):
    await home.add_customers(5)
    assert await home.times() == [4]
    await home.capture.forget(until=home.now - 25 * HOUR)
    [found] = await home.routines.suggested()
    assert len(found.routine.occurrences) == 3
    await home.capture.forget(site="shop.example")
    assert await home.times() == []
    with pytest.raises(NotFoundError):
        await home.routines.accept(found.id, None)


async def test_the_count_follows_capture_unasked_and_forgetting_at_once(home, monkeypatch):
    monkeypatch.setattr(routines, "RECOUNT_SECONDS", 0)
    counting = asyncio.create_task(home.routines.keep_count())
    await home.counts(1)
    monkeypatch.setattr(routines, "RECOUNT_SECONDS", HOUR)
    await home.capture.forget(site="shop.example")
    await home.counts(0)
    counting.cancel()


async def test_only_the_sitting_that_grew_is_read_again(home, monkeypatch):
    [first] = await home.routines.suggested()
    read, between = [], home.capture.between
    monkeypatch.setattr(home.capture, "between", lambda *ends: read.append(ends) or between(*ends))
    await home.add_customers(9.99)
    [routine] = await home.routines.open()
    assert (len(routine.occurrences), len(read)) == (4, 1)
    assert (await home.routines.find(first.id)).id == first.id


async def test_a_refused_name_keeps_the_suggestion(home):
    [found] = await home.routines.suggested()
    with pytest.raises(UsageError):
        await home.routines.accept(found.id, " ")
    assert await home.times() == [3]


async def test_a_task_that_has_a_workflow_is_not_suggested(home):
    with pytest.raises(AlloyError, match="in the last hour"):
        await hindsight.latest(home.store, home.capture)
    await home.add_customers(0)
    last = await hindsight.latest(home.store, home.capture)
    live = await hindsight.drafted(home.capture, "Add", last.since, last.until, ())
    assert (await hindsight.keep(home.workflows, live)).workflow.defaults() == {"company": "Mill 0"}
    assert await home.times() == []


async def test_a_stretch_that_is_backwards_or_empty_is_refused(home):
    with pytest.raises(UsageError, match="ends after it begins"):
        await hindsight.drafted(home.capture, "Add", home.now, home.now - 1, ())
    with pytest.raises(UsageError, match="Tab 7"):
        await hindsight.drafted(home.capture, "Add", home.now - 11 * HOUR, home.now, [7])
    live = await hindsight.drafted(home.capture, "Add", home.now - 11 * HOUR, home.now, [1])
    with pytest.raises(AlloyError, match="Nothing was done"):
        await hindsight.keep(home.workflows, live)
