"""Loads ahead of need what a daemon's first run would otherwise wait for."""

import asyncio
from importlib import import_module

from alloyd.domain.base import Frozen
from alloyd.domain.runs import EVENTS
from alloyd.services.runs.log import Run


async def load_runner() -> None:
    """Imports the runner and builds its models. The idle daemon has done neither."""
    await asyncio.to_thread(import_module, "alloyd.runner.graph")
    models: list[type[Frozen]] = [*EVENTS, Run, *Run.__subclasses__()]
    for model in models:
        model.model_rebuild()
        await asyncio.sleep(0)
