"""Events of the model_calls stream."""

from alloyd.domain.base import Frozen

EVENTS: tuple[type[Frozen], ...] = ()
