"""Events of the routines stream."""

from alloyd.domain.base import Frozen

EVENTS: tuple[type[Frozen], ...] = ()
