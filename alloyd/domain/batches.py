"""Events of the batches stream."""

from alloyd.domain.base import Frozen

EVENTS: tuple[type[Frozen], ...] = ()
