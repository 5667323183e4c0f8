"""Background tasks of an unlocked daemon: the extension's badge, retention, counting routines."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from alloyd.errors import AlloyError
from alloyd.services.capture.activity import word_index
from alloyd.services.container import Services
from alloyd.services.lifecycle import state_of
from alloyd.services.memory import release_when_quiet

SWEEP_SECONDS = 3600
# Timers stand still while the machine sleeps, so a long wait is made of short ones.
_MAX_WAIT_SECONDS = 30

log = logging.getLogger(__name__)


@asynccontextmanager
async def background_tasks(services: Services) -> AsyncIterator[None]:
    work = (
        _update_badge(services),
        _apply_retention(services),
        services.routines.keep_count(),
        release_when_quiet(services.feed),
    )
    tasks = [asyncio.create_task(each) for each in work]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def _update_badge(services: Services) -> None:
    shown = None
    timer: asyncio.TimerHandle | None = None
    async for _ in services.feed.listen():
        if timer:
            timer.cancel()
        # The end of a pause is the one change that nothing else announces.
        if until := services.choices.paused_until:
            wait = min(until - time.time(), _MAX_WAIT_SECONDS)
            timer = asyncio.get_running_loop().call_later(wait, services.feed.publish, "status")
        if (state := state_of(services)) != shown:
            shown = state
            try:
                await services.capture.show(state)
            except AlloyError as error:
                log.warning("%s", error)


async def _apply_retention(services: Services) -> None:
    while True:
        services.uploads.sweep()
        try:
            await services.forgetting.sweep(services.choices.current.retention_days)
        except AlloyError as error:
            log.warning("Old capture could not be forgotten yet: %s", error)
        try:
            await services.retention.sweep()
            await word_index(services.store, services.capture).update()
        except AlloyError as error:
            log.warning("Old runs could not be forgotten, or capture indexed, yet: %s", error)
        try:
            await services.store.compact()
        except AlloyError as error:
            log.warning("The space of what was forgotten could not be freed yet: %s", error)
        await asyncio.sleep(SWEEP_SECONDS)
