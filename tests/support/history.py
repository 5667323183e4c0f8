"""Writes runs and capture straight into a store, as if Alloy had been in use for a long time."""

import random
import time

from alloyd.domain.actions import Action
from alloyd.domain.capture.events import Captured
from alloyd.domain.runs import CommitSent, RunFinished, RunStarted, StepDone
from alloyd.domain.targets import Target
from alloyd.services.capture.timeline import period_of
from alloyd.store import disk

DAY = 24 * 3600
WORDS = "north harbour trading supply kayak limited garden metal works studio paper river".split()


def without_syncing():
    """For a benchmark's own process: filling a store need not survive a power cut."""
    prepare = disk.prepare

    def quickly(connection):
        prepare(connection)
        connection.execute("PRAGMA synchronous = OFF")

    disk.prepare = quickly


async def add_run(store, saved, created, label=None, steps=3):
    """A run that succeeded. Its label is that of 0.1.0 unless more is given."""
    label = {"workflow": saved.id, "sites": "shop.example"} | (label or {})
    stream = await store.create("run", label, created=created)
    await store.append(
        stream.id,
        RunStarted(workflow_id=saved.id, workflow=saved.workflow.name, version=1),
        CommitSent(node="n", step="s0"),
        *(StepDone(node="n", step=f"s{n}", words="Click “Save”") for n in range(steps)),
        RunFinished(status="succeeded", outputs={"price": "EUR 49.90"}),
    )
    return stream.id


async def add_capture(store, count, a_period=35, periods_a_day=96):
    """Working days of typing up to yesterday. Each action has an address of its own."""
    dice, today = random.Random(count), time.time() // DAY * DAY
    for number, first in enumerate(range(0, count, a_period)):
        day, place = divmod(number, periods_a_day)
        start = period_of(today - day * DAY - (place + 1) * 300)
        actions = (
            Action(
                id=f"action-{n}",
                at=start + n - first,
                kind="enter",
                tab=1,
                url=f"https://shop.example/orders/{1_000_000 + n}/edit",
                title=f"Order of {dice.choice(WORDS)}",
                target=Target(tag="input", role="textbox", name=dice.choice(WORDS).title()),
                value=f"{' '.join(dice.sample(WORDS, 2))} {dice.randrange(10_000)}",
            )
            for n in range(first, min(first + a_period, count))
        )
        stream = await store.create("capture", {"site": "shop.example"}, created=start)
        await store.append(stream.id, Captured(actions=tuple(actions)))
