"""Every type of event that may be stored. A class's name is its name on disk: never change one."""

from collections.abc import Iterable

from alloyd.domain import (
    batches,
    history,
    lists,
    model_calls,
    pictures,
    runs,
)
from alloyd.domain.base import Frozen
from alloyd.domain.capture import events, preferences, routines
from alloyd.domain.scheduling import schedules

_MODULES = (
    events,
    history,
    runs,
    lists,
    pictures,
    preferences,
    schedules,
    batches,
    routines,
    model_calls,
)


def by_name(models: Iterable[type[Frozen]]) -> dict[str, type[Frozen]]:
    found: dict[str, type[Frozen]] = {}
    for model in models:
        if (first := found.setdefault(model.__name__, model)) is not model:
            raise TypeError(
                f"{first.__module__} and {model.__module__} both have an event named "
                f"{model.__name__}: rename the newer one."
            )
    return found


EVENTS = by_name(model for module in _MODULES for model in module.EVENTS)
NAMES = {model: name for name, model in EVENTS.items()}
